import { once } from 'node:events';
import { createServer } from 'node:http';
import { text as bodyOf } from 'node:stream/consumers';
import PostalMime from 'postal-mime';
import { DAY, HOUR, MINUTE, SECOND } from '../../../../runtime/time';
import { switchProfile } from '../../../../service/authorization/intake/offer';
import { withRequest } from '../../../../service/authorization/requests/with-request';
import { eraseRequest } from '../../../../service/compliance/removal/erase-request';
import { goLive } from '../../../../service/compliance/replay/go-live';
import { writeFact } from '../../../../service/platform/db/installation';
import { endpointOf } from '../../../../service/platform/webhooks/calls';
import { renderMail } from '../../../../service/platform/outbox/message';
import { siteLetter } from '../../../../service/results/alerts/letter';
import { LATELY_MS, siteAlertsAreDue } from '../../../../service/results/alerts/timing';
import { sendAlerts } from '../../../../service/results/alerts/send';
import { changePolicy } from '../../../../service/results/policy/manage';
import { catchUp, deriveAfresh } from '../../../../service/results/sites/catch-up';
import { ANOTHER_SITE, bakery, DEFACED } from '../../../lab/broken-sites';
import { signIn } from '../../../support/admin';
import { onEachDatabase } from '../../../support/databases';
import { sendDigest } from '../../../support/digest';
import { givenConfirmed } from '../../../support/given';
import { atRest, backUp } from '../../../support/restore';
import { claimJob, look, scan, series } from '../../../support/series';
import { TestService } from '../../../support/service';
import { startSmtp } from '../../../support/smtp';
import { feedRecord } from '../advisories/given';
import { checkAgain, dueAgain, givenChecked, givenFeed, scanSeeing, WEEKLY } from '../sites/given';

const AGENCY = 'agency@example.com';
const sample = { pages: {}, listed: [] };
const GOOD = { html: bakery().replaceAll('6.8.2', '99.1'), sample };
const BAD = { html: DEFACED, sample };

let s: TestService, admin, seen: Set<string>;

async function start(settings: object = {}) {
  const care = { profile: 'site-care-v1', offer_standing: true, global_daily_limit: 100 };
  s = await TestService.start({ ...care, operator_email: AGENCY, ...settings });
  seen = new Set();
  admin = await signIn(s);
}
const client = (shows = GOOD, details = {}) => givenChecked(s, { ...WEEKLY, ...details }, shows);
const recheck = ({ host }) => admin.post('/site/recheck', { site: host });
const standing = async ({ host }) => (await admin.get('/site/recheck', { site: host })).body;

const run = (owner, shows) => checkAgain(s, owner, shows);
async function checkNow(owner, shows) {
  await recheck(owner).expect(200);
  await look(s, owner.proof);
  return scanSeeing(s, shows);
}
/** Three nodes take their turns at once, before and after the wait for more. */
async function turns() {
  await catchUp(s.ctx);
  s.advance(11 * SECOND);
  await Promise.all([1, 2, 3].map(() => sendAlerts(s.ctx)));
  await s.service.tasks.run('mail');
}
/** The mail that has come since the last call. */
async function told(subject = /^Alert/) {
  await turns();
  const mails = (await s.mails()).filter(
    (mail) => subject.test(mail.subject!) && !seen.has(mail.messageId),
  );
  for (const { messageId } of mails) seen.add(messageId);
  return mails;
}
const subjects = async (subject?: RegExp) => (await told(subject)).map((mail) => mail.subject);
const about = (words: string) => [expect.stringContaining(words)];

async function restoreTo(putBack: () => Promise<unknown>) {
  await atRest(s);
  await putBack();
  await goLive(s.ctx);
}

