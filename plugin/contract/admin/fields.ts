import { z } from 'zod';
import { STATES } from '../requests';
import { draftKey } from '../review';

export const ok = z.object({ ok: z.literal(true) });

/** The state that the screen showed. If the request has moved on, the answer is 409 `stale`. */
export const seen = { expected_state: z.enum(STATES).optional() };

/** The form's draft, whose files are saved with it or not at all. */
export const withFiles = { draft: draftKey.optional() };
