import { MAIL_STATES } from '../../../plugin/contract/mail';
import { careRecipients, careReports } from './care';
import { instant, integer, text } from './columns';
import { WITH_INVITATION } from './invitations';
import { OF_REQUEST } from './requests';
import { type RowOf, table } from './table';

/** The contact of a request, the client of an invitation, or the agency's own `operator_email`.
 * `care` is the signer of a care report or one of its recipients, and `named` someone who is asked to be one.
 * `staff` get the alerts. */
export type Recipient = 'contact' | 'client' | 'care' | 'named' | 'operator' | 'staff';

export type MailState = (typeof MAIL_STATES)[number];

/** `deferred` and `refused` are certain that nothing was sent. `uncertain` must never be retried. */
export type HandOffOutcome = 'accepted' | 'deferred' | 'refused' | 'uncertain';

const MAIL_TO_YOU = {
  kind: 'activity',
  holds:
    'Which kinds of mail were sent to you and when, and what a mail server said in refusing one.',
} as const;

/**
 * A row names a recipient and a kind only. The address, the text and its links are made at sending
 * time. Mail to the operator is in no part below, since it is about nobody.
 */
export const outbox = table(
  'outbox',
  {
    id: integer.key,
    recipient: text.of<Recipient>(),
    request_id: integer.orNull,
    invitation_id: integer.orNull,
    care_report_id: integer.orNull,
    care_recipient_id: integer.orNull,
    kind: text,
    /** No two mails have the same. */
    key: text.orNull,
    state: text.of<MailState>(),
    attempts: integer,
    created_at: instant,
    /** When it is tried next, or was tried last. */
    due_at: instant,
    first_tried_at: instant.orNull,
    handed_at: instant.orNull,
    /** Of the last hand-off. */
    outcome: text.of<HandOffOutcome>().orNull,
    fault: text.orNull,
    /** The report's latest revision that may have been mailed before a restore. */
    revision_in_doubt: integer.orNull,
  },
  {
    title: 'Mail',
    ...MAIL_TO_YOU,
    kept: 'As long as its request.',
    ...OF_REQUEST,
    erasure: { action: 'erase' },
    customer: {
      without: [
        'id',
        'invitation_id',
        'care_report_id',
        'care_recipient_id',
        'key',
        'fault',
        'revision_in_doubt',
      ],
    },
  },
  {
    part: { name: 'invitation', where: (query) => query.whereNotNull('invitation_id') },
    title: 'Mail about an invitation',
    ...MAIL_TO_YOU,
    ...WITH_INVITATION,
  },
  {
    part: {
      name: 'care',
      where: (query) => query.whereNotNull('care_report_id').whereNull('care_recipient_id'),
    },
    title: 'Mail with a monthly report',
    ...MAIL_TO_YOU,
    kept: 'As long as its report.',
    subject: { parent: careReports, column: 'care_report_id' },
    retention: 'with_parent',
    erasure: { action: 'erase' },
  },
  {
    part: { name: 'recipient', where: (query) => query.whereNotNull('care_recipient_id') },
    title: 'Mail to a recipient of monthly reports',
    ...MAIL_TO_YOU,
    kept: 'As long as you are a recipient.',
    subject: { parent: careRecipients, column: 'care_recipient_id' },
    retention: 'with_parent',
    erasure: { action: 'erase' },
  },
);
export type MailRow = RowOf<typeof outbox>;
