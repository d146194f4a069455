import { memoryOf } from '../../../../service/platform/journal/compare';
import { once } from 'node:events';
import { loadConfig } from '../../../../runtime/config';
import { createLogger } from '../../../../runtime/log';
import { DAY, MINUTE, SECOND } from '../../../../runtime/time';
import { writeFact } from '../../../../service/platform/db/installation';
import { SCHEMA_VERSION } from '../../../../service/platform/db/schema';
import { isCurrent } from '../../../../service/platform/journal/guard';
import { TaskRunner } from '../../../../service/platform/tasks/runner';
import type { Task } from '../../../../service/platform/tasks/task';
import { makeHome } from '../../../support/home';
import { openContext } from '../../../../service/entry/wiring/open-context';

let ctx, runner: TaskRunner, logged: { msg: string; task?: string }[], turns: string[];

beforeAll(async () => {
  const log = createLogger('info', { write: (line) => logged?.push(JSON.parse(line)) });
  ctx = await openContext(loadConfig({ CT_SCAN_HOME: makeHome({}) }), log);
  // The first comparison reads a file, which a false clock would not wait for.
  await isCurrent(ctx);
});
afterAll(() => ctx.db.destroy());

beforeEach(() => {
  [logged, turns] = [[], []];
  jest.useFakeTimers({ now: 0, doNotFake: ['nextTick', 'setImmediate', 'queueMicrotask'] });
});
afterEach(async () => {
  const closed = runner.close();
  await pass(SECOND);
  await closed;
  jest.useRealTimers();
  ctx.signals.removeAllListeners();
  await writeFact(ctx.db, 'schema', `${SCHEMA_VERSION}`);
});

/** In steps, so that a turn's queries are answered before the clock goes on. */
async function pass(ms: number, step = SECOND) {
  for (let left = ms; ; left -= step) {
    await jest.advanceTimersByTimeAsync(0);
    await jest.advanceTimersByTimeAsync(0);
    if (left <= 0) return;
    await jest.advanceTimersByTimeAsync(step);
  }
}

/** Each turn is noted as `name@second`. */
function start(...tasks: Partial<Task>[]) {
  const noting = ({ name = 'a', every = DAY, run, ...task }: Partial<Task>): Task => ({
    ...task,
    name,
    every,
    async run(stopped) {
      turns.push(`${name}@${Math.floor(Date.now() / SECOND)}`);
      await run?.(stopped);
    },
  });
  runner = new TaskRunner(ctx, tasks.map(noting));
  runner.start();
}

const untilStopped = (stopped: AbortSignal) => once(stopped, 'abort');

test('turns that are due together share one reading of the facts', async () => {
  start({ name: 'a', every: 5 * SECOND }, { name: 'b', every: 5.1 * SECOND });
  const asked = jest.fn();
  ctx.db.on('query', asked);
  await pass(5 * SECOND);
  ctx.db.off('query', asked);
  expect([turns, asked.mock.calls.length]).toEqual([['a@5', 'b@5'], 1]);
});

test('the short interval holds until ten seconds pass without activity, and activity brings it back', async () => {
  start({ every: 10 * SECOND, whileBusy: 2 * SECOND });
  await pass(33 * SECOND);
  ctx.signals.emit('activity');
  await pass(5 * SECOND);
  expect(turns.join(' ')).toBe('a@2 a@4 a@6 a@8 a@10 a@20 a@30 a@35 a@37');
});

test('a slow task holds up no other, and never runs beside itself', async () => {
  start({ name: 'slow', every: SECOND, run: untilStopped }, { name: 'quick', every: 2 * SECOND });
  await pass(7 * SECOND);
  expect(turns).toEqual(['slow@1', 'quick@2', 'quick@4', 'quick@6']);
});

test('a signal brings on a turn, and all that come during it bring on one more', async () => {
  start({ wokenBy: ['mail'], run: () => new Promise((done) => setTimeout(done, 2 * SECOND)) });
  ctx.signals.emit('mail');
  await pass(SECOND);
  for (const signal of ['mail', 'mail', 'work', 'mail']) ctx.signals.emit(signal);
  await pass(8 * SECOND);
  expect(turns).toEqual(['a@0', 'a@2']);
});

test('a task with a time of day runs only once that has come, and not while it is off', async () => {
  const due = async () => ({ at: '00:00', last: null, next: 2500 });
  start({ every: SECOND, due }, { name: 'off', every: SECOND, due: async () => null });
  await pass(3 * SECOND);
  expect(turns).toEqual(['a@3']);
});

test('a fault is logged once until a turn goes without it, and ends no task', async () => {
  const faults = ['disk', 'disk', 'network', null, 'network'];
  const run = async () => {
    const fault = faults.shift();
    if (fault) throw new Error(fault);
  };
  start({ every: SECOND, run });
  await pass(6 * SECOND);
  expect(turns).toHaveLength(6);
  expect(logged).toMatchObject(
    ['disk', 'network', 'network'].map((message) => ({ task: 'a', err: { message } })),
  );
});

test.each([
  ['the schema changes', () => writeFact(ctx.db, 'schema', '999')],
  ['a restore begins', () => ctx.db('written_last').increment('journal_length')],
])('a long turn is told to end when %s', async (_what, happen) => {
  let signal: AbortSignal;
  start({ first: 0, run: (stopped) => untilStopped((signal = stopped)) });
  await pass(3 * SECOND);
  expect(signal.aborted).toBe(false);
  const before = await ctx.db('written_last').first();
  await happen();
  memoryOf(ctx).verdict = undefined;
  await pass(2 * SECOND);
  expect(signal.aborted).toBe(true);
  jest.useRealTimers();
  await ctx.db('written_last').update(before);
  memoryOf(ctx).verdict = undefined;
  await writeFact(ctx.db, 'schema', `${SCHEMA_VERSION}`);
  await isCurrent(ctx);
  jest.useFakeTimers();
});

test('a daily task that a guard held back has its turn a minute later, and the log says why once', async () => {
  await writeFact(ctx.db, 'schema', '999');
  start({ first: 0 }, { name: 'b', first: 0 });
  await pass(MINUTE + 10 * SECOND, 10 * SECOND);
  expect(turns).toEqual([]);
  await writeFact(ctx.db, 'schema', `${SCHEMA_VERSION}`);
  await pass(3 * MINUTE, 10 * SECOND);
  expect(turns).toEqual(['a@120', 'b@120']);
  expect(logged.map(({ msg }) => msg)).toEqual(['this node refuses all work']);
});

test('shutdown ends the turns under way, then gives the last ones, and none after', async () => {
  const windDown = async (stopped) => {
    await untilStopped(stopped);
    await new Promise((done) => setTimeout(done, 2 * SECOND));
  };
  start({ first: 0, wokenBy: ['mail'], run: windDown }, { name: 'last', atShutdown: true });
  await pass(SECOND);
  ctx.signals.emit('mail');
  const closed = runner.close();
  await pass(5 * SECOND);
  await closed;
  ctx.signals.emit('mail');
  await pass(SECOND);
  expect(turns).toEqual(['a@0', 'last@3']);
  expect(jest.getTimerCount()).toBe(0);
});
