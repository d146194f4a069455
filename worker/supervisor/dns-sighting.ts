import { findingsOfRegistration } from '../../core/domain/registration';
import { findingsOfTrouble } from '../../core/troubles/checks';
import { troubleOfFailure } from '../../core/troubles/observed';
import type { Sighting } from '../../plugin/contract/sighting';
import type { ControlTask, Job } from '../../plugin/contract/worker-routes';
import type { WorkerContext } from './context';
import { lookUpInLease } from './domain/in-lease';
import { RunFailure } from './failure';
import { findDestinations } from './network/destination';
import type { Network } from './network/network';
import { hostsOf } from './scan-plan';
import type { GuardTerms } from './service-guard';

// What can be learnt of a site that may not be contacted.

/** Asks the DNS whether the site is still there. */
export async function troublesInDns(
  { resolver }: Network,
  target: string,
  signal: AbortSignal,
): Promise<Sighting['troubles']> {
  const failures = [];
  for (const host of hostsOf(target)) {
    const destination = await findDestinations(resolver, host, signal);
    if (Array.isArray(destination)) return [];
    failures.push(troubleOfFailure(host, destination.reason));
    // A site may live on its twin alone. Both have the same name servers.
    if (destination.reason !== 'dns_no_address') break;
  }
  return findingsOfTrouble(failures[0] ?? null);
}

/** A domain that lapses takes its proof along, so that no scan would ever tell of it. */
export async function registrationOf(
  context: WorkerContext,
  { kind, host }: Pick<GuardTerms, 'kind' | 'host'>,
  lease: Job | ControlTask,
  registryRequests: number | undefined,
): Promise<Sighting['registration']> {
  if (registryRequests === undefined) return undefined;
  // The first question is for the name servers.
  const limits = { dnsQuestions: 1, registryRequests };
  try {
    const domain = await lookUpInLease(context, lease, kind, [host], limits);
    return domain && findingsOfRegistration(domain, new Date());
  } catch (error) {
    if (!(error instanceof RunFailure)) throw error;
    return undefined;
  }
}
