import { WorkerCallRefusal } from '../../../plugin/contract/refusals';
import type { Context } from '../../platform/context';
import { transact } from '../../platform/context/transaction';
import { staysLive } from '../requests/liveness';
import { LockedRequest } from '../requests/locked-request';
import type { RequestRow } from '../../platform/tables/requests';
import { applyTimers } from '../requests/timers';
import { isEnabled } from './kill-switch';
import { lockIfFree } from './site-lock';

/** Enough that claims which arrive together each find a row that no other has locked. */
export const CANDIDATES = 32;

export interface Claimable<Claimed> {
  /** Read without locks, best first. */
  candidates: (ctx: Context) => Promise<number[]>;
  isWaiting: (row: RequestRow, now: number) => boolean;
  /** Leases a live request whose site is free, or gives undefined to pass it over. */
  lease: (request: LockedRequest) => Promise<Claimed | undefined>;
}

const LOCKED = Symbol('locked');

/** Leases the best candidate that no other worker is taking. */
export async function pick<Claimed>(
  ctx: Context,
  kind: Claimable<Claimed>,
): Promise<Claimed | null> {
  let ids = await kind.candidates(ctx);
  // The kill switch may have been thrown while the claim waited or looked.
  if (ids.length > 0 && !(await isEnabled(ctx))) throw new WorkerCallRefusal('ct_scan_disabled');
  // A locked row may only be having its mail written, so it is waited for before the answer is "none".
  for (const skipLocked of [true, false]) {
    const locked: number[] = [];
    for (const id of ids) {
      const claimed = await transact(ctx, async (tx) => {
        const request = await LockedRequest.lock(tx, id, { skipLocked });
        return request === undefined ? LOCKED : consider(request, kind);
      });
      if (claimed === LOCKED) locked.push(id);
      else if (claimed !== undefined) return claimed;
    }
    ids = locked;
  }
  return null;
}

/** Null ends the claim; undefined moves on to the next candidate. */
async function consider<Claimed>(
  request: LockedRequest,
  kind: Claimable<Claimed>,
): Promise<Claimed | null | undefined> {
  await applyTimers(request);
  if (request.row.restored_at !== null || !kind.isWaiting(request.row, request.now))
    return undefined;
  if (!(await staysLive(request))) return null;
  const lock = await lockIfFree(request);
  if (lock === undefined) return undefined;
  const claimed = await kind.lease(request);
  return claimed && { ...claimed, traffic_tail_ms: lock.traffic_tail_ms ?? undefined };
}
