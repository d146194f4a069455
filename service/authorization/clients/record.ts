import type { Knex } from 'knex';
import { sortName } from '../../../core/fold';
import { mailboxOf, recipientOf } from '../../../core/mailbox';
import { inChunks } from '../../../runtime/lists';
import { type ClientRow, clients } from '../../platform/tables/clients';
import { invitations } from '../../platform/tables/invitations';
import { type RequestRow, requests } from '../../platform/tables/requests';

// A client exists for as long as it has a reason: an invitation, or a confirmed request that was not
// erased. Anyone can type an address into the form, so an unconfirmed request changes nothing here.

const AT_ONCE = 200;

export function findClient(db: Knex, email: string): Promise<ClientRow | undefined> {
  return clients(db)
    .where({ mailbox: mailboxOf(email) })
    .first();
}

/** Null if nobody has said, or if the address is no client's. */
export async function clientLanguage(db: Knex, email: string): Promise<string | null> {
  return (await findClient(db, email))?.language ?? null;
}

/** The client's own choice. Only a confirmation, or a link that was mailed to them, may lead here. */
export async function setClientLanguage(db: Knex, email: string, language: string): Promise<void> {
  await clients(db)
    .where({ mailbox: mailboxOf(email) })
    .update({ language, language_chosen: 1 });
}

export async function noteReportSent(db: Knex, email: string, at: number): Promise<void> {
  await clients(db)
    .where({ mailbox: mailboxOf(email) })
    .where((any) => void any.whereNull('last_report_at').orWhere('last_report_at', '<', at))
    .update({ last_report_at: at });
}

export interface Mention {
  email: string;
  /** An empty one leaves the stored name. */
  name: string;
  /** From the agency's list. It yields to the client's own choice. */
  language?: string | null;
}

/** Makes each one's record, or brings it up to date. Call it in the transaction that stores the reason. */
export async function noteClients(db: Knex, mentions: Mention[], now: number): Promise<void> {
  for (const some of inChunks(mentions, AT_ONCE)) {
    const byMailbox = new Map(some.map((each) => [mailboxOf(each.email), each]));
    const rows = [...byMailbox].map(([mailbox, { email, name, language = null }]) => ({
      mailbox,
      contact_email: email,
      contact_name: name,
      sort_name: sortName(name || mailbox),
      language,
      created_at: now,
    }));
    // The merge also locks a row that exists, so `dropUnneededClients` waits for the new reason.
    await clients(db).insert(rows).onConflict('mailbox').merge(['contact_email']);
    for (const row of await clients(db).whereIn('mailbox', [...byMailbox.keys()])) {
      const given = byMailbox.get(row.mailbox);
      const contact_name = given?.name || row.contact_name;
      const language = (row.language_chosen ? null : given?.language) ?? row.language;
      if (contact_name !== row.contact_name || language !== row.language)
        await clients(db)
          .where({ id: row.id })
          .update({ contact_name, sort_name: sortName(contact_name || row.mailbox), language });
    }
  }
}

/** One that was signed from a nameless invitation has the address for a name. */
export function mentionIn({ contact_email: email, contact_name: name }: RequestRow): Mention {
  return { email, name: name.includes('@') && email.startsWith(name) ? '' : name };
}

/** The confirmed requests that were not erased, without their scheduled runs. */
export function confirmedRequests(db: Knex): ReturnType<typeof requests> {
  return requests(db).where({ run_number: 1, erased_at: null }).whereNotNull('confirmed_at');
}

/** Call it in the transaction that takes a reason away from these mailboxes. */
export async function dropUnneededClients(db: Knex, mailboxes: string[]): Promise<void> {
  for (const some of inChunks([...new Set(mailboxes)].sort(), AT_ONCE)) {
    const known = await clients(db).whereIn('mailbox', some).forUpdate().pluck('mailbox');
    if (known.length === 0) continue;
    const signed = confirmedRequests(db)
      .whereIn('mailbox', known)
      .whereIn('recipient', known.map(recipientOf));
    const needed = new Set([
      ...(await invitations(db).whereIn('mailbox', known).distinct().pluck('mailbox')),
      ...(await signed.distinct().pluck('mailbox')),
    ]);
    const unneeded = known.filter((mailbox) => !needed.has(mailbox));
    if (unneeded.length > 0) await clients(db).whereIn('mailbox', unneeded).delete();
  }
}

/** An erasure that is finished late spares what was signed since, and that needs its client again. */
export async function renewClient(db: Knex, mailbox: string, now: number): Promise<void> {
  const latest = await confirmedRequests(db)
    .where({ mailbox, recipient: recipientOf(mailbox) })
    .orderBy('id', 'desc')
    .first();
  if (latest) await noteClients(db, [mentionIn(latest)], now);
}
