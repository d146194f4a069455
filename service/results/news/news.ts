import { SEVERITIES, type Severity, worstFirst } from '../../../core/assessment';
import { SITE_CHANGED, wasOnPages } from '../../../core/changes';
import { isTrouble, sayFound, sortFindings } from '../../../core/checks/explain';
import { checkOf } from '../../../core/checks/registry';
import { isoTime } from '../../../runtime/time';
import { stateOf } from '../../authorization/series/row';
import type { SeriesRow } from '../../platform/tables/series';
import type { FindingNews, Item, KnownSite, News } from '../../platform/tables/digest';
import {
  type Counts,
  type SiteFindingRow,
  siteFindings,
  type SiteRow,
} from '../../platform/tables/sites';
import { recordsOf } from '../../../core/advisories/attribution';
import { NOT_SCANNED } from '../sites/runs';
import type { Say } from '../../platform/language/wording';

/** All that a digest reads of one site. */
export interface SiteNow {
  site: SiteRow;
  series: SeriesRow;
  findings: SiteFindingRow[];
  /** The last run that is over was left out, because the look for the proof got no answer. */
  isUnchecked: boolean;
}

type ToldFinding = KnownSite['findings'][string];

const NOTHING_TOLD: KnownSite = {
  hasResult: false,
  readAt: 0,
  isUnassessed: false,
  isPaused: false,
  ending: null,
  ended: null,
  findings: {},
};

export function newsOf(
  say: Say,
  current: SiteNow,
  before: KnownSite = NOTHING_TOLD,
  now: number,
): { item: Item | null; told: KnownSite } {
  const { site } = current;
  const told = toldOf(current, before, now);
  const ofFindings = sortFindings(findingNews(say, current, before, told));
  const news = [...siteNews(current, before, told), ...ofFindings]
    .filter((each) => !isExplained(each, ofFindings))
    .sort(
      (a, b) =>
        troubleRankOf(a) - troubleRankOf(b) || rankOf(severityOf(a)) - rankOf(severityOf(b)),
    );
  if (news.length === 0) return { told, item: null };
  const severity = SEVERITIES.find((level) => news.some((each) => severityOf(each) === level));
  return { told, item: { site: site.site, severity: severity ?? null, news } };
}

/** Open troubles, of which an item tells first. */
export function troublesOf({ news }: Item): FindingNews[] {
  return news.filter((each): each is FindingNews => 'trouble' in each);
}

/**
 * New troubles, then those still open, then the worst. Among equals, a change comes before a first
 * result, of which an import brings many.
 */
export function worstItemFirst(a: Item, b: Item): number {
  const troubleRank = ({ news: [first] }: Item): number => troubleRankOf(first);
  const isFirst = ({ news }: Item): number => Number(news[0]?.kind === 'first');
  return (
    troubleRank(a) - troubleRank(b) ||
    rankOf(a.severity) - rankOf(b.severity) ||
    isFirst(a) - isFirst(b) ||
    (a.site < b.site ? -1 : 1)
  );
}

function troubleRankOf(news: News | undefined): number {
  if (news === undefined || !('trouble' in news)) return 3;
  if (news.kind !== 'still_open') return 0;
  return news.trouble?.carried ? 2 : 1;
}

/** That a broken site cannot be assessed, and that a mended one can, goes without saying. */
function isExplained({ kind }: News, ofFindings: FindingNews[]): boolean {
  if (kind === 'unassessed') return ofFindings.some(({ trouble }) => trouble?.carried === false);
  return kind === 'assessed' && ofFindings.some((each) => each.kind === 'fixed' && isTrouble(each));
}

function toldOf(
  { site, series, findings, isUnchecked }: SiteNow,
  before: KnownSite,
  now: number,
): KnownSite {
  const seriesState = stateOf(series, now);
  const wasRead = site.result === 'assessed' || site.result === 'basic';
  const isAnother = findings.some(
    ({ finding, state }) => finding === SITE_CHANGED && state === 'open',
  );
  const known = findings.flatMap((row): [string, ToldFinding][] => {
    const earlier = before.findings[row.identity];
    const { identity, severity, policy } = row;
    const rated = { severity, ...(policy && { policy }) };
    if (row.state === 'fixed' || row.state === 'withdrawn') return [];
    if (row.state !== 'open') return [[identity, { ...rated, state: row.state }]];
    // Where the whole site could not be read, or is another one, that is the news, and not each finding.
    const isUnseen = wasRead && !isAnother ? row.carried === 1 : earlier?.state === 'not_assessed';
    const { flaws, worseAt } = siteFindings.read(row, 'found');
    const state = isUnseen ? 'not_assessed' : 'open';
    return [[identity, { ...rated, state, ...(flaws && { flaws }), ...(worseAt && { worseAt }) }]];
  });
  const readAt = Math.max(before.readAt, site.assessed_at ?? 0);
  return {
    hasResult: before.hasResult || wasRead,
    readAt,
    // Only a new check ends such trouble: a run that is left out for another cause does not.
    isUnassessed:
      site.result === 'unassessed' ||
      (seriesState === 'active' && isUnchecked) ||
      (before.isUnassessed && readAt === before.readAt),
    isPaused: seriesState === 'ended' ? before.isPaused : seriesState === 'paused',
    // The client's own reminder has gone out by then.
    ending:
      seriesState !== 'ended' && series.remind_at === null ? series.request_id : before.ending,
    ended: seriesState === 'ended' ? series.request_id : null,
    findings: Object.fromEntries(known),
  };
}

