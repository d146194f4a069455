import type { Knex } from 'knex';
import { type RequestRow, requests } from '../../platform/tables/requests';
import { unfoldRows } from './patterns';

export async function findRequest(db: Knex, id: number): Promise<RequestRow | undefined> {
  return (await unfoldRows(db, await requests(db).where({ id })))[0];
}

/** This try and those before it, oldest first. */
export async function triesUpTo(db: Knex, row: RequestRow): Promise<RequestRow[]> {
  const earlier = row.retry_of === null ? undefined : await findRequest(db, row.retry_of);
  return earlier ? [...(await triesUpTo(db, earlier)), row] : [row];
}

/** What was done under this request's signature, oldest first: its whole series, or its tries so far. */
export async function underSignature(db: Knex, row: RequestRow): Promise<RequestRow[]> {
  const { series_id } = row;
  if (series_id === null) return triesUpTo(db, row);
  return unfoldRows(db, await requests(db).where({ series_id }).orderBy('id'));
}

/**
 * Those of these requests whose findings may still be copied. The lock puts an erasure wholly before
 * the caller's transaction, or after it, when it takes the copies along.
 */
export function lockUnerased(db: Knex, ids: number[]): Promise<number[]> {
  return requests(db)
    .whereIn('id', ids)
    .where({ erased_at: null, findings_cleared_at: null })
    .forShare()
    .pluck('id');
}
