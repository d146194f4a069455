import { DAY, HOUR, SECOND } from './time';

const FIRST_RETRY_MS = 5 * SECOND;
const LONGEST_RETRY_MS = HOUR;

/** How long to wait after a failure, given how many came before it. */
export function retryDelay(earlierFailures: number): number {
  return Math.min(FIRST_RETRY_MS * 2 ** earlierFailures, LONGEST_RETRY_MS);
}

/** The wait that a Retry-After header asks for, in seconds or by a date, up to a day. 0 if it asks for none. */
export function waitAskedBy(retryAfter: string | null | undefined, now = Date.now()): number {
  const text = retryAfter?.trim() ?? '';
  if (/^\d+(\.\d+)?$/.test(text)) return Math.min(Math.ceil(Number(text) * SECOND), DAY);
  // Date.parse finds a date in nearly anything. HTTP's oldest form is in GMT, and does not say so.
  const wait = /\d\d:\d\d:\d\d/.test(text)
    ? Date.parse(text.replace(/ \d{4}$/, '$& GMT')) - now
    : 0;
  return wait > 0 ? Math.min(wait, DAY) : 0;
}
