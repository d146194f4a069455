import fc from 'fast-check';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { answerSignature, parseKey, signCall } from '../../../../plugin/contract/signing';
import { WORKER_ROUTES } from '../../../../plugin/contract/worker-routes';
import { MINUTE } from '../../../../runtime/time';
import { writeFact } from '../../../../service/platform/db/installation';
import { setPaused } from '../../../../service/authorization/queue/kill-switch';
import { call, callExtended, said } from '../../../support/basic-worker';
import { onEachDatabase } from '../../../support/databases';
import { givenRunning } from '../../../support/given';
import { TestService } from '../../../support/service';

const ROUTES = Object.keys(WORKER_ROUTES);

onEachDatabase((database) => {
  let s: TestService;
  beforeEach(async () => {
    s = await TestService.start(await database());
  });

  async function expectEverywhere(service, value, overrides, status, error) {
    for (const route of ROUTES) {
      expect([route, ...(await said(call(service, route, value, overrides)))]).toEqual([
        route,
        status,
        { error },
      ]);
    }
  }

  test('both prefixes answer', async () => {
    for (const prefix of ['/wp-json/ct-scan/v1', '/ct-scan/v1']) {
      expect(await said(call(s, 'claim', {}, { prefix }))).toEqual([200, { job: null }]);
      expect(await said(call(s, 'control/claim', {}, { prefix }))).toEqual([200, { task: null }]);
    }
  });

  test('a paused, disabled or outdated service refuses before anything else', async () => {
    const tooLarge = 'x'.repeat(70_000);
    await setPaused(s.ctx, true);
    await expectEverywhere(s, tooLarge, { key: 'wrong' }, 503, 'ct_scan_disabled');
    await setPaused(s.ctx, false);
    await expectEverywhere(
      await s.sibling({ CT_SCAN_ENABLED: 'false' }),
      {},
      {},
      503,
      'ct_scan_disabled',
    );
    await call(s, 'claim').expect(200);
    await writeFact(s.db, 'schema', '999');
    await expectEverywhere(s, {}, {}, 503, 'ct_scan_disabled');
  });

  test('65536 bytes pass, and one more is refused before the signature is looked at', async () => {
    await call(s, 'claim', '{}'.padEnd(65_536)).expect(200);
    await expectEverywhere(s, '{}'.padEnd(65_537), { key: 'wrong' }, 413, 'ct_scan_body_too_large');
  });

  test('a wrong, stale or malformed signature is refused', async () => {
    s.stopClock();
    const seconds = (offset) => String(Math.floor(s.now() / 1000) + offset);
    for (const overrides of [
      { key: 'k'.repeat(64) },
      { timestamp: seconds(-302) },
      { timestamp: seconds(330) },
      { timestamp: `0${seconds(0)}` },
      { nonce: 'abc' },
      { headers: { 'X-CT-Signature': 'zz' } },
      { headers: { 'X-CT-Protocol': '2' } },
    ]) {
      await expectEverywhere(s, 'not json', overrides, 401, 'ct_scan_auth_invalid');
    }
    await call(s, 'claim', {}, { timestamp: seconds(-295) }).expect(200);
    await call(s, 'claim', {}, { timestamp: seconds(295) }).expect(200);
  });

  test('a nonce works once, in either case, on any node, and is kept past its signature', async () => {
    const nonce = 'AB'.repeat(16);
    await call(s, 'claim', {}, { nonce }).expect(200);
    s.advance(11 * MINUTE);
    await s.service.tasks.run('spent rows');
    await expectEverywhere(
      await s.sibling(),
      'not json',
      { nonce: nonce.toLowerCase() },
      409,
      'ct_scan_replay',
    );
    s.advance(10 * MINUTE);
    await s.service.tasks.run('spent rows');
    expect(await s.db('nonces')).toEqual([]);
  });

  test('a malformed body is refused and changes nothing', async () => {
    const { ref } = await givenRunning(s);
    const before = await s.snapshot();
    const deep = '['.repeat(30_000) + ']'.repeat(30_000);
    for (const body of [
      '',
      '{',
      '[]',
      'null',
      deep,
      Buffer.from([0x7b, 0xff, 0x7d]),
      { ...ref, extra: 1 },
    ]) {
      await expectEverywhere(s, body, {}, 400, 'request_invalid');
    }
    for (const change of [
      { id: '1' },
      { id: 0 },
      { id: 1.5 },
      { lease: 'A'.repeat(64) },
      { kind: 'ftp' },
      { host: 'a.b' },
    ]) {
      const answer = call(s, 'admit', { ...ref, kind: 'http', ...change });
      expect(await said(answer)).toEqual([400, { error: 'request_invalid' }]);
    }
    expect(await s.snapshot()).toBe(before);
  });

  test('no value in any field causes a fault or a change', async () => {
    const { ref } = await givenRunning(s);
    const bodies = {
      start: ref,
      admit: { ...ref, kind: 'probe' },
      result: {
        ...ref,
        outcome: 'completed',
        result: {},
        error: '',
        checker_revision: 'a'.repeat(40),
      },
      'control/result': { ...ref, method: 'dns_txt', outcome: 'observed', observed: ['a'] },
    };
    const fields = Object.entries(bodies).flatMap(([route, body]) =>
      Object.keys(body).map((field) => [route, field]),
    );
    const before = await s.snapshot();
    const values = fc.oneof(
      fc.jsonValue(),
      fc.maxSafeInteger().filter((id) => id !== ref.id),
    );
    await fc.assert(
      fc.asyncProperty(fc.constantFrom(...fields), values, async ([route, field], value) => {
        const { status } = await call(s, route, { ...bodies[route], [field]: value });
        expect(Math.floor(status / 100)).toBe(4);
      }),
      { seed: 7, numRuns: 150 },
    );
    expect(await s.snapshot()).toBe(before);
  });

  test('other methods and routes are refused', async () => {
    expect(await said(s.http.get('/ct-scan/v1/claim'))).toEqual([
      405,
      { error: 'method_not_allowed' },
    ]);
    expect(await said(call(s, 'nothing'))).toEqual([404, { error: 'route_not_found' }]);
  });

  test('a row that stays locked gives queue_busy', async () => {
    const { id, ref } = await givenRunning(s);
    const other = await s.sibling();
    const holder = await other.db.transaction();
    await holder('requests').where({ id }).update({ not_before: 1 });
    const answer = await said(call(s, 'admit', { ...ref, kind: 'http' }));
    await holder.rollback();
    expect(answer).toEqual([503, { ok: false, reason: 'queue_busy' }]);
    expect((await s.row(id)).http_admitted).toBe(0);
  });

  test('several keys are valid at once', async () => {
    const next = 'n'.repeat(40);
    writeFileSync(join(s.home, 'keys/worker.next.key'), next);
    const restarted = await s.sibling();
    await call(restarted, 'claim').expect(200);
    await call(restarted, 'claim', {}, { key: next }).expect(200);
    const { headers } = signCall(parseKey(next)!, 'claim', '{}', s.now());
    await restarted.http.post('/ct-scan/v1/claim').set(headers).send('{}').expect(200);
  });

  test('extended answers are signed, the kill switch included, and basic ones are not', async () => {
    const key = parseKey(s.workerKey)!;
    expect((await call(s, 'claim')).headers).not.toHaveProperty('x-ct-answer-signature');
    for (const status of [200, 503]) {
      await setPaused(s.ctx, status === 503);
      const pending = callExtended(s, 'claim');
      const { headers, text } = await pending.expect(status);
      expect(headers['x-ct-answer-signature']).toBe(
        answerSignature(key, pending.get('x-ct-nonce'), status, text),
      );
    }
  });
});
