import { MINUTE } from '../../../../runtime/time';
import { withRequest } from '../../../../service/authorization/requests/with-request';
import { eraseRequest } from '../../../../service/compliance/removal/erase-request';
import { clearFindings } from '../../../../service/compliance/removal/remove';
import { catchUp } from '../../../../service/results/sites/catch-up';
import { showSite } from '../../../../service/results/sites/detail';
import { callExtended, failed, refOf } from '../../../support/basic-worker';
import { onEachDatabase } from '../../../support/databases';
import { nextNews, sendDigest } from '../../../support/digest';
import { givenConfirmed } from '../../../support/given';
import { look, nextRun, series, STANDING_SETTINGS, startScan } from '../../../support/series';
import { TestService } from '../../../support/service';
import { dueAgain, scanSeeing, WEEKLY } from './given';

const AGENCY = 'agency@example.com';
const HEALTHY = { php: '7.4.20', address: '11.0.0.1' };
const NOT_WORKING = 'did not seem to be working as usual';

const trouble = (id: string, evidence: object) => [{ id, severity: 'critical', evidence }];

/** A site under a standing authorization, whose first result has been told. */
async function given(method = 'dns_txt', settings: object = {}) {
  const s = await TestService.start({ ...STANDING_SETTINGS, operator_email: AGENCY, ...settings });
  const signed = await givenConfirmed(s, WEEKLY);
  const proof = [method === 'dns_txt' ? `ct-scan-verify=${signed.challenge}` : signed.challenge];
  await s.post(signed.status, { method }).expect(303);
  await look(s, proof);
  await scanSeeing(s, HEALTHY);
  await sendDigest(s);
  const { host, site } = await s.row(signed.id);
  const lastMail = async (isToAgency: boolean) =>
    (await s.mails())
      .findLast(({ to }) => (to[0].address === AGENCY) === isToAgency)
      .text.replace(/\s+/g, ' ');
  return {
    s,
    host,
    owner: { ...signed, proof },
    offline: { troubles: trouble('site-down', { code: 'no_address', host }), addresses: {} },
    at: (address: string, troubles = []) => ({ troubles, addresses: { [host]: [address] } }),
    news: () => nextNews(s),
    async shown() {
      await catchUp(s.ctx);
      return showSite(s.ctx, site);
    },
    toAgency: () => lastMail(true),
    toOwner: () => lastMail(false),
    ownersPage: async () => (await s.http.get(signed.status)).text,
  };
}

onEachDatabase((database) => {
  test('a site whose DNS is gone is offline, in each digest until a scan reads it', async () => {
    const { s, owner, offline, at, news, shown, ...told } = await given(
      'dns_txt',
      await database(),
    );
    const before = await shown();
    await nextRun(s, owner.id);
    await look(s, { reason: 'no_record' }, offline);
    expect(await news()).toEqual(['new site-down', 'proof_lost']);
    expect(await told.toAgency()).toMatch(/so the site is offline.*What to do.*Checks are paused/);
    expect(await told.toAgency()).not.toMatch(/proof is gone/i);
    expect([await told.toOwner(), await told.ownersPage()]).toEqual(
      Array(2).fill(expect.stringContaining(NOT_WORKING)),
    );
    const down = await shown();
    expect([down.trouble.id, down.result, down.php]).toEqual(['site-down', 'unassessed', '7.4.20']);
    expect(down.findings.filter(({ carried }) => carried)).toHaveLength(before.findings.length);

    await nextRun(s, owner.id);
    await look(s, { reason: 'no_record' }, offline);
    expect([await news(), await news()]).toEqual(Array(2).fill(['still_open site-down']));

    await nextRun(s, owner.id);
    await look(s, { reason: 'no_record' }, at(HEALTHY.address));
    expect([await news(), await news()]).toEqual([['no_longer_seen site-down'], []]);
    expect(await shown()).toMatchObject({ trouble: null, reason: 'proof_vanished' });

    await dueAgain(s, owner);
    await scanSeeing(s, HEALTHY);
    expect((await news()).sort()).toEqual(['fixed site-down', 'proof_back']);
    expect((await shown()).open).toEqual(before.open);
  });
});

test('a site that is offline for longer than its last scan is kept stays in the digest', async () => {
  const { s, owner, offline, news } = await given();
  await nextRun(s, owner.id);
  await look(s, { reason: 'no_record' }, offline);
  await withRequest(s.ctx, owner.id, (request) => clearFindings(request, 'retention'));
  expect([await news(), await news()]).toEqual([
    ['new site-down', 'proof_lost'],
    ['still_open site-down'],
  ]);
});

