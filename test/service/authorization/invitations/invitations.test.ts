import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { checkOutbox } from '../../../../cli/doctor/installation';
import { findMismatches } from '../../../../cli/reconcile/mismatches';
import { INVITATION } from '../../../../plugin/contract/invitations';
import { DAY, HOUR, MINUTE } from '../../../../runtime/time';
import { overview } from '../../../../service/ops/monitoring/overview';
import { evidenceOf, evidenceReadsBack } from '../../../../service/authorization/intake/evidence';
import { previewImport } from '../../../../service/authorization/invitations/import';
import {
  listInvitations,
  resendInvitation,
  withdrawInvitation,
} from '../../../../service/authorization/invitations/manage';
import { compare } from '../../../../service/platform/journal/guard';
import { eraseLocally } from '../../../../service/compliance/privacy/erase-subject';
import { subjectTables } from '../../../../service/compliance/privacy/export';
import { setPaused } from '../../../../service/authorization/queue/kill-switch';
import { sweepAllTimers } from '../../../../service/authorization/requests/timers';
import { advanceSeries } from '../../../../service/authorization/series/scheduler';
import { openSpool } from '../../../../worker/supervisor/spool';
import { signIn } from '../../../support/admin';
import { ctScan } from '../../../support/cli';
import { onEachDatabase } from '../../../support/databases';
import { clientList, invite, signedForm, signInvited } from '../../../support/invitations';
import { backUp } from '../../../support/restore';
import { claimJob, claimLook, look, scan, series } from '../../../support/series';
import { TestService } from '../../../support/service';
import { startSmtp } from '../../../support/smtp';
import { goLive } from '../../../../service/compliance/replay/go-live';
import { applyRetention } from '../../../support/retention';

const ONE = 'one.example.com,anna@example.com,Anna <b>Berg</b>';
const TWO = 'two.example.com,Anna@example.com,,daily,3';
const THREE = 'three.example.com,anna@example.com';
const BOB = 'bob.example.org,bob@example.org,Bob';

const start = (settings = {}) => TestService.start({ profile: 'passive-site-v1', ...settings });
const reasons = async (s: TestService, ...rows: string[]) =>
  (await previewImport(s.ctx, clientList(...rows), {})).rows.map(({ reason }) => reason);
const states = async (s: TestService) =>
  (await listInvitations(s.ctx, {})).items.map(({ state }) => state).reverse();
const subjects = async (s: TestService) => (await s.mails()).map(({ subject }) => subject);
const formAt = async (s: TestService, link: string) =>
  signedForm((await s.http.get(link).expect(200)).text);
const erase = (s: TestService, subject: string) =>
  eraseLocally(s.ctx, { subject, request_id: 'erase_1', plannedAt: 0, expiresAt: 0 });

async function prove(s: TestService, link: string, id: number) {
  await s.post(`${link}/look`, { site: id, method: 'dns_txt' }).expect(303);
  await look(s, [`ct-scan-verify=${(await s.row(id)).challenges}`]);
  await scan(s);
}

