import { parse } from 'csv-parse/sync';
import { steps } from '../../../../migrations/011-sites';
import { runSteps } from '../../../../service/platform/db/run-steps';
import * as troubles from '../../../../migrations/017-troubles';
import * as software from '../../../../migrations/024-software';
import * as policy from '../../../../migrations/026-policy';
import { SITE_ROUTES } from '../../../../plugin/contract/sites';
import { DAY } from '../../../../runtime/time';
import { placeHold } from '../../../../service/compliance/holds/holds';
import { eraseRequest } from '../../../../service/compliance/removal/erase-request';
import { withRequest } from '../../../../service/authorization/requests/with-request';
import { clearFindings } from '../../../../service/compliance/removal/remove';
import { catchUp } from '../../../../service/results/sites/catch-up';
import { signIn } from '../../../support/admin';
import { ctScan } from '../../../support/cli';
import { onEachDatabase } from '../../../support/databases';
import { openForm } from '../../../support/drafts';
import { givenCompleted, givenConfirmed, givenSigned } from '../../../support/given';
import { look, nextRun, scan, STANDING_SETTINGS } from '../../../support/series';
import { givenOwnRatings } from '../../../support/policy';
import { TestService } from '../../../support/service';
import { feedRecord } from '../advisories/given';
import {
  dueAgain,
  feedFile,
  givenChecked,
  givenFeed,
  givenProven,
  scanSeeing,
  WEEKLY,
} from './given';

const TABLES = ['sites', 'site_runs', 'site_findings', 'site_software'];
const NOSNIFF = { 'x-content-type-options': 'nosniff' };

async function start(settings: object) {
  const s = await TestService.start({ ...STANDING_SETTINGS, ...settings });
  await givenOwnRatings(s);
  const admin = await signIn(s);
  const read = async (route: keyof typeof SITE_ROUTES, query = {}) => {
    const { path, answer } = SITE_ROUTES[route];
    return answer.parse((await admin.get(path, query).expect(200)).body);
  };
  return {
    s,
    admin,
    read,
    show: (site: string) => read('showSite', { site }),
    names: async (query = {}) =>
      (await read('listSites', query)).items.map(({ site }) => site.split('.')[0]).join(' '),
  };
}

const findingOf = ({ findings }, id: string) => findings.find((each) => each.id === id);

