import type { Lookup } from '../../plugin/contract/worker-routes';
import { ADMISSION_EXPIRED, RunFailure } from './failure';
import { pause } from './timing';

/** Leave for one request. The moments are on the clock of `performance.now()`. */
export interface Permit {
  connectBy: number;
  finishBy: number;
  /** When the scanner must have closed the request, if that is later than `finishBy`. */
  closeBy?: number;
}

/** Stands over one run: admits its requests, and ends it when its time is gone. */
export abstract class Guard {
  private readonly ending = new AbortController();
  /** Aborts, with a RunFailure, when the run must stop. */
  readonly signal = this.ending.signal;
  protected readonly timers: NodeJS.Timeout[];
  private readonly deadline: number;

  constructor(wallLimitMs: number) {
    this.deadline = performance.now() + wallLimitMs;
    this.timers = [setTimeout(() => this.abort('scanner_timeout'), wallLimitMs)];
  }

  /** Gets leave for one request to `host`, or for a lookup about it. Throws a RunFailure. */
  abstract admit(host: string, lookup?: Lookup): Promise<Permit>;

  abort(category: string): void {
    for (const timer of this.timers) clearTimeout(timer);
    this.ending.abort(new RunFailure(category));
  }

  close(): void {
    this.abort('run_over');
  }

  /** Waits until `moment`, unless the run ends first or would have no time left. */
  async waitUntil(moment: number): Promise<void> {
    if (moment >= this.deadline) throw new RunFailure('admission_scan_deadline');
    // A timer may fire a little early.
    while (performance.now() < moment) {
      await pause(moment - performance.now(), this.signal);
      this.signal.throwIfAborted();
    }
  }
}

/** To be called in the same tick as the traffic that the permit allows. */
export function demandFresh(permit: Permit): void {
  if (performance.now() >= permit.connectBy) throw new RunFailure(ADMISSION_EXPIRED);
}
