import { HOUR } from '../../../../runtime/time';
import { reportHtml } from '../../../../service/results/report/html';
import { previewReport } from '../../../../service/results/review/release';
import { eraseRequest } from '../../../../service/compliance/removal/erase-request';
import { revokeRequest } from '../../../../service/authorization/requests/cancel';
import { sweepAllTimers } from '../../../../service/authorization/requests/timers';
import { withRequest } from '../../../../service/authorization/requests/with-request';
import { clearFindings } from '../../../../service/compliance/removal/remove';
import { signIn } from '../../../support/admin';
import { onEachDatabase } from '../../../support/databases';
import { nextNews } from '../../../support/digest';
import { openForm } from '../../../support/drafts';
import { backUp } from '../../../support/restore';
import { admit, scan, STANDING_SETTINGS, startScan } from '../../../support/series';
import { TestService } from '../../../support/service';
import { feedRecord } from '../advisories/given';
import { checkAgain, dueAgain, givenChecked, givenFeed, sendResult, WEEKLY } from './given';
import { goLive } from '../../../../service/compliance/replay/go-live';

// Reviews, a site's entry and the digest have to tell one story.

const AGENCY = 'agency@example.com';
const NOSNIFF = { 'x-content-type-options': 'nosniff' };
const DISMISS = { action: 'dismiss', reason: 'Set elsewhere.' };
const SHOP = { wordpress: '7.1.5', plugins: { shop: '1.2.3' } };

