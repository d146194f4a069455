import { setTimeout as sleep } from 'node:timers/promises';
import type { Config } from '../../../../runtime/config';
import { errorMessage } from '../../../../runtime/errors';
import { DAY, isoTime, MINUTE } from '../../../../runtime/time';
import { SchemaMismatch } from '../../../platform/db/schema';
import { NotServed } from '../download';
import { Answers } from './answers';

/** After a failure, unless the source names a longer time. */
const PAUSE = 5 * MINUTE;

interface HostState {
  /** By `performance.now()`. */
  nextTurn: number;
  pause?: { until: number; cause: string };
}

/** Shared by all that a process asks, so that work side by side keeps one pace. */
const processes = new WeakMap<Config, Map<string, HostState>>();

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
    this.hosts = processes.get(config) ?? new Map<string, HostState>();
    processes.set(config, this.hosts);
  }

  /** Undefined if it was not asked, or gave no usable answer. */
  async ask<Answer>(
    url: string,
    request: () => Promise<Answer>,
    isWhole = false,
  ): Promise<Answer | undefined> {
    const { nowMs, gapMs, signal } = this.options;
    const { host } = new URL(url);
    const state = this.hosts.get(host) ?? { nextTurn: 0 };
    this.hosts.set(host, state);
    const cause = this.whyNot(host, state);
    if (cause !== null) this.failures.set(host, this.failures.get(host) ?? cause);
    if (cause !== null || signal?.aborted) return undefined;

    const wait = Math.max(0, state.nextTurn - performance.now());
    state.nextTurn = performance.now() + wait + gapMs;
    try {
      await sleep(wait, undefined, { signal });
      return await request();
    } catch (error) {
      if (error instanceof SchemaMismatch) throw error;
      if (signal?.aborted) return undefined;
      this.failures.set(host, errorMessage(error));
      // One slug's odd answer says nothing about the next one's.
      if (error instanceof NotServed || isWhole)
        state.pause = { until: nowMs + PAUSE, cause: errorMessage(error) };
      if (error instanceof NotServed && (error.retryAfterMs > 0 || error.status === 429)) {
        const until = nowMs + Math.min(Math.max(error.retryAfterMs, PAUSE), DAY);
        this.fresh.set('wait', host, until, nowMs);
      }
      return undefined;
    }
  }

  private whyNot(host: string, { pause }: HostState): string | null {
    const { nowMs } = this.options;
    const until = this.stored.get('wait', host)?.value ?? 0;
    // A time further off than that was written by a wrong clock.
    if (until > nowMs && until <= nowMs + DAY)
      return `it has asked us to wait until ${isoTime(until)}`;
    return pause !== undefined && pause.until > nowMs ? pause.cause : null;
  }
}
