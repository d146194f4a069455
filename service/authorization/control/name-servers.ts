import { registeredDomainOf } from '../../../core/domain/registered';
import { PROFILE_IDS, PROFILES } from '../../../plugin/contract/profiles';
import { WorkerCallRefusal } from '../../../plugin/contract/refusals';
import type { ExtendedRequest } from '../../../plugin/contract/worker-routes';
import { DAY, isoTime } from '../../../runtime/time';
import type { Context } from '../../platform/context';
import { readFacts } from '../../platform/db/installation';
import { type RequestRow, requests } from '../../platform/tables/requests';
import type { SeriesRow } from '../../platform/tables/series';
import { lookupsIn } from '../queue/admit-lookup';
import { holdsScanLease } from '../queue/lease';
import { releaseSite } from '../queue/site-lock';
import { eventsOf } from '../requests/events';
import { demandLive } from '../requests/liveness';
import type { LockedRequest } from '../requests/locked-request';
import { requeue } from '../requests/timers';
import { withRequest } from '../requests/with-request';
import { changeSeries, lockSeries } from '../series/change';
import { isEarly, LOOK_AGAIN_MS, MAX_LOOKS, skipRun } from '../series/fresh-proof';
import { saveLook } from '../series/sightings';
import { isKeptReview, suspendReview } from './suspension';

// A review outlasts its 60 days only while the domain's name servers stay the same. A job that rests
// on one cannot be started until, under its present lease, they have been looked up and compared.

type Seen = ExtendedRequest<'name-servers'>;

/** Name servers that are first seen later than this may not be those that the reviewer knew. */
const FIRST_SEEN_WITHIN_MS = DAY;
/** Keeps the tries of 60 days within the DNS questions that one check may ask. */
const LONGEST_WAIT_MS = 2 * DAY;

/** The domain whose name servers are compared. Those of a platform say nothing about its tenant. */
export function comparedDomain(row: RequestRow): string | undefined {
  if (!isKeptReview(row)) return undefined;
  const { name, isPlatform } = registeredDomainOf(row.host);
  return isPlatform ? undefined : name;
}

/** Narrows a query to the jobs that a worker which cannot compare may be given. */
export function withoutKeptReviews(query: ReturnType<typeof requests>): void {
  const keeping = PROFILE_IDS.filter((id) => PROFILES[id].keepsReview);
  void query
    .whereNotIn('profile', keeping)
    .orWhereNull('series_id')
    .orWhereNot({ control_method: 'manual_review' });
}

export function awaitsComparison(row: RequestRow): boolean {
  return row.servers_compared_at === null && comparedDomain(row) !== undefined;
}

/** Takes what a worker found, and says whether its job may start. If not, the lease is over. */
export function compareNameServers(ctx: Context, seen: Seen): Promise<boolean> {
  const invalid = (): WorkerCallRefusal => new WorkerCallRefusal('lease_invalid_or_expired');
  const compare = async (run: LockedRequest): Promise<boolean> => {
    const { row } = run;
    const domain = comparedDomain(row);
    if (row.state !== 'leased' || !holdsScanLease(run, seen) || domain === undefined)
      throw invalid();
    await demandLive(run);
    // The same call again, after a lost answer.
    if (row.servers_compared_at !== null) return true;
    if (seen.found === null) {
      await putOff(run, seen);
      return false;
    }
    await demandAdmitted(run, domain);
    return judge(run, domain, [...new Set(seen.found)].sort().join(' '), seen);
  };
  return withRequest(ctx, seen.id, compare, { missing: invalid });
}

async function demandAdmitted({ tx, row }: LockedRequest, domain: string): Promise<void> {
  const events = await eventsOf(tx.db, row.id);
  const inLease = events.slice(events.findLastIndex(({ kind }) => kind === 'claimed'));
  if (!lookupsIn(inLease).questions.includes(`NS ${domain}`))
    throw new WorkerCallRefusal('no_admission');
}

async function judge(
  run: LockedRequest,
  domain: string,
  servers: string,
  { sighting }: Seen,
): Promise<boolean> {
  const { tx, row, now } = run;
  const series = await lockSeries(tx, row.series_id ?? 0);
  if (!series?.review_until) throw new WorkerCallRefusal('authorization_revoked_or_expired');
  // Exactly the same: at a large provider, one other server can mean another customer's account.
  if (servers !== (series.review_servers ?? servers)) {
    if (sighting) await saveLook(run, sighting, { isGone: true, gotAnswer: false });
    const reason = servers === '' ? 'domain_gone' : 'name_servers_changed';
    await suspendReview(tx, series.request_id, { reason, servers });
    return false;
  }
  const { review_until } =
    series.review_servers === null ? await noteFirstSeen(run, series, servers) : series;
  await run.update({ servers_compared_at: now });
  await run.record('name_servers_compared', {
    domain,
    servers,
    valid_until: isoTime(review_until),
  });
  if (!(await isEarly(run))) return true;
  await releaseSite(run, { traffic: false });
  await skipRun(run, 'not_due');
  return false;
}

/** The review lasts the term from here on, if these are surely the servers of the time when it was made. */
async function noteFirstSeen(
  { tx, now }: LockedRequest,
  series: SeriesRow,
  servers: string,
): Promise<SeriesRow> {
  const reviewedAt = series.proof_seen_at ?? 0;
  // A restore may have forgotten the ones that were seen first.
  const wasRestored = Number((await readFacts(tx.db)).restored_at ?? 0) > reviewedAt;
  const isSure = servers !== '' && now - reviewedAt <= FIRST_SEEN_WITHIN_MS && !wasRestored;
  return changeSeries(tx, series, {
    review_servers: servers,
    ...(isSure && { review_until: series.ends_at }),
  });
}

/** A lookup without an answer says nothing, so the job waits. A run is left out in the end, and a further check at once. */
async function putOff(run: LockedRequest, { fault, sighting }: Seen): Promise<void> {
  const { tx, row, now } = run;
  await releaseSite(run, { traffic: false });
  await run.record('name_servers_unknown', { reason: fault ?? 'dns_failure' });
  const events = await eventsOf(tx.db, row.id);
  const tries = events.filter(({ kind }) => kind === 'name_servers_unknown').length;
  if (row.further === 1 || (row.routine === 1 && tries >= MAX_LOOKS)) {
    if (sighting) await saveLook(run, sighting, { isGone: false, gotAnswer: false });
    return skipRun(run, fault ?? 'proof_unchecked');
  }
  const wait = LOOK_AGAIN_MS * 2 ** Math.max(0, tries - MAX_LOOKS);
  await run.update({ not_before: now + Math.min(wait, LONGEST_WAIT_MS) });
  await requeue(run);
}
