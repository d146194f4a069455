import type { ControlMethod } from '../../plugin/contract/control';
import {
  type Answer,
  GRANT_VALID_MS,
  type JobRef,
  type Lookup,
} from '../../plugin/contract/worker-routes';
import { ADMISSION_EXPIRED, RunFailure } from './failure';
import { Guard, type Permit } from './guard';
import {
  CALL_BUDGET_MS,
  refOf,
  type RefusedCall,
  type Reply,
  type ServiceClient,
  type Unanswered,
} from './service-client';
import { pause } from './timing';

const PROBE_INTERVAL_MS = 2000;
const RETRY_WINDOW_MS = 4000;
const BUSY_PAUSE_MS = 100;
/** A grant that took longer to arrive leaves too little of its second to connect in. */
const SLOW_GRANT_MS = 600;
/** How much of one run's time may go on a service that answers, but too late. */
const PATIENCE_MS = 30_000;
const LATE_PAUSE_MS = 500;
const RETRIED_REFUSALS = ['rate_wait', 'queue_busy', 'admission_write_failed'];
/** As while a service or its database restarts. A grant that was lost on its way stays spent. */
const RETRIED_FAULTS = ['guard_unavailable', 'admission_error', 'ct_scan_replay'];
const FAULT_PAUSE_MS = 400;

export interface GuardTerms {
  kind: 'http' | 'control';
  lease: JobRef & { expires_at: number };
  /** The host that probes name. */
  host: string;
  /** Of a look for the proof. */
  method?: ControlMethod;
  wallLimitMs: number;
  requestTimeoutMs: number;
  slackMs: number;
}

type CallKind = GuardTerms['kind'] | 'probe' | 'control_probe';

interface Answered {
  answer: Answer<'admit'>;
  askedAt: number;
  /** Whether enough is left of the second that began at `askedAt`. */
  isPrompt: boolean;
}

/** Gets each admission from the service, and ends the run when its authorization is gone. */
export class ServiceGuard extends Guard {
  /** Whether a request was admitted that the run could use. */
  admitted = false;
  /** Whether the service may have counted an admission, received or not. */
  charged = false;

  private lastSequence = 0;
  private patienceMs = PATIENCE_MS;
  private readonly probing: NodeJS.Timeout;
  private readonly probeKind: CallKind;

  constructor(
    private readonly client: ServiceClient,
    private readonly terms: GuardTerms,
  ) {
    super(terms.wallLimitMs);
    this.probeKind = terms.kind === 'http' ? 'probe' : 'control_probe';
    const authorizedMs = Math.max(0, terms.lease.expires_at * 1000 - Date.now());
    if (authorizedMs < terms.wallLimitMs) {
      this.timers.push(setTimeout(() => this.abort(ADMISSION_EXPIRED), authorizedMs));
    }
    this.probing = setInterval(() => void this.probe(), PROBE_INTERVAL_MS);
    this.timers.push(this.probing);
  }

  async admit(host: string, lookup?: Lookup): Promise<Permit> {
    const { kind, method } = this.terms;
    // What sends the site nothing needs no grant that marks its moment, only proof that it is still live.
    const isRenewable = lookup !== undefined || method === 'dns_txt';
    // The service grants a look for the file only once, so that grant must not be asked for in a slow spell.
    const isOnlyGrant = method === 'https_file';
    if (isOnlyGrant) await this.promptProbe();
    // The pause grows, since a probe writes less than a grant and may be prompt where a grant is not.
    for (let pauseMs = LATE_PAUSE_MS; ; pauseMs *= 2) {
      const { answer, askedAt, isPrompt } = await this.insist(kind, host, lookup);
      if (isPrompt) return this.permitOf(answer, askedAt);
      if (isRenewable) return this.permitOf(answer, await this.promptProbe());
      if (isOnlyGrant) throw new RunFailure(ADMISSION_EXPIRED);
      this.losePatience(pauseMs);
      await this.waitUntil(performance.now() + pauseMs);
      await this.promptProbe();
    }
  }

