import { compareVersions } from '../advisories/versions';
import type { Software } from '../assessment';
import type { Page } from '../observation';
import { type PageOutline, resolveReference, type Resource } from '../page-outline';
import { librariesAt, type NamedLibrary } from './library-address';
import { LIBRARIES, type Library } from './library-catalogue';
import { PAGE_PATH } from './version-files';

interface Sighting {
  library: Library;
  version: string | null;
  url: URL;
  /** The first that loads it. */
  page: LoadingPage | undefined;
}

interface LoadingPage {
  outline: PageOutline;
  url: URL;
}

interface Load {
  resource: Resource;
  page: LoadingPage;
}

const SCRIPT_KINDS = new Set(['script', 'deferred-code', 'preload']);
const MAX_SCRIPTS = 1000;
const MAX_LIBRARY_FILES = 100;
/** Of the files that carry one `?ver=`, enough to tell whose it is. */
const MAX_SHARING = 30;
const MAX_VERSIONS = 4;
/** Only these are worth parsing as an address. */
const MAY_BE_LIBRARY = new RegExp(
  `jquery|jsdelivr|unpkg|mathjax|(?:^|/)(?:${LIBRARIES.map(({ file }) => file.source.slice(1, -1)).join('|')})[._@\\d-]`,
  'i',
);
// WordPress marks a copy that it has patched with `-wp`, a date or a fourth number.
const IN_QUERY =
  /[?&](?:ver|v|version)=v?(\d{1,2}\.\d{1,2}(?:\.\d{1,2})?)(-wp|-\d{8}|\.\d)?(?:&|$)/;
