import type { Knex } from 'knex';
import { type RequestRow, requests } from '../../platform/tables/requests';
import { isLeftOut, isScanned } from './states';
import type { SeriesRow } from '../../platform/tables/series';
import { staleSites } from '../../platform/tables/sites';

// A change leaves one note in its own transaction, and catch-up.ts does the work later.

/** Only a request that has proven control, or is a run of one that has, has any say in a site's entry. */
function isProven(row: RequestRow): boolean {
  return row.control_verified_at !== null || isLeftOut(row);
}

export async function noteRequestChange(
  db: Knex,
  before: RequestRow,
  after: RequestRow,
): Promise<void> {
  if (!isProven(after)) return;
  const differs = (column: keyof RequestRow): boolean => before[column] !== after[column];
  const isOver = isScanned(after.state) || isLeftOut(after);
  const hasNewOutcome = isOver && (differs('state') || differs('finished_at'));
  const isRewritten = hasNewOutcome && isScanned(before.state);
  const afresh = isRewritten || differs('erased_at');
  const isReviewed = differs('review_version') || differs('reported_at');
  if (afresh || hasNewOutcome || isReviewed)
    await staleSites(db).insert({ site: after.site, request_id: after.id, afresh: afresh ? 1 : 0 });
}

/** Its other columns are read from the series itself. */
export async function noteSeriesChange(
  db: Knex,
  before: SeriesRow,
  after: SeriesRow,
): Promise<void> {
  const columns = ['started_at', 'proof_lost_at', 'ended_at'] as const;
  if (after.started_at === null || columns.every((each) => before[each] === after[each])) return;
  const signed = await requests(db).where({ id: after.request_id }).first('site');
  if (signed) await staleSites(db).insert({ site: signed.site });
}

/** The findings of these requests have gone, and with them what was copied into their sites' entries. */
export async function noteFindingsGone(db: Knex, locked: { row: RequestRow }[]): Promise<void> {
  const proven = locked.map(({ row }) => row).filter(isProven);
  if (proven.length === 0) return;
  await staleSites(db).insert(proven.map(({ id, site }) => ({ site, request_id: id })));
}
