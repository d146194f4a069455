import { setTimeout as sleep } from 'node:timers/promises';
import { sha256 } from '../../../../plugin/contract/hashing';
import { PROFILE_IDS } from '../../../../plugin/contract/profiles';
import { WORKER_ROUTES } from '../../../../plugin/contract/worker-routes';
import { DAY, HOUR, SECOND } from '../../../../runtime/time';
import { jobsOf } from '../../../../service/authorization/queue/claim-job';
import { setPaused } from '../../../../service/authorization/queue/kill-switch';
import { pick } from '../../../../service/authorization/queue/pick';
import { describeWith } from '../../../lab/requirements';
import { waitFor } from '../../../lab/wait';
import { call, callExtended, failed, refOf, said } from '../../../support/basic-worker';
import { mariaDb, onEachDatabase } from '../../../support/databases';
import {
  check,
  givenAdmitted,
  givenChecking,
  givenConfirmed,
  givenLeased,
  givenQueued,
  givenRunning,
  givenSigned,
} from '../../../support/given';
import { TestService } from '../../../support/service';

const INVALID = [410, { error: 'lease_invalid_or_expired' }];

onEachDatabase((database) => {
  const start = async (settings = {}) => TestService.start({ ...(await database()), ...settings });
  const claimed = async (s) => (await call(s, 'claim').expect(200)).body.job;

  test('a claim gives the oldest queued job, with exactly the basic fields', async () => {
    const s = await start();
    s.stopClock();
    await givenSigned(s);
    await givenConfirmed(s);
    const first = await givenQueued(s);
    await givenQueued(s);
    const job = await claimed(s);
    const row = await s.row(first.id);
    expect(job).toEqual({
      id: first.id,
      target: first.target,
      scope_hash: sha256(first.target),
      terms_hash: row.terms_hash,
      expires_at: Math.floor((row.accepted_at + 60 * DAY) / SECOND),
      lease: expect.stringMatching(/^[0-9a-f]{64}$/),
      lease_until: expect.closeTo(s.now() / SECOND + 300, -1),
    });
    expect(row).toMatchObject({ state: 'leased', lease_hash: sha256(job.lease) });
  });

  test('an extended claim adds the profile and the proven hosts', async () => {
    const s = await start();
    const { host } = await givenQueued(s);
    const { job } = WORKER_ROUTES.claim.answer.parse((await callExtended(s, 'claim')).body);
    expect(job).toMatchObject({
      profile: 'r2-header-v1',
      hosts: [host],
      scanner_url: `${s.ctx.url}/scanner`,
    });
  });

  test('a worker is given only the profiles that it names', async () => {
    const s = await start();
    const { id } = await givenQueued(s);
    const claim = async (...profiles) => (await callExtended(s, 'claim', { profiles })).body.job;
    expect(await claim()).toBeNull();
    expect(await claim('passive-site-v1', 'from-a-later-release')).toBeNull();
    expect(await claim('from-a-later-release', 'r2-header-v1')).toMatchObject({ id });
  });

  test('claims that arrive together never share a job or a site', async () => {
    const s = await start();
    for (const website of [
      'a.example.com',
      'www.a.example.com',
      'b.example.com',
      'c.example.com',
    ]) {
      await givenQueued(s, { website });
    }
    const jobs = (await Promise.all(Array.from({ length: 12 }, () => claimed(s)))).filter(Boolean);
    expect(jobs.map(({ target }) => target.replace('www.', '')).sort()).toEqual(
      ['a', 'b', 'c'].map((label) => `https://${label}.example.com/`),
    );
  });

  test('a site stays locked after Stop for as long as an admitted request can last', async () => {
    const s = await start({ target_daily_limit: 2 });
    s.stopClock();
    const { stop, website } = await givenAdmitted(s);
    const next = await givenQueued(s, { website });
    await s.post(stop).expect(200);
    expect(await claimed(s)).toBeNull();
    s.advance(12 * SECOND);
    expect((await claimed(s)).id).toBe(next.id);
  });

  describe('though the clock has leapt by an hour, a worker is told to pause', () => {
    const after = (given, then) => async (s) => {
      const earlier = await given(s);
      await then(s, earlier);
      return earlier;
    };
    const reported = (s, { ref }) => call(s, 'result', failed(ref)).expect(200);
    const stopped = (s, { stop }) => s.post(stop).expect(200);
    const offered = async (s, route) =>
      (await callExtended(s, route, { pauses: true }).expect(200)).body;

    test.each([
      ['after a scan that was reported', after(givenAdmitted, reported), 0],
      ['after a scan that was stopped', after(givenAdmitted, stopped), 1000],
      ['after a scan whose lease lapsed', givenAdmitted, 1000],
      ['after a look for the file', (s) => givenChecking(s, 'https_file'), 1000],
      ['but not after a look in the DNS', (s) => givenChecking(s, 'dns_txt'), undefined],
      ['but not after a job that never started', after(givenLeased, stopped), undefined],
    ])('%s', async (_name, given, expected) => {
      const s = await start({ target_daily_limit: 2 });
      const { website } = await given(s);
      s.advance(HOUR);
      const next = await givenQueued(s, { website });
      const { job } = await offered(s, 'claim');
      expect([job.id, job.traffic_tail_ms]).toEqual([next.id, expected]);
    });

    test('before a look too, and again after one that sent nothing', async () => {
      const s = await start({ target_daily_limit: 2 });
      const { website } = await givenAdmitted(s);
      s.advance(HOUR);
      const { status, challenge } = await givenConfirmed(s, { website });
      await s.post(status, { method: 'https_file' });
      expect((await offered(s, 'control/claim')).task.traffic_tail_ms).toBe(1000);
      s.advance(121 * SECOND);
      await s.service.tasks.run('expiry');
      expect(await check(s, status, [`ct-scan-verify=${challenge}`])).toBe(true);
      expect((await offered(s, 'claim')).job.traffic_tail_ms).toBe(1000);
    });

    test.each([
      ['basic', call],
      ['extended', callExtended],
    ])('unless it speaks the %s protocol without `pauses`', async (_name, send) => {
      const s = await start({ target_daily_limit: 2 });
      const [scanned, sought] = [await givenAdmitted(s), await givenAdmitted(s)];
      s.advance(HOUR);
      const queued = await givenQueued(s, { website: scanned.website });
      const { id, status } = await givenConfirmed(s, { website: sought.website });
      await s.post(status, { method: 'https_file' });
      const { job } = (await send(s, 'claim', {}).expect(200)).body;
      const { task } = (await send(s, 'control/claim', {}).expect(200)).body;
      expect(job).not.toHaveProperty('traffic_tail_ms');
      expect(task).not.toHaveProperty('traffic_tail_ms');
      expect([job.id, task.id]).toEqual([queued.id, id]);
    });
  });

  test('a lease that lapses before the start goes back to the queue, and costs no more quota', async () => {
    const s = await start({ global_daily_limit: 1 });
    const { id, ref } = await givenLeased(s);
    s.advance(301 * SECOND);
    const again = await claimed(s);
    expect(again.id).toBe(id);
    expect(await said(call(s, 'start', ref))).toEqual(INVALID);
    await call(s, 'start', refOf(again)).expect(200);
  });

  test('a started job whose lease lapses is never handed out again', async () => {
    const s = await start();
    const { id } = await givenRunning(s);
    s.advance(301 * SECOND);
    expect(await claimed(s)).toBeNull();
    await s.service.tasks.run('expiry');
    expect(await s.row(id)).toMatchObject({ state: 'failed_unknown', error_code: 'lease_expired' });
  });

  test('a lease never passes the authorization, whose end expires the job', async () => {
    const s = await start();
    const { id } = await givenQueued(s);
    s.advance(60 * DAY - 100 * SECOND);
    const job = await claimed(s);
    expect(job.lease_until).toBe(job.expires_at);
    s.advance(100 * SECOND);
    expect(await said(call(s, 'start', refOf(job)))).toEqual(INVALID);
    expect(await s.row(id)).toMatchObject({
      state: 'expired',
      error_code: 'authorization_expired',
    });
  });

  test.each([
    ['requests', { target: 'https://other.example.com/' }],
    ['requests', { twin: 'other.example.com' }],
    ['requests', { host: 'other.example.com' }],
    ['requests', { contact_email: 'other@example.com' }],
    ['requests', { expires_at: 4e12 }],
    ['requests', { control_required: 0 }],
    ['requests', { control_verified_at: null }],
    ['requests', { confirmed_at: null }],
    ['acceptances', { summary: 'Anything goes\n' }],
    ['acceptances', { signature: 'Someone Else' }],
    ['terms_texts', { body: 'Other terms' }],
  ])('an edit to %s (%j) cancels the job at its claim', async (table, changes) => {
    const s = await start();
    const { id } = await givenQueued(s);
    await s.db(table).update(changes);
    expect(await claimed(s)).toBeNull();
    expect(await s.row(id)).toMatchObject({
      state: 'cancelled',
      error_code: 'authorization_changed',
    });
  });

  test('the overflow of the daily quota waits, and is told until when', async () => {
    const s = await start({ global_daily_limit: 2 });
    const queued = [];
    for (let n = 0; n < 5; n += 1) queued.push(await givenQueued(s));
    const jobs = (await Promise.all(queued.map(() => claimed(s)))).filter(Boolean);
    expect(jobs).toHaveLength(2);
    for (const job of jobs) await call(s, 'start', refOf(job)).expect(200);
    const waiting = queued.find(({ id }) => jobs.every((job) => job.id !== id));
    expect((await s.http.get(waiting.status)).text).toContain('will not start before');
    s.advance(23 * HOUR);
    expect(await claimed(s)).toBeNull();
    s.advance(HOUR + SECOND);
    expect((await claimed(s)).id).toBe(waiting.id);
  });

  test('a host is scanned once a day, and its overflow holds up no other', async () => {
    const s = await start();
    const { ref, website } = await givenRunning(s);
    await call(s, 'result', failed(ref)).expect(200);
    const second = await givenQueued(s, { website });
    const other = await givenRunning(s);
    expect(other.id).toBeGreaterThan(second.id);
    expect(await claimed(s)).toBeNull();
    expect((await claimed(await s.sibling({ CT_SCAN_TARGET_DAILY_LIMIT: '2' }))).id).toBe(
      second.id,
    );
  });

  test('one domain’s subdomains leave ten of the day’s scans to others', async () => {
    const s = await start({ global_daily_limit: 20 });
    for (let n = 0; n < 10; n += 1) await givenLeased(s);
    await givenQueued(s);
    const other = await givenQueued(s, { website: 'example.net' });
    expect([(await claimed(s)).id, await claimed(s)]).toEqual([other.id, null]);
  });

  test('strangers’ unproven requests for a site do not use up its quota', async () => {
    const s = await start({ global_daily_limit: 1 });
    const website = 'wanted.example.com';
    await givenSigned(s, { website });
    await givenConfirmed(s, { website });
    const owner = await givenQueued(s, { website });
    expect((await claimed(s)).id).toBe(owner.id);
  });

  test('a claim leases nothing if the kill switch is thrown while it looks for work', async () => {
    const s = await start();
    const { id } = await givenQueued(s);
    const jobs = jobsOf(PROFILE_IDS, false);
    const candidates = (ctx) => setPaused(ctx, true).then(() => jobs.candidates(ctx));
    await expect(pick(s.ctx, { ...jobs, candidates })).rejects.toThrow('ct_scan_disabled');
    expect(await s.row(id)).toMatchObject({ state: 'queued', quota_spent: 0 });
  });

  describe('a waiting claim', () => {
    async function waitingClaim(s) {
      const answer = callExtended(s, 'claim')
        .set('prefer', 'wait=99')
        .then((response) => response);
      await waitFor('the claim to arrive', async () => (await s.db('nonces')).length > 0);
      return { answer };
    }

    test.each(['this', 'another'])('gets work that %s node queues', async (node) => {
      const s = await start();
      const { answer } = await waitingClaim(s);
      const { id } = await givenQueued(node === 'this' ? s : await s.sibling());
      const { body, headers } = await answer;
      expect([body.job.id, headers['preference-applied']]).toEqual([id, 'wait=25']);
    });

    test('learns whether there is another node to look out for', async () => {
      const s = await start();
      await s.service.tasks.run('other nodes');
      const told = jest.fn();
      s.ctx.signals.on('other_node', told);
      await s.service.tasks.run('other nodes');
      expect(told).not.toHaveBeenCalled();

      const other = await s.sibling();
      await other.service.tasks.run('other nodes');
      await other.stop();
      await s.service.tasks.run('other nodes');
      await s.service.tasks.run('other nodes');
      expect(told).toHaveBeenCalledTimes(1);
    });

    test('ends empty when its time is up, or the service stops', async () => {
      const s = await start();
      const { answer } = await waitingClaim(s);
      expect(await said(call(s, 'claim').set('prefer', 'wait=1'))).toEqual([200, { job: null }]);
      await s.stop();
      expect(await said(answer)).toEqual([200, { job: null }]);
    });

    test('gets nothing once the kill switch is thrown', async () => {
      const s = await start();
      const { id } = await givenQueued(s);
      await s.tamper(id, { not_before: 4e12 });
      const { answer } = await waitingClaim(s);
      await setPaused(s.ctx, true);
      await s.tamper(id, { not_before: 0 });
      await s.service.tasks.run('waiting claims');
      expect(await said(answer)).toEqual([503, { error: 'ct_scan_disabled' }]);
    });
  });

  describe('start', () => {
    test('needs the lease and the scope of a leased job', async () => {
      const s = await start();
      s.stopClock();
      const { id, ref } = await givenLeased(s);
      for (const wrong of [{ id: 99 }, { lease: 'b'.repeat(64) }, { scope_hash: 'b'.repeat(64) }]) {
        expect(await said(call(s, 'start', { ...ref, ...wrong }))).toEqual(INVALID);
      }
      s.advance(200 * SECOND);
      expect(await said(call(s, 'start', ref))).toEqual([200, { ok: true }]);
      expect((await s.row(id)).lease_until).toBeGreaterThan(s.now() + 290 * SECOND);
    });

    test('can be repeated only in the extended protocol, and only before any traffic', async () => {
      const s = await start();
      const { id, ref } = await givenRunning(s);
      expect(await said(call(s, 'start', ref))).toEqual(INVALID);
      await callExtended(s, 'start', ref).expect(200);
      await call(s, 'admit', { ...ref, kind: 'http' }).expect(200);
      expect(await said(callExtended(s, 'start', ref))).toEqual(INVALID);
      expect((await s.events(id)).filter((kind) => kind === 'started')).toHaveLength(1);
    });

    test('is refused after Stop, and cancels a job whose evidence changed', async () => {
      const s = await start();
      const stopped = await givenLeased(s);
      await s.post(stopped.stop).expect(200);
      expect(await said(call(s, 'start', stopped.ref))).toEqual(INVALID);

      const edited = await givenLeased(s);
      await s.tamper(edited.id, { contact_name: 'Someone Else' });
      expect(await said(call(s, 'start', edited.ref))).toEqual([
        410,
        { error: 'authorization_revoked_or_expired' },
      ]);
      expect((await s.row(edited.id)).state).toBe('cancelled');
    });
  });
});

describeWith(['mariadb'], 'on MariaDB', () => {
  test('a claim passes over a locked job, but waits for it rather than answer none', async () => {
    const s = await TestService.start(await mariaDb());
    const [first, second] = [await givenQueued(s), await givenQueued(s)];
    const holder = await s.db.transaction();
    await holder('requests').where({ id: first.id }).forUpdate();
    expect((await call(s, 'claim')).body.job.id).toBe(second.id);
    const answer = call(s, 'claim').then(({ body }) => body.job?.id);
    await sleep(300);
    await holder.rollback();
    expect(await answer).toBe(first.id);
  });
});
