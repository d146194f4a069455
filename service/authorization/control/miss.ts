import { asksTheSite, CONTROL } from '../../../plugin/contract/control';
import type { Sighting } from '../../../plugin/contract/sighting';
import type { LockedRequest } from '../requests/locked-request';
import { type RequestRow, requests, type StoredHint } from '../../platform/tables/requests';
import { isInconclusive, isScheduled, missBeforeRun } from '../series/fresh-proof';
import {
  type ControlObstacle,
  isOwnFault,
  type Mismatch,
} from '../../../plugin/contract/obstacles';
import { toJson } from '../../platform/tables/columns';
import { signedHosts, unprovenHosts } from '../requests/hosts';
import { acceptProof } from './accept';
import { hasSecondLook, isSecondLook } from './record-name';

/** Why a check failed, for the customer. `detail` may be a site's own text. */
export interface Hint {
  reason: Mismatch | ControlObstacle['reason'];
  detail: string;
}

export function hintOf(row: RequestRow): StoredHint | null {
  return requests.read(row, 'control_hint');
}

/** Ends a check that proved nothing, and blocks the request when it was the last. */
export async function recordMiss(
  request: LockedRequest,
  met: Hint,
  seen?: Sighting,
): Promise<void> {
  const { row } = request;
  const host = row.control_host ?? row.host;
  const wasMade = row.control_admitted === 1 && !isOwnFault(met.reason);
  if (wasMade && hasSecondLook(request, !isInconclusive(met)))
    return lookOnceMore(request, { ...met, host }, host);
  const twin = twinLedTo(row, met) ?? twinForStaff(row);
  if (twin !== undefined) return lookOnceMore(request, { ...met, host }, twin);
  const isForStaff = row.staff_look !== null;
  // The other twin has the file, and may be checked alone.
  const found =
    isForStaff && asksTheSite(row.control_method) && requests.read(row, 'control_evidence');
  if (found) return acceptProof(request, { control_host: String(found.host) }, {});
  const first = requests.read(row, 'control_first_miss');
  if (first !== null || isForStaff)
    await request.update({ control_first_miss: null, staff_look: null });
  // Many sites have no twin, so its absence is not why their proof was missed.
  const lacksTwin = host !== row.host && met.reason === 'dns_no_address' && !isScheduled(row);
  const hint =
    first !== null && (lacksTwin || weightOf(first) > weightOf(met)) ? first : { ...met, host };
  const control_hint = toJson(hint);
  if (isScheduled(row)) {
    await request.update({ control_hint });
    return missBeforeRun(request, hint, seen);
  }
  if (row.control_automatic === 1) {
    // Nobody asked, so finding nothing is no news. A record with a mistake in it is.
    await request.update({
      control_state: row.state === 'blocked' ? 'none' : 'pending',
      ...((isForStaff || isMistake(hint)) && { control_hint }),
    });
    return;
  }
  // Our resolver's failure must not cost the customer an attempt. Nothing has reached their site.
  const control_attempts = row.control_attempts - Number(hint.reason === 'resolver_failed');
  await request.update({ control_state: 'pending', control_hint, control_attempts });
  await request.record('control_missed', {
    method: request.row.control_method,
    reason: hint.reason,
  });
  if (request.row.control_attempts >= CONTROL.maxChecks) {
    await request.move('blocked', 'blocked', { error_code: 'target_control_failed' });
  }
}

/** Site builders send one twin's visitors on to the other. A tag there proves that twin alone. */
function twinLedTo(row: RequestRow, { reason, detail }: Hint): string | undefined {
  if (reason !== 'tag_redirect' || isSecondLook(row)) return undefined;
  const hosts = isScheduled(row) ? signedHosts(row) : unprovenHosts(row);
  return hosts.find((host) => host !== row.control_host && host === URL.parse(detail)?.host);
}

/** Staff publish the file on every signed host, so each has its look, whatever came of the one before. */
export function twinForStaff(row: RequestRow): string | undefined {
  if (!asksTheSite(row.staff_look) || row.control_host !== row.host) return undefined;
  return unprovenHosts(row).find((host) => host !== row.host);
}

async function lookOnceMore(
  request: LockedRequest,
  miss: StoredHint,
  control_host: string,
): Promise<void> {
  const { row, now, tx } = request;
  const idle = row.state === 'blocked' ? 'none' : 'pending';
  await request.update({
    control_host,
    control_first_miss: toJson(miss),
    ...(row.control_automatic === 1
      ? { control_state: idle, ...(row.staff_look === null && { look_at: now }) }
      : { control_state: 'requested' }),
  });
  tx.signals.add('work');
}

function isMistake({ reason }: Hint): boolean {
  return /^(value_|record_split|record_token_only)/.test(reason);
}

/** Which of two misses to go by. One without an answer comes first: the record may be there. */
function weightOf(hint: Hint): number {
  if (isOwnFault(hint.reason)) return 4;
  if (isInconclusive(hint)) return 3;
  if (isMistake(hint)) return 2;
  return hint.reason === 'no_record' ? 0 : 1;
}
