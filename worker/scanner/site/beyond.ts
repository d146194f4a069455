import {
  isPageAddress,
  isScriptAddress,
  isSitemapAddress,
  isVersionFileAddress,
  type Lead,
  Scope,
} from '../../../core/crawl/addresses';
import { PageChoice } from '../../../core/crawl/pages';
import { scriptsOf } from '../../../core/crawl/scripts';
import { pageShare, scriptShare, sitemapShare } from '../../../core/crawl/shares';
import { readSitemap, sitemapsNamedIn } from '../../../core/crawl/sitemap';
import type { Beyond, Observation, Page, Visit } from '../../../core/observation';
import { versionFilesOf } from '../../../core/software/detect';
import { readVersionFile } from '../../../core/software/version-files';
import type { Reading } from '../../../core/troubles/reading';
import { judgeObservation } from '../../../core/troubles/observed';
import type { Reach } from '../../../plugin/contract/profiles/profile';
import { ResourceReader } from './resources';
import type { Session } from './session';
import { type HomepageVisit, Visitor } from './visit';

/** Each with its robots.txt, its forwards and a plain request. A circle of redirects gets no more. */
const REQUESTS = { homepage: 20, twin: 8, fromSearch: 4 };
const MAX_SITEMAPS = 3;
/** With those that robots.txt forbids, which cost no request. */
const MAX_PAGE_TRIES = 300;

/** Reads the homepage and, if that is the site's own, as much more as `reach` allows. */
export async function visitWholeSite(session: Session, reach: Reach): Promise<Observation> {
  const visitor = new Visitor(session);
  const reader = new ResourceReader(session, visitor.rules);
  session.allow(REQUESTS.homepage);
  let seen = await visitor.homepage();
  let firstLook: Visit | null = null;

  if (seemsDown(seen)) {
    const second = await lookAgain(session, visitor, reach.secondLookMs);
    if (second !== null) [firstLook, seen] = [seen, second];
    else reader.noteUnread('second_look', seen.url, session.shortOf ?? 'time');
  }
  const { answer, reading } = judgeObservation(seen);
  const views = { firstLook, twin: null, fromSearch: null };
  if (answer.kind === 'own' && reading !== null) {
    if (reading.url?.protocol === 'http:') session.plainHost = reading.url.host;
    Object.assign(views, await otherViews(session, visitor, reader, seen));
    await readResources(session, reader, { homepage: reading, robots: seen.robots, reach });
  }
  return { ...seen, beyond: { ...views, ...reader.read } };
}

function seemsDown(seen: Observation): boolean {
  const { answer, reading } = judgeObservation(seen);
  // WordPress shows its maintenance page, with status 503, for the seconds that an update takes.
  return answer.kind === 'trouble' && (answer.id === 'site-down' || reading?.page.status === 503);
}

/** Null if our own limits cut it short, so that it shows nothing about the site. */
async function lookAgain(
  session: Session,
  visitor: Visitor,
  afterMs: number,
): Promise<HomepageVisit | null> {
  if (!(await session.rest(afterMs))) return null;
  session.allow(REQUESTS.homepage);
  const second = await visitor.homepageAgain();
  return session.shortOf === 'time' && second.stop !== null ? null : second;
}

async function otherViews(
  session: Session,
  visitor: Visitor,
  reader: ResourceReader,
  home: Visit,
): Promise<Pick<Beyond, 'twin' | 'fromSearch'>> {
  function kept(kind: 'twin' | 'from_search', visit: Visit): Visit | null {
    const reason = reader.whyUnread(visit);
    if (reason === null) return visit;
    reader.noteUnread(kind, visit.url, reason);
    return null;
  }
  const { origin, host } = new URL(home.page?.url ?? home.url);
  session.allow(REQUESTS.fromSearch);
  const fromSearch = kept('from_search', await visitor.fromSearch(new URL('/', origin)));

  const other = session.task.hosts.find((each) => each !== host);
  if (other === undefined) return { twin: null, fromSearch };
  if (reader.isRefused) {
    reader.noteUnread('twin', `https://${other}/`, 'refused');
    return { twin: null, fromSearch };
  }
  session.allow(REQUESTS.twin);
  return { twin: kept('twin', await visitor.twin(other)), fromSearch };
}

