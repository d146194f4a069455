import { registeredDomainOf } from '../../core/domain/registered';
import { PROFILE_IDS } from '../../plugin/contract/profiles';
import { SECOND } from '../../runtime/time';
import { seriesOf } from '../../service/authorization/series/row';
import { advanceSeries } from '../../service/authorization/series/scheduler';
import { callExtended, failed, refOf } from './basic-worker';
import { givenConfirmed } from './given';
import type { TestService } from './service';

export const NAME_SERVERS = ['ns1.example.net', 'ns2.example.net'];
export const STANDING_SETTINGS = { profile: 'passive-site-v1', offer_standing: true };

export async function series(s: TestService, id: number) {
  return (await seriesOf(s.db, { series_id: id }))!;
}

export async function claimLook(s: TestService) {
  return (await callExtended(s, 'control/claim', { profiles: PROFILE_IDS }).expect(200)).body.task;
}

export async function claimJob(s: TestService) {
  const claim = { profiles: PROFILE_IDS, name_servers: true };
  return (await callExtended(s, 'claim', claim).expect(200)).body.job;
}

/** A worker looks up the name servers of its claimed job, and finds these. Says whether it may start. */
export async function compareServers(s: TestService, job, found: string[] | null, more = {}) {
  const [host] = job.hosts;
  const lookup = { questions: [`NS ${registeredDomainOf(host).name}`] };
  await callExtended(s, 'admit', { ...refOf(job), kind: 'lookup', host, lookup }).expect(200);
  const seen = { ...refOf(job), found, ...more };
  return (await callExtended(s, 'name-servers', seen).expect(200)).body.same;
}

/** A worker makes the waiting look, and sees these values or meets this obstacle. */
export async function look(
  s: TestService,
  seen: string[] | { reason: string; detail?: string },
  sighting?: object,
) {
  s.advance(2 * SECOND);
  const task = await claimLook(s);
  const { host, method } = task;
  await callExtended(s, 'admit', { ...refOf(task), kind: 'control', host }).expect(200);
  const outcome = Array.isArray(seen)
    ? { outcome: 'observed', observed: seen, obstacle: null }
    : { outcome: 'error', observed: [], obstacle: { detail: '', ...seen } };
  await callExtended(s, 'control/result', { ...refOf(task), method, ...outcome, sighting }).expect(
    200,
  );
  return task;
}

export async function startScan(s: TestService) {
  s.advance(2 * SECOND);
  const job = await claimJob(s);
  if (job.wants_name_servers) expect(await compareServers(s, job, NAME_SERVERS)).toBe(true);
  await callExtended(s, 'start', refOf(job)).expect(200);
  return job;
}

export function admit(s: TestService, job) {
  return callExtended(s, 'admit', { ...refOf(job), kind: 'http', host: job.hosts[0] });
}

/** A whole scan, which the site turns away: the shortest result that is known. */
export async function scan(s: TestService, reason = 'page_error', detail = '500') {
  const job = await startScan(s);
  await admit(s, job).expect(200);
  await callExtended(s, 'result', {
    ...failed(refOf(job), reason),
    obstacle: { reason, detail },
  }).expect(200);
  return job;
}

/** A standing authorization whose first check is over. */
export async function givenSeries(s: TestService, changes: object = {}, method = 'dns_txt') {
  const signed = await givenConfirmed(s, { repeat: 'weekly', months: '12', ...changes });
  const proof = [method === 'dns_txt' ? `ct-scan-verify=${signed.challenge}` : signed.challenge];
  await s.post(signed.status, { method }).expect(303);
  await look(s, proof);
  await scan(s);
  return { ...signed, proof };
}

/** Moves the clock to the next run, and gives its id. */
export async function nextRun(s: TestService, id: number) {
  s.advance(Math.max(0, (await series(s, id)).next_run_at! - s.now()) + SECOND);
  await advanceSeries(s.ctx);
  return (await series(s, id)).latest_id;
}
