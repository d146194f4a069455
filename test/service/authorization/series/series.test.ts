import { sha256 } from '../../../../plugin/contract/hashing';
import { DAY, HOUR, MINUTE } from '../../../../runtime/time';
import { reviewAuthority } from '../../../../service/results/review/authority-review';
import { targetSummary } from '../../../../plugin/contract/profiles';
import { releaseReport } from '../../../../service/results/review/release';
import { revokeRequest } from '../../../../service/authorization/requests/cancel';
import { stopSite } from '../../../../service/authorization/requests/stop';
import { sweepAllTimers } from '../../../../service/authorization/requests/timers';
import { withRequest } from '../../../../service/authorization/requests/with-request';
import { advanceSeries } from '../../../../service/authorization/series/scheduler';
import { nextSlot } from '../../../../service/authorization/series/slots';
import { isSignable, lastDayAfter } from '../../../../service/authorization/series/term';
import { onEachDatabase } from '../../../support/databases';
import { givenConfirmed, givenQueued, someDetails } from '../../../support/given';
import {
  admit,
  claimJob,
  claimLook,
  givenSeries,
  look,
  nextRun,
  scan,
  series,
  STANDING_SETTINGS,
  startScan,
} from '../../../support/series';
import { TestService } from '../../../support/service';

test('the standing Target Summary has not been reworded', () => {
  const details = {
    target: 'https://example.com/',
    name: 'Site Owner',
    email: 'owner@example.com',
  };
  const term = { frequency: 'weekly', endsOn: '2027-12-31' } as const;
  const text = targetSummary({ ...details, term }, 'passive-site-v1');
  expect(text).toMatch(/one check a week[^]*ends with 2027-12-31/);
  expect(sha256(text)).toBe('399e5c7f6d9af76652082e78ed165103a6cabab403c9c1a7fd19cba7e533cb73');
});

test.each([
  ['2027-01-01', 12, '2027-12-31'],
  ['2027-01-31', 1, '2027-02-28'],
  ['2028-02-29', 12, '2029-02-28'],
  ['2027-11-15', 3, '2028-02-14'],
])('a term from %s of %i months ends with %s', (from, months, last) => {
  expect(lastDayAfter(Date.parse(`${from}T23:59Z`), months)).toBe(last);
});

test.each([
  ['2027-12-31', true],
  ['2028-01-01', false],
  ['2027-01-02', true],
  ['2027-01-01', false],
  ['2027-02-30', false],
])('on 1 January 2027, an end on %s can be signed: %s', (endsOn, can) => {
  expect(isSignable({ frequency: 'daily', endsOn }, Date.parse('2027-01-01T12:00Z'))).toBe(can);
});

test('slots fill the day evenly, keep their time, and never crowd a late run', () => {
  const noon = Date.parse('2027-01-01T12:00Z');
  const hours = new Array(24).fill(0);
  for (let id = 1; id <= 150; id += 1) {
    const slot = nextSlot(id, noon, 7);
    hours[new Date(slot).getUTCHours()] += 1;
    expect(nextSlot(id, slot + 3 * HOUR, 7)).toBe(slot + 7 * DAY);
    expect(nextSlot(id, slot + MINUTE, 1)).toBe(slot + DAY);
    expect(nextSlot(id, slot - MINUTE, 1)).toBe(slot - MINUTE + 20 * HOUR);
  }
  expect([Math.min(...hours) >= 5, Math.max(...hours) <= 8]).toEqual([true, true]);
});

test('the form offers regular checks only where the agency does', async () => {
  const s = await TestService.start({ profile: 'passive-site-v1' });
  expect((await s.http.get('/')).text).not.toContain('name="repeat"');
  const { text } = await s.post('/', someDetails({ repeat: 'daily', months: '12' })).expect(422);
  expect(text).toContain('cannot offer regular checks');
});

