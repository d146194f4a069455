import { parse as parseCookies } from 'cookie';
import type { Request } from 'express';
import { SESSION_HEADER } from '../../../plugin/contract/admin-routes';
import { type Capability, WORDPRESS_USER_MARK } from '../../../plugin/contract/bridge';
import { sha256 } from '../../../plugin/contract/hashing';
import { HEADER, type SigningKey } from '../../../plugin/contract/signing';
import { bearerToken } from '../http/api';
import { identifyBridge } from '../http/bridge-auth';
import type { Context } from '../../platform/context';
import { capabilitiesOf } from '../../ops/operators/operators';
import { type Operator, operators } from '../../platform/tables/operators';
import { holderOf } from '../../ops/operators/passes';
import { ActionRefusal } from '../../platform/refusal';
import { demandNotRolledBack } from '../../platform/journal/guard';
import { phrased } from '../../platform/language/phrased';

export const SESSION_COOKIE = 'ct_scan_session';

export interface Actor {
  name: string;
  capabilities: Capability[];
}

export function sessionToken(req: Request): string {
  return parseCookies(req.get('cookie') ?? '')[SESSION_COOKIE] ?? '';
}

/** A WordPress user whom the bridge vouches for, or an operator with a token or a session. */
export async function identifyActor(
  ctx: Context,
  bridgeKeys: SigningKey[],
  req: Request,
  streamed: boolean,
): Promise<Actor> {
  if (req.get(HEADER.signature) !== undefined) {
    const { user } = await identifyBridge(ctx, bridgeKeys, req, streamed);
    if (user) return { name: user.name + WORDPRESS_USER_MARK, capabilities: user.capabilities };
  } else {
    const operator = await operatorOf(ctx, req);
    if (operator) {
      // A restored database may have brought them back.
      await demandNotRolledBack(ctx);
      return actorOf(operator);
    }
  }
  throw new ActionRefusal('sign_in_required', phrased('refusal.sign_or_send'));
}

export function actorOf(operator: Operator): Actor {
  return { name: operator.name, capabilities: capabilitiesOf(operator) };
}

async function operatorOf(ctx: Context, req: Request): Promise<Operator | undefined> {
  const bearer = bearerToken(req);
  if (bearer !== undefined)
    return operators(ctx.db)
      .where({ token_hash: sha256(bearer) })
      .first();
  return req.get(SESSION_HEADER) === undefined
    ? undefined
    : holderOf(ctx, 'session', sessionToken(req));
}

export function demandCapability(actor: Actor, capability: Capability): void {
  if (actor.capabilities.includes(capability)) return;
  throw new ActionRefusal('forbidden', phrased('refusal.needs_right', { capability }));
}
