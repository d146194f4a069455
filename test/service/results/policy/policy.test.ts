import { parse } from 'csv-parse/sync';
import { advise } from '../../../../core/advisories/advise';
import { BUNDLED_ADVISORIES } from '../../../../core/advisories/bundled';
import { ruleFor, SHIPPED_RULES } from '../../../../core/policy';
import { ADMIN_ROUTES } from '../../../../plugin/contract/admin-routes';
import { withRequest } from '../../../../service/authorization/requests/with-request';
import { clearFindings } from '../../../../service/compliance/removal/remove';
import { goLive } from '../../../../service/compliance/replay/go-live';
import { findLosses } from '../../../../service/compliance/replay/losses';
import { changePolicy } from '../../../../service/results/policy/manage';
import { previewReport, releaseReport } from '../../../../service/results/review/release';
import { signIn } from '../../../support/admin';
import { ctScan } from '../../../support/cli';
import { onEachDatabase } from '../../../support/databases';
import { sendDigest } from '../../../support/digest';
import { openForm } from '../../../support/drafts';
import { atRest, backUp } from '../../../support/restore';
import { scan, STANDING_SETTINGS } from '../../../support/series';
import { TestService } from '../../../support/service';
import { sentReport } from '../../../support/site-checks';
import { feedRecord } from '../advisories/given';
import { checkAgain, dueAgain, givenChecked, givenFeed, WEEKLY } from '../sites/given';
import { HOSTINGS, wellKept } from './well-kept';
import { catchUp } from '../../../../service/results/sites/catch-up';

const HIDDEN = { headers: { 'x-robots-tag': 'noindex' } };
const withSession = (name: string) => ({ headers: { 'set-cookie': `${name}=1; SameSite=Lax` } });
const ids = (list) => list.map(({ id }) => id);
const one = (list, id: string) => list.find((each) => each.id === id);

describe.each(['passive-site-v1', 'site-care-v1'])('under %s and the shipped policy', (profile) => {
  test.each(Object.entries(HOSTINGS))('a well-kept site on %s has nothing to act on', (_, on) => {
    const now = new Date(BUNDLED_ADVISORIES.phpReleases.asOf);
    const { findings, passed } = advise(wellKept(on, profile, now), {}, now);
    const toActOn = findings.filter(({ severity }) => severity !== 'info');
    expect(toActOn.length).toBeGreaterThan(3);
    expect(ids(toActOn.filter((each) => ruleFor(SHIPPED_RULES, each)?.rating !== 'info'))).toEqual(
      [],
    );
    expect(passed).toEqual(expect.arrayContaining(['page-not-assessed', 'https-redirect-missing']));
    expect(passed.includes('spf-invalid')).toBe(profile === 'site-care-v1');
  });
});

test('the shipped policy leaves the dangerous form of a finding, and no policy touches a critical one', () => {
  expect(ruleFor(SHIPPED_RULES, { id: 'spf-open', severity: 'high' })).toBeUndefined();
  expect(ruleFor(SHIPPED_RULES, { id: 'cookie-not-secure', severity: 'medium' })).toBeUndefined();
  const off = { rating: 'off', reason: { text: 'No.' } };
  const rules = new Map(['php-cve', 'hidden-links'].map((id) => [id, off]));
  expect(ruleFor(rules, { id: 'php-cve', severity: 'high' })).toBe(off);
  expect(ruleFor(rules, { id: 'php-cve', severity: 'critical' })).toBeUndefined();
  expect(ruleFor(rules, { id: 'hidden-links', severity: 'high' })).toBeUndefined();
});

async function start(settings: object = {}) {
  const s = await TestService.start({
    ...STANDING_SETTINGS,
    operator_email: 'staff@example.org',
    ...settings,
  });
  const admin = await signIn(s);
  const call = async (name: string, input = {}, id?: number) => {
    const { method, path, answer } = ADMIN_ROUTES[name];
    const send = admin[method.toLowerCase()];
    return answer.parse((await send(path.replace('{id}', id), input).expect(200)).body);
  };
  const signUp = (name: string, shows = {}) =>
    givenChecked(
      s,
      { website: `${name}.example.com`, email: `${name}@example.org`, ...WEEKLY },
      shows,
    );
  const again = (owner, shows = {}) => checkAgain(s, owner, shows);
  const onSite = async (name: string, id: string) =>
    one((await call('showSite', { site: `${name}.example.com` })).findings, id);
  return { s, admin, call, signUp, again, onSite };
}

