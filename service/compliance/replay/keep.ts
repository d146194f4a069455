import type { Context } from '../../platform/context';
import { writeFact } from '../../platform/db/installation';
import { transact } from '../../platform/context/transaction';
import { newestEventId } from '../../authorization/requests/events';
import { saveAgreement } from '../../platform/journal/compare';
import { compare, faultOf, mayAct } from '../../platform/journal/guard';
import { journalNow } from '../../platform/journal/record';
import { followPlace } from '../../platform/journal/standby';
import { replayJournal } from './replay';
import { finishKeptStops } from '../../authorization/requests/stop';
import { mirrorOrders } from '../privacy/unfinished';

/** Gives the service's turn at the journal: copy new entries, replay lost ones, note the newest event. */
export function journalKeeper(ctx: Context): (stopped: AbortSignal) => Promise<void> {
  let logged: string | null = null;
  return async (stopped) => {
    await finishKeptStops(ctx);
    const comparison = await compare(ctx);
    const fault = faultOf(comparison);
    if (fault !== null && fault !== logged)
      ctx.log.error({ cause: fault }, 'the journal needs attention');
    logged = fault;
    if (comparison.standing === 'behind' && !stopped.aborted) {
      const replay = await replayJournal(ctx, { stopped });
      if (replay) ctx.log.warn(replay, 'the journal was replayed: run "ct-scan go-live"');
    } else if (comparison.standing === 'current') {
      await followPlace(ctx, comparison.facts);
      // A copy may share the file with its original, which would take the note for a restore.
      if (await mayAct(ctx, comparison.facts))
        await noteNewestEvent(ctx, comparison.facts.journal_noted);
      await mirrorOrders(ctx);
      await saveAgreement(ctx);
    }
  };
}

/** So that the restore of a backup is noticed even if all that happened since was a scan or a mail. */
async function noteNewestEvent(ctx: Context, noted: string | undefined): Promise<void> {
  const newest = await newestEventId(ctx.db);
  if (newest <= Number(noted ?? 0)) return;
  await transact(ctx, async (tx) => {
    await writeFact(tx.db, 'journal_noted', String(newest));
    await journalNow(tx, 'noted', null, { event: newest });
  });
}
