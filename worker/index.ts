import { createHash } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import { setFlagsFromString } from 'node:v8';
import type { ControlTask, Job } from '../plugin/contract/worker-routes';
import type { Config } from '../runtime/config';
import { readKey, workerKeyFile } from '../runtime/keys';
import type { Logger } from '../runtime/log';
import { blame, loadScanner, type ScannerOptions, WALL_LIMITS_MS } from './set-up';
import { AddressLimits } from './supervisor/address-limits';
import { claimLoop } from './supervisor/claim-loop';
import type { WorkerContext } from './supervisor/context';
import { Courier } from './supervisor/courier';
import { Registries } from './supervisor/domain/registries';
import { HealthRecord } from './supervisor/health';
import { type Network, systemNetwork } from './supervisor/network/network';
import { OwnNetwork } from './supervisor/network/own-network';
import { Pacer } from './supervisor/pacer';
import { runCheck } from './supervisor/run-check';
import { runScan } from './supervisor/run-scan';
import { chooseSandbox } from './supervisor/sandbox/choose';
import { SandboxPool } from './supervisor/sandbox/pool';
import { ServiceClient } from './supervisor/service-client';
import { openSpool } from './supervisor/spool';

export type { Network } from './supervisor/network/network';
export type { TxtAnswer } from './supervisor/network/resolver';

export interface WorkerOptions extends ScannerOptions {
  config: Config;
  log: Logger;
  serviceUrl: string;
  /** No stranger can get a request confirmed, so a sandbox that leaves the network open will do. */
  trial: boolean;
  network?: Network;
  /** For the demo, whose `network` leads to no real site, and whose weeks pass in seconds. No setting reaches it. */
  playedTime?: { now: () => number; pacer: Pacer };
  wallLimitsMs?: WorkerContext['wallLimitsMs'];
  /** Added to a grant's deadlines, for tests that share a busy machine. No setting reaches it. */
  slackMs?: number;
}

export interface Worker {
  /** One sentence on how scanners are confined. */
  isolation: string;
  /** Scanners could open connections of their own. */
  networkOpen: boolean;
  /** Claims nothing more, lets running work finish, and gives each receipt a last try. */
  stop(): Promise<void>;
}

/** Resolves once the sandbox has passed its self-test. The service need not be up. */
export async function startWorker(options: WorkerOptions): Promise<Worker> {
  const { config, log } = options;
  // Optimizing undici's parser, which is WebAssembly, costs more than it saves on small answers.
  setFlagsFromString('--liftoff-only');
  const keyFile = workerKeyFile(config);
  readKey(keyFile);
  const network = options.network ?? systemNetwork(config.resolver);
  const { bundle, extraCertificates } = await loadScanner(options);
  const spool = openSpool(config);
  await spool.create().catch(blame('The spool folder cannot be created'));

  const {
    recipe,
    isolation,
    network: sandboxNetwork,
  } = await chooseSandbox({
    bundle,
    extraCertificates,
    secrets: [keyFile],
    folder: spool.root,
    oneTask: true,
    networkMayStayOpen: options.trial || config.egress_enforced,
  });
  const health = new HealthRecord(spool.root, log);
  await health.open().catch(blame('The spool folder cannot be written to'));
  const pool = new SandboxPool({ ...recipe, givesWay: config.low_priority }, log);
  await pool.warm();

  const stopping = new AbortController();
  // Every running job may be waiting on it.
  setMaxListeners(0, stopping.signal);
  const client = new ServiceClient(options.serviceUrl.replace(/\/+$/, ''), keyFile, spool);
  const ownNetwork = new OwnNetwork(network, (fault) => {
    if (fault === null) log.info('this worker’s network works again');
    else log.error({ fault }, 'this worker’s own network fails');
    client.ownFault = fault;
    health.noteOwnFault(fault);
  });
  const courier = new Courier(client, spool, log, stopping.signal, options.playedTime?.now);
  const context: WorkerContext = {
    client,
    courier,
    log,
    network: ownNetwork,
    registries: new Registries(extraCertificates),
    pacer: options.playedTime?.pacer ?? new Pacer(),
    limits: new AddressLimits(config.concurrency),
    pool,
    spool,
    revision: config.revision ?? createHash('sha1').update(bundle).digest('hex'),
    wallLimitsMs: options.wallLimitsMs ?? WALL_LIMITS_MS,
    slackMs: options.slackMs ?? 0,
  };
  const stopped = work(context, config, health, stopping.signal);
  return {
    isolation,
    networkOpen: sandboxNetwork === 'open',
    stop() {
      stopping.abort();
      return stopped;
    },
  };
}

async function work(
  context: WorkerContext,
  config: Config,
  health: HealthRecord,
  stopping: AbortSignal,
): Promise<void> {
  const { client, courier, log, network, pacer, pool } = context;
  const { concurrency, poll_seconds } = config;
  const settings = { client, log, pacer, concurrency, pollMs: poll_seconds * 1000, stopping };
  // Each kind of work has its own slots: both claims stay open, and no customer waits behind a slow scan.
  await Promise.all([
    claimLoop<Job>(
      {
        route: 'claim',
        // A scan that fails is not repeated, so scans wait for a network that works.
        ready: () => network.whenUp(stopping).then(() => pool.whenReady()),
        run: (job) => runScan(context, job, stopping),
        heard: (reply) => health.note(reply),
      },
      settings,
    ),
    claimLoop<ControlTask>(
      {
        route: 'control/claim',
        ready: () => Promise.resolve(),
        run: (task) => runCheck(context, task),
      },
      settings,
    ),
    courier.run(),
  ]);
  await Promise.all([courier.lastRound(), pool.close(), health.close()]);
  await client.close();
}
