import { safeRecordName } from '../../../../plugin/contract/control';
import { DAY, MINUTE, SECOND } from '../../../../runtime/time';
import { withRequest } from '../../../../service/authorization/requests/with-request';
import { sweepAllTimers } from '../../../../service/authorization/requests/timers';
import { allowedActions } from '../../../../service/entry/views/actions';
import { reviewAuthority } from '../../../../service/results/review/authority-review';
import { callExtended, refOf } from '../../../support/basic-worker';
import { givenConfirmed } from '../../../support/given';
import {
  claimLook,
  givenSeries,
  look,
  nextRun,
  scan,
  series,
  STANDING_SETTINGS,
} from '../../../support/series';
import { TestService } from '../../../support/service';

const BELOW = '_ct-scan-challenge.shop.example.com';
const BESIDE = '_ct-scan-challenge-shop.example.com';
const SHOP = { website: 'shop.example.com', email: 'pat@example.org' };
const WEEKLY = { ...SHOP, repeat: 'weekly', months: '12' };

test.each([
  ['example.co.uk', '_ct-scan-challenge.example.co.uk'],
  ['www.example.com', '_ct-scan-challenge-www.example.com'],
  ['a.b.example.com', '_ct-scan-challenge-a-b.example.com'],
  [`${'a'.repeat(63)}.example.com`, `_ct-scan-challenge-${'a'.repeat(44)}.example.com`],
  [`${'a'.repeat(43)}.b.example.com`, `_ct-scan-challenge-${'a'.repeat(43)}.example.com`],
])('the record for %s brings no other name into being', (host, name) => {
  expect(safeRecordName(host)).toBe(name);
});

let s: TestService;
const page = async (path) => (await s.http.get(path).expect(200)).text;
const setupOf = async (status) => /\/setup\/[\w-]+/.exec(await page(status))[0];
const reminders = async () => {
  await sweepAllTimers(s.ctx);
  return (await s.mails()).filter(({ subject }) => subject.startsWith('One step left'));
};

/** Makes every look that is due, and gives the names that were asked for. */
async function lookIn(zone: Record<string, string>) {
  const asked = [];
  while (asked.length < 5) {
    s.advance(2 * SECOND);
    const { task } = (await callExtended(s, 'control/claim', { records: true })).body;
    if (task === null) break;
    asked.push(task.record);
    const ref = refOf(task);
    await callExtended(s, 'admit', { ...ref, kind: 'control', host: task.host }).expect(200);
    const value = zone[task.record];
    const reason = value === 'SERVFAIL' ? 'dns_failure' : 'no_record';
    const seen =
      value === undefined || value === 'SERVFAIL'
        ? { outcome: 'error', observed: [], obstacle: { reason, detail: '' } }
        : { outcome: 'observed', observed: [value], obstacle: null };
    await callExtended(s, 'control/result', { ...ref, method: 'dns_txt', ...seen }).expect(200);
  }
  return asked;
}

