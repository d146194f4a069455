import { DAY, HOUR, MINUTE } from '../../../../runtime/time';
import { listClients, showClient } from '../../../../service/authorization/clients/list';
import {
  clientLanguage,
  findClient,
  setClientLanguage,
} from '../../../../service/authorization/clients/record';
import {
  previewImport,
  sendInvitations,
} from '../../../../service/authorization/invitations/import';
import {
  listInvitations,
  resendInvitation,
  withdrawInvitation,
} from '../../../../service/authorization/invitations/manage';
import { remindInvited } from '../../../../service/authorization/invitations/reminders';
import { stopSite } from '../../../../service/authorization/requests/stop';
import { eraseLocally } from '../../../../service/compliance/privacy/erase-subject';
import { subjectTables } from '../../../../service/compliance/privacy/export';
import { goLive } from '../../../../service/compliance/replay/go-live';
import { NAMES_FIELD } from '../../../../service/entry/pages/form-views';
import { SWITCH_FIELD } from '../../../../service/entry/pages/language-switch';
import { compare } from '../../../../service/platform/journal/guard';
import { signIn } from '../../../support/admin';
import { ctScan } from '../../../support/cli';
import { onEachDatabase } from '../../../support/databases';
import { givenConfirmed, givenQueued, givenSigned } from '../../../support/given';
import { csv, invite, signedForm, signInvited } from '../../../support/invitations';
import { pseudoLanguages } from '../../../support/pseudo-language';
import { backUp } from '../../../support/restore';
import { look, scan } from '../../../support/series';
import { TestService } from '../../../support/service';
import { applyRetention } from '../../../support/retention';

const ANNA = 'anna@example.com';
const start = (settings = {}, files = {}) =>
  TestService.start({ profile: 'passive-site-v1', ...settings }, files);
const erase = (s: TestService, subject: string) =>
  eraseLocally(s.ctx, { subject, request_id: 'erase_1', plannedAt: 0, expiresAt: 0 });
const rowOf = (name: string) => `${name}.example.net,${name}@example.net`;
const found = async (s: TestService, filter: object) =>
  (await listClients(s.ctx, filter)).items.map(({ email }) => email);

async function statesOf(s: TestService, email: string) {
  const {
    items: [listed],
    counts,
  } = await listClients(s.ctx, { search: email });
  const counted = Object.keys(counts).filter((state) => counts[state] > 0);
  expect(new Set(counted)).toEqual(new Set(listed.sites.map(({ state }) => state)));
  expect(await showClient(s.ctx, listed.id)).toMatchObject(listed);
  return Object.fromEntries(listed.sites.map(({ site, state }) => [site.split('.')[0], state]));
}

/** Whom a reminder has reached so far, once for each. */
async function remindedAfter(s: TestService, ms: number) {
  s.advance(ms);
  await Promise.all([remindInvited(s.ctx), remindInvited(s.ctx)]);
  const reminders = (await s.mails()).filter(({ subject }) =>
    subject.startsWith('Reminder: may we'),
  );
  return reminders.map(({ to }) => to[0].address.split('@')[0]).sort();
}

