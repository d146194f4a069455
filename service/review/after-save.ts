import type { LockedRequest } from '../requests/locked-request';

/** What follows from a review's decisions. Dismissals reach the later checks of the same site too. */
const FOLLOWERS: ((request: LockedRequest) => Promise<void>)[] = [];

/** Runs in the transaction that saves the review, which a preview rolls back. */
export async function afterReviewSaved(request: LockedRequest): Promise<void> {
  for (const follow of FOLLOWERS) await follow(request);
}
