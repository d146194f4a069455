import type { Frequency } from '../../../plugin/contract/series';
import { DAY } from '../../../runtime/time';
import type { Bounds } from './month';
import type { SiteRecord } from './records';
import { type OwnCheck, wasRead } from './story';

/** A run may be put off, and one daily run may fail, without leaving a gap. */
const LONGEST_WAIT_DAYS: Record<Frequency, number> = { daily: 3, weekly: 10, monthly: 35 };

/** A time in which checks were agreed. */
export interface Period extends Bounds {
  longestWait: number;
}

/** Those that reach into the month. A renewal continues the period of the series before it. */
export function periodsOf({ terms }: SiteRecord, month: Bounds): Period[] {
  const periods: Period[] = [];
  for (const { started_at: from, ended_at, ends_at, frequency } of terms) {
    const to = Math.min(ended_at ?? ends_at, ends_at);
    const longestWait = to > month.from ? LONGEST_WAIT_DAYS[frequency] * DAY : 0;
    const last = periods.at(-1);
    if (from >= month.to) continue;
    if (last === undefined || from > last.to + DAY) periods.push({ from, to, longestWait });
    else {
      last.to = Math.max(last.to, to);
      last.longestWait = Math.max(last.longestWait, longestWait);
    }
  }
  return periods.filter(({ to }) => to > month.from);
}

/**
 * The stretches without a check that read the site or saw what was wrong with it, where there
 * should have been one. `month` ends no later than today.
 */
export function gapsOf(record: SiteRecord, month: Bounds, inTrouble: Set<OwnCheck>): Bounds[] {
  // A check whose result has gone may have read the site, and is told of apart.
  const times = record.story.checks
    .filter((check) => check.seen === null || wasRead(check) || inTrouble.has(check))
    .map(({ at }) => at);
  return periodsOf(record, month).flatMap((period) => {
    const end = Math.min(period.to, month.to - 1);
    const points = [period.from, ...times.filter((at) => at > period.from && at < end), end];
    return points
      .slice(1)
      .map((to, index) => ({ from: points[index] ?? to, to }))
      .filter(({ from, to }) => to >= month.from && to - from > period.longestWait);
  });
}
