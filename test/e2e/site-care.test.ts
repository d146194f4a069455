import { appendFileSync, copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { BUNDLED_ADVISORIES } from '../../core/advisories/bundled';
import { LOADER } from '../core/troubles/injections';
import { AdvisorySources } from '../lab/advisory-sources';
import { Domains } from '../lab/domains';
import { Installation } from '../lab/installation';
import { Lab } from '../lab/lab';
import { describeWith } from '../lab/requirements';
import { waitFor } from '../lab/wait';

const [TROUBLED, WELL_KEPT] = ['example.org', 'example.net'];
const LATEST = BUNDLED_ADVISORIES.wordpress.latest;
const THEME = process.env.TEST_WORDPRESS_THEME ?? 'twentytwentythree';
const THEME_SCRIPT = `/wp-content/themes/${THEME}/gallery.js`;

/** A made-up plugin that shows on one inner page, and whose script has no ?ver=. */
const PLUGIN = `<?php
/* Plugin Name: Order Slips */
add_action('wp_enqueue_scripts', function () {
  wp_enqueue_script('gallery', get_theme_file_uri('gallery.js'));
  if (is_page('orders'))
    wp_enqueue_script('order-slips', plugins_url('order-slips.js', __FILE__), [], null);
});`;

const CLOAK = `if (str_contains($_SERVER['HTTP_REFERER'] ?? '', 'google.')) {
  header('Location: https://prizes.planted.example/');
  exit;
}`;

const NGINX = `
  server_tokens off;
  if ($scheme = http) { return 301 https://$host$request_uri; }
  add_header Strict-Transport-Security "max-age=31536000; includeSubDomains" always;
  add_header Content-Security-Policy "default-src 'self'; style-src 'self' 'unsafe-inline'; frame-ancestors 'self'" always;
  add_header X-Content-Type-Options nosniff always;`;

describeWith(['lab'], 'a real WordPress under site-care-v1, on a fresh home with no key', () => {
  let lab: Lab;
  let troubled, wellKept;

  async function wordpressWith(slipsVersion: string, cakes: string) {
    const wordpress = await lab.installWordPress();
    const files = {
      'order-slips.php': PLUGIN,
      'order-slips.js': 'document.body.classList.add("orders");',
      'readme.txt': `=== Order Slips ===\nStable tag: ${slipsVersion}\n`,
    };
    for (const [name, content] of Object.entries(files)) {
      const file = `${wordpress.root}/wp-content/plugins/order-slips/${name}`;
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, content);
    }
    // Debian's release is older than one that a well-kept site would run.
    appendFileSync(`${wordpress.root}/wp-includes/version.php`, `$wp_version = '${LATEST}';`);
    // Large, minified and honest.
    copyFileSync(
      `${wordpress.root}/wp-includes/js/media-views.min.js`,
      wordpress.root + THEME_SCRIPT,
    );
    await wordpress.evaluate(`
      update_option('active_plugins', ['order-slips/order-slips.php']);
      foreach (['Orders' => 'Order by Thursday.', 'Cakes' => '${cakes}'] as $title => $text)
        wp_insert_post(['post_type' => 'page', 'post_status' => 'publish', 'post_title' => $title, 'post_content' => $text]);`);
    return wordpress;
  }

  beforeAll(async () => {
    lab = await Lab.start();
    const php = await lab.startPhp({ expose_php: 'Off' });
    const [bad, good] = await Promise.all([
      wordpressWith(
        '1.2.3',
        'Cheesecake. <a href="https://pills.planted.example/">buy viagra online</a>',
      ),
      wordpressWith('1.2.4', 'Cheesecake.'),
    ]);
    appendFileSync(bad.root + THEME_SCRIPT, `\n;eval(atob('${btoa(LOADER)}'));`);
    bad.configure(CLOAK);
    await lab.addSite({ host: TROUBLED, application: { root: bad.root, php }, nginx: NGINX });
    await lab.addSite({ host: WELL_KEPT, application: { root: good.root, php }, nginx: NGINX });
    await lab.addSite({
      host: `www.${WELL_KEPT}`,
      nginx: `${NGINX} return 301 https://${WELL_KEPT}$request_uri;`,
    });

    const domains = await Domains.start(lab);
    await domains.register(TROUBLED, { daysLeft: 10, spfLookups: 11 });
    await domains.register(WELL_KEPT);
    const sources = await AdvisorySources.start(lab);
    sources.themes[THEME] = {
      version: await good.evaluate(`echo wp_get_theme()->get('Version');`),
    };
    sources.plugins['order-slips'] = {
      version: '1.2.4',
      flaws: [{ cve: 'CVE-2026-0001', below: '1.2.4' }],
    };

    const product = await Installation.create(lab, { settings: { profile: 'site-care-v1' } });
    await product.start();
    const check = async (host: string) => {
      const owner = await product.customer(host).signAndConfirm();
      await owner.proveByDns();
      const { id } = await product.request(owner);
      // The plugin is looked up once the scan has named it.
      const probe = async () => {
        if ((await product.command('requests', 'show', `${id}`)).state !== 'completed')
          return false;
        const report = await product.command('report', 'preview', `${id}`);
        return (
          [...report.findings, ...report.passed].some(({ id }) => id === 'component-vulnerable') &&
          report
        );
      };
      const report = await waitFor(`the report on ${host}`, probe, {
        timeoutMs: 120_000,
        everyMs: 3000,
      });
      await product.command('report', 'send', `${id}`);
      return { report, mail: await owner.report() };
    };
    [troubled, wellKept] = await Promise.all([check(TROUBLED), check(WELL_KEPT)]);
  });
  afterAll(() => lab?.stop());

  test('each trouble that the homepage does not show is found, once, with its place', () => {
    const found = troubled.report.findings.filter(({ severity }) => severity !== 'info');
    expect(found.map(({ id, subject, resources }) => [id, subject, resources]).sort()).toEqual([
      ['cloaking', null, ['/']],
      ['component-outdated', 'order-slips', undefined],
      ['component-vulnerable', 'order-slips', undefined],
      ['domain-expiring', null, undefined],
      ['script-suspicious', null, [THEME_SCRIPT]],
      ['spam-content', null, ['/cakes/']],
      ['spf-invalid', null, undefined],
      ['twin-broken', `www.${TROUBLED}`, undefined],
    ]);
    expect(troubled.mail.text).toMatch(
      /Action needed now[^]*prizes\.planted\.example[^]*gallery\.js/,
    );
  });

  test('the same site in good order has nothing above info, and was really checked', () => {
    const { findings, passed, software } = wellKept.report;
    expect(findings.filter(({ severity }) => severity !== 'info')).toEqual([]);
    expect(passed.map(({ id }) => id)).toEqual(
      expect.arrayContaining([
        ...['cloaking', 'component-vulnerable', 'domain-expiring', 'script-suspicious'],
        ...['spam-content', 'spf-invalid', 'twin-broken', 'link-broken'],
      ]),
    );
    expect(software).toContainEqual({ kind: 'plugin', name: 'order-slips', version: '1.2.4' });
    expect(wellKept.mail.text).toContain('We found nothing to fix in what we could see');
  });
});
