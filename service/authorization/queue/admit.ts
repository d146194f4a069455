import { asksTheSite, CONTROL } from '../../../plugin/contract/control';
import { type Profile, profileOf, signedMethod } from '../../../plugin/contract/profiles';
import { WorkerCallRefusal } from '../../../plugin/contract/refusals';
import {
  type Answer,
  type BasicRequest,
  type ExtendedRequest,
  type Grant,
  GRANT_VALID_MS,
} from '../../../plugin/contract/worker-routes';
import { SECOND } from '../../../runtime/time';
import { awaitsComparison } from '../control/name-servers';
import { isSecondLook } from '../control/record-name';
import type { Evidence } from '../intake/evidence';
import { eventsOf } from '../requests/events';
import { provenHosts } from '../requests/hosts';
import { demandLive } from '../requests/liveness';
import type { LockedRequest } from '../requests/locked-request';
import { isOpen } from '../requests/states';
import { isScheduled } from '../series/fresh-proof';
import { spendOnLookup } from './admit-lookup';
import { holdsControlLease, holdsScanLease } from './lease';

/** Only an extended call names the host. */
export type Admission = (BasicRequest<'admit'> & { host?: string }) | ExtendedRequest<'admit'>;

/** What was read for all the calls that are decided together. */
interface Known {
  evidence: Evidence | undefined;
  quietUntil: (site: string) => Promise<number>;
}

const LIVE = { ok: true, live: true } as const;

/** Decides on one request to a site, or throws the refusal. The caller stores an `http` grant. */
export async function decideAdmission(
  request: LockedRequest,
  call: Admission,
  known: Known,
): Promise<Answer<'admit'>> {
  demandAdmissibleState(request, call);
  await demandLive(request, known.evidence);
  const { row } = request;
  const isJob = row.state === 'running' || row.state === 'leased';
  const allowed = isJob ? provenHosts(row) : [row.control_host];
  if (!allowed.includes(call.host ?? row.host)) throw new WorkerCallRefusal('host_not_authorized');

  if (call.kind === 'control_probe') return LIVE;
  if (call.kind === 'control') return admitCheck(request, call, known);
  const profile = profileOf(row);
  if (profile === undefined) throw new WorkerCallRefusal('profile_unknown');
  if (call.kind === 'lookup') {
    const sequence = await spendOnLookup(request, call.lookup, profile);
    const http_remaining = profile.maxRequests - row.http_admitted;
    return { ...grant(sequence, sequence, profile.requestTimeoutMs), http_remaining };
  }
  return call.kind === 'probe' ? LIVE : admitHttp(request, call, profile, known);
}

function demandAdmissibleState(request: LockedRequest, call: Admission): void {
  const { row, now } = request;
  if (row.state === 'expired' || (isOpen(row.state) && row.expires_at <= now)) {
    throw new WorkerCallRefusal('job_expired');
  }
  if (row.state === 'cancelled') throw new WorkerCallRefusal('job_cancelled');
  // A scheduled look that misses the proof may ask whether the domain has lapsed.
  const isInLook = call.kind === 'lookup' && isScheduled(row) && row.state === 'awaiting_control';
  if (call.kind === 'control' || call.kind === 'control_probe' || isInLook) {
    const isOwnLook = row.state === 'blocked' && row.control_automatic === 1;
    if (row.state !== 'awaiting_control' && !isOwnLook)
      throw new WorkerCallRefusal('job_not_awaiting_control');
    if (!holdsControlLease(request, call)) throw new WorkerCallRefusal('lease_invalid_or_expired');
  } else {
    // Name servers are looked up before the start, which alone opens the way to the site.
    const isComparing = call.kind !== 'http' && row.state === 'leased' && awaitsComparison(row);
    if (row.state !== 'running' && !isComparing) throw new WorkerCallRefusal('job_not_running');
    if (!holdsScanLease(request, call)) throw new WorkerCallRefusal('lease_invalid_or_expired');
  }
  if (row.confirmed_at === null) throw new WorkerCallRefusal('recipient_unconfirmed');
}

