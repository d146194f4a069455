import type { Knex } from 'knex';
import { baselineOf } from '../../../core/site-change';
import { groupBy, inChunks } from '../../../runtime/lists';
import type { Context } from '../../platform/context';
import { transact } from '../../platform/context/transaction';
import { type SeriesRow, seriesRows } from '../../platform/tables/series';
import { stateOf } from '../../authorization/series/row';
import { currentData } from '../advisories/current';
import { requests } from '../../platform/tables/requests';
import { acceptedChecks, type Check, dismissalsAt } from '../review/dismissals';
import { judgeFor } from '../review/judge';
import { noteAlerts } from './alerting';
import { SiteState, type Stored } from './state';
import { needsLookAmong } from './needs-look';
import type { Matcher } from './matcher';
import {
  siteFindings,
  siteRuns,
  sites,
  siteSoftware,
  type StaleSiteRow,
  staleSites,
} from '../../platform/tables/sites';
import type { AnyTable } from '../../platform/tables/table';
import { findRuns, oldestFirst, readRuns, type RunRef } from './runs';

const ROWS_A_STATEMENT = 250;
const BEST_FIRST = ['active', 'paused', 'ended'];

interface Plan {
  site: string;
  /** Absent if the entry is made afresh. */
  stored: Stored | undefined;
  added: RunRef[];
  gone: number[];
}

interface Derived extends ReturnType<SiteState['rows']> {
  site: string;
  stored: Stored | undefined;
  gone: number[];
  series_id: number | null;
  /** Absent if nothing is left to show. */
  request_id: number | undefined;
  needs_look: 0 | 1;
}

/**
 * Brings these sites' entries up to date. It reads without a lock, and writes only if it is the one
 * to remove their notes, so any number of nodes may try.
 */
export async function deriveSites(ctx: Context, matcher: Matcher, names: string[]): Promise<void> {
  const notes = await staleSites(ctx.db).whereIn('site', names);
  if (notes.length === 0) return;
  const derived = await derive(ctx, matcher, await plansOf(ctx, notes));
  await transact<undefined>(ctx, async (tx, rollBack) => {
    const { db } = tx;
    let removed = 0;
    for (const some of inChunks(notes, 1000))
      removed += await staleSites(db).whereIn('id', idsOf(some)).delete();
    // What was read before an erasure must not be written after it.
    const erasure = await staleSites(db).whereIn('site', names).where({ afresh: 1 }).first('id');
    if (removed < notes.length || erasure) rollBack(undefined);
    // Nor what was matched before an update of the advisories, which another node may have applied.
    const { stamp } = await currentData({ config: ctx.config, db });
    if (stamp !== matcher.data.stamp) rollBack(undefined);
    await noteAlerts(tx, derived);
    await store(db, derived);
  });
}

async function plansOf(ctx: Context, notes: StaleSiteRow[]): Promise<Plan[]> {
  const bySite = groupBy(notes, ({ site }) => site);
  const stored = await storedOf(ctx.db, [...bySite.keys()]);
  const notedIds = [...new Set(notes.flatMap(({ request_id }) => request_id ?? []))];
  const counting = new Map<number, RunRef>();
  const taken = new Set<number>();
  for (const some of inChunks(notedIds, 1000)) {
    for (const run of await findRuns(ctx, 'id', some)) counting.set(run.id, run);
    for (const id of await siteRuns(ctx.db).whereIn('request_id', some).pluck('request_id'))
      taken.add(id);
  }

  const plans = Array.from(bySite, ([site, own]): Plan => {
    const ids = [...new Set(own.flatMap(({ request_id }) => request_id ?? []))];
    const added = ids.flatMap((id) => (taken.has(id) ? [] : (counting.get(id) ?? [])));
    const gone = ids.filter((id) => !counting.has(id));
    const row = stored.get(site)?.site;
    const latest = { id: row?.request_id ?? 0, at: row?.checked_at ?? 0 };
    const goesOn =
      !own.some(({ afresh }) => afresh === 1) &&
      !gone.includes(latest.id) &&
      !gone.includes(row?.baseline_id ?? 0) &&
      added.every((run) => oldestFirst(latest, run) < 0);
    const kept = goesOn ? stored.get(site) : undefined;
    return { site, stored: kept, added: added.sort(oldestFirst), gone };
  });
  const afresh = plans.filter((plan) => plan.stored === undefined);
  const names = afresh.map(({ site }) => site);
  const all = groupBy(await findRuns(ctx, 'site', names), ({ site }) => site);
  for (const plan of afresh) plan.added = all.get(plan.site) ?? [];
  return plans;
}

