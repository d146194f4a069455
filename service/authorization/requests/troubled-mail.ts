import type { Knex } from 'knex';
import { HAND_OFF_MS } from '../../platform/outbox/outbox';
import { outbox } from '../../platform/tables/mail';
import { invitations } from '../../platform/tables/invitations';
import { ASKING_KINDS } from '../invitations/rows';

/** For each recipient, the `later` mail that makes up for an earlier one. */
const MAKES_UP_FOR = [
  'later.request_id = outbox.request_id and later.kind = outbox.kind',
  // The link to their sites leads a client to all that any other mail would have said.
  "later.invitation_id = outbox.invitation_id and later.kind in (outbox.kind, 'sites_link')",
  `later.care_report_id = outbox.care_report_id
    and coalesce(later.care_recipient_id, 0) = coalesce(outbox.care_recipient_id, 0)`,
  // Alerts that were refused are in the next mail, and all of them are on the overview.
  "outbox.recipient = 'staff' and later.recipient = 'staff' and later.kind = outbox.kind",
  // A warning's news is on the screens too, so any mail that got further will do. A digest's is not.
  `outbox.recipient = 'operator' and later.recipient = 'operator' and later.handed_at is not null
    and (outbox.kind <> 'digest' or later.kind = 'digest')`,
];

/**
 * Mail that was refused, is being retried or has an unknown fate. Leaves out what later mail has
 * made up for, and an invitation that was answered or has ended all the same.
 */
export function troubledMail(db: Knex, now: number): ReturnType<typeof outbox> {
  const unanswered = invitations(db)
    .whereRaw('invitations.id = outbox.invitation_id')
    .where('invitations.state', 'open')
    .where((any) => void any.whereNull('expires_at').orWhere('expires_at', '>', now));
  const troubled = outbox(db)
    .whereIn('state', ['pending', 'unknown', 'failed'])
    // Only the signer who typed that address can mend it.
    .whereNot({ recipient: 'named' })
    .where((any) => void any.whereNotNull('fault').orWhere('handed_at', '<', now - HAND_OFF_MS))
    .where((any) => void any.whereNotIn('kind', ASKING_KINDS).orWhereExists(unanswered));
  for (const match of MAKES_UP_FOR)
    void troubled.whereNotExists(
      db({ later: outbox.table }).whereRaw(`${match} and later.id > outbox.id`),
    );
  return troubled;
}
