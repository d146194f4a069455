import type { Knex } from 'knex';
import { DAY, HOUR } from '../../../runtime/time';
import { purgeRecipients } from '../../authorization/recipients/recipients';
import type { Context } from '../../platform/context';
import { transact } from '../../platform/context/transaction';
import { readFacts } from '../../platform/db/installation';
import { addMailOnce } from '../../platform/outbox/outbox';
import { ActionRefusal } from '../../platform/refusal';
import { careMonths, careReports } from '../../platform/tables/care';
import { monthAfter, monthBefore, monthBounds, monthOf } from '../care/month';
import { refreshMonth } from './drafts';
import { purgeCareLogos } from './keeping';
import { findMonth } from './months';
import { phrased } from '../../platform/language/phrased';

/** In UTC. The checks of the month's last night are over by then. */
const DRAFTED_AT_MS = 6 * HOUR;
/** The checks of an earlier month have begun to age out. */
const MONTHS_BACK = 11;

function earliestMonth(now: number): string {
  const date = new Date(now);
  return monthOf(Date.UTC(date.getUTCFullYear(), date.getUTCMonth() - MONTHS_BACK));
}

/** The month whose drafts come next, and when. One that was missed is in the past. Null while that is off. */
export async function nextDrafts(
  { config, db }: Context,
  now: number,
): Promise<{ month: string; at: number } | null> {
  if (config.care_day === 0) return null;
  const latest = await findMonth(db);
  // An upgrade does not bring a year of reports, nor a new installation one for the time before it.
  const [month = ''] = (
    latest
      ? [monthAfter(latest.month), earliestMonth(now)]
      : [monthBefore(monthOf(now)), monthOf(Number((await readFacts(db)).created_at))]
  )
    .sort()
    .reverse();
  return { month, at: monthBounds(month).to + (config.care_day - 1) * DAY + DRAFTED_AT_MS };
}

/** For someone who does not want to wait for the day. Safe to repeat. */
export async function beginMonth(ctx: Context, month: string): Promise<void> {
  const now = await ctx.clock.shared(ctx.db);
  if (await findMonth(ctx.db, month)) return;
  if (month >= monthOf(now) || month < earliestMonth(now)) {
    throw new ActionRefusal(
      'month_invalid',
      phrased('refusal.care_reports_can', {
        first: earliestMonth(now),
        last: monthBefore(monthOf(now)),
      }),
      'month',
    );
  }
  await transact(ctx, ({ db }) => addMonth(db, month));
}

async function addMonth(db: Knex, month: string): Promise<void> {
  await careMonths(db).insert({ month }).onConflict('month').ignore();
}

/** Brings a month's drafts up to date. The first time that this reaches every client, the agency is told. */
export async function draftMonth(
  ctx: Context,
  month: string,
  stopped?: AbortSignal,
): Promise<void> {
  if (!(await refreshMonth(ctx, month, stopped))) return;
  if ((await findMonth(ctx.db, month))?.drafted_at !== null) return;
  await transact(ctx, async (tx) => {
    const now = await ctx.clock.shared(tx.db);
    const isFirst = await careMonths(tx.db)
      .where({ month, drafted_at: null })
      .update({ drafted_at: now });
    if (isFirst && (await careReports(tx.db).where({ month }).first('id')))
      await addMailOnce(tx, { recipient: 'staff', kind: 'care_drafts' }, now, `care ${month}`);
  });
}

/** Begins each month whose day has come, and finishes those that were cut short. */
export async function draftDueMonths(ctx: Context, stopped: AbortSignal): Promise<void> {
  const now = await ctx.clock.shared(ctx.db);
  for (let turn = 0; turn < MONTHS_BACK; turn += 1) {
    const next = await nextDrafts(ctx, now);
    if (next === null || next.at > now) break;
    await transact(ctx, ({ db }) => addMonth(db, next.month));
  }
  const begun = careMonths(ctx.db).whereNull('drafted_at').orderBy('month');
  for (const month of await begun.pluck('month')) {
    if (!stopped.aborted) await draftMonth(ctx, month, stopped);
  }
}

/** So that the list is close to the truth even where there are too many drafts to compose when it is opened. */
export async function tendCareReports(ctx: Context, stopped: AbortSignal): Promise<void> {
  await purgeRecipients(ctx.db, await ctx.clock.shared(ctx.db));
  await purgeCareLogos(ctx);
  const latest = await findMonth(ctx.db);
  if (latest) await refreshMonth(ctx, latest.month, stopped);
}
