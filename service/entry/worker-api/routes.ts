import type { IncomingMessage as Request, ServerResponse as Response } from 'node:http';
import express from 'express';
import { isOwnFault } from '../../../plugin/contract/obstacles';
import { WorkerCallRefusal } from '../../../plugin/contract/refusals';
import {
  answerSignature,
  API_PREFIX,
  EXTENDED_PROTOCOL,
  HEADER,
} from '../../../plugin/contract/signing';
import {
  MAX_BODY_BYTES,
  MAX_EXTENDED_RECEIPT_BYTES,
  MAX_WAIT_S,
  WORKER_ROUTES,
  type WorkerRoute,
} from '../../../plugin/contract/worker-routes';
import { nonceConsumer } from '../http/replay';
import { type Caller, identifyWorker } from './auth';
import type { Context } from '../../platform/context';
import { batched } from '../../platform/db/batch';
import { isBusy } from '../../platform/db/faults';
import { noteConfinement } from '../../authorization/intake/activation';
import { isEnabled } from '../../authorization/queue/kill-switch';
import { Roster } from '../../authorization/queue/roster';
import type { WaitingRoom } from './waiting-room';
import { type Call, workerApi } from './calls';
import { SchemaMismatch } from '../../platform/db/schema';
import type { Metrics } from '../../ops/monitoring/metrics';

const readSmall = express.raw({ type: () => true, inflate: false, limit: MAX_BODY_BYTES });
const readLarge = express.raw({
  type: () => true,
  inflate: false,
  limit: MAX_EXTENDED_RECEIPT_BYTES,
});
const utf8 = new TextDecoder('utf-8', { fatal: true });
const NEVER = new AbortController().signal;
const PATH = new RegExp(`^(?:https?://[^/]+)?(?:/wp-json)?${API_PREFIX}/([^?]+?)/?(?:\\?|$)`);

export function workerRouteOf(url: string): WorkerRoute | undefined {
  const name = PATH.exec(url.toLowerCase())?.[1] ?? '';
  return Object.hasOwn(WORKER_ROUTES, name) ? (name as WorkerRoute) : undefined;
}

/**
 * The worker routes, on Node's own server: Express would take a third of an admission's time.
 * The order of the checks is part of the protocol.
 */
export function workerRoutes(
  ctx: Context,
  room: WaitingRoom,
  metrics?: Metrics,
): (route: WorkerRoute, req: Request, res: Response) => void {
  const keys = ctx.keys.valid.worker;
  const api = workerApi(ctx, room, metrics);
  const roster = new Roster(ctx);
  const consumeNonce = nonceConsumer(ctx);
  const isEnabledFor = batched(async (routes: WorkerRoute[]) => {
    const enabled = await isEnabled(ctx);
    return routes.map(() => enabled);
  });

  async function serve(route: WorkerRoute, req: Request, res: Response): Promise<void> {
    const body = await readBody(route, req, res);
    await ctx.keys.keepFresh();
    // A worker may have a key before this node has looked for new ones.
    const keyId = header(req, HEADER.keyId);
    if (keyId !== undefined && !keys.some(({ id }) => id === keyId))
      await ctx.keys.refresh().catch(() => undefined);
    const now = ctx.clock.local();
    const caller =
      body instanceof WorkerCallRefusal
        ? null
        : identifyWorker(keys, { route, headers: req.headers, body }, now);
    let parsed: unknown;
    let outcome = 'ok';
    try {
      if (!(await isEnabledFor(route))) throw new WorkerCallRefusal('ct_scan_disabled');
      if (body instanceof WorkerCallRefusal) throw body;
      if (caller === null) throw new WorkerCallRefusal('ct_scan_auth_invalid');
      if (!(await consumeNonce(caller.nonce))) throw new WorkerCallRefusal('ct_scan_replay');
      metrics?.workerReported(header(req, HEADER.workerName), header(req, HEADER.quarantined));
      await ctx.keys.noteUse('worker', caller.key);
      await noteConfinement(ctx, caller.extended);
      const label = header(req, HEADER.workerName) ?? `key ${caller.key.id.slice(0, 8)}`;
      const fault = header(req, HEADER.ownFault);
      await roster.note(label, isOwnFault(fault) ? fault : null);
      parsed = parseBody(route, body, caller.extended);
      answer(res, caller, 200, await api[route](parsed as never, callOf(route, req, res, caller)));
    } catch (error) {
      const { status, reason, retryAfterMs } = refusalFor(ctx, route, error);
      const isAdmission =
        route === 'admit' && (parsed !== undefined || !(error instanceof WorkerCallRefusal));
      const refusal = isAdmission
        ? { ok: false, reason, retry_after_ms: retryAfterMs }
        : { error: reason };
      answer(res, caller, status, refusal);
      outcome = reason;
    }
    metrics?.workerAnswered(route, parsed, outcome);
  }

  return (route, req, res) => {
    if (req.method !== 'POST')
      answer(res.setHeader('allow', 'POST'), null, 405, { error: 'method_not_allowed' });
    else
      serve(route, req, res).catch((err: unknown) => {
        ctx.log.error({ err, route }, 'a worker call failed');
        res.destroy();
      });
  };
}

