import { findingsOfRegistration } from '../../core/domain/registration';
import { hostOf } from '../../core/target';
import type { Trouble } from '../../core/troubles/answer';
import { findingsOfTrouble } from '../../core/troubles/checks';
import { troubleOfFailure } from '../../core/troubles/observed';
import { PROFILES } from '../../plugin/contract/profiles';
import type { Sighting } from '../../plugin/contract/sighting';
import type { Job } from '../../plugin/contract/worker-routes';
import { userAgent } from '../identity';
import type { WorkerContext } from './context';
import { lookUpInLease } from './domain/in-lease';
import { PROTOCOL_VIOLATION, RunFailure } from './failure';
import { nameServersHold } from './name-servers';
import { remembering } from './network/network';
import { failed, type ScanEnding, receiptFor } from './receipts';
import { relay } from './relay';
import { repeatCall } from './repeat-call';
import type { Sandbox } from './sandbox/sandbox';
import { hostsOf, planScan } from './scan-plan';
import { refOf } from './service-client';
import { categoryOf, ServiceGuard } from './service-guard';

/** Takes a claimed job to a receipt. If it throws, the job was not started and will be offered again. */
export async function runScan(
  context: WorkerContext,
  job: Job,
  stopping: AbortSignal,
): Promise<void> {
  const { resolver } = context.network.watch();
  const release = await context.limits
    .takeScan(resolver, hostOf(job.target), stopping)
    .catch(() => null);
  // The worker is stopping, and leaves a job that it has not started to another.
  if (release === null) return;
  await scanToReceipt(context, job).finally(release);
}

async function scanToReceipt(context: WorkerContext, job: Job): Promise<void> {
  const { courier, log, pool, revision, spool } = context;
  if (job.wants_name_servers && !(await nameServersHold(context, job))) return;
  const sandbox = await pool.take();
  try {
    const running = await spool.markRunning(job, revision);
    try {
      const outcome = await startAndScan(context, job, sandbox);
      if (outcome === null) {
        await spool.remove(running.marker);
        return;
      }
      const { error, obstacle } = outcome;
      log.info(
        { job: job.id, outcome: outcome.outcome, error, obstacle: obstacle?.reason },
        'scan ended',
      );
      await courier.post(running.marker, receiptFor(job, outcome, revision));
    } finally {
      running.release();
    }
  } finally {
    sandbox.kill();
    pool.refill();
  }
}

/** Null when the service would not start the job, so that there is nothing to report. */
async function startAndScan(
  context: WorkerContext,
  job: Job,
  sandbox: Sandbox,
): Promise<ScanEnding | null> {
  const { reply, lost } = await repeatCall(context.client, 'start', refOf(job));
  if (reply.kind !== 'answered') {
    context.log.warn({ job: job.id, reason: reply.reason }, 'a claimed job was not started');
    // After a lost answer the service may hold the job as running, and should hear that it is not.
    return lost && reply.status !== 410 ? failed(categoryOf(reply)) : null;
  }
  try {
    return await scan(context, job, sandbox);
  } catch (error) {
    if (error instanceof RunFailure) return failed(error.category);
    context.log.error({ job: job.id, err: error }, 'a scan broke down');
    return failed('worker_error');
  }
}

async function scan(context: WorkerContext, job: Job, sandbox: Sandbox): Promise<ScanEnding> {
  const { client, limits, pacer, pool, wallLimitsMs } = context;
  const network = context.network.watch();
  const hosts = hostsOf(job.target).filter((host) => job.hosts.includes(host));
  const { lookups } = PROFILES[job.profile];
  const domain = lookups && (await lookUpInLease(context, job, 'http', hosts, lookups));
  const plan = planScan(job.profile, {
    target: job.target,
    hosts: job.hosts,
    domain,
    userAgent: userAgent(job.scanner_url),
    wallLimitMs: wallLimitsMs.scan,
  });
  const guard = new ServiceGuard(client, {
    kind: 'http',
    lease: job,
    host: plan.firstHost,
    wallLimitMs: wallLimitsMs.scan,
    requestTimeoutMs: plan.requestTimeoutMs,
    slackMs: context.slackMs,
  });
  const { output, obstacle } = await relay(sandbox, plan.task, {
    ...plan.terms,
    guard,
    network: PROFILES[job.profile].reach === null ? network : remembering(network),
    pacer,
    limits,
    // The pause between two requests is the one time when a core is surely free.
    afterRequest: () => pool.refill(),
  });

  // What such a scan did read is dropped too: a request that failed would count against the site.
  const fault = await network.ownFault();
  if (fault !== null) return failed(fault, { reason: fault, detail: '' });
  const sighted = (
    trouble: Trouble | null,
    more: Partial<Sighting> = {},
  ): Pick<ScanEnding, 'sighting'> =>
    plan.task.kind === 'site_scan'
      ? { sighting: { troubles: findingsOfTrouble(trouble), addresses: network.found, ...more } }
      : {};
  if (guard.admitted)
    return { outcome: 'completed', error: '', ...plan.read(output), ...sighted(null) };
  // With no request made, the only thing to report is what the supervisor saw for itself.
  if (obstacle === null) return failed(PROTOCOL_VIOLATION);
  const trouble = troubleOfFailure(plan.firstHost, obstacle.reason);
  const more = domain && { registration: findingsOfRegistration(domain, new Date()) };
  return { ...failed(obstacle.reason, obstacle), ...sighted(trouble, more) };
}
