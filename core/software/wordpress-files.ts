import { type PageOutline, resolveReference, type Resource } from '../page-outline';
import { API_RELATION } from '../wordpress-signs';
import { registeredDomain } from '../target';

/** A file in one of WordPress's folders. */
export interface WordPressFile {
  /** `content` is the rest of wp-content: uploads, caches, must-use plugins. */
  part: 'core' | 'plugin' | 'theme' | 'content';
  slug: string;
  /** Within wp-includes, or within the plugin or theme. */
  path: string;
  /** The `?ver=`, which may be the version of anything. */
  ver: string | null;
  /** A version that is certainly this part's own. */
  release: string | null;
  isCode: boolean;
  /** It shows nothing by itself: its folder's name is not WordPress's alone, or a script only names it. */
  tentative: boolean;
  /** The address of its wp-content, or of what stands for that, if it is on the page's own host. */
  root: string | null;
}

type Sighting = WordPressFile & { host: string; enqueued: boolean };
type Location = Pick<WordPressFile, 'part' | 'slug' | 'path' | 'release' | 'tentative'>;

const CODE_KINDS = new Set(['script', 'stylesheet', 'deferred-code']);
const MAX_FILES = 5000;
const COMPONENT = /^(plugin|theme)s\/(\w[\w.-]{0,99})\/(.*)/;
const ROOT = /^.*?\/(?:wp-content\/|(?=(?:plugin|theme)s\/))/;
// WordPress.com sorts its themes into these folders.
const THEME_SHELF = /^themes\/(?:pub|premium|vip|a8c)\/(?=[^/]+\/)/;
const WORDPRESS_COM = /^[sc]\d\.wp\.com$/;
const CDN_HOST =
  /cdn|(^|[.-])(static|assets?|cache)\d*[.-]|\.(cloudfront\.net|netdna-ssl\.com|wpengine(powered)?\.com|azureedge\.net|akamaized\.net|fastly\.net|amazonaws\.com|exactdn\.com|pagespeed\.net|googleapis\.com|shortpixel\.ai|secureserver\.net)$/;

/** The WordPress files that belong to this site, leaving out those borrowed from someone else's. */
export function findOwnFiles(outline: PageOutline, page: URL): WordPressFile[] {
  const isOwn = ownHostTest(outline, page);
  const byHost = new Map<string, Sighting[]>();
  let count = 0;
  for (const sighting of sightings(outline, page)) {
    const seen = byHost.get(sighting.host) ?? [];
    byHost.set(sighting.host, seen);
    seen.push(sighting);
    if (++count === MAX_FILES) break;
  }
  const servesItself = [...byHost].some(([host, files]) => isOwn(host) && files.some(isFirmCode));
  return [...byHost].flatMap(([host, files]) =>
    isOwn(host) || isMirror(host, files, servesItself) ? files : [],
  );
}

export function isFirmCode({ isCode, tentative }: WordPressFile): boolean {
  return isCode && !tentative;
}

/** A page may be reached under another name than the one that it gives itself. */
function ownHostTest(outline: PageOutline, page: URL): (host: string) => boolean {
  const names = [
    outline.linkRelations.get('canonical'),
    outline.linkRelations.get(API_RELATION),
    outline.metas.find(({ name }) => name === 'og:url')?.content,
  ].map((address) => URL.parse(address ?? '', page.href)?.hostname ?? page.hostname);
  const sites = new Set([page.hostname, ...names].map(registeredDomain));
  return (host) => sites.has(registeredDomain(host));
}

/** Whether another domain serves this site's own files. An embedded widget brings a plugin, but no theme. */
function isMirror(host: string, files: Sighting[], servesItself: boolean): boolean {
  // An uploaded script is one that a vendor hands out.
  const code = files.filter(
    (file) => isFirmCode(file) && (file.enqueued || !file.path.startsWith('uploads/')),
  );
  if (code.length === 0) return false;
  if (WORDPRESS_COM.test(host) || code.some(({ enqueued }) => enqueued && !servesItself))
    return true;
  const parts = new Set(code.map(({ part }) => part));
  if (CDN_HOST.test(host)) {
    return code.some(({ part, enqueued }) => part !== 'plugin' || enqueued) || servesItself;
  }
  return !servesItself && (parts.has('theme') ? code.length > 2 || parts.size > 1 : parts.size > 2);
}

