import { ClientLimiter } from '../../../../service/entry/http/client-limiter';
import { respond } from '../../../../service/entry/pages/respond';
import { connect } from '../../../../service/platform/db/connect';
import { goFirst } from '../../../../service/platform/db/stops-first';
import { makeHome } from '../../../support/home';

// No page is ever finished.
jest.mock('../../../../service/platform/settings/refresh', () => ({
  refresh: () => new Promise(() => undefined),
}));

let db;
beforeEach(async () => {
  jest.useFakeTimers({ doNotFake: ['nextTick'] });
  db = await connect({ home: makeHome() });
});
afterEach(async () => {
  jest.useRealTimers();
  await db.destroy();
});

const sleep = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));
const stopThatTakes = (ms: number) => goFirst(() => sleep(ms));
const query = async () => db.raw('select 1');

async function timeOf(work: Promise<unknown>) {
  const began = Date.now();
  const ended = work.then(() => Date.now() - began);
  await jest.advanceTimersByTimeAsync(5000);
  return ended;
}

test('other work waits for the Stop under way, and not for a later one', async () => {
  void stopThatTakes(30);
  const other = db.transaction(() => Promise.resolve());
  await jest.advanceTimersByTimeAsync(0);
  void stopThatTakes(60);
  expect([await timeOf(other), await timeOf(query())]).toEqual([30, 0]);
});

test('a Stop waits neither for itself nor for another, and neither does the next', async () => {
  for (let round = 0; round < 2; round += 1) {
    void stopThatTakes(60);
    expect(await timeOf(goFirst(() => sleep(10).then(query).then(query)))).toBe(10);
  }
});

test('a transaction that has begun goes on, and frees what the Stop needs', async () => {
  const begun = await db.transaction();
  const stop = goFirst(query);
  void begun.raw('select 1').then(() => begun.commit());
  expect(await timeOf(stop)).toBe(0);
});

test('a Stop that hangs holds other work for a tenth of a second', async () => {
  void stopThatTakes(3000);
  expect(await timeOf(query())).toBe(100);
});

test('a Stop that fails keeps its error to itself', async () => {
  const stop = goFirst(() => Promise.reject(new Error('no database')));
  const other = query();
  await expect(stop).rejects.toThrow('no database');
  expect(await timeOf(other)).toBe(0);
});

test('one visitor can hold other work up only so often', async () => {
  const limiter = new ClientLimiter();
  const visitor = { clock: { local: Date.now }, languages: { match: () => null } };
  const post = (client: string) =>
    void respond(visitor, limiter, { method: 'POST', path: '/stop/x', fields: '', client });
  for (let sent = 0; sent < 500; sent += 1) post('192.0.2.1');
  expect(await timeOf(query())).toBe(100);
  post('192.0.2.1');
  expect(await timeOf(query())).toBe(0);
  post('192.0.2.2');
  expect(await timeOf(query())).toBe(100);
});
