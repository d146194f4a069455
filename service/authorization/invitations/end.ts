import type { Knex } from 'knex';
import { randomHex } from '../../../plugin/contract/hashing';
import type { Context } from '../../platform/context';
import { transact, type Transaction } from '../../platform/context/transaction';
import type { JournalEntry } from '../../platform/tables/journal';
import { addEntry } from '../../platform/journal/record';
import { skipWaiting } from '../../platform/outbox/outbox';
import { outbox } from '../../platform/tables/mail';
import { KEPT_MS, type LockedInvitation, lockInvitation, offersTo, sitesOf } from './rows';
import {
  type InvitationRow,
  invitations,
  invitedSites,
  optOuts,
} from '../../platform/tables/invitations';
import { dropUnneededClients } from '../clients/record';

// Whatever ends an invitation is journaled, and is done by the code that also replays it.

type InvitationEntry = Extract<JournalEntry, { kind: 'refusal' | 'uninvited' }>;

export async function applyEntry({ db }: Transaction, entry: InvitationEntry): Promise<void> {
  const { at } = entry;
  if (entry.kind === 'uninvited') {
    const { identity } = entry;
    const { erased, offer, signed } = entry.detail;
    if (erased) await remove(db, invitations(db).where({ identity }));
    else if (signed) await invitations(db).where({ identity }).update({ remind_at: null });
    else if (offer !== undefined) await closeOffer(db, identity, offer, at);
    else await close(db, { identity }, 'withdrawn', at);
    return;
  }
  const { contact_key, refused } = entry.detail;
  if (!refused) await optOuts(db).where({ contact_key }).delete();
  else {
    await optOuts(db).insert({ contact_key, refused_at: at }).onConflict('contact_key').ignore();
    await close(db, { contact_key }, 'declined', at);
  }
}

/** An invitation that is left with no site has been declined. */
async function closeOffer(db: Knex, identity: string, id: number, at: number): Promise<void> {
  const row = await invitations(db).where({ identity, state: 'open' }).forUpdate().first();
  if (row === undefined) return;
  await invitedSites(db).where({ id, invitation_id: row.id }).update({ stopped_at: at });
  if ((await sitesOf(db, row)).length === 0) await close(db, { identity }, 'declined', at);
}

async function close(
  db: Knex,
  which: Partial<InvitationRow>,
  state: 'declined' | 'withdrawn',
  at: number,
): Promise<void> {
  const ids = await invitations(db)
    .where({ ...which, state: 'open' })
    .forUpdate()
    .pluck('id');
  await invitations(db)
    .whereIn('id', ids)
    .update({ state, answered_at: at, kept_until: at + KEPT_MS, remind_at: null });
  await skipWaiting(outbox(db).whereIn('invitation_id', ids));
}

async function enact(
  tx: Transaction,
  what: Pick<InvitationEntry, 'kind' | 'identity' | 'detail'>,
): Promise<void> {
  const entry = {
    token: randomHex(32),
    at: await tx.ctx.clock.shared(tx.db),
    ...what,
  } as InvitationEntry;
  await applyEntry(tx, entry);
  addEntry(tx, entry);
}

/** Whether no import may invite this contact. Says whether that is a change. */
export async function setOptOut(
  tx: Transaction,
  contact_key: string,
  refused: boolean,
): Promise<boolean> {
  if (refused === ((await optOuts(tx.db).where({ contact_key }).first()) !== undefined))
    return false;
  await enact(tx, { kind: 'refusal', identity: null, detail: { contact_key, refused } });
  return true;
}

/** An import that overlapped a refusal may have invited the contact all the same. Says whether it had. */
export async function closeIfOptedOut({ tx, row, now }: LockedInvitation): Promise<boolean> {
  const { contact_key } = row;
  if (!(await optOuts(tx.db).where({ contact_key }).first())) return false;
  await close(tx.db, { contact_key }, 'declined', now);
  return true;
}

export function uninvite(
  tx: Transaction,
  { identity }: InvitationRow,
  erased = false,
): Promise<void> {
  return enact(tx, { kind: 'uninvited', identity, detail: { erased } });
}

/** A restore loses the signature, but must not remind someone who has answered. */
export function endReminders(tx: Transaction, { identity }: InvitationRow): Promise<void> {
  return enact(tx, { kind: 'uninvited', identity, detail: { erased: false, signed: true } });
}

/** The agency's file still lists the address, and its next import must not bring it back. */
export async function eraseInvitations(tx: Transaction, rows: Knex.QueryBuilder): Promise<void> {
  for (const row of (await rows.forUpdate()) as InvitationRow[]) {
    await uninvite(tx, row, true);
    await setOptOut(tx, row.contact_key, true);
  }
}

/** Takes a site out of the contact's unanswered invitations. */
export async function stopOffers(ctx: Context, contact_key: string, site: string): Promise<void> {
  for (const { id, invitation_id } of await offersTo(ctx.db, contact_key).where({ site })) {
    await transact(ctx, async (tx) => {
      const { state, identity } = (await lockInvitation(tx, invitation_id))?.row ?? {};
      if (state === 'open' && identity !== undefined)
        await enact(tx, { kind: 'uninvited', identity, detail: { erased: false, offer: id } });
    });
  }
}

export function purgeInvitations(ctx: Context, now: number): Promise<number> {
  return transact(ctx, ({ db }) => remove(db, invitations(db).where('kept_until', '<=', now)));
}

async function remove(db: Knex, rows: ReturnType<typeof invitations>): Promise<number> {
  const mailboxes = await rows.clone().pluck('mailbox');
  if (mailboxes.length === 0) return 0;
  await rows.delete();
  await dropUnneededClients(db, mailboxes);
  return mailboxes.length;
}