test('a proof that was removed from a healthy site is only gone', async () => {
  const { s, owner, at, news, shown, ...told } = await given();
  const before = await shown();
  await nextRun(s, owner.id);
  await look(s, { reason: 'no_record' }, at(HEALTHY.address));
  expect([await news(), await news()]).toEqual([['proof_lost'], []]);
  expect(await told.toAgency()).toContain('Proof is gone');
  expect((await told.toOwner()) + (await told.ownersPage())).not.toContain(NOT_WORKING);
  expect(await shown()).toMatchObject({ result: 'assessed', history: before.history });
});

test('a name that has lost its proof and leads elsewhere says where', async () => {
  const { s, owner, offline, at, news, toAgency } = await given();
  await nextRun(s, owner.id);
  await look(s, { reason: 'no_record' }, offline);
  await news();
  await nextRun(s, owner.id);
  await look(s, ['v=spf1 -all'], at('12.0.0.9'));
  expect(await news()).toEqual(['new address-changed', 'no_longer_seen site-down']);
  expect(await toAgency()).toContain('the address 12.0.0.9. At the last check it was 11.0.0.1.');

  await nextRun(s, owner.id);
  for (let looks = 0; looks < 3; looks += 1) {
    await look(s, { reason: 'dns_failure' }, at('12.0.0.9'));
    s.advance(10 * MINUTE);
  }
  expect(await news()).toEqual(['still_open address-changed']);

  await dueAgain(s, owner);
  await scanSeeing(s, { ...HEALTHY, address: '12.0.0.9' });
  expect(await news()).toContain('fixed address-changed');
});

test('a server error in place of the file is the site’s trouble after three looks, and pauses nothing', async () => {
  const { s, owner, at, news, ownersPage } = await given('https_file');
  const broken = at(HEALTHY.address, trouble('site-down', { code: 'database_error' }));
  const miss = async () => {
    await look(s, { reason: 'file_refused', detail: '500' }, broken);
    s.advance(10 * MINUTE);
    return news();
  };
  await nextRun(s, owner.id);
  expect([await miss(), await miss(), await miss()]).toEqual([[], [], ['new site-down']]);
  expect((await series(s, owner.id)).proof_lost_at).toBeNull();
  expect(await ownersPage()).toContain(NOT_WORKING);
  expect(await ownersPage()).not.toContain('nothing for you to do');

  await dueAgain(s, owner);
  await scanSeeing(s, HEALTHY);
  expect(await news()).toEqual(['fixed site-down']);
});

test('what stood in the file’s place stays open while only the DNS is asked', async () => {
  const { s, owner, at, news, toAgency } = await given('https_file');
  const suspended = trouble('site-placeholder', { code: 'suspended', quote: '' });
  await nextRun(s, owner.id);
  await look(s, { reason: 'file_redirect' }, at(HEALTHY.address, suspended));
  expect(await news()).toEqual(['new site-placeholder', 'proof_lost']);

  await nextRun(s, owner.id);
  expect((await look(s, { reason: 'no_record' }, at(HEALTHY.address))).method).toBe('dns_txt');
  expect(await news()).toEqual(['still_open site-placeholder']);
  expect(await toAgency()).toContain('could not tell whether that is over');

  await s.post(`${owner.status}/look`, { method: 'https_file' }).expect(303);
  await look(s, { reason: 'file_missing' }, at(HEALTHY.address));
  expect(await news()).toEqual(['no_longer_seen site-placeholder']);
});

test('a scan that finds no address says that the site is offline', async () => {
  const { s, owner, offline, news } = await given();
  await dueAgain(s, owner);
  const obstacle = { reason: 'dns_no_address', detail: '' };
  const receipt = { ...failed(refOf(await startScan(s)), obstacle.reason), obstacle };
  await callExtended(s, 'result', { ...receipt, sighting: offline }).expect(200);
  expect(await news()).toEqual(['new site-down']);
});

test('an erasure takes what a look saw', async () => {
  const { s, owner, offline, shown } = await given();
  const run = await nextRun(s, owner.id);
  await look(s, { reason: 'no_record' }, offline);
  await shown();
  await withRequest(s.ctx, run, eraseRequest);
  await catchUp(s.ctx);
  for (const table of ['results', 'site_findings', 'site_runs', 'sites'])
    expect(await s.db(table).where({ request_id: run })).toEqual([]);
});

test('only a worker that offers a sighting is asked for one, and it may hold only a stand-in', async () => {
  const { s, owner } = await given();
  await nextRun(s, owner.id);
  expect(await look(s, { reason: 'timeout' })).not.toHaveProperty('wants_sighting');
  s.advance(10 * MINUTE);
  const { task } = (await callExtended(s, 'control/claim', { sightings: true })).body;
  expect(task.wants_sighting).toBe(true);
  const sighting = { troubles: trouble('php-cve', { code: 'quote' }), addresses: {} };
  const miss = { method: 'dns_txt', outcome: 'not_found', observed: [], obstacle: null };
  await callExtended(s, 'control/result', { ...refOf(task), ...miss, sighting }).expect(400);
});