onEachDatabase((database) => {
  test('a client signs once for the sites they tick, and each is proven and stopped by itself', async () => {
    const s = await start(await database());
    await invite(s, ONE, TWO, THREE);
    const link = await s.mailedLink('invite');
    expect((await s.mails())[0].html).toContain('Anna &lt;b&gt;Berg');
    await s.http.get(link).expect(200);
    s.advance(HOUR);
    expect([await s.db('requests'), await claimLook(s), await claimJob(s)]).toEqual([
      [],
      null,
      null,
    ]);

    // Shown only now, since its dates change if the hour crosses midnight.
    const form = await formAt(s, link);
    delete form.site_3;
    await Promise.all([s.post(link, form).expect(303), s.post(link, form).expect(303)]);

    const rows = await s.db('requests').orderBy('id');
    expect(rows).toMatchObject([
      {
        host: 'one.example.com',
        twin: 'www.one.example.com',
        state: 'awaiting_control',
        routine: 1,
      },
      { host: 'two.example.com', state: 'awaiting_control' },
    ]);
    expect(rows[0].challenges).not.toBe(rows[1].challenges);
    const [, copy, ...more] = await s.mails();
    expect([copy.attachments.length, more]).toEqual([1, []]);
    const page = (await s.http.get(link).expect(200)).text;
    for (const row of rows) {
      expect(await evidenceReadsBack(s.db, row)).toBe(true);
      expect(copy.text).toContain((await evidenceOf(s.db, row)).summary);
      expect(page).toContain(`ct-scan-verify=${row.challenges}`);
    }
    expect(await claimJob(s)).toBeNull();

    await prove(s, link, 1);
    expect(await series(s, 1)).toMatchObject({ frequency: 'weekly', last_scan_id: 1 });
    expect(await series(s, 2)).toMatchObject({ frequency: 'daily', started_at: null });
    expect(await reasons(s, ONE, TWO, THREE)).toEqual(['authorized', 'authorized', 'declined']);

    const stop = await s.post(`${link}/site`, { site: 2, to: 'withdraw' }).expect(303);
    await s.post(stop.headers.location).expect(200);
    expect([(await series(s, 1)).end_reason, (await series(s, 2)).end_reason]).toEqual([
      null,
      'customer_stopped',
    ]);
    expect(await reasons(s, TWO)).toEqual(['stopped']);

    await setPaused(s.ctx, true);
    await s.post(await s.mailedLink('leave')).expect(200);
    expect((await series(s, 1)).end_reason).toBe('customer_stopped');
  });

  test('the admin API sends only what was previewed, and nothing twice', async () => {
    const s = await start(await database());
    const [admin, viewer] = [await signIn(s), await signIn(s, 'view')];
    const file = clientList(
      ONE,
      `www.${ONE}`,
      BOB,
      'x.example.com,a@example.com',
      'x.example.com,b@example.com',
    );
    await viewer.post('/invitations/preview', file).expect(403);
    const { body } = await admin.post('/invitations/preview?months=6', file).expect(200);
    expect(body.rows.map(({ reason }) => reason)).toEqual([
      null,
      'duplicate',
      null,
      'conflict',
      'conflict',
    ]);
    expect(body.counts).toEqual({
      ready: 2,
      skipped: 1,
      invalid: 2,
      clients: 2,
      joining: 0,
      languages: 0,
    });
    await admin.post(`/invitations?months=3&plan=${body.plan}`, file).expect(409);
    expect(await s.mails()).toEqual([]);

    const send = () => admin.post(`/invitations?months=6&plan=${body.plan}`, file);
    expect((await Promise.all([send(), send()])).map(({ status }) => status).sort()).toEqual([
      200, 409,
    ]);
    expect((await invite(s, ONE, BOB)).counts.clients).toBe(0);
    expect(await s.mails()).toHaveLength(2);

    for (const search of ['https://bo', 'mailto:bob@', 'bob.example.org.']) {
      const { items } = (await viewer.get('/invitations', { search })).body;
      expect([search, items.map(({ email }) => email)]).toEqual([search, ['bob@example.org']]);
    }
    const found = await viewer
      .get('/invitations', { search: 'https://www.Bob.example.org' })
      .expect(200);
    expect(found.body).toMatchObject({
      items: [
        {
          email: 'bob@example.org',
          state: 'open',
          mail: { state: 'accepted' },
          sites: [{ months: 6 }],
        },
      ],
      counts: { open: 1, signed: 0 },
    });
    const link = await s.mailedLink('invite', 'Bob');
    expect(await reasons(s, 'bob.example.org,robert@example.org')).toEqual(['invited']);
    await admin.post(`/invitations/${found.body.items[0].id}/withdraw`).expect(200);
    await s.http.get(link).expect(410);
    expect(await reasons(s, 'bob.example.org,robert@example.org')).toEqual([null]);
    await admin.post('/invitations/99/resend').expect(404);
    const tooLarge = await admin
      .post('/invitations/preview', Buffer.alloc(INVITATION.maxFileBytes + 1))
      .expect(422);
    expect(tooLarge.body.message).toContain('5 MiB');
  });

  test('a restore brings back neither a declined, a withdrawn nor an erased address', async () => {
    const s = await start({ ...(await database()), invitation_hourly_limit: 1 });
    const [carla, dan, eve] = ['carla', 'dan', 'eve'].map(
      (name) => `${name}.example.net,${name}@example.net`,
    );
    await invite(s, ONE, BOB, carla, dan);
    await s.mails();
    const restore = await backUp(s.ctx);

    await s.post(await s.mailedLink('leave')).expect(200);
    const exported = await subjectTables(s.ctx, 'bob@example.org');
    expect(JSON.stringify(exported)).toContain('https://bob.example.org/');
    await erase(s, 'bob@example.org');
    await withdrawInvitation(s.ctx, 3);
    await invite(s, eve);
    await erase(s, 'eve@example.net');
    await restore();
    await compare(s.ctx);
    s.advance(2 * HOUR);
    await s.mails();
    await goLive(s.ctx);

    expect(await states(s)).toEqual(['declined', 'withdrawn', 'open']);
    expect(await reasons(s, ONE, BOB, eve, dan)).toEqual([
      'declined',
      'declined',
      'declined',
      'invited',
    ]);
    expect(JSON.stringify(await s.db('invitations'))).not.toContain('bob@');
    expect(await s.mails()).toHaveLength(1);
    await resendInvitation(s.ctx, 4);
    expect((await s.mails()).map(({ to }) => to[0].address)).toEqual([
      'anna@example.com',
      'dan@example.net',
    ]);
  });

  test('an invitation that was refused or may be lost shows wherever other mail does', async () => {
    const smtp = await startSmtp();
    const s = await start({ ...(await database()), smtp_url: smtp.url });
    for (const [script, row] of [
      ['no-such-user', ONE],
      ['vanish-after-data', BOB],
    ] as const) {
      smtp.script = script;
      await invite(s, row);
      await s.service.tasks.run('mail');
    }
    const shown = async () => [
      (await overview(s.ctx)).failed_invitation_mail,
      (await findMismatches(s.ctx, openSpool(s.ctx.config))).map(({ kind }) => kind),
      (await checkOutbox(s.ctx)).status,
    ];
    expect(await shown()).toEqual([
      2,
      ['invitation_mail_failed', 'invitation_mail_unknown'],
      'warning',
    ]);
    smtp.script = 'accept';
    await withdrawInvitation(s.ctx, 1);
    await resendInvitation(s.ctx, 2);
    await s.service.tasks.run('mail');
    expect(await shown()).toEqual([0, [], 'ok']);
  });

  test('an invitation expires, can be sent again, and is deleted in the end', async () => {
    const s = await start(await database());
    await invite(s, ONE);
    const link = await s.mailedLink('invite');
    s.advance(INVITATION.validDays * DAY - MINUTE);
    const form = await formAt(s, link);
    s.advance(MINUTE);
    await s.post(link, form).expect(410);
    expect([await states(s), await reasons(s, ONE)]).toEqual([['expired'], ['invited']]);

    await resendInvitation(s.ctx, 1);
    await s.http.get(await s.mailedLink('invite')).expect(200);
    s.advance(120 * DAY - MINUTE);
    await applyRetention(s);
    expect(await states(s)).toEqual(['expired']);
    s.advance(MINUTE);
    await applyRetention(s);
    for (const table of ['invitations', 'invited_sites', 'invitation_links', 'outbox'])
      expect(await s.db(table)).toEqual([]);
  });
});

