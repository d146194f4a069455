import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { promisify } from 'node:util';
import type { Browser, Page } from 'playwright-core';
import { HOUR } from '../../runtime/time';
import { launchChromium, untilSettled } from '../lab/chromium';
import { Calendar } from '../lab/calendar';
import type { Installation } from '../lab/installation';
import { Lab } from '../lab/lab';
import { describeWith } from '../lab/requirements';
import { waitFor } from '../lab/wait';
import { Agency, php } from '../lab/wordpress-agency';
import { englishIn } from '../support/english';
import { seriousViolationsIn } from '../support/accessibility';
import { screenshot } from '../support/samples';

const BLOCK = 'Website check form';

const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true }).last();

async function downloaded(page: Page, start: () => Promise<void>): Promise<string> {
  const [download] = await Promise.all([page.waitForEvent('download'), start()]);
  return readFileSync(await download.path(), 'utf8');
}

/** Takes a picture, and has axe-core judge our part of the page. */
async function inspect(page: Page, name: string, part = 'html'): Promise<void> {
  await screenshot(page, `wordpress/${name}`, { fullPage: true });
  const serious = await seriousViolationsIn(page, part);
  expect({ name, serious }).toEqual({ name, serious: [] });
}

describeWith(['lab', 'chromium', 'certutil', 'faketime'], 'WordPress in Chromium', () => {
  let lab: Lab;
  let browser: Browser;
  let calendar: Calendar;
  let product: Installation;
  let agency: Agency;
  let admin: Page;
  let adminUrl: string;
  let formUrl: string;
  const scriptErrors: string[] = [];

  async function newPage(javaScriptEnabled = true): Promise<Page> {
    const page = await browser.newPage({ ignoreHTTPSErrors: true, javaScriptEnabled });
    page.setDefaultTimeout(60_000);
    page.on('pageerror', ({ stack }) => /ct.scan/.test(stack) && scriptErrors.push(stack));
    return page;
  }

  async function uploadPlugin(): Promise<void> {
    const pack = ['scripts/plugin-zip.mjs', `${lab.folder}/ct-scan.zip`];
    const { stdout } = await promisify(execFile)(process.execPath, pack);
    await admin.goto(`${adminUrl}/plugin-install.php?tab=upload`);
    await admin.setInputFiles('#pluginzip', stdout.trim());
    await admin.click('#install-plugin-submit');
    await admin.getByRole('link', { name: 'Activate Plugin' }).click();
  }

  async function connect(): Promise<void> {
    await admin.locator('[data-plugin^=ct-scan]').getByRole('link', { name: 'Connection' }).click();
    const field = admin.getByLabel('Connection string');
    await field.fill('ctscan1_cut');
    await button(admin, 'Connect').click();
    await admin.getByRole('alert').getByText('not a whole connection string').waitFor();
    await inspect(admin, 'connect', '.wrap');

    await field.fill((await product.command('connect', 'wordpress')).connection);
    await button(admin, 'Connect').click();
    await admin.getByText('Working, with ct-scan').waitFor();
    await inspect(admin, 'connected', '.wrap');
  }

  async function publishForm(): Promise<string> {
    await agency.run(`update_user_meta(1, 'wp_persisted_preferences', [
      'core/edit-post' => ['welcomeGuide' => false],
      'core' => ['enableChoosePatternModal' => false],
      '_modified' => gmdate('c'),
    ]);`);
    await admin.goto(`${adminUrl}/post-new.php?post_type=page&post_title=Free+website+check`);
    await admin.getByRole('button', { name: /^(toggle )?block inserter$/i }).click();
    await admin.locator('.block-editor-inserter__search input').fill(BLOCK);
    await admin.getByRole('option', { name: BLOCK }).click();

    // Later versions of WordPress edit inside a frame.
    const canvas = admin.frame('editor-canvas') ?? admin;
    await canvas.locator('[data-type="ct-scan/form"] [name=website]').first().waitFor();
    const preview = (language: string) =>
      canvas.locator(`.ct-scan-form[lang^=${language}]`).waitFor();
    await admin.evaluate(
      "wp.data.dispatch('core/edit-post').openGeneralSidebar('edit-post/block')",
    );
    await admin.getByLabel('Language', { exact: true }).selectOption({ label: 'Deutsch' });
    await preview('de');
    await screenshot(admin, 'wordpress/editor');
    await admin.getByLabel('Language', { exact: true }).selectOption('');
    await preview('en');
    await button(admin, 'Publish').click();
    await admin.locator('.editor-post-publish-panel .editor-post-publish-button').click();
    return admin
      .locator('.editor-post-publish-panel')
      .getByRole('link', { name: 'View Page' })
      .getAttribute('href');
  }

  beforeAll(async () => {
    lab = await Lab.start();
    [agency, browser, calendar] = await Promise.all([
      Agency.create(lab, { plugin: 'absent', nginx: 'client_max_body_size 2m;' }),
      // Chromium keeps no page for its Back button that came with a certificate error.
      launchChromium(lab.authority.file),
      Calendar.start(lab, { profile: 'passive-site-v1', offer_standing: 'true' }),
    ]);
    ({ product } = calendar);
    lab.onStop(() => browser.close());

    adminUrl = `${agency.site.url}wp-admin`;
    admin = await newPage();
    await agency.signInBrowser(admin, agency.site.url);
  });
  afterEach(() => expect([...scriptErrors, ...agency.faults()]).toEqual([]));
  afterAll(() => lab?.stop());

  test('an agency goes from the zip to a sent report', async () => {
    await uploadPlugin();
    await connect();
    formUrl = await publishForm();

    const site = await lab.addSite();
    const owner = product.customer(site.host);
    const visitor = await newPage(false);
    await visitor.goto(formUrl);
    await visitor.getByLabel('Your website').fill(site.host);
    await visitor.getByLabel('Your name').fill('Zoë O’Neil');
    await visitor.getByLabel('Your email address').fill(owner.email);
    await button(visitor, 'Continue').click();
    await visitor.fill('[name=signature]', 'Zoë O’Neil');
    await visitor.check('[name=accept]');
    await visitor.press('[name=signature]', 'Enter');
    await visitor.waitForURL(/\/sent\//);
    await visitor.goBack();
    expect(await visitor.getByRole('link', { name: 'Back to' }).getAttribute('href')).toBe(
      agency.site.url,
    );
    expect(await visitor.innerText('h1')).toBe('Read and sign');
    await visitor.goto(await owner.mailedLink('confirm'));
    await visitor.locator('form button').first().click();
    await visitor.waitForURL(/\/status\//);
    expect(new URL(visitor.url()).host).toBe(agency.site.host);

    await admin.goto(`${adminUrl}/admin.php?page=ct-scan`);
    await admin.locator('#adminmenu').getByRole('link', { name: 'Queue' }).click();
    await admin
      .getByRole('navigation', { name: 'Stages' })
      .getByRole('link', { name: /^All/ })
      .click();
    const row = admin.getByRole('row').filter({ hasText: site.host });
    await row.getByText('Awaiting proof').waitFor();

    const [value] = /ct-scan-verify=[0-9a-f]{64}/.exec(await visitor.innerText('body'));
    await lab.dns.publish({ name: `_ct-scan-challenge.${site.host}`, type: 'TXT', value });
    await visitor.click('form:has([value=dns_txt]) button');
    await row.getByText('Ready for review').waitFor();
    await inspect(admin, 'queue', '#ct-scan-admin');
    expect(await downloaded(admin, () => button(admin, 'Export CSV').click())).toContain(site.url);

    await row.getByRole('link', { name: site.host }).click();
    await button(admin, 'Place hold').click();
    await admin
      .getByRole('dialog')
      .getByLabel('Purpose')
      .fill('The customer disputes the invoice.');
    await admin.getByRole('dialog').getByRole('button', { name: 'Place hold' }).click();
    await button(admin, 'Release hold').waitFor();
    expect(await product.command('holds', 'list')).toMatchObject([
      { status: 'active', placed_by: expect.stringContaining('admin') },
    ]);
    await button(admin, 'Release hold').click();
    await admin.getByRole('dialog').getByRole('button', { name: 'Release hold' }).click();
    await admin.getByRole('dialog').waitFor({ state: 'detached' });
    expect(await product.command('holds', 'list')).toMatchObject([{ status: 'grace' }]);

    await admin.getByLabel('Summary for the customer').fill('Call us about the headers.');
    await button(admin, 'Save and send').click();
    await button(admin, 'Send report').click();
    expect((await owner.report()).text).toContain('Call us about the headers.');
    await button(admin, 'Download PDF').waitFor();
    await inspect(admin, 'request', '#ct-scan-admin');

    const reader = await newPage();
    await reader.goto(visitor.url());
    await inspect(reader, 'status');
    expect(await downloaded(reader, () => reader.click('a[href$="report.pdf"]'))).toMatch(/^%PDF-/);
  });

  test('Site Health shows the four tests', async () => {
    await admin.goto(`${adminUrl}/site-health.php`);
    const passed = admin.locator('#health-check-site-status-good .badge', {
      hasText: 'Website checks',
    });

    await waitFor('four passed tests', async () => (await passed.count()) === 4, {
      timeoutMs: 90_000,
      everyMs: 500,
    });

    expect(await admin.locator('.badge', { hasText: 'Website checks' }).count()).toBe(4);
  });

  // After Site Health, because it moves the clock by weeks.
  test('a German and a French visitor go from the form to a report and a care report, and meet no English', async () => {
    // As Polylang, WPML and TranslatePress do it.
    agency.addSnippet(
      'multilingual',
      "add_filter('locale', fn($own) => strpos($_SERVER['REQUEST_URI'] ?? '', 'german') ? 'de_DE' : $own);",
    );
    const french = await agency.publishPage('<!-- wp:ct-scan/form {"language":"fr"} /-->');
    const shortcode = await agency.publishPage('[ct_scan_form language="es_ES"]');
    const formLanguage = async (url: string) => {
      const answer = await fetch(url, { headers: { 'accept-language': 'fr' } });
      return /ct-scan-form"[^>]* lang="([\w-]+)"/.exec(await answer.text())?.[1];
    };
    expect(await formLanguage(shortcode)).toBe('es');
    expect(await formLanguage(`${shortcode}?lang=de`)).toBe('de');
    // A page cache would give that visitor's copy to everybody.
    expect(await formLanguage(await agency.publishPage())).toBe('en-GB');

    /** Gives the rest of the visit, for when the month is over. */
    async function visit(language: string, url: string, signedWords: string) {
      const site = await lab.addSite();
      const owner = product.customer(site.host);
      const page = await newPage(false);
      await page.setViewportSize({ width: 390, height: 800 });
      const seen: string[] = [];
      const read = async (name: string, part = 'html') => {
        expect([name, await page.getAttribute(part, 'lang')]).toEqual([name, language]);
        seen.push(await page.innerText(part));
        await screenshot(page, `wordpress/${language}-${name}`, { fullPage: true });
      };
      const press = (selector: string) =>
        Promise.all([page.waitForEvent('load'), page.locator(selector).first().click()]);
      const switchTo = (tag: string) => press(`.languages [value=${tag}]`);

      await page.goto(url);
      await read('form', '.ct-scan-form');
      await page.fill('[name=website]', site.host);
      await page.fill('[name=name]', 'Zoë Roth');
      await page.fill('[name=email]', owner.email);
      await page.selectOption('[name=repeat]', 'monthly');
      await press('.ct-scan-form button');
      await page.fill('[name=signature]', 'Zoë Roth');
      await switchTo('es');
      expect(await page.innerText('.terms')).toContain('Su legitimación');
      await switchTo(language);
      await read('sign');
      expect(seen.at(-1)).toContain(signedWords);
      expect(await page.inputValue('[name=signature]')).toBe('Zoë Roth');
      await page.check('[name=accept]');
      // Enter signs, and presses no button of the switch.
      await page.press('[name=signature]', 'Enter');
      await page.waitForURL(/\/sent\//);
      await read('sent');
      await page.goto(await owner.mailedLink('confirm'));
      await read('confirm');
      await press('main form button');
      await read('proof');
      const [value] = /ct-scan-verify=[0-9a-f]{64}/.exec(seen.at(-1));
      await lab.dns.publish({ name: `_ct-scan-challenge.${site.host}`, type: 'TXT', value });
      await press('form:has([value=dns_txt]) button');

      const { id, acceptance } = await product.finished(owner);
      expect(acceptance.language).toBe(language);
      await product.command('report', 'send', String(id));
      await lab.mail.waitForMail(owner.email, ({ attachments }) =>
        attachments.some(({ mimeType }) => mimeType === 'application/pdf'),
      );
      await untilSettled(page);
      await page.reload();
      await read('status');
      await page.goto(`${page.url()}/report`);
      await read('report');

      return async (drafts: { id: number; mailbox: string }[]) => {
        const draft = String(drafts.find(({ mailbox }) => mailbox === owner.email).id);
        await product.command('care', 'preview', '--report', draft);
        await product.command('care', 'send', '--report', draft);
        const link = /\S+care(\/|%2F)\w+/;
        const care = await lab.mail.waitForMail(owner.email, ({ text }) => link.test(text));
        await page.goto(link.exec(care.text)[0]);
        await read('care');
        for (const { subject, text, html } of lab.mail.mailTo(owner.email)) {
          expect(html).toContain(`lang="${language}"`);
          seen.push(subject, text);
        }
        await page.goto(await owner.mailedLink('stop'));
        await read('stop');
        expect(englishIn(seen.join('\n'), language)).toEqual([]);
      };
    }
    const visits = await Promise.all([
      visit('de', `${await agency.publishPage()}?german`, 'Ihre Berechtigung'),
      visit('fr', french, 'Votre habilitation'),
    ]);
    const today = new Date(calendar.now());
    const end = Date.UTC(today.getUTCFullYear(), today.getUTCMonth() + 1);
    await calendar.passTo(end + HOUR, Number.MAX_SAFE_INTEGER);
    const { reports } = await product.command('care', 'preview');
    for (const rest of visits) await rest(reports);
  });

  test('the form and the plugin’s pages for a service that is down pass axe-core', async () => {
    const visitor = await newPage();
    await visitor.goto(formUrl);
    await inspect(visitor, 'form', '.ct-scan-form');
    const details = php([lab.newHost(), 'Pat Doe', 'pat@example.net']);
    const { ticket } = await agency.run(`return ct_scan_offer(...${details});`);

    await product.stop();
    await agency.run(`ct_scan_submit('${ticket}', 'Pat Doe', true);`);

    await button(visitor, 'Continue').evaluate((submit: HTMLButtonElement) => submit.form.submit());
    await visitor.getByRole('heading', { name: 'unavailable for the moment' }).waitFor();
    await inspect(visitor, 'page-down');
    await admin.goto(`${adminUrl}/edit.php`);
    await admin.getByRole('link', { name: 'Check the connection' }).first().click();
    await button(admin, 'Hand over now').click();
    await admin.getByText('has not taken them all yet').waitFor();
    await inspect(admin, 'connection-down', '.wrap');
  });

  test('the admin screens say that the service is down, and pass axe-core', async () => {
    await product.stop();
    await admin.goto(`${adminUrl}/admin.php?page=ct-scan`);
    await admin.locator('#ct-scan-admin').getByText('cannot be reached').waitFor();
    await inspect(admin, 'overview-down', '#wpbody-content');
  });
});
