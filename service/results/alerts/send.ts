import type { Knex } from 'knex';
import { randomHex } from '../../../plugin/contract/hashing';
import { DAY, HOUR, SECOND } from '../../../runtime/time';
import { staffAddress } from '../../authorization/intake/activation';
import { stuckLeads } from '../../authorization/intake/leads';
import type { Context } from '../../platform/context';
import { transact } from '../../platform/context/transaction';
import { addMailOnce, latestMail } from '../../platform/outbox/outbox';
import { type AlertKind, alerts, LEAD_ALERTS, SITE_ALERTS } from '../../platform/tables/alerts';
import { requests } from '../../platform/tables/requests';
import { queueEvent } from '../../platform/webhooks/calls';
import { RECENT_MS } from '../sites/alerting';
import { catchUp } from '../sites/catch-up';
import { type IsDue, LATELY_MS, leadAlertsAreDue, siteAlertsAreDue } from './timing';
import { journalTold } from './told';

/** A long backlog of entries must not keep back the alerts that it has already given. */
const PATIENCE_MS = 15 * SECOND;
const AFTER_FAILURE_MS = HOUR;
const KEPT_MS = 30 * DAY;

/** By the kind of mail that carries them. */
export const TOPICS = {
  site_alerts: { kinds: SITE_ALERTS, isDue: siteAlertsAreDue },
  lead_alerts: { kinds: LEAD_ALERTS, isDue: leadAlertsAreDue },
} satisfies Record<string, { kinds: readonly AlertKind[]; isDue: IsDue }>;
export type Topic = keyof typeof TOPICS;

/** Makes messages of the alerts that are due. While there is nowhere to send them, they wait. */
export async function sendAlerts(ctx: Context, stopped?: AbortSignal): Promise<void> {
  const isMailed = staffAddress(ctx) !== undefined;
  if (!isMailed && !ctx.config.webhook_names_sites) return;
  const patientUntil = performance.now() + PATIENCE_MS;
  await catchUp(ctx, {
    signal: {
      get aborted() {
        return stopped?.aborted === true || performance.now() > patientUntil;
      },
    },
  });
  const now = await ctx.clock.shared(ctx.db);
  const unmailed = await alerts(ctx.db).whereNull('mail_id').distinct('kind');
  for (const topic of isMailed ? (Object.keys(TOPICS) as Topic[]) : ['site_alerts' as const]) {
    const kinds: readonly AlertKind[] = TOPICS[topic].kinds;
    if (!unmailed.some(({ kind }) => kinds.includes(kind))) continue;
    await batchIfDue(ctx, topic, now);
    if (isMailed) await mailBatches(ctx, topic, now);
  }
}

function waiting(db: Knex, topic: Topic, now: number): ReturnType<typeof alerts> {
  const stuck = stuckLeads(db, now).whereRaw('requests.id = alerts.request_id').select('id');
  return alerts(db)
    .whereNull('batch')
    .whereIn('kind', TOPICS[topic].kinds)
    .where('due_at', '<=', now)
    .where((any) => void any.whereNot({ kind: 'lead_stuck' }).orWhereExists(stuck));
}

async function batchIfDue(ctx: Context, topic: Topic, now: number): Promise<void> {
  const due = await waiting(ctx.db, topic, now).select('kind', 'due_at');
  if (due.length === 0) return;
  const lately = await alerts(ctx.db)
    .where('batched_at', '>', now - LATELY_MS)
    .groupBy('kind')
    .select<{ kind: AlertKind; n: number }[]>('kind', ctx.db.raw('count(*) as n'));
  const told = Object.fromEntries(lately.map(({ kind, n }) => [kind, n]));
  if (!TOPICS[topic].isDue(due, told, now)) return;
  await transact(ctx, async (tx) => {
    const batch = randomHex(24);
    await waiting(tx.db, topic, now).update({ batch, batched_at: now });
    if (topic !== 'site_alerts' || !ctx.config.webhook_names_sites) return;
    const rows = await alerts(tx.db).where({ batch });
    const ids = [...new Set(rows.map(({ request_id }) => request_id))];
    await queueEvent(tx.db, ids, { event: 'sites.alert', event_id: batch }, now);
    if (staffAddress(ctx) === undefined) await journalTold(tx, batch, rows);
  });
}

/** One mail waits at most. It takes in all that has come by the time that it can leave. */
async function mailBatches(ctx: Context, kind: Topic, now: number): Promise<void> {
  if (!(await unmailedOf(ctx.db, kind).first('id'))) return;
  const mail = { recipient: 'staff', kind } as const;
  const latest = await latestMail(ctx.db, mail);
  if (latest?.state === 'pending') return;
  if (latest?.state === 'failed' && now - latest.due_at < AFTER_FAILURE_MS) return;
  // Nodes that decide at once have seen the same latest mail, so they make the same key.
  await transact(ctx, (tx) => addMailOnce(tx, mail, now, `${kind} after ${latest?.id ?? 0}`));
}

export function unmailedOf(db: Knex, topic: Topic): ReturnType<typeof alerts> {
  return alerts(db).whereNull('mail_id').whereNotNull('batch').whereIn('kind', TOPICS[topic].kinds);
}

export async function purgeAlerts(db: Knex, now: number): Promise<void> {
  const atProof = requests(db)
    .whereRaw('requests.id = alerts.request_id')
    .where({ stage: 'proof' })
    .select('id');
  await alerts(db).where({ kind: 'lead_stuck', batch: null }).whereNotExists(atProof).delete();
  await alerts(db)
    .whereNotNull('mail_id')
    .where('batched_at', '<', now - RECENT_MS)
    .delete();
  await alerts(db)
    .where('created_at', '<', now - KEPT_MS)
    .delete();
}
