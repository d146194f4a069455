import type { LockedRequest } from '../requests/locked-request';
import { requests } from '../../platform/tables/requests';
import { type SeriesRow, seriesRows } from '../../platform/tables/series';

/** Every series that this request's contact has confirmed for its site. */
export function seriesOfContact({ tx, row }: LockedRequest): Promise<SeriesRow[]> {
  const { mailbox, site } = row;
  const confirmed = requests(tx.db).where({ mailbox, site }).whereNotNull('confirmed_at');
  return seriesRows(tx.db).whereIn('request_id', confirmed.select('id')).orderBy('request_id');
}

/** Whether the request is for a series that would take over from one under way. */
export async function isRenewal(request: LockedRequest): Promise<boolean> {
  if (request.row.series_id === null) return false;
  const all = await seriesOfContact(request);
  return all.some(({ started_at, ended_at }) => started_at !== null && ended_at === null);
}

/** Whether the agency invited this contact for this site, and what they signed then has not ended. */
export async function renewsInvited({ tx, row }: LockedRequest): Promise<boolean> {
  const earlier = await requests(tx.db)
    .join('series', 'series.request_id', 'requests.id')
    .where({ mailbox: row.mailbox, site: row.site, invited: 1, ended_at: null })
    .first<{ id: number } | undefined>('id');
  return earlier !== undefined;
}

/** The request's series, and all that renewals have joined to it, before or after. */
export async function lineageOf(request: LockedRequest): Promise<number[]> {
  const { series_id } = request.row;
  if (series_id === null) return [];
  const all = await seriesOfContact(request);
  const lineage = new Set([series_id]);
  for (const id of lineage) {
    for (const { request_id, renewed_as } of all) {
      if (renewed_as === id) lineage.add(request_id);
      else if (request_id === id && renewed_as !== null) lineage.add(renewed_as);
    }
  }
  return [...lineage];
}
