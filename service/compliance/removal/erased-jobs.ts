import type { Knex } from 'knex';
import { requests } from '../../platform/tables/requests';
import { tombstones } from '../../platform/tables/retention';

/** A number that is merely unknown is not among them: a restore may have lost its request. */
export async function erasedAmong(db: Knex, ids: number[]): Promise<number[]> {
  const present = await requests(db).whereIn('id', ids).select('id', 'findings_cleared_at');
  const absent = ids.filter((id) => !present.some((row) => row.id === id));
  const deleted = await tombstones(db)
    .whereIn('former_id', absent)
    .whereNull('imported_at')
    .select('former_id');
  return ids.filter(
    (id) =>
      present.some((row) => row.id === id && row.findings_cleared_at !== null) ||
      deleted.some(({ former_id }) => former_id === id),
  );
}
