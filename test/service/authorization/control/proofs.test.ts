import { join } from 'node:path';
import { readFileSync } from 'node:fs';
import { parse } from 'csv-parse/sync';
import { strFromU8, unzipSync } from 'fflate';
import { PROOF_FORMATS } from '../../../../plugin/contract/admin/proofs';
import { PROFILE_IDS } from '../../../../plugin/contract/profiles';
import { DAY, MINUTE, SECOND } from '../../../../runtime/time';
import { switchProfile } from '../../../../service/authorization/intake/offer';
import { goLive } from '../../../../service/compliance/replay/go-live';
import { ANOTHER_SITE, bakery, DEFACED } from '../../../lab/broken-sites';
import { signIn } from '../../../support/admin';
import { callExtended, refOf } from '../../../support/basic-worker';
import { ctScan } from '../../../support/cli';
import { onEachDatabase } from '../../../support/databases';
import { givenConfirmed, givenQueued, givenSigned } from '../../../support/given';
import { invite, signInvited } from '../../../support/invitations';
import { backUp } from '../../../support/restore';
import {
  admit,
  claimJob,
  claimLook,
  compareServers,
  look,
  NAME_SERVERS,
  nextRun,
  scan,
  series,
} from '../../../support/series';
import { TestService } from '../../../support/service';
import { scanPage } from '../../../support/site-checks';

const WEEKLY = { repeat: 'weekly', months: '12' };
const EVIDENCE = 'We host these under contract 7.';
const AGENCY = 'staff@agency.example.org';
const NO_RECORD = { reason: 'no_record' };

let s: TestService;
let admin;

async function start(database = {}) {
  const settings = { profile: undefined, offer_standing: true, operator_email: AGENCY };
  s = await TestService.start({ ...settings, digest: 'off', ...database });
  admin = await signIn(s);
}

const pending = async (query = {}) => (await admin.get('/proofs', query).expect(200)).body;
const exported = async (format: string, query = {}) =>
  (await admin.post('/proof-export', { format, ...query }).expect(200)).body;
const lookForAll = async (method = 'dns_txt', also?: number[]) =>
  (await admin.post('/proof-looks', { method, also }).expect(200)).body;
const review = async (...ids: number[]) =>
  (await admin.post('/authority-reviews', { ids, evidence: EVIDENCE }).expect(200)).body;
const codesOf = ({ left_out }) => left_out.map(({ site, code }) => `${site} ${code}`);

async function underOlderTerms(changes: object) {
  await switchProfile(s.ctx, 'passive-site-v1');
  return givenConfirmed(s, changes).finally(() => switchProfile(s.ctx, 'site-care-v1'));
}

async function claimed() {
  s.advance(2 * SECOND);
  return claimJob(s);
}

/** A reviewed series whose first check is over. */
async function givenReviewed(website: string) {
  const signed = await givenQueued(s, { ...WEEKLY, website });
  await scanPage(s, { html: bakery() });
  return signed;
}

