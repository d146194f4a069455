import { analyze } from '../../../core';
import { detectSoftware, versionFilesOf } from '../../../core/software/detect';
import { Reading } from '../../../core/troubles/reading';

const SITE = 'https://bakery.example/';
const WORDPRESS = '<meta name=generator content="WordPress 6.8.1">';
const js = (...addresses) => addresses.map((it) => `<script src="${it}"></script>`).join('');
const answer = (path, text, status = 200) => ({
  url: new URL(path, SITE).href,
  status,
  headers: [['content-type', 'text/html']],
  body: Buffer.from(text),
});
const page = (html, path = '/') =>
  new Reading(answer(path, `<!doctype html><title>A</title>${html}<p>Hello`));
const shown = (software, kind) =>
  software
    .filter((it) => it.kind === kind)
    .map(({ name, version }) => `${name}@${version}`)
    .join(' ');
const seen = (html, more = {}) => detectSoftware({ pages: [page(html)], ...more });

describe('a library’s address', () => {
  test.each([
    ['https://code.jquery.com/jquery-3.7.0.slim.min.js', 'jquery@3.7.0'],
    ['https://code.jquery.com/ui/1.12.1/jquery-ui.js', 'jquery-ui@1.12.1'],
    ['https://cdn.jsdelivr.net/combine/npm/vue@2.7.10,npm/vue-lazyload@1.3.3', 'vue@2.7.10'],
    ['https://unpkg.com/alpinejs@3.13.0/dist/cdn.min.js', 'alpinejs@3.13.0'],
    ['https://unpkg.com/@sentry/vue@7.1.0', ''],
    ['https://cdn.datatables.net/1.10.19/js/jquery.dataTables.min.js', 'jquery.datatables@1.10.19'],
    ['https://cdn.jsdelivr.net/npm/swiper@11/swiper-bundle.min.js', 'swiper@null'],
    ['/js/jquery-3.5.1.min.dc5e7f18c8.js', 'jquery@3.5.1'],
    ['/release/2.1.0/jquery.min.js', 'jquery@null'],
    ['/js/jquery.cookie-1.4.1.js', ''],
    ['/js/bootstrap.js', ''],
    ['/js/chart-1.2.js', ''],
    ['/wp-includes/js/jquery/jquery.js?ver=1.12.4-wp', 'jquery@1.12.4'],
    ['/wp-includes/js/jquery/ui/core.min.js?ver=1.13.3', 'jquery-ui@1.13.3'],
    ['/wp-includes/js/dist/vendor/react.min.js?ver=18.3.1.1', 'react@18.3.1'],
    ['/wp-includes/js/dist/vendor/lodash.min.js?ver=4.17.19', 'lodash@null'],
    ['/wp-content/themes/a/bootstrap.min.js?ver=4.6.0', 'bootstrap@4.6.0'],
    ['/wp-content/themes/a/bootstrap.min.js?ver=1.0.0', 'bootstrap@null'],
    ['/wp-content/themes/a/swiper.min.js?ver=6.8.1', 'swiper@null'],
  ])('%s shows %j', (address, expected) => {
    expect(shown(seen(WORDPRESS + js(address)), 'library')).toBe(expected);
  });

  test.each([
    ['the theme', '/wp-content/themes/a/bootstrap.min.js', '/wp-content/themes/a/menu.js'],
    [
      'another library',
      '/wp-includes/js/jquery/jquery.min.js',
      '/wp-includes/js/jquery/jquery-migrate.min.js',
    ],
  ])('a ?ver= that it shares with %s is not its own', (_what, ...files) => {
    const libraries = seen(WORDPRESS + js(...files.map((it) => `${it}?ver=3.3.1`)));
    expect(shown(libraries, 'library')).toMatch(/^(\S+@null ?)+$/);
  });

  test('analyze names each version, the oldest first, and nothing but its name', () => {
    const html =
      WORDPRESS + js('/wp-includes/js/jquery/jquery.min.js?ver=3.7.1', '/jquery-1.8.3.js');
    expect(analyze(page(html).page).software.slice(1)).toEqual([
      { kind: 'library', name: 'jquery', version: '1.8.3' },
      { kind: 'library', name: 'jquery', version: '3.7.1' },
    ]);
  });

  test('thousands of copies are read only up to a limit', () => {
    const copies = Array.from({ length: 5000 }, (_, n) => `/${n}/jquery.min.js?ver=3.5.1`);
    expect(shown(seen(js(...copies)), 'library')).toBe('jquery@3.5.1');
  });

  test('one that only an inner page loads says so', () => {
    const pages = [
      page(js('/jquery-3.7.1.js')),
      page(js('/jquery-3.7.1.js', '/jquery-1.8.3.js'), '/shop/'),
    ];
    expect(detectSoftware({ pages }).map(({ about }) => about?.seenOn)).toEqual([
      '/shop/',
      undefined,
    ]);
  });
});

