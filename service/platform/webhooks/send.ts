import { unescape } from 'node:querystring';
import { hmac } from '../../../plugin/contract/hashing';
import { timedSignature } from '../../../plugin/contract/timed-signature';
import { retryDelay, waitAskedBy } from '../../../runtime/back-off';
import { errorCode } from '../../../runtime/errors';
import { DAY, SECOND } from '../../../runtime/time';
import type { Context } from '../context';
import { readFacts } from '../db/installation';
import { demandMayAct, mayAct } from '../journal/guard';
import { type AlertNotice, bodyFor, type Notice, noticeOf } from './body';
import { endpointOf, leaveAlone, notBefore } from './calls';
import { type WebhookCall, webhookCalls } from '../tables/webhooks';

const TIMEOUT_MS = 10 * SECOND;
const GIVE_UP_AFTER_MS = 3 * DAY;

export function webhookSecret({ config, secret }: Context): string {
  return config.webhook_secret ?? hmac(secret, 'webhooks');
}

interface Failure {
  /** Never holds the address or the endpoint's own words. */
  fault: string;
  /** How long the endpoint has asked to be left alone. */
  waitMs: number;
}

/** Null if the endpoint took it. */
export async function post(ctx: Context, address: string, notice: Notice): Promise<Failure | null> {
  await demandMayAct(ctx);
  const url = new URL(address);
  const body = bodyFor(url, notice);
  const seconds = Math.floor(ctx.clock.local() / SECOND);
  const headers = new Headers({
    'content-type': 'application/json',
    'user-agent': 'ct-scan-webhook',
    'ct-scan-signature': timedSignature(webhookSecret(ctx), seconds, body),
  });
  // fetch refuses an address that holds a password.
  if (url.username || url.password) {
    const login = Buffer.from(unescape(`${url.username}:${url.password}`));
    headers.set('authorization', `Basic ${login.toString('base64')}`);
    url.username = url.password = '';
  }
  try {
    const signal = AbortSignal.timeout(TIMEOUT_MS);
    const answer = await fetch(url, { method: 'POST', headers, body, redirect: 'manual', signal });
    await answer.body?.cancel().catch(() => undefined);
    if (answer.ok) return null;
    const waitMs = waitAskedBy(answer.headers.get('retry-after'), ctx.clock.local());
    return { fault: `HTTP ${answer.status}`, waitMs };
  } catch (error) {
    const { name, cause } = error as Error;
    const fault = name === 'TimeoutError' ? 'timed out' : errorCode(cause)?.slice(0, 64);
    return { fault: fault ?? 'unreachable', waitMs: 0 };
  }
}

/** Says whether to go on with the next. */
async function attempt(
  ctx: Context,
  url: string,
  call: WebhookCall,
  now: number,
  alertNotice: AlertNotice,
): Promise<boolean> {
  const { event_id, attempts, endpoint, event } = call;
  // The claim is also the next try, in case this process dies before it knows the answer.
  const claimed = await webhookCalls(ctx.db)
    .where({ endpoint, event_id, attempts })
    .update({ attempts: attempts + 1, due_at: now + TIMEOUT_MS + retryDelay(attempts) });
  if (claimed === 0) return true;

  const notice =
    event === 'sites.alert' ? await alertNotice(ctx, call) : noticeOf(ctx, event, call);
  const failure = notice && (await post(ctx, url, notice));
  if (failure === null) {
    await webhookCalls(ctx.db).where({ endpoint, event_id }).delete();
    return true;
  }
  const { fault, waitMs } = failure;
  if (waitMs > 0) await leaveAlone(ctx.db, endpoint, (await ctx.clock.shared(ctx.db)) + waitMs);
  const due_at = now - call.created_at > GIVE_UP_AFTER_MS ? null : now + retryDelay(attempts);
  await webhookCalls(ctx.db).where({ endpoint, event_id }).update({ fault, due_at });
  ctx.log.warn(
    { request: call.request_id, endpoint, event, fault },
    due_at === null ? 'a webhook call was given up' : 'a webhook call failed',
  );
  return false;
}

/** Stops at the first failure, so that an endpoint in trouble is not sent its whole backlog. */
export async function sendDue(
  ctx: Context,
  url: string,
  alertNotice: AlertNotice,
  stopped?: AbortSignal,
): Promise<void> {
  while (!stopped?.aborted) {
    const now = await ctx.clock.shared(ctx.db);
    const call = await webhookCalls(ctx.db)
      .where({ endpoint: endpointOf(url) })
      .where('due_at', '<=', now)
      .orderBy(['due_at', 'id'])
      .first();
    if (call === undefined || now < notBefore(await readFacts(ctx.db), call.endpoint)) return;
    if (!(await mayAct(ctx))) return;
    if (!(await attempt(ctx, url, call, now, alertNotice))) return;
  }
}
