import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Knex } from 'knex';

/** By table, index or file. */
export type Sizes = Record<string, number>;

/** A worker's nonces are deleted after minutes, so their table does not grow. */
const PASSING = /nonces/;

// Whole pages count, with the room that is free in them. Only the root of each table and index counts
// by its records: while it is the only page, they would seem not to grow at all.

function sqliteSizes(db: Knex): Promise<{ name: string; bytes: number }[]> {
  return db.raw(`select name, sum(pgsize - iif(path = '/', unused, 0)) as bytes
    from dbstat group by name`);
}

async function mariaDbSizes(db: Knex): Promise<{ name: string; bytes: number }[]> {
  // Deleted rows keep their room until InnoDB's own thread has purged them.
  await db.raw('set global innodb_max_purge_lag_wait = 0');
  const tables = await db('information_schema.tables')
    .whereRaw('table_schema = database()')
    .pluck('table_name');
  // It brings every page into memory, where they can be counted. Files grow by megabytes at a time.
  await db.raw('check table ??', [tables]);
  const [rows] = await db.raw(`
    select concat(replace(substring_index(table_name, '.', -1), '\`', ''), ' ', index_name) as name,
      (count(*) - 1) * @@innodb_page_size + min(data_size) as bytes
    from information_schema.innodb_buffer_page
    where instr(table_name, database()) group by table_name, index_name`);
  return rows;
}

/** All that an installation stores: the database with its indexes, the journal and every other file. */
export async function storedBytes(db: Knex, home: string): Promise<Sizes> {
  const inDatabase = await (db.client.dialect === 'mysql' ? mariaDbSizes(db) : sqliteSizes(db));
  const files = readdirSync(home, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && !entry.name.startsWith('ct-scan.sqlite'))
    .map(({ parentPath, name }) => ({
      name: `file ${name}`,
      bytes: statSync(join(parentPath, name)).size,
    }));
  return Object.fromEntries(
    [...inDatabase, ...files]
      .filter(({ name }) => !PASSING.test(name))
      .map(({ name, bytes }) => [name, Number(bytes)]),
  );
}
