import {
  CIRCLE,
  type Hop,
  isRedirectStatus,
  type Observation,
  type Stop,
} from '../../core/observation';
import { headerValue } from '../../core/php-verdict';
import { registeredDomain } from '../../core/target';
import { OperatorError } from '../../runtime/errors';
import { destinationOf } from '../../worker/scanner/redirects';
import { stubForward } from '../../worker/scanner/site/forwards';
import { type Archive, type Exchange, hasBody, pageOf } from './har-entries';

const MAX_PAGES = 2000;
const SEARCH_ENGINE = /^https?:\/\/((www|search)\.)?(google|bing|duckduckgo|yahoo|ecosia|yandex)\./;
/** As many as browsers follow. */
const MAX_REDIRECTS = 20;

/** One page that a browser loaded, from the address that it started at. */
export interface RecordedPage {
  target: string;
  observation: Observation;
  recordedAt: Date | null;
  /** What the recording lacks. */
  gap: 'no_answer' | 'redirect_unfinished' | 'not_modified' | 'body_missing' | null;
  /** How many of the site's pages, scripts and version files it names but does not hold. */
  notRecorded?: Record<'page' | 'script' | 'file', number>;
}

/** A page of the recording. Its bodies are read from the file only for as long as they are needed. */
export interface PageLoad {
  target: string;
  isFromSearch: boolean;
  read(): RecordedPage;
}

/**
 * Finds the top-level pages in an HTTP Archive. Frames, scripts and images are left out. With
 * `keepsSearchesApart`, a visit from a search engine does not stand in for an ordinary one.
 */
export function pageLoadsOf(archive: Archive, keepsSearchesApart = false): PageLoad[] {
  const started = new Set<number>();
  const followed = new Set<number>();
  const loads = new Map<string, PageLoad & { worth: number }>();

  for (const [index, { kind, pageNumber }] of archive.stubs.entries()) {
    const mayOpenPage =
      kind === 'likely' && !started.has(pageNumber) && (pageNumber !== 0) === archive.isPaged;
    if (followed.delete(index) || !(kind === 'page' || mayOpenPage)) continue;
    const chain = follow(archive, index, followed);
    for (const hop of chain.keys()) started.add(archive.stubs[hop]?.pageNumber ?? 0);
    const referer = headerValue(chain.get(index)?.entry.request.headers ?? [], 'referer');
    const isFromSearch = keepsSearchesApart && SEARCH_ENGINE.test(referer);
    for (const [part, page] of pagesAlong([...chain.values()]).entries()) {
      const { target } = page;
      const key = `${String(isFromSearch)} ${target}`;
      // Of a page that was loaded again, the fullest recording counts.
      if (worth(page) < (loads.get(key)?.worth ?? 0)) continue;
      const read = readerOf(archive, [...chain.keys()], part);
      loads.set(key, { target, isFromSearch, read, worth: worth(page) });
    }
    if (loads.size > MAX_PAGES)
      throw new OperatorError(`--har: ${archive.file} holds more than ${MAX_PAGES} pages.`);
  }
  return [...loads.values()];
}

function readerOf(archive: Archive, chain: number[], part: number): () => RecordedPage {
  return () => {
    const page = pagesAlong(chain.map((index) => archive.at(index)))[part];
    if (page === undefined)
      throw new OperatorError(`${archive.file} changed while it was being read.`);
    return page;
  };
}

/** The entries that the one at `start` led to, by index. Each serves one chain, and is added to `followed`. */
function follow(archive: Archive, start: number, followed: Set<number>): Map<number, Exchange> {
  const chain = new Map([[start, archive.at(start)]]);
  // The loop also meets what it adds.
  for (const [index, exchange] of chain) {
    const next = chain.size > MAX_REDIRECTS ? null : nextUrl(exchange);
    for (const [later, candidate] of next === null ? [] : archive.withPathOf(next, index + 1)) {
      if (followed.has(later) || candidate.url.href !== next?.href) continue;
      chain.set(later, candidate);
      followed.add(later);
      break;
    }
  }
  return chain;
}

