import { canonicalHash } from '../../../plugin/contract/hashing';
import { checkHeaderResult } from '../../../plugin/contract/header-result';
import { INTERRUPTED } from '../../../plugin/contract/obstacles';
import { profileOf } from '../../../plugin/contract/profiles';
import { WorkerCallRefusal } from '../../../plugin/contract/refusals';
import { checkSiteResult } from '../../../plugin/contract/site-result';
import {
  type BasicRequest,
  FAILURE_CATEGORY,
  type Receipt,
} from '../../../plugin/contract/worker-routes';
import type { Context } from '../../platform/context';
import { suspendIfReplaced } from '../control/suspension';
import { provenHosts } from '../requests/hosts';
import { demandLive } from '../requests/liveness';
import type { LockedRequest } from '../requests/locked-request';
import { requeue } from '../requests/timers';
import { withRequest } from '../requests/with-request';
import { storedSighting } from '../series/sightings';
import { withEarlierDomain } from './earlier-domain';
import { holdsScanLease, presents } from './lease';
import { type Findings, saveFindings, verdictOf } from './results';
import { releaseSite } from './site-lock';

const MAX_RESULT_DEPTH = 16;
/** Enough to tell a repeat from another receipt. Release 0.2.0 stored all 64. */
const HASH_DIGITS = 32;

type AnyReceipt = BasicRequest<'result'> | Receipt;

export interface EndedScan {
  outcome: string;
  durationMs: number;
}

/** Null if the receipt ended no scan: it was a repeat, or its job had not started. */
export async function recordReceipt(ctx: Context, receipt: AnyReceipt): Promise<EndedScan | null> {
  demandWellFormed(ctx, receipt);
  const record = async (request: LockedRequest): Promise<EndedScan | null> => {
    const isNew = await applyReceipt(request, receipt);
    const { row, now } = request;
    if (!isNew || row.state === 'queued') return null;
    return { outcome: row.state, durationMs: now - (row.started_at ?? now) };
  };
  return withRequest(ctx, receipt.id, record, {
    missing: () => new WorkerCallRefusal('job_not_found'),
  });
}

export function demandWellFormed(ctx: Context, receipt: AnyReceipt): void {
  const { outcome, result, error, checker_revision } = receipt;
  if (checker_revision !== (ctx.config.expected_checker_revision ?? checker_revision)) {
    throw new WorkerCallRefusal('checker_revision_mismatch');
  }
  if (outcome === 'failed') {
    if (result !== null || !FAILURE_CATEGORY.test(error))
      throw new WorkerCallRefusal('failure_receipt_invalid');
  } else if (!isObject(result) || Array.isArray(result) || error !== '' || !isShallow(result)) {
    throw new WorkerCallRefusal('result_invalid');
  }
}

/** Says whether the receipt changed anything, or throws why it cannot be taken. */
export async function applyReceipt(request: LockedRequest, receipt: AnyReceipt): Promise<boolean> {
  const { row } = request;
  const extended = 'obstacle' in receipt;
  const interrupted = extended && receipt.error === INTERRUPTED;
  const receipt_hash = canonicalHash(receipt).slice(0, HASH_DIGITS);

  if (row.state === 'completed' || row.state === 'failed') {
    if (!row.receipt_hash?.startsWith(receipt_hash))
      throw new WorkerCallRefusal('receipt_conflict');
    return false;
  }
  if (row.state === 'cancelled' || row.state === 'expired') {
    throw new WorkerCallRefusal('job_permanently_rejected');
  }
  if (row.state === 'failed_unknown') {
    if (!extended || !presents(row, row.lease_hash, receipt))
      throw new WorkerCallRefusal('job_permanently_rejected');
    if (interrupted) return false;
    // A late receipt is welcome until a report has said that the outcome is unknown.
    if (row.reported_at !== null || row.findings_cleared_at !== null)
      throw new WorkerCallRefusal('job_permanently_rejected');
  } else if (interrupted && row.state === 'leased' && holdsScanLease(request, receipt)) {
    await releaseSite(request, { traffic: false });
    await requeue(request);
    return true;
  } else if (row.state !== 'running' || !holdsScanLease(request, receipt)) {
    throw new WorkerCallRefusal('lease_invalid_or_expired');
  }
  await demandLive(request);

  const result = receipt.outcome === 'completed' ? await checkedResult(request, receipt) : null;
  const obstacle = extended ? receipt.obstacle : null;
  const { checker_revision } = receipt;
  // No scan is made unless the look before it got the proof for an answer.
  const sighting = extended && receipt.sighting ? storedSighting(receipt.sighting, true) : null;
  await saveFindings(request.tx.db, row.id, { result, obstacle, checker_revision, sighting });
  await releaseSite(request, { traffic: row.http_admitted > 0 });
  await request.move(
    interrupted ? 'failed_unknown' : receipt.outcome,
    'finished',
    { receipt_hash, verdict: verdictOf(result), error_code: receipt.error || null },
    { checker_revision },
  );
  await suspendIfReplaced(request);
  // An interrupted one keeps its lease, for a receipt that comes late.
  if (!interrupted) await request.fold();
  return true;
}

async function checkedResult(
  request: LockedRequest,
  receipt: AnyReceipt,
): Promise<Findings['result']> {
  const { row, tx } = request;
  if (row.http_admitted === 0) throw new WorkerCallRefusal('no_admission');
  if (profileOf(row)?.scan !== 'header') {
    const result = checkSiteResult(receipt.result as object, {
      target: row.target,
      hosts: provenHosts(row),
      profile: row.profile,
    });
    // A report takes "no obstacle" to mean that the homepage was read.
    const isExplained = 'obstacle' in receipt && receipt.obstacle !== null;
    if (!isExplained && Math.floor((result.http_status ?? 0) / 100) !== 2)
      throw new WorkerCallRefusal('result_semantics_invalid');
    return withEarlierDomain(request, result);
  }
  const rulesAsOf = tx.ctx.config.expected_rules_as_of;
  return checkHeaderResult(receipt.result as object, { target: row.target, rulesAsOf });
}

function isObject(value: unknown): value is object {
  return typeof value === 'object' && value !== null;
}

function isShallow(value: unknown, depth = MAX_RESULT_DEPTH): boolean {
  return (
    !isObject(value) ||
    (depth > 0 && Object.values(value).every((inner) => isShallow(inner, depth - 1)))
  );
}
