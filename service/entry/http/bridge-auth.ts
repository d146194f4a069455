import type { Request } from 'express';
import {
  BRIDGE_HEADER,
  bridgeContext,
  type BridgeContext,
  bridgeSignature,
  type CallingSite,
  callingSite,
  CONTRACT_VERSION,
} from '../../../plugin/contract/bridge';
import { sameDigest, sha256 } from '../../../plugin/contract/hashing';
import { API_PREFIX, HEADER, type SigningKey } from '../../../plugin/contract/signing';
import type { Context } from '../../platform/context';
import { bodyOf, parseInput } from './api';
import { consumeNonceEvenIfFull, isNonce, isTimely } from './replay';
import { demandConnected } from '../../platform/wordpress/sites';
import { ActionRefusal } from '../../platform/refusal';
import { isDiskFull } from '../../platform/db/faults';

export type BridgeCaller = BridgeContext & { site: CallingSite | undefined };

/** Proves that the call comes from the WordPress bridge, and gives who is behind it. */
export async function identifyBridge(
  ctx: Context,
  keys: SigningKey[],
  req: Request,
  /** The body is still to come, and whoever reads it checks its digest. */
  streamed = false,
): Promise<BridgeCaller> {
  const header = (name: string): string => req.get(name) ?? '';
  const call = {
    timestamp: header(HEADER.timestamp),
    nonce: header(HEADER.nonce),
    method: req.method,
    path: req.originalUrl.replace(/^\/wp-json/, ''),
    context: header(BRIDGE_HEADER.context),
    bodyDigest: streamed ? header(BRIDGE_HEADER.bodyDigest) : sha256(bodyOf(req)),
  };
  const signer = (): SigningKey | undefined =>
    keys.find((key) => sameDigest(bridgeSignature(key, call), header(HEADER.signature)));
  // The site may have a key before this node has looked for new ones.
  const key = isNonce(call.nonce) && (signer() ?? (await ctx.keys.refresh().then(signer)));
  if (!key) {
    throw new ActionRefusal(
      'auth_invalid',
      'The call is not signed with this service’s bridge key.',
    );
  }
  const now = ctx.clock.local();
  if (!isTimely(call.timestamp, now)) {
    const message = 'The clocks of WordPress and the service are more than five minutes apart.';
    throw new ActionRefusal('clock_skew', message);
  }
  if (header(BRIDGE_HEADER.contract) !== String(CONTRACT_VERSION)) {
    const message = `The service speaks contract version ${CONTRACT_VERSION}, and the plugin does not. Update the older one.`;
    throw new ActionRefusal('contract_mismatch', message);
  }
  if (!(await consumeNonceEvenIfFull(ctx.db, call.nonce, now))) {
    throw new ActionRefusal('replay', 'This call has been made before.');
  }
  await ctx.keys.noteUse('bridge', key).catch((error: unknown) => {
    if (!isDiskFull(error)) throw error;
  });
  const named = req.get(BRIDGE_HEADER.site);
  const site = named === undefined ? undefined : parseInput(callingSite, decode(named));
  if (call.path !== `${API_PREFIX}/bridge/connect`) await demandConnected(ctx, site);
  return { ...parseInput(bridgeContext, decode(call.context)), site };
}

function decode(context: string): unknown {
  try {
    return JSON.parse(Buffer.from(context, 'base64').toString());
  } catch {
    return undefined;
  }
}
