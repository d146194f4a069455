import type { Knex } from 'knex';
import { isSerious } from '../../../core/assessment';
import { isOwnFault } from '../../../plugin/contract/obstacles';
import { DAYS_BETWEEN_RUNS } from '../../../plugin/contract/series';
import { groupBy, inChunks } from '../../../runtime/lists';
import { DAY } from '../../../runtime/time';
import { isLeftOut, isScanned } from '../../authorization/requests/states';
import type { Context } from '../../platform/context';
import { type RequestRow, requests } from '../../platform/tables/requests';
import { type SeriesRow, seriesRows } from '../../platform/tables/series';
import { type SiteFindingRow, siteFindings } from '../../platform/tables/sites';
import { acceptedChecks, dismissalsAt } from '../review/dismissals';
import type { Matcher } from '../sites/matcher';
import { CHECKED_AT, oldestFirst, readRuns, storable } from '../sites/runs';
import { type ManualFinding, openManualFindings } from './manual';
import type { Bounds } from './month';
import { type Episode, type OwnCheck, type Story, storyOf, wasRead } from './story';

// A year of results is too much to read every month. Where one signer alone has ever had a site
// checked, its entry in Sites is made of that signer's checks and says since when each finding has
// been open, so the story can begin just before the month. Wherever that falls short, and wherever
// there is a second signer, the entry is left aside and all of the signer's checks are read.

export interface Signer {
  mailbox: string;
  site: string;
}

type Entry = Pick<SiteFindingRow, 'identity' | 'state' | 'severity' | 'since' | 'fixed_at'>;
type Term = Pick<SeriesRow, 'frequency' | 'ends_at' | 'ended_at'> & { started_at: number };

/** All that one signer's report on one site rests on. */
export interface SiteRecord extends Signer {
  story: Story;
  /** Oldest first. */
  terms: Term[];
  /** The latest of the signer's checks in which a person dismissed or rated something, or 0. */
  decidedIn: number;
  /** What reviewers wrote for the signer's checks up to the month's end, and is still open. */
  manual: ManualFinding[];
  /** By anyone's checks, so it is for the agency's eyes alone. */
  isSeriousNow: boolean;
  /** What Sites has on it, by identity. Null if another signer's checks may have gone into that. */
  entries: Map<string, Entry> | null;
}

type Signed = Signer & { id: number; started_at: number | null } & Omit<Term, 'started_at'>;
type RunRow = Signer &
  Pick<RequestRow, 'id' | 'state' | 'error_code' | 'findings_cleared_at'> & {
    at: number;
    body_id: number | null;
    obstacle: string | null;
    sighting: string | null;
  };

const SPARE_DAYS = 3;

const keyOf = ({ mailbox, site }: Signer): string => `${site} ${mailbox}`;

/** In the order of `signers`, and with no query for a single one. */
export async function readRecords(
  ctx: Context,
  matcher: Matcher,
  month: Bounds,
  signers: Signer[],
): Promise<SiteRecord[]> {
  const { db } = ctx;
  const names = [...new Set(signers.map(({ site }) => site))];
  const signed = groupBy(await signaturesAt(db, names), ({ site }) => site);
  const dismissals = groupBy(await dismissalsAt(db, names), ({ site }) => site);
  const entries = groupBy(await entriesAt(db, names, month), ({ site }) => site);
  const manual = groupBy(await openManualFindings(ctx, names), ({ site }) => site);

  const records = signers.map(({ mailbox, site }): SiteRecord => {
    const all = signed.get(site) ?? [];
    const own = all.filter((each) => each.mailbox === mailbox);
    const known = (entries.get(site) ?? []).map((entry) => [entry.identity, entry] as const);
    const written = manual.get(site) ?? [];
    return {
      mailbox,
      site,
      story: storyOf([], []),
      terms: own.filter((each): each is Signed & Term => each.started_at !== null),
      decidedIn: dismissals.get(site)?.find((each) => each.mailbox === mailbox)?.made_in ?? 0,
      manual: written.filter((each) => each.mailbox === mailbox && each.since < month.to),
      isSeriousNow:
        written.some(isSerious) ||
        known.some(([, { state, severity }]) => state === 'open' && isSerious({ severity })),
      entries: own.length === all.length ? new Map(known) : null,
    };
  });
  const tell = async (some: SiteRecord[], since: number): Promise<void> => {
    const checks = await checksOf(ctx, matcher, some, { from: since, to: month.to });
    for (const record of some) {
      // A person who accepts a new site does so for every signer, as in any report.
      const accepted = acceptedChecks(dismissals.get(record.site) ?? []);
      record.story = storyOf(checks.get(keyOf(record)) ?? [], accepted);
    }
  };
  const alone = records.filter((record) => record.entries !== null);
  for (const [days, some] of groupBy(alone, daysToLookBack))
    await tell(some, month.from - days * DAY);
  await tell(
    records.filter((record) => !isWholeEnough(record, month)),
    0,
  );
  return records;
}

function daysToLookBack({ terms }: SiteRecord): number {
  return Math.max(1, ...terms.map(({ frequency }) => DAYS_BETWEEN_RUNS[frequency])) + SPARE_DAYS;
}

