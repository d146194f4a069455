import {
  type Answer,
  GRANT_VALID_MS,
  type JobRef,
  type Lookup,
} from '../../plugin/contract/worker-routes';
import { RunFailure } from './failure';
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
const MAX_LATE_GRANTS = 2;
const RETRIED_REFUSALS = ['rate_wait', 'queue_busy', 'admission_write_failed'];
/** As while a service or its database restarts. A grant that was lost on its way stays spent. */
const RETRIED_FAULTS = ['guard_unavailable', 'admission_error', 'ct_scan_replay'];
const FAULT_PAUSE_MS = 400;

export interface GuardTerms {
  kind: 'http' | 'control';
  lease: JobRef & { expires_at: number };
  /** The host that probes name. */
  host: string;
  /** A look in the DNS sends the site nothing, so its grant need not mark the moment of a request. */
  isInDns?: boolean;
  wallLimitMs: number;
  requestTimeoutMs: number;
  slackMs: number;
}

/** Gets each admission from the service, and ends the run when its authorization is gone. */
export class ServiceGuard extends Guard {
  /** Whether a request was admitted that the run could use. */
  admitted = false;
  /** Whether the service may have counted an admission, received or not. */
  charged = false;

  private lastSequence = 0;
  private readonly probing: NodeJS.Timeout;

  constructor(
    private readonly client: ServiceClient,
    private readonly terms: GuardTerms,
  ) {
    super(terms.wallLimitMs);
    const authorizedMs = Math.max(0, terms.lease.expires_at * 1000 - Date.now());
    if (authorizedMs < terms.wallLimitMs) {
      this.timers.push(setTimeout(() => this.abort('admission_expired'), authorizedMs));
    }
    this.probing = setInterval(() => void this.probe(), PROBE_INTERVAL_MS);
    this.timers.push(this.probing);
  }

  async admit(host: string, lookup?: Lookup): Promise<Permit> {
    const { kind, lease, slackMs, isInDns } = this.terms;
    const retryUntil = performance.now() + RETRY_WINDOW_MS;
    let late = 0;
    // A control check is admitted only once, so a prompt probe stands in for a second grant.
    let renewable: Answer<'admit'> | undefined;
    for (;;) {
      if (Date.now() >= lease.expires_at * 1000) throw new RunFailure('admission_expired');
      const askedAt = performance.now();
      const reply = await this.ask(renewable ? 'control_probe' : kind, host, lookup);
      this.charged ||= reply.kind !== 'refused';
      this.signal.throwIfAborted();

      if (reply.kind === 'answered') {
        const grant = renewable ?? reply.answer;
        if (performance.now() - askedAt <= SLOW_GRANT_MS + slackMs) {
          const permit = this.permitOf(grant, askedAt);
          this.admitted = true;
          // A grant says all that a probe would.
          this.probing.refresh();
          return permit;
        }
        late += 1;
        if (isInDns) renewable = grant;
        const mayAskAgain = (kind === 'http' || isInDns) && late <= MAX_LATE_GRANTS;
        if (!mayAskAgain || performance.now() >= retryUntil) {
          throw new RunFailure('admission_expired');
        }
      } else {
        const retryAt = performance.now() + retryDelayMs(reply);
        if (retryAt >= retryUntil) throw new RunFailure(categoryOf(reply));
        await this.waitUntil(retryAt);
      }
    }
  }

  private permitOf(answer: Answer<'admit'>, askedAt: number): Permit {
    if (!('admitted' in answer) || answer.sequence <= this.lastSequence) {
      throw new RunFailure('admission_response_invalid');
    }
    this.lastSequence = answer.sequence;
    const finishBy = askedAt + Math.min(answer.timeout_ms, this.terms.requestTimeoutMs);
    return {
      connectBy: askedAt + Math.min(answer.valid_ms, GRANT_VALID_MS) + this.terms.slackMs,
      finishBy,
      closeBy: finishBy + this.terms.slackMs,
    };
  }

  /** Only a definite no ends the run. If the service is just unwell, the next admission fails. */
  private async probe(): Promise<void> {
    const kind = this.terms.kind === 'http' ? 'probe' : 'control_probe';
    const retryUntil = performance.now() + CALL_BUDGET_MS / 4;
    do {
      const reply = await this.ask(kind, this.terms.host);
      if (reply.kind !== 'refused') return;
      if (reply.status === 410 || reply.reason === 'ct_scan_disabled')
        this.abort(categoryOf(reply));
      if (reply.reason !== 'queue_busy') return;
      await pause(BUSY_PAUSE_MS, this.signal);
    } while (performance.now() < retryUntil);
  }

  private ask(
    kind: GuardTerms['kind'] | 'probe' | 'control_probe',
    host: string,
    lookup?: Lookup,
  ): Promise<Reply<'admit'>> {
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