function header(req: Request, name: string): string | undefined {
  return req.headers[name]?.toString();
}

function readBody(
  route: WorkerRoute,
  req: Request & { body?: Buffer },
  res: Response,
): Promise<Uint8Array | WorkerCallRefusal> {
  const isExtendedReceipt =
    route === 'result' && header(req, HEADER.protocol) === EXTENDED_PROTOCOL;
  return new Promise((resolve) => {
    (isExtendedReceipt ? readLarge : readSmall)(req, res, (error?: { status?: number }) => {
      if (!error) resolve(req.body ?? Buffer.alloc(0));
      else
        resolve(
          new WorkerCallRefusal(
            error.status === 413 ? 'ct_scan_body_too_large' : 'request_invalid',
          ),
        );
    });
  });
}

function parseBody(route: WorkerRoute, body: Uint8Array, extended: boolean): unknown {
  try {
    return WORKER_ROUTES[route][extended ? 'extended' : 'basic'].parse(
      JSON.parse(utf8.decode(body)),
    );
  } catch {
    throw new WorkerCallRefusal('request_invalid');
  }
}

function callOf(route: WorkerRoute, req: Request, res: Response, caller: Caller): Call {
  const wanted = route.endsWith('claim')
    ? /\bwait=(\d+)/i.exec(header(req, 'prefer') ?? '')?.[1]
    : 0;
  const waitSeconds = Math.min(Number(wanted ?? 0), MAX_WAIT_S);
  if (waitSeconds === 0) return { extended: caller.extended, waitMs: 0, gone: NEVER };
  const gone = new AbortController();
  res.setHeader('preference-applied', `wait=${waitSeconds}`);
  res.once('close', () => gone.abort());
  if (res.closed) gone.abort();
  return { extended: caller.extended, waitMs: waitSeconds * 1000, gone: gone.signal };
}

function refusalFor(ctx: Context, route: WorkerRoute, error: unknown): WorkerCallRefusal {
  if (error instanceof WorkerCallRefusal) return error;
  if (error instanceof SchemaMismatch) return new WorkerCallRefusal('ct_scan_disabled');
  if (isBusy(error)) return new WorkerCallRefusal('queue_busy');
  ctx.log.error({ err: error, route }, 'a worker call failed');
  return new WorkerCallRefusal(route === 'admit' ? 'admission_error' : 'internal_error');
}

function answer(res: Response, caller: Caller | null, status: number, value: object): void {
  const body = JSON.stringify(value);
  const headers: Record<string, string | number> = {
    'cache-control': 'no-store',
    'content-type': 'application/json; charset=utf-8',
    'content-length': Buffer.byteLength(body),
  };
  if (caller?.extended)
    headers[HEADER.answerSignature] = answerSignature(caller.key, caller.nonce, status, body);
  res.writeHead(status, headers).end(body);
}
