import { Router } from 'express';
import { sameDigest, sha256 } from '../../../plugin/contract/hashing';
import type { Context } from '../../platform/context';
import { isEnabled } from '../../authorization/queue/kill-switch';
import { obstacleOf } from '../../ops/monitoring/readiness';
import type { Metrics } from '../../ops/monitoring/metrics';
import { bearerToken } from './api';

/** For a supervisor, a load balancer and Prometheus. */
export function watchRoutes(ctx: Context, metrics?: Metrics): Router {
  const routes = Router();
  routes.use(['/livez', '/readyz', '/healthz', '/metrics'], (_req, res, next) => {
    res.set('cache-control', 'no-store');
    next();
  });
  routes.get('/livez', (_req, res) => {
    res.json({ ok: true });
  });
  routes.get('/readyz', async (_req, res) => {
    const obstacle = await obstacleOf(ctx);
    res.status(obstacle === null ? 200 : 503).json({ ok: obstacle === null, obstacle });
  });
  routes.get('/healthz', async (_req, res) => {
    const enabled = await isEnabled(ctx).catch(() => null);
    res
      .status(enabled === null ? 503 : 200)
      .json({ ok: enabled !== null, enabled: enabled === true });
  });

  const { config } = ctx;
  if (metrics === undefined || config.metrics_token === undefined) return routes;
  const expected = sha256(config.metrics_token);
  return routes.get('/metrics', async (req, res) => {
    const token = bearerToken(req) ?? '';
    if (sameDigest(sha256(token), expected))
      res.type(metrics.contentType).end(await metrics.scrape());
    else res.status(401).set('www-authenticate', 'Bearer').json({ error: 'auth_invalid' });
  });
}