test('a change of policy reaches Sites, the review and the next report, and is nobody’s news', async () => {
  const { s, admin, call, signUp, again, onSite } = await start();
  const owner = await signUp('shop', HIDDEN);
  const news = async () => (await sendDigest(s)).items.flatMap((item) => item.news);
  const set = (checks: string[], rating: string, more = {}) =>
    call('changePolicy', { checks, rating, reason: ' These are\ntest copies. ', ...more });
  await news();
  await releaseReport(s.ctx, owner.id, { reviewer: 'Sam' });
  const first = await sentReport(s, owner.id);
  expect(one(first.findings, 'hsts-missing')).toMatchObject({
    severity: 'info',
    policy: { text: expect.stringMatching(/“Note”.*“Medium”.*optional/) },
  });
  expect(ids(first.passed)).toContain('mixed-content');
  const results = await s.db('result_bodies');

  const { revision } = await set(['search-blocked', ' Mixed Content'], 'off');
  expect(await onSite('shop', 'search-blocked')).toMatchObject({ state: 'off' });
  expect(await news()).toEqual([]);
  const second = await again(owner, HIDDEN);
  expect(ids((await call('showReview', {}, second)).automated)).not.toContain('search-blocked');
  await releaseReport(s.ctx, second, { reviewer: 'Sam' });
  const quiet = await sentReport(s, second);
  expect(quiet.summary).toMatchObject({ tone: 'neutral', actions: [] });
  expect(quiet.summary.caveats.join()).toMatch(/turned off 2 checks/);
  expect(quiet.changes).toMatchObject({ fixed: [], withdrawn: [], notAssessed: [] });
  expect(ids(quiet.passed)).not.toContain('mixed-content');
  for (const id of ['search-blocked', 'mixed-content'])
    expect(one(quiet.notChecked, id).why).toMatch(/off.* These are test copies\.$/);

  // A second tab is refused only for the check that has changed under it.
  const stale = { rating: 'low', reason: 'Mine.', revision: 0 };
  await admin.post('/policy', { ...stale, checks: ['csp-missing', 'search-blocked'] }).expect(409);
  await admin.post('/policy', { ...stale, checks: ['site-down'] }).expect(422);
  await admin.post('/policy', { ...stale, checks: ['page-not-assessed'] }).expect(422);
  await admin.post('/policy', { ...stale, checks: ['csp'] }).expect(422);
  await admin.post('/policy', { checks: ['csp-missing'], rating: 'off', reason: ' ' }).expect(422);
  await (await signIn(s, 'review')).post('/policy', { ...stale, checks: ['tls-old'] }).expect(403);
  expect((await call('showPolicy')).revision).toBe(revision);

  const third = await again(owner, HIDDEN);
  await previewReport(s.ctx, third, { viewer: 'Sam' });
  const rate = (id) =>
    changePolicy(s.ctx, { checks: [id], rating: 'high', reason: 'Ours.' }, 'Kim');
  await Promise.all(['search-blocked', 'hsts-missing'].map(rate));
  await expect(releaseReport(s.ctx, third, { reviewer: 'Sam' })).rejects.toThrow(
    /since the preview/,
  );
  expect((await call('listSites')).items[0].open).toMatchObject({ high: 2 });
  expect(await news()).toEqual([]);
  const raised = await previewReport(s.ctx, third);
  expect(one(raised.findings, 'search-blocked')).toMatchObject({ severity: 'high' });
  expect(raised.findings.filter(({ mark }) => mark === 'new')).toEqual([]);
  const { checks, history } = await call('showPolicy');
  expect(one(checks, 'hsts-missing')).toMatchObject({ rating: 'high', changed: { by: 'Kim' } });
  expect(history).toHaveLength(4);

  expect(await sentReport(s, owner.id)).toEqual(first);
  expect(await s.db('result_bodies')).toEqual(results);
  await again(owner);
  expect(await news()).toMatchObject([{ kind: 'fixed', id: 'search-blocked' }]);
});

