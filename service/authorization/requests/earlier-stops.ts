import type { Context } from '../../platform/context';
import { transact, type Transaction } from '../../platform/context/transaction';
import { events, type RequestRow } from '../../platform/tables/requests';
import { unlessDamaged } from '../../platform/tables/damaged';
import { findRequest } from './row';
import { unstopped } from './stop';
import { endSeries } from '../series/end';
import { seriesOf } from '../series/row';
import { cancel } from './cancel';
import { LockedRequest } from './locked-request';
import { canMove } from './states';
import { applyTimers } from './timers';

// In release 0.2.0 a Stop ended only the request whose link it came by. Its owner meant them all.

/** Ends what the same mailbox had signed for the same site by then. */
export async function finishStop(
  tx: Transaction,
  { contact_email, site }: Pick<RequestRow, 'contact_email' | 'site'>,
  stoppedAt: number,
  by: string,
): Promise<void> {
  const ids = await unstopped(tx.db, contact_email)
    .where({ site })
    .where('accepted_at', '<=', stoppedAt)
    .pluck('id');
  for (const request of await LockedRequest.lockEach(tx, ids)) await stopJustThis(request, by);
}

/** Unlike a Stop of today it spares a renewal, and whatever shares the proof: they may be later. */
async function stopJustThis(request: LockedRequest, by: string): Promise<void> {
  const { tx, now } = request;
  await applyTimers(request);
  const series = await seriesOf(tx.db, request.row);
  if (series?.ended_at === null) await endSeries(tx, series.request_id, 'customer_stopped', { by });
  if (canMove(request.row.state, 'cancelled')) await cancel(request, 'customer_stopped', { by });
  await request.update({ stopped_at: now, proof_voided_at: request.row.proof_voided_at ?? now });
}

/** Safe to repeat. */
export async function finishEarlierStops(ctx: Context): Promise<void> {
  const endings = await events(ctx.db).whereIn('kind', ['stopped', 'series_ended', 'proof_voided']);
  for (const event of endings) {
    const detail = unlessDamaged(ctx.log, () => events.read(event, 'detail'));
    const isOwners =
      event.kind === 'stopped' ||
      (event.kind === 'series_ended' ? detail?.reason === 'customer_stopped' : !detail?.by);
    const row = isOwners ? await findRequest(ctx.db, event.request_id) : undefined;
    // An erasure leaves the same events, and has already ended all that it was meant to.
    if (row === undefined || (row.erased_at !== null && event.at >= row.erased_at)) continue;
    await transact(ctx, (tx) => finishStop(tx, row, event.at, 'upgrade'));
  }
}
