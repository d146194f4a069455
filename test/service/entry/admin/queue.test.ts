import { parse } from 'csv-parse/sync';
import { DAY } from '../../../../runtime/time';
import { sweepAllTimers } from '../../../../service/authorization/requests/timers';
import { signIn } from '../../../support/admin';
import { call } from '../../../support/basic-worker';
import { onEachDatabase } from '../../../support/databases';
import {
  check,
  givenCompleted,
  givenConfirmed,
  givenQueued,
  givenSigned,
} from '../../../support/given';
import { TestService } from '../../../support/service';

onEachDatabase((database) => {
  let s: TestService, admin;
  beforeEach(async () => {
    s = await TestService.start(await database());
    admin = await signIn(s);
  });

  /** Follows the cursor to the end, two at a time. */
  async function listed(query) {
    const ids = [];
    for (let cursor, pages = 0; pages < 20; pages += 1) {
      const { body } = await admin.get('/requests', { ...query, limit: 2, cursor }).expect(200);
      ids.push(...body.items.map(({ id }) => id));
      if (body.next_cursor === null) {
        expect(body.count).toBe(ids.length);
        return ids;
      }
      cursor = body.next_cursor;
    }
    throw new Error('The list never ended.');
  }

  test('lists sort, page without gaps or repeats, and search by prefix of site or contact', async () => {
    for (const [website, email] of [
      ['www.bakery.example.com', 'zed@example.org'],
      ['bakery.example.com', 'Bakery@example.org'],
      ['alpha.example.com', 'baker@example.org'],
      ['bücher.example.com', 'a_b@example.org'],
      ['bakery.example.com', 'axb@example.org'],
    ]) {
      await givenSigned(s, { website, email });
    }
    await s.db('requests').update({ created_at: 1e12 });
    expect(await listed({})).toEqual([5, 4, 3, 2, 1]);
    expect(await listed({ order: 'asc' })).toEqual([1, 2, 3, 4, 5]);
    expect(await listed({ sort: 'site' })).toEqual([3, 1, 2, 5, 4]);
    expect(await listed({ sort: 'contact', order: 'desc' })).toEqual([1, 2, 3, 5, 4]);
    for (const [search, ids] of [
      [' BAKE', [1, 2, 5, 3]],
      ['https://www.Bakery.example.com/shop', [1, 2, 5]],
      ['bakery@', [2]],
      ['bücher', [4]],
      ['a_', [4]],
      ['#3', [3]],
      ["%' or 1=1 --", []],
    ]) {
      expect([search, await listed({ search })]).toEqual([search, ids]);
    }
    await admin.get('/requests', { cursor: 'nonsense' }).expect(422);
  });

  test('tabs, filters and the overview follow each request', async () => {
    const [confirming, proof, ended] = [
      await givenSigned(s),
      await givenConfirmed(s),
      await givenConfirmed(s),
    ];
    await check(s, proof.status, []);
    await s.post(ended.stop);
    const [review, reported] = [await givenCompleted(s), await givenCompleted(s)];
    const scanning = await givenQueued(s);
    await admin.post(`/requests/${reported.id}/report`).expect(200);

    const byStage = { confirming, proof, scanning, review, reported, ended };
    for (const [stage, { id }] of Object.entries(byStage))
      expect(await listed({ stage })).toEqual([id]);
    expect((await admin.get('/request-counts')).body).toMatchObject({ all: 6, review: 1 });
    expect(await listed({ verdict: 'potentially_affected' })).toEqual([reported.id, review.id]);
    expect(await listed({ state: 'completed', stage: 'review' })).toEqual([review.id]);
    expect(await listed({ created_before: '2020-01-01T00:00:00+01:00' })).toEqual([]);

    const { body } = await admin.get('/overview');
    expect(body).toMatchObject({
      awaiting_review: { count: 1, items: [{ id: review.id }] },
      stuck_at_proof: { count: 1, items: [{ id: proof.id, last_miss: 'no_record' }] },
      queue: { count: 1, oldest_at: expect.any(String) },
      workers: [{ name: expect.stringMatching(/^key /) }],
    });
    const total = (step) => body.days.reduce((sum, day) => sum + day[step], 0);
    expect(['signed', 'confirmed', 'proven', 'scanned', 'reported'].map(total)).toEqual([
      6, 5, 3, 2, 1,
    ]);
  });

  test('stuck at the proof means a day old or a missed check, counted once and oldest first', async () => {
    const [old, oldAndMissed] = [await givenConfirmed(s), await givenConfirmed(s)];
    await check(s, oldAndMissed.status, []);
    s.advance(DAY + 1000);
    await givenConfirmed(s);
    const missed = await givenConfirmed(s);
    await check(s, missed.status, []);

    const { count, items } = (await admin.get('/overview')).body.stuck_at_proof;
    expect(items.map(({ id }) => id)).toEqual([old.id, oldAndMissed.id, missed.id]);
    expect(count).toBe(3);
  });

  test('a blocked request leaves the list when it can no longer be reopened', async () => {
    const { id, status } = await givenConfirmed(s);
    for (let n = 0; n < 3; n += 1) {
      await check(s, status, []);
      s.advance(60_000);
    }
    expect(await listed({ stage: 'proof' })).toEqual([id]);
    s.advance(60 * DAY);
    await sweepAllTimers(s.ctx);
    await s.post(status, { method: 'dns_txt' });
    expect(await s.row(id)).toMatchObject({ state: 'blocked', stage: 'ended', deadline_at: null });
  });

  test('failed mail shows until it is sent again', async () => {
    const { id } = await givenSigned(s);
    await s.mails();
    await s.db('outbox').update({ state: 'failed', fault: '550 no' });
    expect((await admin.get('/overview')).body.failed_mail).toMatchObject({
      count: 1,
      items: [{ id, fault: '550 no' }],
    });
    await admin.post(`/requests/${id}/resend`).expect(200);
    expect((await admin.get('/overview')).body.failed_mail.count).toBe(0);
  });

  test('a request offers only what its state allows', async () => {
    const actions = async ({ id }) => (await admin.get(`/requests/${id}`)).body.actions;
    const common = ['resendLink', 'revokeRequest'];
    expect(await actions(await givenConfirmed(s))).toEqual([
      'authorizeRequest',
      ...common,
      'placeHold',
    ]);
    const done = await givenCompleted(s);
    expect(await actions(done)).toEqual([
      ...common,
      'previewReport',
      'saveReview',
      'assignReview',
      'sendReport',
      'placeHold',
    ]);
    await admin.post(`/requests/${done.id}/report`, { notes: '' }).expect(200);
    await s.mails();
    expect(await actions(done)).toEqual([
      ...common,
      'previewReport',
      'correctReport',
      'resendReport',
      'recordDelivery',
      'placeHold',
    ]);
    await admin.post(`/requests/${done.id}/report/delivered`).expect(200);
    await admin.post(`/requests/${done.id}/revoke`).expect(200);
    expect(await actions(done)).toEqual(['placeHold']);
  });

  test('an action from a stale screen is refused with the reason', async () => {
    const [{ id }, other] = [await givenCompleted(s), await givenConfirmed(s)];
    const before = await s.snapshot();
    for (const action of ['revoke', 'resend', 'report', 'report/delivered', 'authorize']) {
      const body = {
        expected_state: 'queued',
        ...(action === 'authorize' && { evidence: 'x'.repeat(20) }),
      };
      expect((await admin.post(`/requests/${id}/${action}`, body).expect(409)).body).toEqual({
        code: 'stale',
        message: expect.stringContaining('from “queued” to “completed”'),
      });
    }
    expect(await s.snapshot()).toBe(before);
    const requests = [
      { id, expected_state: 'queued' },
      { id: other.id, expected_state: 'awaiting_control' },
      { id: 99 },
    ];
    expect((await admin.post('/revocations', { requests })).body).toMatchObject({
      revoked: [other.id],
      refused: [
        { id, code: 'stale' },
        { id: 99, code: 'request_not_found' },
      ],
    });
  });

  test('the kill switch stops workers and intake', async () => {
    await admin.post('/pause', { paused: true }).expect(200);
    await call(s, 'claim').expect(503);
    expect((await admin.get('/overview')).body.paused).toBe(true);
  });

  test('an export holds what matches, and no formula', async () => {
    await givenSigned(s, { name: '=HYPERLINK("x");=1+1, Zoë', email: '-owner@example.org' });
    await givenConfirmed(s);
    const { text, headers } = await admin.get('/requests.csv', { stage: 'confirming' }).expect(200);
    expect([text[0], headers['content-disposition']]).toEqual([
      '\ufeff',
      'attachment; filename=requests.csv',
    ]);
    expect(parse(text, { bom: true, columns: true })).toMatchObject([
      { id: '1', contact_name: `'=HYPERLINK("x");=1+1, Zoë`, contact_email: "'-owner@example.org" },
    ]);
  });
});

test('counts stop just past 10,000, and an export at 50,000', async () => {
  const s = await TestService.start();
  const admin = await signIn(s);
  await givenSigned(s);
  const copied = Object.keys(await s.row(1)).filter(
    (column) => !['id', 'identity', 'intake_key'].includes(column),
  );
  const add = (from, to) =>
    s.db.raw(
      `with recursive n(i) as (select ? union all select i + 1 from n where i < ?)
       insert into requests (identity, intake_key, ${copied}) select i, i, ${copied} from n, requests where id = 1`,
      [from, to],
    );
  await add(2, 50_000);
  expect((await admin.get('/request-counts')).body).toMatchObject({
    all: 10_001,
    confirming: 10_001,
    proof: 0,
  });
  expect((await admin.get('/requests')).body.count).toBe(10_001);
  expect((await admin.get('/requests.csv').expect(200)).text.trimEnd().split('\r\n')).toHaveLength(
    50_001,
  );
  await add(50_001, 50_001);
  expect((await admin.get('/requests.csv').expect(409)).body.code).toBe('too_many_rows');
});