onEachDatabase((database) => {
  test('a defaced site is told once, and Check now gives one “over” within the signed limit', async () => {
    await start(await database());
    const owner = await client();
    expect(await told()).toEqual([]);
    await dueAgain(s, owner);
    await s.db('stale_sites').insert(Array.from({ length: 60 }, (_, n) => ({ site: `${n}.test` })));
    await scanSeeing(s, BAD);
    const afterOneStep = new AbortController();
    const progress = { step() {}, advance: () => afterOneStep.abort() };
    await catchUp(s.ctx, { signal: afterOneStep.signal, progress });
    expect(await s.db('alerts').where({ kind: 'raised' })).not.toEqual([]);
    const [mail, ...others] = await told();
    expect([mail.to![0].address, others]).toEqual([AGENCY, []]);
    expect(mail.text).toMatch(/LabCrew[^]*What to do[^]*view=site&site=/);
    expect((await sendDigest(s)).items[0].news).toContainEqual(
      expect.objectContaining({ kind: 'new', id: 'site-defaced' }),
    );
    expect((await admin.get('/urgent-sites')).body).toMatchObject({
      counts: { trouble: 1, finding: 0, paused: 0 },
      items: [{ site: owner.host, finding: { id: 'site-defaced' }, can_recheck: true }],
    });
    await deriveAfresh(s.ctx, [owner.host]);
    expect(await told()).toEqual([]);
    await s.db('sites').delete();
    await deriveAfresh(s.ctx, [owner.host]);
    expect(await told()).toEqual([]);

    const { next_run_at } = await series(s, owner.id);
    const clicks = await Promise.all([1, 2, 3].map(() => recheck(owner).expect(200)));
    expect(clicks.filter(({ body }) => body.started)).toHaveLength(1);
    expect(await claimJob(s)).toBeNull();
    await look(s, owner.proof);
    await scan(s, 'page_error', '403');
    expect(await told()).toEqual([]);
    expect(await standing(owner)).toMatchObject({ left: 2, check: { step: 'unread', fixed: [] } });

    const id = await checkNow(owner, GOOD);
    expect(await subjects()).toEqual([`Alert over for ${owner.host}`]);
    expect((await standing(owner)).check).toMatchObject({
      ...{ request_id: id, step: 'read', asked_by: expect.stringMatching(/^manage/) },
      ...{ fixed: [{ id: 'site-defaced' }], serious: [] },
    });
    await checkNow(owner, GOOD);
    expect(await told()).toEqual([]);
    expect((await series(s, owner.id)).next_run_at).toBe(next_run_at);
    s.advance(DAY - HOUR);
    expect((await recheck(owner).expect(409)).body.code).toBe('further_checks_spent');
    s.advance(HOUR);
    await recheck(owner).expect(200);
    await s.post(owner.stop);
    expect((await recheck(owner).expect(409)).body.code).toBe('no_standing_authorization');
  });

  test('a restore repeats no alert, and gives back no further check', async () => {
    await start(await database());
    const owner = await client();
    const putBack = await backUp(s.ctx);
    await checkNow(owner, BAD);
    await checkNow(owner, BAD);
    expect(await subjects(/^Alert|lead/)).toHaveLength(2);
    await restoreTo(putBack);
    expect(await subjects(/^Alert|lead/)).toEqual([]);
    await checkNow(owner, BAD);
    expect(await told()).toEqual([]);
    expect((await recheck(owner).expect(409)).body.code).toBe('further_checks_spent');
    await run(owner, GOOD);
    expect(await subjects()).toEqual(about('over'));
  });
});

test('an advisory on many sites is one message, without those that stopped or were erased', async () => {
  const calls: string[] = [];
  const server = createServer(async (req, res) => res.end(String(calls.push(await bodyOf(req)))));
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  const url = `http://127.0.0.1:${server.address().port}/`;
  await start({ webhook_urls: [url], webhook_names_sites: true });
  const shows = { wordpress: '99.1', plugins: { forms: '1.0' }, sample };
  const [stopped, erased, ...others] = [
    ...[await client(shows), await client(shows), await client(shows), await client(shows)],
  ];
  expect(await told()).toEqual([]);
  await givenFeed(s, [feedRecord(1, { slug: 'forms', cvss: { score: 9.8, rating: 'Critical' } })]);
  await catchUp(s.ctx);
  await s.post(stopped.stop);
  await withRequest(s.ctx, erased.id, eraseRequest);
  const mails = await told();
  expect(mails.map(({ subject }) => subject)).toEqual(about('Alert for 2 sites'));
  await s.service.tasks.run(`webhook ${endpointOf(url)}`);
  const notices = calls.filter((body) => body.includes('sites.alert'));
  expect(
    notices.map((body) =>
      JSON.parse(body)
        .alerts.map(({ site }) => site)
        .sort(),
    ),
  ).toEqual([others.map(({ host }) => host).sort()]);
  for (const { host } of [stopped, erased]) expect(mails[0].text + notices).not.toContain(host);
  expect(await s.db('alert_marks')).toHaveLength(2);
  server.close();
});

