import { isTrouble } from '../../../core/checks/explain';
import { isOwnFault } from '../../../plugin/contract/obstacles';
import { HOUR } from '../../../runtime/time';
import { isEnabled } from '../../authorization/queue/kill-switch';
import { findingsIfSound } from '../../authorization/queue/results';
import { findRequest } from '../../authorization/requests/row';
import { isLeftOut, isOpen, isScanned } from '../../authorization/requests/states';
import { isScheduled } from '../../authorization/series/fresh-proof';
import { showedTrouble } from '../../authorization/series/sightings';
import type { RequestRow } from '../../platform/tables/requests';
import type { SeriesRow } from '../../platform/tables/series';
import { checkedOf } from '../../results/report/checked';
import { sayObstacleOf } from '../../results/report/why-unread';
import type { PageContext } from './visit';

// Why a site is not simply being checked. The reviewer has the findings: the owner must only not
// be told that all is well.

const LATE_MS = 2 * HOUR;

export interface Hindrance {
  /** `held`: nothing is being checked, for a reason of ours. `unread`: the last check read nothing. */
  kind: 'held' | 'unread';
  text: string;
}

/** Whether scanning is paused, or the request has waited for longer than any queue explains. */
export async function isHeld(ctx: PageContext, row: RequestRow, now: number): Promise<boolean> {
  if (row.restored_at !== null || !(await isEnabled(ctx))) return true;
  if (isScheduled(row) && isOpen(row.state)) return now - row.created_at > LATE_MS;
  return row.state === 'queued' && now - Math.max(row.queued_at ?? now, row.not_before) > LATE_MS;
}

/** For an active series, whose latest run is `latest`. */
export async function hindranceOf(
  ctx: PageContext,
  series: SeriesRow,
  latest: RequestRow,
  now: number,
): Promise<Hindrance | null> {
  const { say } = ctx.language;
  const isLate = now - (series.next_run_at ?? now) > LATE_MS;
  if (isLate || (await isHeld(ctx, latest, now))) return { kind: 'held', text: say('status.held') };
  const text = await whyNothingWasRead(ctx, series, latest);
  return text === null ? null : { kind: 'unread', text };
}

async function whyNothingWasRead(
  ctx: PageContext,
  { last_scan_id }: SeriesRow,
  latest: RequestRow,
): Promise<string | null> {
  const { say } = ctx.language;
  const { host } = latest;
  if (isOwnFault(latest.error_code)) return say('series.our_fault');
  if (isLeftOut(latest)) {
    const cause = (await showedTrouble(ctx.db, latest)) ? say('series.site_trouble', { host }) : '';
    return `${say('series.unchecked')} ${cause}`;
  }
  const last = last_scan_id === null ? undefined : await findRequest(ctx.db, last_scan_id);
  if (last === undefined || !isScanned(last.state) || last.findings_cleared_at !== null)
    return null;
  const findings = await findingsIfSound(ctx.log, ctx.db, last.id);
  if (!findings?.obstacle && !findings?.result) return say('series.our_fault');
  const checked = checkedOf(say, findings, null);
  // A sign of tampering on a page that was read may be a false alarm, so it waits for the reviewer.
  if (checked?.read.length === 0 && checked.findings.some(isTrouble))
    return say('series.site_unusual', { host });
  return sayObstacleOf(say, last, findings);
}