onEachDatabase((database) => {
  test('an entry follows its series: fixed, carried, reviewed, paused, aged out and stopped', async () => {
    const { s, admin, show, names } = await start(await database());
    const site = 'shop.example.com';
    await givenSigned(s, { website: site });
    const stranger = await givenConfirmed(s, { website: site, ...WEEKLY });
    await s.post(stranger.stop);
    expect(await s.db('stale_sites')).toEqual([]);
    expect(await names()).toBe('');
    await admin.get('/site', { site }).expect(404);

    const owner = await givenProven(s, { website: `www.${site}`, ...WEEKLY });
    expect(await show(site)).toMatchObject({ authorization: 'active', result: 'none' });
    const certificate = '2099-03-01T00:00:00.000Z';
    await scanSeeing(s, { php: '7.4.33', wordpress: '6.3.1', certificate });
    const first = await show(' HTTPS://www.Shop.example.com/cart?x ');
    expect(first).toMatchObject({
      result: 'assessed',
      contact_email: owner.email,
      php: '7.4.33',
      wordpress: '6.3.1',
      certificate_expires_at: certificate,
      carried: 0,
    });
    const { since } = findingOf(first, 'php-end-of-life');

    const { body: review } = await admin.get(`/requests/${owner.id}/review`).expect(200);
    const keyOf = (id) => review.automated.find((each) => each.id === id).key;
    const form = await openForm(admin, 'review', owner.id);
    const decisions = {
      [keyOf('csp-missing')]: { action: 'dismiss', reason: 'Set elsewhere.' },
      [keyOf('php-end-of-life')]: { action: 'rerate', severity: 'critical', reason: 'A shop.' },
    };
    await form.save(0, { decisions }).expect(200);
    const reviewed = await show(site);
    expect(findingOf(reviewed, 'csp-missing').state).toBe('dismissed');
    expect(reviewed.open).toMatchObject({ critical: 1, high: first.open.high - 1 });
    expect(await names({ finding: 'csp-missing' })).toBe('');

    await dueAgain(s, owner);
    await scan(s);
    const blind = await show(site);
    expect(blind).toMatchObject({
      result: 'unassessed',
      reason: 'page_error',
      open: reviewed.open,
      php: '7.4.33',
      assessed_at: first.checked_at,
      certificate_expires_at: certificate,
    });
    expect(findingOf(blind, 'nosniff-missing')).toMatchObject({ state: 'open', carried: true });

    // The header is there now. The version of PHP is only hidden.
    const third = await dueAgain(s, owner);
    await scanSeeing(s, { wordpress: '6.3.1', headers: NOSNIFF });
    const later = await show(site);
    expect(later).toMatchObject({ result: 'assessed', php: null, carried: 1 });
    expect(findingOf(later, 'nosniff-missing')).toMatchObject({ state: 'fixed' });
    expect(findingOf(later, 'csp-missing').state).toBe('dismissed');
    expect(findingOf(later, 'php-end-of-life')).toMatchObject({
      state: 'open',
      severity: 'critical',
      carried: true,
      since,
    });
    expect(findingOf(later, 'wordpress-outdated')).toMatchObject({ since, request_id: third });
    expect(later.history.map(({ result }) => result)).toEqual([
      'assessed',
      'unassessed',
      'assessed',
    ]);

    // An upgrade finds the same in what is stored.
    for (const table of [...TABLES, 'stale_sites'].reverse()) await s.db.schema.dropTable(table);
    await runSteps(s.db, '011-sites', steps);
    await runSteps(s.db, 'troubles', troubles.steps);
    await runSteps(s.db, 'software', software.steps);
    await runSteps(s.db, 'policy', policy.siteSteps);
    expect(await show(site)).toEqual(later);

    await nextRun(s, owner.id);
    await look(s, { reason: 'no_record' });
    expect(await names({ authorization: 'paused' })).toBe('shop');

    await withRequest(s.ctx, owner.id, (request) => clearFindings(request, 'retention'));
    for (const table of TABLES)
      expect(await s.db(table).where({ request_id: owner.id })).toEqual([]);
    const aged = await show(site);
    expect(aged).toMatchObject({ certificate_expires_at: null, carried: 0 });
    expect(aged.history).toEqual([later.history[1], expect.anything()]);
    expect(findingOf(aged, 'php-end-of-life')).toBeUndefined();
    expect(findingOf(aged, 'csp-missing').state).toBe('dismissed');

    await s.post(owner.stop);
    expect(await show(site)).toMatchObject({
      authorization: 'ended',
      series: { end_reason: 'customer_stopped' },
      last_run_id: third,
    });
    for (const { request_id } of aged.history)
      await withRequest(s.ctx, request_id, (request) => clearFindings(request, 'retention'));
    expect(await names()).toBe('');
    expect(await s.db('stale_sites')).toEqual([]);
  });

  test('two contacts share an entry, and the erasure of one leaves nothing of theirs', async () => {
    const { s, show, names } = await start(await database());
    const website = 'shared.example.com';
    const one = await givenChecked(s, { website }, { php: '7.4.33' });
    const alone = await show(website);
    expect(alone).toMatchObject({ authorization: 'once', series: null });
    s.advance(DAY);
    const two = await givenChecked(s, { website, ...WEEKLY }, { php: '8.4.1', headers: NOSNIFF });
    const both = await show(website);
    expect(both).toMatchObject({ authorization: 'active', contact_email: two.email, php: '8.4.1' });
    expect(findingOf(both, 'php-end-of-life').state).toBe('fixed');

    const hold = { purpose: 'A dispute about this check is under way.', days: 30 };
    await withRequest(s.ctx, two.id, (request) => placeHold(request, hold, 'tester'));
    await withRequest(s.ctx, two.id, eraseRequest);
    for (const table of TABLES) expect(await s.db(table).where({ request_id: two.id })).toEqual([]);
    // Callers that race must not get in each other's way.
    await Promise.all([catchUp(s.ctx), catchUp({ ...s.ctx, db: s.db.withUserParams({}) })]);
    expect(await show(website)).toEqual(alone);

    await withRequest(s.ctx, one.id, eraseRequest);
    expect(await names()).toBe('');
  });

  test('filters, orders, counts and the spreadsheet, and then a new advisory', async () => {
    const settings = await database();
    const { s, admin, read, show, names } = await start(settings);
    const at = (name: string) => ({ website: `${name}.example.com`, email: `${name}@example.org` });
    await givenChecked(
      s,
      { ...at('a'), ...WEEKLY, name: '=1+1' },
      {
        php: '8.1.30',
        wordpress: '6.3.1',
        plugins: { 'gift-cards': '1.2.3' },
        certificate: '2099-02-01T00:00:00.000Z',
      },
    );
    await givenChecked(s, at('b'), {
      php: '8.10.1',
      wordpress: '7.0',
      plugins: { 'gift-cards': '1.10.0', slider: '2.0' },
      certificate: '2099-01-01T00:00:00.000Z',
    });
    await givenChecked(s, at('c'), { plugins: { 'gift-cards': null } });
    await givenProven(s, at('d'));
    await scan(s);

    for (const [query, expected] of [
      [{}, 'a b c d'],
      [{ order: 'desc' }, 'd c b a'],
      [{ search: 'https://www.B.example.com/' }, 'b'],
      [{ search: 'C@' }, 'c'],
      [{ search: '%' }, ''],
      [{ php: '8.1' }, 'a'],
      [{ php: 'PHP > 8.1' }, 'b'],
      [{ php: 'unknown' }, 'c d'],
      [{ wordpress: '<6.4' }, 'a'],
      [{ component: 'Gift Cards' }, 'a b c'],
      [{ component: 'gift-cards', version: '<1.3' }, 'a'],
      [{ component: 'gift-cards', version: 'unknown' }, 'c'],
      [{ finding: 'php-end-of-life' }, 'a'],
      [{ severity: 'low' }, 'a b c'],
      [{ result: 'unassessed' }, 'd'],
      [{ authorization: 'once', sort: 'checked' }, 'd c b'],
      [{ sort: 'severity' }, 'a b c d'],
      [{ sort: 'certificate' }, 'b a c d'],
      [{ sort: 'certificate', order: 'desc' }, 'a b c d'],
      [{ sort: 'ends' }, 'a b c d'],
    ] as const) {
      const paged = [];
      let cursor;
      do {
        const page = await read('listSites', { ...query, limit: 1, cursor });
        expect(page.count).toBe(expected.split(' ').filter(Boolean).length);
        paged.push(...page.items.map(({ site }) => site[0]));
        cursor = page.next_cursor ?? undefined;
      } while (cursor && paged.length < 5);
      expect([query, paged.join(' ')]).toEqual([query, expected]);
    }
    for (const [field, value] of [
      ['php', 'old'],
      ['version', '1.2'],
      ['cursor', 'x'],
    ])
      expect((await admin.get('/sites', { [field]: value }).expect(422)).text).toContain(field);
    expect(await read('countSites')).toMatchObject({
      all: 4,
      authorization: { active: 1, once: 3, paused: 0, ended: 0 },
      result: { assessed: 3, unassessed: 1 },
      severity: { info: 3 },
    });
    expect((await read('siteChoices')).components).toEqual(['gift-cards', 'slider']);

    const { text } = await admin.get('/sites.csv').expect(200);
    const [a, b, , d] = parse(text, { bom: true, columns: true });
    expect(a).toMatchObject({ contact_name: "'=1+1", frequency: 'weekly', php: 'PHP 8.1.30' });
    expect(b).toMatchObject({ wordpress: 'WordPress 7.0', critical: '0' });
    expect(d).toMatchObject({ result: 'unassessed', critical: 'unknown', low: 'unknown' });

    const env = settings.database_url ? { CT_SCAN_DATABASE_URL: settings.database_url } : {};
    const run = (...args: string[]) => ctScan(s.home, args, env);
    const events = await s.db('events');
    const other = feedRecord(1, { slug: 'unused' });
    const file = feedFile(s, [other, feedRecord(7, { slug: 'gift-cards' })]);
    expect((await run('advisories', 'update', '--file', file)).code).toBe(0);
    const seen = (list) => list.map(({ site, version }) => [site, version]);
    const found = (await run('advisories', 'affected', 'cve-2099-7', '--json')).json();
    expect(seen(found.affected)).toEqual([['a.example.com', '1.2.3']]);
    expect(seen(found.unknown)).toEqual([['c.example.com', null]]);
    expect(found.without_inventory).toBe(1);
    expect(await names({ finding: 'component-vulnerable', severity: 'critical' })).toBe('a');
    expect(await s.db('events')).toEqual(events);

    const { url } = found.affected[0].advisories[0];
    for (const advisory of ['Gift Cards', `${url}?source=mail`, url.split('/').at(-1)])
      expect((await read('affectedSites', { advisory })).affected.items).toEqual(found.affected);
    expect((await read('affectedSites', { advisory: 'CVE-2099-1' })).affected.count).toBe(0);
    await admin.get('/affected-sites', { advisory: 'CVE-2099-77' }).expect(422);
    const all = await read('affectedSites', { limit: 1 });
    expect(all.affected).toMatchObject({ items: [{ name: 'gift-cards' }] });
    expect(all.affected.count).toBeGreaterThan(2);

    if (!settings.database_url) {
      const { stdout } = await run('sites', 'list');
      expect(stdout).toMatch(/^d\.example\.com +once .* not assessed: page_error$/m);
      expect((await run('sites', 'show', 'a.example.com')).stdout).toMatch(
        /critical +component-vulnerable +since .*gift-cards/,
      );
    }

    // An advisory that is withdrawn has fixed nothing.
    await givenFeed(s, [other]);
    expect(findingOf(await show('a.example.com'), 'component-vulnerable').state).toBe('withdrawn');
  });
});