test.each([
  ['/*! jQuery v3.4.1 | (c) Somebody */a()', 'jquery@3.4.1'],
  [
    `${'a();'.repeat(999)}/*!\n  * Bootstrap v4.3.1 (https://example.org/)\n */`,
    'bootstrap@4.3.1 jquery@3.7.1',
  ],
  ['/*! A slider. Requires jQuery v1.7.1 | MIT\n * jQuery v1.7 or later */', 'jquery@3.7.1'],
])('a banner overrules its file’s address: case %#', (text, expected) => {
  const scripts = [answer('/jquery-3.7.1.js', text)];
  expect(shown(seen(js('/jquery-3.7.1.js'), { scripts }), 'library')).toBe(expected);
});

test.each([
  ['<meta name=Generator content="Drupal 7 (http://drupal.org)">', 'drupal@7'],
  [
    `<meta name=Generator content="Drupal 10 (x)">${js('/core/misc/drupal.js?v=10.3.1')}`,
    'drupal@10.3.1',
  ],
  [js('https://other.example/core/misc/drupal.js?v=10.3.1'), ''],
  ['<meta name=generator content="Joomla! 1.5 - Open Source Content Management">', 'joomla@1.5'],
  [js('/media/jui/js/jquery.min.js'), 'joomla@3'],
  ['<meta name=generator content="TYPO3 CMS">', 'typo3@null'],
  ['<meta name=generator content="TYPO3 6.2 CMS">', 'typo3@6.2'],
])('%s is the system %j, and no WordPress', (html, expected) => {
  const { software, platform, notChecked } = analyze(page(html).page);
  expect(shown(software, 'core')).toBe(expected);
  expect(platform.wordpress).toBe(false);
  expect(notChecked).toContainEqual({ id: 'wordpress-outdated', reason: 'not_wordpress' });
});

describe('version files', () => {
  const readme = (tag, ...log) =>
    `=== Shop ===\r\nStable tag: ${tag}\r\n\r\n== Changelog ==\r\n${log.map((it) => `= ${it} =\r\n* A change\r\n`).join('')}== Upgrade Notice ==\r\n= 9.0 =`;

  test.each([
    ['a tag', 'a.js', readme('2.1'), '2.1'],
    ['trunk, with a changelog', 'a.js', readme('trunk', '2.2 (unreleased)', '2.1', '2.0'), '2.1'],
    ['trunk alone', 'a.js', readme('trunk'), null],
    ['trunk, behind the page', 'a.js?ver=2.4', readme('trunk', '2.1'), '2.4'],
    ['a tag behind its changelog', 'a.js', readme('2.0', '2.1', '2.0'), '2.1'],
    ['a cached page', 'shop.js?ver=2.0', readme('2.1'), '2.1'],
    ['a ?ver= of something else', 'a.js?ver=4.7.0', readme('2.1'), '2.1'],
    ['a forgotten tag', 'shop.js?ver=2.4', readme('1.0'), '2.4'],
    ['a page in its place', 'a.js', `<!doctype html>\n${readme('2.1')}`, null],
    ['an error in its place', 'a.js', 'Not found\nVersion: 2.1', null],
  ])('a readme with %s', (_what, file, text, version) => {
    const files = [answer('/wp-content/plugins/shop/readme.txt', text)];
    const software = seen(WORDPRESS + js(`/wp-content/plugins/shop/${file}`), { files });
    expect(shown(software, 'plugin')).toBe(`shop@${version}`);
  });

  test('themes and unknown versions are read first, and a child theme leads to its parent', () => {
    const content = '/blog/wp-content';
    const pages = [
      page(
        WORDPRESS +
          js(
            `${content}/plugins/known/a.js?ver=1.2`,
            `${content}/cache/min/1/wp-content/themes/kid/a.js`,
          ),
      ),
      page(WORDPRESS + js(`${content}/plugins/inner/a.js`), '/contact/'),
    ];
    const paths = (files) =>
      versionFilesOf(pages, files).map(({ pathname }) => pathname.replace(content, ''));
    expect(paths([])).toEqual([
      '/themes/kid/style.css',
      '/plugins/inner/readme.txt',
      '/plugins/known/readme.txt',
    ]);

    const files = [
      answer(
        `${content}/themes/kid/style.css`,
        '/*\n Theme Name: Kid\n Template: elder\n Version: 1.0.0 */',
      ),
    ];
    expect(paths(files)).toContain('/themes/elder/style.css');
    files.push(
      answer(`${content}/themes/elder/style.css`, '/*\nTheme Name: Elder\nVersion: 4.2\n*/'),
    );
    expect(shown(detectSoftware({ pages, files }), 'theme')).toBe('kid@1.0.0 elder@4.2');
  });
});
