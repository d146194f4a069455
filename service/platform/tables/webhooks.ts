import { instant, integer, text } from './columns';
import { OF_REQUEST } from './requests';
import { type RowOf, table } from './table';

/** Each event, and when it is sent. */
export const WEBHOOK_EVENTS = {
  'request.confirmed':
    'An owner confirms their address or signs an invitation, once for each site.',
  'request.awaiting_review': 'A scan has ended and waits for its review.',
  'report.sent': 'The mail server has accepted a report.',
  'sites.alert': 'An alert is raised or is over. This needs `webhook_names_sites`.',
};
export type WebhookEvent = keyof typeof WEBHOOK_EVENTS;
export type RequestEvent = Exclude<WebhookEvent, 'sites.alert'>;

/**
 * One event for one endpoint, with a row for each request that it is about, so that an erasure takes
 * only its own part. The rows go once the endpoint has taken it.
 */
export const webhookCalls = table(
  'webhook_calls',
  {
    id: integer.key,
    request_id: integer,
    endpoint: text,
    event: text.of<WebhookEvent>(),
    /** The same on every try, so that a receiver can tell a repeat. */
    event_id: text,
    created_at: instant,
    /** Null once it has been given up. */
    due_at: instant.orNull,
    attempts: integer,
    fault: text.orNull,
  },
  {
    title: 'Notices to our own systems',
    kind: 'activity',
    holds: 'The number of your request and a step that it reached, waiting to be passed on.',
    kept: 'Until it has been passed on, and 30 days at most.',
    ...OF_REQUEST,
    erasure: { action: 'erase' },
  },
);
export type WebhookCall = RowOf<typeof webhookCalls>;