test('nothing is signed but what was shown, and no GET acts', async () => {
  const s = await start();
  await invite(s, ONE, TWO);
  const link = await s.mailedLink('invite');
  const form = await formAt(s, link);
  const leave = await s.mailedLink('leave');
  await s.http.get(leave).expect(200);
  await s.http.get(`${link}/leave`).expect(200);
  await s.http.get(leave.replace('leave', 'invite')).expect(404);
  for (const [changes, status] of [
    [{ signature: ' ' }, 422],
    [{ accept: '' }, 422],
    [{ site_1: '', site_2: '' }, 422],
    [{ site_2: form.site_1 }, 409],
    [{ terms_digest: '0'.repeat(64) }, 409],
    [{ exact_host: 'yes' }, 409],
  ])
    await s.post(link, { ...form, ...changes }).expect(status);
  expect([await s.db('requests'), await states(s)]).toEqual([[], ['open']]);

  await s.post(link, await formAt(s, `${link}?exact_host=yes`)).expect(303);
  expect((await s.row(1)).twin).toBeNull();
});

test('a client’s link reaches no other client’s site, and makes no link younger than itself', async () => {
  const s = await start();
  await invite(s, ONE, BOB);
  const link = await signInvited(s, 'Anna');
  await signInvited(s, 'Bob');
  await s.post(`${link}/site`, { site: 2 }).expect(400);
  s.advance(89 * DAY);
  const status = (await s.post(`${link}/site`, { site: 1 }).expect(303)).headers.location;
  s.advance(2 * DAY);
  await s.http.get(status).expect(410);
  await s.http.get(link).expect(410);
  await s.post('/link', { email: 'anna@example.com' }).expect(303);
  await s.http.get(await s.mailedLink('invite', 'one.example.com')).expect(200);
});

