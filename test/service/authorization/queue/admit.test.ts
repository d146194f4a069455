import { DAY, MINUTE, SECOND } from '../../../../runtime/time';
import { nonceConsumer } from '../../../../service/entry/http/replay';
import { admissions } from '../../../../service/authorization/queue/admissions';
import { revokeRequest } from '../../../../service/authorization/requests/cancel';
import { call, callExtended, refOf, said } from '../../../support/basic-worker';
import { onEachDatabase } from '../../../support/databases';
import {
  check,
  givenChecking,
  givenConfirmed,
  givenLeased,
  givenRunning,
} from '../../../support/given';
import { TestService } from '../../../support/service';

const refusal = (status, reason, more = {}) => [status, { ok: false, reason, ...more }];
const granted = (sequence, budget) => [
  200,
  {
    ok: true,
    admitted: true,
    sequence,
    valid_ms: 1000,
    timeout_ms: 10_000,
    http_remaining: budget - sequence,
  },
];

onEachDatabase((database) => {
  let s: TestService;
  beforeEach(async () => {
    s = await TestService.start(await database());
  });
  const admit = (ref, kind = 'http') => said(call(s, 'admit', { ...ref, kind }));

  test('twenty requests are admitted, each with an event, and probes cost nothing', async () => {
    const { id, ref } = await givenRunning(s);
    for (let sequence = 1; sequence <= 20; sequence += 1) {
      expect(await admit(ref)).toEqual(granted(sequence, 20));
      expect(await admit(ref, 'probe')).toEqual([200, { ok: true, live: true }]);
      s.advance(SECOND);
    }
    expect(await admit(ref)).toEqual(refusal(409, 'budget_exhausted'));
    expect((await s.events(id)).filter((kind) => kind === 'http_admitted')).toHaveLength(20);
  });

  test('admissions that race are a second apart', async () => {
    const { id, ref } = await givenRunning(s);
    const answers = await Promise.all(Array.from({ length: 10 }, () => admit(ref)));
    const events = await s
      .db('events')
      .where({ request_id: id, kind: 'http_admitted' })
      .orderBy('id');
    expect(answers.filter(([status]) => status === 200)).toHaveLength(events.length);
    expect(events.length).toBeGreaterThan(0);
    expect(events.filter(({ at }, n) => n > 0 && at - events[n - 1].at < 1000)).toEqual([]);
  });

  test('calls that share a transaction each get their own decision', async () => {
    s.stopClock();
    const jobs = [];
    for (let n = 0; n < 4; n += 1) jobs.push(await givenRunning(s));
    const [good, stopped, edited, other] = jobs;
    await s.post(stopped.stop);
    await s.tamper(edited.id, { contact_name: 'Someone Else' });
    const decide = admissions(s.ctx);
    const refs = [{ ...good.ref, id: 999 }, ...jobs.map(({ ref }) => ref), good.ref];
    const outcomes = await Promise.all(
      refs.map((ref) =>
        decide({ ...ref, kind: 'http' }).then(
          ({ sequence }) => sequence,
          ({ reason }) => reason,
        ),
      ),
    );
    expect(outcomes).toEqual([
      'job_not_found',
      1,
      'job_cancelled',
      'authorization_revoked_or_expired',
      1,
      'rate_wait',
    ]);
    const events = s.db('events').where({ kind: 'http_admitted' }).orderBy('request_id');
    expect(await events.pluck('request_id')).toEqual([good.id, other.id]);
    expect(await s.db('requests').orderBy('id').pluck('http_admitted')).toEqual([1, 0, 0, 1]);
    expect((await s.row(edited.id)).state).toBe('cancelled');
  });

  test('of nonces that are stored together, only a replayed one is refused', async () => {
    const nonces = ['a', 'b', 'a', 'c', 'c'].map((digit) => digit.repeat(32));
    const fresh = await Promise.all(nonces.map(nonceConsumer(s.ctx)));
    // Of two that arrive together, either may be the replay.
    expect(nonces.filter((_, n) => fresh[n]).sort()).toEqual([...new Set(nonces)]);
  });

  test('a last grant slightly ahead means wait, and far ahead means a broken clock', async () => {
    const { id, ref } = await givenRunning(s);
    s.stopClock();
    await s.tamper(id, { last_admit_at: s.now() + 900 });
    const [status, body] = await admit(ref);
    expect([status, body.reason]).toEqual([429, 'rate_wait']);
    expect(body.retry_after_ms).toBeGreaterThan(0);
    expect(body.retry_after_ms).toBeLessThanOrEqual(1000);
    await s.tamper(id, { last_admit_at: s.now() + MINUTE });
    expect(await admit(ref)).toEqual(refusal(410, 'clock_anomaly'));
  });

  test.each([
    ['job_cancelled', ({ stop }) => s.post(stop)],
    ['job_cancelled', ({ id }) => revokeRequest(s.ctx, id, 'tester')],
    ['job_expired', () => s.advance(61 * DAY)],
    ['lease_invalid_or_expired', ({ id }) => s.tamper(id, { lease_until: s.now() - 1 })],
    ['lease_invalid_or_expired', ({ ref }) => (ref.lease = 'b'.repeat(64))],
    ['lease_invalid_or_expired', ({ ref }) => (ref.scope_hash = 'b'.repeat(64))],
    ['job_not_found', ({ ref }) => (ref.id = 2 ** 40)],
    ['recipient_unconfirmed', ({ id }) => s.tamper(id, { confirmed_at: null })],
    ['profile_unknown', ({ id }) => s.tamper(id, { profile: 'from-a-later-release' })],
  ])('%s refuses requests and probes alike (%#)', async (reason, cause) => {
    const job = await givenRunning(s);
    await cause(job);
    expect(await admit(job.ref)).toEqual(refusal(410, reason));
    expect(await admit(job.ref, 'probe')).toEqual(refusal(410, reason));
    expect((await s.row(job.id)).http_admitted).toBe(0);
  });

  test('an edit to the evidence cancels a running job', async () => {
    const { ref } = await givenRunning(s);
    await s.db('acceptances').delete();
    expect(await admit(ref)).toEqual(refusal(410, 'authorization_revoked_or_expired'));
    expect(await admit(ref)).toEqual(refusal(410, 'job_cancelled'));
  });

  test('nothing is admitted before the start, or under the other kind of lease', async () => {
    const { ref } = await givenLeased(s);
    expect(await admit(ref)).toEqual(refusal(410, 'job_not_running'));
    expect(await admit(ref, 'control')).toEqual(refusal(410, 'job_not_awaiting_control'));
    expect(await admit((await givenChecking(s)).ref)).toEqual(refusal(410, 'job_not_running'));
  });

  test('an extended admission passes only the proven host', async () => {
    const { ref, host } = await givenRunning(s);
    const ask = (name) => said(callExtended(s, 'admit', { ...ref, kind: 'http', host: name }));
    expect(await ask(`www.${host}`)).toEqual(refusal(410, 'host_not_authorized'));
    expect(await ask(host)).toEqual(granted(1, 20));
  });

  test('the first request of a scan keeps its distance from the file check', async () => {
    const { status, challenge, host } = await givenConfirmed(s);
    await check(s, status, [challenge], 'https_file');
    const { quiet_until } = await s.db('site_locks').first();
    expect(quiet_until).toBe((await s.db('requests').first()).control_verified_at + SECOND);
    const ref = refOf((await call(s, 'claim')).body.job);
    await call(s, 'start', ref).expect(200);
    await s.db('site_locks').update({ quiet_until: quiet_until + MINUTE });
    const ask = () => said(callExtended(s, 'admit', { ...ref, kind: 'http', host }));
    expect(await ask()).toEqual(refusal(429, 'rate_wait', { retry_after_ms: 1000 }));
    s.advance(MINUTE + SECOND);
    expect(await ask()).toEqual(granted(1, 20));
  });

  test('a fault while admitting grants nothing, and its log line holds no data', async () => {
    const { id, ref } = await givenRunning(s);
    await s.db.schema.renameTable('events', 'gone');
    expect(await admit(ref)).toEqual(refusal(503, 'admission_error'));
    expect((await s.row(id)).http_admitted).toBe(0);
    expect(s.logs.join('')).toContain('a worker call failed');
    expect(s.logs.join('')).not.toContain('example.com');
  });

  test('a check is admitted once under its lease, even a minute later', async () => {
    const { ref } = await givenChecking(s);
    expect(await admit(ref, 'control_probe')).toEqual([200, { ok: true, live: true }]);
    expect(await admit(ref, 'control')).toEqual(granted(1, 3));
    s.advance(61 * SECOND);
    expect(await admit(ref, 'control')).toEqual(refusal(409, 'already_admitted'));
  });

  test('a check has its own budget, pace and clock guard', async () => {
    const { id, ref } = await givenChecking(s);
    await s.tamper(id, { control_last_at: s.now() - 30 * SECOND });
    expect(await admit(ref, 'control')).toEqual(
      refusal(429, 'rate_wait', { retry_after_ms: expect.any(Number) }),
    );
    await s.tamper(id, { control_last_at: s.now() + 2 * MINUTE });
    expect(await admit(ref, 'control')).toEqual(refusal(410, 'clock_anomaly'));
    await s.tamper(id, { control_attempts: 3 });
    expect(await admit(ref, 'control')).toEqual(refusal(409, 'budget_exhausted'));
    await s.tamper(id, { control_state: 'pending' });
    expect(await admit(ref, 'control_probe')).toEqual(refusal(410, 'lease_invalid_or_expired'));
  });
});
