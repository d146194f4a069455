import type { Request } from 'express';
import {
  BRIDGE_HEADER,
  BRIDGE_ROUTES,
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
import { bodyOf, jsonOf, parseInput } from './api';
import { WAYS_OUT } from './ways-out';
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
  await ctx.keys.keepFresh();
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
  const site = siteOf(req);
  if (!isOpenToAnySite(call.path, req)) await demandConnected(ctx, site);
  return { ...parseInput(bridgeContext, decode(call.context)), site };
}

function siteOf(req: Request): CallingSite | undefined {
  const named = req.get(BRIDGE_HEADER.site);
  if (named === undefined) return undefined;
  const { data } = callingSite.safeParse(decode(named));
  if (data) return data;
  // Not as bad input, for which the plugin would give up a signed request that waits.
  throw new ActionRefusal(
    'other_site',
    'This site names no web address of its own. If WP_SITEURL is made from the request’s host, it has none in cron or WP-CLI.',
  );
}

/** A Stop has its own proof, and must not wait until a site that has moved is connected again. */
function isOpenToAnySite(route: string, req: Request): boolean {
  if (route !== `${API_PREFIX}/bridge/page`) return route === `${API_PREFIX}/bridge/connect`;
  return WAYS_OUT.test(parseInput(BRIDGE_ROUTES.page.body, jsonOf(req)).path);
}

function decode(context: string): unknown {
  try {
    return JSON.parse(Buffer.from(context, 'base64').toString());
  } catch {
    return undefined;
  }
}
