import { unzipSync } from 'fflate';
import { DAY, HOUR } from '../../../../runtime/time';
import { switchProfile } from '../../../../service/authorization/intake/offer';
import { revokeRequest } from '../../../../service/authorization/requests/cancel';
import { exportBundle } from '../../../../service/compliance/evidence/bundle';
import { exportSubject } from '../../../../service/compliance/privacy/export';
import { asReadable } from '../../../../service/compliance/privacy/readable';
import { goLive } from '../../../../service/compliance/replay/go-live';
import { acceptLosses } from '../../../../service/compliance/replay/losses';
import { replayJournal } from '../../../../service/compliance/replay/replay';
import { openContext } from '../../../../service/entry/wiring/open-context';
import { draftDueMonths } from '../../../../service/results/month/schedule';
import { DEFACED } from '../../../lab/broken-sites';
import { signIn } from '../../../support/admin';
import { ctScan } from '../../../support/cli';
import { onEachDatabase } from '../../../support/databases';
import { openForm, picture } from '../../../support/drafts';
import { makeHome } from '../../../support/home';
import { backUp, backUpToFile, restoreFile } from '../../../support/restore';
import { TestService } from '../../../support/service';
import { checkPage } from '../../../support/site-checks';
import { privacyApi, tablesNaming } from '../../compliance/privacy/given';
import { applyRetention } from '../../../support/retention';

const today = new Date();
/** The first moment of a month, counted from this one. */
const startOf = (months: number) => Date.UTC(today.getUTCFullYear(), today.getUTCMonth() + months);
const nameOf = (months: number) => new Date(startOf(months)).toISOString().slice(0, 7);
/** The month that is reported on. It is over, so that commands on the real clock can draft it. */
const MONTH = nameOf(-1);
const [ANNA, BEN, CARL] = ['anna@example.org', 'ben@example.org', 'carl@example.org'];

/** A service two days before the month's end. */
async function givenAgency(settings: object = {}) {
  const home = makeHome({
    port: 0,
    offer_standing: true,
    operator_email: 'team@agency.example',
    client_hourly_limit: 1000,
    contact_daily_limit: 20,
    backup_at: 'off',
    digest: 'off',
    ...settings,
  });
  const agency = await agencyAt(home, startOf(0) - 2 * DAY);
  await agency.terms('site-care-v1');
  return agency;
}

async function agencyAt(home: string, now: number) {
  const s = await TestService.startIn(home, now);
  const admin = await signIn(s);
  let seen = 0;
  const agency = {
    s,
    admin,
    sign: (email: string, website: string, page = {}) =>
      checkPage(s, { email, website, repeat: 'monthly', months: '12' }, page),
    terms: (profile: string) => switchProfile(s.ctx, profile, 'shipped'),
    async endMonth() {
      s.advance(startOf(0) + 7 * HOUR - s.now());
      await s.service.tasks.run('care drafts');
    },
    look: async (query = {}) => (await admin.get('/care', query).expect(200)).body.current,
    async reportOf(site: string) {
      return (await agency.look()).items.find(({ sites }) => sites.includes(site));
    },
    release: async ({ shown }, status = 200) =>
      (await admin.post('/care/release', { month: MONTH, shown }).expect(status)).body,
    /** The care reports that were mailed since the last call. */
    async sent() {
      const all = (await s.mails()).filter(({ text }) => text!.includes('/care/'));
      return all.slice(seen, (seen = all.length));
    },
    async mailTo(address: string) {
      return (await s.mails()).filter(({ to }) => to![0].address === address);
    },
    /** The page on which the signer of this site names recipients. */
    recipientsPage: async (site: string) => `${await s.mailedLink('status', site)}/recipients`,
    async join(page: string, email: string) {
      await s.post(page, { email }).expect(303);
      const link = linkIn((await agency.mailTo(email)).at(-1), 'join');
      await s.post(link).expect(200);
      return link;
    },
  };
  return agency;
}

const addresses = (mails) => mails.map(({ to }) => to[0].address).sort();
const statuses = ({ items }) => items.map(({ sites, status }) => `${sites.join(' ')} ${status}`);
const linkIn = (mail, purpose: string) =>
  new RegExp(`/${purpose}/[0-9a-f]{64}\\S*`).exec(mail.text)![0];

