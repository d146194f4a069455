import { existsSync } from 'node:fs';
import { type FileHandle, mkdir } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import type { Knex } from 'knex';
import { MIGRATIONS } from '../../../migrations';
import { newTable } from '../../../migrations/steps';
import { type Config, homePath } from '../../../runtime/config';
import { errorCode, errorMessage, OperatorError } from '../../../runtime/errors';
import { createLogger, type Logger } from '../../../runtime/log';
import { NO_PROGRESS, type Progress } from '../../../runtime/progress';
import { connect } from '../../platform/db/connect';
import { exclusively } from '../../platform/db/exclusive';
import { readFacts, writeFact } from '../../platform/db/installation';
import { migrate, migrationSource } from '../../platform/db/migrate';
import { isHalfMigrated } from '../../platform/db/run-steps';
import { storeFingerprint } from '../../platform/context/blob-store';
import { hasEntry, journalPath } from '../../platform/journal/file';
import { copyAllToFile } from '../../platform/journal/compare';
import { compare, faultOf } from '../../platform/journal/guard';
import { type Replay, replayJournal } from '../../compliance/replay/replay';
import { noteJournalLost } from '../../compliance/replay/gap';
import { findLosses, type Loss } from '../../compliance/replay/losses';
import { syncCopies } from '../../results/advisories/store';
import { diskNameOf } from '../../platform/blobs/keys';
import { withSpooled } from '../../platform/blobs/spool';
import { type BlobStore, openBlobStore } from '../../platform/blobs/store';
import { damagedBackup } from './archive';
import { backupFolder, backUpInto, installationId } from './folder';
import { rowsOf, tableOf, UPLOADS } from './format';
import { fingerprintOf, type RestoredHome, restoreHome, whoseHome } from './home';
import { demandOwnJournal, demandSoleUse } from './in-use';
import { type OpenBackup, openBackup } from './open';
import { keepRecoveryKey, makeRecoveryKey, recipientOf, type RecoveryKey } from './recovery-key';
import { recordBackup } from './run';
import { insertRows, setNextId, tableNames, withoutForeignKeys } from './tables';
import { UNFINISHED } from '../../platform/db/unfinished-restore';
import { journalRows, writtenLast } from '../../platform/tables/journal';
import { type Backup, verifyBackup } from './verify';
import type { Context } from '../../platform/context';
import { systemClock } from '../../platform/db/clock';
import { standBy } from '../../platform/journal/standby';

export interface RestoreOptions {
  replace?: boolean | undefined;
  recoveryKey?: RecoveryKey | undefined;
  progress?: Progress;
}

interface Filled {
  backup: Backup;
  home: RestoredHome;
  /** The backup of what was replaced. */
  replaced: string | null;
}

export interface Restored extends Filled {
  replay: Replay | null;
  /** Why the database is not yet level with the journal. */
  journalFault: string | null;
  losses: Loss[];
}

interface Job {
  config: Config;
  db: Knex;
  backup: OpenBackup;
  progress: Progress;
}

/** Restores into the database and upload store that `config` names, then opens them to replay the journal. */
export async function restoreBackup(
  config: Config,
  file: FileHandle,
  openContext: (config: Config, log: Logger) => Promise<Context>,
  { replace = false, recoveryKey, progress = NO_PROGRESS }: RestoreOptions = {},
): Promise<Restored> {
  const backup = await openBackup(file, await verifyBackup(file, progress), config, recoveryKey);
  if (!backup.head.migrations.every((name) => Object.hasOwn(MIGRATIONS, name))) {
    throw damagedBackup(
      `ct-scan ${backup.head.version} made it, with a later schema. Upgrade ct-scan`,
    );
  }
  if (!replace && (await whoseHome(config, backup.home)) === 'other') {
    throw new OperatorError(
      `${homePath(config, 'keys')} holds the keys of another installation. Use a new CT_SCAN_HOME, or add --replace to set them aside.`,
    );
  }
  await demandOwnJournal(config);
  await mkdir(config.home, { recursive: true, mode: 0o700 });
  const db = await connect(config);
  let restored: Filled | undefined;
  let hasJournal: boolean;
  try {
    await demandSoleUse(db);
    await exclusively(db, { name: 'restore', waitSeconds: 0 }, async () => {
      restored = await fill({ config, db, backup, progress }, replace);
    });
    hasJournal = await reachesBackup(config, db);
  } finally {
    await db.destroy();
  }
  if (!restored) throw new OperatorError('Another restore into this database is under way.');

  const ctx = await openContext(config, createLogger('error'));
  try {
    await syncCopies(ctx);
    const replay = await replayJournal(ctx, { force: true, waitSeconds: 600, progress });
    if (!hasJournal) await noteJournalLost(ctx);
    const journalFault = faultOf(await compare(ctx));
    return { ...restored, replay, journalFault, losses: await findLosses(ctx.db) };
  } finally {
    await ctx.db.destroy();
  }
}

