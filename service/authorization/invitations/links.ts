import { sha256 } from '../../../plugin/contract/hashing';
import { publicUrl, tokenIn } from '../links/links';
import type { Context } from '../../platform/context';
import type { LockedInvitation } from './rows';
import {
  type InvitationLinkPurpose,
  invitationLinks,
  type InvitationRow,
  invitations,
} from '../../platform/tables/invitations';
import { mailedToken } from '../links/mailed';

/** Stores only the token's hash. */
export async function freshUrl(
  { tx, row, now }: LockedInvitation,
  purpose: InvitationLinkPurpose,
): Promise<string> {
  const token = mailedToken(tx.ctx, row.contact_email);
  await invitationLinks(tx.db).insert({
    hash: sha256(token),
    invitation_id: row.id,
    purpose,
    created_at: now,
  });
  return publicUrl(tx.ctx, `/${purpose}/${token}`);
}

export interface OpenedInvitation {
  row: InvitationRow;
  token: string;
  /** When the link was mailed. */
  mailedAt: number;
  now: number;
  path: string;
}

export async function findInvitation(
  ctx: Context,
  purpose: InvitationLinkPurpose,
  typed: string,
): Promise<OpenedInvitation | undefined> {
  const token = tokenIn(typed);
  const link = await invitationLinks(ctx.db)
    .where({ hash: sha256(token), purpose })
    .first();
  const row = link && (await invitations(ctx.db).where({ id: link.invitation_id }).first());
  if (!link || !row) return undefined;
  const now = await ctx.clock.shared(ctx.db);
  return { row, token, mailedAt: link.created_at, now, path: `/${purpose}/${token}` };
}
