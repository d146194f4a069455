import { hostOf, parseTarget } from '../../../core/target';
import { sha256 } from '../../../plugin/contract/hashing';
import type { ScanObstacle } from '../../../plugin/contract/obstacles';
import { profileOf } from '../../../plugin/contract/profiles';
import { mintLink } from '../links/links';
import type { Context } from '../../platform/context';
import { startWatching } from '../control/watch';
import { setupToken } from '../intake/confirm';
import { evidenceOf, signedColumnsOf } from '../intake/evidence';
import { createRequest } from '../requests/create';
import { unprovenHosts } from '../requests/hosts';
import { isLive } from '../requests/liveness';
import type { LockedRequest } from '../requests/locked-request';
import type { RequestRow } from '../../platform/tables/requests';
import { isOpen } from '../requests/states';
import { withRequest } from '../requests/with-request';
import { mayTryAgain, noteRetry } from '../series/runs';
import { findingsOf } from './results';

// A job never starts twice. Another try is a new request under the same signature and proof.

export function redirectedTo(obstacle: ScanObstacle | null): string | null {
  const destination = parseTarget(
    obstacle?.reason === 'redirect_other_host' ? obstacle.detail : '',
  );
  return destination.ok ? destination.target : null;
}

/** Null unless the scan is known to have been turned away, and the customer may ask for another. */
export function retryOffer(
  ctx: Context,
  row: RequestRow,
  obstacle: ScanObstacle | null,
  now: number,
): { hostToProve: string | null } | null {
  const isKnown = obstacle !== null && (row.state === 'completed' || row.state === 'failed');
  const isAllowed =
    profileOf(row)?.allowsTries === true &&
    row.run_number === 1 &&
    row.try_number <= ctx.config.retry_limit;
  const stands =
    row.revoked_at === null &&
    row.stopped_at === null &&
    row.proof_voided_at === null &&
    row.retried_as === null &&
    row.expires_at > now;
  if (!isKnown || !isAllowed || !stands) return null;
  if (obstacle.reason !== 'redirect_other_host') return { hostToProve: null };
  const destination = redirectedTo(obstacle);
  const hostToProve = unprovenHosts(row).find(
    (host) => destination !== null && host === hostOf(destination),
  );
  return hostToProve === undefined ? null : { hostToProve };
}

export async function tryAgain(ctx: Context, id: number): Promise<boolean> {
  return withRequest(ctx, id, async (request) => {
    const { row, now, tx } = request;
    // The second half of a double click.
    if (row.retried_as !== null || (row.retry_of !== null && isOpen(row.state))) return true;
    const offer = retryOffer(ctx, row, (await findingsOf(tx.db, id))?.obstacle ?? null, now);
    const evidence = await evidenceOf(tx.db, row);
    if (offer === null || evidence === undefined || !(await isLive(request))) return false;
    if (!(await mayTryAgain(request))) return false;

    const { profile, referrer, language } = row;
    const lineage = {
      retry_of: id,
      series_id: row.series_id,
      routine: row.routine,
      try_number: row.try_number + 1,
      intake_key: sha256(`retry|${row.identity}`),
    };
    const columns = {
      ...signedColumnsOf(row),
      ...lineage,
      profile,
      referrer,
      language,
      created_at: now,
      confirm_by: row.expires_at,
    };
    const retry = await createRequest(tx, columns, evidence);
    await noteRetry(retry);
    await carryOver(row, retry, offer.hostToProve === null);
    await request.update({ retried_as: retry.row.id });
    await request.record('retried', { as: retry.row.id });
    return true;
  });
}

async function carryOver(
  earlier: RequestRow,
  retry: LockedRequest,
  isProven: boolean,
): Promise<void> {
  const {
    confirmed_at,
    challenges,
    proven_hosts,
    control_method,
    control_verified_at,
    control_evidence,
  } = earlier;
  const kept = { kept_from: earlier.id };
  await retry.move(
    'awaiting_control',
    'confirmed',
    { confirmed_at, challenges, proven_hosts, ...startWatching(retry) },
    kept,
  );
  if (isProven) {
    await retry.move(
      'queued',
      'control_verified',
      { control_method, control_verified_at, control_evidence },
      kept,
    );
  } else {
    await mintLink(retry, 'setup', setupToken(retry.tx.ctx, retry.row));
  }
}