// The lists, the claim of a look and the suspension mail have SQL of their own.
onEachDatabase((database) => {
  beforeEach(async () => start(await database()));

  test('proofs are exported in three forms, each saying what it leaves out', async () => {
    await invite(s, 'www.zeta.com,a@example.org,=1+1', 'shop.bücher.com,a@example.org,=1+1');
    await signInvited(s);
    const stranger = await givenConfirmed(s, { website: 'zeta.com', email: 'x@example.org' });
    const tenant = await givenConfirmed(s, { website: 'tenant.wordpress.com' });
    const older = await underOlderTerms({ website: 'older.com' });
    await givenSigned(s, { website: 'unconfirmed.com' });
    const { items, count, from_form } = await pending();
    expect([count, from_form]).toEqual([5, 3]);
    const [shop, zeta] = items.filter(({ source }) => source === 'invitation');

    for (const format of PROOF_FORMATS) {
      const { count, left_out } = await exported(format);
      expect([count, left_out.map(({ code }) => code)]).toEqual([2, Array(3).fill('not_invited')]);
    }
    expect((await exported('zone', { source: 'form' })).content).toBe('');

    const also = [stranger.id, tenant.id, older.id];
    const zone = await exported('zone', { also });
    expect(zone.content.split('\n').slice(4)).toEqual([
      '; xn--bcher-kva.com',
      `_ct-scan-challenge-shop.xn--bcher-kva.com. 300 IN TXT "${shop.record.value}"`,
      '',
      '; zeta.com',
      `_ct-scan-challenge.zeta.com. 300 IN TXT "${zeta.record.value}"`,
      '; not invited: x@example.org',
      `_ct-scan-challenge.zeta.com. 300 IN TXT "ct-scan-verify=${stranger.challenge}"`,
      '',
    ]);
    expect(codesOf(zone)).toEqual(['tenant.wordpress.com platform']);
    expect((await exported('zone', { search: ' Bücher.com' })).count).toBe(1);
    expect((await pending({ search: 'ü%' })).count).toBe(0);

    const rows = parse((await exported('csv', { also })).content, { columns: true, bom: true });
    expect(rows).toHaveLength(5);
    expect(rows[0]).toMatchObject({ contact_name: "'=1+1", value: shop.record.value });
    expect(rows.find(({ site }) => site === 'older.com').file_content).toBe('');

    const files = await exported('files', { also });
    const zip = unzipSync(Buffer.from(files.content, 'base64'));
    for (const host of ['zeta.com', 'www.zeta.com']) {
      const content = strFromU8(zip[`${host}/.well-known/ct-scan-challenge.txt`]);
      expect(`ct-scan-verify=${content}`).toBe(`${zeta.record.value}\n`);
    }
    expect(codesOf(files)).toEqual(['older.com owner_only', 'zeta.com shared_host']);

    const first = await pending({ limit: 4 });
    const second = await pending({ limit: 4, cursor: first.next_cursor });
    expect([[...first.items, ...second.items], second.next_cursor]).toEqual([items, null]);
  });

  test('proofs are looked for behind other work, at no cost to the signer, with a reason for a miss', async () => {
    const found = await givenConfirmed(s, { website: 'found.com' });
    const missed = await givenConfirmed(s, { website: 'blog.missed.com' });
    expect((await lookForAll()).asked).toEqual([missed.id, found.id]);
    // The second click.
    expect((await lookForAll()).asked).toHaveLength(2);
    const customer = await givenConfirmed(s, { website: 'customer.com' });
    await s.post(customer.status, { method: 'dns_txt' }).expect(303);
    expect((await pending()).looking).toBe(3);

    expect((await look(s, NO_RECORD)).id).toBe(customer.id);
    await look(s, [`ct-scan-verify=${found.challenge}`]);
    await look(s, ['v=spf1 -all']);
    expect(await claimLook(s)).toBeNull();
    const { items, looking } = await pending({ search: 'missed' });
    expect([looking, items[0].miss.reason]).toEqual([0, 'record_unrelated']);
    expect((await s.row(found.id)).state).toBe('queued');
    expect(await s.row(missed.id)).toMatchObject({
      control_attempts: 0,
      look_at: expect.any(Number),
    });
  });

  test.each([
    ['name_servers_changed', ['ns1.example.net', 'ns3.example.net'], 'ns3.example.net'],
    ['domain_gone', [], 'may have lapsed'],
  ])('a review is suspended by %s, until there is a new one', async (reason, found, told) => {
    const { id, email, host } = await givenReviewed(`${reason.replaceAll('_', '-')}.com`);
    const run = await nextRun(s, id);
    const job = await claimed();
    expect(await compareServers(s, job, found)).toBe(false);
    await callExtended(s, 'start', refOf(job)).expect(410);
    expect(await s.row(run)).toMatchObject({ state: 'expired', http_admitted: 0 });
    expect((await pending()).items).toMatchObject([
      { id, kind: 'lost', suspension: reason, changed_name_servers: found },
    ]);
    const mails = await s.mails();
    const lastTo = (to: string) => mails.findLast((mail) => mail.to![0].address === to)!.text;
    expect(lastTo(AGENCY)).toContain(host);
    expect(lastTo(AGENCY)).toContain(told);
    expect(lastTo(email)).toContain('have changed since');

    // The old servers' return does not bring it back.
    await nextRun(s, id);
    expect(await claimed()).toBeNull();
    await look(s, NO_RECORD);
    await review(id);
    expect(await compareServers(s, await claimed(), ['ns.other.net'])).toBe(true);
    expect(await series(s, id)).toMatchObject({
      proof_lost_at: null,
      suspension: null,
      review_servers: 'ns.other.net',
    });
  });
});

