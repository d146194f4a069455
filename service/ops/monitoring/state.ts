import { SECOND } from '../../../runtime/time';
import { recentTroubledMail } from './mail';
import { queueHealth } from './overview';
import { isFlooded } from '../../authorization/intake/flood';
import { cappedCount } from '../../platform/db/count';
import { sourceStatuses } from '../../results/advisories/status';
import type { Context } from '../../platform/context';
import { readFacts } from '../../platform/db/installation';
import { isIntakeOpen } from '../../authorization/intake/accept';
import { outbox } from '../../platform/tables/mail';
import { failingWorkers } from '../../authorization/queue/outages';
import { knownWorkers } from '../../authorization/queue/roster';
import { requests } from '../../platform/tables/requests';

const OPEN = ['awaiting_confirmation', 'awaiting_control', 'queued', 'leased', 'running'] as const;

export interface Reading {
  name: string;
  help: string;
  /** One figure, or one for each state. */
  value: number | Record<string, number>;
}

/** Every query is a capped range of an index, so its cost does not grow with the tables. */
export async function readState(ctx: Context): Promise<Reading[]> {
  const { db } = ctx;
  const now = await ctx.clock.shared(db);
  const facts = await readFacts(db);
  const age = (at: number | null | undefined): number => Math.max(0, now - (at ?? now)) / SECOND;
  const createdAt = Number(facts.created_at);

  const open: Record<string, number> = {};
  for (const state of OPEN) open[state] = await cappedCount(db, requests(db).where({ state }));
  // Other mail may wait on purpose: an invitation for its turn, a test mail for WordPress.
  const pending = (): ReturnType<typeof outbox> =>
    outbox(db).where({ state: 'pending', recipient: 'contact' });
  const nextMail = await pending().orderBy('due_at').first('due_at');
  const dueForRetention = (): ReturnType<typeof requests> =>
    requests(db).where('retention_at', '<=', now);
  // Zero stands for "at the next run", and has no age.
  const longestDue = await dueForRetention()
    .where('retention_at', '>', 0)
    .orderBy('retention_at')
    .first('retention_at');
  const [worker] = await knownWorkers(db);

  const readings: [string, string, Reading['value']][] = [
    ['paused', 'Whether the kill switch is thrown.', Number(facts.paused === 'true')],
    ['standby', 'Whether it waits for "ct-scan go-live".', Number(facts.standby !== undefined)],
    ['intake_open', 'Whether the form takes requests.', Number(await isIntakeOpen(ctx))],
    [
      'intake_flooded',
      'Whether the limit on mail to unconfirmed addresses is reached.',
      Number(await isFlooded(ctx, db, now)),
    ],
    ['requests', 'Open requests, by state.', open],
    [
      'queue_age_seconds',
      'How long the oldest job that could run has waited.',
      age((await queueHealth(ctx, now)).oldestAt),
    ],
    [
      'reviews_waiting',
      'Scans that nobody has reviewed and sent.',
      await cappedCount(db, requests(db).where({ stage: 'review' })),
    ],
    [
      'outbox',
      'Mail that is pending; and troubled: refused, being retried or of unknown fate.',
      {
        pending: await cappedCount(db, pending()),
        troubled: await cappedCount(db, recentTroubledMail(db, now)),
      },
    ],
    ['outbox_lag_seconds', 'How long the most overdue mail has been due.', age(nextMail?.due_at)],
    [
      'retention_due',
      'Requests that retention has yet to look at.',
      await cappedCount(db, dueForRetention()),
    ],
    [
      'retention_lag_seconds',
      'How long ago the most overdue retention date passed.',
      age(longestDue?.retention_at),
    ],
    [
      'worker_silence_seconds',
      'Since any worker last called, or since set-up.',
      age(worker?.last_seen_at ?? createdAt),
    ],
    [
      'workers_failing',
      'Workers whose own resolver or uplink fails.',
      (await failingWorkers(db)).length,
    ],
    [
      'backup_age_seconds',
      'Since the last backup, or since set-up.',
      age(Number(facts.backed_up_at ?? createdAt)),
    ],
    [
      'advisory_sources_stale',
      'Advisory sources whose data is too old to rely on.',
      (await sourceStatuses(ctx, now)).filter(({ stale }) => stale).length,
    ],
  ];
  return readings.map(([name, help, value]) => ({ name, help, value }));
}
