import { ServiceGuard } from '../../worker/supervisor/service-guard';
import { grant } from './rig/fake-service';

// Fake timers do not reach this module.
jest.mock('node:timers/promises', () => ({
  setTimeout: (ms) => new Promise((wake) => setTimeout(wake, ms)),
}));

beforeEach(() => jest.useFakeTimers());
afterEach(() => jest.useRealTimers());

const SCAN = { kind: 'http' };
const lookBy = (method) => ({ kind: 'control', method });
const QUESTIONS = { questions: ['NS example.com'] };

/** A guard whose service takes the given times over its answers, and finds the job live until told. */
function guardWith(delaysMs: number[] | Record<string, number>, terms: object = SCAN) {
  const service = { asked: [], grants: 0, isLive: true };
  async function call(_route, { kind }) {
    const nth = service.asked.push(kind) - 1;
    const delayMs = Array.isArray(delaysMs) ? (delaysMs[nth] ?? 0) : delaysMs[kind];
    await new Promise((wake) => setTimeout(wake, delayMs));
    if (!service.isLive) return { kind: 'refused', status: 410, reason: 'job_cancelled' };
    const answer = kind.endsWith('probe') ? { live: true } : grant(++service.grants).body;
    return { kind: 'answered', answer };
  }
  const guard = new ServiceGuard(
    { call } as never,
    {
      lease: { id: 1, lease: 'a', expires_at: Date.now() / 1000 + 3600 },
      host: 'example.com',
      wallLimitMs: 60_000,
      requestTimeoutMs: 10_000,
      slackMs: 0,
      ...terms,
    } as never,
  );
  return { guard, service };
}

/** How long the permit has left when it is given, or why there is none. */
async function outcomeOf(guard: ServiceGuard, lookup?) {
  const outcome = guard
    .admit('example.com', lookup)
    .then(
      ({ connectBy }) => connectBy - performance.now(),
      ({ category }) => category,
    )
    .finally(() => guard.close());
  await jest.advanceTimersByTimeAsync(40_000);
  return outcome;
}

test.each([
  ['a scan', SCAN, [600], 'http'],
  ['a scan', SCAN, [601, 601, 600, 600], 'http probe probe http'],
  ['a scan', SCAN, [601, 0, 601, 0, 600], 'http probe http probe http'],
  ['a look for the tag', lookBy('meta_tag'), [601, 0, 600], 'control control_probe control'],
  ['a look in the DNS', lookBy('dns_txt'), [601, 601, 600], 'control control_probe control_probe'],
  [
    'a look for the file',
    lookBy('https_file'),
    [601, 0, 600],
    'control_probe control_probe control',
  ],
])('%s is admitted by a prompt answer alone: %#', async (_name, terms, delaysMs, asked) => {
  const { guard, service } = guardWith(delaysMs, terms);
  expect([await outcomeOf(guard), service.asked.join(' ')]).toEqual([400, asked]);
});

test('a lookup whose grant came late is not paid for twice', async () => {
  const { guard, service } = guardWith([1500, 600]);
  expect([await outcomeOf(guard, QUESTIONS), service.asked]).toEqual([400, ['lookup', 'probe']]);
});

test.each([
  [29, 400, 2],
  [31, 'admission_expired', 1],
])('a slow spell of %i seconds ends in %s, and costs one grant', async (seconds, end, grants) => {
  const { guard, service } = guardWith([...Array(seconds).fill(1000), 0, 600]);
  expect([await outcomeOf(guard), service.grants]).toEqual([end, grants]);
});

test('a service whose probes are prompt and whose grants are not costs six grants', async () => {
  const { guard, service } = guardWith({ probe: 0, http: 700 });
  expect([await outcomeOf(guard), service.grants]).toEqual(['admission_expired', 6]);
});

test('the requests of one run share its patience', async () => {
  const spell = [...Array(20).fill(1000), 0, 0];
  const { guard } = guardWith([...spell, ...spell]);
  const first = guard.admit('example.com');
  await jest.advanceTimersByTimeAsync(21_000);
  await first;
  expect(await outcomeOf(guard)).toBe('admission_expired');
});

test.each([
  ['before its grant', Array(31).fill(1000), false],
  ['at its grant', [0, 601], true],
])('a look for the file fails if the service is slow %s', async (_when, delaysMs, charged) => {
  const { guard } = guardWith(delaysMs, lookBy('https_file'));
  expect([await outcomeOf(guard), guard.charged]).toEqual(['admission_expired', charged]);
});

test.each([
  ['a request', undefined],
  ['a lookup', QUESTIONS],
])('a Stop during a slow spell keeps %s from being made', async (_name, lookup) => {
  const { guard, service } = guardWith([1000, 1000]);
  setTimeout(() => (service.isLive = false), 1500);
  expect(await outcomeOf(guard, lookup)).toBe('admission_job_cancelled');
});

test('a grant’s deadlines run from the asking, with no grace', async () => {
  const askedAt = performance.now();
  const permit = guardWith([500]).guard.admit('example.com');
  await jest.advanceTimersByTimeAsync(500);
  expect(Object.values(await permit).map((moment) => moment - askedAt)).toEqual([
    1000, 10_000, 10_000,
  ]);
});

test('a Stop is noticed within two seconds', async () => {
  const { guard, service } = guardWith([]);
  await jest.advanceTimersByTimeAsync(2010);
  expect(guard.signal.aborted).toBe(false);
  service.isLive = false;
  await jest.advanceTimersByTimeAsync(2000);
  expect(guard.signal.reason).toMatchObject({ category: 'admission_job_cancelled' });
});
