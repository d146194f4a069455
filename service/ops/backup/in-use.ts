import { existsSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Knex } from 'knex';
import type { Config } from '../../../runtime/config';
import { OperatorError } from '../../../runtime/errors';
import { INSTALLATION_KEY } from '../../../runtime/home';
import { isMysql } from '../../platform/db/connect';
import { isBusy } from '../../platform/db/faults';
import { lastHomeOf } from '../../platform/journal/compare';
import { journalPath } from '../../platform/journal/file';

/** Refuses a database that another process has open. On SQLite, none can open it until `db` closes. */
export async function demandSoleUse(db: Knex): Promise<void> {
  if (await (isMysql(db) ? hasOtherClients(db) : failsToLock(db))) {
    throw new OperatorError(
      'The database is in use. Stop every ct-scan service, and any other program that has it open.',
    );
  }
}

async function hasOtherClients(db: Knex): Promise<boolean> {
  // A connection that has just been closed is listed for a moment longer.
  for (let look = 0; look < 10; look += 1) {
    const others = await db('information_schema.processlist')
      .whereRaw('db = database() and id <> connection_id()')
      .select<unknown[]>('id');
    if (others.length === 0) return false;
    await sleep(100);
  }
  return true;
}

async function failsToLock(db: Knex): Promise<boolean> {
  try {
    // In WAL mode, the lock stays normal unless the file has been read before the change.
    await db.raw('select count(*) from sqlite_master');
    await db.raw('pragma busy_timeout = 500');
    await db.raw('pragma locking_mode = exclusive');
    await db.raw('begin exclusive');
    await db.raw('commit');
    return false;
  } catch (error) {
    if (isBusy(error)) return true;
    throw error;
  }
}

/** What a restore adds to the file, the home that uses it would take for a restore of its own. */
export async function demandOwnJournal(config: Config): Promise<void> {
  const path = journalPath(config);
  const home = await lastHomeOf(path);
  if (home === undefined || !existsSync(join(home, INSTALLATION_KEY))) return;
  if (existsSync(config.home) && realpathSync(home) === realpathSync(config.home)) return;
  throw new OperatorError(
    `The journal ${path} belongs to the home ${home}, which a restore here would put on standby. Copy its folder, and set CT_SCAN_JOURNAL to the file in the copy.`,
  );
}
