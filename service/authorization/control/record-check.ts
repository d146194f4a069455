import { asksTheSite } from '../../../plugin/contract/control';
import { canonicalHash, sha256 } from '../../../plugin/contract/hashing';
import { WorkerCallRefusal } from '../../../plugin/contract/refusals';
import type { BasicRequest, ExtendedRequest } from '../../../plugin/contract/worker-routes';
import { isoTime } from '../../../runtime/time';
import type { Context } from '../../platform/context';
import { holdsControlLease } from '../queue/lease';
import { releaseSite } from '../queue/site-lock';
import { provenHosts, signedHosts } from '../requests/hosts';
import { demandLive } from '../requests/liveness';
import type { LockedRequest } from '../requests/locked-request';
import { withRequest } from '../requests/with-request';
import { nextFileHost } from '../series/fresh-proof';
import { toJson } from '../../platform/tables/columns';
import { acceptProof } from './accept';
import { challengesOf } from './challenge';
import { diagnose, findProof } from './compare';
import { type Hint, recordMiss, twinForStaff } from './miss';

type Observation = BasicRequest<'control/result'> | ExtendedRequest<'control/result'>;

const NOTHING_THERE = {
  dns_txt: 'no_record',
  https_file: 'file_missing',
  meta_tag: 'tag_missing',
} as const;

const invalid = (): WorkerCallRefusal => new WorkerCallRefusal('lease_invalid_or_expired');

/** Compares what a worker saw with the challenge, and says whether control is proven. */
export async function recordCheck(ctx: Context, seen: Observation): Promise<boolean> {
  return withRequest(ctx, seen.id, (request) => judge(request, seen), { missing: invalid });
}

async function judge(request: LockedRequest, seen: Observation): Promise<boolean> {
  const { row, now } = request;
  const { method } = seen;
  // The hash covers the lease, so only the same call made again can match.
  const control_result_hash = canonicalHash(seen);
  if ('obstacle' in seen && row.control_result_hash === control_result_hash) {
    return row.control_verified_at !== null && row.control_method === method;
  }
  if (row.control_method !== method || !holdsControlLease(request, seen)) throw invalid();
  if (row.control_admitted === 0) throw new WorkerCallRefusal('no_admission');
  await demandLive(request);
  await releaseSite(request, { traffic: asksTheSite(method) });

  const challenges = challengesOf(row);
  const proof = challenges.map((token) => findProof(method, seen.observed, token)).find(Boolean);
  if (proof === undefined) {
    await request.update({ control_result_hash });
    await recordMiss(
      request,
      hintFor(seen, challenges),
      'sighting' in seen ? seen.sighting : undefined,
    );
    return false;
  }
  const host = row.control_host ?? row.host;
  const automatic = row.control_automatic === 1;
  const evidence = {
    method,
    host,
    ...(row.control_record !== null && { record: row.control_record }),
    automatic,
    attempt: row.control_attempts,
    value_sha256: sha256(proof),
  };
  const control_evidence = toJson({ ...evidence, target: row.target, at: isoTime(now) });
  // A record proves both twins; a file or a tag only the host that serves it.
  const proven_hosts = [
    ...new Set(method === 'dns_txt' ? signedHosts(row) : [...provenHosts(row), host]),
  ].join(' ');
  const control_host =
    row.staff_look === null
      ? await nextFileHost(request, proven_hosts.split(' '))
      : twinForStaff(row);
  if (control_host !== undefined) {
    const next = row.staff_look === null ? { look_at: now } : { control_evidence };
    const control_state = row.state === 'blocked' ? 'none' : 'pending';
    await request.update({
      control_result_hash,
      proven_hosts,
      control_state,
      control_host,
      ...next,
    });
    await request.record('control_verified', evidence);
    return false;
  }
  await acceptProof(request, { control_result_hash, control_evidence, proven_hosts }, evidence);
  return true;
}

function hintFor(seen: Observation, challenges: string[]): Hint {
  if ('obstacle' in seen && seen.obstacle !== null) return seen.obstacle;
  const { method, outcome, observed } = seen;
  if (outcome === 'error') return { reason: 'check_failed', detail: '' };
  if (outcome === 'not_found') {
    return { reason: NOTHING_THERE[method], detail: '' };
  }
  const meant = challenges.find((token) => observed.some((value) => value.includes(token)));
  return { reason: diagnose(method, observed, meant ?? challenges[0] ?? ''), detail: '' };
}
