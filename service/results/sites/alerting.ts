import type { Knex } from 'knex';
import { isSerious, worstFirst } from '../../../core/assessment';
import { hmac } from '../../../plugin/contract/hashing';
import { groupBy, inChunks } from '../../../runtime/lists';
import { DAY } from '../../../runtime/time';
import { lockUnerased } from '../../authorization/requests/row';
import type { Context } from '../../platform/context';
import type { Transaction } from '../../platform/context/transaction';
import { readFacts } from '../../platform/db/installation';
import { type AlertMark, alertMarks, type AlertRow, alerts } from '../../platform/tables/alerts';
import { unlessDamaged } from '../../platform/tables/damaged';
import { seriesRows } from '../../platform/tables/series';
import { type SiteFindingRow, siteFindings, type SiteRow } from '../../platform/tables/sites';

// Which changes of a site's entry are alerts. results/alerts sends them.

export const SITE_KEY_LENGTH = 16;
/** How long alerts are remembered, to tell a finding that keeps coming back. */
export const RECENT_MS = 7 * DAY;
const RECURS_FROM = 3;
/** How long such a finding must stay away before it is called over. */
export const STAYS_AWAY_DAYS = 2;
const ROWS_A_STATEMENT = 200;

type Row = Omit<SiteFindingRow, 'site_id'>;

/** An entry as it is about to be stored. */
interface Entry {
  site: string;
  series_id: number | null;
  head: Pick<SiteRow, 'assessed_at'>;
  findings: Row[];
}

/** One finding, with the last word on it. */
interface Case {
  key: string;
  row: Row | undefined;
  before: Row | undefined;
  mark: AlertMark | undefined;
}

export function isUrgent({ state, severity }: Pick<Row, 'state' | 'severity'>): boolean {
  return state === 'open' && isSerious({ severity });
}

/** Runs in the transaction that stores the entries, before it does, so each change is noted once. */
export async function noteAlerts(tx: Transaction, entries: Entry[]): Promise<void> {
  const { ctx, db } = tx;
  const siteKeys = entries.map(({ site }) => hashOf(ctx, site));
  const marked = await alertMarks(db).whereIn('site_key', siteKeys);
  const marks = groupBy(marked, ({ site_key }) => site_key);
  const concerned = entries.filter(
    ({ site, findings }) => marks.has(hashOf(ctx, site)) || findings.some(isUrgent),
  );
  if (concerned.length === 0) return;
  const now = await ctx.clock.shared(db);
  const horizon = Math.max(Number((await readFacts(db)).alerts_after ?? 0), now - RECENT_MS);
  const inCare = await seriesRows(db)
    .whereIn(
      'request_id',
      concerned.flatMap(({ series_id }) => series_id ?? []),
    )
    .whereNull('ended_at')
    .pluck('request_id');
  const stored = await storedFindings(db, concerned);

  const changes: Change[] = [];
  const forgotten: string[] = [];
  for (const entry of concerned) {
    const site_key = hashOf(ctx, entry.site);
    const own = marks.get(site_key) ?? [];
    if (!inCare.includes(entry.series_id ?? 0)) {
      forgotten.push(...own.map(({ key }) => key));
      continue;
    }
    const byKey = (rows: Row[]): Map<string, Row> =>
      new Map(rows.map((row) => [site_key + hashOf(ctx, `${entry.site} ${row.identity}`), row]));
    const [rows, earlier] = [byKey(entry.findings), byKey(stored.get(entry.site) ?? [])];
    for (const key of new Set([...rows.keys(), ...own.map((mark) => mark.key)])) {
      const mark = own.find((each) => each.key === key);
      const each = { key, row: rows.get(key), before: earlier.get(key), mark };
      const kind = kindOf(ctx, each, entry, horizon);
      if (kind === 'forget') forgotten.push(key);
      else if (kind !== null && each.row)
        changes.push({ kind, key, site_key, row: each.row, recurs: mark?.recurs ?? 0 });
    }
  }
  for (const some of inChunks(forgotten, ROWS_A_STATEMENT)) {
    await alertMarks(db).whereIn('key', some).delete();
    await alerts(db).whereIn('key', some).where({ kind: 'raised', batch: null }).delete();
  }
  for (const some of inChunks(changes, ROWS_A_STATEMENT)) await record(db, some, now);
}

