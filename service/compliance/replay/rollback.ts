import type { Context } from '../../platform/context';
import { transact } from '../../platform/context/transaction';
import { exclusively } from '../../platform/db/exclusive';
import { readFacts } from '../../platform/db/installation';
import { storedTokens } from '../../platform/journal/compare';
import { journalPath, readEntries } from '../../platform/journal/file';
import { storeEntries } from '../../platform/journal/record';
import type { JournalEntry } from '../../platform/tables/journal';
import { redoForInstallation } from './redo';

// A rollback to release 0.2.0 passes over the entries that it cannot read. They stay in the file,
// where after the next upgrade they would pass for a new restore.

type Kind = JournalEntry['kind'];

const STILL_DUE: Kind[] = ['owner_stopped', 'operator_removed', 'erasure_queued'];
/** The installation has run without these since, and that release journaled nothing that overtook them. */
const OUTDATED: Kind[] = [
  'fact',
  'key_retired',
  'series_ended',
  'happened',
  'report_mailed',
  'made',
  'further_check',
  'alerted',
  'gap',
  'erasure_done',
];

/** For the upgrade, while the last restore is still one that the earlier release made. Safe to repeat. */
export async function settleRollback(ctx: Context): Promise<void> {
  const { restored_at } = await readFacts(ctx.db);
  if (restored_at === undefined) return;
  await exclusively(ctx.db, { name: 'journal', waitSeconds: 600 }, async () => {
    // Why a file cannot be read is told by the journal's own check.
    const start = { inode: 0, offset: 0 };
    const file = await readEntries(journalPath(ctx.config), start).catch(() => null);
    const unread = (file?.entries ?? []).filter(
      ({ kind, at }) =>
        at <= Number(restored_at) && (STILL_DUE.includes(kind) || OUTDATED.includes(kind)),
    );
    const byToken = new Map(unread.map((entry) => [entry.token, entry]));
    for (const token of await storedTokens(ctx.db, [...byToken.keys()])) byToken.delete(token);
    const entries = [...byToken.values()];
    if (entries.length === 0) return;
    await transact(ctx, async (tx) => {
      for (const entry of entries)
        if (STILL_DUE.includes(entry.kind)) await redoForInstallation(tx, entry, entries);
      tx.beforeCommit.push(() => storeEntries(tx.db, entries));
    });
  });
}
