import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { type Request, type Response, Router } from 'express';
import {
  ADMIN_ROUTES,
  type AdminRoute,
  type AdminRouteName,
} from '../../../plugin/contract/admin-routes';
import { BRIDGE_HEADER } from '../../../plugin/contract/bridge';
import { HEADER, type SigningKey } from '../../../plugin/contract/signing';
import { apiErrors, jsonOf, parseInput, readBody } from '../http/api';
import type { Context } from '../../platform/context';
import { refresh } from '../../platform/settings/refresh';
import { demandCapability, identifyActor } from './actor';
import type { Download } from './call';
import { adminHandlers } from './handlers';
import { forStaff, staffLanguage } from './staff-language';
import { ActionRefusal } from '../../platform/refusal';
import { phrased } from '../../platform/language/phrased';

type AdminHandlers = ReturnType<typeof adminHandlers>;

/** One route for each entry of the contract, and no other. */
export function adminRoutes(ctx: Context, bridgeKeys: SigningKey[]): Router {
  // Each member of staff reads their own language, whatever the agency's mail is in.
  const byLanguage = new Map(
    ctx.languages.all.map((operator) => [operator, adminHandlers(forStaff(ctx, operator))]),
  );
  const handlersFor = (req: Request): AdminHandlers =>
    byLanguage.get(staffLanguage(ctx, req)) as AdminHandlers;
  const router = Router();
  for (const name of Object.keys(ADMIN_ROUTES) as AdminRouteName[]) {
    const route: AdminRoute = ADMIN_ROUTES[name];
    const isGet = route.method === 'GET';
    const streamed = route.upload === true;
    router[isGet ? 'get' : 'post'](
      patternOf(route.path),
      streamed ? [] : [readBody],
      async (req: Request, res: Response) => {
        const actor = await identifyActor(ctx, bridgeKeys, req, streamed);
        demandCapability(actor, route.capability);
        const input =
          route.input && parseInput(route.input, isGet || streamed ? req.query : jsonOf(req));
        const { id, sha256 = '' } = req.params as Record<string, string | undefined>;
        // What the bridge signed is binding, even if it is no digest at all.
        const signed =
          req.get(HEADER.signature) === undefined
            ? {}
            : { sha256: req.get(BRIDGE_HEADER.bodyDigest) || 'none' };
        await refresh(ctx);
        const answer = await handlersFor(req)[name]({
          input,
          actor,
          id: Number(id),
          sha256,
          upload: { body: req, ...signed },
        } as never);

        res.set({ 'cache-control': 'private, no-store', 'x-content-type-options': 'nosniff' });
        if (typeof route.answer === 'string') await sendFile(res, route.answer, answer as Download);
        else res.json(answer);
      },
    );
  }
  router.use(() => {
    throw new ActionRefusal('route_not_found', phrased('refusal.no_such_admin'));
  });
  return router.use(apiErrors(ctx, (req) => staffLanguage(ctx, req).say));
}

async function sendFile(res: Response, type: string, { name, body }: Download): Promise<void> {
  if (name !== undefined) res.attachment(name);
  res.type(type).set('content-security-policy', "default-src 'none'; sandbox");
  if (!(body instanceof Readable)) res.end(body);
  // The browser went away, or the store broke off. Either way the answer has been cut short.
  else await pipeline(body, res).catch(() => undefined);
}

function patternOf(path: string): RegExp {
  const pattern = path
    .replaceAll('.', '\\.')
    .replace('{id}', '(?<id>\\d{1,15})')
    .replace('{sha256}', '(?<sha256>[0-9a-f]{64})');
  return new RegExp(`^${pattern}$`);
}
