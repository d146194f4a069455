import { isIP } from 'node:net';
import { parse } from 'tldts';
import { isPublicAddress } from '../../../core/address';
import { isLoopbackUrl, listensEverywhere } from '../../../runtime/config';
import { peerHost } from '../../../runtime/private-peers';
import type { Context } from '../../platform/context';
import { readFacts, writeFact } from '../../platform/db/installation';
import { transportKind } from '../../platform/outbox/deliver';

// A service that strangers can reach takes no request until it could see one through.

export interface Unmet {
  requirement: 'mail' | 'worker';
  problem: string;
  fix: string;
}

const MAIL = {
  requirement: 'mail',
  problem: 'refusal.mail_would_only',
  fix: 'refusal.let_wordpress_send',
} as const;
const WORKER = {
  requirement: 'worker',
  problem: 'refusal.no_worker_confined',
  fix: 'refusal.start_ct_scan',
} as const;

export function hasPublicAddress({ config, url }: Context): boolean {
  return !isLoopbackUrl(url) || (listensEverywhere(config) && config.url === undefined);
}

/** A WordPress at a name like mysite.test is somebody's trial. */
function hasPublicSite({ current: { wordpress } }: Context): boolean {
  if (wordpress === null) return false;
  const host = peerHost(wordpress.pagesUrl);
  return isIP(host) ? isPublicAddress(host) : parse(host).isIcann === true;
}

/** Nobody reads a public service's local mailbox. */
function lacksMail(ctx: Context): boolean {
  return transportKind(ctx) === 'local' && isPublic(ctx);
}

/** Undefined while mail would not get there. */
export function operatorAddress(ctx: Context): string | undefined {
  return lacksMail(ctx) ? undefined : ctx.config.operator_email;
}

/** Alerts must arrive without being set up, so any address of the agency's own will do. */
export function staffAddress(ctx: Context): string | undefined {
  const { operator_email, reply_to, mail_from } = ctx.config;
  return lacksMail(ctx) ? undefined : (operator_email ?? reply_to ?? mail_from);
}

export function isPublic(ctx: Context): boolean {
  return hasPublicAddress(ctx) || hasPublicSite(ctx);
}

export async function unmetRequirements(ctx: Context): Promise<Unmet[]> {
  const lacksWorker = hasPublicAddress(ctx) && !(await readFacts(ctx.db)).worker_proven;
  const { say } = ctx.languages.operator;
  return [lacksMail(ctx) && MAIL, lacksWorker && WORKER]
    .filter((unmet) => unmet !== false)
    .map(({ requirement, problem, fix }) => ({
      requirement,
      problem: say(problem),
      fix: say(fix),
    }));
}

export async function isActivated(ctx: Context): Promise<boolean> {
  return (await unmetRequirements(ctx)).length === 0;
}

const proven = new WeakSet<Context>();

/**
 * Only our own worker speaks the extended protocol, and outside a trial it does not start unless its
 * scanners are confined. That is why a call to a service on loopback proves nothing.
 */
export async function noteConfinement(ctx: Context, extended: boolean): Promise<void> {
  if (proven.has(ctx) || !(extended || ctx.config.egress_enforced) || !hasPublicAddress(ctx))
    return;
  await writeFact(ctx.db, 'worker_proven', 'true');
  proven.add(ctx);
}
