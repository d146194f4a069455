import { isPageAddress, isScriptAddress, Scope } from '../../core/crawl/addresses';
import { PageChoice } from '../../core/crawl/pages';
import { readSitemap } from '../../core/crawl/sitemap';
import { Reading } from '../../core/troubles/reading';

const HOME = 'https://example.com/';
const at = (path: string) => new URL(path, HOME);
const pageOf = (text: string) => ({
  url: HOME,
  status: 200,
  headers: [['content-type', 'text/html']] as never,
  body: Buffer.from(text),
});
const links = (paths: string[]) => paths.map((path) => `<a href="${path}">More</a>`).join('');
const numbered = (count: number, name: string) =>
  Array.from({ length: count }, (_, n) => `/${name}-${n}/`);

test.each([
  '/shop/?page=2',
  '/shop/?',
  '/shop;do=x',
  '/logout',
  '/user/LogOut.aspx',
  '/userlogout/',
  '/%6cogout',
  '/sign_out',
  '/konto/abmelden',
  '/d%C3%A9connexion',
  '/add-to-cart/7',
  '/addToCart',
  '/cart/add',
  '/cart/4711:1',
  '/discount/TEN',
  '/posts/7/delete',
  '/deletePost/7',
  '/newsletter/unsubscribe/7',
  '/orders/7/cancel',
  '/wp-admin/',
  '/wp-login.php',
  '/wp-cron.php',
  '/.env',
  '/menu.pdf',
  '/backup.zip',
])('%s is not asked for as a page', (path) => {
  expect(isPageAddress(at(path))).toBe(false);
});

test.each([
  '/about',
  '/cart/',
  '/checkout/',
  '/my-account/',
  '/kontakt.html',
  '/catalog/outdoor/',
  '/clearance/',
  '/news/version-2.0',
  '/%C3%BCber-uns/',
])('%s is a page', (path) => {
  expect(isPageAddress(at(path))).toBe(true);
});

test.each([
  ['/js/add-to-cart.min.js?ver=9.1', true],
  ['/app.js?action=delete', false],
  ['/index.php/logout/a.js', false],
  ['/script.php', true],
  ['/wp-admin/admin-ajax.php?action=js', false],
])('the script %s: %s', (path, isRead) => {
  expect(isScriptAddress(at(path))).toBe(isRead);
});

describe('the choice of pages', () => {
  function chosen(markup: string, listed: string[] = []) {
    const choice = new PageChoice(new Scope(['example.com'], at('/')), new Reading(pageOf(markup)));
    choice.addListed(
      listed.map((path) => at(path).href),
      `${HOME}sitemap.xml`,
    );
    return Array.from({ length: 12 }, () => {
      const lead = choice.next();
      choice.count(lead);
      return lead.url.pathname;
    });
  }
  const MENU = `<nav>${links([...numbered(30, 'menu'), '/contact/'])}</nav>`;
  const LISTED = [...numbered(200, 'post'), '/cheap-viagra-online/', '/checkout/'];

  test('puts forms and shops first, and leaves room for what only the sitemap names', () => {
    const paths = chosen(MENU + links(numbered(9, 'new')), LISTED);
    expect(paths.slice(0, 2).sort()).toEqual(['/checkout/', '/contact/']);
    expect(
      paths
        .slice(2)
        .map((path) => path.slice(1).split('-')[0])
        .join(' '),
    ).toBe('cheap menu menu menu new post post menu menu menu');
  });

  test('loses one page at most when the newest posts change', () => {
    const before = chosen(MENU + links(numbered(9, 'new')), LISTED);
    const after = chosen(MENU + links(numbered(9, 'newer')), LISTED.toReversed());
    expect(before.filter((path) => !after.includes(path))).toHaveLength(1);
  });
});

test('an index of sitemaps gives that of the pages first, and a web page gives nothing', () => {
  const index = `<sitemapindex xmlns="x">${['tag', 'post', 'page'].map((name) => `<sitemap><loc><![CDATA[${HOME}${name}-sitemap.xml]]></loc></sitemap>`).join('')}</sitemapindex>`;
  expect(readSitemap(pageOf(index)).sitemaps.map((url) => at(url).pathname)).toEqual([
    '/page-sitemap.xml',
    '/post-sitemap.xml',
    '/tag-sitemap.xml',
  ]);
  expect(readSitemap(pageOf(`<p><loc>${HOME}a</loc>`))).toEqual({ sitemaps: [], pages: [] });
});
