import { readFileSync } from 'node:fs';
import { parse } from 'yaml';
import { DAY, HOUR, MINUTE } from '../../../../runtime/time';
import { writeFact } from '../../../../service/platform/db/installation';
import { setPaused } from '../../../../service/authorization/queue/kill-switch';
import { setPendingAside } from '../../../../service/authorization/requests/set-aside';
import { Warnings, purgeWarnings } from '../../../../service/ops/monitoring/warnings';
import { call } from '../../../support/basic-worker';
import { onEachDatabase } from '../../../support/databases';
import { givenAdmitted, givenCompleted, givenQueued } from '../../../support/given';
import { TestService } from '../../../support/service';
import { startSmtp } from '../../../support/smtp';

const OPERATOR = { operator_email: 'operator@example.com' };
const TOKEN = 'a-token-for-prometheus';

onEachDatabase((database) => {
  test('the operator hears once of a silent worker and of reviews, however many nodes look', async () => {
    const s = await TestService.start({ ...OPERATOR, ...(await database()) });
    const nodes = [new Warnings(s.ctx), new Warnings(s.ctx), new Warnings(s.ctx)];
    let read = 0;
    async function newsAfter(ms) {
      s.advance(ms);
      await Promise.all(nodes.map((node) => node.sendDue()));
      const mails = (await s.mails()).filter(({ to }) => to[0].address === OPERATOR.operator_email);
      return mails.slice(read, (read = mails.length)).map(({ subject }) => subject.slice(9));
    }

    await setPaused(s.ctx, true);
    expect([await newsAfter(0), await newsAfter(HOUR)]).toEqual([[], []]);
    await setPaused(s.ctx, false);
    expect([await newsAfter(0), await newsAfter(9 * MINUTE)]).toEqual([[], []]);
    expect(await newsAfter(MINUTE)).toEqual(['no worker has been seen for ten minutes']);
    expect(await newsAfter(2 * HOUR)).toEqual([]);

    await givenCompleted(s);
    expect((await newsAfter(0)).sort()).toEqual(['1 review is waiting', 'a worker is back']);
    await givenCompleted(s);
    expect(await newsAfter(MINUTE)).toEqual([]);
    const withWorker = async (ms) => {
      s.advance(ms);
      await call(s, 'claim').expect(200);
      return newsAfter(0);
    };
    expect(await withWorker(HOUR)).toEqual(['2 reviews are waiting']);
    expect(await withWorker(2 * HOUR)).toEqual([]);
    expect(await withWorker(DAY)).toEqual(['2 reviews are waiting']);
  });

  test('metrics need their token, and hold every series that an alert rule reads', async () => {
    const s = await TestService.start({ metrics_token: TOKEN, ...(await database()) });
    s.stopClock();
    await givenCompleted(s);
    const { ref } = await givenAdmitted(s);
    await call(s, 'admit', { ...ref, lease: 'f'.repeat(ref.lease.length), kind: 'http' }).expect(
      410,
    );
    const headers = { 'x-ct-worker': 'box:1', 'x-ct-quarantined': '3' };
    await call(s, 'control/claim', {}, { headers }).expect(200);
    await givenQueued(s);
    s.advance(MINUTE);

    await s.http.get('/metrics').auth('wrong', { type: 'bearer' }).expect(401);
    const { text } = await s.http.get('/metrics').auth(TOKEN, { type: 'bearer' }).expect(200);
    expect(text.split('\n')).toEqual(
      expect.arrayContaining([
        'ct_scan_admissions_total{kind="http",outcome="ok"} 2',
        expect.stringMatching(/^ct_scan_admissions_total\{kind="http",outcome="lease\w+"\} 1$/),
        'ct_scan_scan_duration_seconds_count{outcome="completed"} 1',
        'ct_scan_requests{state="queued"} 1',
        expect.stringMatching(/^ct_scan_queue_age_seconds 6\d\b/),
        'ct_scan_reviews_waiting 1',
        'ct_scan_quarantined_receipts 3',
      ]),
    );
    const rules = parse(readFileSync('deployment/alerts.yml', 'utf8')).groups[0].rules;
    const read = rules.flatMap(({ expr }) => expr.match(/(?<!")ct_scan_\w+/g) ?? []);
    expect(read.length).toBeGreaterThan(10);
    expect(read.filter((name) => !text.includes(`\n${name}`))).toEqual([]);
  });
});

/** A service whose first warning about the worker has met a busy mail server. */
async function givenWarningPutOff() {
  const smtp = Object.assign(await startSmtp(), { script: 'busy' });
  const s = await TestService.start({ ...OPERATOR, smtp_url: smtp.url });
  const warnings = new Warnings(s.ctx);
  async function statesAfter(ms) {
    s.advance(ms);
    await warnings.sendDue();
    await s.service.tasks.run('mail');
    return s.db('outbox').orderBy('id').pluck('state');
  }
  await statesAfter(0);
  expect(await statesAfter(10 * MINUTE)).toEqual(['pending']);
  return { s, smtp, statesAfter };
}

test('a warning that the server puts off is tried again, and no second one queues behind it', async () => {
  const { s, smtp, statesAfter } = await givenWarningPutOff();
  expect(await statesAfter(2 * DAY)).toEqual(['pending']);
  smtp.script = 'accept';
  expect([await statesAfter(HOUR), await statesAfter(HOUR)]).toEqual([['accepted'], ['accepted']]);
  expect(smtp.received).toHaveLength(1);

  await purgeWarnings(s.db, s.now() + 29 * DAY);
  expect(await s.db('outbox')).toHaveLength(1);
  await purgeWarnings(s.db, s.now() + 30 * DAY);
  expect(await s.db('outbox')).toEqual([]);
});

test('an outage that ends before its warning could leave is not told, and neither is its end', async () => {
  const { s, smtp, statesAfter } = await givenWarningPutOff();
  s.advance(1000);
  await call(s, 'claim').expect(200);
  smtp.script = 'accept';
  expect([await statesAfter(MINUTE), await statesAfter(MINUTE)]).toEqual([
    ['skipped'],
    ['skipped'],
  ]);
  expect(smtp.received).toEqual([]);
});

test('"a worker is back" is dropped if the worker is gone again before it could leave', async () => {
  const { s, smtp, statesAfter } = await givenWarningPutOff();
  smtp.script = 'accept';
  await statesAfter(MINUTE);
  s.advance(1000);
  await call(s, 'claim').expect(200);
  smtp.script = 'busy';
  expect(await statesAfter(0)).toEqual(['accepted', 'pending']);
  smtp.script = 'accept';
  await statesAfter(10 * MINUTE);
  expect(await statesAfter(MINUTE)).toEqual(['accepted', 'skipped']);

  await call(s, 'claim').expect(200);
  expect(await statesAfter(0)).toEqual(['accepted', 'skipped', 'accepted']);
});

test('a warning that waits in a restored database still leaves', async () => {
  const { s, smtp, statesAfter } = await givenWarningPutOff();
  await setPendingAside(s.ctx);
  smtp.script = 'accept';
  expect(await statesAfter(MINUTE)).toEqual(['accepted']);
});

test('a paused node is ready; one on another schema or behind its journal is only alive', async () => {
  const s = await TestService.start();
  await s.http.get('/metrics').expect(404);
  await setPaused(s.ctx, true);
  await s.http.get('/readyz').expect(200);
  await writeFact(s.db, 'journal_awaits', 'f'.repeat(32));
  await s.http.get('/readyz').expect(503, { ok: false, obstacle: 'journal' });
  await writeFact(s.db, 'schema', '999');
  await s.http.get('/readyz').expect(503, { ok: false, obstacle: 'schema' });
  await s.http.get('/livez').expect(200);
});