describe('pending proofs', () => {
  beforeEach(() => start());

  test('are looked for only as the terms allow, and ten times a day', async () => {
    const older = await underOlderTerms({ website: 'passive.com' });
    const { id } = await givenConfirmed(s, { website: 'care.com' });
    s.advance(8 * DAY);
    expect(codesOf(await lookForAll('https_file'))).toEqual([
      'care.com not_invited',
      'passive.com not_invited',
    ]);
    expect(await claimLook(s)).toBeNull();
    expect(codesOf(await lookForAll('https_file', [id, older.id]))).toEqual([
      'passive.com owner_only',
    ]);
    expect(codesOf(await lookForAll())).toEqual(['care.com under_way', 'passive.com owner_only']);
    expect((await look(s, { reason: 'file_missing' })).host).toBe('care.com');
    expect((await look(s, { reason: 'file_missing' })).host).toBe('www.care.com');
    for (let count = 0; count < 10; count += 1) {
      expect((await lookForAll()).asked).toEqual([id]);
      await look(s, NO_RECORD);
    }
    expect(codesOf(await lookForAll())).toContain('care.com too_many_looks');
    expect(await claimLook(s)).toBeNull();
    expect((await s.row(id)).state).toBe('awaiting_control');
    await (await signIn(s, 'view')).post('/proof-looks', { method: 'dns_txt' }).expect(403);
  });

  test.each([
    ['both.com', [true, true], 'both.com www.both.com'],
    ['apex.com', [true, false], 'apex.com'],
    ['twin.com', [false, true], 'www.twin.com'],
  ])('a file proves just the hosts of %s that serve it', async (website, serves, proven) => {
    const { id, challenge } = await givenConfirmed(s, { website });
    await lookForAll('https_file', [id]);
    for (const has of serves) await look(s, has ? [challenge] : { reason: 'file_redirect' });
    expect(await s.row(id)).toMatchObject({ state: 'queued', proven_hosts: proven });
  });

  test('a missing file is not blamed on a twin that has no address', async () => {
    const { id } = await givenConfirmed(s, { website: 'alone.com' });
    await lookForAll('https_file', [id]);
    await look(s, { reason: 'file_missing' });
    expect((await look(s, { reason: 'dns_no_address' })).host).toBe('www.alone.com');
    expect((await pending()).items[0].miss.reason).toBe('file_missing');
  });

  test('one review is in the evidence of each chosen site, and of no other', async () => {
    const [one, stopped, other] = [
      await givenConfirmed(s),
      await givenConfirmed(s),
      await givenConfirmed(s),
    ];
    const unconfirmed = await givenSigned(s);
    await s.post(stopped.stop);
    await lookForAll();
    await claimLook(s);
    await admin.post('/authority-reviews', { ids: [one.id], evidence: 'Ours.' }).expect(422);
    const { reviewed, left_out } = await review(one.id, one.id, stopped.id, unconfirmed.id, 99_999);
    expect([reviewed, left_out.map(({ id }) => id)]).toEqual([
      [one.id],
      [stopped.id, unconfirmed.id, 99_999],
    ]);
    expect(JSON.parse((await s.row(one.id)).control_evidence).evidence).toBe(EVIDENCE);
    expect((await pending()).items.map(({ id }) => id)).toEqual([other.id]);
    expect((await review(one.id)).reviewed).toEqual([]);
  });

  test('a renewal counts as invited, but not another mailbox or site, nor a signature after Stop', async () => {
    await invite(s, 'ours.com,a@example.org,Anna');
    await signInvited(s);
    const sign = (website: string, email: string) =>
      givenConfirmed(s, { ...WEEKLY, website, email });
    const invitedIds = async () =>
      (await pending({ source: 'invitation' })).items.map(({ id }) => id);
    await review(...(await invitedIds()));
    await scanPage(s, { html: bakery() });
    await sign('ours.com', 'x@example.org');
    await sign('other.com', 'a@example.org');
    const renewal = await sign('ours.com', 'a@example.org');
    expect(await invitedIds()).toEqual([renewal.id]);

    // It stays so in a pause, and once the invitation's time of keeping is over.
    await review(renewal.id);
    await scanPage(s, { html: bakery() });
    await s.db('invited_sites').delete();
    await nextRun(s, renewal.id);
    await compareServers(s, await claimed(), ['ns.other.net']);
    expect(await invitedIds()).toEqual([renewal.id]);

    await s.post(renewal.stop);
    await sign('ours.com', 'a@example.org');
    expect(await invitedIds()).toEqual([]);
  });
});

