import type { Context } from '../../platform/context';
import { withdrawProof } from '../control/kept-proof';
import { journal } from '../../platform/journal/record';
import { releaseSiteAfterTraffic } from '../queue/site-lock';
import type { Withdrawal } from '../series/end';
import type { EventDetail } from '../../platform/tables/requests';
import { LockedRequest } from './locked-request';
import { canMove } from './states';
import { withRequest } from './with-request';

const EVENT_BY_CAUSE = {
  customer_stopped: 'stopped',
  address_corrected: 'cancelled',
  operator_revoked: 'revoked',
  authorization_changed: 'cancelled',
} as const;

export async function cancel(
  request: LockedRequest,
  cause: keyof typeof EVENT_BY_CAUSE,
  detail: EventDetail = {},
): Promise<void> {
  await releaseSiteAfterTraffic(request);
  const changes = { error_code: cause, revoked_at: request.now };
  await request.move('cancelled', EVENT_BY_CAUSE[cause], changes, detail);
  if (cause === 'operator_revoked') journal(request, 'revoked');
  else if (cause !== 'authorization_changed') journal(request, 'stopped', { alone: true });
}

/** Ends one request, its series and its proof. A finished scan keeps its report. */
export async function withdraw(
  request: LockedRequest,
  detail: EventDetail = {},
  cause: Withdrawal = 'customer_stopped',
): Promise<void> {
  await withdrawProof(request, cause, detail);
  if (canMove(request.row.state, 'cancelled')) await cancel(request, cause, detail);
}

/** An operator's revocation, of any later try too. */
export async function revoke(request: LockedRequest, by: string): Promise<void> {
  const { row, tx } = request;
  await revokeTry(request, by);
  const retry = row.retried_as === null ? undefined : await LockedRequest.lock(tx, row.retried_as);
  if (retry) await revoke(retry, by);
}

/** It ends the series and voids the proof. On a request that has ended, it withholds the report. */
export async function revokeTry(request: LockedRequest, by: string): Promise<void> {
  await withdrawProof(request, 'operator_revoked', { by });
  if (canMove(request.row.state, 'cancelled')) await cancel(request, 'operator_revoked', { by });
  else if (request.row.revoked_at === null) {
    await request.update({ revoked_at: request.now });
    await request.record('revoked', { by });
    journal(request, 'revoked');
  }
}

export async function revokeRequest(ctx: Context, id: number, by: string): Promise<void> {
  await withRequest(ctx, id, (request) => revoke(request, by));
}
