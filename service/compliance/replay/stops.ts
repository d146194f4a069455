import { followTrace } from '../../authorization/links/mailed';
import { finishStop } from '../../authorization/requests/earlier-stops';
import type { LockedRequest } from '../../authorization/requests/locked-request';
import { stopOne, unstopped } from '../../authorization/requests/stop';
import type { Transaction } from '../../platform/context/transaction';
import type { EntryOf } from '../../platform/tables/journal';

/** Who a request's history says did what was replayed. */
export const BY = 'journal';

export async function stopAgain(
  request: LockedRequest,
  { at, detail }: EntryOf<'stopped'>,
): Promise<void> {
  const { tx, row } = request;
  // Once more, it could reach a signature that was given since.
  if (row.stopped_at === null && row.error_code !== 'customer_stopped')
    await stopOne(request, { by: BY });
  // Release 0.2.0 wrote the same for "Wrong address?", which a stranger may press. Of a series it
  // gave the cause only for a real Stop. Of a single check nobody can tell, and stopping is safe.
  const wasMistyped = row.confirmed_at === null && row.series_id !== null && !detail.cause;
  if (!detail.alone && !wasMistyped) await finishStop(tx, row, at, BY);
}

export async function stopByTrace(
  tx: Transaction,
  { at, detail }: EntryOf<'owner_stopped'>,
): Promise<void> {
  const traced = await followTrace(tx.ctx, tx.db, detail.trace);
  if (traced.email === undefined) return;
  for (const site of await unstopped(tx.db, traced.email).distinct().pluck('site')) {
    if (traced.isAboutAll || traced.isAbout(site))
      await finishStop(tx, { contact_email: traced.email, site }, at, BY);
  }
}
