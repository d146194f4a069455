import type { Knex } from 'knex';
import { MINUTE } from '../../../runtime/time';
import { isDuplicateKey } from '../db/faults';
import type { Transaction } from '../context/transaction';
import type { KindNames } from './kinds';
import { type MailRow, type MailState, outbox } from '../tables/mail';

/** A kind of mail, and whom it is for. */
export type Mail =
  | { request_id: number; kind: KindNames['contact'] }
  | { invitation_id: number; kind: KindNames['client'] }
  | {
      recipient: 'care';
      care_report_id: number;
      care_recipient_id: number | null;
      kind: KindNames['care'];
    }
  | { recipient: 'named'; care_recipient_id: number; kind: KindNames['named'] }
  | { recipient: 'staff'; kind: KindNames['staff'] }
  | { recipient: 'operator'; kind: KindNames['operator'] };

function newRow(mail: Mail, now: number): Partial<MailRow> {
  const recipient = 'request_id' in mail ? 'contact' : 'client';
  return { recipient, ...mail, state: 'pending', created_at: now, due_at: now };
}

/** Writes a mail in the transaction that calls for it, and gives its id. */
export async function addMail(
  tx: Transaction,
  mail: Mail,
  now: number,
  options: { due_at?: number; key?: string } = {},
): Promise<number> {
  const [id = 0] = await outbox(tx.db).insert({ ...newRow(mail, now), ...options });
  tx.signals.add('mail');
  return id;
}

export async function addEachMail(tx: Transaction, mail: Mail[], now: number): Promise<void> {
  await outbox(tx.db).insert(mail.map((each) => newRow(each, now)));
  tx.signals.add('mail');
}

/** However many processes ask for a mail with this key, one is written. */
export async function addMailOnce(
  tx: Transaction,
  mail: Mail,
  now: number,
  key: string,
  due_at = now,
): Promise<void> {
  await addMail(tx, mail, now, { key, due_at }).catch((error: unknown) => {
    if (!isDuplicateKey(error)) throw error;
  });
}

/** Gives the id of the one that waits, if one does. The caller holds the recipient's lock. */
export async function addUnlessWaiting(
  tx: Transaction,
  mail: Mail,
  now: number,
  due_at = now,
): Promise<number> {
  const latest = await latestMail(tx.db, mail);
  return latest?.state === 'pending' ? latest.id : addMail(tx, mail, now, { due_at });
}

export async function latestMail(db: Knex, mail: Mail): Promise<MailRow | undefined> {
  return outbox(db).where(mail).orderBy('id', 'desc').first();
}

export async function mailById(db: Knex, id: number): Promise<MailRow> {
  return (await outbox(db).where({ id }).first()) as MailRow;
}

/** Withdraws those of the given rows that still wait. */
export async function skipWaiting(rows: ReturnType<typeof outbox>): Promise<void> {
  await rows.where({ state: 'pending' }).update({ state: 'skipped', fault: null });
}

/** Has mail that was put off tried again now, and not when its delay is over. */
export async function hurryDeferred(tx: Transaction, now: number): Promise<void> {
  await outbox(tx.db)
    .where({ state: 'pending', outcome: 'deferred' })
    .where('due_at', '>', now)
    .update({ due_at: now });
  tx.signals.add('mail');
}

/** Longer than any hand-off takes, so that one in progress is not called uncertain. */
export const HAND_OFF_MS = 3 * MINUTE;

/** A hand-off that is still under way is stored as `unknown`, but is no cause for worry yet. */
export function shownState(
  { state, fault, handed_at }: Pick<MailRow, 'state' | 'fault' | 'handed_at'>,
  now: number,
): MailState {
  const isUnderWay = state === 'unknown' && fault === null && (handed_at ?? 0) >= now - HAND_OFF_MS;
  return isUnderWay ? 'pending' : state;
}
