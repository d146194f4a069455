import type { RequestListener } from 'node:http';
import express, { Router } from 'express';
import { API_PREFIX } from '../../../plugin/contract/signing';
import { ClientLimiter } from '../http/client-limiter';
import { adminRoutes } from '../admin/routes';
import { adminScreens } from '../admin/screens';
import { bridgeRoutes } from '../bridge/routes';
import type { Context } from '../../platform/context';
import { errorPages, pageRoutes } from '../pages/routes';
import { privacyRoutes } from '../privacy-api/routes';
import { workerRouteOf, workerRoutes } from '../worker-api/routes';
import type { WaitingRoom } from '../worker-api/waiting-room';
import { watchRoutes } from '../http/monitoring-routes';
import type { Metrics } from '../../ops/monitoring/metrics';

export function createApp(ctx: Context, room: WaitingRoom, metrics?: Metrics): RequestListener {
  const limiter = new ClientLimiter();
  const bridgeKeys = ctx.keys.valid.bridge;
  const api = Router()
    .use('/bridge', bridgeRoutes(ctx, bridgeKeys, limiter))
    .use('/admin', adminRoutes(ctx, bridgeKeys))
    .use((_req, res) => {
      res.status(404).json({ error: 'route_not_found' });
    });

  const app = express();
  app.disable('x-powered-by').disable('etag').set('trust proxy', ctx.config.trusted_proxies);
  app.use([`/wp-json${API_PREFIX}`, API_PREFIX], api);
  app.use('/v1/privacy', privacyRoutes(ctx, bridgeKeys));
  app.use(watchRoutes(ctx, metrics));
  app.use('/admin', adminScreens(ctx));
  app.use(pageRoutes(ctx, limiter));
  app.use(errorPages(ctx));

  const serveWorker = workerRoutes(ctx, room, metrics);
  return (req, res) => {
    const route = workerRouteOf(req.url ?? '');
    // An idle worker keeps claiming, and a monitor keeps reading.
    if (req.method === 'POST' && !route?.endsWith('claim')) ctx.signals.emit('activity');
    if (route === undefined) app(req, res);
    else serveWorker(route, req, res);
  };
}
