import type { Knex } from 'knex';
import { requests } from '../../platform/tables/requests';

/**
 * The rows of `table` that hang on these sites' requests, each with its request. Few runs have one,
 * so the runs are found in the index alone. A cross join keeps SQLite to that order.
 */
export function atSites(db: Knex, table: string, sites: string[]): Knex.QueryBuilder {
  return db
    .from(requests(db).whereIn('site', sites).select('id as run_id').as('runs'))
    .crossJoin(table, `${table}.request_id`, 'run_id')
    .crossJoin(requests.table, 'requests.id', `${table}.request_id`);
}
