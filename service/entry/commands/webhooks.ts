import { randomHex } from '../../../plugin/contract/hashing';
import { OperatorError } from '../../../runtime/errors';
import { EXIT, output, type OutputOptions, table } from '../../../runtime/terminal';
import { isoTime } from '../../../runtime/time';
import { withContext } from './context';
import { readFacts } from '../../platform/db/installation';
import type { Notice } from '../../platform/webhooks/body';
import { endpointOf, notBefore, retryFailed } from '../../platform/webhooks/calls';
import { webhookCalls } from '../../platform/tables/webhooks';
import { post, webhookSecret } from '../../platform/webhooks/send';

export function test(options: OutputOptions): Promise<void> {
  return withContext(async (ctx) => {
    const urls = ctx.config.webhook_urls;
    if (urls.length === 0) {
      throw new OperatorError(
        'webhook_urls is not set here. If the service has it from its environment, set CT_SCAN_WEBHOOK_URLS to the same value.',
      );
    }
    const notice: Notice = {
      id: randomHex(24),
      event: 'test',
      at: isoTime(ctx.clock.local()),
      request: null,
      url: null,
      text: 'This is a test of ct-scan’s webhook.',
    };
    const outcomes = await Promise.all(
      urls.map(async (url) => ({
        endpoint: endpointOf(url),
        host: new URL(url).host,
        fault: (await post(ctx, url, notice))?.fault ?? null,
      })),
    );
    output(options, outcomes, () =>
      table(outcomes.map(({ endpoint, host, fault }) => [endpoint, host, fault ?? 'accepted'])),
    );
    if (outcomes.some(({ fault }) => fault !== null)) process.exitCode = EXIT.failed;
  });
}

export function list(options: OutputOptions): Promise<void> {
  return withContext(async ({ db }) => {
    const facts = await readFacts(db);
    const calls = (await webhookCalls(db).orderBy('id')).map((call) => ({
      request: call.request_id,
      event: call.event,
      at: isoTime(call.created_at),
      endpoint: call.endpoint,
      attempts: call.attempts,
      fault: call.fault,
      next_try_at: isoTime(call.due_at && Math.max(call.due_at, notBefore(facts, call.endpoint))),
    }));
    output(options, calls, () =>
      calls.length === 0
        ? 'Nothing is waiting.'
        : table([
            ['REQUEST', 'EVENT', 'AT', 'ENDPOINT', 'TRIES', 'FAULT', 'NEXT TRY'],
            ...calls.map((call) =>
              Object.values({ ...call, next_try_at: call.next_try_at ?? 'given up' }),
            ),
          ]),
    );
  });
}

export function retry(options: OutputOptions): Promise<void> {
  return withContext(async ({ db, clock }) => {
    const due = await retryFailed(db, await clock.shared(db));
    output(options, { due }, () => `Calls that the running service will now try again: ${due}.`);
  });
}

export function secret(options: OutputOptions): Promise<void> {
  return withContext((ctx) => {
    const secret = webhookSecret(ctx);
    output(options, { secret }, () => secret);
    return Promise.resolve();
  });
}
