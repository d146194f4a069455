import express, { type Request, Router } from 'express';
import { hmac } from '../../../plugin/contract/hashing';
import {
  type ExportSection,
  type PlanSection,
  providerCall,
  type ProviderCall,
} from '../../../plugin/contract/privacy';
import { verifiedMac } from '../../../plugin/contract/timed-signature';
import { MINUTE } from '../../../runtime/time';
import { bodyOf, jsonOf, parseInput } from '../http/api';
import type { Context } from '../../platform/context';
import { parseEmail } from '../../authorization/intake/contact';
import { mailboxOf } from '../../../core/mailbox';
import { mayAct } from '../../platform/journal/guard';
import { refresh } from '../../platform/settings/refresh';
import { eraseLocally } from '../../compliance/privacy/erase-subject';
import { subjectTables } from '../../compliance/privacy/export';
import { labelOf, manifest } from '../../compliance/privacy/manifest';
import { planErasure } from '../../compliance/privacy/plan';
import {
  type ProviderRoute,
  sharedSecret,
  SIGNATURE_HEADER,
} from '../../compliance/privacy/protocol';
import { providerSignatures } from '../../platform/tables/privacy';
import { ActionRefusal } from '../../platform/refusal';

/** A signature is good for ten minutes in all; the rest allows for nodes whose clocks differ. */
const SIGNATURE_KEPT_MS = 20 * MINUTE;

// Anyone may post here, and a real call is a few hundred bytes.
const readCall = express.raw({ type: () => true, inflate: false, limit: '16kb' });

// These answer for this installation alone. Passing a call on could send it round in a circle.
const ANSWERS: Record<ProviderRoute, (ctx: Context, call: ProviderCall) => Promise<object>> = {
  export: async (ctx, { subject }) => ({ sections: await exportSections(ctx, subject) }),
  'erase/plan': async (ctx, { subject }) => ({ sections: await planSections(ctx, subject) }),
  async 'erase/apply'(ctx, { subject, request_id }) {
    const own = `provider_${hmac(ctx.secret, JSON.stringify([subject, request_id])).slice(0, 32)}`;
    await eraseLocally(ctx, { subject, request_id: own, plannedAt: 0, expiresAt: 0 });
    return { applied: true };
  },
};

/** Empty unless the settings say where the shared secret is. */
export function providerRoutes(ctx: Context): Router {
  const { privacy_provider_secret_env, privacy_provider_secret_file } = ctx.config;
  const source = {
    secret_env: privacy_provider_secret_env,
    secret_file: privacy_provider_secret_file,
  };
  const router = Router();
  if ((source.secret_env ?? source.secret_file) === undefined) return router;
  for (const route of Object.keys(ANSWERS) as ProviderRoute[]) {
    router.post(`/${route}`, readCall, async (req, res) => {
      await demandSigned(ctx, sharedSecret(ctx, source), req, route);
      const { subject, request_id } = parseInput(providerCall, jsonOf(req));
      await refresh(ctx);
      if (!(await mayAct(ctx)))
        throw new ActionRefusal('not_ready', 'A restore is being completed.');
      // A caller may know its people by something else, under which nothing is held here.
      const email = parseEmail(subject);
      const call = { subject: email.ok ? mailboxOf(email.value) : subject, request_id };
      res.json({ ...(await ANSWERS[route](ctx, call)), request_id });
    });
  }
  return router;
}

async function demandSigned(
  ctx: Context,
  secret: string | undefined,
  req: Request,
  route: ProviderRoute,
): Promise<void> {
  if (secret === undefined) {
    const { privacy_provider_secret_env: variable, privacy_provider_secret_file: file } =
      ctx.config;
    ctx.log.error({ variable, file }, 'the privacy provider routes have no secret');
    throw new ActionRefusal('not_ready', 'This provider has no secret yet.');
  }
  const now = ctx.clock.local();
  const mac = verifiedMac(secret, req.get(SIGNATURE_HEADER) ?? '', bodyOf(req), now);
  if (mac === null) {
    throw new ActionRefusal('privacy-provider-unverified', 'The signature could not be verified.');
  }
  // The signature does not cover the route, so the first route that sees it keeps it.
  const hash = hmac(ctx.secret, `provider-signature|${mac}`);
  await providerSignatures(ctx.db)
    .insert({ hash, route, seen_at: now })
    .onConflict('hash')
    .ignore();
  if ((await providerSignatures(ctx.db).where({ hash }).first())?.route === route) return;
  ctx.log.warn({ route }, 'a privacy call came with the signature of another route');
  // Not a 4xx: an honest caller that signed two calls in one second retries, with a later time.
  throw new ActionRefusal(
    'signature_reused',
    'This signature was used on another route. Sign the call again.',
  );
}

export async function purgeSignatures(ctx: Context): Promise<void> {
  await providerSignatures(ctx.db)
    .where('seen_at', '<', ctx.clock.local() - SIGNATURE_KEPT_MS)
    .delete();
}

async function exportSections(ctx: Context, mailbox: string): Promise<ExportSection[]> {
  return (await subjectTables(ctx, mailbox)).map((table) => ({
    name: labelOf(table),
    // A caller keeps nothing of a section but these three.
    description: table.description + (table.truncated ? ' Truncated: there are more rows.' : ''),
    data: table.rows,
    truncated: table.truncated,
  }));
}

async function planSections(ctx: Context, mailbox: string): Promise<PlanSection[]> {
  const { tables, kept } = await planErasure(ctx, mailbox);
  const ends = kept.map(({ until }) => until ?? '').sort();
  const until = ends[0] ? ` The last of it goes on ${ends.at(-1)?.slice(0, 10)}.` : '';
  return [
    ...tables.map(({ action, reason, rows, of, ...table }) => ({
      name: labelOf(table) + (of ? ` (${of})` : ''),
      action: action === 'erase' ? ('delete' as const) : action,
      reason: table.table === 'requests' && !of ? `${reason}${until}` : reason,
      rows,
    })),
    ...manifest().unreachable.map(({ table, reason }) => ({
      name: table,
      action: 'retain' as const,
      reason,
    })),
  ];
}