  /** Waits out a slow service with probes, which cost no budget. Gives the moment when the last was sent. */
  private async promptProbe(): Promise<number> {
    for (;;) {
      const { askedAt, isPrompt } = await this.insist(this.probeKind, this.terms.host);
      if (isPrompt) return askedAt;
    }
  }

  private losePatience(ms: number): void {
    this.patienceMs -= ms;
    if (this.patienceMs < 0) throw new RunFailure(ADMISSION_EXPIRED);
  }

  /** Asks until the service says yes. Throws if it says no, or stays unwell. */
  private async insist(kind: CallKind, host: string, lookup?: Lookup): Promise<Answered> {
    const { lease, slackMs } = this.terms;
    const retryUntil = performance.now() + RETRY_WINDOW_MS;
    for (;;) {
      if (Date.now() >= lease.expires_at * 1000) throw new RunFailure(ADMISSION_EXPIRED);
      const askedAt = performance.now();
      const reply = await this.ask(kind, host, lookup);
      this.charged ||= kind !== this.probeKind && reply.kind !== 'refused';
      this.signal.throwIfAborted();

      if (reply.kind === 'answered') {
        // It says all that the regular probe would.
        this.probing.refresh();
        const tookMs = performance.now() - askedAt;
        const isPrompt = tookMs <= SLOW_GRANT_MS + slackMs;
        if (!isPrompt) this.losePatience(tookMs);
        return { answer: reply.answer, askedAt, isPrompt };
      }
      const retryAt = performance.now() + retryDelayMs(reply);
      if (retryAt >= retryUntil) throw new RunFailure(categoryOf(reply));
      await this.waitUntil(retryAt);
    }
  }

  private permitOf(answer: Answer<'admit'>, askedAt: number): Permit {
    if (!('admitted' in answer) || answer.sequence <= this.lastSequence) {
      throw new RunFailure('admission_response_invalid');
    }
    this.lastSequence = answer.sequence;
    this.admitted = true;
    const finishBy = askedAt + Math.min(answer.timeout_ms, this.terms.requestTimeoutMs);
    return {
      connectBy: askedAt + Math.min(answer.valid_ms, GRANT_VALID_MS) + this.terms.slackMs,
      finishBy,
      closeBy: finishBy + this.terms.slackMs,
    };
  }

  /** Only a definite no ends the run. If the service is just unwell, the next admission fails. */
  private async probe(): Promise<void> {
    const retryUntil = performance.now() + CALL_BUDGET_MS / 4;
    do {
      const reply = await this.ask(this.probeKind, this.terms.host);
      if (reply.kind !== 'refused') return;
      if (reply.status === 410 || reply.reason === 'ct_scan_disabled')
        this.abort(categoryOf(reply));
      if (reply.reason !== 'queue_busy') return;
      await pause(BUSY_PAUSE_MS, this.signal);
    } while (performance.now() < retryUntil);
  }

  private ask(kind: CallKind, host: string, lookup?: Lookup): Promise<Reply<'admit'>> {
    const what = lookup ? { kind: 'lookup' as const, lookup } : { kind };
    const admission = { ...refOf(this.terms.lease), ...what, host };
    return this.client.call('admit', admission, { signal: this.signal });
  }
}

export function categoryOf({ reason }: RefusedCall | Unanswered): string {
  return `admission_${reason === 'ct_scan_disabled' ? 'integration_disabled' : reason}`;
}

function retryDelayMs(reply: RefusedCall | Unanswered): number {
  if (RETRIED_FAULTS.includes(reply.reason)) return FAULT_PAUSE_MS;
  if (reply.kind !== 'refused' || !RETRIED_REFUSALS.includes(reply.reason)) return Infinity;
  return Math.max(reply.retryAfterMs ?? BUSY_PAUSE_MS, 1);
}
