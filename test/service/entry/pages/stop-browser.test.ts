import { launchChromium } from '../../../lab/chromium';
import { describeWith } from '../../../lab/requirements';
import { givenConfirmed, givenQueued } from '../../../support/given';
import { invite, signInvited } from '../../../support/invitations';
import { givenSeries, scan, STANDING_SETTINGS } from '../../../support/series';
import { TestService } from '../../../support/service';
import { seriousViolationsIn } from '../../../support/accessibility';
import { screenshot } from '../../../support/samples';

const email = 'pat@example.org';
const website = 'www.a-rather-long-name-for-a-bakery.example.com';

describeWith(['chromium'], 'Stop in a browser', () => {
  let browser;
  beforeAll(async () => {
    browser = await launchChromium();
  });
  afterAll(() => browser.close());

  test('an owner stops one site and then all, on pages that fit a phone and a desk', async () => {
    const s = await TestService.start({
      ...STANDING_SETTINGS,
      organization: 'Example Agency',
      target_daily_limit: 10,
    });
    const page = await browser.newPage({ baseURL: s.ctx.url });
    async function inspect(name: string, words: string, path?: string) {
      if (path) await page.goto(path);
      await page.getByText(words).first().waitFor();
      for (const width of [1100, 360]) {
        await page.setViewportSize({ width, height: 640 });
        await screenshot(page, `stop-${name}-${width}`, { fullPage: true });
        expect([name, await page.evaluate('document.documentElement.scrollWidth')]).toEqual([
          name,
          width,
        ]);
      }
      expect(await seriousViolationsIn(page)).toEqual([]);
    }

    const waiting = await givenConfirmed(s, { website, email });
    const setup = /\/setup\/\w+/.exec((await s.http.get(waiting.status)).text)![0];
    const single = await givenQueued(s, { website, email });
    await scan(s);
    const standing = await givenSeries(s, { website, email });
    await invite(s, `shop.example.com,${email},Pat`, `blog.example.com,${email},Pat`);
    const sites = await signInvited(s);

    await page.goto(standing.status);
    await page.getByRole('link', { name: `Stop checking ${website}` }).click();
    await inspect('ask', 'Your other websites');
    await page.getByRole('button', { name: `Stop checking ${website}` }).click();
    await inspect('done', 'are stopped');
    await inspect('confirm', 'This request was stopped', waiting.confirm);
    await inspect('setup', 'This request was stopped', setup);
    await inspect('status-single', 'You withdrew your permission', single.status);
    await inspect('status-series', 'You withdrew your permission', standing.status);

    await page.goto(sites);
    await page.getByRole('link', { name: 'Stop all checks' }).click();
    await inspect('ask-all', 'Stop all checks?');
    await page.getByRole('button', { name: 'Stop all checks' }).click();
    await inspect('done-all', 'any of your websites');
    await inspect('sites', 'Stopped by you', sites);
  });
});
