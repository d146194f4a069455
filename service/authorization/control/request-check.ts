import { registeredDomain } from '../../../core/target';
import { asksTheSite, CONTROL, type ControlMethod } from '../../../plugin/contract/control';
import { dailyQuota, takeQuota } from '../requests/quota';
import type { Context } from '../../platform/context';
import { inboxOf } from '../../../core/mailbox';
import { releaseSite, releaseSiteAfterTraffic } from '../queue/site-lock';
import { recordHost, unprovenHosts } from '../requests/hosts';
import { staysLive } from '../requests/liveness';
import type { LockedRequest } from '../requests/locked-request';
import type { RequestRow } from '../../platform/tables/requests';
import { withRequest } from '../requests/with-request';
import { challengesOf, newChallenge } from './challenge';
import { shownRecordName } from './record-name';

export type CheckRefusal = 'not_waiting' | 'too_soon' | 'file_quota';

/** Whether a check that the customer asked for is waiting or under way. */
export function isCheckAsked(row: RequestRow): boolean {
  return (
    (row.control_state === 'requested' || row.control_state === 'checking') &&
    row.control_automatic === 0
  );
}

function nextCheckAt(row: RequestRow): number {
  return row.control_last_at === null ? 0 : row.control_last_at + CONTROL.spacingMs;
}

/** The customer asks us to look for their proof. Gives null when a check is now on its way. */
export async function requestCheck(
  ctx: Context,
  id: number,
  method: ControlMethod,
  /** Where it is: for a file or a tag one of the signed hosts, for a record one of its names. */
  place?: string,
): Promise<CheckRefusal | null> {
  return withRequest(ctx, id, (request) => askForCheck(request, method, place));
}

export async function askForCheck(
  request: LockedRequest,
  method: ControlMethod,
  place?: string,
): Promise<CheckRefusal | null> {
  const { row } = request;
  if (row.state !== 'awaiting_control' || row.run_number > 1 || !(await staysLive(request)))
    return 'not_waiting';
  if (isCheckAsked(row)) return null;
  if (nextCheckAt(row) > request.now) return 'too_soon';
  if (asksTheSite(method) && !(await takeFileCheck(request))) return 'file_quota';

  // The customer's own check replaces one of ours that is under way.
  await dropOwnLook(request);
  const isRecord = method === 'dns_txt';
  const host = isRecord ? recordHost(row) : (place ?? unprovenHosts(row)[0] ?? row.host);
  await request.update({
    control_state: 'requested',
    control_method: method,
    control_host: host,
    control_record: isRecord && place === shownRecordName(row) ? place : null,
    control_automatic: 0,
    staff_look: null,
    control_hint: null,
    control_first_miss: null,
  });
  await request.record('control_requested', { method, host });
  request.tx.signals.add('work');
  return null;
}

/** Frees the site from a look of ours that is under way. The caller ends its lease, by changing `control_state`. */
export async function dropOwnLook(request: LockedRequest): Promise<void> {
  const { control_state, control_method } = request.row;
  if (control_state !== 'checking') return;
  await (asksTheSite(control_method)
    ? releaseSiteAfterTraffic(request)
    : releaseSite(request, { traffic: false }));
}

/**
 * A look for a file or a tag reaches a site before anything is proven, so strangers must not be able to send many,
 * nor one of them use up them all. DNS checks are not counted, which always leaves the owner a way in.
 */
async function takeFileCheck(request: LockedRequest): Promise<boolean> {
  const { ctx } = request.tx;
  const { host, site, mailbox } = request.row;
  const limit = ctx.config.domain_daily_file_checks;
  return (
    (await takeQuota(
      request,
      dailyQuota(ctx, 'file-checks', `${site} ${inboxOf(mailbox)}`, Math.ceil(limit / 3)),
    )) && takeQuota(request, dailyQuota(ctx, 'file-checks', registeredDomain(host), limit))
  );
}

export function canRenewChallenge(ctx: Context, row: RequestRow, now: number): boolean {
  return (
    row.state === 'blocked' &&
    row.expires_at > now &&
    challengesOf(row).length <= ctx.config.fresh_challenge_limit
  );
}

/** Reopens a blocked request with a fresh challenge and three more checks. */
export async function renewChallenge(ctx: Context, id: number): Promise<boolean> {
  return withRequest(ctx, id, async (request) => {
    const { row } = request;
    // The second half of a double click.
    if (row.state === 'awaiting_control') return true;
    if (!canRenewChallenge(ctx, row, request.now) || !(await staysLive(request))) return false;
    await dropOwnLook(request);
    await request.move('awaiting_control', 'challenge_renewed', newChallenge(request));
    return true;
  });
}