async function readResources(
  session: Session,
  reader: ResourceReader,
  { homepage, robots, reach }: { homepage: Reading; robots: Page | null; reach: Reach },
): Promise<void> {
  const home = new URL(homepage.page.url);
  const scope = new Scope(session.task.hosts, home);
  const choice = new PageChoice(scope, homepage);
  reader.begin(scope, home);

  session.allow(sitemapShare(session.affordable));
  const sitemaps = scope.leadsTo(sitemapsNamedIn(robots), robots?.url ?? home.href);
  if (!sitemaps.some(({ url }) => isSitemapAddress(url)))
    sitemaps.push(...scope.leadsTo(['/sitemap.xml'], home.href));
  await readSitemaps(reader, sitemaps, scope, choice);

  session.allow(pageShare(session.affordable));
  const pages = [homepage, ...(await readPages(session, reader, choice, reach.pages))];

  const wantedFiles = (): Lead[] => {
    const read = reader.read.files.flatMap(({ page }) => page ?? []);
    return scope.leadsTo(versionFilesOf(pages, read).map(String), home.href);
  };
  const files = wantedFiles();
  session.allow(scriptShare(session.affordable, files.length));
  for (const lead of scriptsOf(pages, scope)) await reader.fetch('script', lead, isScriptAddress);

  session.allow(session.affordable);
  for (const lead of files.filter(({ url }) => url.pathname.endsWith('.css')))
    await reader.fetch('file', lead, isVersionFileAddress);
  // A child theme's file names its parent.
  const hasParent = reader.read.files.some(({ page }) => page && readVersionFile(page)?.parent);
  for (const lead of hasParent ? wantedFiles() : files)
    await reader.fetch('file', lead, isVersionFileAddress);
}

/** An index adds its sitemaps to `leads`, and any other its pages to `choice`. */
async function readSitemaps(
  reader: ResourceReader,
  leads: Lead[],
  scope: Scope,
  choice: PageChoice,
): Promise<void> {
  for (const lead of leads) {
    if (reader.read.sitemaps.length === MAX_SITEMAPS) {
      reader.noteUnread('sitemap', lead.url.href, 'budget');
      continue;
    }
    const visit = await reader.fetch('sitemap', lead, isSitemapAddress);
    if (!visit?.page || visit.stop !== null) continue;
    const listed = readSitemap(visit.page);
    leads.push(...scope.leadsTo(listed.sitemaps, visit.page.url));
    choice.addListed(listed.pages, visit.page.url);
  }
}

/** Gives those that are the site's own. */
async function readPages(
  session: Session,
  reader: ResourceReader,
  choice: PageChoice,
  most: number,
): Promise<Reading[]> {
  const pages: Reading[] = [];
  for (let tries = 0, asked = 0; tries < MAX_PAGE_TRIES && asked < most; tries += 1) {
    const lead = reader.limitOn('page') === null ? choice.next() : null;
    if (lead === null) break;
    const before = session.hops.length;
    const visit = await reader.fetch('page', lead, isPageAddress);
    if (session.hops.length > before) {
      asked += 1;
      choice.count(lead);
    }
    const { answer, reading } = judgeObservation(visit ?? { page: null });
    if (answer.kind !== 'own' || !reading?.isHtml) continue;
    pages.push(reading);
    choice.addInnerPage(reading);
  }
  const reason = reader.limitOn('page') ?? 'budget';
  for (const { url } of choice.rest) reader.noteUnread('page', url.href, reason);
  return pages;
}
