import { z } from 'zod';
import { CAPABILITIES } from '../bridge';

/** A browser that is signed in by cookie sends this header, which another site's page cannot. */
export const SESSION_HEADER = 'x-ct-admin';

export const SESSION_ROUTES = {
  session: {
    method: 'GET',
    path: '/session',
    capability: 'view',
    summary: 'Who is calling, and what they may do',
    answer: z.object({
      name: z.string(),
      capabilities: z.array(z.enum(CAPABILITIES)),
      organization: z.string(),
    }),
  },
  openApi: {
    method: 'GET',
    path: '/openapi.json',
    capability: 'view',
    summary: 'This document',
    answer: z.looseObject({}),
  },
} as const;
