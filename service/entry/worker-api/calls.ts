import {
  BASIC_PROFILE,
  PRESUMED_PROFILES,
  PROFILE_IDS,
  type ProfileId,
} from '../../../plugin/contract/profiles';
import {
  type BasicRequest,
  type ExtendedRequest,
  type WorkerRoute,
} from '../../../plugin/contract/worker-routes';
import { publicUrl } from '../../authorization/links/links';
import { noteResult } from '../../results/advisories/lookups/service';
import type { Context } from '../../platform/context';
import { checksOf } from '../../authorization/control/claim-check';
import { compareNameServers } from '../../authorization/control/name-servers';
import { recordCheck } from '../../authorization/control/record-check';
import { sweepTimers } from '../../authorization/requests/timers';
import { admissions } from '../../authorization/queue/admissions';
import { jobsOf } from '../../authorization/queue/claim-job';
import { type Claimable, pick } from '../../authorization/queue/pick';
import { recordReceipt } from '../../authorization/queue/record-receipt';
import { startJob } from '../../authorization/queue/start-job';
import { erasedAmong } from '../../compliance/removal/erased-jobs';
import type { WaitingRoom } from './waiting-room';
import type { Metrics } from '../../ops/monitoring/metrics';

export interface Call {
  extended: boolean;
  waitMs: number;
  gone: AbortSignal;
}

export type WorkerApi = {
  [Route in WorkerRoute]: (
    body: BasicRequest<Route> | ExtendedRequest<Route>,
    call: Call,
  ) => Promise<object>;
};

/** A worker is given only work of a profile that it knows. */
function knownProfiles(body: ExtendedRequest<'claim'>, call: Call): ProfileId[] {
  const named: readonly string[] = call.extended
    ? (body.profiles ?? PRESUMED_PROFILES)
    : [BASIC_PROFILE];
  return PROFILE_IDS.filter((id) => named.includes(id));
}

/** Workers that know the same profiles wait for the same thing, so that one query looks for them all. */
function shared<Kind>(make: (profiles: ProfileId[]) => Kind): (profiles: ProfileId[]) => Kind {
  const made = new Map<string, Kind>();
  return (profiles) => {
    const kind = made.get(profiles.join()) ?? make(profiles);
    made.set(profiles.join(), kind);
    return kind;
  };
}

const jobsFor = shared((profiles) => jobsOf(profiles, false));
const comparedJobsFor = shared((profiles) => jobsOf(profiles, true));
const checksFor = shared((profiles) => checksOf(profiles, false));
const namedChecksFor = shared((profiles) => checksOf(profiles, true));

/** What each route does once the caller is known and the body is valid. */
export function workerApi(ctx: Context, room: WaitingRoom, metrics?: Metrics): WorkerApi {
  const scannerUrl = (): string => ctx.config.scanner_url ?? publicUrl(ctx, '/scanner');

  async function claim<Claimed extends object>(
    kind: Claimable<Claimed>,
    body: object,
    call: Call,
  ): Promise<Claimed | null> {
    await sweepTimers(ctx);
    const claimed = await room.wait(kind, () => pick(ctx, kind), call);
    return claimed === null || 'pauses' in body
      ? claimed
      : { ...claimed, traffic_tail_ms: undefined };
  }

  return {
    async claim(body, call) {
      const jobs = 'name_servers' in body ? comparedJobsFor : jobsFor;
      const job = await claim(jobs(knownProfiles(body, call)), body, call);
      if (job === null) return { job };
      if (call.extended) return { job: { ...job, scanner_url: scannerUrl() } };
      const { id, target, scope_hash, terms_hash, expires_at, lease, lease_until } = job;
      return { job: { id, target, scope_hash, terms_hash, expires_at, lease, lease_until } };
    },
    async start(ref, call) {
      await startJob(ctx, ref, call.extended);
      return { ok: true };
    },
    admit: admissions(ctx),
    async result(receipt) {
      const ended = await recordReceipt(ctx, receipt);
      if (ended) metrics?.scanEnded(ended);
      if (ended) noteResult(ctx, receipt.id);
      return { ok: true };
    },
    async 'control/claim'(body, call) {
      const checks = 'records' in body ? namedChecksFor : checksFor;
      const task = await claim(checks(knownProfiles(body, call)), body, call);
      if (task === null) return { task };
      const { host, wants_sighting, registry_requests, ...basic } = task;
      if (!call.extended) return { task: basic };
      // A worker of release 0.2.0 refuses a task with a field that it does not know.
      const wish = 'sightings' in body && { wants_sighting, registry_requests };
      return { task: { ...basic, host, scanner_url: scannerUrl(), ...wish } };
    },
    async 'control/result'(observation) {
      return { ok: true, verified: await recordCheck(ctx, observation) };
    },
    'name-servers': async (seen) => ({ ok: true, same: await compareNameServers(ctx, seen) }),
    erased: async ({ ids }) => ({ ids: await erasedAmong(ctx.db, ids) }),
  };
}
