import { assess } from '../../../core/checks/assess';
import { AS_OF, assessPage, pageOf } from '../pages';

const js = (address, more = '') => `<script src="${address}" ${more}></script>`;
const css = (address, more = '') => `<link rel=stylesheet href="${address}" ${more}>`;
const generator = (text) => `<meta name=generator content="${text}">`;
const API = '<link rel="https://api.w.org/" href="/wp-json/">';
const names = ({ software }) =>
  software
    .filter(({ kind }) => kind !== 'library')
    .map(({ name, version }) => (version ? `${name}@${version}` : name))
    .join(' ');

test.each([
  ['a link', '<a href="/wp-content/plugins/a/a.js">a</a>', ''],
  [
    'a borrowed widget',
    js('https://b.org/wp-content/plugins/a/a.js') + css('https://b.org/wp-content/plugins/a/a.css'),
    '',
  ],
  ['an embedded post', js('https://b.org/wp-includes/js/wp-embed.min.js?ver=5.1'), ''],
  ["a vendor's script on its CDN", js('https://cdn.b.org/wp-content/uploads/widget.js'), ''],
  ['uploads kept after a move', '<img src="/wp-content/uploads/a.png">', ''],
  ['a theme kept after a move', generator('Hugo 0.1') + css('/wp-content/themes/a/style.css'), ''],
  ['a path in a query', js('/proxy?url=/wp-content/plugins/a/a.js'), ''],
  ['an article in JSON', '<script>x={"text":"\\/wp-content\\/plugins\\/a\\/a.js"}</script>', ''],
  [
    'Photon for another site',
    '<img src="https://i0.wp.com/b.org/wp-content/themes/a/a.png"><body class="postid-1">',
    '',
  ],
  [
    'Photon for this site',
    '<img src="https://i0.wp.com/example.com/wp-content/uploads/a.png"><body class="postid-1">',
    'wordpress',
  ],
  ['a cache bundle', js('/wp-content/cache/autoptimize/js/a.js'), 'wordpress'],
  [
    'a minified copy',
    js('/wp-content/cache/min/1/wp-content/plugins/a/a.js?ver=1700000000'),
    'wordpress a',
  ],
  [
    'a delayed script',
    '<script data-rocket-src="/wp-content/plugins/a/a.js?ver=1.2"></script>',
    'wordpress a@1.2',
  ],
  [
    'a concatenation',
    css('/_static/??/wp-content/themes/vip/a/style.css,/wp-content/plugins/b/b.css?m=1'),
    'wordpress a b',
  ],
  ['WordPress.com', css('https://s0.wp.com/wp-content/themes/pub/a/style.css'), 'wordpress a'],
  ['a site of a network', css('/shop/wp-content/themes/a/style.css?ver=2.1'), 'wordpress a@2.1'],
  [
    'a theme on a CDN',
    css('https://d1.cloudfront.net/wp-content/themes/a/style.css'),
    'wordpress a',
  ],
  [
    'a renamed content folder',
    API + js('/stuff/plugins/a/a.js?ver=1.2', 'id=a-js'),
    'wordpress a@1.2',
  ],
  ['an editor plugin', js('/wp-includes/js/tinymce/plugins/a/a.js', 'id=a-js'), 'wordpress'],
  [
    'escaped settings',
    `${API}<script>x={"u":"https:\\/\\/example.com\\/wp-content\\/plugins\\/a\\/","p":"\\/wp-content\\/plugins\\/*"}</script>`,
    'wordpress a',
  ],
  [
    "another site's core file",
    API + js('https://b.org/wp-includes/js/wp-embed.min.js?ver=5.1'),
    'wordpress',
  ],
  [
    'generators that disagree',
    generator('WordPress 6.1') + generator('WordPress 6.2'),
    'wordpress',
  ],
  [
    'core files that disagree',
    js('/wp-includes/js/wp-embed.js?ver=5.1') + js('/wp-includes/js/comment-reply.js?ver=5.2'),
    'wordpress',
  ],
  [
    'one number on everything',
    js('/wp-includes/js/jquery/jquery.js?ver=5.1') + js('/wp-includes/js/wp-embed.js?ver=5.1'),
    'wordpress',
  ],
  [
    'a number older than its file',
    css('/wp-includes/css/dist/block-library/style.css?ver=2.1'),
    'wordpress',
  ],
  [
    'ClassicPress',
    generator('ClassicPress 2.1.0') + js('/wp-content/plugins/a/a.js?ver=2.1.0'),
    'wordpress a',
  ],
  [
    'a hidden core on two components',
    js('/wp-content/plugins/a/a.js?ver=6.4.2') + css('/wp-content/themes/b/style.css?ver=6.4.2'),
    'wordpress a b',
  ],
  [
    'a plugin and its add-on',
    js('/wp-content/plugins/a/x.js?ver=3.4.2') + js('/wp-content/plugins/a-pro/x.js?ver=3.4.2'),
    'wordpress a@3.4.2 a-pro@3.4.2',
  ],
  [
    'a library among own files',
    js('/wp-content/themes/a/js/owl.carousel.min.js?ver=2.3.4'),
    'wordpress a',
  ],
  [
    'own files that disagree',
    js('/wp-content/plugins/a/x.js?ver=1.1') + js('/wp-content/plugins/a/y.js?ver=1.2'),
    'wordpress a',
  ],
  [
    "core's number on a rarer stylesheet",
    css('/wp-includes/js/thickbox/thickbox.css?ver=6.4.2') +
      js('/wp-content/plugins/a/a.js?ver=6.4.2'),
    'wordpress@6.4.2 a',
  ],
  [
    'rarer libraries',
    js('/wp-content/plugins/a/sweetalert2.min.js?ver=11.4.8') +
      css('/wp-content/plugins/b/css/all.min.css?ver=5.15.4'),
    'wordpress a b',
  ],
  [
    'a leftover 1.0 beside an unversioned main file',
    generator('WordPress 6.4') +
      css('/wp-content/themes/a/style.css?ver=6.4') +
      js('/wp-content/themes/a/menu.js?ver=1.0'),
    'wordpress@6.4 a',
  ],
  ['a date', js('/wp-content/plugins/a/a.js?ver=2024.01.05'), 'wordpress a'],
  [
    "a plugin's comment",
    `${API}<!-- This site is optimized with the Yoast SEO plugin v21.7 - x -->`,
    'wordpress wordpress-seo@21.7',
  ],
])('%s', (_kind, head, expected) => expect(names(assessPage({ head }))).toBe(expected));

