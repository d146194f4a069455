import { PROFILES } from '../../../../plugin/contract/profiles';
import { DAY } from '../../../../runtime/time';
import { publishAndServe, switchProfile } from '../../../../service/authorization/intake/offer';
import { signingTexts } from '../../../../service/authorization/intake/signing-texts';
import { inviteListed } from '../../../../service/authorization/invitations/import';
import { listToMove } from '../../../../service/authorization/invitations/move';
import { migrate } from '../../../../service/platform/db/migrate';
import { refresh } from '../../../../service/platform/settings/refresh';
import { callExtended, refOf } from '../../../support/basic-worker';
import { ctScan } from '../../../support/cli';
import { onEachDatabase } from '../../../support/databases';
import { earlierHome, usingDatabase } from '../../../support/earlier-home';
import { givenSigned } from '../../../support/given';
import { invite, signInvited } from '../../../support/invitations';
import { givenSeries, series, STANDING_SETTINGS } from '../../../support/series';
import { TestService } from '../../../support/service';

const UNNAMED = { profile: undefined, offer_standing: true };
const OWN = { version: '2027-03-01-r1', text: 'We may read your homepage.' };
const offered = async (s) => [
  s.ctx.config.profile,
  (await signingTexts(s.ctx, s.ctx.languages.english)).version,
];
const shipped = (profile) => [profile, PROFILES[profile].termsVersion];

test('a new home offers site-care-v1, unless its own terms may not cover that', async () => {
  const s = await TestService.start(UNNAMED);
  expect(await offered(s)).toEqual(shipped('site-care-v1'));
  expect((await s.row((await givenSigned(s)).id)).profile).toBe('site-care-v1');

  const terms = { terms_file: 'terms.txt', supported_terms_version: OWN.version };
  const own = await TestService.start(
    { ...UNNAMED, ...terms, terms_policy: { [OWN.version]: 'strict' } },
    { 'terms.txt': OWN.text },
  );
  expect(await offered(own)).toEqual(['passive-site-v1', OWN.version]);
  await expect(switchProfile(own.ctx, 'site-care-v1', 'shipped')).rejects.toThrow('are fixed');
});

test('an upgraded home keeps its profile until an admin switches, on every node', async () => {
  const config = await earlierHome({ port: 0, profile: undefined });
  await usingDatabase(config, migrate);
  const s = await TestService.startIn(config.home);
  expect(s.ctx.config.profile).toBe('passive-site-v1');
  const signed = () => s.db('requests').orderBy('id').pluck('profile');
  const before = await signed();

  const switched = await ctScan(s.home, ['profile', 'switch', 'site-care-v1', '--shipped-terms']);
  expect(switched.stdout).toContain('site-care-v1');
  await refresh(s.ctx);
  expect(await offered(s)).toEqual(shipped('site-care-v1'));
  expect((await signed()).slice(0, before.length)).toEqual(before);
});

test('an agency’s own terms are never carried over to another profile', async () => {
  const s = await TestService.start(UNNAMED);
  await switchProfile(s.ctx, 'passive-site-v1', undefined);
  await publishAndServe(s.ctx, OWN);
  for (const terms of [undefined, { ...OWN, text: 'We may read it all.' }])
    await expect(switchProfile(s.ctx, 'site-care-v1', terms)).rejects.toThrow(/written for|taken/);
  expect(await offered(s)).toEqual(['passive-site-v1', OWN.version]);

  await switchProfile(s.ctx, 'site-care-v1', { version: 'wide', text: 'We may read it all.' });
  expect(await offered(s)).toEqual(['site-care-v1', 'wide']);
});

onEachDatabase((database) => {
  test('an invitation that renews a series leaves out the twin that was left out before', async () => {
    const s = await TestService.start({ ...(await database()), ...STANDING_SETTINGS });
    const email = 'anna@example.com';
    await givenSeries(s, { email, website: 'example.com', months: '1', exact_host: 'yes' });
    s.advance(40 * DAY);
    await invite(s, `example.com,${email},Anna`);
    expect((await s.http.get(await s.mailedLink('invite'))).text).not.toContain('www');
    await signInvited(s);
    expect(await s.db('requests').where({ run_number: 1 }).pluck('twin')).toEqual([null, null]);
  });

  test('one signature moves all of a client’s series, which run as they were until then', async () => {
    const s = await TestService.start({ ...(await database()), ...UNNAMED });
    await switchProfile(s.ctx, 'passive-site-v1', undefined);
    const email = 'anna@example.com';
    const [a, b, stopped] = [
      await givenSeries(s, { email, website: 'a.example.com', repeat: 'monthly' }),
      await givenSeries(s, { email, website: 'b.example.com', months: '3', exact_host: 'yes' }),
      await givenSeries(s, { website: 'c.example.com' }),
    ];
    await s.post(stopped.stop);
    await switchProfile(s.ctx, 'site-care-v1', undefined);
    const send = async () => inviteListed(s.ctx, await listToMove(s.ctx), undefined, 'agent');
    expect((await send()).counts).toMatchObject({ ready: 2, clients: 1 });
    expect((await send()).counts).toMatchObject({ ready: 0, skipped: 2 });

    const { text } = await s.http.get(await s.mailedLink('invite', 'can now look at more'));
    expect(text).toMatch(/b\.example\.com<.*Only this exact name/);
    expect(text).not.toContain('Each name is checked both');
    await signInvited(s, 'can now look at more');
    const moved = await s.db('requests').where({ profile: 'site-care-v1' }).orderBy('id');
    expect(moved.map(({ host, twin }) => [host, twin])).toEqual([
      ['a.example.com', 'www.a.example.com'],
      ['b.example.com', null],
    ]);
    for (const [at, old] of [a, b].entries()) {
      const [before, after] = [await series(s, old.id), await series(s, moved[at].id)];
      expect(after).toMatchObject({ frequency: before.frequency, ends_on: before.ends_on });
      expect(before.ended_at).toBeNull();
    }

    // The record that is already published proves them, with nothing more for the client to do.
    s.advance(DAY / 24);
    for (const { proof } of [a, b]) {
      const knows = { profiles: ['site-care-v1'] };
      const { task } = (await callExtended(s, 'control/claim', knows).expect(200)).body;
      const ref = refOf(task);
      await callExtended(s, 'admit', { ...ref, kind: 'control', host: task.host }).expect(200);
      const seen = { method: task.method, outcome: 'observed', observed: proof, obstacle: null };
      await callExtended(s, 'control/result', { ...ref, ...seen }).expect(200);
    }
    expect(await series(s, a.id)).toMatchObject({ end_reason: 'renewed', renewed_as: moved[0].id });
    expect((await listToMove(s.ctx)).rows).toEqual([]);
  });
});
