import { z } from 'zod';
import { hmac } from '../../../plugin/contract/hashing';
import { sealText, unsealText } from '../../../runtime/sealing';
import type { Context } from '../../platform/context';

/** An erasure between its preview and its end. */
const order = z.object({
  subject: z.string(),
  request_id: z.string(),
  /** The latest `t` with which a provider was asked for its plan. */
  plannedAt: z.number(),
  expiresAt: z.number(),
  /** What the preview covered. A provider's call has no preview, and release 0.2.0 did not note it. */
  previewed: z
    .object({ lastRequest: z.int(), lastInvitation: z.int(), held: z.array(z.int()) })
    .optional(),
});
export type Order = z.infer<typeof order>;

/** What is sealed for one use opens for no other. */
type Use = 'token' | 'queue';

function keyFor(ctx: Context, use: Use): string {
  return hmac(ctx.secret, `erasure|${use}`);
}

/** Encrypted, so that neither a shell's history nor a backup of the database shows the address. */
export function seal(ctx: Context, use: Use, given: Order): string {
  return sealText(keyFor(ctx, use), JSON.stringify(given), 'tag_last').toString('hex');
}

export function unseal(ctx: Context, use: Use, sealed: string): Order | undefined {
  if (!/^([0-9a-f]{2})+$/.test(sealed)) return undefined;
  const text = unsealText(keyFor(ctx, use), Buffer.from(sealed, 'hex'), 'tag_last');
  return text === null ? undefined : order.parse(JSON.parse(text));
}
