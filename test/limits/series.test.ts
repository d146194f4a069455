import { DAY, HOUR, MINUTE } from '../../runtime/time';
import { stateOf } from '../../service/authorization/series/row';
import { advanceSeries } from '../../service/authorization/series/scheduler';
import { givenConfirmed, givenQueued } from '../support/given';
import * as standing from '../support/series';
import { TestService } from '../support/service';
import { eitherSide, stopClock } from './clock';

// test/service/authorization/series/ has the twelve months and the 20 hours.

const { claimLook, givenSeries, look, nextRun, series } = standing;
const WEEKLY = { repeat: 'weekly', months: '12' };
let s: TestService;
let start: number;

beforeEach(async () => {
  stopClock();
  s = await TestService.start(standing.STANDING_SETTINGS);
  start = s.now();
});

/** As `eitherSide`, for a moment on the service's clock, which the helpers move. */
const around = (moment: number, probe) => eitherSide(moment - (s.now() - Date.now()), probe);

test('a series has 60 days to be proven', async () => {
  const { id } = await givenConfirmed(s, WEEKLY);
  const state = async () => stateOf(await series(s, id), s.now());
  // Signing times are whole seconds.
  expect(await around(start - (start % 1000) + 60 * DAY, state)).toEqual(['pending', 'ended']);
});

test('an authority review stands in for 60 days', async () => {
  const { id } = await givenQueued(s, WEEKLY);
  await standing.scan(s);
  const stateOfRun = async () => {
    const { latest_id } = await series(s, id);
    await s.tamper(latest_id, { state: 'failed' });
    await s.db('series').update({ next_run_at: 0, due_at: 0 });
    await advanceSeries(s.ctx);
    return (await s.row((await series(s, id)).latest_id)).state;
  };
  const end = start - (start % 1000) + 60 * DAY;
  expect(await around(end, stateOfRun)).toEqual(['queued', 'awaiting_control']);
});

test('a customer may ask for five looks in any 24 hours', async () => {
  const { id, status } = await givenSeries(s);
  await nextRun(s, id);
  await look(s, { reason: 'no_record' });
  const ask = async () => (await s.post(`${status}/look`, { method: 'dns_txt' })).status;
  const answers = [];
  for (let n = 0; n < 6; n += 1) answers.push(await ask());
  expect(answers).toEqual([303, 303, 303, 303, 303, 429]);
  expect(await around(s.now() + DAY, ask)).toEqual([429, 303]);
});

test('a look that got no answer is made again after ten minutes', async () => {
  await nextRun(s, (await givenSeries(s)).id);
  await look(s, { reason: 'dns_failure' });
  const isOffered = async () => (await claimLook(s)) !== null;
  expect(await around(s.now() + 10 * MINUTE, isOffered)).toEqual([false, true]);
});

test.each([
  [HOUR, 'leased'],
  [HOUR + 1, 'expired'],
])('a run whose proof is %i ms old is %s', async (age, state) => {
  const { id, proof } = await givenSeries(s);
  const run = await nextRun(s, id);
  await look(s, proof);
  s.advance(age);
  await standing.claimJob(s);
  expect((await s.row(run)).state).toBe(state);
});

async function reminders() {
  await advanceSeries(s.ctx);
  return (await s.db('outbox').where({ kind: 'series_ending' })).length;
}

test('the reminder goes out 14 days before the end', async () => {
  const { id } = await givenSeries(s);
  expect(await around((await series(s, id)).ends_at - 14 * DAY, reminders)).toEqual([0, 1]);
});

test('with under four weeks left at the start, the reminder goes out halfway', async () => {
  const { id, status, challenge } = await givenConfirmed(s, { ...WEEKLY, months: '1' });
  const { ends_at } = await series(s, id);
  s.advance(ends_at - s.now() - 20 * DAY);
  await s.post(status, { method: 'dns_txt' }).expect(303);
  await look(s, [`ct-scan-verify=${challenge}`]);
  expect(await around((s.now() + ends_at) / 2, reminders)).toEqual([0, 1]);
});

test('200 scheduled runs may be open', async () => {
  const ids = [(await givenSeries(s)).id, (await givenSeries(s)).id];
  const run = await s.row(await nextRun(s, ids[0]));
  await s.db('requests').where('run_number', '>', 1).update({ state: 'failed' });
  for (let n = 0; n < 199; n += 1) {
    const unique = `${n}`.padStart(32, '0');
    const copy = { id: null, identity: unique, intake_key: unique, series_id: null, look_at: null };
    await s.db('requests').insert({ ...run, ...copy, state: 'awaiting_control', run_number: 2 });
  }
  await s.db('series').update({ next_run_at: 0, due_at: 0 });
  const counts = async () => {
    await advanceSeries(s.ctx);
    const open = await s.db('requests').where({ state: 'awaiting_control' }).pluck('id');
    return [open.length, (await s.db('series').where({ next_run_at: 0 })).length];
  };
  expect(await counts()).toEqual([200, 1]);
  expect(await counts()).toEqual([200, 1]);
  await s
    .db('requests')
    .where({ intake_key: '0'.repeat(32) })
    .update({ state: 'failed' });
  expect(await counts()).toEqual([200, 0]);
});