onEachDatabase((database) => {
  test('month-end: drafted once, held back, released as shown, mailed, kept and erased', async () => {
    const agency = await givenAgency(await database());
    const { s, admin } = agency;
    const first = await agency.sign(ANNA, 'a.example.com');
    const second = await agency.sign(ANNA, 'a2.example.com');
    await agency.sign(BEN, 'b.example.com', { status: 500 });
    await agency.sign(CARL, 'c.example.com');
    await agency.terms('passive-site-v1');
    await agency.sign(ANNA, 'old.example.com');
    const page = await agency.recipientsPage('a.example.com');
    await agency.join(page, 'dev@example.net');
    await s.post(page, { email: 'silent@example.net' }).expect(303);

    await s.service.tasks.run('care drafts');
    expect(await agency.look()).toBeNull();
    s.advance(startOf(0) + 7 * HOUR - s.now());
    const { signal } = new AbortController();
    // Two connections to SQLite within one process would wait for each other.
    const { config, log, clock } = s.ctx;
    const other = config.database_url ? await openContext(config, log, clock) : s.ctx;
    await Promise.all([draftDueMonths(s.ctx, signal), draftDueMonths(other, signal)]);
    if (other !== s.ctx) await other.db.destroy();
    const told = (await agency.mailTo('team@agency.example')).filter(({ subject }) =>
      subject!.includes('care reports'),
    );
    expect(told).toHaveLength(1);
    expect(told[0].text).toMatch(/Ready to release: 2\nHeld back: 1\nTo be opened one by one: 1/);
    expect(await agency.sent()).toEqual([]);

    const early = await agency.look();
    expect(statuses(early)).toEqual([
      'b.example.com held',
      'old.example.com review',
      'a.example.com a2.example.com ready',
      'c.example.com ready',
    ]);
    const [down, old, annas, carls] = early.items;
    const firstTwo = await agency.look({ limit: 2 });
    const rest = await agency.look({ limit: 2, cursor: firstTwo.next_cursor });
    expect([...statuses(firstTwo), ...statuses(rest)]).toEqual(statuses(early));
    expect(statuses(await agency.look({ search: 'https://www.A2.example.com/' }))).toHaveLength(1);

    // Another tab writes the notes.
    await admin.post('/care/note', { month: MONTH, note: 'To all <b>.', was: '' }).expect(200);
    await admin.post('/care/note', { month: MONTH, note: 'Other.', was: '' }).expect(409);
    await admin.post('/care/note', { month: MONTH, note: 'x'.repeat(1001) }).expect(422);
    expect((await agency.release(early, 409)).code).toBe('stale');
    await agency.release({ shown: '99-0123456789ab' }, 409);
    const look = await agency.look();
    await admin.post(`/care/${carls.id}/note`, { note: 'Only for Carl.' }).expect(200);
    await (await signIn(s, 'view')).post('/care/release', look).expect(403);
    const both = await Promise.all([agency.release(look), agency.release(look)]);
    expect(both.flatMap(({ released }) => released)).toEqual([annas.id]);
    expect(both.map(({ changed }) => changed)).toEqual([[carls.id], [carls.id]]);

    const mails = await agency.sent();
    expect(addresses(mails)).toEqual([ANNA, 'dev@example.net']);
    const [toAnna, toDev] = mails.sort((a, b) =>
      addresses([a])[0].localeCompare(addresses([b])[0]),
    );
    for (const { text, html, attachments } of mails) {
      expect(text).toContain('To all <b>.');
      expect(html).not.toContain('<b>.');
      expect(text).not.toMatch(/old\.example|Carl/);
      expect(attachments.map(({ mimeType }) => mimeType)).toEqual(['application/pdf']);
    }
    expect(new Set(toDev.text!.match(/(?<=:\d+\/)\w+(?=\/[0-9a-f]{64})/g))).toEqual(
      new Set(['care', 'unsubscribe']),
    );
    expect(toAnna.text).toContain('This report also goes to dev@example.net.');
    await s.http.get(linkIn(toAnna, 'status')).expect(200, /silent@example\.net/);
    expect((await s.db('clients').where({ mailbox: ANNA }).first()).last_report_at).not.toBeNull();

    // "Your data" has it, whichever of its sites the link is for, and no draft.
    const dataOf = async (site: string) =>
      (await s.http.get(`${await s.mailedLink('status', site)}/data.json`).expect(200)).text;
    for (const site of ['a.example.com', 'a2.example.com']) {
      const data = await dataOf(site);
      expect(data).toContain('To all <b>.');
      expect(data).not.toMatch(/released_by|reviewer|"holds"|old\.example/);
    }
    expect(await dataOf('c.example.com')).not.toContain('care_reports');

    // It is frozen.
    const { text: web } = await s.http.get(linkIn(toDev, 'care')).expect(200, /To all/);
    await admin.post('/care/note', { month: MONTH, note: '' }).expect(200);
    await admin.post(`/care/${annas.id}/note`, { note: 'Late.' }).expect(409);
    expect((await admin.post(`/care/${annas.id}/open`).expect(200)).body.html).toBe(web);
    await s.http.get(linkIn(toDev, 'care').replace(/(?<=care\/.{8}).{8}/, '00000000')).expect(404);

    // Older terms: only by the person who has opened it, and only to the signer.
    const { shown } = await agency.look();
    const one = (id: number, by = admin) => by.post(`/care/${id}/release`, { shown });
    expect((await one(old.id).expect(409)).body.code).toBe('not_opened');
    await admin.post(`/care/${old.id}/open`).expect(200);
    await one(old.id, await signIn(s, 'review')).expect(409);
    await one(old.id).expect(200);
    await one(old.id).expect(409);
    await one(down.id).expect(200);
    await admin.post(`/care/${carls.id}/skip`, { skip: true }).expect(200);
    expect((await agency.release(await agency.look())).released).toEqual([]);
    expect(addresses(await agency.sent())).toEqual([ANNA, BEN]);

    await admin.post('/care/resend', { month: MONTH }).expect(200, { count: 0 });

    const bundle = unzipSync((await exportBundle(s.ctx, second)).bytes);
    expect(Object.keys(bundle)).toContain(`request-${second}/care-${MONTH}.pdf`);
    const exported = async (address: string) =>
      JSON.stringify(asReadable(s.ctx.languages.english, await exportSubject(s.ctx, address)));
    expect(await exported(ANNA)).toContain('To all <b>.');
    expect(await exported('dev@example.net')).toContain('Named as a recipient');
    expect(await exported('dev@example.net')).not.toMatch(/a2\.example|anna/);

    // A hold on any of its sites keeps it from an erasure, which still closes its page.
    const hold = { purpose: 'A dispute about what was reported.', days: 10 };
    await admin.post(`/requests/${second}/hold`, hold).expect(200);
    await (await privacyApi(s)).erase(ANNA);
    expect(await s.db('care_reports').where({ mailbox: ANNA }).pluck('id')).toEqual([annas.id]);
    expect((await s.row(first)).findings_cleared_at).not.toBeNull();
    expect(await tablesNaming(s, /(dev|silent)@example\.net/)).toEqual([]);
    expect(await agency.mailTo('dev@example.net')).toEqual([]);
    await s.http.get(linkIn(toAnna, 'care')).expect(404);
    s.advance(14 * DAY);
    await applyRetention(s);
    expect(await s.db('care_reports').orderBy('mailbox').pluck('mailbox')).toEqual([BEN, CARL]);

    s.advance(360 * DAY);
    await applyRetention(s);
    expect(await s.db('care_reports').where({ month: MONTH })).toEqual([]);
  });
});