/** `forget`: it has ended without having been seen to be repaired, so nothing is said. */
function kindOf(
  ctx: Context,
  { row, before, mark }: Case,
  { head }: Entry,
  horizon: number,
): 'raised' | 'over' | 'forget' | null {
  if (mark === undefined)
    return row && isUrgent(row) && isNew(ctx, row, before, horizon) ? 'raised' : null;
  // After a restore a mark can be newer than the entry, until the site is read again.
  const isOutdated = (head.assessed_at ?? 0) > mark.at;
  if (row === undefined) return before || isOutdated ? 'forget' : null;
  if (['dismissed', 'off', 'withdrawn'].includes(row.state)) return 'forget';
  if (row.state === 'fixed') {
    if (mark.state === 'over') return null;
    if (before?.state === 'fixed' && before.fixed_at === row.fixed_at)
      return isOutdated ? 'forget' : null;
    return 'over';
  }
  if (!isUrgent(row)) return null;
  if (mark.state === 'over')
    return before?.state === 'fixed' || Math.max(row.seen_at, row.since) > mark.at
      ? 'raised'
      : null;
  const hasRisen = mark.state === 'high' && row.severity === 'critical';
  return hasRisen && isNew(ctx, row, before, horizon) ? 'raised' : null;
}

/** Whether a check or an advisory has just brought it. A person's own decision is no news to them. */
function isNew({ log }: Context, row: Row, before: Row | undefined, horizon: number): boolean {
  const found = siteFindings.read({ ...row, site_id: 0 }, 'found');
  if (before === undefined) return Math.max(row.since, found.worseAt ?? 0) > horizon;
  if (isUrgent(before) && worstFirst(row, before) >= 0) return false;
  const earlier = unlessDamaged(log, () => siteFindings.read({ ...before, site_id: 0 }, 'found'));
  const hasEnded = before.state === 'fixed' || before.state === 'withdrawn';
  // A check can arrive together with a change of policy, and see only what was there already.
  const isRerated = row.policy !== before.policy && ['open', 'off'].includes(before.state);
  return (
    (row.seen_at > before.seen_at && !isRerated) ||
    (hasEnded && row.since > before.since) ||
    (earlier !== undefined && worstFirst(found, earlier) < 0)
  );
}

interface Change extends Pick<AlertMark, 'key' | 'site_key' | 'recurs'> {
  kind: 'raised' | 'over';
  row: Row;
}

async function record(db: Knex, changes: Change[], now: number): Promise<void> {
  const unerased = await lockUnerased(
    db,
    changes.map(({ row }) => row.request_id),
  );
  const kept = changes.filter(({ row }) => unerased.includes(row.request_id));
  if (kept.length === 0) return;
  const recent = await alerts(db)
    .whereIn(
      'key',
      kept.map(({ key }) => key),
    )
    .where('created_at', '>', now - RECENT_MS)
    .select('id', 'key', 'kind', 'batch');
  const byKey = groupBy(recent, ({ key }) => key);

  const added: Partial<AlertRow>[] = [];
  const marks: AlertMark[] = [];
  for (const { kind, key, site_key, row, ...marked } of kept) {
    const own = byKey.get(key) ?? [];
    const untoldEnd = own.find((each) => each.kind === 'over' && each.batch === null);
    // Staff still take it for open, and are right again.
    const isKnown =
      untoldEnd !== undefined &&
      (await alerts(db).where({ id: untoldEnd.id, batch: null }).delete()) > 0;
    const times = own.filter((each) => each.kind === 'raised').length + 1;
    const recurs = kind === 'over' || isKnown ? marked.recurs : times >= RECURS_FROM ? 1 : 0;
    const { request_id, identity, severity, found } = row;
    marks.push({ key, site_key, state: markOf({ kind, severity }), recurs, at: now });
    if (isKnown) continue;
    added.push({
      ...{ request_id, kind, key, identity, severity, found, recurs },
      created_at: now,
      due_at: recurs === 1 && kind === 'over' ? now + STAYS_AWAY_DAYS * DAY : now,
    });
  }
  if (added.length > 0) await alerts(db).insert(added);
  await alertMarks(db).insert(marks).onConflict('key').merge();
}

export function markOf({
  kind,
  severity,
}: Pick<AlertRow, 'kind' | 'severity'>): AlertMark['state'] {
  if (kind === 'over') return 'over';
  return severity === 'critical' ? 'critical' : 'high';
}

async function storedFindings(db: Knex, entries: Entry[]): Promise<Map<string, Row[]>> {
  const rows = await siteFindings(db)
    .join('sites', 'sites.id', 'site_id')
    .whereIn(
      'site',
      entries.map(({ site }) => site),
    )
    .select<(Row & { site: string })[]>('site_findings.*', 'site');
  return groupBy(rows, ({ site }) => site);
}

function hashOf({ secret }: Context, text: string): string {
  return hmac(secret, `alert|${text}`).slice(0, SITE_KEY_LENGTH);
}
