import { siteOf } from '../../core/target';

/** A server logs a request when it is done with it, which can be just after we are. */
const LOG_MARGIN_MS = 25;
/** Longer than any pause that a site can ask for. */
const MEMORY_MS = 120_000;

/** Remembers when the last request to each host ended, or may have, across scans and checks. */
export class Pacer {
  // In the order in which they were noted.
  private readonly endedAt = new Map<string, number>();

  /** The moment, on the clock of `performance.now()`, when `host` has been left alone for `gapMs`. */
  quietAt(host: string, gapMs: number): number {
    return (this.endedAt.get(siteOf(host)) ?? -Infinity) + gapMs + LOG_MARGIN_MS;
  }

  /** `fromNowMs` allows for another worker's request, which may be yet to come. */
  noteEnd(host: string, fromNowMs = 0): void {
    const now = performance.now();
    this.endedAt.delete(siteOf(host));
    this.endedAt.set(siteOf(host), now + fromNowMs);
    for (const [other, endedAt] of this.endedAt) {
      if (now - endedAt < MEMORY_MS) break;
      this.endedAt.delete(other);
    }
  }
}
