import { button, inspect } from '../admin-ui/rig';
import { launchChromium } from '../lab/chromium';
import { AS_SHIPPED } from '../lab/installation';
import { Lab } from '../lab/lab';
import { startLossyRelay } from '../lab/relay';
import { describeWith } from '../lab/requirements';
import { connectedAgency } from '../lab/wordpress-agency';
import { signedForm } from '../support/invitations';
import { workbook } from '../support/workbook';

/** Every computed style of everything that is not ours, but for sizes, which follow our height. */
function stylesAroundUs() {
  const outside = [...document.querySelectorAll('body, #wpwrap *')].filter(
    (element) => !element.closest('#ct-scan-admin'),
  );
  return outside.map((element) => {
    const style = getComputedStyle(element);
    const names = [...style].filter(
      (name) => !/^--|height|size$|origin|top|bottom|inset/.test(name),
    );
    return `${element.tagName}#${element.id} ${names.map((name) => style.getPropertyValue(name))}`;
  });
}

describeWith(['lab', 'chromium'], 'the admin screens inside WordPress', () => {
  let lab: Lab, browser, page, agency, product;
  beforeAll(async () => {
    lab = await Lab.start();
    [{ agency, product }, browser] = await Promise.all([
      connectedAgency(lab, { settings: AS_SHIPPED }),
      launchChromium(),
    ]);
    lab.onStop(() => browser.close());
    await agency.run(`update_option('permalink_structure', '');`);
    page = await browser.newPage({ baseURL: agency.url, reducedMotion: 'reduce' });
    await agency.signInBrowser(page);
  });
  afterAll(() => lab?.stop());

  test('they work with plain permalinks, keep the menu in step, and restyle nothing else', async () => {
    await page.goto('/wp-admin/admin.php?page=ct-scan');
    await page.getByText('No requests in the last 30 days').waitFor();
    await inspect(page, 'wordpress-overview', '#ct-scan-admin');
    for (const [screen, words] of [
      ['Sites', 'No sites yet'],
      ['Holds', 'No request is on hold'],
      ['Settings', 'In use'],
      ['Queue', 'No requests yet'],
    ]) {
      await page.locator('.ct-masthead').getByRole('link', { name: screen }).click();
      await page.getByText(words, { exact: true }).waitFor();
      expect(new URL(page.url()).search).toBe(`?page=ct-scan&view=${screen.toLowerCase()}`);
      expect(await page.locator('#adminmenu li.current').allTextContents()).toEqual([screen]);
      await inspect(page, `wordpress-${screen.toLowerCase()}`, '#ct-scan-admin');
    }

    const withOurs = await page.evaluate(stylesAroundUs);
    await page.locator('#ct-scan-admin-css').evaluate((sheet) => sheet.remove());
    expect(await page.evaluate(stylesAroundUs)).toEqual(withOurs);
  });

  test('a list of clients reaches the service through PHP, and comes back as a preview', async () => {
    await page.goto('/wp-admin/admin.php?page=ct-scan&view=import');
    const buffer = Buffer.from('website,email\nbakery.example.com,ada@example.com\n');
    await page
      .locator('input[type=file]')
      .setInputFiles({ name: 'clients.csv', mimeType: 'text/csv', buffer });
    await button(page, 'Send 1 invitation').waitFor();
    expect(await page.locator('#adminmenu li.current').allTextContents()).toEqual(['Clients']);
    await inspect(page, 'wordpress-import', '#ct-scan-admin');
  });

  test('120 clients go from a workbook to active in at most 12 actions', async () => {
    const websites = [
      'www.bakery-N.com',
      'shop.florist-N.co.uk',
      'bücher-N.de',
      'http://inn-N.org',
    ];
    const clients = Array.from({ length: 120 }, (_, n) => [
      websites[n % websites.length].replace('N', `${n}`),
      `client-${n}@example.org`,
      `Client ${n}`,
    ]);
    const buffer = workbook({ name: 'Clients', rows: [['Website', 'Email', 'Name'], ...clients] });

    // The browser counts what it is made to do, so no step below can go uncounted.
    let actions = 0;
    await page.exposeFunction('countAction', () => (actions += 1));
    await page.addInitScript(() => {
      countAction();
      for (const type of ['pointerdown', 'keydown', 'change'])
        addEventListener(type, () => countAction(), true);
    });
    const link = (name: string) =>
      page.locator('#ct-scan-admin').getByRole('link', { name, exact: true }).first();

    await page.goto('/wp-admin/admin.php?page=ct-scan&view=clients');
    await link('Import clients').click();
    const [chooser] = await Promise.all([
      page.waitForEvent('filechooser'),
      page.getByRole('button', { name: /^Choose/ }).click(),
    ]);
    await chooser.setFiles({ name: 'clients.xlsx', mimeType: 'application/octet-stream', buffer });
    await button(page, 'Send 120 invitations').click();

    for (const [, email, signature] of clients) {
      const { text } = await lab.mail.waitForMail(email, () => true);
      // Straight to the service: other suites show the same pages through PHP.
      const [, token] = /invite(?:\/|%2F)([\w-]+)/.exec(text);
      const invitation = await fetch(`${product.url}/invite/${token}`);
      const body = new URLSearchParams({ ...signedForm(await invitation.text()), signature });
      const signed = await fetch(invitation.url, { method: 'POST', body, redirect: 'manual' });
      expect(signed.status).toBe(303);
    }

    await link('Clients').click();
    await link('Proofs').click();
    await page.getByText('120 pending proofs').waitFor();
    await button(page, 'Show zone lines').click();
    const lines = await page.getByRole('textbox', { name: 'Zone lines' }).inputValue();
    await button(page, 'Copy').click();
    await button(page, 'Copied').waitFor();
    await inspect(page, 'wordpress-zone-lines', '.ct-dialog');
    await lab.dns.paste(lines);
    await button(page, 'Close').click();
    await button(page, 'Look for all records').click();
    await page.getByText('Looking for 120 proofs').waitFor();

    // The worker gets the looks alone. A site is active before its first scan, and 120 scans are slow.
    const relay = await startLossyRelay(lab, product.url, { route: 'claim', loses: 'request' });
    const worker = await product.worker({ site_url: relay.url });
    await page.getByText('none of these proofs is pending any more').waitFor({ timeout: 120_000 });
    await worker.stop();
    expect(actions).toBeGreaterThanOrEqual(10);
    expect(actions).toBeLessThanOrEqual(12);
    const active = await product.command('clients', 'list', '--state', 'active');
    expect(active).toHaveLength(120);
    expect(agency.faults()).toEqual([]);
  });

  test('a nonce that has expired is renewed, and the action is done', async () => {
    await page.goto('/wp-admin/admin.php?page=ct-scan&view=settings');
    await page.getByLabel('Reply address').fill('help@example.com');
    agency.addSnippet('later', `add_filter('nonce_life', fn() => 1000);`);
    const refusal = page.waitForResponse((response) => response.status() === 403);
    await button(page, 'Save changes').click();
    await refusal;
    await page.locator('.ct-toast', { hasText: 'The settings were saved.' }).waitFor();
  });

  test('translations reach labels and dates', async () => {
    agency.addSnippet(
      'german',
      `add_filter('determine_locale', fn() => 'de_DE_formal');
      add_action('admin_init', function () {
        $GLOBALS['l10n']['ct-scan'] = $catalogue = new MO();
        $catalogue->add_entry(['singular' => 'Quotas', 'translations' => ['Kontingente']]);
        $catalogue->add_entry(['singular' => 'Holds', 'translations' => ['Sperren']]);
      });`,
    );
    await page.goto('/wp-admin/admin.php?page=ct-scan&view=settings');
    await page.getByRole('heading', { name: 'Kontingente' }).waitFor();
    await page.locator('.ct-masthead').getByRole('link', { name: 'Sperren' }).waitFor();
    expect(await page.locator('#ct-scan-admin time').first().textContent()).toMatch(
      /^\d\d\.\d\d\.\d{4}, /,
    );
  });
});
