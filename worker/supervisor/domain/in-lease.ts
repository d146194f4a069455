import type { ObservedDomain } from '../../../core/domain/observed';
import type { LookupLimits } from '../../../plugin/contract/profiles/profile';
import type { ControlTask, Job } from '../../../plugin/contract/worker-routes';
import { SECOND } from '../../../runtime/time';
import { userAgent } from '../../identity';
import type { WorkerContext } from '../context';
import { type GuardTerms, ServiceGuard } from '../service-guard';
import { lookUpDomain } from './look-up';

/** For all of one run's lookups. The lease must have room for the run too. */
const WALL_LIMIT_MS = 25 * SECOND;
const REQUEST_TIMEOUT_MS = 10 * SECOND;

/** Looks a domain up under the lease of a scan, or of a look for the proof. */
export async function lookUpInLease(
  context: WorkerContext,
  lease: Job | ControlTask,
  kind: GuardTerms['kind'],
  hosts: string[],
  limits: LookupLimits,
): Promise<ObservedDomain | undefined> {
  const [host] = hosts;
  if (host === undefined) return undefined;
  return lookUpDomain({
    hosts,
    limits,
    userAgent: userAgent(lease.scanner_url),
    guard: lookupGuard(context, lease, { kind, host }),
    // Apart from the run's, so that a registry's trouble is not taken for the site's or ours.
    network: context.network.watch(),
    registries: context.registries,
  });
}

export function lookupGuard(
  { client, slackMs }: WorkerContext,
  lease: Job | ControlTask,
  terms: Pick<GuardTerms, 'kind' | 'host'>,
): ServiceGuard {
  const limits = { wallLimitMs: WALL_LIMIT_MS, requestTimeoutMs: REQUEST_TIMEOUT_MS };
  return new ServiceGuard(client, { ...terms, ...limits, lease, slackMs });
}
