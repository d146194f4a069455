import { asksTheSite } from '../../../plugin/contract/control';
import { isOwnFault } from '../../../plugin/contract/obstacles';
import type { State } from '../../../plugin/contract/requests';
import { DAYS_BETWEEN_RUNS, SERIES_LIMITS } from '../../../plugin/contract/series';
import { DAY } from '../../../runtime/time';
import { enqueueMail } from '../requests/mail';
import type { LockedRequest } from '../requests/locked-request';
import { isOpen, isScanned } from '../requests/states';
import { changeSeries, lockSeries } from './change';
import { endSeries, isWithdrawal } from './end';
import { seriesOfContact } from './renewals';
import type { SeriesRow } from '../../platform/tables/series';
import { requests } from '../../platform/tables/requests';
import { nextSlot } from './slots';

/** Keeps a series in step with its latest run, in the transaction that moved the run. */
export async function followRun(run: LockedRequest, from: State): Promise<void> {
  const { tx, row } = run;
  const wasUnproven = from === 'awaiting_control' || from === 'blocked';
  if (row.series_id === null || (isOpen(row.state) && !wasUnproven)) return;
  const series = await lockSeries(tx, row.series_id);
  if (series?.ended_at !== null || series.latest_id !== row.id) return;

  if (row.state === 'queued') await noteProof(run, series);
  else if (isOpen(row.state)) await changeSeries(tx, series, { next_run_at: null });
  else if (isWithdrawal(row.error_code) && row.state === 'cancelled')
    await endSeries(tx, row.series_id, row.error_code);
  else if (series.started_at === null) {
    // A blocked request can still be reopened.
    if (row.state !== 'blocked') await endSeries(tx, row.series_id, 'never_started');
  } else if (row.state === 'cancelled') await endSeries(tx, row.series_id, 'authorization_changed');
  else await planNext(run, series);
}

async function noteProof(run: LockedRequest, series: SeriesRow): Promise<void> {
  const { tx, row, now } = run;
  const evidence = requests.read(row, 'control_evidence') ?? {};
  const isFirst = series.started_at === null;
  // A further try carries its proof over, and must not make a review begin anew.
  const isCarried = row.retry_of !== null && row.control_verified_at === series.proof_seen_at;
  const isNew = evidence.kept_from === undefined && !isCarried;
  const notice = Math.min(SERIES_LIMITS.reminderDays * DAY, Math.floor((series.ends_at - now) / 2));
  await changeSeries(tx, series, {
    next_run_at: null,
    ...(isFirst && { started_at: now, remind_at: series.ends_at - notice }),
    ...(isNew && {
      challenges: row.challenges,
      proof_method: row.control_method,
      proof_hosts: row.proven_hosts,
      proven_by: row.id,
      proof_seen_at: row.control_verified_at,
      review_until:
        typeof evidence.valid_until === 'string' ? Date.parse(evidence.valid_until) : null,
      review_servers: null,
      review_site_id: null,
      suspension: null,
      changed_servers: null,
      proof_lost_at: null,
    }),
  });
  if (!isFirst) return;
  // An earlier signature that still waits for its proof would otherwise take over from this one.
  const replaced = (await seriesOfContact(run)).filter(
    ({ request_id, started_at, ended_at }) =>
      ended_at === null &&
      (started_at === null ? request_id < series.request_id : request_id !== series.request_id),
  );
  for (const { request_id } of replaced)
    await endSeries(tx, request_id, 'renewed', { renewed_as: series.request_id });
}

async function planNext(run: LockedRequest, series: SeriesRow): Promise<void> {
  const { tx, row, now } = run;
  const next = nextRunAt(run, series);
  const isLost = row.state === 'expired' && row.error_code === 'proof_vanished';
  const pausedBetween =
    isLost && row.further === 1 && (series.proof_lost_at ?? now) >= row.created_at;
  await changeSeries(tx, series, {
    next_run_at: next < series.ends_at ? next : null,
    ...(isScanned(row.state) && !isOwnFault(row.error_code) && { last_scan_id: row.id }),
    ...(isLost && { proof_lost_at: series.proof_lost_at ?? now }),
    // Otherwise the run that ends this pause would be a second regular check in one period.
    ...(pausedBetween && { earliest_at: Math.min(next, series.ends_at) }),
  });
  if (isLost && series.proof_lost_at === null) await enqueueMail(run, 'proof_lost');
}

function nextRunAt({ row, now }: LockedRequest, series: SeriesRow): number {
  const after = (time: number, days = DAYS_BETWEEN_RUNS[series.frequency]): number =>
    nextSlot(series.request_id, time, days);
  if (row.further === 1) return series.regular_at ?? Infinity;
  // Whatever came of a scan that was started, it is not repeated.
  if (row.started_at !== null) return after(row.started_at);
  if (now < (series.earliest_at ?? 0)) return series.earliest_at ?? now;
  if (row.error_code === 'proof_stale' || row.error_code === 'authorization_expired') return now;
  // Asking the DNS again costs the site nothing, so that does not wait for a week or a month.
  const wasUnanswered = row.error_code === 'proof_unchecked' || isOwnFault(row.error_code);
  const leftSiteAlone = !asksTheSite(row.control_method) || row.error_code === 'resolver_failed';
  return wasUnanswered && leftSiteAlone ? after(now, 1) : after(now);
}
