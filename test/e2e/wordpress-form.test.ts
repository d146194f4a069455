import { mkdirSync, writeFileSync } from 'node:fs';
import type { Installation } from '../lab/installation';
import { Lab } from '../lab/lab';
import { Page } from '../lab/page';
import { describeWith } from '../lab/requirements';
import { type Agency, connectedAgency } from '../lab/wordpress-agency';
import { constant, startRecorder } from '../lab/wordpress-recorder';

const PAGE_CACHE = `
  fastcgi_cache pages;
  fastcgi_cache_key $scheme$host$request_uri;
  fastcgi_cache_valid any 10m;
  add_header x-cache $upstream_cache_status always;`;

const METER = `
  add_action('http_api_debug', function () { $GLOBALS['calls'][] = func_get_arg(4); }, 10, 5);
  if (isset($_GET['meter'])) add_action('shutdown', function () {
    echo json_encode([array_column($GLOBALS['wpdb']->queries, 0), $GLOBALS['calls'] ?? []]);
  });`;

const CLASSIC_THEME = `<!doctype html><html><head><?php wp_head(); ?></head>
  <body><?php the_post(); the_content(); wp_footer(); ?></body></html>`;

describeWith(['lab'], 'the form and the customer pages in WordPress', () => {
  let lab: Lab;
  let product: Installation;
  let agency: Agency;
  let formUrl: string;

  const textOf = async (url: string, request = {}) => (await fetch(url, request)).text();
  const forgetForm = () => agency.run("delete_transient('ct_scan_form');");

  beforeAll(async () => {
    lab = await Lab.start();
    ({ product, agency } = await connectedAgency(lab, {
      settings: { offer_standing: true, profile: 'passive-site-v1' },
    }));
    formUrl = await agency.publishPage();
  });
  afterEach(async () => {
    agency.wordpress.configure('');
    await forgetForm();
    expect(agency.faults()).toEqual([]);
  });
  afterAll(() => lab?.stop());

  test.each(['classic', 'twentytwentythree'])(
    'in the theme %s, a page without the form gains no query, call or byte',
    async (theme) => {
      const folder = `${agency.wordpress.root}/wp-content/themes/classic`;
      mkdirSync(folder, { recursive: true });
      writeFileSync(`${folder}/style.css`, '/* Theme Name: Classic */');
      writeFileSync(`${folder}/index.php`, CLASSIC_THEME);
      await agency.run(`switch_theme('${theme}');`);
      agency.addSnippet('meter', METER);
      agency.wordpress.configure("define('SAVEQUERIES', true);");
      const otherUrl = await agency.publishPage('<p>About us</p>');
      // The first visit fills WordPress's own caches.
      const visit = (url: string) => textOf(`${url}?meter`).then(() => textOf(`${url}?meter`));
      const visitOthers = async () =>
        (await visit(otherUrl)) + (await visit(`${agency.url}/feed/`));

      const withPlugin = await visitOthers();
      await agency.setActive(false);
      const without = await visitOthers();
      await agency.setActive(true);

      expect(without).toMatch(/About us.*\[\["SELECT/s);
      expect(withPlugin).toBe(without);
      expect(await textOf(`${formUrl}?meter`)).toMatch(/block\/style\.css.*bridge\\\/form/s);
    },
  );

  test('the block and the shortcode print the same form, for everyone, never filled in', async () => {
    const shortcodeUrl = await agency.publishPage('[ct_scan_form]');
    const formIn = (html: string) => /<form method="post".*?<\/form>/s.exec(html)[0];

    const form = formIn(await textOf(formUrl));

    expect(form).toMatch(/<button class="wp-element-button"/);
    expect(formIn(await textOf(shortcodeUrl))).toBe(form);
    const signedIn = { headers: await agency.signIn() };
    expect(formIn(await textOf(`${formUrl}?website=a.example.com&email=a`, signedIn))).toBe(form);
  });

  test('regular checks are signed in the block, and one click in a mail program ends them', async () => {
    const owner = product.customer(lab.newHost(), formUrl);
    const typed = {
      website: owner.host,
      name: 'Pat Doe',
      email: owner.email,
      repeat: 'weekly',
      months: '6',
    };
    const terms = await (await Page.open(formUrl)).submit(typed);
    expect(terms.text).toContain('one check a week');
    await terms.submit({ signature: 'Pat Doe', accept: true });
    await owner.confirm();

    const body = new FormData();
    body.set('List-Unsubscribe', 'One-Click');
    const answer = await fetch(await owner.mailedLink('stop'), {
      method: 'POST',
      body,
      redirect: 'manual',
    });
    expect(answer.status).toBe(200);
    expect((await owner.statusPage()).text).toContain('These checks have ended');
  });

  test('behind nginx’s page cache, two visitors never see each other’s details', async () => {
    const cached = await agency.connectedAlias(PAGE_CACHE);
    const url = formUrl.replace(agency.url, cached.url);
    const owners = [lab.newHost(), lab.newHost()].map((host) => product.customer(host, url));

    const seen: string[] = [];
    for (const { host, email } of owners) {
      const terms = await (await Page.open(url)).submit({ website: host, name: 'Pat Doe', email });
      const sent = await terms.submit({ signature: 'Pat Doe', accept: true });
      expect(sent.url.startsWith(cached.pagesUrl)).toBe(true);
      const again = await fetch(sent.url);
      expect(again.headers.get('x-cache')).toBe('MISS');
      expect(again.headers.get('cache-control')).toBe('private, no-store');
      seen.push(terms.text + sent.text + (await again.text()));
    }

    const [first, second] = owners;
    expect([seen[0].includes(first.email), seen[0].includes(second.email)]).toEqual([true, false]);
    expect([seen[1].includes(first.email), seen[1].includes(second.email)]).toEqual([false, true]);
    const form = await fetch(url);
    expect(form.headers.get('x-cache')).toBe('HIT');
    expect(await form.text()).not.toContain('@example.net');
  });

  test('Site Health tells a cache that obeys from one that serves stale pages', async () => {
    const obedient = await agency.alias(PAGE_CACHE);
    const deaf = await agency.alias(`${PAGE_CACHE} fastcgi_ignore_headers Cache-Control Expires;`);
    const guarded = await agency.alias('location = /wp-admin/admin-post.php { return 401; }');
    const verdict = (site: Agency) =>
      site.run("return CT_Scan\\Site_Health::test_cache()['status'];");

    expect(await verdict(obedient)).toBe('good');
    expect(await verdict(deaf)).toBe('critical');
    expect(await verdict(guarded)).toBe('recommended');
  });

  test('mailed links lead to the site, past analytics and a plugin that guards wp-admin', async () => {
    agency.addSnippet(
      'meddler',
      `if (isset($_SERVER['HTTP_X_MEDDLE'])) {
        add_action('admin_init', function () { wp_redirect(home_url()); exit; }, 1);
        add_action('init', fn() => ob_start(fn($page) => "$page<script src=analytics></script>"));
        add_action('shutdown', function () { echo DONOTCACHEPAGE ? '<!-- uncached -->' : ''; });
      }`,
    );
    const owner = product.customer(lab.newHost(), formUrl);
    await owner.sign();
    const link = await owner.mailedLink('confirm');
    expect(link.startsWith(`${agency.pagesUrl}/confirm/`)).toBe(true);

    for (const session of [{}, await agency.signIn('reader')]) {
      const answer = await fetch(`${link}&utm_source=mail`, {
        headers: { ...session, 'x-meddle': '1' },
      });
      const page = await answer.text();
      expect(page).toContain(owner.host);
      expect(page).toContain('<!-- uncached -->');
      expect(page).not.toMatch(/analytics|wp-content|wp-includes/);
      expect(answer.headers.get('content-security-policy')).toContain("default-src 'none'");
    }
    expect((await product.request(owner)).state).toBe('awaiting_confirmation');

    await owner.confirm();
    await owner.stop();
    expect((await product.request(owner)).state).toBe('cancelled');
  });

  test('fields reach the service as typed, and odd requests get a clear status', async () => {
    const name = 'Zoë O\'Neil \\ "Z" & <Co>';
    const form = await Page.open(formUrl);
    const terms = await form.submit({ website: lab.newHost(), name, email: 'zoe@example.net' });
    expect(terms.text).toContain(`Client contact: ${name}`);
    for (const query of ['?website=a%26b', '&website=a%26b'])
      expect(await textOf(`${agency.pagesUrl}/${query}`)).toContain('value="a&amp;b"');

    const statusOf = async (path: string, request = {}) =>
      (await fetch(agency.pagesUrl + path, request)).status;
    expect(await statusOf('', { method: 'HEAD' })).toBe(200);
    expect(await statusOf('/%ff/nothing')).toBe(404);
    expect(await statusOf(`/${'a'.repeat(600)}`)).toBe(400);
    expect(await statusOf('/', { method: 'DELETE' })).toBe(405);
    expect(await statusOf('/', { method: 'POST', body: 'a'.repeat(200_000) })).toBe(413);
  });

  test('behind a proxy, the quota counts each visitor and not the site', async () => {
    const settings = { client_hourly_limit: 2, site_proxies: '93.184.216.0/24,127.0.0.1' };
    const { agency: proxied } = await connectedAgency(lab, { settings });
    const askForLink = async (chain: string) => {
      const body = new URLSearchParams({ email: 'pat@example.net' });
      const headers = { 'x-forwarded-for': chain };
      return (await fetch(`${proxied.pagesUrl}/link`, { method: 'POST', headers, body })).status;
    };

    const statuses = [];
    // What a visitor puts on the left of the chain changes nothing, however long it is.
    for (const forged of ['', '198.51.100.9, ', '198.51.100.8, '.repeat(200)])
      statuses.push(await askForLink(`${forged}203.0.113.1`));

    expect(statuses).toEqual([200, 200, 429]);
    expect(await askForLink('203.0.113.2')).toBe(200);
  });

  test('a silent service is asked once, while the site works and the form says so', async () => {
    const recorder = await startRecorder(lab);
    recorder.answer = () => undefined;
    agency.wordpress.configure(
      constant('CT_SCAN_CONNECTION', recorder.connection) + constant('REAL_TIMEOUTS', 'yes'),
    );

    for (let visit = 0; visit < 3; visit++) {
      const answer = await fetch(formUrl);
      expect([answer.status, answer.headers.get('cache-control')]).toEqual([
        200,
        'private, no-store',
      ]);
      expect(await answer.text()).toMatch(/Free website check.*unavailable for the moment/s);
    }
    expect((await fetch(agency.url)).status).toBe(200);
    expect(recorder.calls).toHaveLength(1);
  });

  test('with the service down, a customer’s link says so and gives nothing away', async () => {
    await product.stop();

    const answer = await fetch(`${agency.pagesUrl}/stop/abc`);

    expect([answer.status, answer.headers.get('cache-control')]).toEqual([
      503,
      'private, no-store',
    ]);
    const page = await answer.text();
    expect(page).toContain('unavailable for the moment');
    expect(page).not.toContain('127.0.0.1');
    expect(await textOf(formUrl)).toContain('unavailable for the moment');
  });
});
