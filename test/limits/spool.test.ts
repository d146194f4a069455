import { SECOND, DAY, HOUR } from '../../runtime/time';
import { isAlive } from '../../worker/supervisor/owner';
import { Spool } from '../../worker/supervisor/spool';
import { REVISION } from '../support/basic-worker';
import { makeHome } from '../support/home';
import { eitherSide, stopClock } from './clock';

// A hundred files are written here, and none has to outlive a power cut.
jest.mock('../../runtime/durable-file', () => {
  const actual = jest.requireActual('../../runtime/durable-file');
  return {
    ...actual,
    writeDurably: (path, text) => actual.writeWhole(path, text, { sync: false }),
  };
});

async function newSpool() {
  const spool = new Spool(makeHome());
  await spool.create();
  async function start(id: number, times = { lease_until: 0, expires_at: 0 }) {
    const job = { id, lease: 'a'.repeat(64), scope_hash: 'b'.repeat(64), ...times };
    const { marker, release } = await spool.markRunning(job, REVISION);
    release();
    return marker;
  }
  const quarantined = async () => (await spool.list()).quarantined.map(({ receipt }) => receipt.id);
  return { spool, start, quarantined };
}

test('a receipt is sent until an hour after its lease, or the end of its authorization', async () => {
  const { start } = await newSpool();
  const until = async (expires_at) => (await start(1, { lease_until: 0, expires_at })).retryUntil;
  expect([await until(3599), await until(3601)]).toEqual([3599, HOUR / SECOND]);
});

test('the quarantine keeps the newest 100 refused receipts, for a year', async () => {
  jest.useFakeTimers({ now: 0, doNotFake: ['nextTick', 'setImmediate'] });
  const { spool, start, quarantined } = await newSpool();
  const prune = jest.spyOn(spool, 'prune');
  const refuse = async (id) => {
    jest.setSystemTime(id * SECOND);
    await spool.quarantine(await start(id), 'job_cancelled');
  };
  for (let id = 1; id < 100; id += 1) {
    prune.mockResolvedValueOnce();
    await refuse(id);
  }
  await refuse(100);
  expect(await quarantined()).toHaveLength(100);
  await refuse(101);
  jest.useRealTimers();
  const kept = await quarantined();
  expect([kept.length, Math.min(...kept)]).toEqual([100, 2]);

  const left = () => spool.prune().then(quarantined);
  expect(await eitherSide(101 * SECOND + 365 * DAY, left)).toEqual([[101], []]);
});

test('a worker that cannot be seen is taken for dead after 30 s without a heartbeat', async () => {
  const beat = stopClock();
  const owner = { pid: 1, realm: 'another container', startTicks: '1' };
  expect(await eitherSide(beat + 30 * SECOND, () => isAlive(owner, beat))).toEqual([true, false]);
});
