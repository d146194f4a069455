import { type Assessment, resourceOf } from '../assessment';
import { Scope } from '../crawl/addresses';
import { scriptsOf } from '../crawl/scripts';
import { readSitemap } from '../crawl/sitemap';
import { twinOf } from '../target';
import type { SitePage } from './check';
import { type Further, isGone } from './further';
import { hashOfLink, linksOf, MAX_HASHES } from './links';
import { isAllRead } from './site-page';

// Only what a site names may be asked for. A page or script that was taken out of it is never read
// again, so this record is all that tells it from one that only left the sample.

/** Null if a page that was asked for went unread, since that may name anything. */
export function namedBy(home: SitePage, further: Further): Assessment['named'] | null {
  const { beyond, followed } = further;
  const pages = [home, ...further.pages];
  const isMissed =
    followed.some(
      ({ visit, answer }) => !['own', 'missing', 'forward'].includes(answer.kind) && !isGone(visit),
    ) || beyond.unread.some(({ reason }) => reason === 'refused' || reason === 'time');
  if (isMissed || !pages.every(isAllRead)) return null;

  const { hostname } = home.url;
  const scope = new Scope([hostname, twinOf(hostname) ?? hostname], home.url);
  const readings = pages.map(({ reading }) => reading);
  const scripts = hashesOf([
    ...scriptsOf(readings, scope).map(({ url }) => url.pathname),
    ...beyond.scripts.map(({ url }) => resourceOf(url)),
  ]);
  const listed = listedIn(further);
  const linked = [...linksOf(home, further).keys(), ...further.pages.map((it) => it.resource)];
  const known = listed && hashesOf([...linked, ...listed.map(resourceOf)]);
  return scripts && { scripts, ...(known && { pages: known }) };
}

export function isDropped(resource: string, named: Assessment['named']): boolean {
  const hash = hashOfPath(resource);
  if (named === undefined || named.scripts.includes(hash)) return false;
  return /\.m?js$/i.test(resource) || named.pages?.includes(hash) === false;
}

/** Null unless the sitemaps, or else the pages read, can be taken to name every page. */
function listedIn({ beyond: { sitemaps, unread } }: Further): string[] | null {
  const isUnread = (wanted: string): boolean => unread.some(({ kind }) => kind === wanted);
  if (isUnread('sitemap') || sitemaps.some((it) => it.stop !== null && !isGone(it))) return null;
  const lists = sitemaps.flatMap(({ page, stop }) => (page && !stop ? readSitemap(page) : []));
  const asked = sitemaps.map(({ url }) => resourceOf(url));
  const isWhole = lists.every((it) => it.sitemaps.every((url) => asked.includes(resourceOf(url))));
  const listed = lists.flatMap(({ pages }) => pages);
  return isWhole && (listed.length > 0 || !isUnread('page')) ? listed : null;
}

function hashesOf(paths: string[]): string[] | null {
  const hashes = new Set(paths.map(hashOfPath));
  return hashes.size <= MAX_HASHES ? [...hashes].sort() : null;
}

/** A link often leaves out the slash that its page has. */
function hashOfPath(path: string): string {
  return hashOfLink(path.slice(0, 100).replace(/\/$/, ''));
}