onEachDatabase((database) => {
  test('each site reads as it really stands, from the invitation to Stop', async () => {
    const s = await start(await database());
    const [admin, viewer] = [await signIn(s), await signIn(s, 'view')];
    await invite(s, `one.example.com,${ANNA},Zoë Straßer`, `two.example.com,${ANNA}`);
    const link = await s.mailedLink('invite');
    const firstTab = signedForm((await s.http.get(link)).text);

    const mended = await invite(s, `one.example.com,${ANNA}`, `bäckerei.example.com,${ANNA}`);
    expect(mended.counts).toMatchObject({ ready: 1, joining: 1, clients: 0 });
    expect([(await s.mails()).length, (await s.db('invitations')).length]).toEqual([1, 1]);
    for (const pressed of [
      { signature: '' },
      { [NAMES_FIELD]: 'exact' },
      { [SWITCH_FIELD]: 'en' },
    ]) {
      const { text } = await s.post(link, { ...firstTab, site_2: '', ...pressed }).expect(409);
      expect(text).toContain('We added bäckerei.example.com');
      expect(text.match(/site_\d(?=" value="\w+" checked)/g)).toEqual(['site_1', 'site_3']);
    }
    const shownAgain = await s.post(link, firstTab).expect(409);
    expect(await s.db('requests')).toEqual([]);
    const BAKERY = 'xn--bckerei-5wa';
    expect(await statesOf(s, ANNA)).toEqual({
      one: 'invited',
      two: 'invited',
      [BAKERY]: 'invited',
    });

    await s.post(link, { ...signedForm(shownAgain.text), site_3: '' }).expect(303);
    await s.post(`${link}/look`, { site: 1, method: 'dns_txt' }).expect(303);
    await look(s, [`ct-scan-verify=${(await s.row(1)).challenges}`]);
    await scan(s);
    expect(await statesOf(s, ANNA)).toEqual({
      one: 'active',
      two: 'awaiting_proof',
      [BAKERY]: 'left_out',
    });
    await s.db('series').where({ request_id: 1 }).update({ proof_lost_at: s.now() });
    expect((await statesOf(s, ANNA)).one).toBe('paused');

    await viewer.post('/invitations/1/offer', {}).expect(403);
    await admin.post('/invitations/1/offer', { site: 'two.example.com' }).expect(409);
    await admin.post('/invitations/1/offer', { site: 'https://Bäckerei.example.com/' }).expect(200);
    await admin.post('/invitations/1/offer', {}).expect(409);
    await stopSite(s.ctx, ANNA, 'one.example.com');
    expect(await statesOf(s, ANNA)).toEqual({
      one: 'stopped',
      two: 'awaiting_proof',
      [BAKERY]: 'invited',
    });
    const [, signed] = (await listInvitations(s.ctx, {})).items;
    expect(signed.sites.map(({ state }) => state)).toEqual([
      'stopped',
      'awaiting_proof',
      'left_out',
    ]);

    await givenQueued(s, { website: 'single.example.org', email: 'bob@example.org', name: 'Bob' });
    expect(await statesOf(s, 'bob@example.org')).toEqual({ single: 'signed' });
    await scan(s);
    expect(await statesOf(s, 'bob@example.org')).toEqual({ single: 'checked' });
    for (const search of [
      'STRASS',
      'oe',
      'straßer zoë',
      'NNA@',
      'äcker',
      'acker',
      'https://www.two.example.com/a',
    ])
      expect([search, await found(s, { search })]).toEqual([search, [ANNA]]);
    expect(await found(s, { search: '%' })).toEqual([]);
    expect(await found(s, { state: 'stopped' })).toEqual([ANNA]);
    const { body } = await viewer.get('/clients', { limit: 1 }).expect(200);
    expect(body).toMatchObject({
      items: [{ name: 'Bob' }],
      all: 2,
      counts: { stopped: 1, checked: 1, active: 0 },
    });
    expect(await found(s, { cursor: body.next_cursor })).toEqual([ANNA]);
    await viewer.get('/clients/99').expect(404);

    await s.mails();
    s.advance(61 * DAY);
    expect(await statesOf(s, ANNA)).toEqual({
      one: 'stopped',
      two: 'ended',
      [BAKERY]: 'unanswered',
    });
  });

  test('only a confirmation or the agency names a client, who goes with their last reason', async () => {
    const s = await start(await database());
    await givenSigned(s, { email: 'nobody@example.com' });
    await givenConfirmed(s, { email: 'Anna@example.com', name: 'Anna Berg' });
    await givenSigned(s, { email: ANNA, name: 'A Stranger' });
    await invite(s, `one.example.com,${ANNA}`, rowOf('bob'), rowOf('carla'));
    await signInvited(s, 'one.example.com');
    expect(await s.db('clients').orderBy('id').pluck('contact_name')).toEqual([
      'Anna Berg',
      '',
      '',
    ]);
    expect(Object.keys(await statesOf(s, ANNA))).toHaveLength(2);
    const exported = await subjectTables(s.ctx, ANNA);
    expect(exported.find(({ table }) => table === 'clients').rows).toMatchObject([
      { contact_name: 'Anna Berg' },
    ]);

    await s.mails();
    const restore = await backUp(s.ctx);
    await erase(s, ANNA);
    await erase(s, 'bob@example.net');
    expect(await found(s, {})).toEqual(['carla@example.net']);
    await restore();
    await compare(s.ctx);
    await goLive(s.ctx);
    expect(await found(s, {})).toEqual(['carla@example.net']);

    s.advance(121 * DAY);
    await applyRetention(s);
    expect(await s.db('clients')).toEqual([]);
  });

  test('an expired invitation is not sent again once its site has joined someone else’s', async () => {
    const s = await start(await database());
    await invite(s, rowOf('first'), rowOf('second'));
    await s.mails();
    s.advance(31 * DAY);
    await resendInvitation(s.ctx, 1);
    await s.mails();
    expect((await invite(s, 'second.example.net,first@example.net')).counts.joining).toBe(1);
    await expect(resendInvitation(s.ctx, 2)).rejects.toThrow('Invitation 1 has since covered');
  });

  test('an unanswered invitation gets two reminders, and nobody else gets any', async () => {
    const s = await start(await database());
    await invite(s, ...['quiet', 'signs', 'declines', 'stops', 'withdrawn', 'erased'].map(rowOf));
    await signInvited(s, 'signs');
    await s.post(await s.mailedLink('leave', 'declines')).expect(200);
    await stopSite(s.ctx, 'stops@example.net', 'stops.example.net');
    await withdrawInvitation(s.ctx, 5);
    await erase(s, 'erased@example.net');

    expect(await remindedAfter(s, 7 * DAY - HOUR)).toEqual([]);
    expect(await remindedAfter(s, HOUR)).toEqual(['quiet']);
    await s.http.get(await s.mailedLink('invite', 'have not had your answer')).expect(200);
    expect(await remindedAfter(s, 14 * DAY - HOUR)).toEqual(['quiet']);
    expect(await remindedAfter(s, HOUR)).toEqual(['quiet', 'quiet']);
    await resendInvitation(s.ctx, 1);
    await s.mails();
    expect(await remindedAfter(s, 22 * DAY)).toEqual(['quiet', 'quiet']);
  });

  test('a list that invites nobody still sets the languages that nobody has chosen', async () => {
    const s = await start(await database(), pseudoLanguages());
    await invite(s, ...['open', 'signs', 'chose'].map(rowOf));
    await signInvited(s, 'signs');
    // As release 0.2.0 left a signer.
    await s.db('clients').update({ language: null, language_chosen: 0 });
    await setClientLanguage(s.db, 'chose@example.net', 'fr');
    const mailed = (await s.mails()).length;
    const file = csv(
      'Website,Email,Language',
      ...['open', 'signs', 'chose'].map((name) => `${rowOf(name)},German`),
    );
    const languages = () => s.db('clients').orderBy('id').pluck('language');
    const { counts, notes, plan } = await previewImport(s.ctx, file, {});
    expect(counts).toMatchObject({ ready: 0, skipped: 3, languages: 2 });
    expect(notes.slice(-2).join()).toMatch(/of 2 existing clients.*1 client keeps/);
    expect(await languages()).not.toContain('de');
    await sendInvitations(s.ctx, file, { plan }, 'agent');
    expect(await languages()).toEqual(['de', 'de', 'fr']);
    expect(await s.mails()).toHaveLength(mailed);
    await expect(sendInvitations(s.ctx, file, { plan }, 'agent')).rejects.toThrow('no longer');
  });
});

test('a restore repeats no reminder, and reminds nobody who has signed since the backup', async () => {
  const s = await start();
  await invite(s, rowOf('quiet'), rowOf('signs'));
  await s.mails();
  const restore = await backUp(s.ctx);
  await signInvited(s, 'signs');
  expect(await remindedAfter(s, 8 * DAY)).toEqual(['quiet']);
  await restore();
  await compare(s.ctx);
  await goLive(s.ctx);
  expect(await remindedAfter(s, MINUTE)).toEqual(['quiet']);
  expect(await remindedAfter(s, 14 * DAY)).toEqual(['quiet', 'quiet']);
});

test('an invitation whose mail failed has both reminders left when it is sent again', async () => {
  const s = await start();
  await invite(s, rowOf('full'));
  await s.mails();
  await s.db('outbox').update({ state: 'failed' });
  for (const days of [7, 14]) expect(await remindedAfter(s, days * DAY)).toEqual([]);
  await resendInvitation(s.ctx, 1);
  await s.mails();
  expect(await remindedAfter(s, 7 * DAY)).toEqual(['full']);
  expect(await remindedAfter(s, 14 * DAY)).toEqual(['full', 'full']);
});

test('reminders share the hourly limit, and one that waits yields to an answer', async () => {
  const s = await start({ invitation_hourly_limit: 1 });
  await invite(s, rowOf('a'), rowOf('b'), rowOf('c'));
  for (let hour = 0; hour < 3; hour += 1) await remindedAfter(s, HOUR + MINUTE);
  expect(await remindedAfter(s, 8 * DAY)).toEqual(['a']);
  await signInvited(s, 'b.example.net');
  expect(await remindedAfter(s, HOUR + MINUTE)).toEqual(['a', 'c']);
});

test('the list’s language is read however it is written, and yields to the client’s own choice', async () => {
  const s = await start({}, pseudoLanguages());
  const list = (...languages: string[]) =>
    csv(
      'Website,Email,Language',
      ...languages.map((each, n) => `s${n}.example.com,c${n}@example.com,${each}`),
    );
  const german = [
    'German',
    'deutsch',
    'de',
    'de_DE',
    'DE-at',
    'de_DE_formal',
    'Allemand',
    'ger',
    'German (Austria)',
  ];
  const { rows, notes } = await previewImport(
    s.ctx,
    list(...german, 'Francais', 'Español', 'English', '', 'Elvish'),
    {},
  );
  expect(rows.map(({ language }) => language)).toEqual([
    ...german.map(() => 'de'),
    'fr',
    'es',
    'en-GB',
    null,
    null,
  ]);
  expect(rows.at(-1)).toMatchObject({
    verdict: 'ready',
    message: expect.stringContaining('“Elvish”'),
  });
  expect(notes).toContainEqual(expect.stringContaining('“Elvish”'));

  await sendInvitations(s.ctx, list('Greek'), {}, 'agent');
  const [mail] = await s.mails();
  expect(mail.subject).toBe(
    s.ctx.languages.match('el').say('invite.mail_subject', { hosts: 's0.example.com' }),
  );
  expect(mail.subject).not.toContain('May we');
  await setClientLanguage(s.db, 'C0@example.com', 'fr');
  await sendInvitations(
    s.ctx,
    csv('Website,Email,Language', 'more.example.com,c0@example.com,de'),
    {},
    'agent',
  );
  expect(await clientLanguage(s.db, 'c0@example.com')).toBe('fr');

  const { id } = await findClient(s.db, 'c0@example.com');
  expect(
    (await ctScan(s.home, ['clients', 'list', '--state', 'invited', '--json'])).json(),
  ).toMatchObject([
    { id, language: 'fr', sites: [{ site: 'more.example.com' }, { site: 's0.example.com' }] },
  ]);
});