describe('a review under site-care-v1', () => {
  beforeEach(() => start());

  test('lets nothing start before an admitted lookup has come out the same', async () => {
    const { id } = await givenQueued(s, WEEKLY);
    const older = await callExtended(s, 'claim', { profiles: PROFILE_IDS }).expect(200);
    expect(older.body.job).toBeNull();
    const job = await claimed();
    const seen = { ...refOf(job), found: NAME_SERVERS };
    expect((await callExtended(s, 'name-servers', seen)).body.error).toBe('no_admission');
    expect((await callExtended(s, 'start', refOf(job))).body.error).toBe('name_servers_unchecked');
    await admit(s, job).expect(410);
    expect(await compareServers(s, job, NAME_SERVERS.toReversed())).toBe(true);
    expect((await callExtended(s, 'name-servers', seen)).body.same).toBe(true);

    // The comparison ends with its lease.
    s.advance(6 * MINUTE);
    const again = await claimed();
    await callExtended(s, 'start', refOf(again)).expect(409);
    await callExtended(s, 'name-servers', { ...seen, ...refOf(again) }).expect(409);
    s.advance(6 * MINUTE);
    await scan(s);
    s.advance(200 * DAY);
    await nextRun(s, id);
    expect((await scan(s)).wants_name_servers).toBe(true);
    const { review_until, ends_at } = await series(s, id);
    expect(review_until).toBe(ends_at);
  });

  test('waits for a lookup that fails, and is not suspended by it', async () => {
    const { id } = await givenReviewed('silent.com');
    const run = await nextRun(s, id);
    for (let tries = 0; tries < 3; tries += 1) {
      const job = await claimed();
      expect(await compareServers(s, job, null)).toBe(false);
      await callExtended(s, 'start', refOf(job)).expect(410);
      expect(await claimed()).toBeNull();
      s.advance(10 * MINUTE);
    }
    expect((await s.row(run)).error_code).toBe('proof_unchecked');
    const { proof_lost_at, next_run_at } = await series(s, id);
    expect([proof_lost_at, next_run_at! - s.now() < 2 * DAY]).toEqual([null, true]);
    await nextRun(s, id);
    await scan(s);
  });

  test('suspended by Check now, it resumes without a second regular check in that week', async () => {
    const { id, host } = await givenReviewed('moved.com');
    const { next_run_at } = await series(s, id);
    await admin.post('/site/recheck', { site: host }).expect(200);
    expect(await compareServers(s, await claimed(), ['ns.other.net'])).toBe(false);
    await review(id);
    expect(await compareServers(s, await claimed(), ['ns.other.net'])).toBe(false);
    expect(await series(s, id)).toMatchObject({ proof_lost_at: null, next_run_at });
    await nextRun(s, id);
    expect(await compareServers(s, await claimed(), ['ns.other.net'])).toBe(true);
  });

  test('is suspended by another site, not by a defacement, and a published proof resumes it', async () => {
    const { id, challenge } = await givenReviewed('replaced.com');
    const run = async (html: string) => {
      await nextRun(s, id);
      await scanPage(s, { html });
      return (await series(s, id)).suspension;
    };
    expect([await run(DEFACED), await run(bakery()), await run(ANOTHER_SITE)]).toEqual([
      null,
      null,
      'site_changed',
    ]);
    // A new review vouches for the new site.
    const { next_run_at } = await series(s, id);
    await review(id);
    // Ending the pause brings no check forward.
    expect(await compareServers(s, await claimed(), NAME_SERVERS)).toBe(false);
    expect(await series(s, id)).toMatchObject({ proof_lost_at: null, next_run_at });
    expect([await run(ANOTHER_SITE), await run(bakery())]).toEqual([null, 'site_changed']);

    expect((await exported('zone', { also: [id] })).content).toContain(challenge);
    await lookForAll();
    await look(s, [`ct-scan-verify=${challenge}`]);
    expect(await claimed()).toBeNull();
    expect(await series(s, id)).toMatchObject({ proof_method: 'dns_txt', suspension: null });
  });

  test('keeps 60 days under older terms, on a platform, or if the servers were first seen late', async () => {
    const older = await underOlderTerms(WEEKLY);
    await review(older.id);
    expect((await scan(s)).wants_name_servers).toBeUndefined();
    const tenant = await givenQueued(s, { ...WEEKLY, website: 'shop.myshopify.com' });
    expect((await scan(s)).wants_name_servers).toBeUndefined();
    const late = await givenQueued(s, WEEKLY);
    s.advance(DAY + MINUTE);
    await scan(s);
    for (const { id } of [older, tenant, late])
      expect((await series(s, id)).review_until).toBe((await s.row(id)).expires_at);
  });

  test('stays suspended after a restore', async () => {
    const { id } = await givenReviewed('restored.com');
    const restore = await backUp(s.ctx);
    await nextRun(s, id);
    await compareServers(s, await claimed(), ['ns.thief.net']);
    await s.mails();
    await restore();
    await goLive(s.ctx);
    expect(await series(s, id)).toMatchObject({
      review_until: null,
      suspension: 'name_servers_changed',
    });
  });
});

