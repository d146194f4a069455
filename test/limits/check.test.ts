import { SharedSandboxes } from '../../worker/local/shared-sandboxes';
import { Sandbox } from '../../worker/supervisor/sandbox/sandbox';

/** Shared sandboxes whose processes are only counted. `takeUp` has a scanner begin the latest task. */
function counted() {
  const counts = { started: 0, killed: 0 };
  let takeUp;
  jest.spyOn(Sandbox, 'start').mockImplementation(async () => {
    counts.started += 1;
    let listener;
    const send = (_task, sequence) => (takeUp = () => listener.frame({ sequence, message: {} }));
    return {
      channel: { send, sendBytes: () => undefined },
      isUsable: true,
      listen: (given) => (listener = given),
      gone: new Promise(() => undefined),
      kill: () => (counts.killed += 1),
    };
  });
  const sandboxes = new SharedSandboxes({}, 1);
  const assign = async (signal?: AbortSignal) => {
    const seat = await sandboxes.seat(signal);
    seat.assign({}, { frame: () => undefined });
    return seat;
  };
  const begin = () => assign().finally(() => takeUp());
  return { assign, begin, takeUp: () => takeUp(), counts };
}

test('200 sites share a sandbox at a time', async () => {
  const { begin, counts } = counted();
  for (let n = 0; n < 200; n += 1) await begin();
  expect(counts.started).toBe(1);
  await begin();
  expect(counts.started).toBe(2);
});

test('a sandbox is replaced after 500 sites', async () => {
  const { begin, counts } = counted();
  const after = async (sites) => {
    for (let n = 0; n < sites; n += 1) (await begin()).kill();
    await new Promise(setImmediate);
    return { ...counts };
  };
  expect([await after(499), await after(1), await after(1)]).toEqual([
    { started: 1, killed: 0 },
    { started: 1, killed: 1 },
    { started: 2, killed: 1 },
  ]);
});

test.each([
  [256 * 2 ** 20 - 1, 1],
  [256 * 2 ** 20, 2],
])('after %i bytes, two more sites bring the sandboxes to %i', async (length, started) => {
  const { begin, counts } = counted();
  (await begin()).channel.sendBytes({ length }, 1);
  // The site that finds the sandbox spent is its last.
  await begin();
  await begin();
  expect(counts.started).toBe(started);
});

describe('while the scanner is behind', () => {
  beforeEach(() => jest.useFakeTimers());
  afterEach(() => jest.useRealTimers());

  test('one more scan begins for each that it takes up, or every two seconds', async () => {
    const { assign, takeUp } = counted();
    let begun = 0;
    for (let n = 0; n < 5; n += 1) void assign().then(() => (begun += 1));
    const after = (ms: number) => jest.advanceTimersByTimeAsync(ms).then(() => begun);
    expect([await after(1999), await after(1)]).toEqual([1, 2]);
    takeUp();
    takeUp();
    expect(await after(0)).toBe(3);
  });

  test('an interruption ends the wait', async () => {
    const { assign } = counted();
    await assign();
    const interruption = new AbortController();
    const waiting = assign(interruption.signal);
    interruption.abort(new Error('interrupted'));
    await expect(waiting).rejects.toThrow('interrupted');
  });
});
