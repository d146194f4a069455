import { DAY } from '../../../runtime/time';
import { findInvitation, type OpenedInvitation } from '../../authorization/invitations/links';
import { findLink, tokenIn } from '../../authorization/links/links';
import type { Link, LinkPurpose } from '../../platform/tables/access';
import { findRequest, triesUpTo } from '../../authorization/requests/row';
import { type RequestRow, requests } from '../../platform/tables/requests';
import { isOpen, lapsesAt } from '../../authorization/requests/states';
import { seriesOf } from '../../authorization/series/row';
import type { SeriesRow } from '../../platform/tables/series';
import { actionButton, lostLinkButton, messagePage, stopOffer } from './parts';
import { type PageContext, PageRefusal } from './visit';

export const STATUS_LINK_MS = 90 * DAY;

/** The others last as long as their request needs them. A Stop link never expires. */
const LIFETIME_MS: Partial<Record<LinkPurpose, number>> = {
  sent: 7 * DAY,
  waiting: 7 * DAY,
  status: STATUS_LINK_MS,
};

export interface OpenedLink {
  link: Link;
  /** The latest try. */
  row: RequestRow;
  series: SeriesRow | undefined;
  /** The latest try that has a report, or the latest run of its series that has. */
  reported: RequestRow | undefined;
  now: number;
  /** The link's own page. */
  path: string;
  token: string;
}

/** All that a Stop needs of a link, which may be of any age. */
export async function followLink(
  ctx: PageContext,
  purpose: LinkPurpose,
  typed: string,
): Promise<Pick<OpenedLink, 'link' | 'row' | 'path' | 'token'>> {
  const token = tokenIn(typed);
  const link = await findLink(ctx.db, purpose, token);
  const row = link && (await latestTry(ctx, link.request_id));
  if (!link || !row)
    throw new PageRefusal(messagePage(ctx, 404, 'link.unknown', { after: lostLinkButton(ctx) }));
  return { link, row, token, path: `/${purpose}/${token}` };
}

export async function openLink(
  ctx: PageContext,
  purpose: LinkPurpose,
  typed: string,
  { evenIfExpired = false } = {},
): Promise<OpenedLink> {
  const { link, row, path, token } = await followLink(ctx, purpose, typed);
  const now = await ctx.clock.shared(ctx.db);
  if (!evenIfExpired && now - link.created_at > (LIFETIME_MS[purpose] ?? Infinity)) {
    const after =
      purpose === 'status'
        ? actionButton(ctx, `${path}/resend`, ctx.language.say('link.submit'))
        : lostLinkButton(ctx);
    // That one was never mailed.
    const stop = purpose !== 'sent' && stopOffer(ctx, `${path}/withdraw`);
    throw new PageRefusal(messagePage(ctx, 410, 'link.expired', { after: [after, stop] }));
  }
  return {
    link,
    row: asOf(row, now),
    series: await seriesOf(ctx.db, row),
    reported: await latestReported(ctx, row),
    now,
    path,
    token,
  };
}

async function latestReported(ctx: PageContext, row: RequestRow): Promise<RequestRow | undefined> {
  const hasReport = ({ reported_at, findings_cleared_at }: RequestRow): boolean =>
    reported_at !== null && findings_cleared_at === null;
  if (row.series_id === null) return (await triesUpTo(ctx.db, row)).findLast(hasReport);
  // The link in a run's own report opens that one.
  if (row.run_number > 1 && hasReport(row)) return row;
  const latest = await requests(ctx.db)
    .where({ series_id: row.series_id })
    .whereNotNull('reported_at')
    .whereNull('findings_cleared_at')
    .orderBy('id', 'desc')
    .first('id');
  return latest && findRequest(ctx.db, latest.id);
}

/** Links stay with the customer's request when it is tried again. */
async function latestTry(ctx: PageContext, id: number): Promise<RequestRow | undefined> {
  const row = await findRequest(ctx.db, id);
  return row?.retried_as ? latestTry(ctx, row.retried_as) : row;
}

/** A GET writes nothing, so an expiry that maintenance has not reached yet is only shown. */
function asOf(row: RequestRow, now: number): RequestRow {
  return isOpen(row.state) && lapsesAt(row) <= now ? { ...row, state: 'expired' } : row;
}

export async function openInvitation(
  ctx: PageContext,
  purpose: 'invite' | 'leave',
  token: string,
): Promise<OpenedInvitation> {
  const opened = await findInvitation(ctx, purpose, token);
  if (opened) return opened;
  throw new PageRefusal(messagePage(ctx, 404, 'link.unknown', { after: lostLinkButton(ctx) }));
}
