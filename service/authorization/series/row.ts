import type { Knex } from 'knex';
import type { SeriesState, SeriesView } from '../../../plugin/contract/series';
import { isoTime } from '../../../runtime/time';
import type { RequestRow } from '../../platform/tables/requests';
import { type SeriesRow, seriesRows } from '../../platform/tables/series';

export async function seriesOf(
  db: Knex,
  { series_id }: Pick<RequestRow, 'series_id'>,
): Promise<SeriesRow | undefined> {
  return series_id === null ? undefined : seriesRows(db).where({ request_id: series_id }).first();
}

type Times = Pick<SeriesRow, 'start_by' | 'started_at' | 'ends_at' | 'ended_at' | 'proof_lost_at'>;

/** When it ends unless something ends it sooner. */
export function lapsesAt({ started_at, start_by, ends_at }: Times): number {
  return started_at === null ? start_by : ends_at;
}

/** Also right for an end that the scheduler has not reached yet. */
export function stateOf(series: Times, now: number): SeriesState {
  if (series.ended_at !== null || lapsesAt(series) <= now) return 'ended';
  if (series.started_at === null) return 'pending';
  return series.proof_lost_at === null ? 'active' : 'paused';
}

/** True in SQL, and never null, where `stateOf` gives `active`. It takes the time as its one value. */
export const IS_ACTIVE =
  '(series.ended_at is null and series.started_at is not null and series.ends_at > ? and series.proof_lost_at is null)';

export function shownSeries(series: SeriesRow, now: number): SeriesView {
  const { frequency, ends_on, end_reason, renewed_as, runs, latest_id, last_scan_id } = series;
  return {
    id: series.request_id,
    state: stateOf(series, now),
    frequency,
    ends_on,
    ended_at: isoTime(series.ended_at),
    end_reason,
    renewed_as,
    runs,
    latest_id,
    last_scan_id,
    next_run_at: isoTime(series.next_run_at),
    proof_method: series.proof_method,
    proof_seen_at: isoTime(series.proof_seen_at),
    review_until: isoTime(series.review_until),
    proof_lost_at: isoTime(series.proof_lost_at),
    name_servers: series.review_servers?.match(/\S+/g) ?? [],
    suspension: series.suspension,
    changed_name_servers: series.changed_servers?.match(/\S+/g) ?? [],
  };
}