test('what was there before the upgrade, or was accepted, is neither new nor over', async () => {
  await start({
    operator_email: undefined,
    reply_to: AGENCY,
    webhook_urls: ['http://127.0.0.1:9/'],
  });
  const old = await client(BAD);
  await writeFact(s.db, 'alerts_after', String(s.now()));
  await s.db('alerts').delete();
  expect(await told()).toEqual([]);
  await checkNow(old, BAD);
  expect(await told()).toEqual([]);

  const owner = await client();
  await checkNow(owner, { html: ANOTHER_SITE, sample });
  expect((await told()).map(({ to }) => to![0].address)).toEqual([AGENCY]);
  expect(await s.db('webhook_calls').where({ event: 'sites.alert' })).toEqual([]);
  await admin.post('/site/accept', { site: owner.host }).expect(200);
  await checkNow(owner, { html: ANOTHER_SITE, sample });
  expect(await told()).toEqual([]);
});

test('what the policy raises is no alert, even if a check arrives with it, but a new case is', async () => {
  await start();
  const hidden = { ...GOOD, headers: { 'x-robots-tag': 'noindex' } };
  const [known, other] = [await client(hidden), await client()];
  await recheck(known).expect(200);
  await look(s, known.proof);
  await changePolicy(s.ctx, { checks: ['search-blocked'], rating: 'high', reason: 'Ours.' }, 'Kim');
  await scanSeeing(s, hidden);
  await checkNow(other, hidden);
  expect(await subjects()).toEqual(about(`Alert for ${other.host}`));
});

test('a site that keeps breaking is told three times, and then when it has stayed well', async () => {
  await start();
  const owner = await client(GOOD, { repeat: 'daily' });
  const words = [];
  for (let day = 0; day < 8; day += 1) {
    await run(owner, day % 2 === 0 ? BAD : GOOD);
    words.push(...(await told()).map(({ text }) => /Over|keeps coming/.exec(text!)?.[0] ?? 'Open'));
  }
  expect(words).toEqual(['Open', 'Over', 'Open', 'Over', 'keeps coming']);
  s.advance(2 * DAY);
  expect(await subjects()).toEqual(about('over'));
});

test('a mail server that is down or refuses loses nothing, even across a restore', async () => {
  const smtp = await startSmtp();
  await start();
  const [first, second] = [await client(), await client()];
  await s.stop();
  s = await s.sibling({ CT_SCAN_SMTP_URL: smtp.url, CT_SCAN_MAIL_FROM: 'checks@example.com' });
  admin = await signIn(s);
  smtp.script = 'busy';
  await checkNow(first, BAD);
  await catchUp(s.ctx);
  const putBack = await backUp(s.ctx);
  await turns();
  await restoreTo(putBack);
  smtp.script = 'no-such-user';
  await checkNow(second, BAD);
  await turns();
  smtp.script = 'vanish-after-data';
  for (let hours = 0; hours < 2; hours += 1) {
    s.advance(HOUR);
    await turns();
  }
  const mails = await Promise.all(smtp.received.map(({ raw }) => PostalMime.parse(raw)));
  expect(mails.map(({ subject }) => subject).filter((each) => /^Alert/.test(each!))).toEqual(
    about('Alert for 2 sites'),
  );
});

