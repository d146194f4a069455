import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import type { ControlMethod } from '../../../plugin/contract/control';
import { randomHex, sha256 } from '../../../plugin/contract/hashing';
import { type RefusalReason, STATUS_BY_REASON } from '../../../plugin/contract/refusals';
import {
  answerSignature,
  callSignature,
  HEADER,
  type SigningKey,
} from '../../../plugin/contract/signing';
import {
  type ControlTask,
  type ExtendedRequest,
  type Job,
  type Receipt,
  WORKER_ROUTES,
  type WorkerRoute,
} from '../../../plugin/contract/worker-routes';
import { waitFor } from '../../lab/wait';

export const SCANNER_URL = 'https://agency.example/scanner';

/** How an answer differs from the ordinary yes. */
export interface Twist {
  status?: number;
  body?: object;
  delayMs?: number;
  fault?: 'unsigned' | 'wrong_key' | 'other_nonce' | 'dropped';
}

/** A route, or for `admit` the kind that was asked for. */
type Step =
  'start' | 'http' | 'lookup' | 'probe' | 'control' | 'control_probe' | 'result' | 'control/result';
/** `nth` counts the calls of that step from 1. */
export type Script = Partial<Record<Step, (nth: number) => Twist | undefined>>;

export function refusal(reason: RefusalReason, retryAfterMs?: number): Twist {
  const body =
    reason === 'ct_scan_disabled'
      ? { error: reason }
      : { ok: false, reason, retry_after_ms: retryAfterMs };
  return { status: STATUS_BY_REASON[reason], body };
}

export function grant(sequence: number, terms: object = {}): Twist {
  const body = { ok: true, admitted: true, sequence, valid_ms: 1000, timeout_ms: 10_000 };
  return { body: { ...body, http_remaining: 19, ...terms } };
}

/** One offered job or check, and all that the worker said about it. */
export class Ticket {
  readonly calls: { step: Step; body: unknown; at: number }[] = [];

  constructor(
    readonly work: Job | ControlTask,
    readonly script: Script,
  ) {}

  count(step: Step): number {
    return this.calls.filter((call) => call.step === step).length;
  }

  async receipt(): Promise<Receipt> {
    return (await this.first('result')) as Receipt;
  }

  async controlResult(): Promise<ExtendedRequest<'control/result'>> {
    return (await this.first('control/result')) as ExtendedRequest<'control/result'>;
  }

  first(step: Step): Promise<unknown> {
    return waitFor(step, () => this.calls.find((call) => call.step === step)?.body);
  }
}

/** Speaks the signed, extended protocol, and refuses any call that does not keep to it. */
export class FakeService {
  erased: number[] = [];
  url = '';
  honoursWait = true;
  claimTwist: Twist | undefined;
  readonly claims: { route: string; body: object; prefer: unknown; worker: unknown; at: number }[] =
    [];
  readonly queues = { claim: [] as Ticket[], 'control/claim': [] as Ticket[] };
  private readonly tickets: Ticket[] = [];
  private readonly server = createServer((request, response) => void this.serve(request, response));

  constructor(private readonly key: SigningKey) {}

  async listen(port = 0): Promise<void> {
    await once(this.server.listen(port, '127.0.0.1'), 'listening');
    this.url = `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  close(): void {
    this.server.close();
    this.server.closeAllConnections();
  }

  offerJob(target: string, script: Script = {}, changes: Partial<Job> = {}): Ticket {
    const hosts = [new URL(target).hostname];
    const job = { ...this.lease(target), terms_hash: randomHex(64), hosts };
    return this.offer('claim', { ...job, profile: 'r2-header-v1', ...changes }, script);
  }

  offerCheck(
    target: string,
    method: ControlMethod,
    script: Script = {},
    more: Partial<ControlTask> = {},
  ): Ticket {
    const { hostname: host } = new URL(target);
    return this.offer('control/claim', { ...this.lease(target), method, host, ...more }, script);
  }

  private offer(route: keyof FakeService['queues'], work: Job | ControlTask, script: Script) {
    const ticket = new Ticket(work, script);
    this.tickets.push(ticket);
    this.queues[route].push(ticket);
    return ticket;
  }

  private lease(target: string) {
    const now = Math.floor(Date.now() / 1000);
    return {
      id: this.tickets.length + 1,
      lease: randomHex(64),
      target,
      scope_hash: sha256(target),
      lease_until: now + 300,
      expires_at: now + 60 * 86_400,
      scanner_url: SCANNER_URL,
    };
  }

  private async serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const route = String(request.url).replace('/wp-json/ct-scan/v1/', '') as WorkerRoute;
    const body = await text(request).catch(() => '');
    const nonce = String(request.headers[HEADER.nonce]);
    const timestamp = String(request.headers[HEADER.timestamp]);
    const expected = callSignature(this.key, { timestamp, nonce, route, body, extended: true });
    if (request.headers[HEADER.signature] !== expected) {
      response.writeHead(401).end('{"error":"ct_scan_auth_invalid"}');
      return;
    }

    const call = WORKER_ROUTES[route].extended.parse(JSON.parse(body));
    const {
      status = 200,
      delayMs = 0,
      fault,
      body: answer,
    } = route === 'claim' || route === 'control/claim'
      ? await this.claim(route, call, request, response)
      : this.answer(route, call as { id: number; kind?: Step });
    if (delayMs > 0) await sleep(delayMs, undefined, { ref: false });
    if (fault === 'dropped') {
      response.destroy();
      return;
    }
    const json = JSON.stringify(answer);
    const key = fault === 'wrong_key' ? { ...this.key, secret: randomHex(64) } : this.key;
    const signature = answerSignature(key, fault === 'other_nonce' ? '0' : nonce, status, json);
    response.writeHead(status, fault === 'unsigned' ? {} : { [HEADER.answerSignature]: signature });
    response.end(json);
  }

  private async claim(
    route: keyof FakeService['queues'],
    body: object,
    request: IncomingMessage,
    response: ServerResponse,
  ): Promise<Twist> {
    const { prefer, [HEADER.workerName]: worker } = request.headers;
    this.claims.push({ route, body, prefer, worker, at: performance.now() });
    const queue = this.queues[route];
    if (this.honoursWait && this.claimTwist === undefined) {
      response.setHeader('preference-applied', String(request.headers.prefer));
      while (queue.length === 0 && !response.destroyed) await sleep(5);
    }
    const work = response.destroyed ? null : (queue.shift()?.work ?? null);
    return { body: { [route === 'claim' ? 'job' : 'task']: work }, ...this.claimTwist };
  }

  private answer(route: WorkerRoute, body: { id: number; kind?: Step }): Twist {
    if (route === 'erased') return { body: { ids: this.erased } };
    const ticket = this.tickets[body.id - 1]!;
    const step = body.kind ?? (route as Step);
    ticket.calls.push({ step, body, at: performance.now() });
    const nth = ticket.count(step);
    const ordinary = {
      start: { ok: true },
      http: grant(nth).body,
      lookup: grant(nth).body,
      control: grant(nth).body,
      probe: { ok: true, live: true },
      control_probe: { ok: true, live: true },
      result: { ok: true },
      'control/result': { ok: true, verified: false },
    };
    return { body: ordinary[step], ...ticket.script[step]?.(nth) };
  }
}
