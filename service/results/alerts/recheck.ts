import { sortFindings, titleOf } from '../../../core/checks/explain';
import type { Recheck } from '../../../plugin/contract/alerts';
import { DAY, isoTime } from '../../../runtime/time';
import { findRequest } from '../../authorization/requests/row';
import { isOpen, isScanned } from '../../authorization/requests/states';
import {
  allowanceOf,
  noStandingAuthorization,
  startFurtherCheck,
} from '../../authorization/series/further';
import { seriesOf } from '../../authorization/series/row';
import type { Context } from '../../platform/context';
import { events, type RequestRow } from '../../platform/tables/requests';
import { siteFindings, type SiteRow, siteRuns, staleSites } from '../../platform/tables/sites';
import { isUrgent } from '../sites/alerting';
import { findSite } from '../sites/detail';

// Check now. Call `catchUp` first.

type Check = NonNullable<Recheck['check']>;

export async function recheckSite(
  ctx: Context,
  typed: string,
  by: string,
): Promise<Recheck & { started: boolean }> {
  const { site, series_id } = await findSite(ctx, typed);
  if (series_id === null) throw noStandingAuthorization(site);
  const started = await startFurtherCheck(ctx, series_id, by);
  return { ...(await showRecheck(ctx, site)), started };
}

export async function showRecheck(ctx: Context, typed: string): Promise<Recheck> {
  const { db } = ctx;
  const entry = await findSite(ctx, typed);
  const now = await ctx.clock.shared(db);
  const series = await seriesOf(db, entry);
  const signed = series && (await findRequest(db, series.request_id));
  const latest = series && (await findRequest(db, series.latest_id));
  const { left, refusal } =
    series && signed
      ? await allowanceOf(db, { signed, series, latest }, now)
      : { left: 0, refusal: noStandingAuthorization(entry.site) };
  const isShown =
    latest && (isOpen(latest.state) || (latest.further === 1 && latest.created_at > now - DAY));
  return {
    site: entry.site,
    left,
    refusal: refusal && { code: refusal.reason, message: refusal.said(ctx.languages.operator.say) },
    check: isShown ? await checkOf(ctx, entry, latest) : null,
  };
}

async function checkOf(ctx: Context, { site }: SiteRow, run: RequestRow): Promise<Check> {
  const { db } = ctx;
  const asked = await events(db).where({ request_id: run.id, kind: 'further_check_asked' }).first();
  const check = {
    request_id: run.id,
    asked_by: asked ? String(events.read(asked, 'detail').by) : null,
    asked_at: isoTime(run.created_at),
  };
  // It is over only once the site's entry has taken it in.
  if (isOpen(run.state) || (await staleSites(db).where({ site, request_id: run.id }).first('id')))
    return { ...check, finished_at: null, step: stepOf(run), reason: null, fixed: [], serious: [] };

  const site_id = (await findSite(ctx, site)).id;
  const taken = await siteRuns(db).where({ site_id, request_id: run.id }).first();
  const rows = await siteFindings(db).where({ site_id }).whereIn('state', ['open', 'fixed']);
  const shown = (some: typeof rows): Check['fixed'] =>
    sortFindings(some.map((row) => ({ ...row, id: row.finding }))).map((each) => ({
      id: each.id,
      title: titleOf(each, ctx.languages.operator.say),
      severity: each.severity,
    }));
  const wasRead = taken !== undefined && taken.result !== 'unassessed';
  const wasMade = isScanned(run.state);
  return {
    ...check,
    finished_at: isoTime(run.finished_at),
    step: wasRead ? 'read' : wasMade ? 'unread' : 'left_out',
    reason: wasRead ? null : ((wasMade ? taken?.reason : null) ?? run.error_code),
    fixed: shown(rows.filter(({ state, fixed_at }) => state === 'fixed' && fixed_at === taken?.at)),
    serious: shown(rows.filter(isUrgent)),
  };
}

function stepOf({ state }: RequestRow): Check['step'] {
  if (state === 'awaiting_control') return 'proof';
  return state === 'queued' ? 'waiting' : 'scanning';
}
