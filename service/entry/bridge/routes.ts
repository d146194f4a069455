import { type Response, Router } from 'express';
import { BRIDGE_ROUTES, type BridgeRoute } from '../../../plugin/contract/bridge';
import type { SigningKey } from '../../../plugin/contract/signing';
import { apiErrors, jsonOf, parseInput, readBody } from '../http/api';
import { identifyBridge } from '../http/bridge-auth';
import type { ClientLimiter } from '../http/client-limiter';
import type { Context } from '../../platform/context';
import type { PageResponse } from '../pages/respond';
import { bridgeHandlers } from './handlers';
import { wishesOf } from '../http/wishes';

export function bridgeRoutes(ctx: Context, keys: SigningKey[], limiter: ClientLimiter): Router {
  const handlers = bridgeHandlers(ctx, limiter);
  const router = Router();
  for (const route of Object.keys(BRIDGE_ROUTES) as BridgeRoute[]) {
    router.post(`/${route}`, readBody, async (req, res) => {
      const caller = await identifyBridge(ctx, keys, req);
      const body = parseInput<unknown>(BRIDGE_ROUTES[route].body, jsonOf(req));
      const answer = await handlers[route](body as never, caller, wishesOf(req));
      res.set('cache-control', 'no-store');
      if (route === 'page') sendPage(res, answer as PageResponse);
      else res.json(answer);
    });
  }
  return router.use(apiErrors(ctx));
}

const encoded = new WeakMap<Buffer, Buffer>();

/** Written in pieces, so that all who download one report share one encoded copy of it. */
function sendPage(res: Response, { status, headers, body }: PageResponse): void {
  const bytes = typeof body === 'string' ? Buffer.from(body) : body;
  const base64 = encoded.get(bytes) ?? Buffer.from(bytes.toString('base64'), 'latin1');
  encoded.set(bytes, base64);
  const start = `{"status":${status},"headers":${JSON.stringify(headers)},"body_base64":"`;
  const end = '"}';
  res
    .type('json')
    .set('content-length', `${Buffer.byteLength(start) + base64.length + end.length}`);
  res.write(start);
  res.write(base64);
  res.end(end);
}
