import { hmac } from '../../../plugin/contract/hashing';
import { recipientOf } from '../../../core/mailbox';
import type { Frequency } from '../../../plugin/contract/series';
import type { InvitationState } from '../../../plugin/contract/invitations';
import { instant, integer, text } from './columns';
import { type RowOf, table } from './table';

/** Recognises an address again without holding it. */
export function contactKey({ secret }: { secret: string }, email: string): string {
  return hmac(secret, `invitee|${recipientOf(email)}`);
}

export const invitations = table(
  'invitations',
  {
    id: integer.key,
    identity: text,
    /** Expiry is never written: it follows from `expires_at`. */
    state: text.of<Exclude<InvitationState, 'expired'>>(),
    /** Empty if the file gave none. */
    contact_name: text,
    contact_email: text,
    mailbox: text,
    contact_key: text.redacted,
    invited_by: text,
    created_at: instant,
    /** Null until its mail is handed over. */
    expires_at: instant.orNull,
    answered_at: instant.orNull,
    kept_until: instant,
    /** How many reminders have had their turn. */
    reminders: integer,
    remind_at: instant.orNull,
  },
  {
    title: 'Invitations',
    kind: 'contact',
    holds:
      'Your name and email address from our list of clients, who invited you and when, and your answer.',
    kept: '90 days after it expired or was declined or withdrawn. If you signed, 90 days after the last day that you signed for.',
    subject: { column: 'mailbox' },
    retention: 'own',
    erasure: { action: 'erase', as: 'invitations' },
  },
);
export type InvitationRow = RowOf<typeof invitations>;

export const WITH_INVITATION = {
  kept: 'As long as its invitation.',
  subject: { parent: invitations, column: 'invitation_id' },
  retention: 'with_parent',
  erasure: { action: 'erase' },
} as const;

export const invitedSites = table(
  'invited_sites',
  {
    id: integer.key,
    invitation_id: integer,
    target: text,
    site: text,
    frequency: text.of<Frequency>(),
    months: integer,
    /** The request that was signed for it. */
    request_id: integer.orNull,
    /** The client stopped this site's checks while the invitation was open, so it is no longer offered. */
    stopped_at: instant.orNull,
  },
  {
    title: 'Websites in an invitation',
    kind: 'contact',
    holds: 'Each website that we offered to check, how often and for how long.',
    ...WITH_INVITATION,
  },
);
export type InvitedSite = RowOf<typeof invitedSites>;

/** Mail providers post to a `leave` link, so it opens nothing but the way out. */
export type InvitationLinkPurpose = 'invite' | 'leave';

export const invitationLinks = table(
  'invitation_links',
  {
    hash: text.key.redacted,
    invitation_id: integer,
    purpose: text.of<InvitationLinkPurpose>(),
    created_at: instant,
  },
  {
    title: 'Links of an invitation',
    kind: 'credential',
    holds: 'A digest of each link that was mailed to you.',
    ...WITH_INVITATION,
  },
);

export const optOuts = table(
  'invitation_refusals',
  { contact_key: text.key.redacted, refused_at: instant },
  {
    title: 'Do not invite',
    kind: 'activity',
    holds:
      'A keyed digest of your address, if you declined an invitation or had one erased. The address cannot be read from it.',
    kept: 'Until you ask to be invited again.',
    subject: { column: 'contact_key', keyed: contactKey },
    retention: 'own',
    erasure: {
      action: 'retain',
      reason:
        'Without it, the next import of our list of clients would invite you again. Erasing an invitation adds it.',
    },
  },
);
