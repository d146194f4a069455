// The home in test/fixtures/release-0.2.0, whose README says what is in it.
import { chmodSync, cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Knex } from 'knex';
import { loadConfig } from '../../runtime/config';
import { withoutForeignKeys } from '../../service/ops/backup/tables';
import { connect, isMysql } from '../../service/platform/db/connect';
import { makeHome } from './home';
import { migrationSource } from '../../service/platform/db/migrate';
import { MIGRATIONS } from '../../migrations';

export const earlierFile = (...path: string[]) =>
  join(__dirname, '../fixtures/release-0.2.0', ...path);
const read = (...path: string[]) => readFileSync(earlierFile(...path), 'utf8');

export const KNOWN = JSON.parse(read('known.json'));

/** By table. */
export const EARLIER_ROWS: Record<string, Record<string, unknown>[]> = Object.fromEntries(
  readdirSync(earlierFile('rows')).map((file) => [
    basename(file, '.jsonl'),
    read('rows', file)
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line)),
  ]),
);

/** A copy of that home, not yet migrated, with its rows in the database that `settings` names. */
export async function earlierHome(settings: object) {
  const home = makeHome();
  cpSync(earlierFile('home'), home, { recursive: true });
  const own = JSON.parse(read('home/config.json'));
  writeFileSync(join(home, 'config.json'), JSON.stringify({ ...own, ...settings }));
  for (const key of readdirSync(join(home, 'keys'))) chmodSync(join(home, 'keys', key), 0o600);

  const config = loadConfig({ CT_SCAN_HOME: home });
  await usingDatabase(config, (db) =>
    withoutForeignKeys(db, async (trx) => {
      const schema = read(`schema.${isMysql(db) ? 'mariadb' : 'sqlite'}.sql`);
      for (const statement of schema.split(';\n').filter(Boolean)) await trx.raw(statement);
      for (const [table, rows] of Object.entries(EARLIER_ROWS)) {
        // knex keeps this time in each database's own way.
        const timed = (row) => ({ ...row, migration_time: new Date(row.migration_time) });
        await trx(table).insert(table === 'knex_migrations' ? rows.map(timed) : rows);
      }
    }),
  );
  return config;
}

export async function usingDatabase(config, work) {
  const db = await connect(config);
  try {
    return await work(db);
  } finally {
    await db.destroy();
  }
}

/** Gives an empty database the first `count` migrations, as an earlier release would have. */
export function migrateTo(db: Knex, count: number) {
  const getMigrations = async () => Object.keys(MIGRATIONS).slice(0, count);
  return db.migrate.latest({ migrationSource: { ...migrationSource, getMigrations } });
}