describe('under a profile with looks of our own', () => {
  beforeEach(async () => {
    s = await TestService.start(STANDING_SETTINGS);
  });

  test('a subdomain is told only the name beside it, and then costs one query a run', async () => {
    const { id, status, challenge } = await givenConfirmed(s, WEEKLY);
    for (const text of [await page(status), await page(await setupOf(status))]) {
      expect(text).toContain(BESIDE);
      expect(text).not.toContain('_ct-scan-challenge.shop');
    }
    const zone = { [BESIDE]: `ct-scan-verify=${challenge}` };
    await s.post(status, { method: 'dns_txt' }).expect(303);
    expect(await lookIn(zone)).toEqual([BELOW, BESIDE]);
    expect(await s.row(id)).toMatchObject({ state: 'queued', control_attempts: 1 });
    await scan(s);

    await nextRun(s, id);
    expect(await claimLook(s)).toBeNull();
    expect(await lookIn(zone)).toEqual([BESIDE]);
    await scan(s);

    await nextRun(s, id);
    expect(await lookIn({ [BESIDE]: 'SERVFAIL' })).toEqual([BESIDE]);
    s.advance(10 * MINUTE);
    expect(await lookIn({ [BELOW]: 'SERVFAIL' })).toEqual([BESIDE, BELOW]);
    expect((await series(s, id)).proof_lost_at).toBeNull();
    s.advance(10 * MINUTE);
    await lookIn({});
    expect((await series(s, id)).proof_lost_at).not.toBeNull();
  });

  test('a record below the subdomain stays good, and may move', async () => {
    const { id, proof } = await givenSeries(s, SHOP);
    await nextRun(s, id);
    expect(await lookIn({ [BELOW]: proof[0] })).toEqual([BELOW]);
    await scan(s);
    const run = await nextRun(s, id);
    await lookIn({ [BELOW]: 'ct-scan-verify=old', [BESIDE]: proof[0] });
    expect((await s.row(run)).state).toBe('queued');
  });

  test('the look begins at the name on the button, and at no name of the visitor’s own', async () => {
    const { status } = await givenConfirmed(s, SHOP);
    await s.post(status, { method: 'dns_txt', record: BESIDE }).expect(303);
    expect(await lookIn({})).toEqual([BESIDE, BELOW]);
    s.advance(MINUTE);
    await s.post(status, { method: 'dns_txt', record: 'other.example.com' }).expect(303);
    expect(await lookIn({})).toEqual([BELOW, BESIDE]);
  });

  test('two misses are one attempt, and tell of a mistake at either name', async () => {
    const { status, challenge } = await givenConfirmed(s, SHOP);
    await s.post(status, { method: 'dns_txt' }).expect(303);
    await lookIn({ [BELOW]: `"ct-scan-verify=${challenge}"` });
    expect(await page(status)).toMatch(/Quotation marks.*Attempts left: 2 of 3/s);
  });

  test('our own looks find the record; after their week each attempt is one query', async () => {
    const early = await givenConfirmed(s, SHOP);
    s.advance(6 * MINUTE);
    await lookIn({ [BESIDE]: `ct-scan-verify=${early.challenge}` });
    expect(await s.row(early.id)).toMatchObject({ state: 'queued', control_attempts: 0 });
    await scan(s);

    const late = await givenConfirmed(s, { website: SHOP.website });
    s.advance(8 * DAY);
    const buttons = (await page(late.status)).matchAll(/name="record" value="(.+?)"/g);
    expect([...buttons].map(([, name]) => name)).toEqual([BESIDE, BELOW]);
    // The last is what a page of release 0.2.0 sends.
    for (const [chosen, name] of [
      [{ record: BESIDE }, BESIDE],
      [{ record: BELOW }, BELOW],
      [{}, BELOW],
    ] as const) {
      await s.post(late.status, { method: 'dns_txt', ...chosen }).expect(303);
      expect(await lookIn({})).toEqual([name]);
      s.advance(MINUTE);
    }
  });

  test('signing twice gives one code and one reminder, and none once the proof is found', async () => {
    const [first, second] = [await givenConfirmed(s, SHOP), await givenConfirmed(s, SHOP)];
    const stranger = await givenConfirmed(s, { website: SHOP.website });
    expect(second.challenge).toBe(first.challenge);
    expect(stranger.challenge).not.toBe(first.challenge);
    await s.post(stranger.stop);
    s.advance(DAY + MINUTE);
    expect(await reminders()).toHaveLength(1);
    await s.post(first.status, { method: 'https_file' }).expect(303);
    await look(s, [first.challenge]);
    s.advance(5 * DAY);
    expect(await reminders()).toHaveLength(1);
    expect(await page(second.status)).toContain('There is nothing new to publish');
  });

  test('regular checks that wait beside a proven single check get a true reminder', async () => {
    const once = await givenConfirmed(s, SHOP);
    await givenConfirmed(s, WEEKLY);
    await s.post(once.status, { method: 'https_file' }).expect(303);
    await look(s, [once.challenge]);
    s.advance(DAY + MINUTE);
    expect((await reminders()).map(({ text }) => text)).toEqual([
      expect.stringContaining('the regular checks have not begun'),
    ]);
  });

  test('the set-up page has the proof kept for as long as any checks need it', async () => {
    const once = await givenConfirmed(s, SHOP);
    const setup = await setupOf(once.status);
    const proof = [`ct-scan-verify=${once.challenge}`];
    await s.post(once.status, { method: 'dns_txt' }).expect(303);
    await look(s, proof);
    await scan(s);
    expect(await page(setup)).toContain(`(${once.challenge.slice(0, 8)}…) can be removed`);

    s.advance(DAY);
    const weekly = await givenConfirmed(s, WEEKLY);
    expect(await page(setup)).toContain('leave it in place');
    await look(s, proof);
    await scan(s);
    expect(await page(setup)).toContain('leave it in place');
    await nextRun(s, weekly.id);
    await look(s, { reason: 'no_record' });
    expect(await page(setup)).toContain(proof[0]);
    await s.post(weekly.stop);
    expect(await page(setup)).toContain('can be removed');
  });

  test('a site without HTTPS is sent to the record, and can be vouched for after three misses', async () => {
    const { id, status } = await givenConfirmed(s, WEEKLY);
    for (const reason of ['connection_refused', 'tls_failed', 'timeout']) {
      await s.post(status, { method: 'https_file' }).expect(303);
      await look(s, { reason });
      expect(await page(status)).toContain('add the DNS record instead');
      s.advance(MINUTE);
    }
    const row = await s.row(id);
    expect(row.state).toBe('blocked');
    expect(allowedActions(row, { series: null } as never)).toContain('authorizeRequest');
    const review = { evidence: 'The registrar’s invoice names them.', reviewer: 'tester' };
    await withRequest(s.ctx, id, (request) => reviewAuthority(request, review));
    expect((await scan(s)).id).toBe(id);
    expect((await series(s, id)).next_run_at).not.toBeNull();
  });
});

test('where only the name below a subdomain works, a wildcard is ruled out first', async () => {
  s = await TestService.start({ profile: 'r2-header-v1' });
  const { status } = await givenConfirmed(s, SHOP);
  expect(await page(status)).toMatch(/record named “shop”.*_ct-scan-challenge\.shop/s);
  const apex = await givenConfirmed(s, { website: 'example.net' });
  expect(await page(apex.status)).not.toContain('offline');
});
