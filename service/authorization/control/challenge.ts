import { randomHex } from '../../../plugin/contract/hashing';
import type { LockedRequest } from '../requests/locked-request';
import type { RequestRow } from '../../platform/tables/requests';
import { startWatching } from './watch';

/** Newest first. All stay good: the customer may have published any of them. */
export function challengesOf(row: RequestRow): string[] {
  return row.challenges?.split(' ') ?? [];
}

/** The changes that give a request a new challenge, with all its attempts. */
export function newChallenge(request: LockedRequest): Partial<RequestRow> {
  const challenges = [randomHex(64), ...challengesOf(request.row)].join(' ');
  return {
    challenges,
    control_attempts: 0,
    control_hint: null,
    control_first_miss: null,
    ...startWatching(request),
  };
}

/** The newest challenge, which is the one to publish. */
export function codeOf(row: RequestRow): string {
  return challengesOf(row)[0] ?? '';
}
