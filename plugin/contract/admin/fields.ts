import { z } from 'zod';
import { STATES } from '../requests';
import { draftKey } from '../review';

export const time = z.iso.datetime();
export const ok = z.object({ ok: z.literal(true) });
export const paging = {
  cursor: z.string().max(1000).optional(),
  limit: z.coerce.number().int().min(1).max(200).optional(),
};

/** The state that the screen showed. If the request has moved on, the answer is 409 `stale`. */
export const seen = { expected_state: z.enum(STATES).optional() };

/** The form's draft, whose files are saved with it or not at all. */
export const withFiles = { draft: draftKey.optional() };
