import { execFile } from 'node:child_process';
import { mkdirSync, readFileSync } from 'node:fs';
import { promisify } from 'node:util';
import axe from 'axe-core';
import type { Browser, Page } from 'playwright-core';
import { launchChromium } from '../lab/chromium';
import { Installation } from '../lab/installation';
import { Lab } from '../lab/lab';
import { describeWith } from '../lab/requirements';
import { waitFor } from '../lab/wait';
import { Agency, php } from '../lab/wordpress-agency';

const SCREENSHOTS = '.cache/screenshots/wordpress';
const BLOCK = 'Website check form';

const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true }).last();

async function downloaded(page: Page, start: () => Promise<void>): Promise<string> {
  const [download] = await Promise.all([page.waitForEvent('download'), start()]);
  return readFileSync(await download.path(), 'utf8');
}

/** Takes a picture, and has axe-core judge our part of the page. */
async function inspect(page: Page, name: string, part = 'html'): Promise<void> {
  await page.screenshot({ path: `${SCREENSHOTS}/${name}.png`, fullPage: true });
  const { violations } = await page.evaluate<axe.AxeResults>(
    `${axe.source}; axe.run('${part}', { iframes: false })`,
  );
  const serious = violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
  expect({ name, serious }).toEqual({ name, serious: [] });
}

describeWith(['lab', 'chromium', 'certutil'], 'WordPress in Chromium', () => {
  let lab: Lab;
  let browser: Browser;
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
    await admin.screenshot({ path: `${SCREENSHOTS}/editor.png` });
    await button(admin, 'Publish').click();
    await admin.locator('.editor-post-publish-panel .editor-post-publish-button').click();
    return admin
      .locator('.editor-post-publish-panel')
      .getByRole('link', { name: 'View Page' })
      .getAttribute('href');
  }

  beforeAll(async () => {
    mkdirSync(SCREENSHOTS, { recursive: true });
    lab = await Lab.start();
    product = await Installation.create(lab, { database: 'MariaDB' });
    [agency, browser] = await Promise.all([
      Agency.create(lab, { plugin: 'absent', nginx: 'client_max_body_size 2m;' }),
      // Chromium keeps no page for its Back button that came with a certificate error.
      launchChromium(lab.authority.file),
      product.start(),
    ]);
    lab.onStop(() => browser.close());

    adminUrl = `${agency.site.url}wp-admin`;
    admin = await newPage();
    const { user, password } = agency.wordpress.admin;
    await admin.request.post(`${agency.site.url}wp-login.php`, {
      form: { log: user, pwd: password },
      maxRedirects: 0,
    });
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
  }, 400_000);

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
