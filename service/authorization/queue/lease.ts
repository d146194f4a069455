import { randomHex, sameDigest, sha256 } from '../../../plugin/contract/hashing';
import type { JobRef } from '../../../plugin/contract/worker-routes';
import { SECOND } from '../../../runtime/time';
import type { LockedRequest } from '../requests/locked-request';
import type { RequestRow } from '../../platform/tables/requests';
import { holdSite, type SiteUse } from './site-lock';

export const SCAN_LEASE_MS = 300 * SECOND;
export const CONTROL_LEASE_MS = 120 * SECOND;

export interface Lease {
  hash: string;
  until: number;
  /** What a claim's answer says of it. */
  wire: JobRef & { target: string; expires_at: number; lease_until: number };
}

/** Holds the request's site from now on, but never past the authorization. Gives the end. */
export async function holdFor(
  request: LockedRequest,
  durationMs: number,
  use: SiteUse,
): Promise<number> {
  const until = Math.min(request.now + durationMs, request.row.expires_at);
  await holdSite(request, until, use);
  return until;
}

export async function grantLease(
  request: LockedRequest,
  durationMs: number,
  use: SiteUse,
): Promise<Lease> {
  const { id, target, scope_hash, expires_at } = request.row;
  const lease = randomHex(64);
  const until = await holdFor(request, durationMs, use);
  const times = {
    expires_at: Math.floor(expires_at / SECOND),
    lease_until: Math.floor(until / SECOND),
  };
  return { hash: sha256(lease), until, wire: { id, target, scope_hash, lease, ...times } };
}

/** Whether the caller was given this lease, lapsed or not. */
export function presents(row: RequestRow, leaseHash: string | null, ref: JobRef): boolean {
  return (
    leaseHash !== null &&
    sameDigest(leaseHash, sha256(ref.lease)) &&
    row.scope_hash === ref.scope_hash
  );
}

export function holdsScanLease({ row, now }: LockedRequest, ref: JobRef): boolean {
  return presents(row, row.lease_hash, ref) && (row.lease_until ?? 0) > now;
}

export function holdsControlLease({ row, now }: LockedRequest, ref: JobRef): boolean {
  return (
    row.control_state === 'checking' &&
    presents(row, row.control_lease_hash, ref) &&
    (row.control_lease_until ?? 0) > now
  );
}