const versionIn = (ver) =>
  assessPage({ head: js(`/wp-content/plugins/a/front.js?ver=${ver}`) }).software.at(-1).version;

test.each('1.7.1001 7.5.41.7212 2309 2411.1 1601 2002 3.0-beta2'.split(' '))(
  '%s is a plugin’s version',
  (ver) => expect(versionIn(ver)).toBe(ver),
);

test.each(
  [
    ['a year', '2012 2024 2024.1 1.0.2024'],
    ['a date', '20240105 240105 5.1.2024 2024-01-05 20260216.1 1.121025.1 1.0.0915 2309.1430'],
    ['a time', '1704067200 1430 0905 2.1.1.11920232007 2.0.79.2-1765291514'],
    ['a hash', '5ea20ab3 2309ab 2.4.14-f800631a 1.22.2e8218fc'],
    ['some other number', '7 123 4780 470000 9.3.1.0.0.0.1 1..2'],
  ].flatMap(([kind, samples]) => samples.split(' ').map((ver) => [ver, kind])),
)('%s is %s, and no version', (ver) => expect(versionIn(ver)).toBeNull());

test.each([
  [{ Server: 'Apache/2.4.62 (Debian) PHP/8.2.1' }, 'apache@2.4.62 php@8.2.1', 'apache'],
  [{ Server: 'openresty', 'X-Powered-By': 'PHP' }, 'openresty php', 'nginx'],
  [{ Server: 'cloudflare' }, '', null],
  [{ Server: 'Apache-Coyote/1.1' }, '', null],
])('%j', (headers, expected, server) => {
  const result = assessPage({ headers });
  expect([names(result), result.platform.server]).toEqual([expected, server]);
});

test.each([
  ['UTF-16', Buffer.from(`\ufeff${generator('WordPress 6.4')}Hello`, 'utf16le'), 'text/html'],
  [
    'Shift_JIS',
    Buffer.from(`\x83\x5c${generator('WordPress 6.4')}`, 'latin1'),
    'text/html; charset=sjis',
  ],
  [
    'no type, after a long comment',
    Buffer.from(`<!--${' '.repeat(2000)}-->${generator('WordPress 6.4')}`),
    '',
  ],
  [
    'an unknown charset',
    Buffer.from(`${generator('WordPress 6.4')}Hello`),
    'text/html; charset=nope',
  ],
])('a page in %s is read', (_name, body, type) => {
  const page = { ...pageOf({ headers: { 'Content-Type': type } }), body };
  expect(names(assess({ page }, AS_OF))).toBe('wordpress@6.4');
});