onEachDatabase((database) => {
  let s: TestService;
  beforeEach(async () => {
    s = await TestService.start({
      ...(await database()),
      ...STANDING_SETTINGS,
      global_daily_limit: 2,
    });
  });
  const page = async (path) => (await s.http.get(path)).text;
  const mailed = async (pattern) =>
    (await s.mails()).filter(({ subject }) => pattern.test(subject));
  const runsOf = (id) => s.db('requests').where({ series_id: id }).orderBy('id');
  const isIdle = async () => (await claimLook(s)) === null && (await claimJob(s)) === null;
  const review = (id) =>
    withRequest(s.ctx, id, (request) =>
      reviewAuthority(request, {
        evidence: 'The registrar’s invoice names them.',
        reviewer: 'tester',
      }),
    );

  test('a run that is made as the series ends dates from before the end, and gets no look', async () => {
    const { id } = await givenSeries(s);
    const { ends_at } = await series(s, id);
    s.advance(ends_at - s.now() - MINUTE);
    // The end comes between the scheduler's decision and the run's first event.
    const passEnd = ({ sql }) => /^insert into .requests. /.test(sql) && s.advance(2 * MINUTE);
    s.ctx.db.on('query', passEnd);
    await advanceSeries(s.ctx);
    expect((await series(s, id)).runs).toBe(2);
    s.ctx.db.off('query', passEnd);

    expect(s.now()).toBeGreaterThan(ends_at);
    const [made] = await s.ctx.db('events').where({ kind: 'run_scheduled' });
    expect(made.at).toBeLessThan(ends_at);
    expect(await claimLook(s)).toBeNull();
  });

  test('each run looks for the proof, has its own budget, and waits for no reviewer', async () => {
    const { id, proof, status } = await givenSeries(s);
    const mailsBefore = (await s.mails()).length;
    const run = await nextRun(s, id);
    expect(await claimJob(s)).toBeNull();
    await look(s, proof);
    await scan(s);
    expect(await runsOf(id)).toMatchObject([
      { id, stage: 'review', http_admitted: 1 },
      { id: run, stage: 'routine', http_admitted: 1, previous_id: id, reply_by: null },
    ]);
    expect(await s.db('acceptances')).toHaveLength(1);
    expect(await s.mails()).toHaveLength(mailsBefore);
    expect(await page(status)).toMatch(/Every week[^]*Next check[^]*Stop checking site-/);

    await releaseReport(s.ctx, run, { reviewer: 'tester' });
    await s.http.get(`${await s.mailedLink('status')}/report`).expect(200);
  });

  test('after an outage there is one run, however many nodes ask; an uncertain one is not repeated', async () => {
    const { id, proof } = await givenSeries(s, { repeat: 'daily' });
    s.advance(10 * DAY);
    await Promise.all([1, 2, 3, 4].map(() => advanceSeries(s.ctx)));
    // No worker comes for days more.
    s.advance(3 * DAY);
    await advanceSeries(s.ctx);
    expect(await runsOf(id)).toHaveLength(2);
    await look(s, proof);
    const job = await startScan(s);
    s.advance(19 * HOUR);
    await sweepAllTimers(s.ctx);
    await advanceSeries(s.ctx);
    expect((await s.row(job.id)).state).toBe('failed_unknown');
    expect(await isIdle()).toBe(true);
    expect(await nextRun(s, id)).toBeGreaterThan(job.id);
  });

  test('a proof that was seen long before a worker came is looked at again', async () => {
    const { id, proof } = await givenSeries(s);
    const run = await nextRun(s, id);
    await look(s, proof);
    s.advance(HOUR + MINUTE);
    expect(await claimJob(s)).toBeNull();
    expect((await s.row(run)).error_code).toBe('proof_stale');
    await advanceSeries(s.ctx);
    expect((await claimLook(s)).id).toBeGreaterThan(run);
  });

  test('a failing resolver skips a run; a vanished record pauses the series until it is back', async () => {
    const { id, proof, status } = await givenSeries(s);
    const unchecked = await nextRun(s, id);
    for (let looks = 0; looks < 3; looks += 1) {
      await look(s, { reason: 'dns_failure' });
      s.advance(10 * MINUTE);
    }
    expect((await s.row(unchecked)).error_code).toBe('proof_unchecked');
    expect((await series(s, id)).proof_lost_at).toBeNull();
    expect((await series(s, id)).next_run_at).toBeLessThan(s.now() + DAY);

    for (const seen of [{ reason: 'no_record' }, ['ct-scan-verify=another-owner']]) {
      const run = await nextRun(s, id);
      await look(s, seen);
      expect((await s.row(run)).error_code).toBe('proof_vanished');
      expect(await isIdle()).toBe(true);
    }
    expect(await mailed(/paused/)).toHaveLength(1);
    expect(await page(status)).toContain(proof[0]);

    await nextRun(s, id);
    await look(s, proof);
    await scan(s);
    expect((await series(s, id)).proof_lost_at).toBeNull();
  });

  test('once its file is gone, a site gets no request until the customer asks', async () => {
    const { id, proof, status } = await givenSeries(s, {}, 'https_file');
    await nextRun(s, id);
    expect((await look(s, { reason: 'file_missing' })).method).toBe('https_file');
    await nextRun(s, id);
    expect((await look(s, { reason: 'no_record' })).method).toBe('dns_txt');
    for (const click of [1, 2])
      await s.post(`${status}/look`, { method: 'https_file', click }).expect(303);
    expect((await look(s, proof)).method).toBe('https_file');
    await scan(s);
    await s.post(`${status}/look`, { method: 'https_file' }).expect(303);
    expect(await isIdle()).toBe(true);
    expect(await runsOf(id)).toHaveLength(4);
  });

  test('a further try proves the twin, and then each run needs the file on both', async () => {
    const { id, status, challenge, host } = await givenConfirmed(s, {
      repeat: 'weekly',
      months: '3',
    });
    await s.post(status, { method: 'https_file' });
    await look(s, [challenge]);
    await scan(s, 'redirect_other_host', `https://www.${host}`);
    await s.post(`${status}/retry`).expect(303);
    await s.post(status, { method: 'https_file' }).expect(303);
    await look(s, [challenge]);
    await scan(s);
    await nextRun(s, id);
    await s.post(`${status}/retry`).expect(409);
    expect((await look(s, [challenge])).host).toBe(host);
    expect(await claimJob(s)).toBeNull();
    expect((await look(s, [challenge])).host).toBe(`www.${host}`);
    expect((await scan(s)).hosts).toHaveLength(2);

    // The first file is as old as the wait for the second look.
    const late = await nextRun(s, id);
    await look(s, [challenge]);
    s.advance(DAY);
    await look(s, [challenge]);
    s.advance(MINUTE);
    expect(await claimJob(s)).toBeNull();
    expect((await s.row(late)).error_code).toBe('proof_stale');
  });

  test('an authority review stands in until it expires, and another ends the pause', async () => {
    const { id } = await givenQueued(s, { repeat: 'monthly', months: '12' });
    await scan(s);
    await nextRun(s, id);
    expect(await claimLook(s)).toBeNull();
    await scan(s);
    s.advance(32 * DAY);
    await nextRun(s, id);
    await look(s, { reason: 'no_record' });
    expect(await isIdle()).toBe(true);
    await review(id);
    await scan(s);
    expect(await series(s, id)).toMatchObject({
      proof_lost_at: null,
      proof_method: 'manual_review',
    });
  });

  test('runs spend no daily quota, and wait behind new customers', async () => {
    const first = await givenSeries(s);
    const run = await nextRun(s, first.id);
    await look(s, first.proof);
    const customers = [await givenQueued(s), await givenQueued(s), await givenQueued(s)];
    const order = [(await scan(s)).id, (await scan(s)).id, (await scan(s)).id];
    expect(order).toEqual([customers[0].id, customers[1].id, run]);
    expect(await claimJob(s)).toBeNull();
  });

  test('one-click unsubscribe ends the series and the run under way', async () => {
    const { id, proof } = await givenSeries(s);
    await nextRun(s, id);
    await look(s, proof);
    const job = await startScan(s);
    for (const { headers } of await s.mails()) {
      expect(headers.find(({ key }) => key === 'list-unsubscribe-post')?.value).toBe(
        'List-Unsubscribe=One-Click',
      );
    }
    const header = (await s.mails()).at(-1)!.headers.find(({ key }) => key === 'list-unsubscribe')!;
    const { pathname } = new URL(/^<(.+)>$/.exec(header.value)![1]);
    expect(await page(pathname)).toContain('Stop the regular checks of site-');
    await s.http.post(pathname).field('List-Unsubscribe', 'One-Click').expect(200);
    expect((await admit(s, job)).text).toContain('job_cancelled');
    s.advance(30 * DAY);
    await advanceSeries(s.ctx);
    expect(await runsOf(id)).toHaveLength(2);
  });

  test('Stop and the scheduler at the same moment leave no open run', async () => {
    const { id, email, host } = await givenSeries(s);
    s.advance(8 * DAY);
    await Promise.all([
      advanceSeries(s.ctx),
      s.db('series').then(() => stopSite(s.ctx, email, host)),
      advanceSeries(s.ctx),
    ]);
    expect((await runsOf(id)).filter(({ finished_at }) => finished_at === null)).toEqual([]);
    expect((await series(s, id)).end_reason).toBe('customer_stopped');
  });

  test.each([
    ['is stopped', () => ({ ended_at: s.now() })],
    ['is past its end', () => ({ ends_at: s.now() })],
    ['was lengthened', () => ({ ends_at: s.now() + 400 * DAY })],
    ['was made more frequent', () => ({ frequency: 'daily' })],
  ])('the admission itself refuses a run whose series %s', async (_name, changes) => {
    const { id, proof } = await givenSeries(s);
    await nextRun(s, id);
    await look(s, proof);
    const job = await startScan(s);
    await s.db('series').update(changes());
    expect((await admit(s, job)).text).toContain('authorization_revoked_or_expired');
  });

  test('a reminder comes once, and nothing runs past the end', async () => {
    const { id } = await givenSeries(s, { months: '1' });
    s.advance((await series(s, id)).ends_at - s.now() - 13 * DAY);
    await advanceSeries(s.ctx);
    await advanceSeries(s.ctx);
    expect(await mailed(/end on/)).toHaveLength(1);
    s.advance(13 * DAY);
    expect(await isIdle()).toBe(true);
    await advanceSeries(s.ctx);
    expect(await series(s, id)).toMatchObject({ end_reason: 'expired', due_at: null });
  });

  test('a renewal is a new signature on the same record, and the old Stop link ends it', async () => {
    const old = await givenSeries(s);
    s.ctx.config.offer_standing = false;
    const { website, name, email } = old;
    const renews = old.status.split('/').at(-1);
    expect(await page(`${old.status}/again`)).toContain('value="weekly" selected');
    const again = { website, name, email, repeat: 'daily', months: '6', renews };
    await s.post('/', { ...again, website: 'other.example.com' }).expect(422);
    const renewal = await givenConfirmed(s, again);
    expect((await series(s, old.id)).ended_at).toBeNull();
    await look(s, old.proof);
    expect(await series(s, old.id)).toMatchObject({
      end_reason: 'renewed',
      renewed_as: renewal.id,
    });
    await scan(s);
    await s.post(old.stop).expect(200);
    expect((await series(s, renewal.id)).end_reason).toBe('customer_stopped');
  });

  test('Check again finds the same contact’s proof afresh, until it is withdrawn', async () => {
    const first = await givenConfirmed(s);
    const proof = [`ct-scan-verify=${first.challenge}`];
    await s.post(first.status, { method: 'dns_txt' });
    await look(s, proof);
    await scan(s);
    await releaseReport(s.ctx, first.id, { reviewer: 'tester' });
    expect(await page(first.status)).toContain(`${first.status}/again`);
    expect(await page(`${first.status}/again`)).toContain(`value="${first.email}"`);

    const same = { website: first.website, email: first.email.toUpperCase() };
    expect((await givenConfirmed(s, { website: first.website })).challenge).not.toBe(
      first.challenge,
    );
    expect((await givenConfirmed(s, { email: first.email })).challenge).not.toBe(first.challenge);
    const second = await givenConfirmed(s, same);
    expect(await s.row(second.id)).toMatchObject({
      state: 'awaiting_control',
      previous_id: first.id,
    });
    await look(s, proof);
    expect((await s.row(second.id)).state).toBe('queued');

    await s.post(first.stop).expect(200);
    expect((await s.row(second.id)).state).toBe('cancelled');
    expect((await givenConfirmed(s, same)).challenge).not.toBe(first.challenge);
  });

  test('a voided proof serves no further try of an earlier check', async () => {
    const first = await givenConfirmed(s);
    await s.post(first.status, { method: 'dns_txt' });
    await look(s, [`ct-scan-verify=${first.challenge}`]);
    await scan(s);
    const second = await givenConfirmed(s, { website: first.website, email: first.email });
    await revokeRequest(s.ctx, second.id, 'tester');
    expect(await page(first.status)).not.toContain('/retry');
    await s.post(`${first.status}/retry`).expect(409);
    expect(await isIdle()).toBe(true);
  });

  test('an earlier signature that is proven late does not take over from a later one', async () => {
    const daily = await givenConfirmed(s, { repeat: 'daily', months: '12' });
    const { website, email } = daily;
    const monthly = await givenSeries(s, { website, email, repeat: 'monthly' });
    expect(await series(s, daily.id)).toMatchObject({
      end_reason: 'renewed',
      renewed_as: monthly.id,
    });
    s.advance(HOUR);
    expect(await isIdle()).toBe(true);
    await s.post(daily.stop).expect(200);
    expect((await series(s, monthly.id)).end_reason).toBe('customer_stopped');
  });

  test('revoking any run ends the series and voids its proof', async () => {
    const { id, proof, website, email, challenge } = await givenSeries(s);
    const run = await nextRun(s, id);
    await look(s, proof);
    await scan(s);
    await revokeRequest(s.ctx, run, 'tester');
    expect(await series(s, id)).toMatchObject({ end_reason: 'operator_revoked', due_at: null });
    expect((await givenConfirmed(s, { website, email })).challenge).not.toBe(challenge);
  });
});