/** A file that ends before the backup was made cannot tell what came after it. */
async function reachesBackup(config: Config, db: Knex): Promise<boolean> {
  const path = journalPath(config);
  const newest = await journalRows(db).orderBy('id', 'desc').first('token');
  if (newest === undefined) return existsSync(path);
  // Why it cannot be read is told with the replay.
  return hasEntry(path, newest.token).catch(() => true);
}

async function fill(job: Job, replace: boolean): Promise<Filled> {
  const { config, db, backup, progress } = job;
  const present = await tableNames(db);
  const isRepeat = present.includes(UNFINISHED);
  const replaced = isRepeat || present.length === 0 ? null : await keepPresent(job, replace);
  if (replaced !== null && (await readFacts(db)).secret_fingerprint === fingerprintOf(backup.home))
    await copyAllToFile(db, journalPath(config));
  // First, because it destroys nothing if it fails.
  const store = openBlobStore(config);
  await putUploads(job, store);

  progress.step('Preparing the database');
  if (!isRepeat) await newTable(db, UNFINISHED, (table) => void table.integer('id').primary());
  await withoutForeignKeys(db, async (trx) => {
    for (const name of present) if (name !== UNFINISHED) await trx.schema.dropTable(name);
  });
  // The rows go into the schema that they came from, and are upgraded like any others.
  const getMigrations = (): Promise<string[]> => Promise.resolve(backup.head.migrations);
  await db.migrate.latest({ migrationSource: { ...migrationSource, getMigrations } });
  await loadTables(job);
  // Its note of progress describes tables that were half changed, and these are not.
  if (await isHalfMigrated(db)) throw damagedBackup('it was made in the middle of an upgrade');
  await migrate(db);
  await writeFact(db, 'upload_store', storeFingerprint(store));
  await recordBackup(db, backup);
  await standBy({ db, clock: systemClock }, 'restored');
  const home = await restoreHome(config, backup.home);
  await keepRecoveryKey(job, backup.recoveryKey, Date.parse(backup.head.taken_at));
  // Without this row nothing is admitted, mailed or deleted. The replay puts it back once pending work
  // has been set aside, which a new machine needs too, though it has no journal to be behind.
  await writtenLast(db).delete();
  await db.schema.dropTable(UNFINISHED);
  return { backup, home, replaced };
}

/** Nothing is dropped that has not just been backed up. */
async function keepPresent(
  { config, db, backup, progress }: Job,
  replace: boolean,
): Promise<string> {
  if (!replace) {
    throw new OperatorError(
      'The database is not empty. Use an empty one, or add --replace to back it up and then replace it.',
    );
  }
  try {
    const recipient = recipientOf(await readFacts(db)) ?? (await makeRecoveryKey(config)).recipient;
    const heir = installationId(fingerprintOf(backup.home));
    return (await backUpInto({ config, db, progress, recipient }, backupFolder(config), heir)).path;
  } catch (error) {
    throw new OperatorError(
      `The present database could not be backed up, so it was left alone: ${errorMessage(error)}\n  Restore into an empty database, or move the SQLite files away.`,
    );
  }
}

async function putUploads({ backup, progress }: Job, store: BlobStore): Promise<void> {
  progress.step('Restoring uploads', backup.contents.uploads);
  for await (const entry of backup.members()) {
    if (!entry.name.startsWith(UPLOADS)) continue;
    const key = entry.name.slice(UPLOADS.length);
    const diskName = diskNameOf(key);
    if (diskName === undefined) throw damagedBackup(`${key} is not the name of an upload`);
    await withSpooled(store.spoolFolder, entry.read(), (copy) => store.put(key, copy));
    if (key === diskName) progress.advance();
  }
}

async function loadTables({ db, backup, progress }: Job): Promise<void> {
  const { head, contents } = backup;
  progress.step(
    'Restoring rows',
    Object.values(contents.rows).reduce((sum, rows) => sum + rows, 0),
  );
  await withoutForeignKeys(db, async (trx) => {
    // A migration may have put rows in.
    for (const table of Object.keys(head.tables)) await trx(table).delete();
    for await (const entry of backup.members()) {
      const table = tableOf(entry);
      if (table === undefined) continue;
      const rows = await rowsOf(await buffer(entry.read()));
      await insertRows(trx, table, head.tables[table]?.columns ?? [], rows).catch(
        (error: unknown) => {
          // knex's message would quote every value of the statement.
          const { sqlMessage = errorCode(error) } = error as { sqlMessage?: string };
          throw new OperatorError(`The database refused rows of ${table}: ${String(sqlMessage)}.`);
        },
      );
      progress.advance(rows.length);
    }
    for (const [table, expected] of Object.entries(contents.rows)) {
      const [{ rows } = { rows: 0 }] = await trx(table).count({ rows: '*' });
      if (Number(rows) !== expected)
        throw new OperatorError(`${table} has ${String(rows)} rows, and the backup ${expected}.`);
    }
  });
  for (const [table, { next_id }] of Object.entries(head.tables))
    if (next_id !== null) await setNextId(db, table, next_id);
}
