import { readFile, writeFile } from 'node:fs/promises';
import type { Knex } from 'knex';
import { z } from 'zod';
import { errorMessage } from '../../../runtime/errors';
import { inChunks } from '../../../runtime/lists';
import type { Context } from '../context';
import { type Facts, writeFact } from '../db/installation';
import {
  entryOf,
  type JournalEntry,
  type JournalRow,
  journalRows,
  writtenLast,
} from '../tables/journal';
import { appendEntries, journalPath, readEntries } from './file';
import { lengthOf } from './record';
import { readCurrentFacts } from '../db/schema';

const ROWS_AT_ONCE = 1000;

/** Up to here the file and the table hold the same entries, for as long as row `id` has this token. */
const agreement = z.object({
  inode: z.number(),
  offset: z.int().min(0),
  id: z.int(),
  token: z.string(),
});
export type Agreement = z.infer<typeof agreement>;
const NOTHING: Agreement = { inode: 0, offset: 0, id: 0, token: '' };

/** What one process remembers of the journal. */
interface JournalMemory {
  /** It stands until the database's mark changes or the file is written to. */
  verdict?: { mark: string; isCurrent: boolean } | undefined;
  /** The fact `place`, as this process last found it to be true. */
  place?: string;
  hasKeptStops?: boolean | undefined;
  agreed?: Agreement;
  saved?: string;
  running?: Promise<unknown>;
  queued?: Promise<Comparison> | undefined;
}

const memories = new WeakMap<Knex, JournalMemory>();

export function memoryOf({ db }: Context): JournalMemory {
  const memory = memories.get(db) ?? {};
  memories.set(db, memory);
  return memory;
}

export interface Comparison {
  /**
   * `behind`: this node's file has entries that the database lacks. `awaited`: another node's has.
   * `restoring`: the database's tables are from different times.
   */
  standing: 'current' | 'behind' | 'awaited' | 'restoring' | 'unreadable';
  missing: JournalEntry[];
  /** Why the file could not be read, or written. */
  fault: string | null;
  /** What the verdict holds for. */
  facts: Facts;
}

/** Copies the table's new entries to the file, and finds the file's entries that the table lacks. */
export async function compareWithFile(ctx: Context): Promise<Comparison> {
  const { db } = ctx;
  // In this order: both counts only grow, so the first is the greater only halfway through a restore.
  const last = await writtenLast(db).first<{ journal_length: number } | undefined>();
  const facts = await readCurrentFacts(db);
  if (
    facts.journal_mark === undefined ||
    (last?.journal_length ?? Infinity) > lengthOf(facts.journal_mark)
  )
    return { standing: 'restoring', missing: [], fault: null, facts };

  const exchanged = await exchangeEntries(ctx);
  if (exchanged.missing === null)
    return { standing: 'unreadable', missing: [], fault: exchanged.fault, facts };
  const { missing, fault } = exchanged;
  const awaited = facts.journal_awaits;
  const isAwaiting = !!awaited && (await storedTokens(db, [awaited])).size === 0;
  const newest = missing.at(-1);
  if (newest === undefined)
    return { standing: isAwaiting ? 'awaited' : 'current', missing, fault, facts };
  // Nodes whose own files show nothing amiss stop too, until this entry is back.
  if (!isAwaiting) await writeFact(db, 'journal_awaits', newest.token);
  return { standing: 'behind', missing, fault, facts };
}

async function exchangeEntries(
  ctx: Context,
): Promise<{ missing: JournalEntry[] | null; fault: string | null }> {
  const { db } = ctx;
  const journal = memoryOf(ctx);
  const path = journalPath(ctx.config);
  let from = (journal.agreed ??= await loadNote(path));
  const { id, token } = from;
  if (!(await journalRows(db).where({ id, token }).first('id'))) from = NOTHING;

  // The file first: whatever it holds was committed before it was written there.
  let tail;
  try {
    tail = await readEntries(path, from);
    if (tail === null) tail = await readEntries(path, (from = NOTHING));
  } catch (error) {
    return { missing: null, fault: errorMessage(error) };
  }
  const unmatched = new Map(tail?.entries.map((entry) => [entry.token, entry]));
  const rows = await rowsAfter(db, from.id);
  const uncopied = rows.filter((row) => !unmatched.delete(row.token)).map(entryOf);
  for (const stored of await storedTokens(db, [...unmatched.keys()])) unmatched.delete(stored);

  const missing = [...unmatched.values()];
  const fault = await appendEntries(path, uncopied).then(() => null, errorMessage);
  if (fault === null && missing.length === 0) {
    const newest = rows.at(-1) ?? from;
    journal.agreed = { ...from, ...tail?.end, id: newest.id, token: newest.token };
  }
  return { missing, fault };
}

/** For a database that is about to be replaced: a crash or a full disk may have kept entries from the file. */
export async function copyAllToFile(db: Knex, path: string): Promise<void> {
  const inFile = new Set((await readEntries(path, NOTHING))?.entries.map(({ token }) => token));
  const uncopied = (await rowsAfter(db, 0)).filter(({ token }) => !inFile.has(token));
  await appendEntries(path, uncopied.map(entryOf));
}

async function rowsAfter(db: Knex, id: number): Promise<JournalRow[]> {
  const rows: JournalRow[] = [];
  for (let isFull = true; isFull;) {
    const page = await journalRows(db)
      .where('id', '>', rows.at(-1)?.id ?? id)
      .orderBy('id')
      .limit(ROWS_AT_ONCE);
    rows.push(...page);
    isFull = page.length === ROWS_AT_ONCE;
  }
  return rows;
}

export async function storedTokens(db: Knex, tokens: string[]): Promise<Set<string>> {
  const stored = new Set<string>();
  for (const some of inChunks(tokens, ROWS_AT_ONCE)) {
    for (const token of await journalRows(db).whereIn('token', some).pluck('token'))
      stored.add(token);
  }
  return stored;
}

// The note beside the file spares the next process from reading all of it, and tells a restore who
// uses the file. It may be lost.

const note = agreement.extend({ home: z.string().optional(), path: z.string().optional() });

async function loadNote(path: string): Promise<z.infer<typeof note>> {
  try {
    return note.parse(JSON.parse(await readFile(`${path}.read`, 'utf8')));
  } catch {
    return NOTHING;
  }
}

export async function saveAgreement(ctx: Context): Promise<void> {
  const journal = memoryOf(ctx);
  const path = journalPath(ctx.config);
  const text = JSON.stringify({ ...(journal.agreed ?? NOTHING), home: ctx.config.home, path });
  if (text === journal.saved) return;
  journal.saved = text;
  await writeFile(`${path}.read`, text, { mode: 0o600 }).catch(() => undefined);
}

/** The home whose service last used this very file. A copy of the file is nobody's. */
export async function lastHomeOf(path: string): Promise<string | undefined> {
  const noted = await loadNote(path);
  return noted.path === path ? noted.home : undefined;
}
