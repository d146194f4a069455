import { z } from 'zod';

/**
 * `unknown` is written before each hand-off, and stays if we never learn how it went.
 * `accepted` means that the mail server took it, not that anyone received it.
 * `skipped` means that nothing called for it any more when its turn came, or that one mail about
 * all of a client's sites took its place.
 */
export const MAIL_STATES = ['pending', 'unknown', 'accepted', 'failed', 'skipped'] as const;

export const mailHealth = z.object({
  /** The latest hand-off that failed through no fault of its recipient, unless one has worked since. */
  failing: z.object({ at: z.iso.datetime(), fault: z.string() }).nullable(),
  digest: z.object({
    state: z.enum(['off', 'no_address', 'working', 'deferred', 'refused', 'unknown']),
    fault: z.string().nullable(),
    /** There is news, or there are regular checks, of which nobody is told. */
    is_missed: z.boolean(),
  }),
  /** `unconfirmed_daily_limit` is reached. */
  flooded: z.boolean(),
});
export type MailHealth = z.infer<typeof mailHealth>;

/** `accepted` means that the mail server took it. `waiting`: no answer has come yet. */
export const testMailResult = z.object({
  to: z.string(),
  state: z.enum(['accepted', 'failed', 'waiting']),
  fault: z.string().nullable(),
});
export type TestMailResult = z.infer<typeof testMailResult>;
