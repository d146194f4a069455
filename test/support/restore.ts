import { execFile } from 'node:child_process';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import type { Knex } from 'knex';
import type { Context } from '../../service/platform/context';
import { SEARCH_PATH } from '../lab/programs';
import { loadConfig } from '../../runtime/config';
import { NO_PROGRESS } from '../../runtime/progress';
import { openContext } from '../../service/entry/wiring/open-context';
import { restoreBackup } from '../../service/ops/backup/restore';
import { backUp as takeBackup } from '../../service/ops/backup/run';
import { systemClock } from '../../service/platform/db/clock';
import { makeHome } from './home';
import type { TestService } from './service';

/** Backs the database up, and gives what restores it in place, under whatever has it open. */
export async function backUp({ config, db }: Context) {
  return config.database_url ? dump(config.database_url) : copyRows(db);
}

/** Before a restore in place: an entry that is still on its way to the journal's file would miss the replay. */
export async function atRest({ service: { tasks } }: TestService) {
  await tasks.run('mail');
  await tasks.run('journal');
}

/** `ct-scan backup`. Gives the file. */
export async function backUpToFile({ ctx: { config, db } }: TestService) {
  const file = join(makeHome(), 'backup.tar');
  return (await takeBackup({ config, db, progress: NO_PROGRESS }, file)).path;
}

/** `ct-scan restore --replace`, as of `now`. */
export async function restoreFile(path: string, home: string, now = Date.now()) {
  const aheadMs = now - Date.now();
  const clock = {
    local: () => Date.now() + aheadMs,
    shared: async (db) => (await systemClock.shared(db)) + aheadMs,
  };
  const file = await open(path);
  const opening = (config, log) => openContext(config, log, clock);
  return restoreBackup(loadConfig({ CT_SCAN_HOME: home }), file, opening, {
    replace: true,
  }).finally(() => file.close());
}

async function dump(own: string) {
  const run = (program: string, url: string, input = '') => {
    const { hostname, port, username, password, pathname } = new URL(url);
    const args = ['--no-defaults', '-h', hostname, '-P', port, '-u', username, pathname.slice(1)];
    const running = promisify(execFile)(program, args, {
      env: { PATH: SEARCH_PATH, MYSQL_PWD: password },
    });
    running.child.stdin!.end(input);
    return running;
  };
  const { stdout } = await run('mariadb-dump', own);
  return async (into = own) => void (await run('mariadb', into, stdout));
}

async function copyRows(db: Knex) {
  const tables = await db('sqlite_master').where({ type: 'table' }).orderBy('name').pluck('name');
  const ordered = [...tables.filter((name) => name !== 'sqlite_sequence'), 'sqlite_sequence'];
  const rows = await db.transaction((trx) => Promise.all(ordered.map((table) => trx(table))));
  return () =>
    db.transaction(async (trx) => {
      await trx.raw('pragma defer_foreign_keys = on');
      for (const table of ordered) await trx(table).delete();
      for (const [index, table] of ordered.entries()) {
        if (table === 'sqlite_sequence') await trx(table).delete();
        for (const row of rows[index]) await trx(table).insert(row);
      }
    });
}
