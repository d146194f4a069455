import type { Knex } from 'knex';
import { PROFILE_IDS, PROFILES } from '../../../plugin/contract/profiles';
import { type RequestRow, requests } from '../../platform/tables/requests';
import { seriesRows } from '../../platform/tables/series';

export const SUMMARY_PROFILES = PROFILE_IDS.filter((id) => PROFILES[id].allowsSummaries);

/** Each series whose control was proven and that had not ended before `since`, with its signed request. */
export function seriesSince(db: Knex, since: number): Knex.QueryBuilder {
  return seriesRows(db)
    .join(requests.table, 'requests.id', 'series.request_id')
    .whereNotNull('series.started_at')
    .where('series.ends_at', '>', since)
    .where((any) => void any.whereNull('series.ended_at').orWhere('series.ended_at', '>', since));
}

/** Narrows a query on series and their signed requests to those that no Stop, revocation or erasure has reached. */
export function notWithdrawn(query: Knex.QueryBuilder): void {
  void query
    .whereNull('requests.stopped_at')
    .whereNull('requests.revoked_at')
    .whereNull('requests.erased_at')
    .whereRaw("coalesce(series.end_reason, '') not in ('customer_stopped', 'operator_revoked')");
}

type Sharing = Pick<RequestRow, 'id' | 'host'>;

/** The signatures under which a signer may name recipients. */
export function sharingSeries(db: Knex, since: number): Knex.QueryBuilder<RequestRow, Sharing[]> {
  return seriesSince(db, since)
    .modify(notWithdrawn)
    .whereIn('requests.profile', SUMMARY_PROFILES)
    .orderBy('requests.id')
    .select('requests.id', 'requests.host') as Knex.QueryBuilder<RequestRow, Sharing[]>;
}
