import { closeSync, openSync } from 'node:fs';
import { setFlagsFromString } from 'node:v8';
import type BetterSqlite from 'better-sqlite3';
import { type Knex, knex } from 'knex';
import type { Connection } from 'mysql2';
import { type Config, homePath } from '../../../runtime/config';
import { errorCode, errorMessage, OperatorError } from '../../../runtime/errors';
import { giveWayToStops } from './stops-first';
import { mysqlAddress, TLS_ADVICE } from './tls';

/** Shorter than a worker's four seconds for a call, so that it hears `queue_busy`. */
const LOCK_WAIT_S = 3;

type Done = (error: Error | null) => void;

// knex would print to standard output, where commands print JSON. Its errors are also thrown.
const silent = (): void => undefined;
const log = { warn: silent, error: silent, debug: silent, deprecate: silent };

export function isMysql(db: Knex): boolean {
  return (db.client as Knex.Client).dialect === 'mysql';
}

export async function connect(config: Config): Promise<Knex> {
  const db = config.database_url ? openMysql(config, config.database_url) : openSqlite(config);
  try {
    await db.raw('select 1');
    return giveWayToStops(db);
  } catch (error) {
    await db.destroy();
    const setting = config.database_url ? 'database_url' : homePath(config, SQLITE_FILE);
    const cause = errorMessage(error) || errorCode(error);
    const fault = `${setting}: cannot open the database: ${cause ?? 'no reason given'}`;
    const advice = TLS_ADVICE[errorCode(error) ?? ''];
    throw new OperatorError(advice === undefined ? fault : `${fault}\n  ${advice}`);
  }
}

export const SQLITE_FILE = 'ct-scan.sqlite';

function openSqlite(config: Config): Knex {
  const filename = homePath(config, SQLITE_FILE);
  createPrivately(filename);
  return knex({
    client: 'better-sqlite3',
    connection: { filename },
    useNullAsDefault: true,
    log,
    pool: {
      afterCreate(connection: BetterSqlite.Database, done: Done) {
        connection.pragma(`busy_timeout = ${LOCK_WAIT_S * 1000}`);
        connection.pragma('journal_mode = WAL');
        connection.pragma('synchronous = FULL');
        connection.pragma('foreign_keys = ON');
        connection.pragma('secure_delete = ON');
        done(null);
      },
    },
  });
}

/** Leaves an existing file unopened: closing it would drop this process's SQLite locks. */
function createPrivately(filename: string): void {
  try {
    closeSync(openSync(filename, 'wx', 0o600));
  } catch (error) {
    if (errorCode(error) !== 'EEXIST') throw error;
  }
}

function openMysql(config: Config, address: string): Knex {
  // mysql2 writes a long function to read a request's row. V8 takes over a second to optimize it,
  // which gains a microsecond a row, and a command cannot exit until it has.
  setFlagsFromString('--max-optimized-bytecode-size=2000');
  return knex({
    client: 'mysql2',
    connection: { ...mysqlAddress(config, address), charset: 'utf8mb4' },
    acquireConnectionTimeout: 10_000,
    log,
    pool: {
      min: 0,
      max: 16,
      // Longer than the minute after which most tasks need them again.
      idleTimeoutMillis: 90_000,
      reapIntervalMillis: 30_000,
      afterCreate(connection: Connection, done: Done) {
        // No gap locks, and each statement sees what others have committed.
        connection.query('set session transaction isolation level read committed', (error) => {
          if (error) done(error);
          else {
            connection.query(
              `set session innodb_lock_wait_timeout = ${LOCK_WAIT_S}, sql_mode = 'TRADITIONAL'`,
              done,
            );
          }
        });
      },
    },
  });
}
