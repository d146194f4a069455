import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import type BetterSqlite from 'better-sqlite3';
import type { Knex } from 'knex';
import type { Context } from '../../platform/context';
import { isMysql } from '../../platform/db/connect';
import { invitations } from '../../platform/tables/invitations';
import { localMailByRequest, mailboxFolder } from '../../platform/outbox/local-mailbox';
import { requests } from '../../platform/tables/requests';
import { forgetReportFiles } from '../../results/report/files';
import { inChunks } from '../../../runtime/lists';
import { careRecipients } from '../../platform/tables/care';

/** The whole process waits with it, so it is far shorter than the wait for a lock. */
const CHECKPOINT_WAIT_MS = 200;

/** Removes the copies of deleted rows that no transaction reaches. False if some must wait. */
export async function clearLeftovers(ctx: Context): Promise<boolean> {
  forgetReportFiles();
  await clearLocalMail(ctx);
  return isMysql(ctx.db) || emptyWriteAheadLog(ctx.db);
}

async function clearLocalMail({ config, db }: Context): Promise<void> {
  const mail = await localMailByRequest(config);
  for (const some of inChunks([...mail.keys()], 500)) {
    const wanted = requests(db).whereIn('identity', some).whereNull('erased_at');
    for (const identity of await wanted.pluck('identity')) mail.delete(identity);
    const invited = invitations(db).whereIn('identity', some);
    for (const identity of await invited.pluck('identity')) mail.delete(identity);
    const named = careRecipients(db).whereIn('identity', some);
    for (const identity of await named.pluck('identity')) mail.delete(identity);
  }
  for (const name of [...mail.values()].flat())
    await rm(join(mailboxFolder(config), name), { force: true });
}

/** SQLite's log keeps old pages, and the database file keeps them until the log is copied there. */
async function emptyWriteAheadLog(db: Knex): Promise<boolean> {
  const client = db.client as Knex.Client;
  const connection = (await client.acquireConnection()) as BetterSqlite.Database;
  const usualWait = connection.pragma('busy_timeout', { simple: true }) as number;
  try {
    connection.pragma(`busy_timeout = ${CHECKPOINT_WAIT_MS}`);
    return connection.pragma('wal_checkpoint(TRUNCATE)', { simple: true }) === 0;
  } finally {
    connection.pragma(`busy_timeout = ${usualWait}`);
    await client.releaseConnection(connection);
  }
}
