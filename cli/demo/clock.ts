import type { Clock } from '../../service/platform/db/clock';

/** Starts in the past, and is put forward until it shows the real time. */
export class DemoClock implements Clock {
  private behindMs: number;

  constructor(start: number) {
    this.behindMs = Date.now() - start;
  }

  now(): number {
    return Date.now() - this.behindMs;
  }

  /** The worker signs its calls with the real time. */
  local(): number {
    return Date.now();
  }

  shared(): Promise<number> {
    return Promise.resolve(this.now());
  }

  /** It never goes back, nor beyond the present. */
  moveTo(time: number): void {
    this.behindMs = Math.max(0, Math.min(this.behindMs, Date.now() - time));
  }
}
