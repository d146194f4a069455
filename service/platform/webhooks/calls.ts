import type { Knex } from 'knex';
import { randomHex, sha256 } from '../../../plugin/contract/hashing';
import { inChunks } from '../../../runtime/lists';
import { DAY } from '../../../runtime/time';
import type { Context } from '../context';
import { dropFact, type Facts, writeFact } from '../db/installation';
import { type RequestEvent, type WebhookCall, webhookCalls } from '../tables/webhooks';
import { installation } from '../tables/db';

const KEPT_MS = 30 * DAY;
const ROWS_A_STATEMENT = 200;

/** A chat channel's address is its password, so only this is stored or logged. */
export function endpointOf(url: string): string {
  return sha256(url).slice(0, 12);
}

/** Commands raise events too, in shells that may lack the service's environment. */
export async function registerEndpoints({ db, config }: Context): Promise<void> {
  await writeFact(db, 'webhooks', [...new Set(config.webhook_urls.map(endpointOf))].join(' '));
}

/** `db` is the transaction in which the event happens. */
export async function queueWebhook(
  db: Knex,
  request_id: number,
  event: RequestEvent,
  now: number,
): Promise<void> {
  await queueEvent(db, [request_id], { event, event_id: randomHex(24) }, now);
}

export async function queueEvent(
  db: Knex,
  requestIds: number[],
  event: Pick<WebhookCall, 'event' | 'event_id'>,
  now: number,
): Promise<void> {
  const registered = await installation(db)
    .where({ name: 'webhooks' })
    .first<{ value: string } | undefined>('value');
  if (!registered?.value) return;
  const call = { ...event, created_at: now, due_at: now };
  for (const endpoint of registered.value.split(' '))
    for (const some of inChunks(requestIds, ROWS_A_STATEMENT))
      await webhookCalls(db).insert(some.map((request_id) => ({ ...call, request_id, endpoint })));
}

/** When an endpoint may be called again. It holds for every call, on every node. */
export function notBefore(facts: Facts, endpoint: string): number {
  return Number(facts[`webhook_${endpoint}_not_before`] ?? 0);
}

export function leaveAlone(db: Knex, endpoint: string, until: number): Promise<void> {
  return writeFact(db, `webhook_${endpoint}_not_before`, String(until));
}

/** Makes every call that has failed due, whatever its endpoint has asked for. Gives their number. */
export async function retryFailed(db: Knex, now: number): Promise<number> {
  for (const endpoint of await webhookCalls(db).distinct().pluck('endpoint'))
    await dropFact(db, `webhook_${endpoint}_not_before`);
  return webhookCalls(db).whereNotNull('fault').update({ due_at: now });
}

export async function purgeWebhookCalls(db: Knex, now: number): Promise<void> {
  await webhookCalls(db)
    .where('created_at', '<', now - KEPT_MS)
    .delete();
}