async function admitHttp(
  request: LockedRequest,
  call: Admission,
  profile: Profile,
  known: Known,
): Promise<Grant> {
  const { row, now } = request;
  demandSpacing(row.last_admit_at, profile.spacingMs, now);
  if (row.http_admitted >= profile.maxRequests) throw new WorkerCallRefusal('budget_exhausted');
  if (row.http_admitted === 0) await demandQuiet(request, call, known);
  return grant(row.http_admitted + 1, profile.maxRequests, profile.requestTimeoutMs);
}

async function admitCheck(request: LockedRequest, call: Admission, known: Known): Promise<Grant> {
  const { row, now } = request;
  if (row.control_admitted === 1) return admitNextStep(request);
  if (!signedMethod(row, row.control_method)) throw new WorkerCallRefusal('profile_unknown');
  const isTraffic = asksTheSite(row.control_method);
  if (row.control_automatic === 1 || isSecondLook(row)) {
    if (isTraffic) await demandQuiet(request, call, known);
    await request.update({ control_admitted: 1, ...(isTraffic && { control_last_at: now }) });
    await request.record('control_admitted', {
      automatic: true,
      host: row.control_host,
      method: row.control_method,
    });
    return grant(1, 1, CONTROL.timeoutMs);
  }
  if (row.control_attempts >= CONTROL.maxChecks) throw new WorkerCallRefusal('budget_exhausted');
  demandSpacing(row.control_last_at, CONTROL.spacingMs, now);
  if (isTraffic) await demandQuiet(request, call, known);

  const sequence = row.control_attempts + 1;
  await request.update({ control_attempts: sequence, control_last_at: now, control_admitted: 1 });
  await request.record('control_admitted', {
    sequence,
    host: row.control_host,
    method: row.control_method,
  });
  return grant(sequence, CONTROL.maxChecks, CONTROL.timeoutMs);
}

/** Only the look for the tag is more than one request. Together they are one attempt. */
async function admitNextStep(request: LockedRequest): Promise<Grant> {
  const { row, now, tx } = request;
  const { control_method: method, control_host: host } = row;
  if (method !== 'meta_tag') throw new WorkerCallRefusal('already_admitted');
  const last = (await eventsOf(tx.db, row.id)).findLast(({ kind }) => kind === 'control_admitted');
  const step = Number(last?.detail.step ?? 1) + 1;
  if (step > CONTROL.tagRequests) throw new WorkerCallRefusal('budget_exhausted');
  demandSpacing(row.control_last_at, SECOND, now);
  await request.update({ control_last_at: now });
  await request.record('control_admitted', { step, host, method });
  // A worker takes only rising numbers, and the look's first was that of the attempt.
  const before = CONTROL.maxChecks;
  return grant(before + step, before + CONTROL.tagRequests, CONTROL.timeoutMs);
}

function demandSpacing(lastAt: number | null, spacingMs: number, now: number): void {
  if (lastAt === null) return;
  if (lastAt > now + spacingMs) throw new WorkerCallRefusal('clock_anomaly');
  demandTime(lastAt + spacingMs, spacingMs, now);
}

/** Keeps the pace across a check and a scan, or two jobs. The basic protocol paces each job alone. */
async function demandQuiet(
  { row, now }: LockedRequest,
  call: Admission,
  known: Known,
): Promise<void> {
  if (call.host !== undefined) demandTime(await known.quietUntil(row.site), SECOND, now);
}

function demandTime(earliest: number, longestWaitMs: number, now: number): void {
  if (earliest > now) {
    throw new WorkerCallRefusal('rate_wait', {
      retryAfterMs: Math.min(earliest - now, longestWaitMs),
    });
  }
}

function grant(sequence: number, budget: number, timeoutMs: number): Grant {
  return {
    ok: true,
    admitted: true,
    sequence,
    valid_ms: GRANT_VALID_MS,
    timeout_ms: timeoutMs,
    http_remaining: budget - sequence,
  };
}
