import type { Knex } from 'knex';
import { parseEmail } from '../../authorization/intake/contact';
import { mailboxOf, recipientOf } from '../../../core/mailbox';
import { ActionRefusal } from '../../platform/refusal';
import { requests } from '../../platform/tables/requests';
import { phrased } from '../../platform/language/phrased';

const MAX_SPELLINGS = 100;

const FAULTS = {
  empty: phrased('refusal.give_email_address'),
  several: phrased('refusal.give_one_email'),
  invalid: phrased('refusal.not_email_address'),
  not_ascii: phrased('refusal.no_request_can'),
};

/** Letter case aside, only this very address: `anna+shop@` may be someone other than `anna@`. */
export function subjectOf(typed: string): string {
  const email = parseEmail(typed);
  if (!email.ok) throw new ActionRefusal('subject_invalid', FAULTS[email.reason], 'subject');
  return mailboxOf(email.value);
}

/** Other addresses with requests here that are certain to reach the same inbox. */
export function otherSpellings(db: Knex, mailbox: string): Promise<string[]> {
  return requests(db)
    .where({ recipient: recipientOf(mailbox) })
    .whereNot({ mailbox })
    .distinct()
    .orderBy('mailbox')
    .limit(MAX_SPELLINGS)
    .pluck('mailbox');
}
