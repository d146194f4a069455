import { parse } from 'csv-parse/sync';
import { DAY } from '../../../../runtime/time';
import { withRequest } from '../../../../service/authorization/requests/with-request';
import { eraseRequest } from '../../../../service/compliance/removal/erase-request';
import { clearFindings } from '../../../../service/compliance/removal/remove';
import { buildMessage } from '../../../../service/platform/outbox/message';
import { digestLetter, MAX_MAIL_BYTES } from '../../../../service/results/news/letter';
import { worstItemFirst } from '../../../../service/results/news/news';
import { passOnDismissals } from '../../../../service/results/review/record-dismissals';
import { previewReport } from '../../../../service/results/review/release';
import { ANOTHER_SITE, bakery, DEFACED, PARKED } from '../../../lab/broken-sites';
import { signIn } from '../../../support/admin';
import { ctScan } from '../../../support/cli';
import { onEachDatabase } from '../../../support/databases';
import { nextNews } from '../../../support/digest';
import { openForm } from '../../../support/drafts';
import { givenSigned } from '../../../support/given';
import { scan, STANDING_SETTINGS } from '../../../support/series';
import { TestService } from '../../../support/service';
import { scanPage } from '../../../support/site-checks';
import { checkAgain, dueAgain, givenChecked, type Shows, WEEKLY } from './given';
import { catchUp } from '../../../../service/results/sites/catch-up';

const AGENCY = 'agency@example.com';
const NOSNIFF = { 'x-content-type-options': 'nosniff' };
const OWN = { html: bakery() };
const OTHER = { html: ANOTHER_SITE, headers: NOSNIFF };
const FIXED_BY_OTHER = ['nosniff-missing', 'version-disclosed'];
const script = (url: string, how = '') => `<script ${how} src="https://${url}"></script>`;
const ids = (findings) => findings.map(({ id }) => id);

let s: TestService, owner;

async function start(settings: object = {}) {
  s = await TestService.start({ ...STANDING_SETTINGS, operator_email: AGENCY, ...settings });
}
const news = () => nextNews(s);
const run = (shows) => checkAgain(s, owner, shows);
async function entry() {
  return (await (await signIn(s)).get('/site', { site: owner.host }).expect(200)).body;
}
async function review(id, byId = {}, send = false) {
  const admin = await signIn(s);
  const { body } = await admin.get(`/requests/${id}/review`).expect(200);
  const decided = body.automated.filter((finding) => finding.id in byId);
  const decisions = Object.fromEntries(decided.map((finding) => [finding.key, byId[finding.id]]));
  const form = await openForm(admin, 'review', id);
  await form.save(body.version, { decisions }, send).expect(200);
  await s.mails();
}
async function givenReported(shows: Shows = OWN) {
  owner = await givenChecked(s, WEEKLY, shows);
  await review(owner.id, {}, true);
  expect(await news()).toContain('first');
}
async function accept(input = {}, role = 'review') {
  return (await signIn(s, role)).post('/site/accept', { site: owner.host, ...input });
}
async function reportOn(id) {
  const { findings, changes } = await previewReport(s.ctx, id);
  return { first: findings[0].id, fixed: ids(changes.fixed), open: ids(changes.notAssessed) };
}

