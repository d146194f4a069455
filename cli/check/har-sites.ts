import { isScriptAddress, type Lead, Scope } from '../../core/crawl/addresses';
import { scriptsOf } from '../../core/crawl/scripts';
import type { Beyond, Page, Resource, ResourceKind, Unread, Visit } from '../../core/observation';
import { versionFilesOf } from '../../core/software/detect';
import { siteOf } from '../../core/target';
import { judgeObservation } from '../../core/troubles/observed';
import { stopAt } from '../../worker/scanner/obstacle';
import { RESOURCE_BYTES } from '../../worker/size-limits';
import { hostsOf } from '../../worker/supervisor/scan-plan';
import { type PageLoad, pageLoadsOf, type RecordedPage } from './har';
import { type Archive, pageOf } from './har-entries';

/** The pages of a recording as one observation to a site, with its inner pages, scripts and version files. */
export function* recordedSites(archive: Archive): Generator<RecordedPage> {
  const bySite = new Map<string, PageLoad[]>();
  for (const load of pageLoadsOf(archive, true)) {
    const site = siteOf(new URL(load.target).host);
    bySite.set(site, [...(bySite.get(site) ?? []), load]);
  }
  const rankOf = (load: PageLoad): number => (isAtRoot(load) ? 0 : 2) + Number(load.isFromSearch);
  for (const loads of bySite.values()) {
    const [first, ...others] = loads.sort((a, b) => rankOf(a) - rankOf(b));
    if (first === undefined) continue;
    const home = first.read();
    if (home.gap === null && judgeObservation(home.observation).answer.kind === 'own') {
      yield withBeyond(archive, home, others);
    } else {
      // Nothing is judged behind a homepage that is not the site's own, so they stand by themselves.
      yield home;
      for (const other of others) yield other.read();
    }
  }
}

function isAtRoot({ target }: PageLoad): boolean {
  const { pathname, search } = new URL(target);
  return pathname === '/' && search === '';
}

function withBeyond(archive: Archive, home: RecordedPage, others: PageLoad[]): RecordedPage {
  const homeUrl = new URL(home.observation.page?.url ?? home.target);
  const unread: Unread[] = [];
  const notRecorded = { page: 0, script: 0, file: 0 };
  const bytes = { page: 0, script: 0, file: 0 };

  /** Within the limits of a scan, so that both give the same findings. */
  function take(
    kind: Exclude<ResourceKind, 'sitemap'>,
    { url, foundOn }: Lead,
    read: () => Visit | null,
  ): Resource[] {
    const { each, together } = RESOURCE_BYTES[kind];
    const isFull = bytes[kind] >= together;
    const visit = isFull ? null : read();
    const isCut = (visit?.page?.body.length ?? 0) > each;
    if (isFull || (isCut && kind !== 'file')) unread.push({ kind, url: url.href, reason: 'size' });
    else if (visit === null) notRecorded[kind] += 1;
    if (visit === null) return [];
    const page = visit.page && isCut ? cutTo(visit.page, each) : visit.page;
    bytes[kind] += page?.body.length ?? 0;
    return [{ ...visit, page, foundOn }];
  }
  const takeAssets = (kind: 'script' | 'file', leads: Lead[]): Resource[] =>
    leads.flatMap((lead) => take(kind, lead, () => assetAt(archive, lead.url, kind)));

  const roots = others.filter(isAtRoot);
  const fromSearch = roots.find(({ isFromSearch }) => isFromSearch);
  const twin = roots.find(
    ({ target, isFromSearch }) => !isFromSearch && new URL(target).host !== homeUrl.host,
  );
  const pages = others
    .filter((load) => !isAtRoot(load))
    .flatMap((load) =>
      take('page', { url: new URL(load.target), foundOn: homeUrl.href }, () => visitOf(load)),
    );
  const readings = [home.observation, ...pages].flatMap((seen) => {
    const { answer, reading } = judgeObservation(seen);
    return answer.kind === 'own' && reading?.isHtml ? reading : [];
  });
  const scope = new Scope([homeUrl.host, ...hostsOf(homeUrl.href)], homeUrl);
  const asked = new Set<string>();
  const fileLeads = (read: Resource[]): Lead[] =>
    versionFilesOf(
      readings,
      read.flatMap(({ page }) => page ?? []),
    )
      .filter((url) => scope.own(url) !== null && !asked.has(url.href) && asked.add(url.href))
      .map((url) => ({ url, foundOn: homeUrl.href }));
  const files = takeAssets('file', fileLeads([]));
  // A child theme's file names its parent.
  files.push(...takeAssets('file', fileLeads(files)));

  const scripts = scriptsOf(readings, scope);
  for (const { url } of scripts)
    if (!isScriptAddress(url)) unread.push({ kind: 'script', url: url.href, reason: 'address' });

  const beyond: Beyond = {
    firstLook: null,
    twin: twin ? visitOf(twin) : null,
    fromSearch: fromSearch ? visitOf(fromSearch) : null,
    sitemaps: [],
    pages,
    scripts: takeAssets(
      'script',
      scripts.filter(({ url }) => isScriptAddress(url)),
    ),
    files,
    unread,
  };
  return { ...home, observation: { ...home.observation, beyond }, notRecorded };
}

function cutTo(page: Page, bytes: number): Page {
  return { ...page, body: page.body.subarray(0, bytes), cut: true };
}

function visitOf(load: PageLoad): Visit | null {
  const { target: url, observation, gap } = load.read();
  const { redirects = [], stop = null, hops = [] } = observation;
  // A redirect shows where it leads, though the recording does not go there.
  const isRedirect = gap === 'redirect_unfinished' && stop === null;
  const page = isRedirect ? (hops.at(-1)?.answer ?? null) : observation.page;
  // Browsers keep no body of many error pages, whose status says enough.
  const isTelling = gap === null || stop !== null || (page?.status ?? 0) >= 300;
  return isTelling
    ? { url, page, redirects, hops, stop: stop ?? (page && stopAt(page, 'page')) }
    : null;
}

function assetAt(archive: Archive, url: URL, purpose: ResourceKind): Visit | null {
  for (const [, exchange] of archive.withPathOf(url)) {
    if (exchange.status !== 200) continue;
    const page = pageOf(exchange);
    if (page.body.length === 0) continue;
    const hop = { purpose, url: page.url, tls: null, answer: page, failure: null };
    return { url: url.href, page, redirects: [], stop: null, hops: [hop] };
  }
  return null;
}