test('nothing goes after a Stop, and a failed mail goes again only on purpose', async () => {
  const agency = await givenAgency();
  const { s, admin } = agency;
  for (const site of ['a', 'a2', 'a3', 'a4']) await agency.sign(ANNA, `${site}.example.com`);
  const bens = await agency.sign(BEN, 'b.example.com');
  await agency.sign(CARL, 'c.example.com');
  const stop = async (site: string) => s.post(await s.mailedLink('stop', site)).expect(200);
  await agency.endMonth();

  const look = await agency.look();
  await stop('a4.example.com');
  await revokeRequest(s.ctx, bens, 'tester');
  expect(await agency.release(look)).toMatchObject({
    released: { length: 1 },
    changed: { length: 2 },
  });
  const [toCarl] = await agency.sent();
  expect(statuses(await agency.look())).toEqual([
    'a.example.com a2.example.com a3.example.com ready',
    'c.example.com released',
  ]);

  // Released, and still waiting when the Stop comes.
  const stopLink = await s.mailedLink('stop', 'a3.example.com');
  await s.db.raw(
    'create trigger later after insert on outbox begin update outbox set due_at = due_at + 60000 where id = new.id; end',
  );
  await agency.release(await agency.look());
  await s.db.raw('drop trigger later');
  await s.post(stopLink).expect(200);
  s.advance(HOUR);
  expect(await agency.sent()).toEqual([]);
  await admin.post('/care/refresh').expect(200);
  expect(statuses(await agency.look())[0]).toBe('a.example.com a2.example.com ready');
  await agency.release(await agency.look());
  const [toAnna] = await agency.sent();
  expect(toAnna.text).not.toMatch(/a[34]\.example/);

  const { id, copies } = await agency.reportOf('c.example.com');
  const { mail_id } = copies[0];
  await s.db('outbox').where({ id: mail_id }).update({ state: 'unknown', fault: 'It hung up.' });
  expect(await agency.look({ show: 'failed' })).toMatchObject({
    counts: { failed: 1 },
    items: [{ id, copies: [{ to: CARL, state: 'unknown', fault: 'It hung up.' }] }],
  });
  expect(await agency.sent()).toEqual([]);
  const resendAll = async () => (await admin.post('/care/resend', { month: MONTH })).body.count;
  expect(await resendAll()).toBe(0);
  await admin.post(`/care/${id}/resend`, { mail_id }).expect(200);
  await admin.post(`/care/${id}/resend`, { mail_id }).expect(409);
  expect(addresses(await agency.sent())).toEqual([CARL]);
  expect((await agency.look()).counts.failed).toBe(0);
  await s
    .db('outbox')
    .where('id', '>', mail_id)
    .where({ care_report_id: id })
    .update({ state: 'failed', fault: 'Full.' });
  expect([await resendAll(), await resendAll()]).toEqual([1, 0]);
  expect(addresses(await agency.sent())).toEqual([CARL]);

  await s.post(linkIn(toCarl, 'stop')).expect(200, /no further request to c\.example\.com/);
  const [latest] = (await agency.reportOf('c.example.com')).copies;
  await admin.post(`/care/${id}/resend`, { mail_id: latest.mail_id }).expect(409);
  await s.http.get(`${linkIn(toCarl, 'care')}/report.pdf`).expect('content-type', /pdf/);

  const standing = () => s.db('series').whereNull('ended_at');
  await s.http.get(linkIn(toAnna, 'stop')).expect(200, /Stop checking a2\.example\.com/);
  await s.post(linkIn(toAnna, 'stop'), { site: 'a2.example.com' }).expect(200);
  expect(await standing()).toHaveLength(1);
  await s.post(linkIn(toAnna, 'stop'), { 'List-Unsubscribe': 'One-Click' }).expect(200);
  expect(await standing()).toEqual([]);

  // Two month-ends pass while the service is down.
  s.advance(startOf(2) + 2 * DAY - s.now());
  await s.service.tasks.run('care drafts');
  expect((await admin.get('/care')).body.months).toEqual([nameOf(1), nameOf(0), MONTH]);
  expect((await agency.look({ month: nameOf(0) })).items).toEqual([]);
  expect((await s.http.get(linkIn(toCarl, 'care')).expect(410)).text).not.toContain('/resend');
  await s.post(`${linkIn(toCarl, 'care')}/resend`).expect(410);
  expect(await agency.sent()).toEqual([]);
});