test('the commands export, look and review, and never guess which signer is meant', async () => {
  await start();
  await invite(
    s,
    ...['moved', 'ours', 'also-ours'].map((name) => `${name}.com,a@example.org,Anna`),
  );
  await signInvited(s);
  const [moved] = (await pending({ search: 'moved' })).items;
  await review(moved.id);
  await scanPage(s, { html: bakery() });
  await nextRun(s, moved.id);
  await compareServers(s, await claimed(), ['ns.other.net']);
  const stranger = await givenConfirmed(s, { website: 'theirs.com' });
  const known = await givenConfirmed(s, { website: 'known.com' });
  const proofs = (...args) => ctScan(s.home, ['proofs', ...args]);
  const out = join(s.home, 'proofs.zone');
  const exported = (await proofs('export', '--also', known.id, '--out', out, '--json')).json();
  expect(exported).toMatchObject({
    text: readFileSync(out, 'utf8'),
    proofs: { length: 4 },
    left_out: [{ id: stranger.id }],
  });
  expect((await proofs('export', '--out', out)).stderr).toContain('--force');

  const looked = await proofs('look', '--wait', '0', '--json');
  expect([looked.code, looked.json()]).toMatchObject([3, { found: [], waiting: { length: 5 } }]);
  const evidence = ['--evidence', EVIDENCE, '--json'];
  const refused = await proofs('review', 'https://www.Ours.com/', 'theirs.com', ...evidence);
  expect(refused.stdout + refused.stderr).toContain(`${stranger.id} for ${stranger.email}`);
  const done = await proofs('review', '--invited', known.id, ...evidence);
  expect(done.json()).toMatchObject({ reviewed: { length: 3 }, left_out: [{ id: moved.id }] });
  expect((await pending()).items).toMatchObject([{ id: moved.id }, { id: stranger.id }]);
});
