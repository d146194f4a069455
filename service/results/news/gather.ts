import type { Knex } from 'knex';
import { NO_PROGRESS, type Progress } from '../../../runtime/progress';
import { groupBy, inChunks } from '../../../runtime/lists';
import { DAY } from '../../../runtime/time';
import type { Context } from '../../platform/context';
import { isMysql } from '../../platform/db/connect';
import { requests } from '../../platform/tables/requests';
import { isOpen } from '../../authorization/requests/states';
import { type SeriesRow, seriesRows } from '../../platform/tables/series';
import { catchUp, deriveAfresh } from '../sites/catch-up';
import { siteFindings, sites } from '../../platform/tables/sites';
import { newsOf, type SiteNow } from './news';
import { latestDigest } from './rows';
import { entries, type EntryRow, type Item } from '../../platform/tables/digest';
import { toJson } from '../../platform/tables/columns';
import { unlessDamaged } from '../../platform/tables/damaged';

const SITES_AT_A_TIME = 200;
const FIRST_LOOKS_BACK_MS = 7 * DAY;

/** A site of which the agency will know something else once the digest is out. */
export interface Change extends Pick<EntryRow, 'site' | 'request_id' | 'told'> {
  item: Item | null;
}

/** Compares each site under a standing authorization with what digests up to `lastId` have told. */
export async function gather(
  ctx: Context,
  lastId: number,
  progress: Progress = NO_PROGRESS,
): Promise<Change[]> {
  const { db } = ctx;
  await catchUp(ctx, { progress });
  const now = await ctx.clock.shared(db);
  const lastTold = await latestDigest(db, 'quiet', 'accepted', 'unknown');
  const since = lastTold?.made_at ?? now - FIRST_LOOKS_BACK_MS;
  const names = await sites(db).whereNotNull('series_id').pluck('site');
  progress.step('Looking for news', names.length);

  const changes: Change[] = [];
  for (const some of inChunks(names, SITES_AT_A_TIME)) {
    const latest = await latestEntries(db, some, lastId);
    // One snapshot, since a site's rows may be rewritten between two queries.
    const snapshot = isMysql(db) ? { isolationLevel: 'repeatable read' as const } : {};
    for (const current of await db.transaction((reader) => readSites(reader, some), snapshot)) {
      const { site, series, keptWith } = current;
      const entry = latest.get(site.site);
      // If what was told is damaged, the site is summed up as for the first time.
      const before = entry && unlessDamaged(ctx.log, () => entries.read(entry, 'told'));
      const isHistory = before
        ? before.ended === series.request_id
        : (series.ended_at ?? Infinity) < since;
      if (isHistory) continue;
      const news = unlessDamaged(ctx.log, () =>
        newsOf(ctx.languages.operator.say, current, before, now),
      );
      if (news === undefined) {
        // Its news stays untold, for the next digest.
        await deriveAfresh(ctx, [site.site]);
        continue;
      }
      const { item, told } = news;
      const change = { site: site.site, request_id: keptWith, told: toJson(told) };
      if (item || change.told !== entry?.told || change.request_id !== entry.request_id)
        changes.push({ ...change, item });
    }
    progress.advance(some.length);
  }
  return changes;
}

async function latestEntries(
  db: Knex,
  names: string[],
  lastId: number,
): Promise<Map<string, EntryRow>> {
  const newest = entries(db)
    .whereIn('site', names)
    .where('digest_id', '<=', lastId)
    .groupBy('site')
    .select('site', db.raw('max(digest_id) as digest_id'));
  const rows = await entries(db)
    .join(newest.as('newest'), (on) => on.using(['site', 'digest_id']))
    .select<EntryRow[]>('digest_entries.*');
  return new Map(rows.map((row) => [row.site, row]));
}

/** `keptWith` is the request with whose findings the site's news is kept and deleted. */
async function readSites(db: Knex, names: string[]): Promise<(SiteNow & { keptWith: number })[]> {
  const rows = await sites(db).whereIn('site', names);
  const signed = await seriesRows(db)
    .join('requests', 'requests.id', 'series.request_id')
    .whereIn(
      'series.request_id',
      rows.flatMap(({ series_id }) => series_id ?? []),
    )
    .whereNull('erased_at')
    .select<SeriesRow[]>('series.*');
  const seriesById = new Map(signed.map((series) => [series.request_id, series]));
  const unchecked = await uncheckedAmong(db, signed);
  const lastScanOf = (series: SeriesRow): number => series.last_scan_id ?? series.request_id;
  // A site can be paused, and in trouble, for longer than its last scan is kept.
  const agedOut = await requests(db)
    .whereIn('id', signed.map(lastScanOf))
    .whereNotNull('findings_cleared_at')
    .whereNull('erased_at')
    .pluck('id');
  const found = siteFindings(db).whereIn(
    'site_id',
    rows.map(({ id }) => id),
  );
  const findings = groupBy(await found.orderBy(['site_id', 'identity']), (row) => row.site_id);

  return rows.flatMap((site) => {
    const series = seriesById.get(site.series_id ?? 0);
    if (series === undefined) return [];
    const isUnchecked = unchecked.has(series.request_id);
    const keptWith = agedOut.includes(lastScanOf(series)) ? series.latest_id : lastScanOf(series);
    return { site, series, findings: findings.get(site.id) ?? [], isUnchecked, keptWith };
  });
}

/** A run that is left out leaves no result, so the site's last one would pass for current. */
async function uncheckedAmong(db: Knex, signed: SeriesRow[]): Promise<Set<number | null>> {
  const latest = await requests(db)
    .whereIn(
      'id',
      signed.map(({ latest_id }) => latest_id),
    )
    .select('series_id', 'run_number', 'state', 'error_code');
  const open = latest.filter(({ state }) => isOpen(state));
  const beforeOpen =
    open.length === 0
      ? []
      : await requests(db)
          .where((any) => {
            for (const { series_id, run_number } of open)
              void any.orWhere({ series_id, run_number: run_number - 1 });
          })
          .select('series_id', 'error_code');
  return new Set(
    [...latest, ...beforeOpen]
      .filter(({ error_code }) => error_code === 'proof_unchecked')
      .map(({ series_id }) => series_id),
  );
}