test('naming recipients mails no stranger at will, and neither a removal nor a mailing is undone by a restore', async () => {
  const agency = await givenAgency();
  const { s, admin } = agency;
  await agency.sign(ANNA, 'a.example.com');
  await agency.terms('passive-site-v1');
  await agency.sign(BEN, 'b.example.com');
  const page = await agency.recipientsPage('a.example.com');
  const name = (email: string, at = page) => s.post(at, { email });
  const remove = async (mailbox: string, at = page) =>
    s.post(at, { remove: (await s.db('care_recipients').where({ mailbox }).first()).id });
  const named = () => s.db('care_recipients').orderBy('id').pluck('mailbox');

  const bensPage = await agency.recipientsPage('b.example.com');
  await name('x@example.net', bensPage).expect(422, /terms that allow it/);
  await name('not an address').expect(422);
  await name(ANNA.toUpperCase()).expect(422, /your own address/);
  await name('One <r1@example.net>').expect(303);
  await name('R1@example.net').expect(303);
  expect(await agency.mailTo('r1@example.net')).toHaveLength(1);
  expect((await agency.mailTo(ANNA)).at(-1)!.text).toContain('r1@example.net');
  await remove('r1@example.net', bensPage);
  expect(await named()).toEqual(['r1@example.net']);
  await remove('r1@example.net');
  await name('r1+again@example.net').expect(422, /asked already/);
  await s.post(linkIn((await agency.mailTo('r1@example.net'))[0], 'join')).expect(200, /will not/);

  for (const each of ['r2', 'r3', 'r4', 'r5']) await agency.join(page, `${each}@example.net`);
  await name('r6@example.net').expect(422, /only a few/);
  s.advance(DAY);
  await name('r6@example.net').expect(303);
  await name('r7@example.net').expect(422, /as many people as you can/);
  await s.mails();

  const restore = await backUp(s.ctx);
  await remove('r2@example.net');
  await (await privacyApi(s)).erase('r3@example.net');
  await agency.endMonth();
  const before = await agency.look();
  await agency.release(before);
  const mails = await agency.sent();
  expect(addresses(mails)).toEqual([ANNA, 'r4@example.net', 'r5@example.net']);
  const toR4 = mails.find(({ to }) => to![0].address === 'r4@example.net');

  await restore();
  await replayJournal(s.ctx, { waitSeconds: 10 });
  await s.post(linkIn(toR4, 'unsubscribe')).expect(200);
  expect(await named()).toEqual(['r5@example.net', 'r6@example.net']);
  await admin.post('/care/draft', { month: MONTH }).expect(200);
  expect((await agency.release(await agency.look(), 409)).code).toBe('not_live');
  await goLive(s.ctx, {});
  await agency.release(before, 409);
  expect((await agency.release(await agency.look())).released).toEqual([]);
  expect(await agency.reportOf('a.example.com')).toMatchObject({
    status: 'held',
    holds: [{ reason: 'maybe_sent' }],
  });
  expect(await agency.sent()).toEqual([]);
  await name('r4@example.net').expect(422, /or has left/);

  s.advance(14 * DAY);
  await s.service.tasks.run('care upkeep');
  expect(await named()).toEqual(['r5@example.net']);
  await s.post(await s.mailedLink('stop', 'Stop checking a.example.com')).expect(200);
  await s.service.tasks.run('care upkeep');
  expect(await named()).toEqual([]);
});