async function storedOf(db: Knex, names: string[]): Promise<Map<string, Stored>> {
  const rows = await sites(db).whereIn('site', names);
  const ids = idsOf(rows);
  const findings = groupBy(await siteFindings(db).whereIn('site_id', ids), (row) => row.site_id);
  const software = groupBy(await siteSoftware(db).whereIn('site_id', ids), (row) => row.site_id);
  return new Map(
    rows.map((site) => [
      site.site,
      { site, findings: findings.get(site.id) ?? [], software: software.get(site.id) ?? [] },
    ]),
  );
}

async function derive(ctx: Context, matcher: Matcher, plans: Plan[]): Promise<Derived[]> {
  const names = plans.map(({ site }) => site);
  const baselines = plans.flatMap(({ stored, added }) =>
    added.length > 0 ? (stored?.site.baseline_id ?? []) : [],
  );
  const runs = await readRuns(ctx, matcher, [
    ...(await findRuns(ctx, 'id', baselines)),
    ...plans.flatMap(({ added }) => added),
  ]);
  const series = groupBy(await startedSeries(ctx.db, names), ({ site }) => site);
  const dismissals = groupBy(await dismissalsAt(ctx.db, names), ({ site }) => site);
  const rank = (each: SeriesRow): number => BEST_FIRST.indexOf(stateOf(each, matcher.now));

  const entries = plans.map((plan) => {
    const { site, stored, added, gone } = plan;
    const marked = runs.get(stored?.site.baseline_id ?? 0);
    const baseline = marked ? baselineOf(marked.id, marked.checked) : null;
    const accepted = acceptedChecks(dismissals.get(site) ?? []);
    const entry = new SiteState(matcher, { baseline, accepted }, stored);
    for (const id of gone) entry.forget(id);
    for (const run of added.flatMap(({ id }) => runs.get(id) ?? [])) entry.add(run);
    entry.rematch();
    return { ...plan, entry };
  });
  const judged = entries.flatMap(({ entry }) => entry.toJudge());
  const judge = await judgeFor(ctx, await checksWithIds(ctx.db, judged));
  const needsLook = await needsLookAmong(
    ctx.db,
    entries.flatMap(({ site, entry: { latest } }) =>
      latest ? { site, id: latest.request_id } : [],
    ),
  );

  return entries.map(({ site, stored, gone, entry }): Derived => {
    const [best] = (series.get(site) ?? []).sort((a, b) => rank(a) - rank(b));
    const rows = entry.rows(judge);
    return {
      ...rows,
      site,
      stored,
      gone,
      series_id: best?.request_id ?? null,
      request_id:
        entry.latest?.request_id ?? (best?.ended_at === null ? best.request_id : undefined),
      needs_look: needsLook(site, rows) ? 1 : 0,
    };
  });
}

async function checksWithIds(db: Knex, ids: number[]): Promise<Check[]> {
  const checks: Check[] = [];
  for (const some of inChunks(ids, 1000))
    checks.push(...(await requests(db).whereIn('id', some).select('id', 'mailbox', 'site')));
  return checks;
}

type SignedSeries = SeriesRow & { site: string; contact_name: string; contact_email: string };