test('a client with several sites gets one mail for each piece of news, and renews with one signature', async () => {
  const s = await start();
  const rows = [ONE, THREE, 'four.example.com,anna@example.com'].map(
    (row) => row.split(',', 2).join() + ',Anna,monthly,1',
  );
  await invite(s, ...rows);
  const link = await signInvited(s);
  const after = async (ms: number) => {
    const before = (await s.mails()).length;
    s.advance(ms);
    await sweepAllTimers(s.ctx);
    await advanceSeries(s.ctx);
    await s.mails();
    s.advance(HOUR);
    return (await subjects(s)).slice(before);
  };
  await prove(s, link, 1);
  await prove(s, link, 2);
  expect(await after(DAY + MINUTE)).toEqual(['One step left for four.example.com']);
  expect((await after(19 * DAY)).filter((subject) => subject.includes('end'))).toEqual([
    'Checks of one.example.com and 1 more end soon',
  ]);
  expect(await reasons(s, ...rows)).toEqual([null, null, 'authorized']);
});

test('one invitation holds 100 sites, and all can be signed for at once', async () => {
  const s = await start();
  const rows = Array.from(
    { length: INVITATION.maxSitesPerClient + 1 },
    (_, n) => `s${n}.example.com,a@example.com`,
  );
  expect((await invite(s, ...rows)).rows.slice(-2).map(({ reason }) => reason)).toEqual([
    null,
    'too_many_sites',
  ]);
  await signInvited(s);
  expect(await s.db('series')).toHaveLength(INVITATION.maxSitesPerClient);
  expect((await invite(s, ...rows)).counts.ready).toBe(1);
});

test('by SMTP, invitations keep their pace, wait out a pause, and are not repeated when uncertain', async () => {
  const smtp = await startSmtp();
  const s = await start({ smtp_url: smtp.url, invitation_hourly_limit: 1 });
  const received = async (afterMs: number) => {
    s.advance(afterMs);
    await s.service.tasks.run('mail');
    return smtp.received.flatMap(({ to }) => to);
  };
  await setPaused(s.ctx, true);
  await invite(s, ONE, BOB);
  expect(await received(4 * DAY)).toEqual([]);
  smtp.script = 'busy';
  await setPaused(s.ctx, false);
  expect(await received(0)).toEqual([]);
  smtp.script = 'vanish-after-data';
  expect(await received(HOUR + MINUTE)).toHaveLength(1);
  expect(await received(HOUR - MINUTE)).toHaveLength(1);
  smtp.script = 'accept';
  expect(await received(2 * MINUTE)).toHaveLength(2);
  expect((await received(DAY)).sort()).toEqual(['anna@example.com', 'bob@example.org']);
  expect(smtp.received[0].raw).toMatch(/List-Unsubscribe: <\S+\/leave\/[0-9a-f]{64}>/);
  expect((await s.db('outbox').pluck('state')).sort()).toEqual(['accepted', 'unknown']);
});

test('the command line previews, sends only with --send, and lifts a refusal', async () => {
  const s = await start();
  const file = join(s.home, 'clients.csv');
  writeFileSync(file, clientList(ONE, 'nonsense,b@example.com'));
  const preview = await ctScan(s.home, ['sites', 'import', file]);
  expect(preview).toMatchObject({
    code: 3,
    stdout: expect.stringContaining('Add --send to mail 1 invitation'),
  });
  expect(await states(s)).toEqual([]);
  await ctScan(s.home, ['sites', 'import', file, '--send']);
  await s.post(await s.mailedLink('leave')).expect(200);
  expect((await ctScan(s.home, ['invitations', 'list', '--json'])).json()).toMatchObject([
    { state: 'declined' },
  ]);
  await ctScan(s.home, ['invitations', 'allow', 'Anna@example.com']);
  expect(await reasons(s, ONE)).toEqual([null]);
});
