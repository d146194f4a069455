import type { Context } from '../../platform/context';
import { transact, type Transaction } from '../../platform/context/transaction';
import { setAsideIfInDoubt } from '../requests/set-aside';
import { enqueueMail } from '../requests/mail';
import { isEnabled } from '../queue/kill-switch';
import { LockedRequest } from '../requests/locked-request';
import { requests } from '../../platform/tables/requests';
import { changeSeries, lockSeries } from './change';
import { endSeries } from './end';
import { lapsesAt, seriesOf } from './row';
import { seriesRows } from '../../platform/tables/series';
import { startRun } from './runs';
import { SchemaMismatch } from '../../platform/db/schema';

/** After an outage the others wait their turn here, so no backlog builds up in front of customers. */
const MAX_OPEN_RUNS = 200;
const OTHERS_AT_ONCE = 200;

/** Makes the runs that are due, sends reminders and records ends. Any number of nodes may call it. */
export async function advanceSeries(ctx: Context): Promise<void> {
  const now = await ctx.clock.shared(ctx.db);
  const due = (): ReturnType<typeof seriesRows> =>
    seriesRows(ctx.db).where('due_at', '<=', now).orderBy('due_at');
  if ((await due().first('request_id')) === undefined) return;

  const others = await due()
    .where(
      (any) =>
        void any
          .where('remind_at', '<=', now)
          .orWhere('ends_at', '<=', now)
          .orWhereNull('started_at'),
    )
    .limit(OTHERS_AT_ONCE)
    .pluck('request_id');
  for (const id of others) await step(ctx, id, { mayRun: false });

  const room = (await isEnabled(ctx)) ? MAX_OPEN_RUNS - (await openRuns(ctx)) : 0;
  if (room <= 0) return;
  const ids = await due().where('next_run_at', '<=', now).limit(room).pluck('request_id');
  for (const id of ids) await step(ctx, id, { mayRun: true });
}

async function openRuns(ctx: Context): Promise<number> {
  const open = await requests(ctx.db)
    .whereIn('state', ['awaiting_control', 'queued', 'leased', 'running'])
    .where({ routine: 1, staff_look: null })
    .where('run_number', '>', 1)
    .limit(MAX_OPEN_RUNS)
    .pluck('id');
  return open.length;
}

/** One series that fails must not keep the others from their turn. */
async function step(ctx: Context, id: number, options: { mayRun: boolean }): Promise<void> {
  await transact(ctx, (tx) => advance(tx, id, options)).catch((err: unknown) => {
    if (err instanceof SchemaMismatch) throw err;
    ctx.log.error({ err, series: id }, 'a standing authorization could not be advanced');
  });
}

async function advance(
  tx: Transaction,
  id: number,
  { mayRun }: { mayRun: boolean },
): Promise<void> {
  const signed = await LockedRequest.lock(tx, id);
  const seen = await seriesOf(tx.db, { series_id: id });
  if (signed === undefined || seen?.ended_at !== null) return;
  const { now } = signed;
  if (lapsesAt(seen) <= now)
    return endSeries(tx, id, seen.started_at === null ? 'never_started' : 'expired');

  let series = (await lockSeries(tx, id)) ?? seen;
  if ((series.remind_at ?? Infinity) <= now) {
    series = await changeSeries(tx, series, { remind_at: null });
    await enqueueMail(signed, 'series_ending');
  }
  const dueAt = series.next_run_at ?? Infinity;
  const run = mayRun && dueAt <= now && now < series.ends_at && (await startRun(signed, series));
  if (run) await setAsideIfInDoubt(run, { dueAt, previousId: series.latest_id });
}
