import type { Finding } from '../../core/assessment';
import type { Context } from '../context';
import { type RequestRow, requests } from '../requests/row';
import { dismissedAmong } from '../review/dismissals';
import { findingKey, savedReview } from '../review/reviews';
import type { Entry, Judge } from './entry';

export const AS_FOUND: Judge = ({ severity }) => severity;

/** By site, the newest check that has a review. */
export async function latestReviews(
  { db }: Context,
  names: string[],
): Promise<Map<string, number>> {
  const rows = await requests(db)
    .join('reviews', 'reviews.request_id', 'requests.id')
    .whereIn('site', names)
    .whereNotNull('control_verified_at')
    .whereNull('erased_at')
    .orderBy('id')
    .select<Pick<RequestRow, 'id' | 'site'>[]>('id', 'site');
  return new Map(rows.map(({ site, id }) => [site, id]));
}

/** Dismissals count as they do in a report. The latest review's ratings last while the evidence does. */
export async function judgeOf({ db }: Context, entry: Entry, reviewedId: number): Promise<Judge> {
  const byRun = entry.toJudge();
  const { decisions } = await savedReview(db, reviewedId);
  const dismissed = new Set<Finding>();
  const runs = await requests(db)
    .whereIn('id', [...byRun.keys()])
    .select('id', 'mailbox', 'site');
  for (const run of runs)
    for (const finding of await dismissedAmong(db, run, byRun.get(run.id) ?? []))
      dismissed.add(finding);
  return (finding) => {
    if (dismissed.has(finding)) return null;
    const decision = decisions[findingKey(finding)];
    return (decision?.action === 'rerate' && decision.severity) || finding.severity;
  };
}
