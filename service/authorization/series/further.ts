import type { Knex } from 'knex';
import { profileOf } from '../../../plugin/contract/profiles';
import { DAY, isoTime, MINUTE } from '../../../runtime/time';
import type { Context } from '../../platform/context';
import { transact } from '../../platform/context/transaction';
import { readFacts } from '../../platform/db/installation';
import { demandMayAct } from '../../platform/journal/guard';
import { journal } from '../../platform/journal/record';
import { ActionRefusal } from '../../platform/refusal';
import { events, type RequestRow, requests } from '../../platform/tables/requests';
import type { SeriesRow } from '../../platform/tables/series';
import { isEnabled } from '../queue/kill-switch';
import { LockedRequest } from '../requests/locked-request';
import { isSettled } from '../requests/set-aside';
import { isOpen } from '../requests/states';
import { applyTimers } from '../requests/timers';
import { lockSeries } from './change';
import { seriesOf, stateOf } from './row';
import { FURTHER_CHECK_LASTS_MS, startRun } from './runs';
import { type Phrased, phrased } from '../../platform/language/phrased';
import { type Say, sayTime } from '../../platform/language/wording';

// Further checks: runs that staff ask for, between those of the schedule.

interface SeriesAsItStands {
  signed: RequestRow;
  series: SeriesRow;
  latest: RequestRow | undefined;
}

export interface Allowance {
  /** How many more the signature allows just now. */
  left: number;
  refusal: ActionRefusal | null;
}

export function noStandingAuthorization(site: string): ActionRefusal {
  return new ActionRefusal(
    'no_standing_authorization',
    phrased('refusal.no_standing_authorization', { site }),
  );
}

/** Starts a further check. False if a check was under way already, which then serves. */
export async function startFurtherCheck(ctx: Context, id: number, by: string): Promise<boolean> {
  await demandMayAct(ctx);
  if (!(await isEnabled(ctx)))
    throw new ActionRefusal('scanning_paused', phrased('refusal.scanning_paused_resume'));
  const outcome = await transact(ctx, async (tx): Promise<boolean | ActionRefusal> => {
    // Whoever makes a run of this series holds this lock, so they count and start one at a time.
    const signed = await LockedRequest.lock(tx, id);
    const seen = await seriesOf(tx.db, { series_id: id });
    if (!signed || !seen) return noStandingAuthorization('The site');
    const latest = await LockedRequest.lock(tx, seen.latest_id);
    if (latest) await applyTimers(latest);
    const series = (await lockSeries(tx, id)) ?? seen;
    const standing = { signed: signed.row, series, latest: latest?.row };
    const { refusal } = await allowanceOf(tx.db, standing, signed.now);
    if (refusal) return refusal;
    if (latest && isOpen(latest.row.state)) return false;
    if (!(await startRun(signed, series, undefined, by)))
      return noStandingAuthorization(signed.row.site);
    journal(signed, 'further_check');
    return true;
  });
  if (outcome instanceof ActionRefusal) throw outcome;
  return outcome;
}

export async function allowanceOf(
  db: Knex,
  standing: SeriesAsItStands,
  now: number,
): Promise<Allowance> {
  const { signed, series, latest } = standing;
  const refused = (refusal: ActionRefusal): Allowance => ({ left: 0, refusal });
  if (!['active', 'paused'].includes(stateOf(series, now)) || signed.erased_at !== null)
    return refused(noStandingAuthorization(signed.site));
  const { next_run_at: nextAt } = series;
  const next: Phrased = (say) =>
    nextAt === null ? '' : ` ${say('refusal.next_check', { date: shownTime(say, nextAt) })}`;
  const limit = profileOf(signed)?.furtherChecksADay ?? 0;
  if (limit === 0) {
    const message = phrased('refusal.terms_were_signed', { site: signed.site, next });
    return refused(new ActionRefusal('further_checks_unsigned', message));
  }
  const facts = await readFacts(db);
  const lostAt = Number(facts.journal_lost_at ?? -Infinity);
  if (!isSettled(facts, latest) || now < lostAt + FURTHER_CHECK_LASTS_MS + DAY) {
    const message = phrased('refusal.since_restore_not', { site: signed.site, next });
    return refused(new ActionRefusal('restore_unsettled', message));
  }
  const ends = (await furtherChecksEnded(db, signed, now)).filter((at) => at > now - DAY);
  const left = Math.max(0, limit - ends.length);
  if (left > 0 || (latest && isOpen(latest.state))) return { left, refusal: null };
  const freeAt = (ends.sort((a, b) => b - a)[limit - 1] ?? now) + DAY;
  const message = phrased('refusal.had_further_checks', {
    site: signed.site,
    limit,
    date: (say) => shownTime(say, freeAt),
    next,
  });
  return refused(new ActionRefusal('further_checks_spent', message));
}

/**
 * "A day" is any 24 hours, counted from a check's end, so that neither midnight nor a wait for a worker
 * fits in more. They are counted for the site, so a renewal does not start the count again.
 */
async function furtherChecksEnded(db: Knex, { site }: RequestRow, now: number): Promise<number[]> {
  const made = await requests(db).where({ site, further: 1 }).pluck('finished_at');
  const lost = await events(db)
    .whereIn('request_id', requests(db).where({ site, run_number: 1 }).select('id'))
    .where({ kind: 'further_check_lost' });
  return [
    ...made.map((at) => at ?? now),
    ...lost.map(
      (event) => Date.parse(String(events.read(event, 'detail').asked_at)) + FURTHER_CHECK_LASTS_MS,
    ),
  ];
}

/** A restore has lost the run. It still counts, as if it had taken as long as it could. */
export async function noteLostFurtherCheck(signed: LockedRequest, at: number): Promise<void> {
  await signed.record('further_check_lost', { asked_at: isoTime(at) });
}

/** Rounded up, so that it is never too early. */
function shownTime(say: Say, at: number): string {
  return sayTime(say, at + MINUTE - 1);
}