onEachDatabase((database) => {
  beforeEach(async () => start(await database()));

  test('a changed site fixes nothing anywhere until a person accepts it', async () => {
    await givenReported();
    expect((await accept()).body.code).toBe('site_unchanged');
    await run({ html: PARKED, headers: NOSNIFF });
    expect(await news()).toEqual(['new site-placeholder']);
    const changed = await run(OTHER);
    expect(await news()).toEqual(['new site-changed', 'still_open site-placeholder', 'assessed']);
    expect(await reportOn(changed)).toMatchObject({ first: 'site-changed', fixed: [] });
    await review(changed, { 'site-changed': { action: 'confirm' } }, true);
    const again = await run(OTHER);
    expect(await entry()).toMatchObject({ trouble: { id: 'site-changed' }, accepted: null });
    const queue = (await (await signIn(s)).get('/requests', { search: `#${again}` })).body;
    expect(queue.items[0].worst_finding.id).toBe('site-changed');

    expect((await accept({}, 'view')).status).toBe(403);
    expect((await accept({ request_id: changed })).body.code).toBe('stale');
    const { body } = await accept({ request_id: again });
    expect(body).toMatchObject({ trouble: null, accepted: { request_id: again } });
    // A form that says nothing of the site leaves it accepted.
    await review(again);
    expect((await entry()).accepted).toEqual(body.accepted);
    const told = await news();
    expect(told).toEqual(
      expect.arrayContaining(['fixed nosniff-missing', 'fixed site-placeholder']),
    );
    expect(told.join()).not.toContain('site-changed');
    const report = await reportOn(again);
    expect(report.fixed).toEqual(FIXED_BY_OTHER);
    expect([report.first, ...report.open]).not.toContain('site-changed');

    await run(OTHER);
    expect(await news()).toEqual([]);
    // The old site is now the stranger.
    await run(OWN);
    expect((await news())[0]).toBe('new site-changed');
    for (const id of await s.db('requests').pluck('id')) await withRequest(s.ctx, id, eraseRequest);
    expect(await s.db('dismissals')).toEqual([]);
  });

  test('a review accepts a changed site and can undo that, and the old site’s return ends it', async () => {
    await givenReported();
    const changed = await run(OTHER);
    await review(changed, { 'site-changed': { action: 'dismiss', reason: 'Their relaunch.' } });
    expect([(await entry()).trouble, (await reportOn(changed)).fixed]).toEqual([
      null,
      FIXED_BY_OTHER,
    ]);
    await review(changed, { 'site-changed': { action: 'confirm' } }, true);
    expect(await news()).toEqual(['new site-changed']);

    await run({ html: DEFACED });
    const back = await run(OWN);
    expect(await news()).toEqual(['came_and_went site-defaced', 'fixed site-changed']);
    expect((await reportOn(back)).fixed).toEqual(['site-changed']);
  });
});

test('a change whose old site has aged out goes, and is not called fixed', async () => {
  await start();
  await givenReported();
  await review(await run(OTHER), {}, true);
  await news();
  await withRequest(s.ctx, owner.id, (request) => clearFindings(request, 'retention'));
  const later = await run(OTHER);
  expect([await news(), (await entry()).trouble]).toEqual([[], null]);
  expect(await reportOn(later)).toMatchObject({ fixed: [], open: [] });
});

test('a page without marks neither ends a change nor becomes the site', async () => {
  await start();
  await givenReported();
  await run(OTHER);
  await news();
  const id = await run({ ...OTHER, withoutMarks: true });
  expect(await news()).toEqual(['still_open site-changed']);
  expect((await reportOn(id)).fixed).toEqual([]);
  await run(OTHER);
  expect(await news()).toEqual(['still_open site-changed']);
});

test('a cut page may be another site’s, and fixes nothing', async () => {
  await start();
  await givenReported();
  await dueAgain(s, owner);
  const id = await scanPage(s, { ...OTHER, cut: true });
  expect(await news()).toContain('not_assessed nosniff-missing');
  expect((await reportOn(id)).fixed).toEqual([]);
});

test('a report repeats nothing that another contact’s check saw', async () => {
  await start();
  const other = { website: 'bakery.example.com', email: 'other@example.org' };
  const check = async (who, shows) => {
    s.advance(2 * DAY);
    owner = await givenChecked(s, { ...other, ...who }, shows);
    return (await previewReport(s.ctx, owner.id)).findings[0];
  };
  await check({ email: 'earlier@example.org' }, OWN);
  await check({}, OTHER);
  expect((await accept()).status).toBe(200);
  expect((await check({ email: 'new@example.org' }, OWN)).id).not.toBe('site-changed');
  const { id, evidence } = await check({ email: 'earlier@example.org' }, OWN);
  expect([id, evidence]).toEqual(['site-changed', expect.not.stringContaining('Waldsee')]);
});

