import { z } from 'zod';
import { instant } from '../dates';
import { hold } from '../holds';
import { paging } from '../paging';
import { withFiles } from './fields';

export const HOLD_ROUTES = {
  listHolds: {
    method: 'GET',
    path: '/holds',
    capability: 'view',
    summary: 'Holds that still protect, or all, newest first',
    input: z.strictObject({ show: z.enum(['protecting', 'all']).optional(), ...paging }),
    answer: z.object({ items: z.array(hold), next_cursor: z.string().nullable() }),
  },
  placeHold: {
    method: 'POST',
    path: '/requests/{id}/hold',
    capability: 'manage',
    summary: 'Keep a request from being cleared or deleted',
    input: z.strictObject({
      ...withFiles,
      purpose: z.string(),
      /** One of these two. */
      days: z.number().optional(),
      expires_at: instant.optional(),
    }),
    answer: hold,
  },
  releaseHold: {
    method: 'POST',
    path: '/requests/{id}/hold/release',
    capability: 'manage',
    summary: 'Release the hold that was shown',
    input: z.strictObject({ hold_id: z.int() }),
    answer: hold,
  },
} as const;
