import { challengeRecordName, CONTROL, recordNames } from '../../plugin/contract/control';
import type { ControlObstacle } from '../../plugin/contract/obstacles';
import { BASIC_PROFILE, PROFILES } from '../../plugin/contract/profiles';
import type { Sighting } from '../../plugin/contract/sighting';
import type { ControlTask } from '../../plugin/contract/worker-routes';
import type { Task } from '../channel';
import { userAgent } from '../identity';
import { MAX_RECEIVED_BYTES } from '../size-limits';
import type { WorkerContext } from './context';
import { registrationOf, troublesInDns } from './dns-sighting';
import { RunFailure } from './failure';
import { demandFresh, type Guard } from './guard';
import type { Network } from './network/network';
import { relay } from './relay';
import { repeatCall } from './repeat-call';
import { hostsOf, lastRequestMsOf } from './scan-plan';
import { readFileOutput, tidyDetail } from './scanner-output';
import { refOf } from './service-client';
import { ServiceGuard } from './service-guard';
import { pause } from './timing';

const { spacingMs } = PROFILES[BASIC_PROFILE];
const MAX_NAME_LENGTH = 253;
const NOT_FOUND: ControlObstacle['reason'][] = [
  'no_record',
  'cname',
  'file_missing',
  'file_redirect',
  'tag_missing',
  'tag_misplaced',
  'tag_redirect',
];

type Observation = string[] | ControlObstacle;

interface Look {
  seen: Observation;
  /** Absent if the look shows nothing about the site. */
  troubles?: Sighting['troubles'];
}

/** Looks for the customer's proof once and reports what is there. The service does the judging. */
export async function runCheck(context: WorkerContext, task: ControlTask): Promise<void> {
  const { client, log } = context;
  const guard = new ServiceGuard(client, {
    kind: 'control',
    lease: task,
    host: task.host,
    method: task.method,
    wallLimitMs: context.wallLimitsMs.check,
    requestTimeoutMs: CONTROL.timeoutMs,
    slackMs: context.slackMs,
  });
  const network = context.network.watch();
  let look: Look = { seen: { reason: 'check_failed', detail: '' } };
  try {
    if (!hostsOf(task.target).includes(task.host)) throw new RunFailure('host_out_of_scope');
    look = await (task.method === 'dns_txt'
      ? lookInDns(network, task, guard)
      : observeSite(context, network, task, guard));
  } catch (error) {
    if (!(error instanceof RunFailure)) throw error;
    log.warn({ job: task.id, error: error.category }, 'a control check was cut short');
  } finally {
    guard.close();
  }
  // The service takes no result for a check that it never admitted.
  if (!guard.charged) return;
  const fault = await network.ownFault();
  const { seen, troubles }: Look = fault === null ? look : { seen: { reason: fault, detail: '' } };
  // A look in the DNS has troubles only if it found nothing like the record.
  const isMiss = !Array.isArray(seen) || task.method === 'dns_txt';
  const registration =
    troubles && isMiss
      ? await registrationOf(
          context,
          { kind: 'control', host: task.host },
          task,
          task.registry_requests,
        )
      : undefined;

  const { reply } = await repeatCall(client, 'control/result', {
    ...refOf(task),
    method: task.method,
    ...(Array.isArray(seen)
      ? { outcome: 'observed', observed: seen, obstacle: null }
      : {
          outcome: NOT_FOUND.includes(seen.reason) ? 'not_found' : 'error',
          observed: [],
          obstacle: seen,
        }),
    ...(task.wants_sighting &&
      troubles && { sighting: { troubles, registration, addresses: network.found } }),
  });
  if (reply.kind === 'answered') {
    log.info({ job: task.id, verified: reply.answer.verified }, 'control check ended');
  } else {
    log.warn({ job: task.id, reason: reply.reason }, 'a control check was not recorded');
  }
}

/** Where a scheduled look finds nothing like our record, the DNS is asked whether the site is still there. */
async function lookInDns(network: Network, task: ControlTask, guard: Guard): Promise<Look> {
  const seen = await observeRecord(network, task, guard);
  const mayBeProof =
    Array.isArray(seen) && seen.some((text) => text.includes(CONTROL.recordPrefix));
  if (!task.wants_sighting || mayBeProof) return { seen };
  return { seen, troubles: await troublesInDns(network, task.target, guard.signal) };
}

async function observeRecord(
  network: Network,
  task: ControlTask,
  guard: Guard,
): Promise<Observation> {
  const { host } = task;
  const name = task.record ?? challengeRecordName(host);
  if (!recordNames(host).includes(name)) throw new RunFailure('host_out_of_scope');
  demandFresh(await guard.admit(host));
  if (name.length > MAX_NAME_LENGTH) return { reason: 'no_record', detail: '' };
  const answer = await network.resolver.txt(name, guard.signal).catch(() => null);
  guard.signal.throwIfAborted();

  if (answer === null) return { reason: 'dns_failure', detail: '' };
  const { records, cname } = answer;
  if (cname !== null) return { reason: 'cname', detail: tidyDetail(cname) };
  if (records.length === 0) return { reason: 'no_record', detail: '' };
  const fits =
    records.length <= CONTROL.maxObservations &&
    Buffer.byteLength(records.join('')) <= CONTROL.maxObservedBytes;
  return fits ? records : { reason: 'too_many_records', detail: '' };
}

function orderFor({ method, target, host, scanner_url }: ControlTask, wallLimitMs: number): Task {
  const agent = userAgent(scanner_url);
  if (method !== 'meta_tag') return { kind: 'control_file', host, userAgent: agent };
  return {
    kind: 'control_tag',
    target,
    hosts: [host],
    userAgent: agent,
    maxRequests: CONTROL.tagRequests,
    lastRequestMs: lastRequestMsOf(wallLimitMs),
    verifiedOnly: true,
  };
}

async function observeSite(
  { limits, pacer, pool, wallLimitsMs }: WorkerContext,
  network: Network,
  task: ControlTask,
  guard: Guard,
): Promise<Look> {
  const { host } = task;
  const order = orderFor(task, wallLimitsMs.check);
  const { output } = await relay(await pool.take(), order, {
    guard,
    network,
    pacer,
    limits,
    spacingMs,
    maxRequests: 'maxRequests' in order ? order.maxRequests : 1,
    maxReceivedBytes: MAX_RECEIVED_BYTES.headerScan,
    origins: [`https://${host}`],
    admitsUnresolved: true,
    afterRequest: () => undefined,
  }).finally(() => pool.refill());

  const reading = readFileOutput(output);
  const { troubles } = reading;
  if ('obstacle' in reading) return { seen: reading.obstacle, troubles };
  // A match releases the scan to any worker, even one that does not send `pauses`.
  await pause(Math.max(0, pacer.quietAt(host, spacingMs) - performance.now()));
  return { seen: reading.observed, troubles };
}