onEachDatabase((database) => {
  test('one finding is dismissed on many sites as it was shown, lasts, is undone, and is turned off', async () => {
    const { s, admin, call, signUp, again, onSite } = await start(await database());
    const finding = 'cookie-not-httponly';
    const a = await signUp('a', withSession('PHPSESSID'));
    const b = await signUp('b', withSession('PHPSESSID'));
    const save = async (version: number, decisions: object) =>
      (await openForm(admin, 'review', b.id)).save(version, { decisions }).expect(200);
    const { key } = one((await call('showReview', {}, b.id)).automated, finding);
    await save(0, { [key]: { action: 'confirm' } });
    const listed = await call('listFindings', { finding });
    const items = listed.items.map(({ site, shown }) => ({ site, shown }));
    expect(items.map(({ site }) => site)).toEqual(['a.example.com', 'b.example.com']);
    await signUp('unseen', withSession('PHPSESSID'));
    const states = async () => {
      const all = [];
      for (const name of ['a', 'b', 'unseen']) all.push((await onSite(name, finding)).state);
      return all;
    };

    const altered = [{ ...items[0], shown: '0'.repeat(16) }];
    const reason = 'The host sets it.';
    expect(await call('dismissFindings', { finding, items: altered, reason })).toEqual({
      batch: null,
      dismissed: 0,
      skipped: ['a.example.com'],
    });
    await admin.post('/dismissals', { finding: 'site-down', items, reason }).expect(422);
    await admin.post('/dismissals', { finding, items, reason: ' ' }).expect(422);
    const twice = await Promise.all(
      [1, 2].map(() => call('dismissFindings', { finding, items, reason })),
    );
    expect(twice.map(({ dismissed }) => dismissed).sort()).toEqual([0, 2]);
    expect(await states()).toEqual(['dismissed', 'dismissed', 'open']);
    // It outranks the earlier review, and outlasts a save that says nothing of it.
    expect(ids((await previewReport(s.ctx, b.id)).findings)).not.toContain(finding);
    await save(1, {});
    await again(a, withSession('PHPSESSID'));
    await withRequest(s.ctx, a.id, (request) => clearFindings(request, 'retention'));
    expect(await states()).toEqual(['dismissed', 'dismissed', 'open']);

    const { dismissed } = await call('countFindings');
    expect(dismissed).toMatchObject([{ finding, sites: 2, reason }]);
    expect(await call('undoDismissals', { batch: dismissed[0].batch })).toEqual({ sites: 2 });
    expect(await states()).toEqual(['open', 'open', 'open']);
    await admin.post('/dismissals/undo', { batch: dismissed[0].batch }).expect(404);

    const off = (id) => call('changePolicy', { checks: [id], rating: 'off', reason });
    await Promise.all([finding, 'answer-slow'].map(off));
    expect((await call('showPolicy')).history).toHaveLength(2);
    expect(await states()).toEqual(['off', 'off', 'off']);
  });

  test('the queue holds a site’s latest regular check while it stands for news', async () => {
    const { s, call, signUp, again } = await start(await database());
    const waiting = async () => {
      // The lists themselves would try for only a moment.
      await catchUp(s.ctx);
      const listed = ids((await call('listRequests', { needs: 'person' })).items);
      expect((await call('countRequests')).needs_person).toBe(listed.length);
      expect((await call('overview')).awaiting_review.count).toBe(listed.length);
      return listed;
    };
    const owner = await signUp('shop', withSession('PHPSESSID'));
    await again(owner, withSession('PHPSESSID'));
    expect(await waiting()).toEqual([owner.id]);
    await releaseReport(s.ctx, owner.id, { reviewer: 'Sam' });
    expect(await waiting()).toEqual([]);

    const withNews = await again(owner, HIDDEN);
    expect(await waiting()).toEqual([withNews]);
    const latest = await again(owner, HIDDEN);
    await withRequest(s.ctx, withNews, (request) => clearFindings(request, 'retention'));
    expect(await waiting()).toEqual([latest]);
    await releaseReport(s.ctx, latest, { reviewer: 'Sam' });
    await again(owner, HIDDEN);
    expect(await waiting()).toEqual([]);

    const down = await dueAgain(s, owner);
    await scan(s);
    expect(await waiting()).toEqual([down]);
    const quiet = await again(owner, HIDDEN);
    expect(await waiting()).toEqual([]);
    expect(ids((await call('listRequests', { stage: 'routine' })).items)).toContain(quiet);
    expect(ids((await previewReport(s.ctx, quiet)).findings)).toContain('search-blocked');
  });
});