function* sightings(outline: PageOutline, page: URL): Generator<Sighting> {
  for (const resource of outline.resources) {
    if (!/wp[-.]|\/(plugins|themes)\//.test(`${resource.address} ${resource.base ?? ''}`)) continue;
    const url = resource.kind === 'embed' ? null : resolveReference(resource, page);
    if (url === null) continue;
    // WordPress gives each file that it prints an id of this form.
    yield* sightingsAt(url, page, isCode(resource, url), /-(css|js)$/.test(resource.id));
  }
  for (const script of outline.scripts) {
    const quoted = /["']((?:https?:)?\\?\/[^\s"'<>]{10,500})/g;
    for (const [, escaped = ''] of script.matchAll(quoted)) {
      const url = escaped.includes('wp-content')
        ? URL.parse(escaped.replaceAll('\\/', '/'), page.href)
        : null;
      if (url === null) continue;
      for (const file of sightingsAt(url, page, false, false)) yield { ...file, tentative: true };
    }
  }
}

function isCode({ kind }: Resource, { pathname }: URL): boolean {
  return CODE_KINDS.has(kind) || (kind === 'preload' && /\.(css|js)$/.test(pathname));
}

function sightingsAt(url: URL, page: URL, isCode: boolean, enqueued: boolean): Sighting[] {
  // Concatenators list several paths after `??` or `?f=`; any version there is the bundle's.
  const isBundle = /^\?(\?|f=)/.test(url.search);
  const paths = isBundle ? url.search.replace(/^\?(\?|f=)/, '').split(',', 100) : [url.pathname];
  // Jetpack's image host puts the true host first in the path.
  const host = /^i\d\.wp\.com$/.test(url.hostname) ? url.pathname.split('/')[1] : url.hostname;
  const ver = isBundle || url.search === '' ? null : url.searchParams.get('ver');
  return paths.flatMap((path) => {
    const location = locateOnJetpack(url) ?? locate(`/${path}`.replace(/\/+/g, '/'), enqueued);
    if (location === null) return [];
    const isHere = !isBundle && location.slug !== '' && url.origin === page.origin;
    const root = isHere ? (ROOT.exec(url.pathname)?.[0] ?? null) : null;
    // Spelt out: a page may name thousands of files, and spreading takes V8 many times as long.
    return {
      part: location.part,
      slug: location.slug,
      path: location.path,
      release: location.release,
      tentative: location.tentative,
      ver,
      isCode,
      enqueued,
      host: host ?? '',
      root: root && url.origin + root,
    };
  });
}

function locateOnJetpack({ hostname, pathname }: URL): Location | null {
  if (!/^c\d\.wp\.com$/.test(hostname)) return null;
  const [, shelf, first = '', second = '', ...rest] = pathname.split('/');
  const file = { path: rest.join('/'), tentative: false };
  if (shelf === 'c') return { ...file, part: 'core', slug: '', release: first };
  if ((shelf !== 'p' && shelf !== 't') || !/^\w[\w.-]{0,99}$/.test(first)) return null;
  return { ...file, part: shelf === 'p' ? 'plugin' : 'theme', slug: first, release: second };
}

function locate(pathname: string, enqueued: boolean): Location | null {
  // The last one, because caches mirror the original path under wp-content/cache.
  const folder = /^[^]*\/wp-(content|includes)\//.exec(pathname);
  if (folder === null) {
    // Bedrock and others rename wp-content.
    const renamed = enqueued ? /\/((?:plugin|theme)s\/.*)/ : /\/(?:app|content)\/(.*)/;
    const component = locateComponent(renamed.exec(pathname)?.[1] ?? '');
    return component && { ...component, tentative: true };
  }
  const path = pathname.slice(folder[0].length);
  const part = folder[1] === 'includes' ? 'core' : 'content';
  const other: Location = { part, slug: '', path, release: null, tentative: false };
  if (part === 'core') return other;
  const original = path.replace(/^cache\/min\/\d+\//, '').replace(THEME_SHELF, 'themes/');
  return locateComponent(original) ?? other;
}

function locateComponent(inContent: string): Location | null {
  const [, folder, slug, path = ''] = COMPONENT.exec(inContent) ?? [];
  if (slug === undefined) return null;
  const part = folder === 'plugin' ? 'plugin' : 'theme';
  return { part, slug, path, release: null, tentative: false };
}
