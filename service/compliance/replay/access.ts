import type { Transaction } from '../../platform/context/transaction';
import { dropFact, jsonFact, readFacts, writeFact } from '../../platform/db/installation';
import { unseal } from '../../platform/journal/lasting-facts';
import { termsVersions } from '../../platform/tables/intake';
import { type EntryOf, type JournalEntry, journalRows } from '../../platform/tables/journal';
import { keyRows } from '../../platform/tables/keys';
import { operatorKey, operators } from '../../platform/tables/operators';
import { pending } from '../../platform/tables/privacy';
import { identityOf, readOrder } from '../privacy/unfinished';
import { changedSettings, wasDisabled } from './configured';
import { addLoss } from './losses';

// The entries that are about the installation, and about no request. `missing` is all of this replay.

export async function removeOperatorAgain(
  { ctx, db }: Transaction,
  { identity }: EntryOf<'operator_removed'>,
): Promise<void> {
  const operator = (await operators(db)).find((each) => operatorKey(ctx, each) === identity);
  if (operator) await operators(db).where({ id: operator.id }).delete();
}

/** Also one that the backup never knew, since a file in the home may still hold it. */
export async function retireKeyAgain(
  { db }: Transaction,
  { identity: id, at, detail: { role } }: EntryOf<'key_retired'>,
): Promise<void> {
  await keyRows(db)
    .insert({ id, role, sealed: null, created_at: at, retired_at: at })
    .onConflict(['id', 'role'])
    .merge(['sealed', 'retired_at']);
}

export async function writeFactAgain(
  tx: Transaction,
  entry: EntryOf<'fact'>,
  missing: JournalEntry[],
): Promise<void> {
  const { ctx, db } = tx;
  const { identity: name, at } = entry;
  const isOvertaken =
    latestFact(missing, name) !== entry ||
    (await journalRows(db).where({ kind: 'fact', identity: name }).where('at', '>', at).first());
  if (isOvertaken) return;
  const value = valueOf(tx, entry);
  if (value === undefined) return;
  if (name === 'terms_version' || name === 'profile') {
    // A profile is never offered with terms that were written for another.
    const terms = latestFact(missing, 'terms_version');
    const version = terms && valueOf(tx, terms);
    if (version && !(await termsVersions(db).where({ version }).first())) {
      if (name === 'terms_version') await addLoss(db, { kind: 'terms', at });
      return;
    }
  }
  if (name === 'configured') {
    const latest = jsonFact({ configured: value ?? '{}' }, name) ?? {};
    const names = changedSettings(ctx, jsonFact(await readFacts(db), name) ?? {}, latest);
    if (names.length > 0) await addLoss(db, { kind: name, at, names: names.join(', ') });
    if (names.includes('enabled') && wasDisabled(ctx, latest))
      await writeFact(db, 'paused', 'true');
  }
  // It is the private half of a key that has been retired.
  if (name === 'evidence_keys') await keyRows(db).where({ role: 'evidence' }).delete();
  await (value === null ? dropFact(db, name) : writeFact(db, name, value));
}

function latestFact(entries: JournalEntry[], name: string): EntryOf<'fact'> | undefined {
  return entries.findLast(
    (entry): entry is EntryOf<'fact'> => entry.kind === 'fact' && entry.identity === name,
  );
}

/** Undefined if another installation wrote it. */
function valueOf({ ctx }: Transaction, { detail }: EntryOf<'fact'>): string | null | undefined {
  return detail.sealed === null ? null : (unseal(ctx, detail.sealed) ?? undefined);
}

export async function queueErasureAgain(
  { ctx, db }: Transaction,
  { identity, at, detail }: EntryOf<'erasure_queued'>,
  missing: JournalEntry[],
): Promise<void> {
  const done = missing.flatMap((later) =>
    later.kind === 'erasure_done' && later.identity === identity && later.at >= at
      ? later.detail.steps
      : [],
  );
  const left = detail.steps.filter((step) => !done.includes(step));
  if (left.length === 0) return;
  const order = await readOrder(ctx, identity);
  if (order === undefined) {
    const names = left.map((step) => step || 'this installation').join(', ');
    return addLoss(db, { kind: 'erasure', at, names });
  }
  await pending(db)
    .insert(left.map((provider) => ({ ...order, provider, due_at: at })))
    .onConflict(['erasure', 'provider'])
    .ignore();
}

/** So that no provider is asked to erase someone who has since come back. */
export async function finishErasureAgain(
  { db }: Transaction,
  { identity, detail }: EntryOf<'erasure_done'>,
): Promise<void> {
  for (const erasure of await pending(db).distinct().pluck('erasure')) {
    if (identityOf(erasure) === identity)
      await pending(db).where({ erasure }).whereIn('provider', detail.steps).delete();
  }
}
