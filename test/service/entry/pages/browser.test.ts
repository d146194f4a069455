import { MINUTE } from '../../../../runtime/time';
import { releaseReport } from '../../../../service/results/review/release';
import { launchChromium } from '../../../lab/chromium';
import { describeWith } from '../../../lab/requirements';
import {
  check,
  givenCompleted,
  givenConfirmed,
  givenQueued,
  givenSigned,
} from '../../../support/given';
import { TestService } from '../../../support/service';
import { seriousViolationsIn } from '../../../support/accessibility';
import { screenshot } from '../../../support/samples';

describeWith(['chromium'], 'in a phone’s browser', () => {
  let browser, page, s: TestService;
  beforeAll(async () => {
    browser = await launchChromium();
  });
  afterAll(() => browser.close());
  beforeEach(async () => {
    s = await TestService.start({ organization: 'Example Agency' });
    page = await browser.newPage({
      baseURL: s.ctx.url,
      viewport: { width: 360, height: 740 },
      permissions: ['clipboard-read', 'clipboard-write'],
    });
  });
  afterEach(() => page.close());

  async function inspect(name: string, path?: string) {
    if (path) await page.goto(path);
    await screenshot(page, name, { fullPage: true });
    const serious = await seriousViolationsIn(page);
    const width = await page.evaluate('document.documentElement.scrollWidth');
    expect({ name, serious, width }).toEqual({ name, serious: [], width: 360 });
  }

  test('every page and mail fits, and has no serious accessibility fault', async () => {
    await inspect('form', '/');
    await page.getByLabel('Your website').fill('a.com b.com');
    await page.getByLabel('Your name').fill('Site Owner');
    await page.getByLabel('Your email address').fill('owner@example.org');
    await page.getByRole('button', { name: 'Continue' }).click();
    await page.waitForSelector('.error');
    await inspect('form-error');
    await page.getByLabel('Your website').fill('example.com');
    await page.getByRole('button', { name: 'Continue' }).click();
    await page.waitForSelector('.terms');
    await inspect('sign');

    await inspect('sent', (await givenSigned(s)).sent);
    await inspect('confirm', await s.mailedLink('confirm'));
    const { status, stop } = await givenConfirmed(s, {
      website: 'www.a-rather-long-name-for-a-bakery.example.com',
    });
    await check(s, status, ['"ct-scan-verify=0"']);
    await inspect('status-proof', status);
    await inspect('setup', await page.locator('.notice code').textContent());
    await inspect('stop', stop);
    for (let n = 0; n < 2; n += 1) {
      s.advance(MINUTE);
      await check(s, status, []);
    }
    await inspect('status-blocked', status);

    const done = await givenCompleted(s);
    await inspect('status-review', done.status);
    await releaseReport(s.ctx, done.id, {
      reviewer: 'tester',
      notes: 'We can arrange the update for you.',
    });
    await inspect('status-report', done.status);
    for (let n = 0; n < 6; n += 1) await givenSigned(s, { email: 'busy@example.org' });
    await inspect('waiting', await s.mailedLink('waiting'));
    await inspect('lost-link', '/link');
    await inspect('scanner', '/scanner');

    const kinds = new Map(
      (await s.mails()).map(({ subject, html }) => [
        subject!.split(' ', 2).join('-').toLowerCase(),
        html,
      ]),
    );
    expect(kinds.size).toBe(5);
    await page.goto('about:blank');
    for (const [kind, html] of kinds) {
      await page.setContent(html);
      await inspect(`mail-${kind}`);
    }
  });

  test('a value can be copied, and the status page moves on by itself', async () => {
    const { status, challenge } = await givenConfirmed(s);
    await page.goto(status);
    await page.getByRole('button', { name: 'Copy: Value' }).click();
    await page.getByText('Copied').waitFor();
    expect(await page.evaluate('navigator.clipboard.readText()')).toBe(
      `ct-scan-verify=${challenge}`,
    );

    await page.getByRole('button', { name: 'Look for the DNS record' }).click();
    await page.getByText('We are looking for your proof').waitFor();
    await check(s, status, [`ct-scan-verify=${challenge}`]);
    await page.getByText('Your website is in line').waitFor();

    // As an erasure does. The open tab must not go on showing what is gone.
    await s.db('links').delete();
    await page.getByText('Your website is in line').waitFor({ state: 'detached' });
  });

  test('without JavaScript, Back returns to what was signed, and the status page reloads', async () => {
    const plain = await browser.newPage({ baseURL: s.ctx.url, javaScriptEnabled: false });
    await plain.goto('/');
    await plain.fill('[name=website]', 'example.com');
    await plain.fill('[name=name]', 'Pat Doe');
    await plain.fill('[name=email]', 'pat@example.org');
    await plain.press('[name=email]', 'Enter');
    await plain.fill('[name=signature]', 'Pat Doe');
    await plain.check('[name=accept]');
    await plain.press('[name=signature]', 'Enter');
    await plain.waitForURL(/\/sent\//);
    await plain.goBack();
    expect(await plain.textContent('.verbatim')).toContain('Client contact: Pat Doe');

    const { status } = await givenQueued(s);
    await plain.goto(status);
    expect(await plain.getAttribute('meta[http-equiv=refresh]', 'content')).toBe(
      `10; url=${status}`,
    );
    await plain.close();
  });
});
