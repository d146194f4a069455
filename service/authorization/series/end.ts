import type { EndReason } from '../../../plugin/contract/series';
import type { Transaction } from '../../platform/context/transaction';
import { journal } from '../../platform/journal/record';
import { cancel } from '../requests/cancel';
import type { EventDetail } from '../../platform/tables/requests';
import { LockedRequest } from '../requests/locked-request';
import { canMove } from '../requests/states';
import { applyTimers } from '../requests/timers';
import { changeSeries, lockSeries } from './change';
import { seriesOf } from './row';

export type Withdrawal = 'customer_stopped' | 'operator_revoked';

export function isWithdrawal(reason: string | null): reason is Withdrawal {
  return reason === 'customer_stopped' || reason === 'operator_revoked';
}

/** Ends a series and its run under way. A withdrawal also reaches the series that renewed it. */
export async function endSeries(
  tx: Transaction,
  id: number,
  reason: EndReason,
  detail: EventDetail & { renewed_as?: number } = {},
): Promise<void> {
  // The scheduler holds this lock while it makes a run, so none can appear from here on.
  const signed = await LockedRequest.lockOnce(tx, id);
  const seen = await seriesOf(tx.db, { series_id: id });
  if (signed === undefined || seen === undefined) return;
  if (seen.ended_at !== null) {
    if (seen.renewed_as !== null && isWithdrawal(reason))
      await endSeries(tx, seen.renewed_as, reason, detail);
    return;
  }
  await LockedRequest.lockOnce(tx, seen.latest_id);
  const series = (await lockSeries(tx, id)) ?? seen;
  await changeSeries(tx, series, {
    ended_at: signed.now,
    end_reason: reason,
    renewed_as: detail.renewed_as ?? null,
    next_run_at: null,
    remind_at: null,
  });
  await signed.record('series_ended', { reason, ...detail });
  // A backup may be older than the run that was stopped, but never than the signed request.
  if (isWithdrawal(reason)) journal(signed, 'stopped', { cause: reason, alone: true });
  // What took its place may allow less.
  else if (reason === 'renewed') journal(signed, 'series_ended', { reason });

  const run = await LockedRequest.lockOnce(tx, series.latest_id);
  if (run === undefined) return;
  await applyTimers(run);
  if (reason !== 'never_started' && canMove(run.row.state, 'cancelled'))
    await cancel(run, isWithdrawal(reason) ? reason : 'authorization_changed', detail);
}
