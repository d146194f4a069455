import type { Knex } from 'knex';
import { inChunks } from '../../../runtime/lists';
import type { Transaction } from '../../platform/context/transaction';
import { journalNow } from '../../platform/journal/record';
import { alertMarks, type AlertRow, alerts } from '../../platform/tables/alerts';
import type { EntryOf, JournalEntry } from '../../platform/tables/journal';
import { markOf, SITE_KEY_LENGTH } from '../sites/alerting';

// What staff were told outlives a restore, so that they are not told again.

const ALERTS_AN_ENTRY = 200;

export async function journalTold(
  tx: Transaction,
  hand_off: string,
  rows: AlertRow[],
): Promise<void> {
  for (const some of inChunks(rows, ALERTS_AN_ENTRY))
    await journalNow(tx, 'alerted', null, {
      hand_off,
      told: some.map((row) => [row.key, row.created_at, row.severity && markOf(row)]),
    });
}

export async function journalUntold(tx: Transaction, hand_off: string): Promise<void> {
  await journalNow(tx, 'alerted', null, { hand_off, told: [] });
}

export async function markToldAgain(
  db: Knex,
  { detail }: EntryOf<'alerted'>,
  missing: JournalEntry[],
): Promise<void> {
  const hasFailed = missing.some(
    (other) =>
      other.kind === 'alerted' &&
      other.detail.hand_off === detail.hand_off &&
      other.detail.told.length === 0,
  );
  if (hasFailed) return;
  for (const [key, at, state] of detail.told) {
    await alerts(db).where({ key }).where('created_at', '<=', at).delete();
    if (state === null || (await alertMarks(db).where({ key }).where('at', '>', at).first()))
      continue;
    const site_key = key.slice(0, SITE_KEY_LENGTH);
    await alertMarks(db).insert({ key, site_key, state, at }).onConflict('key').merge();
  }
}

/** Without the journal, whatever waited in the backup may have been told since. The overview shows it. */
export async function dropUntold(db: Knex, until: number): Promise<void> {
  await alerts(db).where('created_at', '<=', until).delete();
}
