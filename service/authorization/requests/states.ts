import type { State } from '../../../plugin/contract/requests';
import type { RequestRow } from '../../platform/tables/requests';

/** Every legal transition of a request. */
const NEXT_STATES: Record<State, readonly State[]> = {
  awaiting_confirmation: ['awaiting_control', 'queued', 'expired', 'cancelled'],
  awaiting_control: ['queued', 'blocked', 'expired', 'cancelled'],
  // A fresh challenge reopens a blocked request, as does a record that we find by ourselves.
  blocked: ['awaiting_control', 'queued', 'cancelled'],
  queued: ['leased', 'expired', 'cancelled'],
  leased: ['queued', 'running', 'expired', 'cancelled'],
  running: ['completed', 'failed', 'failed_unknown', 'expired', 'cancelled'],
  // A late receipt may settle what happened. Nothing leads back to the queue.
  failed_unknown: ['completed', 'failed'],
  completed: [],
  failed: [],
  expired: [],
  cancelled: [],
};

export function canMove(from: State, to: State): boolean {
  return NEXT_STATES[from].includes(to);
}

/** Whether the request is still on its way to a scan, or in one. */
export function isOpen(state: State): boolean {
  return canMove(state, 'expired');
}

/** When an open request expires if it gets no further. */
export function lapsesAt({ state, confirm_by, expires_at }: RequestRow): number {
  return state === 'awaiting_confirmation' ? confirm_by : expires_at;
}

/** Whether a proof, or a person's word, would still let it go ahead. */
export function awaitsProof(
  { state, expires_at }: Pick<RequestRow, 'state' | 'expires_at'>,
  now: number,
): boolean {
  return (state === 'awaiting_control' || state === 'blocked') && expires_at > now;
}

export const SCANNED_STATES: readonly State[] = ['completed', 'failed', 'failed_unknown'];

/** Whether it is a scheduled run that ended with its look for the proof. */
export function isLeftOut({ error_code }: { error_code: string | null }): boolean {
  return error_code === 'proof_vanished' || error_code === 'proof_unchecked';
}

/** Whether a scan was started and is over, whatever came of it. */
export function isScanned(state: State): boolean {
  return SCANNED_STATES.includes(state);
}
