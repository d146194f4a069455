import type { Knex } from 'knex';
import { HOLD, type Hold } from '../../../plugin/contract/holds';
import { DAY, isoTime } from '../../../runtime/time';
import { attachFiles } from '../../results/drafts/attach';
import type { DraftRef } from '../../results/drafts/drafts';
import { filesOf, shownFile } from '../../results/drafts/files';
import type { Owner } from '../../platform/tables/drafts';
import { journal } from '../../platform/journal/record';
import { ActionRefusal } from '../../platform/refusal';
import type { LockedRequest } from '../../authorization/requests/locked-request';
import { requests } from '../../platform/tables/requests';
import { type HoldRow, holds } from '../../platform/tables/holds';
import { keepCareReportsWith } from '../../results/month/keeping';
import { phrased } from '../../platform/language/phrased';

export const GRACE_MS = HOLD.graceDays * DAY;

/** Newest first. */
export async function findHolds(
  db: Knex,
  now: number,
  filter: { requestId?: number; protecting?: boolean; before?: number; limit?: number },
): Promise<Hold[]> {
  const query = holds(db).join('requests', 'requests.id', 'request_id').orderBy('holds.id', 'desc');
  if (filter.requestId !== undefined) void query.where({ request_id: filter.requestId });
  if (filter.protecting) void query.where('protected_until', '>', now);
  if (filter.before !== undefined) void query.where('holds.id', '<', filter.before);
  if (filter.limit !== undefined) void query.limit(filter.limit);
  const rows = await query.select<(HoldRow & { target: string })[]>('holds.*', 'target');
  const attached = await filesOf(
    db,
    rows.map(({ id }): Owner => `hold:${id}`),
  );
  return rows.map((row) => ({
    id: row.request_id,
    hold_id: row.id,
    target: row.target,
    purpose: row.purpose,
    status: statusOf(row, now),
    placed_by: row.placed_by,
    placed_at: isoTime(row.placed_at),
    expires_at: isoTime(row.expires_at),
    released_by: row.released_by,
    released_at: isoTime(row.released_at),
    protected_until: isoTime(row.protected_until),
    releasable: row.released_at === null && row.protected_until > now,
    files: attached.filter(({ owner }) => owner === `hold:${row.id}`).map(shownFile),
  }));
}

export async function latestHold({ tx, row, now }: LockedRequest): Promise<Hold | undefined> {
  return (await findHolds(tx.db, now, { requestId: row.id, limit: 1 }))[0];
}

function statusOf(row: HoldRow, now: number): Hold['status'] {
  if (row.protected_until <= now) return 'ended';
  return row.released_at === null && row.expires_at > now ? 'active' : 'grace';
}

interface HoldLength {
  days?: number | undefined;
  /** An instant. */
  expires_at?: string | undefined;
}

function endOf({ days, expires_at }: HoldLength, now: number): number {
  if (days !== undefined && expires_at === undefined) {
    if (Number.isInteger(days) && days >= 1 && days <= HOLD.maxDays) return now + days * DAY;
    throw new ActionRefusal(
      'days_invalid',
      phrased('refusal.hold_lasts_whole', { maxDays: HOLD.maxDays }),
      'days',
    );
  }
  const end = Date.parse(expires_at ?? '');
  if (days === undefined && end > now && end <= now + HOLD.maxDays * DAY) return end;
  throw new ActionRefusal(
    'expiry_invalid',
    phrased('refusal.hold_needs_one', { maxDays: HOLD.maxDays }),
    'expires_at',
  );
}

export async function placeHold(
  request: LockedRequest,
  typed: HoldLength & { purpose: string },
  by: string,
  draft?: DraftRef,
): Promise<Hold> {
  const { row, now } = request;
  const purpose = typed.purpose.replace(/[\s\p{Cc}]+/gu, ' ').trim();
  const { length } = Array.from(purpose);
  if (length < HOLD.minPurpose || length > HOLD.maxPurpose) {
    const message = phrased('refusal.state_purpose_characters', {
      minPurpose: HOLD.minPurpose,
      maxPurpose: HOLD.maxPurpose,
      length,
    });
    throw new ActionRefusal('purpose_invalid', message, 'purpose');
  }
  const end = endOf(typed, now);
  const earlier = await latestHold(request);
  if (earlier?.releasable) {
    throw new ActionRefusal(
      'already_held',
      phrased('refusal.request_already_hold', { id: row.id, placed_by: earlier.placed_by }),
    );
  }
  // Even if the clock went back, a new hold never ends before the one that was released.
  const expires_at = Math.max(end, earlier ? Date.parse(earlier.protected_until) - GRACE_MS : 0);
  const times = { placed_at: now, expires_at, protected_until: expires_at + GRACE_MS };
  const id = await addHold(request, times, purpose, by);
  journal(request, 'held', times);
  await attachFiles(request, 'hold', `hold:${id}`, draft);
  return (await latestHold(request)) as Hold;
}

/** `holdId` is the hold that the person saw; without it, the current one is released. */
export async function releaseHold(
  request: LockedRequest,
  holdId: number | undefined,
  by: string,
): Promise<Hold> {
  const { row, now } = request;
  const hold = await latestHold(request);
  if (holdId !== undefined && (hold?.hold_id !== holdId || !hold.releasable)) {
    throw new ActionRefusal('stale', phrased('refusal.hold_on_request', { id: row.id }));
  }
  if (!hold?.releasable)
    throw new ActionRefusal('not_held', phrased('refusal.request_no_hold', { id: row.id }));
  const expires_at = Date.parse(hold.expires_at);
  const protected_until = Math.min(expires_at, now) + GRACE_MS;
  await endHold(request, hold.hold_id, { released_by: by, released_at: now, protected_until });
  journal(request, 'released', {
    placed_at: Date.parse(hold.placed_at),
    expires_at,
    protected_until,
  });
  return (await latestHold(request)) as Hold;
}

export async function addHold(
  request: LockedRequest,
  times: Pick<HoldRow, 'placed_at' | 'expires_at' | 'protected_until'>,
  purpose: string,
  by: string,
): Promise<number> {
  const [id = 0] = await holds(request.tx.db).insert({
    ...times,
    request_id: request.row.id,
    purpose,
    placed_by: by,
  });
  await keepCareReportsWith(request.tx.db, request.row.series_id);
  await request.record('hold_placed', { hold: id, by, until: isoTime(times.expires_at) });
  return id;
}

export async function endHold(
  request: LockedRequest,
  id: number,
  release: Pick<HoldRow, 'released_by' | 'released_at' | 'protected_until'>,
): Promise<void> {
  await holds(request.tx.db).where({ id }).update(release);
  await request.record('hold_released', { hold: id, by: release.released_by });
  // Retention meant to come back when the hold would have expired.
  await request.update({ retention_at: 0 });
  const { series_id } = request.row;
  if (series_id !== null)
    await requests(request.tx.db).where({ series_id }).update({ retention_at: 0 });
}