/** Whether the story's beginning shows all that was open then, and Sites knows since when. */
function isWholeEnough(record: SiteRecord, { from }: Bounds): boolean {
  const { checks, episodes } = record.story;
  const [first] = checks;
  const opening = checks.find(wasRead);
  if (record.entries === null || !first || !opening || opening.at >= from) return false;
  const inherited = episodes.filter(({ seenIn }) => seenIn[0].at <= opening.at);
  const identities = new Set(inherited.map(({ identity }) => storable(identity)));
  const isMissed = ({ identity, state, severity, since }: Entry): boolean =>
    since < first.at &&
    severity !== 'info' &&
    (state === 'open' || state === 'fixed') &&
    !identities.has(identity);
  const isUndated = (episode: Episode): boolean =>
    (episode.state !== 'fixed' || episode.changedAt >= from) &&
    record.entries?.has(storable(episode.identity)) === true &&
    entryOf(record, episode) === undefined;
  return ![...record.entries.values()].some(isMissed) && !inherited.some(isUndated);
}

/** What Sites has on this very episode, and not on a later return of its finding. */
export function entryOf({ entries }: SiteRecord, episode: Episode): Entry | undefined {
  const entry = entries?.get(storable(episode.identity));
  const isSame =
    episode.state === 'fixed'
      ? entry?.fixed_at === episode.changedAt
      : (entry?.fixed_at ?? Infinity) > episode.changedAt;
  return isSame ? entry : undefined;
}

/** Every request that was signed and proven, with its series if it has one. */
async function signaturesAt(db: Knex, names: string[]): Promise<Signed[]> {
  return requests(db)
    .leftJoin(seriesRows.table, 'series.request_id', 'requests.id')
    .whereIn('site', names)
    .where('run_number', '<=', 1)
    .whereNotNull('control_verified_at')
    .whereNull('erased_at')
    .orderBy('series.started_at')
    .select<Signed[]>(
      ...['id', 'site', 'mailbox', 'frequency', 'ends_at', 'ended_at', 'series.started_at'],
    );
}

async function entriesAt(
  db: Knex,
  names: string[],
  { from }: Bounds,
): Promise<(Entry & { site: string })[]> {
  return siteFindings(db)
    .join('sites', 'sites.id', 'site_id')
    .whereIn('site', names)
    .where((any) => void any.whereNull('fixed_at').orWhere('fixed_at', '>=', from))
    .select<(Entry & { site: string })[]>(
      ...['site', 'identity', 'state', 'severity', 'since', 'fixed_at'],
    );
}

/** Each signer's checks in a time, oldest first. A result that several share is read once. */
async function checksOf(
  ctx: Context,
  matcher: Matcher,
  signers: Signer[],
  { from, to }: Bounds,
): Promise<Map<string, OwnCheck[]>> {
  const { db } = ctx;
  const checks = new Map<string, OwnCheck[]>();
  const wanted = new Set(signers.map(keyOf));
  // A whole history is hundreds of results, which are all in memory together.
  for (const some of inChunks(signers, from === 0 ? 20 : signers.length)) {
    const rows = await requests(db)
      .leftJoin('results', 'results.request_id', 'requests.id')
      .whereIn('site', [...new Set(some.map(({ site }) => site))])
      // These two follow from the next, and let an index pass over the earlier runs.
      .where('run_number', '>=', 0)
      .where((any) => void any.whereNull('started_at').orWhere('started_at', '>=', from))
      .whereRaw(`${CHECKED_AT} between ? and ?`, [from, to - 1])
      .where((any) => void any.whereNotNull('control_verified_at').orWhere('run_number', '>', 1))
      .whereNull('erased_at')
      .select<RunRow[]>(
        ...['id', 'site', 'mailbox', 'state', 'error_code', 'findings_cleared_at'],
        ...['body_id', 'obstacle', 'sighting', db.raw(`${CHECKED_AT} as at`)],
      );
    const runs = rows.filter((run) => wanted.has(keyOf(run)) && counts(run)).sort(oldestFirst);
    const kept = runs.filter((run) => run.findings_cleared_at === null);
    const samples = new Map(kept.map((run) => [resultKey(run), run]));
    const read = await readRuns(ctx, matcher, [...samples.values()]);
    const seenBy = (run: RunRow): OwnCheck['seen'] =>
      (run.findings_cleared_at === null && read.get(samples.get(resultKey(run))?.id ?? 0)) || null;
    for (const [key, own] of groupBy(runs, keyOf))
      checks.set(
        key,
        own.map((run) => ({ id: run.id, at: run.at, seen: seenBy(run) })),
      );
  }
  return checks;
}

/** A fault of our own network is no check of the site. */
function counts(run: RunRow): boolean {
  if (isLeftOut(run)) return run.findings_cleared_at === null;
  return isScanned(run.state) && !isOwnFault(run.error_code);
}

function resultKey({ id, body_id, error_code, obstacle, sighting }: RunRow): string {
  return body_id === null ? `run ${id}` : `${body_id} ${error_code} ${obstacle} ${sighting}`;
}
