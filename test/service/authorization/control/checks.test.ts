import { sha256 } from '../../../../plugin/contract/hashing';
import { DAY, MINUTE, SECOND } from '../../../../runtime/time';
import { reviewAuthority } from '../../../../service/results/review/authority-review';
import { sweepAllTimers } from '../../../../service/authorization/requests/timers';
import { withRequest } from '../../../../service/authorization/requests/with-request';
import { call, callExtended, said } from '../../../support/basic-worker';
import { onEachDatabase } from '../../../support/databases';
import {
  check,
  claimCheck,
  givenChecking,
  givenConfirmed,
  givenSigned,
} from '../../../support/given';
import { TestService } from '../../../support/service';

const INVALID = [410, { error: 'lease_invalid_or_expired' }];

onEachDatabase((database) => {
  let s: TestService;
  beforeEach(async () => {
    s = await TestService.start({
      ...(await database()),
      fresh_challenge_limit: 1,
      domain_daily_file_checks: 2,
    });
  });
  const page = async (path) => (await s.http.get(path)).text;
  const seen = (ref, observed, method = 'dns_txt') => ({
    ...ref,
    method,
    outcome: 'observed',
    observed,
  });

  async function miss(status, times) {
    for (let n = 0; n < times; n += 1) {
      expect(await check(s, status, [])).toBe(false);
      s.advance(MINUTE);
    }
  }

  test('no check is handed out until the customer asks, and a double click asks once', async () => {
    s.stopClock();
    const { id, status, target } = await givenConfirmed(s);
    expect((await call(s, 'control/claim')).body).toEqual({ task: null });
    await Promise.all([1, 2].map(() => s.post(status, { method: 'https_file' }).expect(303)));
    expect((await call(s, 'control/claim')).body.task).toEqual({
      id,
      target,
      scope_hash: sha256(target),
      method: 'https_file',
      expires_at: expect.any(Number),
      lease: expect.any(String),
      lease_until: expect.closeTo(s.now() / SECOND + 120, -1),
    });
    expect((await s.events(id)).filter((kind) => kind === 'control_requested')).toHaveLength(1);
  });

  test.each([
    ['dns_txt', (token) => ['v=spf1 -all', `ct-scan-verify=${token}`]],
    ['https_file', (token) => [`\ufeff${token}\r\n`]],
  ])('a match by %s queues the request, and keeps only a hash of it', async (method, publish) => {
    const { id, status, challenge } = await givenConfirmed(s);
    expect(await check(s, status, publish(challenge), method)).toBe(true);
    const row = await s.row(id);
    expect(row).toMatchObject({ state: 'queued', control_state: 'none', control_method: method });
    expect(JSON.parse(row.control_evidence!)).toMatchObject({
      method,
      attempt: 1,
      target: row.target,
    });
    expect(row.control_evidence).not.toMatch(new RegExp(`${challenge}|spf1`));
  });

  test('another request’s proof for the same site proves nothing', async () => {
    const owner = await givenConfirmed(s);
    const stranger = await givenConfirmed(s, { website: owner.website });
    expect(await check(s, stranger.status, [`ct-scan-verify=${owner.challenge}`])).toBe(false);
    expect(await page(stranger.status)).toContain('We found a different code');
  });

  test('a result needs its own lease, method and admission, and counts once', async () => {
    const { ref, challenge } = await givenChecking(s);
    const proof = [`ct-scan-verify=${challenge}`];
    const report = (body) => said(call(s, 'control/result', body));
    expect(await report(seen(ref, proof))).toEqual([409, { error: 'no_admission' }]);
    await call(s, 'admit', { ...ref, kind: 'control' }).expect(200);
    expect(await report(seen({ ...ref, id: 99 }, proof))).toEqual(INVALID);
    expect(await report(seen({ ...ref, lease: 'b'.repeat(64) }, proof))).toEqual(INVALID);
    expect(await report(seen(ref, [challenge], 'https_file'))).toEqual(INVALID);
    for (const body of [
      seen(ref, Array(9).fill('')),
      seen(ref, ['é'.repeat(2048), 'a']),
      { ...seen(ref, proof), outcome: 'error' },
    ]) {
      expect(await report(body)).toEqual([400, { error: 'request_invalid' }]);
    }
    expect(await report(seen(ref, proof))).toEqual([200, { ok: true, verified: true }]);
    expect(await report(seen(ref, proof))).toEqual(INVALID);
  });

  test('a result for a request whose evidence changed is refused', async () => {
    const { id, ref, challenge } = await givenChecking(s);
    await call(s, 'admit', { ...ref, kind: 'control' }).expect(200);
    await s.tamper(id, { contact_name: 'Someone Else' });
    const answer = call(s, 'control/result', seen(ref, [`ct-scan-verify=${challenge}`]));
    expect(await said(answer)).toEqual([410, { error: 'authorization_revoked_or_expired' }]);
  });

  test('an extended result can be repeated, and its reason reaches the customer as text', async () => {
    const { id, ref, status } = await givenChecking(s, 'https_file');
    await call(s, 'admit', { ...ref, kind: 'control' }).expect(200);
    const obstacle = { reason: 'file_redirect', detail: 'https://example.org/<script>' };
    const body = { ...ref, method: 'https_file', outcome: 'not_found', observed: [], obstacle };
    for (let times = 0; times < 2; times += 1) {
      expect(await said(callExtended(s, 'control/result', body))).toEqual([
        200,
        { ok: true, verified: false },
      ]);
    }
    expect((await s.row(id)).control_attempts).toBe(1);
    expect(await page(status)).toContain('redirects to https://example.org/&lt;script&gt;');
  });

  test('checks are a minute apart', async () => {
    const { status } = await givenConfirmed(s);
    await check(s, status, []);
    expect((await s.post(status, { method: 'dns_txt' }).expect(429)).text).toContain(
      'wait a minute',
    );
    expect(await page(status)).toContain('Attempts left: 2 of 3');
  });

  test('three misses block; a fresh challenge reopens, and the earlier code stays good', async () => {
    const { id, status, challenge } = await givenConfirmed(s);
    await miss(status, 3);
    expect(await s.row(id)).toMatchObject({
      state: 'blocked',
      error_code: 'target_control_failed',
    });
    await s.post(status, { method: 'dns_txt' }).expect(409);

    await Promise.all([1, 2].map(() => s.post(`${status}/renew`).expect(303)));
    expect(await page(status)).toMatch(/Attempts left: 3 of 3.*ct-scan-verify=/s);
    expect(await page(status)).not.toContain(challenge);
    expect(await check(s, status, [`ct-scan-verify=${challenge}`])).toBe(true);
  });

  test('fresh challenges run out, and none follows Stop or expiry', async () => {
    const [spent, stopped, late] = [
      await givenConfirmed(s),
      await givenConfirmed(s),
      await givenConfirmed(s),
    ];
    for (const { status } of [spent, stopped, late]) await miss(status, 3);
    await s.post(`${spent.status}/renew`).expect(303);
    await miss(spent.status, 3);
    expect((await s.post(`${spent.status}/renew`).expect(409)).text).toContain(
      'No attempts are left',
    );
    await s.post(stopped.stop).expect(200);
    await s.post(`${stopped.status}/renew`).expect(409);
    s.advance(61 * DAY);
    await s.post(`${late.status}/renew`).expect(409);
  });

  test('a lost result frees the check, and blocks the request if it was the last', async () => {
    const { id, status } = await givenConfirmed(s);
    await miss(status, 2);
    await claimCheck(s, status);
    s.advance(121 * SECOND);
    await s.post(status, { method: 'dns_txt' }).expect(303);
    const { task } = (await call(s, 'control/claim')).body;
    await call(s, 'admit', {
      id,
      lease: task.lease,
      scope_hash: task.scope_hash,
      kind: 'control',
    }).expect(200);
    s.advance(121 * SECOND);
    await sweepAllTimers(s.ctx);
    await s.post(status, { method: 'dns_txt' }).expect(409);
    expect((await s.row(id)).state).toBe('blocked');
  });

  test('strangers can send a domain only a few file checks, and its owner can still use DNS', async () => {
    for (const expected of [303, 303, 429]) {
      await s.post((await givenConfirmed(s)).status, { method: 'https_file' }).expect(expected);
    }
    await s.post((await givenConfirmed(s)).status, { method: 'dns_txt' }).expect(303);
    await s
      .post((await givenConfirmed(s, { website: 'example.net' })).status, { method: 'https_file' })
      .expect(303);
  });

  test('an authority review needs a confirmed request, evidence, and no check in flight', async () => {
    const review = (id, length) =>
      withRequest(s.ctx, id, (request) =>
        reviewAuthority(request, { evidence: 'é'.repeat(length), reviewer: 'tester' }),
      );
    await expect(review((await givenSigned(s)).id, 20)).rejects.toMatchObject({
      reason: 'not_awaiting_control',
    });
    const { id } = await givenChecking(s);
    await expect(review(id, 19)).rejects.toMatchObject({ reason: 'evidence_invalid' });
    await expect(review(id, 1001)).rejects.toMatchObject({ reason: 'evidence_invalid' });
    await expect(review(id, 20)).rejects.toMatchObject({ reason: 'check_in_flight' });
    s.advance(121 * SECOND);
    await review(id, 1000);
    const row = await s.row(id);
    expect(row).toMatchObject({ state: 'queued', control_method: 'manual_review' });
    expect(JSON.parse(row.control_evidence!)).toMatchObject({
      reviewer: 'tester',
      valid_until: new Date(row.expires_at).toISOString(),
    });
  });
});