test('the end of a PHP branch’s support shows without a new check', async () => {
  const { s, names, show } = await start({});
  await givenChecked(s, { website: 'a.example.com' }, { php: '8.5.13' });
  expect(await names({ finding: 'php-end-of-life' })).toBe('');
  s.advance(Math.max(0, Date.parse('2030-01-02') - s.now()));
  await catchUp(s.ctx);
  const site = await show('a.example.com');
  expect(findingOf(site, 'php-end-of-life')).toMatchObject({
    state: 'open',
    seen_at: site.checked_at,
    since: expect.stringMatching(/^2030/),
  });
});

test('a basic check gives its verdict and versions, and never counts as a full one', async () => {
  const { s, admin, show } = await start({ profile: 'r2-header-v1', offer_standing: false });
  const { id, host } = await givenCompleted(s, { status: 'wordpress', wordpress_version: '6.3.1' });
  const site = await show(host);
  expect(site).toMatchObject({ result: 'basic', php: '8.2.34', wordpress: '6.3.1' });
  expect(findingOf(site, 'php-cve')).toMatchObject({ severity: 'critical', state: 'open' });
  expect(findingOf(site, 'wordpress-outdated').state).toBe('open');

  const [{ key }] = (await admin.get(`/requests/${id}/review`)).body.automated;
  const form = await openForm(admin, 'review', id);
  await form
    .save(0, { decisions: { [key]: { action: 'dismiss', reason: 'Patched.' } } })
    .expect(200);
  expect(findingOf(await show(host), 'php-cve').state).toBe('dismissed');
});
