import { z } from 'zod';
import { time } from './dates';
import { storedFile } from './review';

export const HOLD = { minPurpose: 20, maxPurpose: 190, maxDays: 730, graceDays: 3 } as const;

export const hold = z.object({
  /** The request's. */
  id: z.int(),
  /** Names this one hold, so that a stale screen cannot release its successor. */
  hold_id: z.int(),
  target: z.string(),
  purpose: z.string(),
  /** `grace`: expired or released, and still protecting for three days. */
  status: z.enum(['active', 'grace', 'ended']),
  placed_by: z.string(),
  placed_at: time,
  expires_at: time,
  released_by: z.string().nullable(),
  released_at: time.nullable(),
  protected_until: time,
  releasable: z.boolean(),
  files: z.array(storedFile),
});
export type Hold = z.infer<typeof hold>;
