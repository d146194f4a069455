import { monitorEventLoopDelay } from 'node:perf_hooks';
import type { Context } from '../service/platform/context';
import { monthBefore, monthOf } from '../service/results/care/month';
import { beginMonth, draftMonth } from '../service/results/month/schedule';
import { type Figure, tenths } from './benchmark';
import { seedDailyRuns, seedResults } from './load/year-of-results';

/** Makes last month's drafts, and leaves a third of them as if they had been mailed, a few in vain. */
async function prepare(ctx: Context): Promise<Figure[]> {
  const { db } = ctx;
  await seedResults(ctx);
  if (process.env.CT_SCAN_BENCH_DAILY) await seedDailyRuns(ctx);
  const now = Date.now();
  const month = monthBefore(monthOf(now));
  const delay = monitorEventLoopDelay();
  delay.enable();
  const began = performance.now();
  await beginMonth(ctx, month);
  await draftMonth(ctx, month);
  const seconds = (performance.now() - began) / 1000;
  delay.disable();
  const [{ drafts }] = await db('care_reports').count({ drafts: '*' });
  if (Number(drafts) === 0) throw new Error('No draft was made.');
  console.error(`  ${drafts} drafts`);

  await db('care_reports')
    .whereRaw('id % 3 = 0')
    .update({ status: 'released', released_by: 'bench', released_at: now });
  await db.raw(`insert into outbox (recipient, kind, care_report_id, state, fault, created_at, due_at, handed_at)
    select 'care', 'monthly', id, case when id % 50 = 0 then 'failed' else 'accepted' end,
      case when id % 50 = 0 then '550 No such user' end, ${now}, ${now}, ${now}
    from care_reports where status = 'released'`);
  return [
    { name: 'drafts', ours: tenths(seconds), peer: null, unit: 's' },
    { name: 'drafts-longest-stall', ours: Math.round(delay.max / 1e6), peer: null, unit: 'ms' },
  ];
}

export const MONTH_END = {
  prepare,
  queries: [
    '/care',
    '/care?show=ready',
    '/care?show=released',
    '/care?show=failed',
    '/care?search=4238a0',
    '/care?search=müller',
    '/care/of-client?mailbox=c4ca@example.org',
  ],
};
