import express, { type Request, type Response, Router } from 'express';
import { isOwnFault } from '../../../plugin/contract/obstacles';
import { WorkerCallRefusal } from '../../../plugin/contract/refusals';
import {
  answerSignature,
  EXTENDED_PROTOCOL,
  HEADER,
  type SigningKey,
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

/** The worker routes. The order of the checks is part of the protocol. */
export function workerRoutes(
  ctx: Context,
  keys: SigningKey[],
  room: WaitingRoom,
  metrics?: Metrics,
): Router {
  const api = workerApi(ctx, room, metrics);
  const roster = new Roster(ctx);
  const consumeNonce = nonceConsumer(ctx);
  const isEnabledFor = batched(async (routes: WorkerRoute[]) => {
    const enabled = await isEnabled(ctx);
    return routes.map(() => enabled);
  });

  async function serve(route: WorkerRoute, req: Request, res: Response): Promise<void> {
    const body = await readBody(route, req, res);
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
      metrics?.workerReported(req.get(HEADER.workerName), req.get(HEADER.quarantined));
      await ctx.keys.noteUse('worker', caller.key);
      await noteConfinement(ctx, caller.extended);
      const label = req.get(HEADER.workerName) ?? `key ${caller.key.id.slice(0, 8)}`;
      const fault = req.get(HEADER.ownFault);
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

  const routes = Router();
  for (const route of Object.keys(WORKER_ROUTES) as WorkerRoute[]) {
    routes.post(`/${route}`, (req, res) => serve(route, req, res));
    routes.all(`/${route}`, (_req, res) => {
      res.status(405).set('allow', 'POST').json({ error: 'method_not_allowed' });
    });
  }
  return routes;
}

function readBody(
  route: WorkerRoute,
  req: Request,
  res: Response,
): Promise<Uint8Array | WorkerCallRefusal> {
  const isExtendedReceipt = route === 'result' && req.get(HEADER.protocol) === EXTENDED_PROTOCOL;
  return new Promise((resolve) => {
    (isExtendedReceipt ? readLarge : readSmall)(req, res, (error?: { status?: number }) => {
      if (!error) resolve((req.body as Buffer | undefined) ?? Buffer.alloc(0));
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
  const wanted = route.endsWith('claim') ? /\bwait=(\d+)/i.exec(req.get('prefer') ?? '')?.[1] : 0;
  const waitSeconds = Math.min(Number(wanted ?? 0), MAX_WAIT_S);
  const gone = new AbortController();
  if (waitSeconds > 0) {
    res.set('preference-applied', `wait=${waitSeconds}`);
    res.once('close', () => gone.abort());
    if (res.closed) gone.abort();
  }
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
  if (caller?.extended) {
    res.set(HEADER.answerSignature, answerSignature(caller.key, caller.nonce, status, body));
  }
  res.status(status).set('cache-control', 'no-store').type('json').end(body);
}