function siteNews(
  { site, series, isUnchecked }: SiteNow,
  before: KnownSite,
  told: KnownSite,
): News[] {
  const news: News[] = [];
  if (told.hasResult && !before.hasResult) {
    const open = Object.fromEntries(SEVERITIES.map((each) => [each, site[each]])) as Counts;
    news.push({ kind: 'first', open, isBasic: site.result === 'basic' });
  }
  if (told.isUnassessed && !before.isUnassessed) {
    const reason = isUnchecked ? 'proof_unchecked' : (site.reason ?? 'page_not_assessed');
    news.push({ kind: 'unassessed', reason });
  }
  if (before.isUnassessed && !told.isUnassessed && before.hasResult)
    news.push({ kind: 'assessed' });
  if (told.isPaused && !before.isPaused)
    news.push({ kind: 'proof_lost', ...(site.reason === NOT_SCANNED && { withSite: true }) });
  if (before.isPaused && !told.isPaused) news.push({ kind: 'proof_back' });
  if (told.ending !== before.ending) news.push({ kind: 'ending', ends_on: series.ends_on });
  if (told.ended !== null && told.ended !== before.ended)
    news.push({ kind: 'ended', reason: series.end_reason ?? 'expired' });
  return news;
}

/** A finding whose row is gone was not seen to be fixed, so nothing is said of it. */
function findingNews(
  say: Say,
  { findings }: SiteNow,
  before: KnownSite,
  told: KnownSite,
): FindingNews[] {
  const isFirst = told.hasResult && !before.hasResult;
  function kindOf(row: SiteFindingRow): FindingNews['kind'] | null {
    const earlier = before.findings[row.identity];
    if (row.state === 'dismissed' || row.policy === 'off') return null;
    if (earlier?.state === 'off' && row.state !== 'open') return null;
    if (row.state === 'fixed') {
      if (earlier) return earlier.state === 'dismissed' ? null : 'fixed';
      return !isFirst && (row.fixed_at ?? 0) > before.readAt ? 'came_and_went' : null;
    }
    if (row.state === 'withdrawn') {
      // That our own check has become narrower is no news of the site.
      const isOfAdvisory = checkOf(row.finding)?.needs === 'advisories';
      return isOfAdvisory && earlier && earlier.state !== 'dismissed' ? 'withdrawn' : null;
    }
    if (row.state === 'no_longer_seen') return earlier?.state === row.state ? null : row.state;
    if (!earlier && isOpenTrouble(row)) return 'new';
    if (!earlier) return isFirst ? null : row.since > row.seen_at ? 'advisory' : 'new';
    if (earlier.state === 'dismissed') return 'reopened';
    if (earlier.state === 'no_longer_seen') return 'seen_again';
    const { state, flaws = [], worseAt = 0 } = told.findings[row.identity] ?? {};
    // It may have got better and worse again between two digests.
    const hasRisen = worseAt > Math.max(before.readAt, earlier.worseAt ?? 0);
    // What the agency's own change of policy did to it is no news.
    const isSamePolicy = (earlier.policy ?? null) === row.policy;
    if (hasRisen || (isSamePolicy && worstFirst(row, earlier) < 0)) return 'worse';
    if (flaws.some((flaw) => earlier.flaws?.includes(flaw) === false)) return 'further';
    if (isOpenTrouble(row)) return 'still_open';
    return state === 'not_assessed' && earlier.state === 'open' ? 'not_assessed' : null;
  }
  return findings.flatMap((row) => {
    const kind = kindOf(row);
    if (kind === null) return [];
    const found = siteFindings.read(row, 'found');
    const evidence = sayFound(found, say);
    const references = recordsOf([found]);
    const { finding: id, subject, severity } = row;
    const trouble = isOpenTrouble(row) && { since: isoTime(row.since), carried: row.carried === 1 };
    return {
      kind,
      id,
      subject: subject || null,
      severity,
      evidence,
      ...(references.length > 0 && { references }),
      ...(trouble && { trouble }),
      ...(kind === 'no_longer_seen' && wasOnPages(found) && { wasOnPages: true as const }),
    };
  });
}

function isOpenTrouble({ state, finding: id, severity }: SiteFindingRow): boolean {
  return state === 'open' && isTrouble({ id, severity });
}

/** A site that is no longer watched may hide anything, so that counts as high. */
function severityOf(news: News): Severity | null {
  switch (news.kind) {
    case 'first':
      return SEVERITIES.find((each) => news.open[each] > 0) ?? 'info';
    case 'unassessed':
    case 'proof_lost':
      return 'high';
    case 'ending':
    case 'ended':
      return 'medium';
    case 'came_and_went':
      // Whoever did it may still have a way in.
      return isTrouble(news) ? 'medium' : 'info';
    case 'no_longer_seen':
    case 'withdrawn':
      return 'info';
    case 'fixed':
    case 'assessed':
    case 'proof_back':
      return null;
    default:
      return news.severity;
  }
}

function rankOf(severity: Severity | null): number {
  return severity === null ? SEVERITIES.length : SEVERITIES.indexOf(severity);
}
