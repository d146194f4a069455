import { readPublicKeys, verifyArchive } from '../../service/compliance/evidence/verify';
import { button, downloaded, inspect } from '../admin-ui/rig';
import { launchChromium } from '../lab/chromium';
import { Lab } from '../lab/lab';
import { describeWith } from '../lab/requirements';
import { connectedAgency, php } from '../lab/wordpress-agency';
import { keepSample, screenshot } from '../support/samples';

const EMAIL = "Pat.O'Neil@example.net";

describeWith(['lab', 'chromium'], 'WordPress’s privacy tools', () => {
  let lab: Lab, browser, page, agency, product, service, confirmed, statusUrl;

  /** With `isWaiting`, the service seems to be down when the form is sent. */
  const sign = (email, isWaiting = false) => {
    const host = lab.newHost();
    return agency.run(`
      $offer = ct_scan_offer(...${php([host, 'Pat', email])});
      if (${php(isWaiting)}) add_filter('pre_http_request', fn() => new WP_Error('down'));
      $post = ct_scan_submit($offer['ticket'], 'Pat <a href="//example.org"> \\\\o/', true);
      return ['host' => '${host}', 'post' => $post, 'id' => (int) get_post_meta($post, '_ct_scan_job_id', true)];`);
  };
  const posts = () =>
    agency.run(
      `return get_posts('post_type=ct_promo_request&post_status=private&fields=ids&order=ASC&orderby=ID');`,
    );
  async function runTool(tool, action, email) {
    const id = await agency.run(
      `return wp_create_user_request(${php(email)}, '${action}', [], 'confirmed');`,
    );
    await page.goto(`/wp-admin/${tool}-personal-data.php`);
    await page.locator(`#request-${id} .next_steps button`).first().click();
    const result = page.locator('.request-results');
    await result.waitFor();
    await screenshot(page, `admin/wordpress-${tool}-${id}`, { fullPage: true });
    return {
      text: await result.innerText(),
      status: await agency.run(`return get_post_status(${id});`),
    };
  }

  beforeAll(async () => {
    lab = await Lab.start();
    [{ agency, product, service }, browser] = await Promise.all([
      connectedAgency(lab),
      launchChromium(),
    ]);
    lab.onStop(() => browser.close());
    // Or opening an admin page would hand the waiting form over.
    agency.addSnippet(
      'no-retry',
      `add_filter('pre_transient_ct_scan_handover_tried', '__return_true');
      add_filter('pre_get_ready_cron_jobs', '__return_empty_array');
      add_filter('pre_wp_mail', fn($sent, $mail) => update_option('mailed', $mail['message']) || true, 10, 2);`,
    );
    // Packing the export needs PHP's zip extension, so its page is kept in an option instead.
    agency.addSnippet(
      'no-zip',
      `add_action('wp_privacy_personal_data_export_file', function ($id) {
        remove_action('wp_privacy_personal_data_export_file', 'wp_privacy_generate_personal_data_export_file');
        $groups = get_post_meta($id, '_export_data_grouped', true);
        update_option('exported', implode(array_map('wp_privacy_generate_personal_data_export_group_html', $groups)));
      }, 1);`,
    );
    page = await browser.newPage({ baseURL: agency.url, reducedMotion: 'reduce' });
    await agency.signInBrowser(page);

    confirmed = await sign(EMAIL);
    const { text } = await lab.mail.waitForMail(EMAIL, (mail) => mail.text.includes('/confirm/'));
    await page.goto(/\S+\/confirm\/\w+/.exec(text)[0]);
    await page.getByRole('button').first().click();
    await page.waitForURL(/status/);
    statusUrl = page.url();
  });
  afterEach(() => expect(agency.faults()).toEqual([]));
  afterAll(() => lab?.stop());

  test('the customer’s data and the evidence bundle come through WordPress whole', async () => {
    await page.goto(statusUrl);
    const link = await page.getByRole('link', { name: 'Download your data' }).getAttribute('href');
    const answer = await page.request.get(link);
    expect(answer.headers()['content-disposition']).toContain('your-data-');
    expect((await answer.json()).subject).toBe(EMAIL.toLowerCase());

    await page.goto(`/wp-admin/admin.php?page=ct-scan&view=request&id=${confirmed.id}`);
    const { bytes } = await downloaded(page, 'Download evidence');
    const [key] = await Promise.all([
      page.waitForEvent('download'),
      button(page, 'Download the key that verifies it').click(),
    ]);
    expect(verifyArchive(bytes, readPublicKeys(await key.path())).problems).toEqual([]);
  });

  test('export and erasure reach the service and the site’s posts, and say what stays', async () => {
    const unconfirmed = await sign(EMAIL);
    const waiting = await sign(EMAIL.toUpperCase(), true);
    const stranger = await sign('someone.else@example.net', true);

    expect((await runTool('export', 'export_personal_data', EMAIL.toLowerCase())).status).toBe(
      'request-completed',
    );
    const exported = await agency.run(`return get_option('exported');`);
    for (const { host } of [confirmed, unconfirmed, waiting]) expect(exported).toContain(host);
    expect(exported).toContain('Website checks: History');
    expect(exported).not.toMatch(/Terms typed signature|Http admitted|Continue url/);
    expect(exported).toContain('Pat &lt;a href=');
    expect(exported).toContain('&gt; \\o/');
    expect(exported).not.toMatch(new RegExp(`${stranger.host}|[{}]|\\(WordPress\\)`));
    keepSample('screenshots/admin/wordpress-export.html', exported);

    const { text, status } = await runTool('erase', 'remove_personal_data', EMAIL.toLowerCase());
    expect(status).toBe('request-completed');
    expect(text).toContain('some of the personal data found was not erased');
    expect(text).toMatch(/removed: Unconfirmed forms on this site \(2\); .*Requests \(1\).*Mail/);
    expect(text).toMatch(
      new RegExp(
        `check ${confirmed.id} of https://${confirmed.host}/ is retained until \\w+ \\d+, \\d{4}\\. \\w`,
      ),
    );
    expect(text).toContain(`post ${confirmed.post} is retained`);
    expect(await product.command('requests', 'list')).toMatchObject([
      { id: confirmed.id, state: 'cancelled' },
    ]);
    expect(await posts()).toEqual([confirmed.post, stranger.post]);
    expect(await agency.run(`return get_option('mailed');`)).toMatch(
      new RegExp(
        `completed.\\s+Some data .*\\s+- https://${confirmed.host}/: the record .* until \\w+ \\d+, \\d{4}[^]*Regards`,
      ),
    );

    await page.goto('/wp-admin/admin.php?page=ct-scan&view=privacy');
    await page.getByLabel('Email address').fill('someone.else@example.net');
    for (const name of ['Preview erasure', 'Erase…', 'Erase']) await button(page, name).click();
    await page.getByRole('heading', { name: 'What erasure did' }).waitFor();
    await inspect(page, 'wordpress-privacy', '#ct-scan-admin');
    await product.command('privacy', 'pending', '--retry');
    expect(await posts()).toEqual([confirmed.post]);
  });

  test('under a hold, the tool and the mail give the hold’s date and the signed record’s', async () => {
    await product.command(
      'holds',
      'place',
      `${confirmed.id}`,
      '--days',
      '90',
      '--purpose',
      'A dispute about the invoice.',
    );
    const { text } = await runTool('erase', 'remove_personal_data', EMAIL.toLowerCase());
    for (const told of [text, await agency.run(`return get_option('mailed');`)]) {
      const [all, record] = [...told.matchAll(/until \w+ \d+, (\d{4})/g)].map(([, year]) => year);
      expect(record - all).toBeGreaterThanOrEqual(5);
    }
  });

  test('the policy guide has our text, and its link leads to the data map', async () => {
    const guide = await (
      await page.request.get('/wp-admin/options-privacy.php?tab=policyguide')
    ).text();
    const [, href] = /href="([^"]+)">Everything that a website check stores/.exec(guide);
    expect(await (await page.request.get(href.replace(/&(#038|amp);/g, '&'))).text()).toContain(
      'Requests',
    );
  });

  test('an action that the service answers too late is not said to have failed', async () => {
    await page.goto('/wp-admin/admin.php?page=ct-scan&view=settings');
    await page.locator('[name=review_days]').fill('9');
    agency.addSnippet(
      'impatient',
      `add_filter('http_request_args', fn($args) => ['timeout' => 1] + $args, 99);`,
    );
    process.kill(service.pid, 'SIGSTOP');
    try {
      await button(page, 'Save changes').click();
      await page.getByRole('alert').getByText('may have been done, or may still be').waitFor();
    } finally {
      process.kill(service.pid, 'SIGCONT');
      agency.addSnippet('impatient', '');
    }
    await inspect(page, 'wordpress-timeout', '#ct-scan-admin');
  });

  test('nor is a customer’s step, while a page that only reads says to reload', async () => {
    agency.addSnippet(
      'impatient',
      `add_filter('http_request_args', fn($args) => ['timeout' => 1] + $args, 99);`,
    );
    process.kill(service.pid, 'SIGSTOP');
    try {
      const sent = await page.request.post(statusUrl);
      expect(await sent.text()).toContain('We cannot tell whether that went through');
      expect(sent.headers()).not.toHaveProperty('retry-after');
      expect(await (await page.request.get(statusUrl)).text()).toContain('Please reload');
    } finally {
      process.kill(service.pid, 'SIGCONT');
      agency.addSnippet('impatient', '');
    }
  });

  test('while the service is down, an erasure fails and is not marked as done', async () => {
    await service.stop();
    expect(await (await page.request.post(statusUrl)).text()).toContain('could not complete');
    expect(await runTool('erase', 'remove_personal_data', 'late@example.net')).toEqual({
      text: expect.stringContaining('An error occurred'),
      status: 'request-confirmed',
    });
  });

  test('on a disconnected site neither tool finishes, until an administrator says that there is no service', async () => {
    // As release 0.2.0 left it.
    const connection = await agency.run(`
      $saved = get_option('ct_scan_connection');
      $GLOBALS['wpdb']->query("DELETE FROM {$GLOBALS['wpdb']->options} WHERE option_name LIKE 'ct_scan_%'");
      return $saved;`);
    for (const [tool, action] of [
      ['export', 'export_personal_data'],
      ['erase', 'remove_personal_data'],
    ]) {
      expect((await runTool(tool, action, 'gone@example.net')).status).toBe('request-confirmed');
      await page.getByText('cannot finish').waitFor();
    }

    await button(page, 'No service holds any').click();
    await page.getByText('ask no ct-scan service').waitFor();
    expect(await runTool('erase', 'remove_personal_data', 'never@example.net')).toEqual({
      text: expect.stringMatching(/No personal data[^]*nothing was erased in one/),
      status: 'request-completed',
    });

    // That word does not outlast a connection.
    await agency.run(`update_option('ct_scan_connection', ${php(connection)});`);
    await page.goto('/wp-admin/tools.php');
    await agency.run(`CT_Scan\\Connection::forget();`);
    await page.goto('/wp-admin/erase-personal-data.php');
    await page.getByText('cannot finish').waitFor();
  });
});
