import { SharedSandboxes } from '../../worker/local/shared-sandboxes';
import { Sandbox } from '../../worker/supervisor/sandbox/sandbox';

/** Shared sandboxes whose processes are only counted. */
function counted() {
  const counts = { started: 0, killed: 0 };
  jest.spyOn(Sandbox, 'start').mockImplementation(async () => {
    counts.started += 1;
    const kill = () => (counts.killed += 1);
    const channel = { sendBytes: () => undefined };
    return { channel, listen: () => undefined, gone: new Promise(() => undefined), kill };
  });
  return { sandboxes: new SharedSandboxes({}, 1), counts };
}

test('200 sites share a sandbox at a time', async () => {
  const { sandboxes, counts } = counted();
  for (let n = 0; n < 200; n += 1) await sandboxes.seat();
  expect(counts.started).toBe(1);
  await sandboxes.seat();
  expect(counts.started).toBe(2);
});

test('a sandbox is replaced after 500 sites', async () => {
  const { sandboxes, counts } = counted();
  const after = async (sites) => {
    for (let n = 0; n < sites; n += 1) (await sandboxes.seat()).kill();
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
  const { sandboxes, counts } = counted();
  (await sandboxes.seat()).channel.sendBytes({ length }, 1);
  // The site that finds the sandbox spent is its last.
  await sandboxes.seat();
  await sandboxes.seat();
  expect(counts.started).toBe(started);
});