/** Newest first. */
export async function startedSeries(db: Knex, names: string[]): Promise<SignedSeries[]> {
  return (
    seriesRows(db)
      .join('requests', 'requests.id', 'series.request_id')
      .whereIn('site', names)
      // So that the index passes over the site's regular checks.
      .where('run_number', '<=', 1)
      .whereNotNull('series.started_at')
      .whereNull('erased_at')
      .orderBy('series.request_id', 'desc')
      .select<SignedSeries[]>('series.*', 'site', 'contact_name', 'contact_email')
  );
}

/** Writes only the rows that differ from those stored. */
async function store(db: Knex, derived: Derived[]): Promise<void> {
  const namesOf = (some: Derived[]): string[] => some.map(({ site }) => site);
  const replaced = derived.filter(({ stored, request_id }) => !stored || request_id === undefined);
  if (replaced.length > 0) await sites(db).whereIn('site', namesOf(replaced)).delete();
  const kept = derived.filter(({ request_id }) => request_id !== undefined);
  const heads = kept.flatMap(({ site, request_id, series_id, needs_look, head, stored }) =>
    changed([{ site, request_id, series_id, needs_look, ...head }], stored ? [stored.site] : []),
  );
  const fresh = new Set(namesOf(replaced));
  // An upsert would spend an id on each row that exists.
  for (const head of heads)
    if (!fresh.has(head.site)) await sites(db).where({ site: head.site }).update(head);
  await upsert(
    db,
    sites,
    ['site'],
    heads.filter(({ site }) => fresh.has(site)),
  );

  const rows = await sites(db).whereIn('site', namesOf(kept)).select('id', 'site');
  const ids = new Map(rows.map(({ site, id }) => [site, id]));
  const runs: object[] = [];
  const findings: object[] = [];
  const software: object[] = [];
  for (const each of kept) {
    const site_id = ids.get(each.site);
    // Retention has just taken its latest check, and left a note of its own.
    if (site_id === undefined) continue;
    const own = <Row>(some: Row[]): (Row & { site_id: number })[] =>
      some.map((row) => ({ ...row, site_id }));
    const { findings: oldFindings = [], software: oldSoftware = [] } = each.stored ?? {};
    for (const { identity } of missing(oldFindings, each.findings, (row) => row.identity))
      await siteFindings(db).where({ site_id, identity }).delete();
    for (const { kind, name } of missing(oldSoftware, each.software, (row) => row.kind + row.name))
      await siteSoftware(db).where({ site_id, kind, name }).delete();
    runs.push(...own(each.runs));
    findings.push(...changed(own(each.findings), oldFindings));
    software.push(...changed(own(each.software), oldSoftware));
  }
  const gone = derived.flatMap((each) => each.gone);
  for (const some of inChunks(gone, 1000)) await siteRuns(db).whereIn('request_id', some).delete();
  await upsert(db, siteRuns, ['site_id', 'request_id'], runs);
  await upsert(db, siteFindings, ['site_id', 'identity'], findings);
  await upsert(db, siteSoftware, ['site_id', 'kind', 'name'], software);
}

async function upsert<Into extends AnyTable>(
  db: Knex,
  { table }: Into,
  key: (keyof Into['columns'] & string)[],
  rows: object[],
): Promise<void> {
  for (const some of inChunks(rows, ROWS_A_STATEMENT))
    await db(table).insert(some).onConflict(key).merge();
}

function changed<Row extends object>(rows: Row[], stored: object[]): Row[] {
  const columns = Object.keys(rows[0] ?? {});
  const textOf = (row: object): string => JSON.stringify(row, columns);
  const known = new Set(stored.map(textOf));
  return rows.filter((row) => !known.has(textOf(row)));
}

function missing<Row>(stored: Row[], rows: Row[], keyOf: (row: Row) => string): Row[] {
  const keys = new Set(rows.map(keyOf));
  return stored.filter((row) => !keys.has(keyOf(row)));
}

function idsOf(rows: { id: number }[]): number[] {
  return rows.map(({ id }) => id);
}