onEachDatabase((database) => {
  let s: TestService, owner;
  beforeEach(async () => {
    s = await TestService.start({
      ...STANDING_SETTINGS,
      operator_email: AGENCY,
      ...(await database()),
    });
  });
  const news = () => nextNews(s);
  async function givenTold(shows) {
    owner = await givenChecked(s, WEEKLY, shows);
    expect(await news()).toEqual(['first']);
  }
  const run = (shows) => checkAgain(s, owner, shows);
  async function entry(status = 200) {
    return (await (await signIn(s)).get('/site', { site: owner.host }).expect(status)).body;
  }
  const stateOf = async (id) => (await entry()).findings.find((each) => each.id === id).state;
  async function review(id, decide, send = false) {
    const admin = await signIn(s);
    const { body } = await admin.get(`/requests/${id}/review`).expect(200);
    const form = await openForm(admin, 'review', id);
    await form.save(body.version, { decisions: decide(body) }, send).expect(200);
  }
  const onCsp = (decision) => (shown) => ({
    [shown.automated.find(({ id }) => id === 'csp-missing').key]: decision,
  });

  test('an upgrade is a fix, with the bundled advisories alone', async () => {
    await givenTold({ php: '8.2.34', wordpress: '6.4.1' });
    await run({ php: '8.4.29', wordpress: '7.1.5' });
    expect(await news()).toEqual(
      ['php-cve', 'php-end-of-life', 'wordpress-outdated'].map((id) => `fixed ${id}`),
    );
    const { open, carried, not_checked } = await entry();
    expect([open.critical, open.high, carried]).toEqual([0, 0, 0]);
    expect(not_checked.map(({ id }) => id)).toContain('php-cve');
  });

  test('a dismissal reaches later runs, outlasts its review, and can be undone', async () => {
    await givenTold({});
    const second = await run({});
    await review(owner.id, onCsp(DISMISS));
    expect([await stateOf('csp-missing'), await news()]).toEqual(['dismissed', []]);
    await withRequest(s.ctx, owner.id, (request) => clearFindings(request, 'retention'));
    await run({});
    expect([await stateOf('csp-missing'), await news()]).toEqual(['dismissed', []]);
    await review(second, onCsp({ action: 'confirm' }));
    expect([await stateOf('csp-missing'), await news()]).toEqual([
      'open',
      ['reopened csp-missing'],
    ]);
    await run({});
    expect([await stateOf('csp-missing'), await news()]).toEqual(['open', []]);
  });

  test('a removed plugin that a reviewer closes stays closed until it is seen again', async () => {
    await givenFeed(s, [feedRecord(1, { slug: 'shop' })]);
    await givenTold(SHOP);
    await review(owner.id, () => ({}), true);
    const without = { ...SHOP, plugins: {} };
    const removed = await run(without);
    expect(await news()).toEqual(['no_longer_seen component-vulnerable']);
    const untick = ({ changes }) => ({ [changes.no_longer_seen[0].key]: { action: 'dismiss' } });
    await review(removed, untick);
    expect(await entry()).toMatchObject({ open: { critical: 0 }, carried: 0 });
    await review(removed, () => ({}));
    expect(await stateOf('component-vulnerable')).toBe('no_longer_seen');
    await review(removed, untick);
    await run(without);
    expect([await stateOf('component-vulnerable'), await news()]).toEqual(['dismissed', []]);
    await run(SHOP);
    expect(await news()).toEqual(['reopened component-vulnerable']);
  });

  test('a removed plugin is no longer seen everywhere, and is closed from its site in one step', async () => {
    await givenFeed(s, [feedRecord(1, { slug: 'shop' })]);
    await givenTold(SHOP);
    await review(owner.id, () => ({}), true);
    const close = async (input, role = 'review') =>
      (await signIn(s, role)).post('/site/close', { site: owner.host, finding: 'shop', ...input });
    expect((await close({})).body.code).toBe('finding_present');

    const removed = await run({ ...SHOP, plugins: {} });
    expect([(await entry()).open.critical, await news(), await news()]).toEqual([
      0,
      ['no_longer_seen component-vulnerable'],
      [],
    ]);
    const report = await previewReport(s.ctx, removed);
    expect(report.changes).toMatchObject({
      fixed: [],
      notAssessed: [],
      noLongerSeen: [{ subject: 'shop' }],
    });
    expect(reportHtml(report)).toMatch(/No longer seen[^]*Plugin: shop/);
    expect(reportHtml(report)).not.toContain('Critical');

    expect((await close({}, 'view')).status).toBe(403);
    expect((await close({ finding: 'other' })).status).toBe(404);
    expect((await close({ request_id: removed })).body.code).toBe('stale');
    await close({ request_id: owner.id });
    expect((await close({})).body.findings).toContainEqual(
      expect.objectContaining({
        subject: 'shop',
        state: 'dismissed',
        closed: { by: expect.any(String), at: expect.any(String) },
      }),
    );
    expect(await s.db('dismissals')).toHaveLength(1);
    await review(removed, () => ({}));
    expect([(await previewReport(s.ctx, removed)).changes.noLongerSeen, await news()]).toEqual([
      [],
      [],
    ]);
    await close({ undo: true });
    expect(await stateOf('component-vulnerable')).toBe('no_longer_seen');
    await close({});
    await run(SHOP);
    expect(await news()).toEqual(['reopened component-vulnerable']);
  });

  test('a withdrawn advisory is withdrawn everywhere, and nowhere fixed', async () => {
    await givenFeed(s, [feedRecord(1, { slug: 'shop' })]);
    await givenTold(SHOP);
    await review(owner.id, () => ({}), true);
    const same = await run(SHOP);
    await givenFeed(s, [feedRecord(2, { slug: 'other' })]);
    expect([await stateOf('component-vulnerable'), await news(), await news()]).toEqual([
      'withdrawn',
      ['withdrawn component-vulnerable'],
      [],
    ]);
    const report = await previewReport(s.ctx, same);
    expect(report.changes).toMatchObject({ fixed: [], withdrawn: [{ subject: 'shop' }] });
    expect(reportHtml(report)).not.toMatch(/Fixed since|Critical/);
  });

  test('a finding that was high, then low, is news when it is high again', async () => {
    const [high, low] = [{ php: '7.4.33' }, { php: '7.4.33-1ubuntu2' }];
    await givenTold(high);
    await run(low);
    await news();
    await run(high);
    expect([await news(), await news()]).toEqual([['worse php-end-of-life'], []]);
    await run(low);
    await run(high);
    expect([await news(), await news()]).toEqual([['worse php-end-of-life'], []]);
  });

  test('each further advisory for a plugin is told once, even one that its finding does not name', async () => {
    const flaws = (...numbers) => numbers.map((n) => feedRecord(n, { slug: 'shop' }));
    await givenFeed(s, flaws(1, 2, 3, 4, 5));
    await givenTold(SHOP);
    await givenFeed(s, flaws(1, 2, 3, 4, 5, 6));
    expect([await news(), await news()]).toEqual([['further component-vulnerable'], []]);
    await givenFeed(s, flaws(2, 3, 4, 5, 6));
    await run(SHOP);
    expect(await news()).toEqual([]);
    await givenFeed(s, flaws(2, 3, 4, 5, 7));
    await run(SHOP);
    expect(await news()).toEqual(['further component-vulnerable']);
  });

  test('a late receipt takes the place of its uncertain run, and an obstacle fixes nothing', async () => {
    await givenTold({});
    async function admitted() {
      await dueAgain(s, owner);
      const job = await startScan(s);
      await admit(s, job).expect(200);
      return job;
    }
    const job = await admitted();
    s.advance(HOUR);
    await sweepAllTimers(s.ctx);
    expect(await news()).toEqual(['unassessed']);
    await sendResult(s, job, { headers: NOSNIFF });
    expect(await news()).toEqual(['assessed', 'fixed nosniff-missing']);
    expect((await entry()).history.map(({ result }) => result)).toEqual(['assessed', 'assessed']);

    const challenge = { headers: { ...NOSNIFF, 'x-frame-options': 'DENY' } };
    await sendResult(s, await admitted(), challenge, { reason: 'firewall_challenge', detail: '' });
    expect([await stateOf('framing-allowed'), await news()]).toEqual(['open', ['unassessed']]);
  });

  test('a revocation and an erasure hold after a restore', async () => {
    await givenTold({ php: '7.4.33' });
    await dueAgain(s, owner);
    await scan(s);
    await s.mails();
    // The backup has a note that is not worked off yet.
    const restore = await backUp(s.ctx);
    async function restored() {
      await restore();
      await goLive(s.ctx);
    }
    const { history, findings } = await entry();
    await revokeRequest(s.ctx, owner.id, 'tester');
    const revoked = {
      history,
      findings,
      series: { state: 'ended', end_reason: 'operator_revoked' },
    };
    expect(await entry()).toMatchObject(revoked);
    await restored();
    expect(await entry()).toMatchObject(revoked);
    expect(await news()).toEqual(['unassessed', 'ended']);

    for (const id of await s.db('requests').pluck('id')) await withRequest(s.ctx, id, eraseRequest);
    await restored();
    await entry(404);
    expect([await news(), await s.db('digest_entries')]).toEqual([[], []]);
  });
});