test.each([
  { action: 'dismiss', reason: 'Planned.' },
  { action: 'rerate', severity: 'low', reason: 'Planned.' },
])('to $action an outage holds while it lasts, and not for the next one', async (decision) => {
  await start();
  await givenReported();
  const down = { html: ' ' };
  await review(await run(down), { 'site-down': decision });
  await run(down);
  expect((await entry()).trouble).toBeNull();
  await run(OWN);
  await news();
  const id = await run(down);
  expect([await news(), (await entry()).trouble.id]).toEqual([['new site-down'], 'site-down']);
  expect((await reportOn(id)).first).toBe('site-down');
  const queue = (await (await signIn(s)).get('/requests', { search: `#${id}` })).body;
  expect(queue.items[0].worst_finding.id).toBe('site-down');
});

test('the dismissal of an outage does not outlast its check', async () => {
  await start();
  await givenReported();
  const id = await run({ html: ' ' });
  await review(id, { 'site-down': { action: 'dismiss', reason: 'Planned.' } });
  await run(OWN);
  await passOnDismissals(s.db, [await s.row(id)]);
  expect(await s.db('dismissals').pluck('request_id')).toEqual([id]);
});

test('one of two harmful scripts is mended while the other stays', async () => {
  await start();
  const stays = script('cdn.polyfill.io/a.js');
  await givenReported({ html: bakery({ foot: stays + script('cdn.bootcss.com/a.js') }) });
  const id = await run({ html: bakery({ foot: stays }) });
  expect(await news()).toEqual([
    'still_open script-host-compromised',
    'fixed script-host-compromised',
  ]);
  expect(await reportOn(id)).toMatchObject({ fixed: ['script-host-compromised'], open: [] });
});

test('the report, Sites, the queue and the digest lead with the same trouble', async () => {
  await start();
  const frame = '<iframe src="https://x7.example.net/in.php" width="0" height="0"></iframe>';
  await givenReported();
  await run({ html: bakery({ foot: frame }) });
  const id = await run({ html: ANOTHER_SITE + frame });
  const { trouble, findings } = await entry();
  const queue = (await (await signIn(s)).get('/requests', { search: `#${id}` })).body;
  expect([
    (await reportOn(id)).first,
    trouble.id,
    findings[0].id,
    queue.items[0].worst_finding.id,
    (await news())[0].split(' ')[1],
  ]).toEqual(Array(5).fill('site-changed'));
});

test('what only release 0.2.0 held against a script is no news and no fix, and a real fix is both', async () => {
  await start();
  const url = 'static.example.net/chat.js';
  const evidence = { code: 'no_integrity', items: [`https://${url}`] };
  const page = (how) => ({ html: bakery({ foot: script(url, how) }) });
  const earlierFindings = [{ id: 'sri-missing', severity: 'low', evidence }];
  await givenReported({ ...page('async'), withoutMarks: true, earlierFindings });
  const { changes } = await previewReport(s.ctx, await run(page('async')));
  expect([await news(), changes.fixed, ids(changes.withdrawn)]).toEqual([[], [], ['sri-missing']]);

  await review(await run(page('')), {}, true);
  await news();
  const { fixed } = await reportOn(await run(OWN));
  expect([await news(), fixed]).toEqual([['fixed sri-missing'], ['sri-missing']]);
});

test('a result of release 0.2.0 has marks enough, and the command accepts', async () => {
  await start();
  owner = await givenChecked(s, WEEKLY, { ...OWN, withoutMarks: true });
  await run(OTHER);
  const sites = (...args) => ctScan(s.home, ['sites', ...args, owner.host]);
  expect((await sites('show')).stdout).toMatch(/What to do[^]*ct-scan sites accept/);
  expect((await sites('accept', '--as', 'Ada', '--json')).json()).toMatchObject({
    trouble: null,
    accepted: { by: 'Ada' },
  });
});

test('an unverified read raises findings and fixes none', async () => {
  await start();
  await givenReported();
  const headers = { ...NOSNIFF, 'referrer-policy': 'unsafe-url' };
  const id = await run({ ...OWN, headers, unverified: true });
  expect((await news()).sort()).toEqual(['new referrer-unsafe', 'not_assessed nosniff-missing']);
  expect(await reportOn(id)).toMatchObject({ fixed: [], open: ['nosniff-missing'] });
});