test('a reviewer’s rating lasts into later checks, and only a higher one through new evidence', async () => {
  const { s, admin, call, signUp, again, onSite } = await start();
  const owner = await signUp('shop', withSession('PHPSESSID'));
  const [lowered, raised] = ['cookie-not-httponly', 'cookie-not-secure'];
  async function decide(id: number, byId: object) {
    const { version, automated } = await call('showReview', {}, id);
    const decisions = automated.flatMap(({ key, id: finding, decision }) =>
      (byId[finding] ?? decision) ? [[key, byId[finding] ?? decision]] : [],
    );
    const form = await openForm(admin, 'review', id);
    await form.save(version, { decisions: Object.fromEntries(decisions) }).expect(200);
  }
  async function severities(id: number) {
    const { findings } = await previewReport(s.ctx, id);
    const inReport = [lowered, raised].map((each) => one(findings, each).severity);
    expect([await onSite('shop', lowered), await onSite('shop', raised)]).toMatchObject(
      inReport.map((severity) => ({ severity })),
    );
    return inReport;
  }
  await decide(owner.id, {
    [lowered]: { action: 'rerate', severity: 'low', reason: 'No sign-in.' },
    [raised]: { action: 'rerate', severity: 'high', reason: 'A shop.' },
  });
  const same = await again(owner, withSession('PHPSESSID'));
  await decide(same, {});
  expect(await severities(same)).toEqual(['low', 'high']);
  const other = await again(owner, withSession('shop_session'));
  expect(await severities(other)).toEqual(['medium', 'high']);
  await decide(other, { [raised]: { action: 'confirm' } });
  expect(await severities(await again(owner, withSession('JSESSIONID')))).toEqual([
    'medium',
    'medium',
  ]);
});

test('a restore names the changes of policy and the dismissals that it lost, and no earlier ones', async () => {
  const { s, call, signUp, onSite } = await start();
  await signUp('shop', HIDDEN);
  const finding = 'search-blocked';
  await call('changePolicy', { checks: ['answer-slow'], rating: 'off', reason: 'Kept.' });
  const putBack = await backUp(s.ctx);
  const [{ site, shown }] = (await call('listFindings', { finding })).items;
  await call('dismissFindings', { finding, items: [{ site, shown }], reason: 'A copy.' });
  await call('changePolicy', { checks: [finding], rating: 'off', reason: 'Lost.' });
  expect(await onSite('shop', finding)).toMatchObject({ state: 'off' });
  await atRest(s);
  await putBack();
  await goLive(s.ctx);
  const losses = await findLosses(s.db);
  const told = (kind: string) => losses.find((each) => each.kind === kind)?.explanation;
  expect(told('lost_policy')).toMatch(/^\S+ The policy was changed/);
  expect(told('lost_dismissals')).toMatch(/dismissed on many sites/);
  expect((await call('showPolicy')).history).toMatchObject([{ reason: 'Kept.' }]);
  expect(await onSite('shop', finding)).toMatchObject({ state: 'open' });
});

test('software is named with its version and where no source covers it, and the commands work', async () => {
  const { s, admin, call, signUp } = await start();
  await givenFeed(s, [feedRecord(1, { slug: 'forms' })]);
  const plugins = { forms: '1.0', gallery: null };
  const owner = await signUp('shop', { ...HIDDEN, wordpress: '6.3.1', plugins });
  const report = await previewReport(s.ctx, owner.id);
  expect(one(report.findings, 'component-vulnerable').subject).toBe('forms');
  expect(one(report.notChecked, 'component-vulnerable').check).toBe('Known flaws in gallery');
  const { not_checked } = await call('showSite', { site: 'shop.example.com' });
  expect(one(not_checked, 'component-vulnerable').check).toBe('Known flaws in gallery');

  expect((await call('listSites', { component: ' Forms' })).items[0].filtered_software).toEqual([
    { kind: 'plugin', name: 'forms', version: '1.0' },
  ]);
  const { text } = await admin.get('/sites.csv', { component: 'gallery' });
  expect(parse(text, { columns: true, bom: true })[0].filtered_software).toBe('gallery unknown');

  const run = (line: string, ...more: string[]) => ctScan(s.home, [...line.split(' '), ...more]);
  expect((await run('sites list --plugin forms')).stdout).toMatch(/VERSION[^]*forms 1\.0/);
  const { listed } = (await run('findings list search-blocked --json')).json();
  const dismiss = 'findings dismiss search-blocked --reason Copy. --json --listed';
  expect((await run(dismiss, listed)).json()).toMatchObject({ dismissed: 1 });
  expect((await run(dismiss, listed)).stderr).toMatch(/not the one that you saw/);
  const { checks } = (await run('policy reset --all --own --json --as Kim')).json();
  expect(checks.filter(({ rating }) => rating !== null)).toEqual([]);
  // The running service follows what another process changed.
  expect((await call('listSites')).items[0].open.low).toBeGreaterThan(0);
});
