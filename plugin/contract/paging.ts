import { z } from 'zod';

/** How many items a list is asked for. */
export const limit = z.coerce.number().int().min(1).max(200).optional();
export const paging = { cursor: z.string().max(1000).optional(), limit };
