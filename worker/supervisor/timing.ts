import { setTimeout as sleep } from 'node:timers/promises';

export class TimedOut extends Error {}

/** Without a reason of its own, every abort would build an error with its stack. */
const OVER = new Error('it is over');

/** Waits, but no longer than until `signal` aborts. It never throws. */
export async function pause(ms: number, signal?: AbortSignal): Promise<void> {
  await sleep(Math.ceil(ms), undefined, { signal }).catch(() => undefined);
}

/** Doubles from half a second with each failure in a row; jitter keeps workers out of step. */
export function backoffMs(failures: number, maxMs: number): number {
  return Math.min(250 * 2 ** failures, maxMs) * (1 - Math.random() / 4);
}

/**
 * Throws TimedOut after `ms`, or the reason of `signal`, even if `work` is slow to notice.
 * The signal given to `work` aborts in every case, which is its cue to clean up.
 */
export async function within<T>(
  ms: number,
  signal: AbortSignal | undefined,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  signal?.throwIfAborted();
  // Not AbortSignal.any: on Node 20 it leaks on a long-lived signal and can lose its timeout.
  const over = new AbortController();
  let timer: NodeJS.Timeout | undefined;
  let onAbort = (): void => undefined;
  try {
    return await new Promise<T>((resolve, reject) => {
      timer = setTimeout(() => reject(new TimedOut(`no answer within ${ms} ms`)), ms);
      onAbort = () => reject(signal?.reason as Error);
      signal?.addEventListener('abort', onAbort);
      work(over.signal).then(resolve, reject);
    });
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener('abort', onAbort);
    over.abort(OVER);
  }
}
