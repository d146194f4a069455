import { settingsSchema } from '../../runtime/settings';
import { DAY, MINUTE } from '../../runtime/time';
import { clockFault } from '../../service/compliance/retention/clock-guard';
import { isTrusted, policyOf } from '../../service/authorization/requests/periods';
import { runRetention } from '../../service/compliance/retention/run';
import { givenCompleted } from '../support/given';
import { TestService } from '../support/service';
import { eitherSide, stopClock } from './clock';

// test/service/compliance/retention/ has the six years, the three years and the 30 days.

test.each([
  ['job_retention_days', 'findingsDays', 366, 36_500],
  ['evidence_retention_years', 'evidenceYears', 6, 100],
  ['legacy_retention_years', 'legacyYears', 3, 100],
])('%s (%s) counts from %i to %i', (setting, period, least, most) => {
  const given = [least - 1, least, least + 1, most - 1, most, most + 1];
  const applied = given.map(
    (value) => policyOf(settingsSchema.parse({ [setting]: value }))[period],
  );
  expect(applied).toEqual([least, least, least + 1, most - 1, most, most]);
});

test('dates from 2020 to 2199 are believed', () => {
  const [first, last] = ['2020-01-01T00:00:00Z', '2199-12-31T23:59:59.999Z'].map(Date.parse);
  expect([first - 1, first, last, last + 1].map(isTrusted)).toEqual([false, true, true, false]);
});

test('retention goes on while the clocks are up to five minutes apart', async () => {
  const { db } = await TestService.start();
  const now = Date.now();
  const halts = async (skew) =>
    (await clockFault({ db, clock: { shared: async () => now, local: () => now + skew } })) !==
    null;
  const skews = [-5 * MINUTE - 1, -5 * MINUTE, 5 * MINUTE, 5 * MINUTE + 1];
  expect(await Promise.all(skews.map(halts))).toEqual([true, false, false, true]);
});

test('a request’s dates may lie five minutes ahead', async () => {
  const now = stopClock();
  const s = await TestService.start();
  const { id } = await givenCompleted(s);
  for (const column of ['created_at', 'finished_at', 'closed_at']) {
    await s.tamper(id, { [column]: now + 5 * MINUTE + 1 });
    expect(await clockFault(s.ctx)).toContain(column);
    await s.tamper(id, { [column]: now + 5 * MINUTE });
    expect(await clockFault(s.ctx)).toBeNull();
  }
});

test.each([
  [50, [50]],
  [51, [50, 1]],
])('retention takes %i requests in batches of %j', async (count, expected) => {
  const s = await TestService.start();
  const row = await s.row((await givenCompleted(s)).id);
  for (let n = 1; n < count; n += 1) {
    const unique = `${n}`.padStart(32, '0');
    await s.db('requests').insert({ ...row, id: null, identity: unique, intake_key: unique });
  }
  await s.db('requests').update({ retention_at: 0 });
  const batches = [];
  await runRetention(s.ctx, { progress: { step() {}, advance: (by) => batches.push(by) } });
  expect(batches).toEqual(expected);
});

test('findings are kept for 366 days, and a tombstone for 120', async () => {
  const closed = stopClock();
  const s = await TestService.start();
  await givenCompleted(s);
  const left = (table) => async () => {
    await runRetention(s.ctx);
    return (await s.db(table)).length;
  };
  await runRetention(s.ctx);
  expect(await eitherSide(closed + 366 * DAY, left('results'))).toEqual([1, 0]);
  const deleted = stopClock(closed + 7 * 366 * DAY);
  expect(await left('requests')()).toBe(0);
  expect(await eitherSide(deleted + 120 * DAY, left('tombstones'))).toEqual([1, 0]);
});
