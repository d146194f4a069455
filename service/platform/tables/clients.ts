import { flag, instant, integer, text } from './columns';
import { type RowOf, table } from './table';

/** One row for each mailbox that was invited, or that confirmed a request. */
export const clients = table(
  'clients',
  {
    id: integer.key,
    mailbox: text,
    /** The address as it was last written. */
    contact_email: text,
    /** Empty if nobody gave one. */
    contact_name: text,
    /** The name, or else the address, as it is searched and sorted. */
    sort_name: text,
    /** A tag such as `de`. Null if nobody has said. */
    language: text.orNull,
    /** The client chose the language, so the agency's list no longer changes it. */
    language_chosen: flag,
    created_at: instant,
    /** When a mail server last took a report for this mailbox. */
    last_report_at: instant.orNull,
  },
  {
    title: 'Your entry in our list of clients',
    kind: 'contact',
    holds: 'Your name and email address, your language, and when we last sent you a report.',
    kept: 'As long as an invitation to you, or a request that you confirmed.',
    subject: { column: 'mailbox' },
    retention: 'own',
    erasure: { action: 'erase' },
  },
);
export type ClientRow = RowOf<typeof clients>;
