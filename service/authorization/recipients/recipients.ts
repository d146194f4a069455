import type { Knex } from 'knex';
import { inboxOf, mailboxOf, recipientOf } from '../../../core/mailbox';
import { CARE_LIMITS } from '../../../plugin/contract/care';
import { hmac, randomHex } from '../../../plugin/contract/hashing';
import { DAY } from '../../../runtime/time';
import type { Context } from '../../platform/context';
import { transact, type Transaction } from '../../platform/context/transaction';
import { journal } from '../../platform/journal/record';
import { addMail } from '../../platform/outbox/outbox';
import { careAsks, type CareRecipientRow, careRecipients } from '../../platform/tables/care';
import { clients } from '../../platform/tables/clients';
import type { EntryOf } from '../../platform/tables/journal';
import { LockedRequest } from '../requests/locked-request';
import { enqueueMail } from '../requests/mail';
import { dailyQuota, takeQuota } from '../requests/quota';
import { sharingSeries } from './terms';

// Whoever is named gets one question, and nothing more without a yes. Only a signer with a proven
// site can have it asked, of a few people a day, and of nobody twice in three months.

const ANSWER_WITHIN_MS = 14 * DAY;
const ASKED_AGAIN_AFTER_MS = 90 * DAY;
/** The report of a term's last month is released in the month after it. */
const KEPT_AFTER_TERM_MS = 62 * DAY;
const ASKS_A_DAY = { bySigner: 5, ofInbox: 3 };

export type NamingRefusal = 'not_allowed' | 'own' | 'full' | 'asked' | 'too_many';

export function recipientsOf(db: Knex, mailbox: string): Promise<CareRecipientRow[]> {
  return careRecipients(db)
    .whereIn('client_id', clients(db).where({ mailbox }).select('id'))
    .orderBy('id');
}

/** `email` has been parsed. Naming someone who is named already changes nothing. */
export function nameRecipient(
  ctx: Context,
  mailbox: string,
  email: string,
): Promise<NamingRefusal | null> {
  return transact<NamingRefusal | null>(ctx, async (tx, refuse) => {
    const now = await ctx.clock.shared(tx.db);
    const [allowing] = await sharingSeries(tx.db, now).where({ mailbox });
    const signed = allowing && (await LockedRequest.lock(tx, allowing.id));
    // Its lock keeps two tabs within the limit.
    const client = await clients(tx.db).where({ mailbox }).forUpdate().first();
    if (!signed || signed.row.stopped_at !== null || !client) return 'not_allowed';
    if (recipientOf(email) === recipientOf(mailbox)) return 'own';
    const named = await careRecipients(tx.db).where({ client_id: client.id });
    if (named.some((each) => recipientOf(each.mailbox) === recipientOf(email))) return null;
    if (named.length >= CARE_LIMITS.recipients) return 'full';

    const key = askKey(ctx, mailbox, email);
    const asked = await careAsks(tx.db).where({ key }).first();
    if (asked && now - asked.at < ASKED_AGAIN_AFTER_MS) return 'asked';
    const quotas = [
      dailyQuota(ctx, 'naming', inboxOf(mailbox), ASKS_A_DAY.bySigner),
      dailyQuota(ctx, 'named', inboxOf(email), ASKS_A_DAY.ofInbox),
    ];
    for (const quota of quotas) if (!(await takeQuota(signed, quota))) refuse('too_many');

    await noteAsked(tx.db, key, now);
    const [care_recipient_id = 0] = await careRecipients(tx.db).insert({
      identity: randomHex(32),
      client_id: client.id,
      contact_email: email,
      mailbox: mailboxOf(email),
      named_at: now,
    });
    await addMail(tx, { recipient: 'named', care_recipient_id, kind: 'question' }, now);
    // The link that did this may have been forwarded.
    await enqueueMail(signed, 'recipient_named');
    return null;
  });
}

/** False if the question has lapsed, or the signer has taken it back. */
export function confirmRecipient(ctx: Context, id: number): Promise<boolean> {
  return transact(ctx, async ({ db }) => {
    const now = await ctx.clock.shared(db);
    const row = await careRecipients(db).where({ id }).forUpdate().first();
    if (row === undefined || hasLapsed(row, now)) return false;
    await careRecipients(db).where({ id, confirmed_at: null }).update({ confirmed_at: now });
    // They said yes, so the signer may name them again after removing them.
    await careAsks(db)
      .where({ key: await keyOf(ctx, db, row) })
      .delete();
    return true;
  });
}

export function hasLapsed({ confirmed_at, named_at }: CareRecipientRow, now: number): boolean {
  return confirmed_at === null && now - named_at >= ANSWER_WITHIN_MS;
}

/** Their waiting mail goes with them. */
export async function removeRecipients(
  tx: Transaction,
  which: Knex.QueryBuilder,
  by: 'signer' | 'recipient',
): Promise<void> {
  const now = await tx.ctx.clock.shared(tx.db);
  for (const row of (await which.forUpdate()) as CareRecipientRow[]) {
    const isBarred = by === 'recipient' || row.confirmed_at === null;
    const asked = isBarred ? await keyOf(tx.ctx, tx.db, row) : null;
    if (asked !== null) await noteAsked(tx.db, asked, now);
    await careRecipients(tx.db).where({ id: row.id }).delete();
    journal({ tx, row, now }, 'recipient_gone', { asked });
  }
}

export async function removeRecipientAgain(
  { db }: Transaction,
  { identity, at, detail }: EntryOf<'recipient_gone'>,
): Promise<void> {
  await careRecipients(db).where({ identity }).delete();
  if (detail.asked !== null) await noteAsked(db, detail.asked, at);
}

/** Forgets those who never answered, and those to whom no report can go any more. */
export async function purgeRecipients(db: Knex, now: number): Promise<void> {
  const allowing = sharingSeries(db, now - KEPT_AFTER_TERM_MS).whereRaw(
    'requests.mailbox = clients.mailbox',
  );
  const spent = await careRecipients(db)
    .join(clients.table, 'clients.id', 'client_id')
    .where(
      (any) =>
        void any
          .whereNotExists(allowing)
          .orWhere(
            (all) =>
              void all.whereNull('confirmed_at').where('named_at', '<=', now - ANSWER_WITHIN_MS),
          ),
    )
    .limit(1000)
    .pluck<number[]>('care_recipients.id');
  if (spent.length > 0) await careRecipients(db).whereIn('id', spent).delete();
  await careAsks(db)
    .where('at', '<=', now - ASKED_AGAIN_AFTER_MS)
    .delete();
}

function askKey({ secret }: Context, signer: string, email: string): string {
  return hmac(secret, `asked|${inboxOf(signer)}|${inboxOf(email)}`);
}

async function keyOf(ctx: Context, db: Knex, row: CareRecipientRow): Promise<string> {
  const client = await clients(db).where({ id: row.client_id }).first('mailbox');
  return askKey(ctx, client?.mailbox ?? '', row.mailbox);
}

async function noteAsked(db: Knex, key: string, at: number): Promise<void> {
  await careAsks(db).insert({ key, at }).onConflict('key').merge();
}
