import { sha256 } from '../../../plugin/contract/hashing';
import { MAX_BACKUP_DAYS } from '../../../runtime/settings';
import { DAY } from '../../../runtime/time';
import type { Context } from '../../platform/context';
import { transact } from '../../platform/context/transaction';
import { readFacts } from '../../platform/db/installation';
import { storedTokens } from '../../platform/journal/compare';
import { addEntry } from '../../platform/journal/record';
import { isDiskFull, isDuplicateKey } from '../../platform/db/faults';

// After a restore, a later backup may hold signatures that this database lacks, and may be restored
// in its turn. So for as long as such a backup is kept, a Stop is also journaled by its mailbox.

const LONGEST_BACKUP_MS = MAX_BACKUP_DAYS * DAY;

export async function journalByTrace(ctx: Context, trace: string): Promise<void> {
  const { restored_at } = await readFacts(ctx.db);
  if (restored_at === undefined) return;
  const at = await ctx.clock.shared(ctx.db);
  if (at - Number(restored_at) > LONGEST_BACKUP_MS) return;
  // The same link, pressed again, adds nothing.
  const token = sha256(trace).slice(0, 32);
  await transact(ctx, async (tx) => {
    if ((await storedTokens(tx.db, [token])).size === 0)
      addEntry(tx, { token, kind: 'owner_stopped', identity: null, at, detail: { trace } });
  }).catch((error: unknown) => {
    if (!isDuplicateKey(error) && !isDiskFull(error)) throw error;
  });
}