test('what changes after the look stays back, a report keeps its logo, and its link can be renewed', async () => {
  const agency = await givenAgency();
  const { s, admin } = agency;
  async function setLogo(width: number, revision: number) {
    const form = await openForm(admin, 'logo');
    await form.upload('logo.png', await picture(width)).expect(200);
    await admin.post('/settings', { revision, values: {}, draft: form.key }).expect(200);
  }
  await agency.sign(ANNA, 'a.example.com');
  await agency.sign(BEN, 'b.example.com');
  await agency.join(await agency.recipientsPage('a.example.com'), 'dev@example.net');
  await agency.endMonth();
  async function staysBackAfter(change: () => Promise<unknown>) {
    const look = await agency.look();
    await change();
    expect(await agency.release(look)).toMatchObject({ released: [], changed: { length: 2 } });
  }
  const { revision } = (await admin.get('/settings')).body;
  await staysBackAfter(() => setLogo(60, revision));
  const rule = { check_id: 'answer-slow', rating: 'off', reason: 'We measure that elsewhere.' };
  await staysBackAfter(() =>
    s.db('policy_changes').insert({ ...rule, revision: 1, changed_by: 'pat', changed_at: s.now() }),
  );

  // A check of the new month finds Ben's site defaced.
  const look = await agency.look();
  await checkPage(s, { email: BEN, website: 'b.example.com' }, { body: DEFACED });
  expect(await agency.release(look)).toMatchObject({ released: { length: 1 } });
  expect((await agency.reportOf('b.example.com')).holds).toMatchObject([{ reason: 'serious_now' }]);
  const mails = await agency.sent();
  expect(addresses(mails)).toEqual([ANNA, 'dev@example.net']);

  const toDev = mails.find(({ to }) => to![0].address !== ANNA);
  const link = linkIn(toDev, 'care');
  const { text: page } = await s.http.get(link).expect(200, /data:image\/png/);
  await setLogo(90, (await admin.get('/settings')).body.revision);
  await s.service.tasks.run('care upkeep');
  await s.post(`${link}/resend`).expect(303);

  s.advance(31 * DAY);
  await s.http.get(link).expect(410, /Send me a new link/);
  await s.post(`${link}/resend`).expect(200);
  const [renewed, ...more] = await agency.sent();
  await s.post(`${link}/resend`).expect(200);
  expect(addresses([renewed, ...more, ...(await agency.sent())])).toEqual(['dev@example.net']);
  expect((await s.http.get(linkIn(renewed, 'care')).expect(200)).text).toBe(page);
});

