import { z } from 'zod';
import { PHP_VERDICTS } from '../../../core/php-verdict';
import { instant } from '../dates';
import { paging } from '../paging';
import { queueItem, requestDetail, STAGES, STATES } from '../requests';
import { seen, withFiles } from './fields';

/** Counts stop here: show a greater number as "10,000+". */
export const COUNT_CAP = 10_000;
export const MAX_CSV_ROWS = 50_000;

const requestFilter = z.strictObject({
  assignee: z.string().max(190).optional(),
  stage: z.enum(STAGES).optional(),
  /** The stage `review`, and each site's latest regular check if that is its first or stands for news. */
  needs: z.literal('person').optional(),
  state: z.enum(STATES).optional(),
  verdict: z.enum(PHP_VERDICTS).optional(),
  created_from: instant.optional(),
  created_before: instant.optional(),
  /** The start of a site's name or a contact's address, or `#12`. Matches come in alphabetical order. */
  search: z.string().max(300).optional(),
  sort: z.enum(['created', 'site', 'contact']).optional(),
  order: z.enum(['asc', 'desc']).optional(),
});
export type RequestFilter = z.infer<typeof requestFilter>;

export const REQUEST_ROUTES = {
  listRequests: {
    method: 'GET',
    path: '/requests',
    capability: 'view',
    summary: 'A page of requests, newest first by default',
    input: requestFilter.extend(paging),
    answer: z.object({
      items: z.array(queueItem),
      next_cursor: z.string().nullable(),
      count: z.int(),
    }),
  },
  countRequests: {
    method: 'GET',
    path: '/request-counts',
    capability: 'view',
    summary: 'How many requests are at each stage',
    answer: z.record(z.enum(['all', 'needs_person', ...STAGES]), z.int()),
  },
  exportRequests: {
    method: 'GET',
    path: '/requests.csv',
    capability: 'view',
    summary: 'The requests that match, as a spreadsheet',
    input: requestFilter,
    answer: 'text/csv',
  },
  showRequest: {
    method: 'GET',
    path: '/requests/{id}',
    capability: 'view',
    summary: 'One request, with its evidence and history',
    answer: requestDetail,
  },
  authorizeRequest: {
    method: 'POST',
    path: '/requests/{id}/authorize',
    capability: 'review',
    summary: 'Record an authority review of 20 to 1000 characters',
    input: z.strictObject({ ...seen, ...withFiles, evidence: z.string() }),
    answer: requestDetail,
  },
  resendLink: {
    method: 'POST',
    path: '/requests/{id}/resend',
    capability: 'review',
    summary: 'Mail the contact the link that they need next',
    input: z.strictObject(seen),
    answer: requestDetail,
  },
  revokeRequest: {
    method: 'POST',
    path: '/requests/{id}/revoke',
    capability: 'manage',
    summary: 'End the authorization: no more traffic, no report',
    input: z.strictObject(seen),
    answer: requestDetail,
  },
  revokeRequests: {
    method: 'POST',
    path: '/revocations',
    capability: 'manage',
    summary: 'Revoke several; each succeeds or fails alone',
    input: z.strictObject({
      requests: z
        .array(z.strictObject({ id: z.int().min(1), ...seen }))
        .min(1)
        .max(200),
    }),
    answer: z.object({
      revoked: z.array(z.int()),
      refused: z.array(z.object({ id: z.int(), code: z.string(), message: z.string() })),
    }),
  },
} as const;
