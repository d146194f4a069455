import { checkBackup, checkClocks, checkWorkers } from '../../cli/doctor/installation';
import { DAY, HOUR, MINUTE, SECOND } from '../../runtime/time';
import { writeFact } from '../../service/platform/db/installation';
import { localOperator } from '../../service/ops/operators/operators';
import { holderOf, issuePass } from '../../service/ops/operators/passes';
import { sweepAllTimers } from '../../service/authorization/requests/timers';
import { signIn } from '../support/admin';
import { call } from '../support/basic-worker';
import * as given from '../support/given';
import { showOnce } from '../../service/entry/commands/recovery-key';
import { TestService } from '../support/service';
import { eitherSide, stopClock } from './clock';

let s: TestService;
let start: number;

beforeEach(async () => {
  // On a whole second, as signing times and leases are.
  start = stopClock(Math.floor(Date.now() / SECOND) * SECOND);
  s = await TestService.start();
});

const after = (ms: number, probe) => eitherSide(start + ms, probe);

test.each([
  ['link', 1],
  ['session', 12],
])('an operator’s %s lasts %i h', async (kind, hours) => {
  const token = await issuePass(s.ctx, await localOperator(s.ctx), kind);
  const isGood = async () => Boolean(await holderOf(s.ctx, kind, token));
  expect(await after(hours * HOUR, isGood)).toEqual([true, false]);
});

test('a status link opens the report for 7 days, and itself for 90', async () => {
  const { id, status } = await given.givenCompleted(s);
  await (await signIn(s)).post(`/requests/${id}/report`).expect(200);
  const opens = (path) => async () => (await s.http.get(path)).status === 200;
  expect(await after(7 * DAY, opens(`${status}/report`))).toEqual([true, false]);
  expect(await after(90 * DAY, opens(status))).toEqual([true, false]);
});

test.each([
  ['givenSigned', 168 * HOUR, 'awaiting_confirmation', 'expired'],
  ['givenQueued', 60 * DAY, 'queued', 'expired'],
  ['givenLeased', 300 * SECOND, 'leased', 'queued'],
  ['givenRunning', 300 * SECOND, 'running', 'failed_unknown'],
])('%s: for %i ms a request is %s, and then %s', async (make, ms, ...states) => {
  const { id } = await given[make](s);
  const state = () => sweepAllTimers(s.ctx).then(async () => (await s.row(id)).state);
  expect(await after(ms, state)).toEqual(states);
});

test('a check is leased for 120 s', async () => {
  const { id } = await given.givenChecking(s);
  const isLeased = () =>
    sweepAllTimers(s.ctx).then(async () => (await s.row(id)).control_state === 'checking');
  expect(await after(120 * SECOND, isLeased)).toEqual([true, false]);
});

test('checks are a minute apart', async () => {
  const { status } = await given.givenConfirmed(s);
  await given.check(s, status, []);
  const ask = async () => (await s.post(status, { method: 'dns_txt' })).status;
  expect(await after(MINUTE, ask)).toEqual([429, 303]);
});

test('a hold protects for three days after it expires', async () => {
  const admin = await signIn(s);
  const { id } = await given.givenSigned(s);
  await admin.post(`/requests/${id}/hold`, { purpose: 'a'.repeat(20), days: 1 }).expect(200);
  const protecting = async () => (await admin.get('/holds')).body.items.length;
  expect(await after(4 * DAY, protecting)).toEqual([1, 0]);
});

test('the overview lists a missing proof after a day, and failed mail for 14', async () => {
  const admin = await signIn(s);
  await given.givenConfirmed(s);
  await s.mails();
  await s.db('outbox').update({ state: 'failed', due_at: start });
  const lists = (name) => async () => (await admin.get('/overview')).body[name].count > 0;
  expect(await after(DAY, lists('stuck_at_proof'))).toEqual([false, true]);
  expect(await after(14 * DAY, lists('failed_mail'))).toEqual([true, false]);
});

test('doctor allows clocks a minute, a worker ten minutes, and a backup two days', async () => {
  await call(s, 'claim').expect(200);
  await writeFact(s.db, 'backed_up_at', `${start}`);
  await showOnce(s.ctx, { isPrivate: true });
  const isOk = (check, leads?) => async () => (await check(s.ctx, leads)).status === 'ok';
  const leads = [-MINUTE - 1, -MINUTE, MINUTE, MINUTE + 1];
  const clocks = leads.map((lead) => isOk(checkClocks, new Map([['WordPress', lead]]))());
  expect(await Promise.all(clocks)).toEqual([false, true, true, false]);
  expect(await after(10 * MINUTE, isOk(checkWorkers))).toEqual([true, false]);
  expect(await after(2 * DAY, isOk(checkBackup))).toEqual([true, false]);
});
