import { afterStops, goFirst } from '../../../../service/entry/http/ways-out';
import { ClientLimiter } from '../../../../service/entry/http/client-limiter';
import { respond } from '../../../../service/entry/pages/respond';

// No page is ever finished.
jest.mock('../../../../service/platform/settings/refresh', () => ({
  refresh: () => new Promise(() => undefined),
}));

beforeEach(() => jest.useFakeTimers());
afterEach(() => jest.useRealTimers());

function stopThatTakes(ms: number) {
  return goFirst(new Promise((resolve) => setTimeout(resolve, ms)));
}

async function timeOf(wait: Promise<void>) {
  const began = Date.now();
  const ended = wait.then(() => Date.now() - began);
  await jest.runAllTimersAsync();
  return ended;
}

test('other work waits for the Stop under way, and not for a later one', async () => {
  void stopThatTakes(30);
  const wait = afterStops();
  void stopThatTakes(60);
  expect([await timeOf(wait), await timeOf(afterStops())]).toEqual([30, 0]);
});

test('a Stop that hangs holds other work for a tenth of a second', async () => {
  void stopThatTakes(3000);
  expect(await timeOf(afterStops())).toBe(100);
});

test('a Stop that fails keeps its error to itself', async () => {
  const stop = goFirst(Promise.reject(new Error('no database')));
  const wait = afterStops();
  await expect(stop).rejects.toThrow('no database');
  expect(await timeOf(wait)).toBe(0);
});

test('one visitor can hold other work up only so often', async () => {
  const limiter = new ClientLimiter();
  const visitor = { clock: { local: Date.now }, languages: { match: () => null } };
  const post = (client: string) =>
    void respond(visitor, limiter, { method: 'POST', path: '/stop/x', fields: '', client });
  for (let sent = 0; sent < 500; sent += 1) post('192.0.2.1');
  expect(await timeOf(afterStops())).toBe(100);
  post('192.0.2.1');
  expect(await timeOf(afterStops())).toBe(0);
  post('192.0.2.2');
  expect(await timeOf(afterStops())).toBe(100);
});
