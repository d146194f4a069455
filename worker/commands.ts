import { type Config, loadConfig, localUrl } from '../runtime/config';
import { OperatorError } from '../runtime/errors';
import { createLogger } from '../runtime/log';
import { peerHost, isPrivatePeer } from '../runtime/private-peers';
import { shutdownRequested } from '../runtime/shutdown';
import { EXIT, output, type OutputOptions } from '../runtime/terminal';
import { readHealth } from './supervisor/health';
import { openSpool } from './supervisor/spool';

/** `ct-scan worker` */
export async function runWorker(): Promise<void> {
  const shutdown = shutdownRequested();
  const config = loadConfig();
  const log = createLogger(config.log_level);
  const serviceUrl = serviceUrlOf(config);
  // Loaded here, so that the health check, which runs all day, stays small.
  const { startWorker } = await import('./index');
  const worker = await startWorker({ config, log, serviceUrl, trial: false });
  log.info({ service: serviceUrl, isolation: worker.isolation }, 'worker started');
  await shutdown;
  log.info('worker is finishing its running jobs');
  await worker.stop();
  log.info('worker stopped');
}

/** Calls are signed, but only TLS keeps targets, leases and results from whoever is on the way. */
export function serviceUrlOf(config: Config): string {
  const url = config.site_url ?? localUrl(config);
  if (url.startsWith('https:') || isPrivatePeer(config, url)) return url;
  throw new OperatorError(
    `site_url: ${url} is plain HTTP, and not on loopback. ` +
      `Use https://, or, if the network between is private, list ${peerHost(url)} in private_peers.`,
  );
}

/** `ct-scan worker health` */
export async function workerHealth(options: OutputOptions): Promise<void> {
  const health = await readHealth(openSpool(loadConfig()).root);
  output(options, health, () => `${health.healthy ? 'Healthy' : 'Unhealthy'}. ${health.detail}`);
  // Not "needs attention": Docker gives a meaning only to 0 and 1.
  if (!health.healthy) process.exitCode = EXIT.failed;
}
