import { ServiceGuard } from '../../worker/supervisor/service-guard';
import { grant } from './rig/fake-service';

beforeEach(() => jest.useFakeTimers());
afterEach(() => jest.useRealTimers());

const termsOf = (kind) => ({
  kind,
  lease: { id: 1, lease: 'a', expires_at: Date.now() / 1000 + 3600 } as never,
  host: 'example.com',
  wallLimitMs: 60_000,
  requestTimeoutMs: 10_000,
  slackMs: 0,
});

const outcomeOf = (guard: ServiceGuard) =>
  guard.admit('example.com').then(
    () => 'admitted',
    ({ category }) => category,
  );

/** A guard whose service takes the given times over its grants, and finds the job live until told. */
function guardWith(...delaysMs: number[]) {
  const service = { grants: 0, isLive: true };
  async function call(_route, { kind }) {
    if (kind === 'probe') {
      return service.isLive
        ? { kind: 'answered', answer: { live: true } }
        : { kind: 'refused', status: 410, reason: 'job_cancelled' };
    }
    await new Promise((wake) => setTimeout(wake, delaysMs[service.grants]));
    return { kind: 'answered', answer: grant(++service.grants).body };
  }
  return { guard: new ServiceGuard({ call } as never, termsOf('http')), service };
}

test.each([
  [[600], 'admitted'],
  [[601, 601, 0], 'admitted'],
  [[601, 601, 601], 'admission_expired'],
])('grants that take %j ms end in: %s', async (delaysMs, expected) => {
  const { guard, service } = guardWith(...delaysMs);
  const outcome = outcomeOf(guard);
  await jest.advanceTimersByTimeAsync(5000);
  expect([await outcome, service.grants]).toEqual([expected, delaysMs.length]);
});

test('a grant’s deadlines run from the asking, with no grace', async () => {
  const askedAt = performance.now();
  const permit = guardWith(500).guard.admit('example.com');
  await jest.advanceTimersByTimeAsync(500);
  expect(Object.values(await permit).map((moment) => moment - askedAt)).toEqual([
    1000, 10_000, 10_000,
  ]);
});

test('a Stop is noticed within two seconds', async () => {
  const { guard, service } = guardWith();
  await jest.advanceTimersByTimeAsync(2001);
  expect(guard.signal.aborted).toBe(false);
  service.isLive = false;
  await jest.advanceTimersByTimeAsync(2000);
  expect(guard.signal.reason).toMatchObject({ category: 'admission_job_cancelled' });
});

test.each([
  ['in the DNS', [601, 601, 600], 'admitted'],
  ['in the DNS', [601, 601, 601], 'admission_expired'],
  ['at the site', [601], 'admission_expired'],
])('a look %s whose answers take %j ms ends in: %s', async (place, delaysMs, expected) => {
  const asked = [];
  async function call(_route, { kind }) {
    await new Promise((wake) => setTimeout(wake, delaysMs[asked.push(kind) - 1]));
    return { kind: 'answered', answer: kind === 'control' ? grant(1).body : { live: true } };
  }
  const terms = { ...termsOf('control'), isInDns: place === 'in the DNS' };
  const outcome = outcomeOf(new ServiceGuard({ call } as never, terms));
  await jest.advanceTimersByTimeAsync(1900);
  expect(await outcome).toBe(expected);
  expect(asked).toEqual(['control', ...delaysMs.slice(1).map(() => 'control_probe')]);
});
