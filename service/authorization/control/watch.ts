import { profileOf } from '../../../plugin/contract/profiles';
import { DAY, HOUR, MINUTE } from '../../../runtime/time';
import { enqueueMail } from '../requests/mail';
import type { LockedRequest } from '../requests/locked-request';
import type { RequestRow } from '../../platform/tables/requests';
import { needsReminder } from './same-site';

// Where the Target Summary says so, we look for the DNS record unasked, and remind the customer.

const WATCH_MS = 7 * DAY;
/** Not sooner: a resolver remembers "no such record", which would spoil the customer's own first try. */
const FIRST_LOOK_MS = 5 * MINUTE;
const LONGEST_GAP_MS = 6 * HOUR;
/** Counted from the confirmation, so that fresh challenges bring no more of them. */
const REMINDERS_AFTER_MS = [DAY, 5 * DAY];

export function startWatching({ row, now }: LockedRequest): Partial<RequestRow> {
  if (!profileOf(row)?.looksUnasked) return {};
  return { challenged_at: now, look_at: now + FIRST_LOOK_MS, remind_at: nextReminder(row, now) };
}

/** Each gap is as long as the wait so far. Null when the week is over. */
export function nextLook({ challenged_at }: RequestRow, now: number): number | null {
  const began = challenged_at ?? 0;
  const next = now + Math.min(Math.max(now - began, FIRST_LOOK_MS), LONGEST_GAP_MS);
  return next < began + WATCH_MS ? next : null;
}

export function isWatchOver({ challenged_at }: RequestRow, now: number): boolean {
  return now >= (challenged_at ?? 0) + WATCH_MS;
}

export async function remind(request: LockedRequest): Promise<void> {
  await request.update({ remind_at: nextReminder(request.row, request.now) });
  if (await needsReminder(request.tx.db, request.row)) await enqueueMail(request, 'reminder');
}

function nextReminder(row: RequestRow, now: number): number | null {
  if (row.retry_of !== null) return null;
  const times = REMINDERS_AFTER_MS.map((after) => (row.confirmed_at ?? now) + after);
  return times.find((time) => time > now) ?? null;
}
