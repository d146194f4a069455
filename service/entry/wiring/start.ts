import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { type Config, localUrl } from '../../../runtime/config';
import { errorMessage, OperatorError } from '../../../runtime/errors';
import { CALLER_ROLES, keyFilesOf, readKey } from '../../../runtime/keys';
import type { Logger } from '../../../runtime/log';
import { SECOND } from '../../../runtime/time';
import { publishConfigured } from '../../authorization/intake/offer';
import { forgetQuotaWaits } from '../../authorization/queue/claim-job';
import { warnOfLongPeriods } from '../../compliance/retention/keep';
import { blobStore } from '../../platform/context/blob-store';
import type { Context } from '../../platform/context';
import type { Clock } from '../../platform/db/clock';
import { readFacts, writeFact } from '../../platform/db/installation';
import { watchJournal } from '../../platform/journal/guard';
import { TaskRunner } from '../../platform/tasks/runner';
import { registerEndpoints } from '../../platform/webhooks/calls';
import { syncCopies } from '../../results/advisories/store';
import { WaitingRoom } from '../worker-api/waiting-room';
import { createApp } from './app';
import { openContext } from './open-context';
import { taskTable } from './tasks';
import { noteConfigured } from '../../compliance/replay/configured';
import { keepReserve, spendReserveIfFull } from '../../ops/monitoring/disk';
import { describeStandby, GO_LIVE, standbyOf } from '../../platform/journal/standby';

const DRAIN_MS = 5 * SECOND;

export interface Service {
  ctx: Context;
  /** Where this machine reaches it. */
  localUrl: string;
  tasks: TaskRunner;
  stop(): Promise<void>;
}

export async function startService(config: Config, log: Logger, clock?: Clock): Promise<Service> {
  await spendReserveIfFull(config);
  const opened = await openContext(config, log, clock);
  // Longer than proxies keep a connection idle, so that they never reuse one that we are closing.
  const server = createServer({
    keepAliveTimeout: 130 * SECOND,
    headersTimeout: 30 * SECOND,
    requestTimeout: 600 * SECOND,
  });
  let url: string, ctx: Context, room: WaitingRoom;
  try {
    await prepare(opened);
    const monitoring =
      config.metrics_token === undefined ? undefined : await import('../../ops/monitoring/metrics');
    url = await listen(server, config);
    // Only now is the port known. Nothing is awaited from here to the handler, so no call is missed.
    ctx = { ...opened, url: config.url ?? url };
    room = new WaitingRoom(ctx);
    server.on('request', createApp(ctx, room, monitoring && new monitoring.Metrics(ctx)));
    // Commands run in shells that may lack the service's environment.
    await writeFact(ctx.db, 'url', ctx.url);
    await writeFact(ctx.db, 'mail_transport', config.smtp_url ? 'smtp' : 'local');
  } catch (error) {
    server.close();
    await opened.db.destroy();
    throw error;
  }

  const watching = new AbortController();
  watchJournal(ctx, watching.signal);
  const tasks = new TaskRunner(ctx, taskTable(ctx));
  tasks.start();
  log.info({ url: ctx.url, database: config.database_url ? 'mysql' : 'sqlite' }, 'service started');

  async function stop(): Promise<void> {
    tasks.stop();
    room.close();
    await close(server);
    await tasks.close();
    watching.abort();
    await ctx.db.destroy();
    log.info('service stopped');
  }
  return { ctx, localUrl: url, tasks, stop };
}

async function prepare(ctx: Context): Promise<void> {
  await publishConfigured(ctx);
  // Throws if this node would look for uploads in another place than the others.
  blobStore(ctx);
  await forgetQuotaWaits(ctx);
  await registerEndpoints(ctx);
  await syncCopies(ctx).catch((err: unknown) =>
    ctx.log.error({ err }, 'advisories were not synced'),
  );
  // Later a damaged key file is passed over. At start somebody is there to mend it.
  for (const role of CALLER_ROLES) keyFilesOf(ctx.config, role).forEach(readKey);
  await ctx.keys.refresh();
  warnOfLongPeriods(ctx);
  await noteConfigured(ctx);
  await keepReserve(ctx).catch((err: unknown) => ctx.log.error({ err }, 'no room was set aside'));
  const standby = await standbyOf(ctx, await readFacts(ctx.db));
  if (standby) ctx.log.warn(`${describeStandby(standby)} ${GO_LIVE}`);
}

async function listen(server: Server, config: Config): Promise<string> {
  try {
    await once(server.listen(config.port, config.listen), 'listening');
  } catch (error) {
    throw new OperatorError(`port: ${errorMessage(error)}. Set CT_SCAN_PORT to use another.`);
  }
  return localUrl({ listen: config.listen, port: (server.address() as AddressInfo).port });
}

/** Lets answers that are under way finish, for a while. */
async function close(server: Server): Promise<void> {
  const idle = setInterval(() => server.closeIdleConnections(), 20);
  const deadline = setTimeout(() => server.closeAllConnections(), DRAIN_MS);
  await once(server.close(), 'close');
  clearInterval(idle);
  clearTimeout(deadline);
}
