import { setPendingAside } from '../../authorization/requests/set-aside';
import type { Context } from '../../platform/context';
import { dropFact, readFacts } from '../../platform/db/installation';
import { demandCurrent } from '../../platform/journal/guard';
import { standbyOf } from '../../platform/journal/standby';
import { noteJournalLost } from './gap';
import { replayJournal } from './replay';

/**
 * An operator's word that this installation is the live one. False if it was already.
 * `moved`: its original was stopped before the copy was made, so nothing can have happened there.
 */
export async function goLive(ctx: Context, { moved = false } = {}): Promise<boolean> {
  await replayJournal(ctx, { waitSeconds: 600 });
  await demandCurrent(ctx);
  const standby = await standbyOf(ctx, await readFacts(ctx.db));
  if (standby === null) return false;
  // A copy is a backup whose journal is as old as itself.
  if (standby.cause === 'copied' && !moved) {
    await setPendingAside(ctx);
    await noteJournalLost(ctx);
  }
  await dropFact(ctx.db, 'standby');
  return true;
}