/** The folders in which a content system keeps the libraries that it ships, and updates with itself. */
const SHIPPED_IN: [system: string, folder: RegExp][] = [
  ['wordpress', /\/wp-includes\/js\//],
  ['drupal', /\/core\/assets\/vendor\/|^\/misc\/(ui\/)?jquery[^/]*$/],
  ['joomla', /\/media\/(jui|vendor|system)\//],
];
const COMPONENT_FOLDER =
  /\/wp-content\/(?:cache\/.{0,100}\/)?(?:plugins|themes)\/(\w[\w.-]{0,99})\//;
/** Minifiers keep these comments, so a bundle has one for each library in it. */
const KEPT_COMMENT = /\/[/*]!|\/\*\*?\s{1,4}(?:\* )?(?:@license|Swiper )/g;
const BANNER = { first: 1500, length: 300, count: 200 };

/**
 * The libraries that these pages load, each version of one from the oldest. A script's own banner
 * overrules its address. `others` is the rest of the site's software.
 */
export function detectLibraries(
  pages: readonly LoadingPage[],
  scripts: readonly Page[],
  others: readonly Software[],
): Software[] {
  const loads = loadsOf(pages);
  const bannered = scripts.flatMap((script) => {
    const url = URL.parse(script.url);
    const banners = bannersOf(script);
    if (url === null || banners.length === 0) return [];
    const load = loads.find((it) => resolveReference(it.resource, it.page.url)?.href === url.href);
    return banners.map((banner) => ({ ...banner, url, page: load?.page }));
  });
  const isOverruled = ({ library, url }: Sighting): boolean =>
    bannered.some((it) => it.library === library && it.url.pathname === url.pathname);
  const addressed = addressesOf(loads, others).filter((it) => !isOverruled(it));

  const found = new Map<string, Map<string | null, Software>>();
  for (const { library, version, url, page } of [...bannered, ...addressed]) {
    const { name } = library;
    const versions = found.get(name) ?? new Map<string | null, Software>();
    found.set(name, versions);
    const partOf = systemOf(url, others) ?? COMPONENT_FOLDER.exec(url.pathname)?.[1];
    // Its flaw is not mended just because a later check does not read that page.
    const path = page === undefined || page === pages[0] ? '' : page.url.pathname;
    const seenOn = PAGE_PATH.test(path) ? path : null;
    // One that the homepage loads goes before the same version elsewhere.
    if (versions.has(version) && (seenOn !== null || !versions.get(version)?.about?.seenOn))
      continue;
    const about = { ...(partOf && { partOf }), ...(seenOn && { seenOn }) };
    versions.set(version, { kind: 'library', name, version, ...((partOf ?? seenOn) && { about }) });
  }
  return [...found.values()].flatMap((versions) => {
    if (versions.size > 1) versions.delete(null);
    return [...versions.values()]
      .sort((a, b) => compareVersions(a.version ?? '', b.version ?? ''))
      .slice(0, MAX_VERSIONS);
  });
}

/** Each address of a script once, with the first page that has it. */
function loadsOf(pages: readonly LoadingPage[]): Load[] {
  const loads = new Map<string, Load>();
  for (const page of pages) {
    for (const resource of page.outline.resources) {
      if (loads.size === MAX_SCRIPTS) break;
      if (SCRIPT_KINDS.has(resource.kind) && !loads.has(resource.address))
        loads.set(resource.address, { resource, page });
    }
  }
  return [...loads.values()];
}

function addressesOf(loads: Load[], others: readonly Software[]): Sighting[] {
  const sightings: Sighting[] = [];
  let count = 0;
  for (const { resource, page } of loads) {
    const url = MAY_BE_LIBRARY.test(resource.address) ? resolveReference(resource, page.url) : null;
    if (url === null) continue;
    for (const named of librariesAt(url)) {
      if (++count > MAX_LIBRARY_FILES) return sightings;
      const version = named.version ?? versionInQuery(named, url, page.outline, others);
      if (version !== null || named.isUnmistakable)
        sightings.push({ library: named.library, version, url, page });
    }
  }
  return sightings;
}

/** A `?ver=` counts only if the library has had such a release, and nothing else explains it. */
function versionInQuery(
  { library }: NamedLibrary,
  url: URL,
  { resources }: PageOutline,
  others: readonly Software[],
): string | null {
  const [, version, mark = ''] = IN_QUERY.exec(url.search) ?? [];
  if (version === undefined || library.series?.test(version) !== true) return null;
  const system = systemOf(url, others);
  if (system === undefined && (mark !== '' || version.split('.').length < 3)) return null;
  // WordPress went on giving this number for years after it had shipped 4.17.21.
  if (system === 'wordpress' && library.name === 'lodash' && version === '4.17.19') return null;

  const isSuspect = ({ kind, name }: Software): boolean =>
    kind === 'core' || (system === undefined && url.pathname.includes(`/${name}/`));
  if (others.some((it) => it.version === version && isSuspect(it))) return null;

  // A number that unrelated files carry too is the theme's, or was put on everything.
  const kin = new RegExp(library.name.replace(/[.-]?js$|[.-].*/, ''), 'i');
  const stamp = `=${version}${mark}`;
  const folder = SHIPPED_IN.find(([name]) => name === system)?.[1];
  const sharing = resources
    .filter(({ address }) => address.endsWith(stamp) || address.includes(`${stamp}&`))
    .slice(0, MAX_SHARING);
  const strangers = sharing.filter(({ address }) => !kin.test(pathOf(address)));
  const isStamp =
    folder === undefined
      ? strangers.length > 0
      : // One plugin may happen to have the same number as a library that the system ships.
        strangers.some(({ address }) => folder.test(pathOf(address))) ||
        new Set(strangers.map(({ address }) => COMPONENT_FOLDER.exec(address)?.[1])).size > 2;
  const isOnTwoLibraries = sharing.some(({ address }) => {
    const [other] = librariesAt(URL.parse(address, url.href) ?? url);
    return other !== undefined && other.library.series?.source !== library.series?.source;
  });
  return isStamp || isOnTwoLibraries ? null : version;
}

function pathOf(address: string): string {
  return address.replace(/^(https?:)?\/\/[^/]*|\?.*/g, '');
}

function systemOf({ pathname }: URL, others: readonly Software[]): string | undefined {
  return SHIPPED_IN.find(
    ([system, folder]) =>
      folder.test(pathname) && others.some(({ kind, name }) => kind === 'core' && name === system),
  )?.[0];
}

function bannersOf({ body }: Page): Pick<Sighting, 'library' | 'version'>[] {
  const text = Buffer.from(body.buffer, body.byteOffset, body.length).toString('latin1');
  const comments = [text.slice(0, BANNER.first).replace(/^\xEF\xBB\xBF/, '')];
  for (const { index } of text.matchAll(KEPT_COMMENT))
    if (comments.push(text.slice(index, index + BANNER.length)) > BANNER.count) break;
  // The mark keeps a version that was cut off from ending its line.
  const lines = comments.map((comment) => comment.replace(/[\d.]+$/, '…')).join('…\n');
  return LIBRARIES.flatMap((library) => {
    if (library.banner === undefined) return [];
    const versions = new Set(
      Array.from(lines.matchAll(library.banner), ([, version = null]) => version),
    );
    return [...versions].slice(0, MAX_VERSIONS).map((version) => ({ library, version }));
  });
}