test('Check now needs terms that allow it, and a proof; one that no worker takes lapses', async () => {
  await start({ profile: undefined });
  const owner = await client();
  const { next_run_at } = await series(s, owner.id);
  await (await signIn(s, 'view')).post('/site/recheck', { site: owner.host }).expect(403);
  await recheck(owner).expect(200);
  await look(s, []);
  expect([await claimJob(s), (await standing(owner)).check]).toMatchObject([
    null,
    { step: 'left_out', reason: 'proof_vanished' },
  ]);
  expect((await admin.get('/urgent-sites')).body.items).toMatchObject([{ need: 'paused' }]);
  await checkNow(owner, GOOD);
  expect((await admin.get('/urgent-sites')).body.items).toEqual([]);
  await recheck(owner).expect(200);
  s.advance(HOUR);
  await s.service.tasks.run('expiry');
  expect(await series(s, owner.id)).toMatchObject({ next_run_at, ended_at: null });
  await admin.post('/pause', { paused: true }).expect(200);
  expect((await recheck(owner).expect(409)).body.code).toBe('scanning_paused');
  await admin.post('/pause', { paused: false }).expect(200);

  await switchProfile(s.ctx, 'passive-site-v1');
  const older = await client({ html: bakery() });
  expect((await recheck(older).expect(409)).body.code).toBe('further_checks_unsigned');
});

test('leads are told once when they confirm and once when they are stuck, together', async () => {
  await start();
  const stuck = await givenConfirmed(s);
  expect(await subjects(/lead/)).toEqual([`New lead: ${stuck.host}`]);
  await client();
  await client();
  expect(await subjects(/lead/)).toEqual([]);
  s.advance(15 * MINUTE);
  expect(await told(/lead/)).toMatchObject([
    { subject: '2 new leads', text: expect.stringContaining('view=queue&stage=all') },
  ]);
  s.advance(DAY);
  expect(await subjects(/lead/)).toEqual([`A lead is stuck at the proof: ${stuck.host}`]);
  s.advance(DAY);
  expect(await subjects(/lead/)).toEqual([]);

  const many = Array.from({ length: 5000 }, (_, id) => ({
    ...{
      id,
      key: `${id}`,
      kind: 'raised',
      severity: 'high',
      site: `a-long-name-${id}.example.com`,
    },
    ...{ identity: `${id % 20}`, found: { id: 'site-down', evidence: 'x'.repeat(2000) } },
  }));
  const { operator } = s.ctx.languages;
  const letter = await siteLetter(s.ctx, s.ctx, operator.say, many);
  expect(Buffer.byteLength(renderMail(s.ctx, operator, letter))).toBeLessThan(90_000);
});

/** The second at which each of these alerts leaves. */
function leaving(alerts: (readonly [second: number, kind: string])[]) {
  const all = alerts.map(([second, kind]) => ({ kind, due_at: second * SECOND, left: Infinity }));
  for (let now = 0; now < 2 * HOUR; now += 5 * SECOND) {
    const waiting = all.filter(({ due_at, left }) => due_at <= now && left > now);
    const lately = (kind: string) =>
      all.filter((each) => each.kind === kind && each.left < now && each.left > now - LATELY_MS);
    const told = { raised: lately('raised').length, over: lately('over').length };
    if (waiting.length > 0 && siteAlertsAreDue(waiting, told, now))
      for (const each of waiting) each.left = now;
  }
  return all.map(({ left }) => left / SECOND);
}
const every = (seconds: number, length: number, kind: string) =>
  Array.from({ length }, (_, n) => [n * seconds, kind] as const);

test.each([1, 7, 15, 60, 200])('bad news each %i s is never held, whatever else flaps', (gap) => {
  const bad = every(gap, Math.min(200, 3600 / gap), 'raised');
  const left = leaving([...bad, ...every(45, 80, 'over')]).slice(0, bad.length);
  expect(Math.max(...bad.map(([second], n) => left[n] - second))).toBeLessThanOrEqual(40);
  const gaps = [...new Set(left)].map((at, n, times) => at - times[n - 1]).slice(3);
  expect(Math.min(...gaps)).toBeGreaterThanOrEqual(35);
});

test('the end of a host’s outage is told at once, and then summed up', () => {
  expect([...new Set(leaving(every(5, 100, 'over')))]).toEqual([35, 935]);
});
