import { createReadStream, statSync } from 'node:fs';
import { dayOf } from '../../../core/day';
import { errorMessage } from '../../../runtime/errors';
import { isoTime } from '../../../runtime/time';
import { writeFact } from '../../platform/db/installation';
import { SchemaMismatch } from '../../platform/db/schema';
import { sound, type SourceName } from './copy';
import { currentData } from './current';
import { download } from './download';
import { jsonEntries } from './json-entries';
import { spendRequest, waitUntil, WORDFENCE_INTERVAL } from './rate-limit';
import { SOURCES } from './sources';
import { type Reading, type Source, Suspicious } from './sources/source';
import { readCopies, saveCopy, type Store } from './store';
import { wordfenceKey } from './wordfence-key';

export interface UpdateResult {
  /** Null for a file that is none of the sources'. */
  source: SourceName | null;
  file?: string;
  /** After `failed`, the copy from before is still in use. */
  outcome: 'updated' | 'skipped' | 'failed';
  detail: string;
}

export interface UpdateOptions {
  nowMs: number;
  /** Take a sound document even if it seems to have lost entries. */
  force?: boolean | undefined;
  sources?: readonly Source[] | undefined;
  signal?: AbortSignal | undefined;
}

/** Sources only grow, apart from the odd withdrawn entry. */
const SMALLEST_SHARE = 0.9;

/** endoflife.date names its product in the fourth. */
const TELLING_ENTRIES = 8;

/** Asks each source in turn. One that fails leaves its last good copy, and doesn't stop the rest. */
export async function updateFromSources(
  store: Store,
  options: UpdateOptions,
): Promise<UpdateResult[]> {
  const results: UpdateResult[] = [];
  for (const source of options.sources ?? SOURCES) {
    if (options.signal?.aborted) break;
    const result = await updateFrom(source, store, options).catch(failure);
    results.push({ source: source.name, ...result });
  }
  return results;
}

/** Takes a source's document from a file, whichever source it is. */
export async function updateFromFile(
  store: Store,
  file: string,
  options: UpdateOptions & { asOf?: string | undefined },
): Promise<UpdateResult> {
  let source: Source | undefined;
  try {
    source = await sourceOf(file);
    const reading = await read(source, () => createReadStream(file), store, options);
    // Copying a file makes it look new, so what it says of itself counts too.
    const saved = dayOf(Math.min(statSync(file).mtimeMs, options.nowMs));
    const written = reading.writtenOn ?? saved;
    const asOf = options.asOf ?? (written < saved ? written : saved);
    return { source: source.name, file, ...(await keep(source, reading, asOf, store, options)) };
  } catch (error) {
    return { source: source?.name ?? null, file, ...failure(error) };
  }
}

type Ending = Pick<UpdateResult, 'outcome' | 'detail'>;

export async function fetchAndKeep(
  source: Source,
  store: Store,
  options: UpdateOptions,
  key?: string,
): Promise<Ending> {
  const { nowMs, signal } = options;
  const reading = await read(source, () => download(source.url, { key, signal }), store, options);
  return keep(source, reading, dayOf(nowMs), store, options);
}

async function updateFrom(source: Source, store: Store, options: UpdateOptions): Promise<Ending> {
  const { nowMs } = options;
  if (source.name !== 'wordfence') return fetchAndKeep(source, store, options);

  const key = await wordfenceKey(store);
  if (key === undefined) return { outcome: 'skipped', detail: 'wordfence_api_key is not set' };
  const until = await waitUntil(store, nowMs);
  if (until === null) {
    const request = (): Promise<Ending> => fetchAndKeep(source, store, options, key);
    const { outcome, detail: said } = await spendRequest(store, nowMs, request).catch(failure);
    const detail = said.replaceAll(key, '…');
    // For the Settings screen, where the key may have been entered.
    if (store.db && !options.signal?.aborted)
      await writeFact(store.db, 'wordfence_failure', outcome === 'failed' ? detail : '');
    return { outcome, detail };
  }

  const savedAt = sound((await readCopies(store))[source.name])?.savedAt ?? 0;
  return {
    // Waiting is no fault if the request that started the wait brought a copy.
    outcome: savedAt >= until - WORDFENCE_INTERVAL ? 'skipped' : 'failed',
    detail: `its rate limit allows the next request at ${isoTime(until)}`,
  };
}

async function sourceOf(file: string): Promise<Source> {
  let count = 0;
  for await (const entry of jsonEntries(createReadStream(file), Infinity)) {
    const source = SOURCES.find((candidate) => candidate.recognizes(entry));
    if (source !== undefined) return source;
    if (++count === TELLING_ENTRIES) break;
  }
  throw new Error('it is not one of the documents that "ct-scan advisories status" lists');
}

async function read(
  source: Source,
  open: () => AsyncIterable<Uint8Array>,
  store: Store,
  { force }: UpdateOptions,
): Promise<Reading> {
  const held = force ? null : await currentData(store);
  return source.read(jsonEntries(open(), source.maxBytes), held);
}

export async function keep(
  source: Pick<Source, 'name' | 'credit'>,
  { count, body, note, attribution = source.credit }: Reading,
  asOf: string,
  store: Store,
  { force, nowMs }: UpdateOptions,
): Promise<Ending> {
  if (count === 0) throw new Error('it lists nothing');
  const held = force ? undefined : sound((await readCopies(store))[source.name]);
  if (held !== undefined && count < held.count * SMALLEST_SHARE) {
    throw new Suspicious(`it shrank from ${held.count} entries to ${count}`);
  }
  if (held !== undefined && asOf < held.asOf && held.asOf <= dayOf(nowMs)) {
    throw new Suspicious(`it dates from ${asOf}, and the copy in use from ${held.asOf}`);
  }
  await saveCopy(store, source.name, { asOf, count, attribution, body, savedAt: nowMs });
  const entries = `${count} ${count === 1 ? 'entry' : 'entries'} as of ${asOf}`;
  return { outcome: 'updated', detail: note === undefined ? entries : `${entries}; ${note}` };
}

function failure(error: unknown): Ending {
  if (error instanceof SchemaMismatch) throw error;
  const hint = error instanceof Suspicious ? '; --force takes it anyway' : '';
  return { outcome: 'failed', detail: errorMessage(error) + hint };
}
