import { hmac, sameDigest } from '../../../plugin/contract/hashing';
import type { Context } from '../../platform/context';
import { type CareRecipientRow, careRecipients } from '../../platform/tables/care';
import { type ClientRow, clients } from '../../platform/tables/clients';
import { publicUrl, tokenIn } from '../links/links';

// These tokens are worked out and not stored, so a restore cannot forget the way to leave.

/** Mail providers post to an `unsubscribe` link, so it opens nothing but the way out. */
type Purpose = 'join' | 'unsubscribe';

function tokenOf({ secret }: Context, purpose: Purpose, identity: string): string {
  return identity + hmac(secret, `recipient|${purpose}|${identity}`).slice(0, 32);
}

export function recipientUrl(ctx: Context, purpose: Purpose, row: CareRecipientRow): string {
  return publicUrl(ctx, recipientPath(ctx, purpose, row.identity));
}

export function recipientPath(ctx: Context, purpose: Purpose, identity: string): string {
  return `/${purpose}/${tokenOf(ctx, purpose, identity)}`;
}

/** Undefined unless this installation made the token. */
export function recipientIn(ctx: Context, purpose: Purpose, typed: string): string | undefined {
  const token = tokenIn(typed);
  const identity = token.slice(0, 32);
  return sameDigest(tokenOf(ctx, purpose, identity), token) ? identity : undefined;
}

/** The client who named the holder of either kind of link. */
export async function signerBehind(ctx: Context, token: string): Promise<ClientRow | undefined> {
  const identity = recipientIn(ctx, 'join', token) ?? recipientIn(ctx, 'unsubscribe', token);
  if (identity === undefined) return undefined;
  const named = careRecipients(ctx.db).where({ identity }).select('client_id');
  return clients(ctx.db).whereIn('id', named).first();
}
