import { baselineOf, followSite } from '../../../core/site-change';
import type { Checked } from '../../../core/changes';
import { profileOf } from '../../../plugin/contract/profiles';
import { isSiteResult } from '../../../plugin/contract/result-kind';
import type { Suspension } from '../../../plugin/contract/series';
import { HOUR } from '../../../runtime/time';
import type { Transaction } from '../../platform/context/transaction';
import { journal } from '../../platform/journal/record';
import { addMailOnce, latestMail } from '../../platform/outbox/outbox';
import { type RequestRow, requests } from '../../platform/tables/requests';
import { findingsIfSound } from '../queue/results';
import { releaseSiteAfterTraffic } from '../queue/site-lock';
import { LockedRequest } from '../requests/locked-request';
import { enqueueMail } from '../requests/mail';
import { findRequest } from '../requests/row';
import { isOpen } from '../requests/states';
import { changeSeries, lockSeries } from '../series/change';
import { skipRun } from '../series/fresh-proof';
import { seriesOf } from '../series/row';

/** A provider that renames its servers suspends many reviews in one day. The agency gets few mails for that. */
const BETWEEN_MAILS_MS = HOUR;
/** How many checks in a row may have failed to read the site. */
const MAX_LOOKED_BACK = 40;

/** Whether the request rests on a review that a change of the domain or of the site suspends. */
export function isKeptReview(row: RequestRow): boolean {
  return (
    row.control_method === 'manual_review' &&
    row.series_id !== null &&
    profileOf(row)?.keepsReview === true
  );
}

interface Cause {
  reason: Suspension;
  /** The name servers that were found, separated by spaces. */
  servers?: string;
  /** When it first happened, if a restore has undone it. A later review stands, and nobody is told again. */
  replayed?: number;
}

/** Pauses a series that rests on a review, and ends its run under way. */
export async function suspendReview(tx: Transaction, id: number, cause: Cause): Promise<void> {
  const { reason, servers, replayed } = cause;
  const seen = await seriesOf(tx.db, { series_id: id });
  const latest = seen && (await LockedRequest.lockOnce(tx, seen.latest_id));
  const series = await lockSeries(tx, id);
  if (!latest || series?.ended_at !== null || series.review_until === null) return;
  if ((series.proof_seen_at ?? 0) > (replayed ?? Infinity)) return;

  const { now } = latest;
  await changeSeries(tx, series, {
    review_until: null,
    proof_lost_at: series.proof_lost_at ?? replayed ?? now,
    suspension: reason,
    changed_servers: servers ?? null,
    ...(reason === 'site_changed' &&
      !isOpen(latest.row.state) && { earliest_at: series.next_run_at ?? series.ends_at }),
  });
  const run = (await LockedRequest.lockOnce(tx, series.latest_id)) ?? latest;
  await run.record('review_suspended', { reason });
  if (isOpen(run.row.state) && run.row.control_method === 'manual_review') {
    await releaseSiteAfterTraffic(run);
    await skipRun(run, 'proof_vanished');
  }
  if (replayed !== undefined) return;

  // A backup may be older than the run, but never than the signed request.
  const signed = (await findRequest(tx.db, id)) ?? run.row;
  journal({ tx, row: signed, now }, 'review_suspended', { reason });
  await enqueueMail(run, 'proof_lost');
  await tellAgency(tx, now);
}

async function tellAgency(tx: Transaction, now: number): Promise<void> {
  const mail = { recipient: 'staff', kind: 'reviews_suspended' } as const;
  const last = await latestMail(tx.db, mail);
  if (last?.state === 'pending') return;
  const dueAt = Math.max(now, (last?.handed_at ?? -Infinity) + BETWEEN_MAILS_MS);
  await addMailOnce(tx, mail, now, `reviews_suspended after ${last?.id ?? 0}`, dueAt);
}

/**
 * After a scan, applies the rule of `site-changed`. A review vouches for the site as it was last
 * read before, or else as it is first read, and follows its gradual changes from there.
 */
export async function suspendIfReplaced(run: LockedRequest): Promise<void> {
  const { tx, row } = run;
  if (!isKeptReview(row) || row.state !== 'completed') return;
  const series = await seriesOf(tx.db, row);
  // A late receipt may be older than the present review.
  if (!series?.review_until || (row.started_at ?? 0) < (series.proof_seen_at ?? 0)) return;
  const checked = await pageIn(tx, row.id);
  if (baselineOf(row.id, checked) === null || checked === null) return;

  let before = null;
  for (const id of await earlierChecks(run, series.review_site_id)) {
    before = baselineOf(id, await pageIn(tx, id));
    if (before !== null) break;
  }
  const { change, baseline } = followSite(before, row.id, checked, []);
  if (change) return suspendReview(tx, series.request_id, { reason: 'site_changed' });
  const locked = await lockSeries(tx, series.request_id);
  if (locked) await changeSeries(tx, locked, { review_site_id: baseline?.id ?? null });
}

/** The one that shows the reviewed site, then the contact's others, newest first. */
async function earlierChecks({ tx, row }: LockedRequest, known: number | null): Promise<number[]> {
  const { id, mailbox, site } = row;
  const others = await requests(tx.db)
    .where({ mailbox, site, state: 'completed', findings_cleared_at: null })
    .where('id', '<', id)
    .orderBy('id', 'desc')
    .limit(MAX_LOOKED_BACK)
    .pluck('id');
  return known === null ? others : [known, ...others];
}

async function pageIn({ db, ctx }: Transaction, id: number): Promise<Checked | null> {
  const scan = await findingsIfSound(ctx.log, db, id);
  if (!scan || scan.obstacle !== null || !isSiteResult(scan.result)) return null;
  return { ...scan.result.assessment, advisories: null };
}
