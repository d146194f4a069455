import type { Knex } from 'knex';
import type { Config } from '../../../runtime/config';
import { oneForEach } from '../../../runtime/one-for-each';
import { type Copy, sound, SOURCE_NAMES, type SourceName, type StoredCopy } from './copy';
import { fileStamp, readCopyFile, writeCopyFile } from './folder';
import { readCopyRows, savedTimes, writeCopyRows } from './table';

/**
 * Where the copies are. With a database, that alone is read, and the home's folder follows it.
 * Without one, as in `ct-scan check`, the folder is all there is.
 */
export interface Store {
  config: Config;
  /** Inside a transaction, its own. */
  db?: Knex;
  /** The installation's, which opens a saved Wordfence key. */
  secret?: string;
}

export type Copies = Partial<Record<SourceName, StoredCopy>>;

/** Whether what a scan has seen may be looked up. */
export function mayLookUp({ component_lookups, advisory_updates }: Config): boolean {
  return component_lookups && advisory_updates !== false;
}

interface Memory {
  copies: Partial<Record<SourceName, Copy | undefined>>;
  /** The state of the file and of the rows when they were last found to agree. */
  synced: Partial<Record<SourceName, string>>;
}

const memoryOf = oneForEach((): Memory => ({ copies: {}, synced: {} }));

/** Asks the database each time, and unpacks only the copies that have changed there. */
export async function readCopies({ config, db }: Store): Promise<Copies> {
  if (db === undefined)
    return Object.fromEntries(SOURCE_NAMES.map((source) => [source, readCopyFile(config, source)]));
  const held = memoryOf(config).copies;
  const copies: Copies = {};
  for (const [source, savedAt] of await savedTimes(db)) {
    const stored =
      held[source]?.savedAt === savedAt
        ? held[source]
        : await readCopyRows(db, source, () => held[source]);
    held[source] = sound(stored);
    if (stored !== undefined) copies[source] = stored;
  }
  return copies;
}

/** Makes this the copy in use. */
export async function saveCopy(store: Store, source: SourceName, given: Copy): Promise<void> {
  const copy = laterThan((await readCopies(store))[source], given);
  if (store.db !== undefined) await writeCopyRows(store.db, source, copy);
  await writeCopyFile(store.config, source, copy);
}

/**
 * Gives the database and the home's folder the later copy of each source. So `ct-scan check` has what
 * any node fetched, and the database takes over what was fetched without it, as by release 0.2.0.
 */
export async function syncCopies(store: Store & { db: Knex }): Promise<void> {
  const { config, db } = store;
  const { synced } = memoryOf(config);
  const copies = await readCopies(store);
  for (const source of SOURCE_NAMES) {
    const stored = copies[source];
    const shared = sound(stored);
    const state = `${fileStamp(config, source)} ${String(shared?.savedAt)}`;
    if (synced[source] === state) continue;

    const own = sound(readCopyFile(config, source));
    if (own !== undefined && (shared === undefined || own.savedAt > shared.savedAt)) {
      await writeCopyRows(db, source, laterThan(stored, own));
    } else if (shared !== undefined && !isSame(shared, own)) {
      await writeCopyFile(config, source, shared);
    } else synced[source] = state;
  }
}

/** Runs an update on one node at a time. Gives nothing if another has not ended in `waitSeconds`. */
export async function updatingAlone<Result>(
  { config, db }: Store,
  waitSeconds: number,
  update: () => Promise<Result>,
): Promise<Result | undefined> {
  if (db === undefined) return update();
  // It brings knex along, which `ct-scan check` has no use for.
  const { exclusively } = await import('../../platform/db/exclusive');
  let result: Result | undefined;
  await exclusively(db, { name: 'advisories', waitSeconds }, async () => {
    await syncCopies({ config, db });
    result = await update();
  });
  return result;
}

/** A clock that was wrong must not make a copy impossible to replace. */
function laterThan(replaced: StoredCopy | undefined, copy: Copy): Copy {
  return { ...copy, savedAt: Math.max(copy.savedAt, (replaced?.savedAt ?? 0) + 1) };
}

function isSame(copy: Copy, other: Copy | undefined): boolean {
  return copy.savedAt === other?.savedAt && copy.body.equals(other.body);
}
