import type { Knex } from 'knex';
import { randomHex } from '../../../plugin/contract/hashing';
import type { Transaction } from '../context/transaction';
import { type EntryOf, type JournalEntry, journalRows, writtenLast } from '../tables/journal';
import { installation } from '../tables/db';
import { toJson } from '../tables/columns';
import { memoryOf } from './compare';
import { appendEntries, journalPath } from './file';

const ROWS_AT_ONCE = 200;

const unwritten = new WeakMap<Transaction, JournalEntry[]>();

type Kind = JournalEntry['kind'];

/** Journals what a restore must not undo. It commits with the transaction, and then goes to the file. */
export function journal<Of extends Kind>(
  { tx, row, now }: { tx: Transaction; row: Pick<EntryOf<Of>, 'identity'>; now: number },
  kind: Of,
  detail: EntryOf<Of>['detail'] | Record<string, never> = {},
): void {
  const { identity } = row;
  addEntry(tx, { token: randomHex(32), kind, identity, at: now, detail } as JournalEntry);
}

/** The same for what is about no locked request. */
export async function journalNow<Of extends Kind>(
  tx: Transaction,
  kind: Of,
  identity: EntryOf<Of>['identity'],
  detail: EntryOf<Of>['detail'],
): Promise<void> {
  const at = await tx.ctx.clock.shared(tx.db);
  addEntry(tx, { token: randomHex(32), kind, identity, at, detail } as JournalEntry);
}

export function addEntry(tx: Transaction, entry: JournalEntry): void {
  const earlier = unwritten.get(tx);
  if (earlier) {
    earlier.push(entry);
    return;
  }
  const entries = [entry];
  unwritten.set(tx, entries);
  tx.beforeCommit.push(() => storeEntries(tx.db, entries));
  // If this fails the entries are still in the table, and a service copies them when it can.
  tx.afterCommit.unshift(() => {
    memoryOf(tx.ctx).verdict = undefined;
    return appendEntries(journalPath(tx.ctx.config), entries);
  });
}

/** The mark is the number of entries and the token of the last. */
export function lengthOf(mark: string | undefined): number {
  return Number.parseInt(mark ?? '0');
}

/** A transaction's last step: the mark's lock, which orders the entries, is then held only to commit. */
export async function storeEntries(db: Knex, entries: JournalEntry[]): Promise<void> {
  const mark = (): Knex.QueryBuilder => installation(db).where({ name: 'journal_mark' });
  const before = await mark().forUpdate().first<{ value: string } | undefined>();
  for (let start = 0; start < entries.length; start += ROWS_AT_ONCE) {
    const rows = entries
      .slice(start, start + ROWS_AT_ONCE)
      .map((entry) => ({ ...entry, detail: toJson(entry.detail) }));
    await journalRows(db).insert(rows);
  }
  const length = lengthOf(before?.value) + entries.length;
  await mark().update({ value: `${length}:${entries.at(-1)?.token ?? ''}` });
  await writtenLast(db).increment('journal_length', entries.length);
}
