import { batched } from '../../../../service/platform/db/batch';

/** A `serve` whose batches end when the test says so. */
function held() {
  const batches = [];
  const call = batched(
    (items: number[]) => new Promise((resolve, reject) => batches.push({ items, resolve, reject })),
  );
  return { batches, call };
}

beforeEach(() => jest.useFakeTimers());
afterEach(() => jest.useRealTimers());

const turn = () => jest.advanceTimersByTimeAsync(0);

test('calls of one turn go together, and so do those that arrive meanwhile, each to its own answer', async () => {
  const { batches, call } = held();
  const first = [1, 2].map(call);
  await turn();
  const later = [3, 4].map(call);
  await turn();
  expect(batches).toHaveLength(1);
  batches[0].resolve(['one', 'two']);
  expect(await Promise.all(first)).toEqual(['one', 'two']);
  await turn();
  expect(batches.map(({ items }) => items)).toEqual([
    [1, 2],
    [3, 4],
  ]);
  batches[1].resolve(['three', 'four']);
  expect(await Promise.all(later)).toEqual(['three', 'four']);
});

test('a batch that fails, fails only its own calls', async () => {
  const { batches, call } = held();
  const first = call(1);
  await turn();
  const second = call(2);
  batches[0].reject(new Error('gone'));
  await expect(first).rejects.toThrow('gone');
  await turn();
  batches[1].resolve(['two']);
  expect(await second).toBe('two');
});

test('a batch that hangs holds up nobody for long', async () => {
  const { batches, call } = held();
  void call(1);
  await turn();
  const second = call(2);
  jest.advanceTimersByTime(260);
  batches[1].resolve(['two']);
  expect(await second).toBe('two');
});

test('a batch has 200 calls at most', () => {
  const { batches, call } = held();
  for (let item = 0; item < 202; item += 1) void call(item);
  jest.advanceTimersByTime(300);
  expect(batches.map(({ items }) => items.length)).toEqual([200, 2]);
});
