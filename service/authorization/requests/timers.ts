import type { Context } from '../../platform/context';
import { recordMiss } from '../control/miss';
import { remind } from '../control/watch';
import { transact } from '../../platform/context/transaction';
import { LockedRequest } from './locked-request';
import { requests } from '../../platform/tables/requests';

const SWEEP_BATCH = 100;

export async function applyTimers(request: LockedRequest): Promise<void> {
  const { row, now } = request;
  if (row.deadline_at === null || row.deadline_at > now) return;

  if (row.state === 'blocked') {
    // One of our looks has lapsed, or time is up. The state stays; the stage may not.
    await request.update({
      control_state: 'none',
      ...(row.expires_at <= now && { look_at: null, staff_look: null }),
    });
  } else if (row.state === 'awaiting_confirmation' && row.confirm_by < row.expires_at) {
    await request.move('expired', 'expired', { error_code: 'confirmation_expired' });
  } else if (row.state === 'running' && row.deadline_at < row.expires_at) {
    // Requests may have reached the site, so the scan is never repeated.
    await request.move('failed_unknown', 'finished', { error_code: 'lease_expired' });
  } else if (row.expires_at <= now) {
    await request.move('expired', 'expired', { error_code: 'authorization_expired' });
  } else if (row.state === 'leased') {
    await requeue(request);
  } else if (row.control_state === 'checking') {
    await recordMiss(request, { reason: 'check_failed', detail: '' });
  } else {
    await remind(request);
  }
}

/** Only for a job that never started: nothing can have been admitted for it. */
export async function requeue(request: LockedRequest): Promise<void> {
  await request.move('queued', 'requeued', { lease_hash: null, lease_until: null });
}

/** Applies one batch of due transitions, and says whether more may be due. */
export async function sweepTimers(ctx: Context, skipLocked = true): Promise<boolean> {
  const due = await requests(ctx.db)
    .where('deadline_at', '<=', await ctx.clock.shared(ctx.db))
    .orderBy('deadline_at')
    .limit(SWEEP_BATCH)
    .pluck('id');
  let applied = 0;
  for (const id of due) {
    await transact(ctx, async (tx) => {
      const request = await LockedRequest.lock(tx, id, { skipLocked });
      if (request === undefined) return;
      await applyTimers(request);
      applied += 1;
    });
  }
  return applied === SWEEP_BATCH;
}

/** Rows that another holds come last, and are waited for. */
export async function sweepAllTimers(ctx: Context): Promise<void> {
  for (const skipLocked of [true, false]) while (await sweepTimers(ctx, skipLocked));
}
