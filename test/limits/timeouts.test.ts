import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { PassThrough } from 'node:stream';
import { MINUTE, SECOND } from '../../runtime/time';
import { download } from '../../service/results/advisories/download';
import { post } from '../../service/platform/webhooks/send';
import { WALL_LIMITS_MS } from '../../worker/set-up';
import { queryDns } from '../../worker/supervisor/network/dns-query';
import { ServiceClient } from '../../worker/supervisor/service-client';
import { ServiceGuard } from '../../worker/supervisor/service-guard';
import { AddressLimits } from '../../worker/supervisor/address-limits';
import { SiteRequest } from '../../worker/supervisor/site-request';
import { makeHome } from '../support/home';
import { grant } from '../worker/rig/fake-service';

/** A peer that never answers. */
function mockSilence(_url, { signal }) {
  return new Promise((_answer, fail) =>
    signal.addEventListener('abort', () => fail(signal.reason)),
  );
}

jest.mock('undici', () => ({
  Agent: class {
    destroy = async () => undefined;
  },
  request: (...call) => mockSilence(...call),
  fetch: (...call) => mockSilence(...call),
}));
jest.mock('../../service/platform/journal/guard', () => ({ demandMayAct: () => undefined }));
// Fake timers reach neither these nor AbortSignal.timeout by themselves.
jest.mock('node:timers/promises', () => ({
  setTimeout: (ms) => new Promise((wake) => setTimeout(wake, ms)),
}));

beforeEach(() => {
  jest.useFakeTimers({ doNotFake: ['nextTick', 'setImmediate'] });
  jest.spyOn(AbortSignal, 'timeout').mockImplementation((ms) => {
    const over = new AbortController();
    setTimeout(() => over.abort(new DOMException('Timed out.', 'TimeoutError')), ms);
    return over.signal;
  });
});
afterEach(() => jest.useRealTimers().restoreAllMocks());

const WAITING = 'still waiting';
const ignore = () => null;

/** How the work stands a millisecond before `ms` have passed, and when they have. */
async function standingAt(ms: number, work: Promise<unknown>) {
  let outcome: unknown = WAITING;
  void work.catch((error) => error.category ?? error.message).then((end) => (outcome = end));
  await jest.advanceTimersByTimeAsync(ms - 1);
  const before = outcome;
  await jest.advanceTimersByTimeAsync(1);
  return [before, outcome];
}

/** A guard whose service gives these replies to admissions, and then grants. */
function guardWith(wallLimitMs: number, ...replies) {
  const granted = { kind: 'answered', answer: grant(1).body };
  const call = async (_route, { kind }) => (kind === 'http' && replies.shift()) || granted;
  const lease = { id: 1, lease: 'a', expires_at: Date.now() / 1000 + 3600 };
  const terms = { kind: 'http', lease, wallLimitMs, requestTimeoutMs: MINUTE, slackMs: 0 };
  return new ServiceGuard({ call }, terms);
}

const endOf = ({ signal }) => once(signal, 'abort').then(() => signal.reason.category);

test.each([
  [0, 4],
  [25, 29],
])('a call to the service that may be held %i s is given up after %i s', async (waitS, limitS) => {
  const client = new ServiceClient(
    'http://127.0.0.1',
    `${makeHome({}, { key: 'k'.repeat(32) })}/key`,
  );
  const reason = client.call('claim', {}, { waitS }).then((reply) => reply.reason);
  expect(await standingAt(limitS * SECOND, reason)).toEqual([WAITING, 'guard_timeout']);
});

test('a DNS query is given up after 5 s', async () => {
  const silent = createSocket('udp4').unref();
  await once(silent.bind(0, '127.0.0.1'), 'listening');
  const question = { name: 'example.com', type: 1 };
  const answer = queryDns(silent.address(), question, new AbortController().signal);
  await once(silent, 'message');
  const standing = await standingAt(5 * SECOND, answer);
  silent.close();
  expect(standing).toEqual([WAITING, expect.stringContaining('no answer')]);
});

test.each([
  ['scan', 180],
  ['check', 80],
])('a whole %s has %i s', async (kind, seconds) => {
  const end = endOf(guardWith(WALL_LIMITS_MS[kind]));
  expect(await standingAt(seconds * SECOND, end)).toEqual([WAITING, 'scanner_timeout']);
});

test.each([
  [3999, 'admitted'],
  [4000, 'admission_rate_wait'],
])('being told to wait %i ms for an admission ends in: %s', async (retryAfterMs, expected) => {
  const guard = guardWith(MINUTE, { kind: 'refused', reason: 'rate_wait', retryAfterMs });
  const admitted = guard.admit('example.com').then(() => 'admitted');
  expect((await standingAt(5 * SECOND, admitted))[1]).toBe(expected);
});

test('a silent site is given up at 9.5 s, and the scanner has until 10 s to close the request', async () => {
  const guard = guardWith(MINUTE);
  const access = {
    guard,
    network: { dial: () => new PassThrough(), resolver: { addresses: async () => ['11.0.0.1'] } },
    pacer: { quietAt: ignore, noteEnd: ignore },
    limits: new AddressLimits(1),
  };
  let ended;
  const obstacle = new Promise((resolve) => (ended = resolve));
  await new SiteRequest(access, new URL('http://example.com/'), { ended }).open(0);
  expect(await standingAt(9500, obstacle)).toEqual([WAITING, { reason: 'timeout', detail: '' }]);
  expect(await standingAt(500, endOf(guard))).toEqual([WAITING, 'request_deadline_exceeded']);
});

test.each([
  [1000, 'timeout'],
  [1001, 'request_deadline_exceeded'],
])('a scanner that takes %i ms to ask makes a silence end in: %s', async (ownMs, expected) => {
  const guard = guardWith(MINUTE);
  const socket = Object.assign(new PassThrough(), { write: () => true });
  const access = {
    guard,
    network: { dial: () => socket, resolver: { addresses: async () => ['11.0.0.1'] } },
    pacer: { quietAt: ignore, noteEnd: ignore },
    limits: new AddressLimits(1),
  };
  const silence = jest.fn();
  const listener = { opened: ignore, bytes: ignore, backlog: () => null, silence, ended: ignore };
  const reason = new Promise((resolve) => (listener.ended = (it) => resolve(it.reason)));
  const request = new SiteRequest(access, new URL('http://example.com/'), listener);
  await request.open(0);
  socket.emit('connect');
  jest.advanceTimersByTime(ownMs);
  request.write(Buffer.from('GET'));
  jest.advanceTimersByTime(700);
  socket.emit('data', Buffer.from('H'));
  expect(silence.mock.calls).toEqual([[700]]);
  const end = Promise.race([reason, endOf(guard)]);
  expect(await standingAt(9500 - ownMs - 700, end)).toEqual([WAITING, expected]);
});

test('a webhook has ten seconds', async () => {
  jest.spyOn(globalThis, 'fetch').mockImplementation(mockSilence);
  const ctx = { config: { webhook_secret: 'a' }, clock: { local: Date.now } };
  const fault = post(ctx, 'http://127.0.0.1/', { event: 'test' });
  expect(await standingAt(10 * SECOND, fault)).toEqual([
    WAITING,
    { fault: 'timed out', waitMs: 0 },
  ]);
});

test('an advisory document has 20 minutes', async () => {
  const first = download('http://127.0.0.1/', {}).next();
  expect(await standingAt(20 * MINUTE, first)).toEqual([WAITING, 'no answer: Timed out.']);
});
