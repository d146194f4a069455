import { NETWORK_FAILURES } from '../../../core/observation';
import { asksTheSite } from '../../../plugin/contract/control';
import { isOwnFault, type OwnFault } from '../../../plugin/contract/obstacles';
import type { Sighting } from '../../../plugin/contract/sighting';
import { HOUR, MINUTE } from '../../../runtime/time';
import type { Hint } from '../control/miss';
import type { LockedRequest } from '../requests/locked-request';
import { events, type RequestRow, requests } from '../../platform/tables/requests';
import { seriesOf } from './row';
import { fileHosts } from './runs';
import { saveLook } from './sightings';

// What differs when a control check is the one before a scheduled run.

const REFUSED: Hint['reason'][] = ['file_refused', 'tag_refused', 'tag_disallowed'];
export const MAX_LOOKS = 3;
export const LOOK_AGAIN_MS = 10 * MINUTE;
const PROOF_FRESH_MS = HOUR;

export function isScheduled(row: Pick<RequestRow, 'run_number'>): boolean {
  return row.run_number > 1;
}

/** Whether the look got no answer, and so says nothing about the proof. */
export function isInconclusive({ reason, detail }: Hint): boolean {
  if (REFUSED.includes(reason)) return /^(5\d\d|408|429)$/.test(detail);
  if (reason === 'check_failed' || isOwnFault(reason)) return true;
  return NETWORK_FAILURES.some((known) => known === reason);
}

export async function missBeforeRun(
  run: LockedRequest,
  hint: Hint,
  seen?: Sighting,
): Promise<void> {
  const { control_method: method, control_attempts } = run.row;
  await run.update({ control_state: 'pending', control_attempts: control_attempts + 1 });
  await run.record('control_missed', { method, reason: hint.reason });
  const isGone = !isInconclusive(hint);
  // Whoever asked for a further check is waiting for its answer.
  if (!isGone && run.row.further === 0 && run.row.control_attempts < MAX_LOOKS)
    return run.update({ look_at: run.now + LOOK_AGAIN_MS });
  if (isOwnFault(hint.reason)) return skipRun(run, hint.reason);
  const gotAnswer = isGone && asksTheSite(method) && !REFUSED.includes(hint.reason);
  if (seen) await saveLook(run, seen, { isGone, gotAnswer });
  await skipRun(run, isGone ? 'proof_vanished' : 'proof_unchecked');
}

/** A file or a tag proves only the host that serves it, so each twin that had one is looked at in turn. */
export async function nextFileHost(
  run: LockedRequest,
  proven: string[],
): Promise<string | undefined> {
  const series = isScheduled(run.row) ? await seriesOf(run.tx.db, run.row) : undefined;
  // A host that now leads to its twin drops out.
  const done = [...proven, requests.read(run.row, 'control_first_miss')?.host];
  return series && fileHosts(series).find((host) => !done.includes(host));
}

/** A run's proof is as old as its first part: the look at a twin may have waited for a worker. */
export async function proofSeenAt({ tx, row, now }: LockedRequest): Promise<number> {
  if (!isScheduled(row) || row.proven_hosts === null) return now;
  const first = await events(tx.db)
    .where({ request_id: row.id, kind: 'control_verified' })
    .orderBy('id')
    .first<{ at: number } | undefined>('at');
  return first?.at ?? now;
}

/** A run that waited for a worker after its proof was seen gives way to a new one. */
export function isProofStale({ row, now }: LockedRequest): boolean {
  return isScheduled(row) && now - (row.control_verified_at ?? 0) > PROOF_FRESH_MS;
}

/** Whether the run was made only to end a pause, before a check is due. */
export async function isEarly({ tx, row, now }: LockedRequest): Promise<boolean> {
  const isRegular = isScheduled(row) && row.further === 0;
  return isRegular && now < ((await seriesOf(tx.db, row))?.earliest_at ?? 0);
}

export async function skipRun(
  run: LockedRequest,
  error_code: 'proof_vanished' | 'proof_unchecked' | 'proof_stale' | 'not_due' | OwnFault,
): Promise<void> {
  await run.move('expired', 'run_skipped', { error_code });
}
