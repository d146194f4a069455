import type { Knex } from 'knex';
import { type AdminAnswer, COUNT_CAP } from '../../../plugin/contract/admin-routes';
import { DAY, isoTime } from '../../../runtime/time';
import { datesOf } from '../../../core/advisories/data';
import { currentData } from '../../results/advisories/current';
import type { Context } from '../../platform/context';
import { hintOf } from '../../authorization/control/miss';
import { readFacts } from '../../platform/db/installation';
import { SCHEMA_VERSION } from '../../platform/db/migrate';
import { unmetRequirements } from '../../authorization/intake/activation';
import { mailHealth, recentTroubledMail } from './mail';
import { findSetAside } from '../../authorization/requests/set-aside';
import { transportKind } from '../../platform/outbox/deliver';
import type { Recipient } from '../../platform/tables/mail';
import { scansAllowedAt } from '../../authorization/queue/claim-job';
import { failingWorkers } from '../../authorization/queue/outages';
import { knownWorkers } from '../../authorization/queue/roster';
import { recentDays } from '../../authorization/requests/daily-counts';
import { oldestWithNews, withNews } from '../../authorization/requests/list';
import { findRequest } from '../../authorization/requests/row';
import { type RequestRow, requests } from '../../platform/tables/requests';
import { summaryOf } from '../../authorization/requests/summary';
import { catchUpBriefly } from '../../results/sites/catch-up';
import { withWorstFindings } from '../../results/sites/worst';
import { unlessDamaged } from '../../platform/tables/damaged';
import { recoveryStep } from '../backup/recovery-key';
import { cappedCount } from '../../platform/db/count';
import { standbyOf } from '../../platform/journal/standby';
import { losses } from '../../platform/tables/journal';
import { homeRoom } from './disk';

type Requests = ReturnType<typeof requests>;

const SAMPLE = 5;
const CHART_DAYS = 30;

export async function queueHealth(
  ctx: Context,
  now: number,
): Promise<{ oldestAt: number | null; overQuotaUntil: number | null }> {
  const allowedAt = await scansAllowedAt(ctx);
  if (allowedAt > now) return { oldestAt: null, overQuotaUntil: allowedAt };
  const oldest = await requests(ctx.db)
    .where({ state: 'queued' })
    .where('not_before', '<=', now)
    .orderBy('queued_at')
    .first();
  return {
    oldestAt: oldest ? Math.max(oldest.queued_at ?? 0, oldest.not_before) : null,
    overQuotaUntil: null,
  };
}

/** In two parts: under one OR, the count reads each old row for its hint, not just the index. */
function stuckAtProof(db: Knex, now: number): Requests[] {
  const atProof = (): Requests => requests(db).where({ stage: 'proof' });
  return [
    atProof().where('created_at', '<', now - DAY),
    atProof()
      .where('created_at', '>=', now - DAY)
      .whereNotNull('control_hint'),
  ];
}

/** The capped count and the oldest few of a list, given as disjoint parts in their order. */
async function sample<Item>(
  db: Knex,
  parts: Requests[],
  show: (row: RequestRow) => Item,
): Promise<{ count: number; items: Item[] }> {
  let count = 0;
  const rows: RequestRow[] = [];
  for (const part of parts) {
    count += await cappedCount(db, part.clone());
    rows.push(...(await part.orderBy(['created_at', 'id']).limit(SAMPLE)));
  }
  return { count: Math.min(count, COUNT_CAP + 1), items: rows.slice(0, SAMPLE).map(show) };
}

/** The reports that were promised, and then the regular checks with news. */
async function awaitingReview(ctx: Context): Promise<AdminAnswer<'overview'>['awaiting_review']> {
  const { db } = ctx;
  await catchUpBriefly(ctx);
  const promised = await sample(db, [requests(db).where({ stage: 'review' })], summaryOf);
  const news = await oldestWithNews(db, SAMPLE - promised.items.length);
  return {
    count: Math.min(promised.count + (await cappedCount(db, withNews(db))), COUNT_CAP + 1),
    items: await withWorstFindings(ctx, [...promised.items, ...news.map(summaryOf)]),
  };
}

export async function overview(ctx: Context): Promise<AdminAnswer<'overview'>> {
  const { db } = ctx;
  const now = await ctx.clock.shared(db);
  const facts = await readFacts(db);
  const failedMail = (recipient: Recipient): ReturnType<typeof recentTroubledMail> =>
    recentTroubledMail(db, now).where({ recipient });
  const { oldestAt, overQuotaUntil } = await queueHealth(ctx, now);
  const setAside = facts.restored_at === undefined ? undefined : await findSetAside(db);
  const disk = await homeRoom(ctx.config);

  return {
    now: isoTime(now),
    paused: facts.paused === 'true',
    enabled: ctx.config.enabled && facts.schema === String(SCHEMA_VERSION),
    mail_transport: transportKind(ctx),
    mail: await mailHealth(ctx, now),
    unmet_requirements: (await unmetRequirements(ctx)).map(({ problem, fix }) => ({
      problem,
      fix,
    })),
    set_aside: { scans: setAside?.scans.length ?? 0, mail: setAside?.mail.length ?? 0 },
    standby: (await standbyOf(ctx, facts))?.cause ?? null,
    has_losses: (await losses(db).first('id')) !== undefined,
    disk: { state: disk.state, free_mb: disk.free_mb },
    recovery_step: recoveryStep(facts),
    awaiting_review: await awaitingReview(ctx),
    stuck_at_proof: await sample(db, stuckAtProof(db, now), (row) => ({
      ...summaryOf(row),
      last_miss: unlessDamaged(ctx.log, () => hintOf(row))?.reason ?? null,
    })),
    failed_mail: {
      count: await cappedCount(db, failedMail('contact')),
      items: await Promise.all(
        (await failedMail('contact').orderBy('id').limit(SAMPLE)).map(
          async ({ request_id, kind, state, fault }) => ({
            ...summaryOf((await findRequest(db, request_id ?? 0)) as RequestRow),
            kind,
            mail_state: state,
            fault,
          }),
        ),
      ),
    },
    failed_invitation_mail: await cappedCount(db, failedMail('client')),
    queue: {
      count: await cappedCount(db, requests(db).where({ state: 'queued' })),
      oldest_at: isoTime(oldestAt),
      over_quota_until: isoTime(overQuotaUntil),
    },
    workers: (await knownWorkers(db)).map(({ name, last_seen_at }) => ({
      name,
      last_seen_at: isoTime(last_seen_at),
    })),
    failing_workers: (await failingWorkers(db)).map(({ name, fault, fault_since }) => ({
      name,
      fault,
      since: isoTime(fault_since),
    })),
    days: await recentDays(db, now, CHART_DAYS),
    advisories: datesOf(await currentData(ctx), new Date(now)),
  };
}
