import type { Knex } from 'knex';
import type { ImportRow } from '../../../plugin/contract/invitations';
import { narrowerThan } from '../../../plugin/contract/profiles';
import { SERIES_LIMITS } from '../../../plugin/contract/series';
import type { Context } from '../../platform/context';
import { type RequestRow, requests } from '../../platform/tables/requests';
import type { SeriesRow } from '../../platform/tables/series';
import { lastDayAfter } from '../series/term';
import type { ClientList } from './client-list';

// A series keeps the profile that was signed. An invitation moves all of a client's with one signature.

type Behind = RequestRow & Pick<SeriesRow, 'frequency' | 'ends_on'>;

/** The signed requests of the series that run under a narrower profile than is now offered, oldest first. */
export function seriesBehind(
  { config }: Context,
  db: Knex,
  now: number,
  only: Partial<Pick<RequestRow, 'mailbox'>> = {},
): Promise<Behind[]> {
  return requests(db)
    .join('series', 'series.request_id', 'requests.id')
    .where(only)
    .whereIn('profile', narrowerThan(config.profile))
    .whereNull('erased_at')
    .whereNotNull('series.started_at')
    .whereNull('series.ended_at')
    .where('series.ends_at', '>', now)
    .orderBy('requests.id')
    .select<Behind[]>('requests.*', 'frequency', 'ends_on');
}

/** Those series as a client list: as often as now, and for no less time than they have left. */
export async function listToMove(ctx: Context): Promise<ClientList> {
  const now = await ctx.clock.shared(ctx.db);
  const bySite = new Map((await seriesBehind(ctx, ctx.db, now)).map((row) => [row.site, row]));
  const rows = [...bySite.values()].map((row, at): ImportRow => ({
    line: at + 1,
    verdict: 'ready',
    reason: null,
    message: null,
    website: row.target,
    email: row.contact_email,
    name: row.contact_name,
    frequency: row.frequency,
    months: monthsUntil(row.ends_on, now),
    language: null,
  }));
  return { rows, notes: [] };
}

function monthsUntil(lastDay: string, now: number): number {
  let months = 1;
  while (months < SERIES_LIMITS.maxMonths && lastDayAfter(now, months) < lastDay) months += 1;
  return months;
}
