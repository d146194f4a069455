import { createHash, type Hash } from 'node:crypto';
import { type FileHandle, open, rename, rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import type { Knex } from 'knex';
import { version } from '../../../package.json';
import { randomHex } from '../../../plugin/contract/hashing';
import { type Config, homePath } from '../../../runtime/config';
import { flushFolder } from '../../../runtime/durable-file';
import { OperatorError } from '../../../runtime/errors';
import { INSTALLATION_KEY } from '../../../runtime/home';
import { readKey } from '../../../runtime/keys';
import { NO_PROGRESS, type Progress } from '../../../runtime/progress';
import { isoTime } from '../../../runtime/time';
import { systemClock } from '../../platform/db/clock';
import { isMysql } from '../../platform/db/connect';
import { type Facts, readFacts, secretFingerprint } from '../../platform/db/installation';
import { storeFingerprint } from '../../platform/context/blob-store';
import { type FileRow, files } from '../../platform/tables/drafts';
import { keyOf, variantsOf } from '../../platform/blobs/keys';
import { openBlobStore } from '../../platform/blobs/store';
import { ArchiveWriter } from './archive';
import { type Chunks, encrypted } from './encryption';
import { CONTENTS, DIGEST, HEAD, HOME, packRows, partName, rowsOf, UPLOADS } from './format';
import type { Contents, Head } from './format';
import { readHome } from './home';
import { recipientOf } from './recovery-key';
import { describeTables, streamRows } from './tables';
import { demandRestoreFinished } from '../../platform/db/unfinished-restore';
import { appliedMigrations } from '../../platform/tables/db';
import { type Backup, verifyBackup } from './verify';

/** Small enough that a service which backs itself up answers between two parts. */
const PART_CHARACTERS = 512 * 1024;
const TRIES = 3;

export interface Source {
  config: Config;
  /** Not a running service's own: SQLite has one connection, which the snapshot keeps busy. */
  db: Knex;
  progress?: Progress;
  signal?: AbortSignal;
  /** To whom it is encrypted, if not to the installation's recovery key. */
  recipient?: string;
}

type Add = (name: string, chunks: Chunks) => Promise<void>;

/** An upload in the snapshot was deleted before its turn came. */
class Overtaken extends Error {}

/** Refuses a backup that could not be restored. It upgrades nothing: a backup comes before that. */
export async function demandInstallation({ config, db }: Source): Promise<Facts> {
  await demandRestoreFinished(db);
  if (!(await db.schema.hasTable('installation')))
    throw new OperatorError('This database has no ct-scan installation to back up.');
  const facts = await readFacts(db);
  const keyFile = homePath(config, INSTALLATION_KEY);
  if (facts.secret_fingerprint !== secretFingerprint(readKey(keyFile).secret))
    throw new OperatorError(`${keyFile} is not this database’s installation secret.`);
  const store = openBlobStore(config);
  if (facts.upload_store !== storeFingerprint(store)) {
    throw new OperatorError(
      `uploads_url: ${store.location} is not where this installation keeps its uploads. Set it as the service has it.`,
    );
  }
  return facts;
}

/** The file appears only once it is whole, on the disk and verified. */
export async function takeBackup(source: Source, path: string): Promise<Backup> {
  for (let attempt = 1; ; attempt += 1) {
    const draft = `${path}.${randomHex(8)}.part`;
    const file = await open(draft, 'wx+', 0o600);
    try {
      await write(source, file, attempt < TRIES);
      const backup = await verifyBackup(file, source.progress, source.signal);
      await rename(draft, path);
      await flushFolder(dirname(path));
      return backup;
    } catch (error) {
      if (!(error instanceof Overtaken)) throw error;
    } finally {
      await file.close();
      await rm(draft, { force: true });
    }
  }
}

async function write(source: Source, file: FileHandle, mayRetry: boolean): Promise<void> {
  const { config, db } = source;
  const archive = new ArchiveWriter(file);
  const recipient = source.recipient ?? recipientOf(await readFacts(db));
  const add: Add = async (name, chunks) =>
    archive.add(...(await encrypted(name, chunks, recipient)));
  const contents: Contents = { rows: {}, uploads: 0, gaps: [] };

  // Readers of a snapshot take no lock that a writer waits for.
  const fileRows = await db.transaction(
    async (trx) => {
      const head = await headOf(trx, recipient);
      await archive.add(HEAD, asJson(head));
      await add(HOME, asJson(await readHome(config)));
      let listed: AsyncIterable<FileRow> | FileRow[] = [];
      for (const [table, { columns }] of Object.entries(head.tables)) {
        const parts: Buffer[] = [];
        contents.rows[table] = await copyTable(source, trx, table, columns, (name, packed) => {
          if (table === 'files') parts.push(packed);
          return add(name, [packed]);
        });
        if (table === 'files') listed = filesIn(parts, columns);
      }
      return listed;
    },
    isMysql(db) ? { isolationLevel: 'repeatable read' } : {},
  );

  // The snapshot has ended, so that a slow store cannot keep SQLite from emptying its log.
  const { progress = NO_PROGRESS, signal } = source;
  progress.step('Copying uploads', contents.rows.files);
  const store = openBlobStore(config);
  for await (const { id, disk_name, image, sha256 } of fileRows) {
    signal?.throwIfAborted();
    for (const variant of variantsOf({ image })) {
      const key = keyOf(disk_name, variant);
      const body = await store.get(key);
      if (!body) {
        if (mayRetry && !(await files(db).where({ id }).first())) throw new Overtaken();
        contents.gaps.push(`${key} is missing`);
        continue;
      }
      const hash = createHash('sha256');
      await add(UPLOADS + key, hashed(body, hash));
      if (variant !== 'original') continue;
      contents.uploads += 1;
      if (hash.digest('hex') !== sha256) contents.gaps.push(`${key} has changed`);
    }
    progress.advance();
  }
  await archive.add(CONTENTS, asJson(contents));
  await archive.add(DIGEST, [Buffer.from(archive.digest)]);
  await archive.finish();
}

function asJson(value: object): Buffer[] {
  return [Buffer.from(JSON.stringify(value, null, 2))];
}

async function* hashed(chunks: Chunks, hash: Hash): AsyncGenerator<Uint8Array> {
  for await (const chunk of chunks) {
    hash.update(chunk);
    yield chunk;
  }
}

async function headOf(trx: Knex, recipient: string | null): Promise<Head> {
  // The first read of a table fixes the snapshot.
  const migrations = await appliedMigrations(trx).orderBy('id').pluck('name');
  return {
    ...(recipient === null ? { format: 1 } : { format: 2, recipient }),
    version,
    taken_at: isoTime(await systemClock.shared(trx)),
    database: isMysql(trx) ? 'mysql' : 'sqlite',
    migrations: migrations.map(String),
    tables: await describeTables(trx),
  };
}

async function copyTable(
  { progress = NO_PROGRESS, signal }: Source,
  trx: Knex.Transaction,
  table: string,
  columns: string[],
  store: (name: string, packed: Buffer) => Promise<void>,
): Promise<number> {
  progress.step(`Copying ${table}`);
  const lines: string[] = [];
  let [rows, characters, parts] = [0, 0, 0];
  const addPart = async (): Promise<void> => {
    signal?.throwIfAborted();
    rows += lines.length;
    progress.advance(lines.length);
    characters = 0;
    parts += 1;
    await store(partName(table, parts), await packRows(lines.splice(0)));
  };
  for await (const row of await streamRows(trx, table, columns)) {
    const line = JSON.stringify(row);
    lines.push(line);
    characters += line.length;
    if (characters >= PART_CHARACTERS) await addPart();
  }
  if (lines.length > 0) await addPart();
  return rows;
}

async function* filesIn(parts: Buffer[], columns: string[]): AsyncGenerator<FileRow> {
  for (const part of parts) {
    for (const row of await rowsOf(part))
      yield Object.fromEntries(columns.map((name, at) => [name, row[at]])) as unknown as FileRow;
  }
}
