import { z } from 'zod';
import { careGlance, careHold, type CareStatus } from '../../../plugin/contract/care';
import { careDocument } from './care-document';
import { asStored, flag, instant, integer, json, text } from './columns';
import { AS_FINDINGS } from './requests';
import { type RowOf, table } from './table';

/** Whoever changes or releases a month's drafts locks its row. */
export const careMonths = table(
  'care_months',
  {
    /** `YYYY-MM`, in UTC. */
    month: text.key,
    /** Null until every client has a draft. */
    drafted_at: instant.orNull,
    /** It rises with each change to a draft, so one number says what a screen has shown. */
    revision: integer,
    note: text.orNull,
    note_revision: integer,
    /** What `care preview` showed last. */
    previewed_revision: integer.orNull,
  },
  {
    kind: 'not_personal',
    holds: 'The months that have care reports, and our note to all clients.',
  },
);
export type CareMonthRow = RowOf<typeof careMonths>;

export const careLogos = table(
  'care_logos',
  { hash: text.key, type: text.of<'image/png' | 'image/jpeg'>(), base64: text },
  { kind: 'not_personal', holds: 'Our logo, as care reports show it.' },
);

export const careReports = table(
  'care_reports',
  {
    id: integer.key,
    /** A keyed digest of its mailbox, month and terms: the same if a restore has it made again. */
    identity: text,
    /** That of one of its sites' rows. When those findings go, another takes over. */
    request_id: integer,
    month: text,
    mailbox: text,
    status: text.of<CareStatus>(),
    /** The terms of all its checks allow summaries. */
    is_joint: flag,
    /** The month's revision at its last change. */
    revision: integer,
    /** Of all that was composed. */
    hash: text,
    logo_hash: text.orNull,
    /** Who opened it last, at which revision of the month. */
    reviewer: text.orNull,
    opened_revision: integer.orNull,
    released_by: text.orNull,
    released_at: instant.orNull,
    /** To this client alone. */
    note: text.orNull,
    /** Its client's name and address and its sites, in lower case, for the search. */
    words: text,
    /** The signed requests that allow it. */
    series: json(z.array(z.int())),
    /** By language, since each member of staff reads their own. Empty if it is not held back. */
    holds: json(z.record(z.string(), z.array(careHold))),
    glance: json(careGlance),
    /** Without the logo. A draft's has no note either. */
    body: json(asStored(careDocument)),
  },
  {
    title: 'Monthly reports',
    holds: 'Each monthly report that was drafted for you or sent to you, and who released it.',
    ...AS_FINDINGS,
    customer: {
      withReport: 'care',
      // All that is left is what their mail held.
      without: [
        ...([
          'identity',
          'request_id',
          'is_joint',
          'revision',
          'hash',
          'logo_hash',
          'words',
        ] as const),
        ...([
          'reviewer',
          'opened_revision',
          'released_by',
          'note',
          'series',
          'holds',
          'glance',
        ] as const),
      ],
    },
  },
);
export type CareReportRow = RowOf<typeof careReports>;

/** A report is kept for as long as one of these rows is, so a hold on any of its sites keeps it. */
export const careReportSites = table(
  'care_report_sites',
  {
    care_report_id: integer.key,
    series_id: integer.key,
    /** The series' latest check when the report was composed. */
    request_id: integer,
    site: text,
  },
  {
    title: 'Websites in a monthly report',
    holds: 'Which of your websites each monthly report is about.',
    ...AS_FINDINGS,
  },
);

export const careRecipients = table(
  'care_recipients',
  {
    id: integer.key,
    identity: text.redacted,
    /** The signer who named them. */
    client_id: integer,
    contact_email: text,
    mailbox: text,
    named_at: instant,
    confirmed_at: instant.orNull,
  },
  {
    title: 'Recipients of monthly reports',
    kind: 'contact',
    holds:
      'Your email address, if one of our clients named you to get their monthly report, and when you agreed.',
    kept: 'Until you leave, the client removes you, or their checks have ended. 14 days if you do not answer.',
    subject: { column: 'mailbox' },
    retention: 'own',
    erasure: { action: 'erase', as: 'recipients' },
  },
);
export type CareRecipientRow = RowOf<typeof careRecipients>;

export const careAsks = table(
  'care_asks',
  { key: text.key, at: instant },
  {
    title: 'Do not ask again',
    kind: 'activity',
    holds:
      'When you were asked whether you want a client’s monthly report, or left it, under a keyed fingerprint of both addresses.',
    kept: '90 days.',
    unreachable: 'It holds no address, and keeps that client from having you mailed again.',
  },
);
