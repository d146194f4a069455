import { hmac, sameDigest } from '../../../plugin/contract/hashing';
import type { Context } from '../../platform/context';
import type { CareRecipientRow } from '../../platform/tables/care';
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
