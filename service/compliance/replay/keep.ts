import type { Context } from '../../platform/context';
import { writeFact } from '../../platform/db/installation';
import { transact } from '../../platform/context/transaction';
import { hasUnplannedAfter, newestEventId } from '../../authorization/requests/events';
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
  const noteNewestEvent = eventNoter(ctx);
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
        await noteNewestEvent(Number(comparison.facts.journal_noted ?? 0), stopped.aborted);
      await mirrorOrders(ctx);
      await saveAgreement(ctx);
    }
  };
}

/**
 * So that the restore of a backup is noticed even if all that happened since was a proof or a mail.
 * A regular run journals its own start, so its other steps are noted only when the service stops.
 */
function eventNoter(ctx: Context): (seen: number, isStopping: boolean) => Promise<void> {
  let isOwed = false;
  return async (seen, isStopping) => {
    const newest = await newestEventId(ctx.db);
    const isNew = newest > seen;
    const isDue = isStopping ? isNew || isOwed : isNew && (await hasUnplannedAfter(ctx.db, seen));
    if (!isNew && !isDue) return;
    await transact(ctx, async (tx) => {
      await writeFact(tx.db, 'journal_noted', String(newest));
      if (isDue) await journalNow(tx, 'noted', null, { event: newest });
    });
    isOwed = !isDue;
  };
}
