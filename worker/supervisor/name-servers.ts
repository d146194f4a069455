import { registeredDomainOf } from '../../core/domain/registered';
import { hostOf } from '../../core/target';
import { PROFILES } from '../../plugin/contract/profiles';
import {
  type ExtendedRequest,
  type Job,
  nameServerList,
} from '../../plugin/contract/worker-routes';
import type { WorkerContext } from './context';
import { registrationOf, troublesInDns } from './dns-sighting';
import { lookupGuard } from './domain/in-lease';
import { RunFailure } from './failure';
import { demandFresh } from './guard';
import { repeatCall } from './repeat-call';
import { refOf } from './service-client';

type Seen = Pick<ExtendedRequest<'name-servers'>, 'found' | 'fault' | 'sighting'>;

/** Reports the domain's name servers, and says whether the service now lets the job start. */
export async function nameServersHold(context: WorkerContext, job: Job): Promise<boolean> {
  const { client, log } = context;
  const seen = await lookUp(context, job).catch((error: unknown): Seen => {
    if (!(error instanceof RunFailure)) throw error;
    log.warn({ job: job.id, error: error.category }, 'a lookup of name servers was cut short');
    return { found: null };
  });
  const { reply } = await repeatCall(client, 'name-servers', { ...refOf(job), ...seen });
  if (reply.kind === 'answered' && reply.answer.same) return true;
  const reason = reply.kind === 'answered' ? 'name_servers_not_the_same' : reply.reason;
  log.warn({ job: job.id, reason }, 'a claimed job was not started');
  return false;
}

async function lookUp(context: WorkerContext, job: Job): Promise<Seen> {
  const host = hostOf(job.target);
  const { name } = registeredDomainOf(host);
  const terms = { kind: 'http', host } as const;
  const guard = lookupGuard(context, job, terms);
  const network = context.network.watch();
  try {
    demandFresh(await guard.admit(host, { questions: [`NS ${name}`] }));
    const records = await network.resolver.records('NS', name, guard.signal).catch(() => null);
    guard.signal.throwIfAborted();
    const found = nameServerList.safeParse(records).data ?? null;
    if (found?.length) return { found };

    // A resolver of ours that denies every name must not pass for a domain that is gone.
    const troubles = await troublesInDns(network, job.target, guard.signal);
    const fault = await network.ownFault();
    if (fault !== null) return { found: null, fault };
    const mayHaveLapsed = found !== null && troubles.length > 0;
    const requests = mayHaveLapsed ? PROFILES[job.profile].lookups?.registryRequests : undefined;
    const registration = await registrationOf(context, terms, job, requests);
    return { found, sighting: { troubles, registration, addresses: network.found } };
  } finally {
    guard.close();
  }
}