test('after a restore without the journal, no report leaves unless a person picks it', async () => {
  const lost = await givenAgency();
  await lost.sign(ANNA, 'a.example.com');
  await lost.endMonth();
  const file = await backUpToFile(lost.s);
  await lost.release(await lost.look());
  expect(await lost.sent()).toHaveLength(1);
  const [home, now] = [makeHome(), lost.s.now() + HOUR];
  await lost.s.stop();

  await restoreFile(file, home, now);
  const agency = await agencyAt(home, now + HOUR);
  const { s, admin } = agency;
  await goLive(s.ctx, {});
  await acceptLosses(s.db);
  expect((await agency.release(await agency.look())).released).toEqual([]);
  const { shown, items } = await agency.look();
  expect(items).toMatchObject([{ status: 'held', holds: [{ reason: 'maybe_sent' }] }]);
  await admin.post('/care/resend', { month: MONTH }).expect(200, { count: 0 });
  expect(await agency.sent()).toEqual([]);
  await admin.post(`/care/${items[0].id}/release`, { shown }).expect(200);
  expect(await agency.sent()).toHaveLength(1);
});

test('a restore in mid-month without the journal may have lost a Stop, so the report is held', async () => {
  const lost = await givenAgency({ operator_email: undefined, reply_to: 'desk@agency.example' });
  await lost.sign(ANNA, 'a.example.com');
  const file = await backUpToFile(lost.s);
  const [home, now] = [makeHome(), lost.s.now() + HOUR];
  await lost.s.stop();

  await restoreFile(file, home, now);
  const agency = await agencyAt(home, now + HOUR);
  await goLive(agency.s.ctx, {});
  await acceptLosses(agency.s.db);
  await agency.endMonth();
  const { items } = await agency.look();
  expect(items).toMatchObject([{ status: 'held', holds: [{ reason: 'maybe_stopped' }] }]);
  const told = await agency.mailTo('desk@agency.example');
  expect(told.filter(({ text }) => text!.includes('view=care'))).toHaveLength(1);
});

test('"care send" releases only what "care preview" showed', async () => {
  const agency = await givenAgency({ care_day: 0 });
  await agency.sign(ANNA, 'a.example.com');
  await agency.sign(BEN, 'b.example.com');
  await agency.terms('passive-site-v1');
  await agency.sign(CARL, 'c.example.com');
  await agency.endMonth();
  const care = (...args) => ctScan(agency.s.home, ['care', ...args]);

  expect((await care('send')).stderr).toContain('Look at the drafts first');
  const [old, annas, bens] = (await care('preview', '--json')).json().reports;
  await agency.admin.post(`/care/${bens.id}/note`, { note: 'Unseen.' }).expect(200);
  const sent = await care('send', '--json');
  expect(sent.json()).toMatchObject({ month: MONTH, released: [annas.id], changed: [bens.id] });
  expect(sent.code).toBe(3);

  expect((await care('send', '--report', old.id)).stderr).toContain('a person has reviewed');
  expect((await care('preview', '--report', old.id)).stdout).toContain('c.example.com');
  expect((await care('send', '--report', old.id)).code).toBe(0);
  agency.s.advance(Date.now() + HOUR - agency.s.now());
  expect(addresses(await agency.sent())).toEqual([ANNA, CARL]);
});
