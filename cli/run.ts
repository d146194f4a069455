import {
  type Config,
  isLoopbackUrl,
  listensEverywhere,
  loadConfig,
  localUrl,
} from '../runtime/config';
import { noteStart } from '../runtime/last-start';
import { createLogger, type Logger } from '../runtime/log';
import { shutdownRequested } from '../runtime/shutdown';
import { print, table } from '../runtime/terminal';
import { showOnce } from '../service/entry/commands/recovery-key';
import { type Service, startService } from '../service/entry/wiring/start';
import { unmetRequirements } from '../service/authorization/intake/activation';
import { transportKind } from '../service/platform/outbox/deliver';
import { mailboxFolder } from '../service/platform/outbox/local-mailbox';
import { mailboxUrl } from '../service/entry/pages/mailbox';
import { localOperator } from '../service/ops/operators/operators';
import { signInUrl } from '../service/ops/operators/passes';
import type { Worker } from '../worker';
import { isDiskFull } from '../service/platform/db/faults';
import { readFacts } from '../service/platform/db/installation';
import { describeStandby, GO_LIVE, standbyOf } from '../service/platform/journal/standby';

/** Runs the service, and with `withWorker` a worker beside it, until a signal ends them. */
export async function run({ withWorker }: { withWorker: boolean }): Promise<void> {
  const shutdown = shutdownRequested();
  const config = loadConfig();
  const log = createLogger(config.log_level);
  const service = await startService(config, log.child({ part: 'service' }));
  try {
    await noteStart(config).catch((err: unknown) => {
      // Owners must be able to stop, whatever else cannot be written.
      if (!isDiskFull(err)) throw err;
      log.warn('the disk is full, so commands go by the environment of the last start');
    });
    const trial = isTrial(config) && service.ctx.current.wordpress === null;
    const worker = withWorker
      ? await workerBeside(service, log.child({ part: 'worker' }), trial)
      : undefined;
    for (const { requirement, problem, fix } of await unmetRequirements(service.ctx)) {
      // The worker beside it is about to call.
      if (requirement !== 'worker' || !withWorker)
        log.warn(`the form is closed. ${problem} ${fix}`);
    }
    print(await banner(service, worker?.isolation, trial));
    await shutdown;
    // The worker first: it needs the service for its last admissions and receipts.
    await worker?.stop();
  } finally {
    await service.stop();
  }
}

async function workerBeside(
  { ctx, localUrl: serviceUrl }: Service,
  log: Logger,
  trial: boolean,
): Promise<Worker> {
  const { startWorker } = await import('../worker');
  const worker = await startWorker({ config: ctx.config, log, serviceUrl, trial });
  if (worker.networkOpen && !ctx.config.egress_enforced) {
    ctx.signals.once('site', () => {
      log.error(
        'a site has connected, which ends the trial: the worker stops, because its sandbox has a network',
      );
      void worker.stop();
    });
  }
  return worker;
}

/** On loopback with the local mailbox, no stranger can get a request confirmed. */
export function isTrial(config: Config): boolean {
  const addresses = [localUrl(config), config.url ?? localUrl(config)];

  // Another node on a shared database may well take strangers' requests.
  const isAlone = config.smtp_url === undefined && config.database_url === undefined;
  return isAlone && !listensEverywhere(config) && addresses.every(isLoopbackUrl);
}

async function banner(
  { ctx }: Service,
  isolation: string | undefined,
  trial: boolean,
): Promise<string> {
  const { config } = ctx;
  const mailbox = transportKind(ctx) === 'local';
  // On a server this output ends up in a log, which is no place for a link that opens anything.
  const isPrivate = process.stdout.isTTY || trial;
  const rows = [
    ['Form', `${ctx.url}/`],
    ['Admin', isPrivate ? await signInUrl(ctx, await localOperator(ctx)) : `${ctx.url}/admin`],
    mailbox && isPrivate && ['Mailbox', mailboxUrl(ctx)],
    mailbox && ['Mail files', mailboxFolder(config)],
    ['Home', config.home],
    ['Sandbox', isolation ?? 'no worker here; run "ct-scan worker"'],
  ].filter((row) => row !== false);
  const title = trial
    ? 'ct-scan is running as a trial, for this machine only.'
    : 'ct-scan is running.';
  const standby = await standbyOf(ctx, await readFacts(ctx.db));
  const caveat = standby ? `\n${describeStandby(standby)}\n${GO_LIVE}` : '';
  const recovery = await showOnce(ctx, { isPrivate });
  return `${recovery.text}\n${title}${caveat}\n\n${table(rows.map((row) => ['', ...row]))}\n`;
}
