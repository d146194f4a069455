import { twinOf } from '../../../../core/target';
import { sha256 } from '../../../../plugin/contract/hashing';
import { DAY, HOUR, MINUTE, SECOND } from '../../../../runtime/time';
import { targetSummary } from '../../../../plugin/contract/profiles';
import { previewReport, releaseReport } from '../../../../service/results/review/release';
import { revokeRequest } from '../../../../service/authorization/requests/cancel';
import { withRequest } from '../../../../service/authorization/requests/with-request';
import { call, callExtended, failed, refOf } from '../../../support/basic-worker';
import { onEachDatabase } from '../../../support/databases';
import { givenConfirmed, givenQueued } from '../../../support/given';
import { TestService } from '../../../support/service';

test.each([
  ['example.com', 'www.example.com'],
  ['www.example.com', 'example.com'],
  ['shop.example.com', 'www.shop.example.com'],
  ['www.co.uk', null],
  ['www.github.io', null],
  ['github.io', null],
  ['www.bakery.github.io', 'bakery.github.io'],
])('the twin of %s is %s', (host, twin) => {
  expect(twinOf(host)).toBe(twin);
});

test('the Target Summary of passive-site-v1 has not been reworded', () => {
  const details = {
    target: 'https://www.example.com/',
    name: 'Site Owner',
    email: 'owner@example.com',
    twin: 'example.com',
  };
  expect(sha256(targetSummary(details, 'passive-site-v1'))).toBe(
    '5eadc6dc701a19cf8058493a9ad29b54209860af30c472cc1682ed2303515752',
  );
});

