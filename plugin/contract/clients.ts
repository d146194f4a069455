import { z } from 'zod';
import { CLIENT_FILTERS, CLIENT_SITE_STATES } from './client-states';
import { calendarDate, time } from './dates';
import { invitation } from './invitations';
import { limit } from './paging';
import { FREQUENCIES } from './series';

const clientSite = z.object({
  /** The host without `www.` */
  site: z.string(),
  state: z.enum(CLIENT_SITE_STATES),
  /** When it came to this state. */
  since: time,
  /** The request that was signed. Null for a site that was only offered. */
  request_id: z.int().nullable(),
  /** The invitation that offered it. Null once it is signed for. */
  invitation_id: z.int().nullable(),
  /** These two are null unless regular checks go on, or wait for a signature or a proof. */
  frequency: z.enum(FREQUENCIES).nullable(),
  ends_on: calendarDate.nullable(),
});
export type ClientSite = z.infer<typeof clientSite>;

const client = z.object({
  id: z.int(),
  email: z.string(),
  /** Empty if nobody gave one. */
  name: z.string(),
  /** Null if nobody has said. */
  language: z.string().nullable(),
  created_at: time,
  last_report_at: time.nullable(),
  /** Mail about one of their invitations was refused, or may be lost. */
  mail_failed: z.boolean(),
  sites: z.array(clientSite),
});
export type Client = z.infer<typeof client>;

const clientFilter = z.strictObject({
  /** Clients with at least one site in this state. */
  state: z.enum(CLIENT_FILTERS).optional(),
  /** Each word is looked for anywhere in the name, the address and the sites, whatever its case or accents. */
  search: z.string().max(300).optional(),
  cursor: z.coerce.number().int().min(1).optional(),
  limit,
});
export type ClientFilter = z.infer<typeof clientFilter>;

export const CLIENT_ROUTES = {
  listClients: {
    method: 'GET',
    path: '/clients',
    capability: 'view',
    summary: 'A page of clients with their sites, by name',
    input: clientFilter,
    answer: z.object({
      items: z.array(client),
      next_cursor: z.int().nullable(),
      /** How many clients match the search, and how many of those each `state` would leave. */
      all: z.int(),
      counts: z.record(z.enum(CLIENT_FILTERS), z.int()),
    }),
  },
  showClient: {
    method: 'GET',
    path: '/clients/{id}',
    capability: 'view',
    summary: 'One client, with their sites and their invitations, newest first',
    answer: client.extend({ invitations: z.array(invitation) }),
  },
} as const;
