import { readFileSync } from 'node:fs';
import { connectionString } from '../../plugin/contract/bridge';
import { Installation } from '../lab/installation';
import { Lab } from '../lab/lab';
import { freePort } from '../lab/ports';
import { describeWith } from '../lab/requirements';
import { Agency, connectedAgency, type Session } from '../lab/wordpress-agency';
import { constant, startRecorder } from '../lab/wordpress-recorder';

const SITE_HEALTH = `
  $tests = WP_Site_Health::get_tests()['direct'];
  $ours = array_filter($tests, fn($name) => 0 === strpos($name, 'ct_scan_'), ARRAY_FILTER_USE_KEY);
  return array_map(fn($test) => $test['test']()['status'], $ours);`;

describeWith(['lab'], 'connecting WordPress to the service', () => {
  let lab: Lab;
  let product: Installation;
  let agency: Agency;
  let admin: Session;
  let connection: string;
  let secret: string;

  const paste = (text: string) => agency.press(admin, 'connect', { connection: text });
  const stringFor = (url: string, key = secret) => connectionString(url, { id: '', secret: key });

  beforeAll(async () => {
    lab = await Lab.start();
    ({ product, agency } = await connectedAgency(lab));
    admin = await agency.signIn();
    ({ connection } = await product.command('connect', 'wordpress'));
    secret = readFileSync(`${product.home}/keys/bridge.key`, 'utf8').trim();
  });
  afterEach(() => {
    agency.wordpress.configure('');
    expect(agency.faults()).toEqual([]);
  });
  afterAll(() => lab?.stop());

  test('a string that was wrapped, quoted or copied with its explanation connects', async () => {
    const wrapped = connection.replace(/.{40}/g, '$&\r\n  ');
    const explained = `Paste this:\n\n${connection}\n\nIt holds the bridge key.`;
    for (const text of [` “${wrapped}”\u00a0\n`, explained])
      expect(await paste(text)).toContain('Connected. Now add');
  });

  test('the page names what is wrong with a string, and keeps the connection that works', async () => {
    const recorder = await startRecorder(lab);
    const refuse = (status: number, body: object) => (response) =>
      response.writeHead(status).end(JSON.stringify({ message: 'No.', ...body }));
    const inTwoHours = Math.floor(Date.now() / 1000) + 7200;
    const cases = [
      ['not a whole connection string', connection.slice(0, -9)],
      ['not a plain http', stringFor('ftp://127.0.0.1')],
      ['cannot be reached', stringFor(`http://127.0.0.1:${await freePort()}`)],
      ['WP_ACCESSIBLE_HOSTS', stringFor(`http://${lab.newHost()}`)],
      ['does not accept this key', stringFor(product.url, 'x'.repeat(64))],
      [
        '2 hours apart',
        recorder.connection,
        refuse(401, { code: 'clock_skew', server_time: inTwoHours }),
      ],
      ['contract version 1', recorder.connection, refuse(409, { code: 'contract_mismatch' })],
      ['other than ct-scan', recorder.connection, (response) => response.end('{"hello":1}')],
      [
        'a redirect',
        recorder.connection,
        (response) => response.writeHead(307, { location: `${recorder.url}/next` }).end(),
      ],
    ] as const;

    for (const [expected, text, answer] of cases) {
      recorder.answer = answer;
      const page = await paste(text);
      expect(/notice-error.*?<\/div>/.exec(page)[0]).toContain(expected);
      expect(page).toContain('Working, with ct-scan');
    }
    expect(recorder.calls.map(({ url }) => url)).not.toContain('/next');
  });

  test('the key is on no page and in no REST answer', async () => {
    const paths = ['options.php', 'site-health.php?tab=debug', 'admin.php?page=ct-scan'];
    const pages = [await paste(connection)];
    for (const path of paths) pages.push(await agency.adminPage(admin, path));
    for (const path of ['wp/v2/settings', 'ct-scan/v1'])
      pages.push(await (await fetch(`${agency.url}/wp-json/${path}`, { headers: admin })).text());

    expect(pages[1]).toContain('ct_scan_connection');
    for (const page of pages) {
      expect(page).not.toContain(secret);
      expect(page).not.toContain(connection.slice(-30));
    }
  });

  test('constants in wp-config.php connect, and lock the page', async () => {
    await agency.press(admin, 'disconnect');
    expect(await agency.adminPage(admin)).toContain('not connected');
    const pair =
      constant('CT_SCAN_SERVICE_URL', `${product.url}/`) +
      constant('CT_SCAN_BRIDGE_KEY', `${secret}\n`);

    for (const constants of [constant('CT_SCAN_CONNECTION', connection), pair]) {
      agency.wordpress.configure(constants);
      expect(await agency.adminPage(admin)).toMatch(
        /Working, with ct-scan.*set in wp-config\.php/s,
      );
      expect(await paste(connection)).toContain('not allowed');
    }
    agency.wordpress.configure(constant('CT_SCAN_SERVICE_URL', product.url));
    expect(await agency.adminPage(admin)).toContain('The bridge key is missing');

    agency.wordpress.configure('');
    await agency.connect(product);
  });

  test('only an administrator, with the page’s nonce, changes the connection', async () => {
    const manager = await agency.signIn('manager', ['ct_scan_manage']);
    expect(await agency.press(manager, 'disconnect')).toContain('not allowed');
    expect(await agency.press(admin, 'disconnect', { _wpnonce: 'stale' })).toContain('has expired');
    expect(await agency.adminPage(await agency.signIn('viewer', ['ct_scan_view']))).toContain(
      'not allowed',
    );
    expect(await agency.adminPage(admin)).toContain('Working, with ct-scan');
  });

  test('a staging copy does nothing, and draws no links, until someone asks it to', async () => {
    const staging = await agency.alias();
    const there = await staging.signIn();
    const offer = 'Use this site for customers’ links';

    const queueOf = async (site: Agency, headers: Session) =>
      (await site.rest('/admin/requests', { headers })).json();

    expect(await queueOf(staging, there)).toMatchObject({ code: 'other_site' });
    expect(await staging.run(`return do_shortcode('[ct_scan_form]');`)).toContain('unavailable');
    expect((await fetch(`${staging.pagesUrl}/`)).status).toBe(503);
    const manager = await staging.signIn('manager', ['ct_scan_manage']);
    expect(await staging.press(manager, 'join')).toContain('not allowed');
    expect(await staging.press(manager, 'take_over')).toContain('may be a staging copy');
    expect(await staging.adminPage(there)).toContain(offer);
    expect(await agency.adminPage(admin)).not.toContain(offer);

    expect(await staging.press(there, 'take_over')).not.toContain(offer);
    expect(await agency.adminPage(admin)).toContain(offer);
    expect(await queueOf(staging, there)).toMatchObject({ count: 0 });
    await agency.press(admin, 'take_over');
  });

  test('filters that change the site’s addresses do not lock it out', async () => {
    agency.addSnippet(
      'languages',
      `if (defined('GERMAN')) foreach (['home_url', 'site_url', 'option_siteurl', 'option_home'] as $hook)
        add_filter($hook, fn($url) => preg_replace('#^http://[^/]+#', 'https://agentur.example.org/de', $url), 99);`,
    );
    agency.wordpress.configure("define('GERMAN', true);");
    expect(await agency.run('return [admin_url(), CT_Scan\\Diagnosis::hello()];')).toMatchObject([
      'https://agentur.example.org/de/wp-admin/',
      { registered_pages_url: agency.pagesUrl },
    ]);
  });

  test('Disconnect asks first', async () => {
    const page = await agency.adminPage(admin);
    expect(page).not.toContain('value="disconnect"');
    const [, link] = /href="[^"]*wp-admin\/([^"]*)">Disconnect</.exec(page);
    const question = await agency.adminPage(admin, link.replace('&#038;', '&'));
    expect(question).toMatch(/Disconnect this site\?.*Stop links.*value="disconnect"/s);
    expect(await agency.adminPage(admin)).toContain('Working, with ct-scan');
  });

  test('Site Health follows the connection, the workers and the queue', async () => {
    const statuses = async () => Object.values(await agency.run(SITE_HEALTH));
    expect(await statuses()).toEqual(['good', 'critical', 'good']);

    const recorder = await startRecorder(lab);
    agency.wordpress.configure(constant('CT_SCAN_CONNECTION', recorder.connection));
    expect(await statuses()).toEqual(['critical', 'recommended', 'recommended']);

    const hello = {
      contract: 1,
      version: '0.1.0',
      registered_pages_url: agency.pagesUrl,
      mail_transport: 'local',
      enabled: true,
      worker_seen_seconds_ago: 0,
      queue_age_seconds: 3600,
    };
    recorder.answer = (response) => response.end(JSON.stringify(hello));
    expect(await statuses()).toEqual(['recommended', 'good', 'recommended']);
  });

  test('one translation file reaches the PHP and the admin screens', async () => {
    await agency.run(`
      $file = new MO();
      $file->set_header('Plural-Forms', 'nplurals=2; plural=(n > 1);');
      $file->add_entry(['singular' => 'Queue', 'translations' => ['File &amp; attente']]);
      $file->add_entry(['singular' => 'Status', 'translations' => ['État']]);
      $file->add_entry(['singular' => 'day', 'plural' => 'days', 'context' => 'hold', 'translations' => ['jour', 'jours']]);
      wp_mkdir_p(WP_CONTENT_DIR . '/languages/plugins');
      $file->export_to_file(WP_CONTENT_DIR . '/languages/plugins/ct-scan-fr_FR.mo');
      wp_cache_flush();`);
    const french = await agency.signIn('french', ['ct_scan_manage']);
    await agency.run("update_user_meta(username_exists('french'), 'locale', 'fr_FR');");

    expect(await agency.adminPage(french)).toContain('>État</h2>');
    const [, config] = /data-config="(.*?)"/.exec(
      await agency.adminPage(french, 'admin.php?page=ct-scan'),
    );
    expect(JSON.parse(config.replaceAll('&quot;', '"').replaceAll('&gt;', '>'))).toMatchObject({
      locale: 'fr_FR',
      localeData: {
        '': { 'plural-forms': 'nplurals=2; plural=(n > 1);' },
        Queue: ['File &amp; attente'],
        'hold\u0004day': ['jour', 'jours'],
      },
    });
  });

  test('a shipped translation serves each locale of its language, and a visitor, behind the site’s own', async () => {
    await agency.run(`
      $write = function ($path, $texts) {
        $file = new MO();
        foreach ($texts as $singular => $text) $file->add_entry(['singular' => $singular, 'translations' => [$text]]);
        wp_mkdir_p(dirname($path));
        $file->export_to_file($path);
      };
      $plugin = WP_PLUGIN_DIR . '/ct-scan';
      $write("$plugin/build/languages/nl.mo", ['Status' => 'Toestand', 'Queue' => 'Rij', 'We could not read that request' => 'Onleesbaar']);
      $write("$plugin/languages/ct-scan-nl_BE.mo", ['Queue' => 'Wachtrij']);
      wp_cache_flush();`);
    const flemish = await agency.signIn('flemish', ['ct_scan_manage']);
    await agency.run("update_user_meta(username_exists('flemish'), 'locale', 'nl_BE');");

    const page = await agency.adminPage(flemish);
    expect(page).toContain('>Toestand</h2>');
    expect(page).toContain('>Wachtrij</a>');
    expect(
      (await agency.adminPage(flemish, 'admin.php?page=ct-scan')).replaceAll('&quot;', '"'),
    ).toMatch(/"Queue":\["Wachtrij"\].*"Status":\["Toestand"\]/);
    const refused = await fetch(`${agency.url}/wp-admin/admin-post.php?action=ct_scan`, {
      method: 'PUT',
      headers: { 'accept-language': 'ja, nl-NL;q=0.8' },
    });
    expect(await refused.text()).toContain('<main lang="nl"><h1>Onleesbaar</h1>');
  });

  test('as a must-use plugin with plain permalinks, it takes a request and lists it', async () => {
    const plain = await connectedAgency(lab, { plugin: 'must-use' });
    await plain.agency.run("update_option('permalink_structure', '');");
    const formUrl = await plain.agency.publishPage();
    const owner = await plain.product.customer(lab.newHost(), formUrl).signAndConfirm();

    const listUrl = await plain.agency.run("return rest_url('ct-scan/v1/admin/requests');");
    const list = await (await fetch(listUrl, { headers: await plain.agency.signIn() })).json();
    const [, style] = /href='([^']+block\/style\.css[^']*)'/.exec(
      await (await fetch(formUrl)).text(),
    );

    expect([formUrl, listUrl].map((url) => new URL(url).search)).not.toContain('');
    expect(list.items).toMatchObject([{ target: owner.target, state: 'awaiting_control' }]);
    expect((await fetch(style)).headers.get('content-type')).toBe('text/css');
    expect(plain.agency.faults()).toEqual([]);
  });

  test('on a network, each site has its own connection, set by a network administrator', async () => {
    const main = await Agency.create(lab);
    const second = await main.alias();
    await main.run(`
      require_once ABSPATH . 'wp-admin/includes/upgrade.php';
      global $wpdb;
      foreach ($wpdb->tables('ms_global') as $name => $table) $wpdb->$name = $table;
      install_network();
      $wpdb->update($wpdb->options, ['option_value' => WP_SITEURL], ['option_name' => 'siteurl']);
      $wpdb->update($wpdb->options, ['option_value' => WP_HOME], ['option_name' => 'home']);
      populate_network(1, '${main.site.host}', 'admin@example.com', 'Network', '/', false);`);
    main.wordpress.configure(`
      define('MULTISITE', true);
      define('SUBDOMAIN_INSTALL', true);
      ${constant('DOMAIN_CURRENT_SITE', main.site.host)}
      ${constant('PATH_CURRENT_SITE', '/')}
      ${constant('CT_SCAN_CONNECTION', connection)}`);
    await main.run(`
      activate_plugin('ct-scan/ct-scan.php', '', true);
      $owner = wp_create_user('tenant', wp_generate_password());
      wp_insert_site(['domain' => '${second.site.host}', 'path' => '/', 'user_id' => $owner]);`);
    const tenant = await second.signIn('tenant');
    const listOn = async (site: Agency, headers: Session) =>
      (await site.rest('/admin/requests', { headers })).json();

    expect(await listOn(main, await main.signIn())).toMatchObject({ code: 'other_site' });
    await main.press(await main.signIn(), 'join');
    expect(await listOn(main, await main.signIn())).toMatchObject({ count: 0 });
    expect(await listOn(second, tenant)).toMatchObject({ code: 'not_connected' });
    expect(await second.adminPage(tenant)).toContain('Only a network administrator');

    const own = await Installation.create(lab);
    await own.serve();
    await second.connect(own);
    await own.customer(lab.newHost(), await second.publishPage()).signAndConfirm();

    expect(await listOn(second, tenant)).toMatchObject({ count: 1 });
    expect(await listOn(main, await main.signIn())).toMatchObject({ count: 0 });
    expect(await listOn(main, await main.signIn('tenant'))).toMatchObject({
      code: 'rest_forbidden',
    });

    await main.setActive(false);
    await main.run("uninstall_plugin('ct-scan/ct-scan.php');");
    expect(await second.run("return get_option('ct_scan_connection');")).toBe(false);
    expect(main.faults()).toEqual([]);
  });
});