function nextUrl(exchange: Exchange): URL | null {
  if (!isRedirectStatus(exchange.status)) return stubForward(pageOf(exchange));
  const given = exchange.entry.response?.redirectURL;
  const next = given ? URL.parse(given, exchange.url.href) : destinationOf(exchange);
  if (next !== null) next.hash = '';
  return next;
}

/** Where a chain ends on another domain, that page is not the first site's, and stands by itself. */
function pagesAlong(chain: Exchange[]): RecordedPage[] {
  const [first] = chain;
  if (first === undefined) return [];
  const domain = registeredDomain(first.url.hostname);
  // A sign-in may lead away and back.
  const length = chain.findLastIndex(({ url }) => registeredDomain(url.hostname) === domain) + 1;
  const own = recordedPage(first, chain.slice(0, length));
  const [last, away] = chain.slice(length - 1);
  if (last === undefined) return [own];
  if (away === undefined) {
    const turn = turnOfCircle(chain);
    return [turn ? stoppedAt(own, turn, { reason: 'redirect_loop', detail: CIRCLE }) : own];
  }
  const left = stoppedAt(own, last, { reason: 'redirect_other_host', detail: away.url.origin });
  return [left, ...pagesAlong(chain.slice(length))];
}

/** The last redirect of a chain that went round until the browser gave up. */
function turnOfCircle(chain: Exchange[]): Exchange | undefined {
  const redirects = chain.filter(({ status }) => isRedirectStatus(status));
  const isEndless =
    redirects.length >= MAX_REDIRECTS &&
    chain.every(({ status }) => status < 100 || isRedirectStatus(status)) &&
    new Set(redirects.map(({ url }) => url.href)).size < redirects.length;
  return isEndless ? redirects.at(-1) : undefined;
}

function stoppedAt(
  recorded: RecordedPage,
  forward: Exchange,
  why: Pick<Stop, 'reason' | 'detail'>,
): RecordedPage {
  const stop: Stop = {
    ...why,
    at: 'homepage',
    url: forward.url.href,
    answer: pageOf(forward),
    leadsTo: nextUrl(forward)?.href ?? null,
  };
  return { ...recorded, observation: { ...recorded.observation, page: null, stop } };
}

function recordedPage(first: Exchange, chain: Exchange[]): RecordedPage {
  const last = chain.at(-1) ?? first;
  const gap = gapOf(last);
  const recordedAt = new Date(last.entry.startedDateTime ?? NaN);
  return {
    target: first.url.href,
    observation: {
      page: gap === null || gap === 'body_missing' ? pageOf(last) : null,
      redirects: chain.slice(0, -1).filter(wasSent).map(pageOf),
      hops: chain.filter(wasSent).map(hopOf),
    },
    recordedAt: Number.isNaN(recordedAt.getTime()) ? null : recordedAt,
    gap,
  };
}

/** Chrome records its own upgrade to HTTPS as if the site had answered with a redirect. */
function wasSent({ headers }: Exchange): boolean {
  return headerValue(headers, 'non-authoritative-reason') === '';
}

function hopOf(exchange: Exchange): Hop {
  const answer = exchange.status < 100 ? null : pageOf(exchange);
  const wait = exchange.entry.timings?.wait ?? -1;
  return {
    purpose: 'homepage',
    url: exchange.url.href,
    tls: null,
    answer,
    failure: null,
    ...(wait >= 0 && { firstByteMs: wait }),
  };
}

function gapOf(last: Exchange): RecordedPage['gap'] {
  if (last.status < 100) return 'no_answer';
  if (isRedirectStatus(last.status)) return 'redirect_unfinished';
  if (last.status === 304) return 'not_modified';
  return hasBody(last) ? null : 'body_missing';
}

function worth({ gap, observation: { page, stop } }: RecordedPage): number {
  return page === null
    ? Number(Boolean(stop))
    : 2 + Number(gap === null) + (page.status < 300 ? 2 : 0);
}