test('a trouble leads the digest, Sites and the queue from the first result until it is mended', async () => {
  await start();
  const old = await givenChecked(s, { ...WEEKLY, website: 'a.example.com' }, { php: '8.2.1' });
  await s.post(old.stop);
  const frame = '<iframe src="https://x7.example.net/in.php" width="0" height="0"></iframe>';
  owner = await givenChecked(
    s,
    { ...WEEKLY, website: 'b.example.com' },
    { html: bakery({ foot: frame }) },
  );
  const waiting = await givenSigned(s);
  const admin = await signIn(s);
  const { items } = (await admin.get('/sites', { sort: 'severity' })).body;
  expect(items.map(({ trouble, open }) => [trouble?.id, open.critical])).toEqual([
    ['frame-hidden', 0],
    [undefined, 1],
  ]);
  const rows = parse((await admin.get('/requests.csv')).text, { bom: true, columns: true });
  const worstOf = ({ id }) => rows.find((row) => row.id === String(id));
  expect([old, owner, waiting].map(worstOf)).toMatchObject([
    { worst_severity: 'critical', worst_finding: 'php-cve' },
    { worst_severity: 'high', worst_finding: 'frame-hidden' },
    { worst_severity: '', worst_finding: '' },
  ]);

  expect((await news()).slice(0, 2)).toEqual(['new frame-hidden', 'first']);
  s.advance(DAY);
  expect(await news()).toEqual(['still_open frame-hidden']);
  const lastMail = async () => (await s.mails()).findLast(({ to }) => to[0].address === AGENCY);
  expect(await lastMail()).toMatchObject({
    subject: 'ct-scan: 1 site in trouble',
    text: expect.stringMatching(/Still open \(high\)[^]*x7\.example\.net[^]*What to do/),
  });
  await run(OWN);
  expect(await news()).toEqual(['fixed frame-hidden']);
  expect((await lastMail()).text).toContain('Mended');
  expect(await news()).toEqual([]);
});

test('the queue shows the worst finding as the reviewer left it, and never takes unknown for none', async () => {
  await start();
  owner = await givenChecked(s, WEEKLY, { php: '7.4.20' });
  async function list(...options: string[]) {
    // The command itself would try for only a moment.
    await catchUp(s.ctx);
    return ctScan(s.home, ['requests', 'list', ...options]);
  }
  const listed = async () => (await list('--json')).json()[0];
  expect(await listed()).toMatchObject({
    verdict: 'unknown',
    assessed: true,
    worst_finding: { id: 'php-cve', severity: 'high' },
  });
  await review(owner.id, {
    'php-cve': { action: 'dismiss', reason: 'Patched.' },
    'php-end-of-life': { action: 'rerate', severity: 'critical', reason: 'A shop.' },
  });
  expect((await list()).stdout).toContain('critical php-end-of-life');
  await dueAgain(s, owner);
  await scan(s);
  expect(await listed()).toMatchObject({ assessed: false });
});

test('no site in trouble loses its place in the mail to lesser news', async () => {
  await start();
  const line = { kind: 'new', subject: null, evidence: 'x'.repeat(300) };
  const trouble = { since: '2027-01-01T00:00:00.000Z', carried: false };
  const sites = (name: string, count: number, severity: string, first: object) =>
    Array.from({ length: count }, (_, n) => ({
      site: `${name}-${n}.example.com`,
      severity,
      news: [{ ...line, severity, ...first }],
    }));
  const items = [
    ...sites('old', 500, 'critical', { id: 'php-cve' }),
    ...sites('spam', 1000, 'high', { id: 'hidden-links', trouble }),
  ].sort(worstItemFirst);
  const letter = digestLetter(s.ctx, { id: 7, items, outage: null, doubtful: [] });
  const { html, text, subject } = await buildMessage(
    s.ctx,
    AGENCY,
    s.ctx.languages.operator,
    letter,
  );
  expect(subject).toBe('ct-scan: 1,000 sites in trouble, and news of 500 more (500 critical)');
  expect(Buffer.byteLength(html)).toBeLessThan(MAX_MAIL_BYTES);
  expect(new Set(text.match(/spam-\d+/g)).size).toBe(1000);
  expect(text).toContain('What to do: As for spam-0.example.com above.');
  expect(text).toContain('500 sites more (at worst: critical)');
});