onEachDatabase((database) => {
  let s: TestService;
  beforeEach(async () => {
    s = await TestService.start({ ...(await database()), profile: 'passive-site-v1' });
  });
  const page = async (path) => (await s.http.get(path)).text;
  const subjects = async (pattern) =>
    (await s.mails()).filter(({ subject }) => pattern.test(subject));
  const claimCheck = async () => (await callExtended(s, 'control/claim')).body.task;

  async function finishCheck(task, observed) {
    const { host, method } = task;
    await callExtended(s, 'admit', { ...refOf(task), kind: 'control', host }).expect(200);
    const seen = {
      method,
      observed,
      outcome: observed.length > 0 ? 'observed' : 'not_found',
      obstacle: null,
    };
    return (await callExtended(s, 'control/result', { ...refOf(task), ...seen }).expect(200)).body
      .verified;
  }

  async function startScan() {
    s.advance(2 * SECOND);
    const { job } = (await callExtended(s, 'claim')).body;
    await callExtended(s, 'start', refOf(job)).expect(200);
    return job;
  }

  async function turnAway(reason = 'firewall_challenge', detail = 'Cloudflare') {
    const job = await startScan();
    await callExtended(s, 'result', {
      ...failed(refOf(job), reason),
      obstacle: { reason, detail },
    }).expect(200);
    return job;
  }

  const admitted = async (job, host) =>
    (await callExtended(s, 'admit', { ...refOf(job), kind: 'probe', host })).status === 200;

  test('a record at the bare name proves both twins, and a basic worker gets none of it', async () => {
    const { status, challenge } = await givenConfirmed(s, { website: 'www.example.com' });
    expect(await page(status)).toContain('>_ct-scan-challenge.example.com<');
    await s.post(status, { method: 'dns_txt' }).expect(303);
    expect((await call(s, 'control/claim')).body.task).toBeNull();
    const task = await claimCheck();
    expect(task.host).toBe('example.com');
    expect(await finishCheck(task, [`ct-scan-verify=${challenge}`])).toBe(true);
    expect((await call(s, 'claim')).body.job).toBeNull();
    const job = await startScan();
    expect(job).toMatchObject({
      profile: 'passive-site-v1',
      hosts: ['www.example.com', 'example.com'],
    });
    expect([await admitted(job, 'example.com'), await admitted(job, 'shop.example.com')]).toEqual([
      true,
      false,
    ]);
  });

  test('a customer can leave the twin out', async () => {
    const { id, status } = await givenConfirmed(s, {
      website: 'www.example.com',
      exact_host: 'yes',
    });
    expect((await s.row(id)).twin).toBeNull();
    expect(await page(status)).toContain('>_ct-scan-challenge-www.example.com<');
    await s.post(status, { file_on: 'example.com' }).expect(400);
  });

  test('a file proves only its own host; the other can be proven when the site leads there', async () => {
    const { status, challenge } = await givenConfirmed(s, { website: 'example.com' });
    await s.post(status, { method: 'https_file' }).expect(303);
    const task = await claimCheck();
    await callExtended(s, 'admit', {
      ...refOf(task),
      kind: 'control',
      host: 'www.example.com',
    }).expect(410);
    await finishCheck(task, [challenge]);
    const first = await startScan();
    expect([first.hosts, await admitted(first, 'www.example.com')]).toEqual([
      ['example.com'],
      false,
    ]);
    const obstacle = { reason: 'redirect_other_host', detail: 'https://www.example.com' };
    await callExtended(s, 'result', { ...failed(refOf(first), obstacle.reason), obstacle }).expect(
      200,
    );

    expect(await page(status)).toContain('Continue with www.example.com');
    await s.post(`${status}/retry`).expect(303);
    expect((await callExtended(s, 'claim')).body.job).toBeNull();
    expect((await page(status)).match(/Look for the file on [\w.]+/g)).toEqual([
      'Look for the file on www.example.com',
    ]);
    await s.post(status, { file_on: 'www.example.com' }).expect(303);
    await finishCheck(await claimCheck(), [challenge]);
    expect((await startScan()).hosts).toEqual(['example.com', 'www.example.com']);
  });

  test('we look by ourselves, less and less often for seven days, with two reminders and no attempt spent', async () => {
    const { id } = await givenConfirmed(s);
    const began = s.now();
    const looks = [];
    expect(await claimCheck()).toBeNull();
    for (
      let { look_at } = await s.row(id);
      look_at !== null && looks.length < 100;
      { look_at } = await s.row(id)
    ) {
      s.advance(look_at - s.now() + SECOND);
      const task = await claimCheck();
      expect(task.method).toBe('dns_txt');
      await finishCheck(task, []);
      await s.mails();
      looks.push(s.now() - began);
    }
    expect(looks.slice(0, 3).map((ms) => Math.round(ms / MINUTE))).toEqual([5, 10, 20]);
    expect(looks.at(-1)).toBeGreaterThan(7 * DAY - 7 * HOUR);
    expect(looks.at(-1)).toBeLessThan(7 * DAY);
    s.advance(30 * DAY);
    expect(await claimCheck()).toBeNull();
    expect(await s.row(id)).toMatchObject({
      state: 'awaiting_control',
      control_attempts: 0,
      control_hint: null,
    });
    expect(await subjects(/^One step left/)).toHaveLength(2);
  });

  test('a record that we find is announced by mail, and one with a mistake on the page', async () => {
    const { status, challenge } = await givenConfirmed(s);
    s.advance(6 * MINUTE);
    await finishCheck(await claimCheck(), [`"ct-scan-verify=${challenge}"`]);
    expect(await page(status)).toMatch(/Quotation marks.*Attempts left: 3 of 3/s);
    s.advance(HOUR);
    expect(await finishCheck(await claimCheck(), [`ct-scan-verify=${challenge}`])).toBe(true);
    expect(await subjects(/^We found your DNS record/)).toHaveLength(1);
    s.advance(6 * DAY);
    await withRequest(s.ctx, 1, async () => undefined);
    expect(await subjects(/^One step left/)).toEqual([]);
  });

  test('three early attempts block the request, but not the week of looks', async () => {
    const { id, status, challenge } = await givenConfirmed(s);
    for (let n = 0; n < 3; n += 1) {
      await s.post(status, { method: 'dns_txt' }).expect(303);
      await finishCheck(await claimCheck(), []);
      s.advance(MINUTE);
    }
    expect(await page(status)).toContain('We keep looking for it');
    s.advance(HOUR);
    await finishCheck(await claimCheck(), []);
    s.advance(2 * HOUR);
    await claimCheck();
    s.advance(5 * HOUR);
    expect(await s.row(id)).toMatchObject({ state: 'blocked', control_attempts: 3 });
    await withRequest(s.ctx, id, async () => undefined);
    expect(await finishCheck(await claimCheck(), [`ct-scan-verify=${challenge}`])).toBe(true);
    expect(await s.row(id)).toMatchObject({ state: 'queued', error_code: null, look_at: null });
  });

  test('twins share the daily quota of a host', async () => {
    await givenQueued(s, { website: 'example.com' });
    await turnAway();
    await givenQueued(s, { website: 'www.example.com' });
    expect((await callExtended(s, 'claim')).body.job).toBeNull();
  });

  test('another try takes no report away, and its own lists the earlier requests', async () => {
    const { id, status, challenge, host } = await givenConfirmed(s);
    await s.post(status, { method: 'https_file' }).expect(303);
    await finishCheck(await claimCheck(), [challenge]);
    await turnAway();
    await releaseReport(s.ctx, id, { reviewer: 'tester' });
    await s.post(`${status}/retry`).expect(303);
    expect(await page(status)).toContain('The report of your earlier try');
    await s.http.get(`${status}/report`).expect(200);
    const { requests } = await previewReport(s.ctx, (await turnAway()).id);
    expect(requests).toMatchObject([{ url: `https://${host}/.well-known/ct-scan-challenge.txt` }]);
  });

  test('no look is made after Stop, or late; the customer’s own check replaces ours', async () => {
    const [stopped, asking] = [await givenConfirmed(s), await givenConfirmed(s)];
    await s.post(stopped.stop);
    s.advance(6 * MINUTE);
    const ours = await claimCheck();
    await s.post(asking.status, { method: 'https_file' }).expect(303);
    await callExtended(s, 'admit', { ...refOf(ours), kind: 'control', host: ours.host }).expect(
      410,
    );
    const theirs = await claimCheck();
    expect([ours.id, theirs.id, theirs.method]).toEqual([asking.id, asking.id, 'https_file']);
    await finishCheck(theirs, []);
    s.advance(8 * DAY);
    expect(await claimCheck()).toBeNull();
  });

  test('a scan that was turned away can be tried twice more, each as a job of its own', async () => {
    const { status } = await givenQueued(s);
    const jobs = [await turnAway()];
    expect(await page(status)).toMatch(/Cloudflare.*Try again/s);
    for (let n = 0; n < 2; n += 1) {
      await Promise.all([1, 2].map(() => s.post(`${status}/retry`).expect(303)));
      jobs.push(await turnAway());
    }
    await s.post(`${status}/retry`).expect(409);
    expect(jobs.map(({ id }) => id)).toEqual([1, 2, 3]);
    expect(
      new Set(jobs.map(({ expires_at, terms_hash }) => `${expires_at} ${terms_hash}`)).size,
    ).toBe(1);
    expect(await s.db('requests').orderBy('id').pluck('stage')).toEqual([
      'ended',
      'ended',
      'review',
    ]);
  });

  test.each([
    ['the first Stop link', ({ stop }) => s.post(stop).expect(200)],
    ['revoking the first try', ({ id }) => revokeRequest(s.ctx, id, 'tester')],
  ])('%s ends a later try too', async (_name, end) => {
    const first = await givenQueued(s);
    await turnAway();
    await s.post(`${first.status}/retry`).expect(303);
    await end(first);
    expect((await s.row(2)).state).toBe('cancelled');
  });

  test('no further try after an uncertain scan, a redirect elsewhere, revocation or under the first profile', async () => {
    const refused = ({ status }) => s.post(`${status}/retry`).expect(409);
    const uncertain = await givenQueued(s);
    await startScan();
    s.advance(301 * SECOND);
    await refused(uncertain);
    const elsewhere = await givenQueued(s);
    await turnAway('redirect_other_host', 'https://example.net');
    await refused(elsewhere);
    const revoked = await givenQueued(s);
    await turnAway();
    await revokeRequest(s.ctx, revoked.id, 'tester');
    await refused(revoked);
    await s.stop();
    s = await s.sibling({ CT_SCAN_PROFILE: 'r2-header-v1' });
    const basic = await givenQueued(s);
    await turnAway();
    await refused(basic);
  });
});
