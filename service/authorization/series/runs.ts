import { asksTheSite, type ControlMethod } from '../../../plugin/contract/control';
import { type ProfileId, PROFILES, signedMethod } from '../../../plugin/contract/profiles';
import { DAY, HOUR, isoTime, SECOND } from '../../../runtime/time';
import { dailyQuota, takeQuota } from '../requests/quota';
import type { Context } from '../../platform/context';
import type { Transaction } from '../../platform/context/transaction';
import { evidenceOf, evidenceReadsBack, signedColumnsOf } from '../intake/evidence';
import { cancel } from '../requests/cancel';
import { createRequest } from '../requests/create';
import { recordHost } from '../requests/hosts';
import { LockedRequest } from '../requests/locked-request';
import { isOpen } from '../requests/states';
import { withRequest } from '../requests/with-request';
import { changeSeries, lockSeries } from './change';
import { endSeries } from './end';
import { findRequest } from '../requests/row';
import { stateOf } from './row';
import type { SeriesRow } from '../../platform/tables/series';
import { toJson } from '../../platform/tables/columns';

const LOOKS_A_DAY = 5;
/** One that no worker has made by then lapses, so it cannot hold up the regular checks. */
export const FURTHER_CHECK_LASTS_MS = HOUR;

/**
 * Makes the next run, which first needs its proof. The signed request and the series are locked, and
 * no run is open. If what was signed no longer reads back, it ends the series instead.
 * With `askedBy` it is a further check, which leaves the schedule as it is.
 */
export async function startRun(
  signed: LockedRequest,
  series: SeriesRow,
  asked?: ControlMethod,
  askedBy?: string,
): Promise<LockedRequest | undefined> {
  const { tx, row, now } = signed;
  const evidence = await evidenceOf(tx.db, row);
  if (!evidence || row.revoked_at !== null || !(await evidenceReadsBack(tx.db, row, evidence))) {
    await endSeries(tx, row.id, 'authorization_changed');
    return undefined;
  }
  const reviewUntil = (series.review_until ?? 0) > now ? series.review_until : null;
  const isFurther = askedBy !== undefined;
  const lifetime = isFurther
    ? FURTHER_CHECK_LASTS_MS
    : PROFILES[row.profile as ProfileId].authorizationDays * DAY;
  const ends = Math.min(now + lifetime, series.ends_at, reviewUntil ?? Infinity);
  const expires_at = Math.floor(ends / SECOND) * SECOND;
  const run_number = series.runs + 1;
  const run = await createRequest(
    tx,
    {
      ...signedColumnsOf(row),
      expires_at,
      series_id: row.id,
      run_number,
      routine: 1,
      further: isFurther ? 1 : 0,
      intake_key: `${row.id}.${run_number}`,
      profile: row.profile,
      language: row.language,
      created_at: now,
      confirm_by: expires_at,
    },
    evidence,
  );
  if (isFurther) await run.record('further_check_asked', { by: askedBy });
  await changeSeries(tx, series, {
    runs: run_number,
    latest_id: run.row.id,
    next_run_at: null,
    regular_at: series.next_run_at,
  });
  await closeIfBlocked(tx, series.latest_id);

  // A look for a file or a tag is a request to the site, so once that is gone a person must ask for one.
  const expected = series.proof_lost_at === null || isFurther ? series.proof_method : null;
  const method = signedMethod(row, asked ?? expected) ?? 'dns_txt';
  await run.move(
    'awaiting_control',
    'confirmed',
    {
      confirmed_at: row.confirmed_at,
      challenges: series.challenges,
      control_method: method,
      control_host: method === 'dns_txt' ? recordHost(row) : (fileHosts(series)[0] ?? row.host),
      control_automatic: 1,
      // Someone is waiting for it, so it goes before the looks of the schedule.
      look_at: isFurther ? row.created_at : now,
    },
    { kept_from: row.id },
  );
  if (reviewUntil !== null) await standOnReview(run, series, reviewUntil);
  tx.signals.add('work');
  return run;
}

/** The hosts on each of which the file or the tag was last seen. */
export function fileHosts({ proof_method, proof_hosts }: SeriesRow): string[] {
  return asksTheSite(proof_method) ? (proof_hosts?.split(' ') ?? []) : [];
}

/** A further try of the first check could otherwise be reopened beside the new run. */
async function closeIfBlocked(tx: Transaction, id: number): Promise<void> {
  if ((await findRequest(tx.db, id))?.state !== 'blocked') return;
  const earlier = await LockedRequest.lock(tx, id);
  if (earlier?.row.state === 'blocked') await cancel(earlier, 'authorization_changed');
}

async function standOnReview(run: LockedRequest, series: SeriesRow, until: number): Promise<void> {
  const method = 'manual_review';
  const kept = { method, kept_from: series.proven_by, valid_until: isoTime(until) };
  await run.move(
    'queued',
    'control_verified',
    {
      control_method: method,
      control_host: null,
      control_verified_at: run.now,
      control_evidence: toJson(kept),
      proven_hosts: series.proof_hosts,
    },
    kept,
  );
}

/** The run that may end a pause: the one under way, or a new one. Undefined unless it is paused. */
export async function runAfterPause(
  tx: Transaction,
  id: number,
  asked?: ControlMethod,
): Promise<LockedRequest | undefined> {
  const signed = await LockedRequest.lock(tx, id);
  const series = await lockSeries(tx, id);
  if (!signed || !series || stateOf(series, signed.now) !== 'paused') return undefined;
  const latest = await LockedRequest.lock(tx, series.latest_id);
  return latest && isOpen(latest.row.state) ? latest : startRun(signed, series, asked);
}

/** The customer says that the proof is back. False if they have asked too often today. */
export async function lookAgain(ctx: Context, id: number, method: ControlMethod): Promise<boolean> {
  return withRequest(ctx, id, async (signed) => {
    const quota = dailyQuota(ctx, 'looks', signed.row.identity, LOOKS_A_DAY);
    if (!(await takeQuota(signed, quota))) return false;
    await runAfterPause(signed.tx, id, method);
    return true;
  });
}

/** Lets a further try of the first check take that check's place. False once the series has moved on. */
export async function mayTryAgain({ tx, row, now }: LockedRequest): Promise<boolean> {
  if (row.series_id === null) return true;
  const series = await lockSeries(tx, row.series_id);
  return series?.latest_id === row.id && stateOf(series, now) === 'active';
}

export async function noteRetry({ tx, row }: LockedRequest): Promise<void> {
  const series = row.series_id === null ? undefined : await lockSeries(tx, row.series_id);
  if (series) await changeSeries(tx, series, { latest_id: row.id, next_run_at: null });
}
