import { setTimeout as sleep } from 'node:timers/promises';
import type { Config } from '../../../../runtime/config';
import { errorMessage } from '../../../../runtime/errors';
import { oneForEach } from '../../../../runtime/one-for-each';
import { DAY, HOUR, isoTime, MINUTE } from '../../../../runtime/time';
import { SchemaMismatch } from '../../../platform/db/schema';
import { NotServed } from '../download';
import { Answers } from './answers';

/** After a failure, unless the source names a longer time. */
const PAUSE = 5 * MINUTE;
/** One slug's odd answer says nothing about the next one's. This many in a row do. */
const FAILURES_IN_A_ROW = 3;

interface HostState {
  /** By `performance.now()`. */
  nextTurn: number;
  failures: number;
  pause?: Pause;
  /** By address, so that a slug that always fails does not hold up the others. */
  setAside: Map<string, Pause>;
}

interface Pause {
  until: number;
  cause: string;
}

/** Shared by all that a process asks, so that work side by side keeps one pace. */
const hostsOf = oneForEach(() => new Map<string, HostState>());

/** Asks sources in turn and at a pace, and leaves alone one that has failed or has said to wait. */
export class Asker {
  /** What has been answered and not yet saved. */
  fresh = new Answers();
  /** By host. */
  readonly failures = new Map<string, string>();
  private readonly hosts: Map<string, HostState>;

  constructor(
    config: Config,
    private readonly stored: Answers,
    private readonly options: { nowMs: number; gapMs: number; signal?: AbortSignal | undefined },
  ) {
    this.hosts = hostsOf(config);
  }

  /** Undefined if it was not asked, or gave no usable answer. */
  async ask<Answer>(
    url: string,
    request: () => Promise<Answer>,
    isWhole = false,
  ): Promise<Answer | undefined> {
    const { gapMs, signal } = this.options;
    const { host } = new URL(url);
    const state = this.hosts.get(host) ?? {
      nextTurn: 0,
      failures: 0,
      setAside: new Map<string, Pause>(),
    };
    this.hosts.set(host, state);
    const cause = this.whyNot(host, state.pause) ?? this.whyNot(host, state.setAside.get(url));
    if (cause !== null) this.failures.set(host, this.failures.get(host) ?? cause);
    if (cause !== null || signal?.aborted) return undefined;

    const wait = Math.max(0, state.nextTurn - performance.now());
    state.nextTurn = performance.now() + wait + gapMs;
    try {
      await sleep(wait, undefined, { signal });
      const answer = await request();
      state.failures = 0;
      state.setAside.delete(url);
      return answer;
    } catch (error) {
      if (error instanceof SchemaMismatch) throw error;
      if (signal?.aborted) return undefined;
      this.noteFailure(url, state, error, isWhole);
      return undefined;
    }
  }

  private noteFailure(url: string, state: HostState, error: unknown, isWhole: boolean): void {
    const { nowMs } = this.options;
    const { host } = new URL(url);
    const cause = errorMessage(error);
    const { status, retryAfterMs } =
      error instanceof NotServed ? error : { status: 200, retryAfterMs: 0 };
    const saysWait = status === 429 || retryAfterMs > 0;
    this.failures.set(host, cause);
    state.failures += 1;
    if (saysWait) this.fresh.set('wait', host, nowMs + (retryAfterMs || PAUSE), nowMs);
    if (saysWait || isWhole || status === null || state.failures >= FAILURES_IN_A_ROW)
      state.pause = {
        until: nowMs + (saysWait ? Math.min(retryAfterMs || PAUSE, PAUSE) : PAUSE),
        cause,
      };
    if (!saysWait && !isWhole && status !== null)
      state.setAside.set(url, { until: nowMs + HOUR, cause });
  }

  private whyNot(host: string, pause: Pause | undefined): string | null {
    const { nowMs } = this.options;
    const until = this.stored.get('wait', host)?.value ?? 0;
    // A time further off than that was written by a wrong clock.
    if (until > nowMs && until <= nowMs + DAY)
      return `it has asked us to wait until ${isoTime(until)}`;
    return pause !== undefined && pause.until > nowMs ? pause.cause : null;
  }
}
