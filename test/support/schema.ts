// Migrating takes longer than most tests. A process does it once for each kind of database, and copies the result.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createConnection, escape, escapeId } from 'mysql2/promise';
import type { Config } from '../../runtime/config';
import { connect, SQLITE_FILE } from '../../service/platform/db/connect';
import { migrate } from '../../service/platform/db/migrate';

let sqliteFile: Buffer | undefined;
let mysqlScript: string | undefined;

/** Gives an empty database the current schema, and leaves any other alone. */
export async function copySchemaTo(config: Config): Promise<void> {
  if (config.database_url) return copyToMysql(config);
  const file = join(config.home, SQLITE_FILE);
  if (existsSync(file)) return;
  if (sqliteFile !== undefined) return writeFileSync(file, sqliteFile, { mode: 0o600 });
  await migrated(config);
  sqliteFile = readFileSync(file);
}

async function migrated(config: Config): Promise<void> {
  const db = await connect(config);
  await migrate(db).finally(() => db.destroy());
}

async function copyToMysql(config: Config): Promise<void> {
  // The service has its own words for a database that it cannot open.
  const db = await createConnection({ uri: config.database_url, multipleStatements: true }).catch(
    () => undefined,
  );
  if (db === undefined) return;
  const rows = async (sql: string) => (await db.query({ sql, rowsAsArray: true }))[0] as string[][];
  try {
    if ((await rows('show tables')).length > 0) return;
    if (mysqlScript !== undefined) return void (await db.query(mysqlScript));
    await migrated(config);
    const statements = ['set foreign_key_checks = 0'];
    for (const table of (await rows('show tables')).map(([name]) => escapeId(name))) {
      const [[, definition]] = await rows(`show create table ${table}`);
      const content = await rows(`select * from ${table}`);
      statements.push(definition);
      if (content.length > 0) statements.push(`insert into ${table} values ${escape(content)}`);
    }
    mysqlScript = statements.join(';');
  } finally {
    await db.end();
  }
}
