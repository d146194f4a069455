import { CONTROL } from '../../../../plugin/contract/control';
import { DAY, HOUR, MINUTE } from '../../../../runtime/time';
import { MAIL } from '../../../../service/entry/letters/registry';
import { sendDueMail } from '../../../../service/platform/outbox/send-due';
import { Warnings } from '../../../../service/ops/monitoring/warnings';
import { overview } from '../../../../service/ops/monitoring/overview';
import { showSite } from '../../../../service/results/sites/detail';
import { checkWorkers } from '../../../../cli/doctor/installation';
import { callExtended, failed, refOf } from '../../../support/basic-worker';
import { onEachDatabase } from '../../../support/databases';
import { sendDigest } from '../../../support/digest';
import { givenConfirmed } from '../../../support/given';
import { look, nextRun, series, STANDING_SETTINGS, startScan } from '../../../support/series';
import { TestService } from '../../../support/service';
import { dueAgain, givenChecked, WEEKLY } from '../sites/given';

const AGENCY = 'agency@example.com';
const OURS = { reason: 'resolver_failed' };

async function start(settings: object = {}) {
  const s = await TestService.start({ ...STANDING_SETTINGS, operator_email: AGENCY, ...settings });
  let read = 0;
  return {
    s,
    /** The worker `box:1` calls, with or without a fault of its own. */
    workerSays: (fault?: string) =>
      callExtended(s, 'claim')
        .set({ 'x-ct-worker': 'box:1', ...(fault && { 'x-ct-fault': fault }) })
        .expect(200),
    async newMail() {
      const mails = await s.mails();
      return mails.slice(read, (read = mails.length));
    },
  };
}

onEachDatabase((database) => {
  test('a day without our resolver is one notice, and no site’s or owner’s concern', async () => {
    const { s, workerSays, newMail } = await start(await database());
    const owner = await givenChecked(s, WEEKLY, {});
    await sendDigest(s);
    const before = await showSite(s.ctx, (await s.row(owner.id)).site);
    await newMail();

    await nextRun(s, owner.id);
    for (let looks = 0; looks < 3; looks += 1) {
      await look(s, OURS);
      s.advance(10 * MINUTE);
      await workerSays('resolver_failed');
    }
    expect(await sendDigest(s)).toMatchObject({
      items: [],
      outage: { fault: 'resolver_failed', until: null, left_out: 1 },
    });
    const [digest, ...others] = await newMail();
    expect([digest.subject, others]).toEqual(['ct-scan: our DNS resolver does not work', []]);
    const { proof_lost_at, next_run_at } = await series(s, owner.id);
    expect([proof_lost_at, next_run_at - s.now() < DAY]).toEqual([null, true]);
    expect((await s.http.get(owner.status)).text).toContain('a fault on our side');

    // The scan that meets the fault first is not repeated, and does not count.
    await dueAgain(s, owner);
    const job = await startScan(s);
    const obstacle = { ...OURS, detail: '' };
    await workerSays('resolver_failed');
    await callExtended(s, 'result', { ...failed(refOf(job), OURS.reason), obstacle }).expect(200);
    s.advance(MINUTE);
    await workerSays();
    const { items, outage } = await sendDigest(s);
    expect([items, outage.until, outage.left_out]).toEqual([[], expect.closeTo(s.now(), -5), 1]);
    expect((await newMail()).map(({ subject }) => subject)).toEqual([
      'ct-scan: our DNS resolver did not work for a time',
    ]);
    const after = await showSite(s.ctx, before.site);
    expect([after.result, after.history]).toEqual(['assessed', before.history]);
    expect((await series(s, owner.id)).last_scan_id).toBe(owner.id);
    expect((await sendDigest(s)).mail_id).toBeNull();
  });
});

test('the overview, doctor and one warning tell of it while it lasts', async () => {
  const { s, workerSays, newMail } = await start();
  const warnings = new Warnings(s.ctx);
  async function after(ms: number, fault?: string) {
    s.advance(ms);
    await workerSays(fault);
    await warnings.sendDue();
    return (await newMail()).map(({ subject }) => subject.slice(9));
  }
  expect([await after(0, 'uplink_failed'), await after(MINUTE)]).toEqual([[], []]);
  expect((await sendDigest(s)).outage).toBeNull();

  expect(await after(MINUTE, 'uplink_failed')).toEqual([]);
  expect((await overview(s.ctx)).failing_workers).toEqual([
    { name: 'box:1', fault: 'uplink_failed', since: expect.any(String) },
  ]);
  expect(JSON.stringify(await checkWorkers(s.ctx))).toMatch(
    /box:1 reports that our worker cannot reach/,
  );
  expect(await after(10 * MINUTE, 'uplink_failed')).toEqual([
    'our worker cannot reach the internet',
  ]);
  expect(await after(5 * HOUR, 'uplink_failed')).toEqual([]);
  expect(await after(MINUTE, 'no such fault')).toEqual([
    'no worker reports a fault of its network any more',
  ]);
  expect((await overview(s.ctx)).failing_workers).toEqual([]);
});

test('the end of a fault is not told if the fault is back before the mail could leave', async () => {
  const { s, workerSays } = await start();
  await s.holdMail();
  const warnings = new Warnings(s.ctx);
  await workerSays('uplink_failed');
  s.advance(10 * MINUTE);
  await workerSays('uplink_failed');
  await warnings.sendDue();
  await sendDueMail(s.ctx, MAIL);
  s.advance(MINUTE);
  await workerSays('no such fault');
  await warnings.sendDue();
  s.advance(MINUTE);
  await workerSays('uplink_failed');
  await sendDueMail(s.ctx, MAIL);
  expect(await s.db('outbox').orderBy('id').select('kind', 'state')).toEqual([
    { kind: 'network_failing', state: 'accepted' },
    { kind: 'network_back', state: 'skipped' },
  ]);
});

test('silence does not end a fault, and a worker that takes over does', async () => {
  const { s, workerSays } = await start();
  await workerSays('resolver_failed');
  s.advance(HOUR);
  expect((await overview(s.ctx)).failing_workers).toHaveLength(1);
  await callExtended(s, 'claim').set('x-ct-worker', 'box:2').expect(200);
  expect((await overview(s.ctx)).failing_workers).toEqual([]);
});

test('a look that our resolver spoils costs the customer no attempt', async () => {
  const { s } = await start();
  const { id, status } = await givenConfirmed(s);
  for (let asked = 0; asked <= CONTROL.maxChecks; asked += 1) {
    await s.post(status, { method: 'dns_txt' }).expect(303);
    await look(s, OURS);
    s.advance(CONTROL.spacingMs);
  }
  expect(await s.row(id)).toMatchObject({ state: 'awaiting_control', control_attempts: 0 });
  expect((await s.http.get(status)).text).toContain('there is nothing for you to mend');
});
