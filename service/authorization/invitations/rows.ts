import type { Knex } from 'knex';
import type { InvitationState } from '../../../plugin/contract/invitations';
import { DAY } from '../../../runtime/time';
import type { Transaction } from '../../platform/context/transaction';
import {
  type InvitationRow,
  invitations,
  type InvitedSite,
  invitedSites,
} from '../../platform/tables/invitations';

/** After an invitation has ended, or the last authorization that was signed with it. */
export const KEPT_MS = 90 * DAY;

/** The mail that asks for an answer. */
export const ASKING_KINDS = ['invitation', 'invitation_reminder'];

export function stateOf(
  { state, expires_at }: Pick<InvitationRow, 'state' | 'expires_at'>,
  now: number,
): InvitationState {
  return state === 'open' && (expires_at ?? Infinity) <= now ? 'expired' : state;
}

export interface LockedInvitation {
  tx: Transaction;
  row: InvitationRow;
  now: number;
}

export async function lockInvitation(
  tx: Transaction,
  id: number,
): Promise<LockedInvitation | undefined> {
  const row = await invitations(tx.db).where({ id }).forUpdate().first();
  return row && { tx, row, now: await tx.ctx.clock.shared(tx.db) };
}

export async function changeInvitation(
  locked: LockedInvitation,
  changes: Partial<InvitationRow>,
): Promise<void> {
  await invitations(locked.tx.db).where({ id: locked.row.id }).update(changes);
  locked.row = { ...locked.row, ...changes };
}

/** Without those that the client has stopped. */
export function sitesOf(db: Knex, { id }: Pick<InvitationRow, 'id'>): Promise<InvitedSite[]> {
  return invitedSites(db).where({ invitation_id: id }).whereNull('stopped_at').orderBy('id');
}

/** The sites in a contact's unanswered invitations. One that has expired can still be sent again. */
export function offersTo(db: Knex, contact_key: string): ReturnType<typeof invitedSites> {
  const open = invitations(db).where({ contact_key, state: 'open' }).select('id');
  return invitedSites(db).whereIn('invitation_id', open).whereNull('stopped_at').orderBy('id');
}
