import { once } from 'node:events';
import { createServer } from 'node:http';
import { advise } from '../../../../core/advisories/advise';
import { compareFindings, openFindingOf } from '../../../../core/changes';
import { sayEvidence } from '../../../../core/checks/explain';
import { loadConfig } from '../../../../runtime/config';
import { DAY, HOUR, MINUTE } from '../../../../runtime/time';
import { currentData } from '../../../../service/results/advisories/current';
import { isIndexed } from '../../../../service/results/advisories/lookups/answers';
import { readIndex } from '../../../../service/results/advisories/lookups/wordpress-org';
import { lookUp } from '../../../../service/results/advisories/lookups/look-up';
import { PLACES } from '../../../../service/results/advisories/lookups/places';
import { readFlaws } from '../../../../service/results/advisories/lookups/wpvulnerability';
import { updateFromSources } from '../../../../service/results/advisories/update';
import { lookUpInventory } from '../../../../service/results/advisories/lookups/service';
import { lookupStatuses } from '../../../../service/results/advisories/lookups/status';
import { AdvisorySources } from '../../../lab/advisory-sources';
import { makeHome } from '../../../support/home';
import { sendDigest } from '../../../support/digest';
import { STANDING_SETTINGS } from '../../../support/series';
import { TestService } from '../../../support/service';
import { givenChecked, WEEKLY } from '../sites/given';
import * as given from './given';

const NOW = Date.parse('2027-01-10T12:00:00Z');
const FLAW = { cve: 'CVE-2099-1', below: '1.2.4' };
const HOSTS = [
  'plugins.svn.wordpress.org',
  'themes.svn.wordpress.org',
  'api.wordpress.org',
  'www.wpvulnerability.net',
  'other',
];
let sources: AdvisorySources;
let store;
let places;

// One port to a host, since each is paced and paused apart.
const servers = HOSTS.map(() =>
  createServer((request, response) => sources.answer(request.url.slice(1), request, response)),
);
beforeAll(async () => {
  for (const server of servers) await once(server.listen(0, '127.0.0.1'), 'listening');
  const local = (url) =>
    url.replace(
      'https:/',
      `http://127.0.0.1:${servers.at(HOSTS.indexOf(new URL(url).host)).address().port}`,
    );
  places = {
    index: { plugin: local(PLACES.index.plugin), theme: local(PLACES.index.theme) },
    directory: local(PLACES.directory),
    flaws: local(PLACES.flaws),
    sources: PLACES.sources.map((source) => ({ ...source, url: local(source.url) })),
    gapMs: 0,
  };
});
afterAll(() => servers.forEach((server) => server.close()));
beforeEach(() => {
  sources = new AdvisorySources();
  sources.plugins.shop = {
    name: 'Shop',
    version: '1.3',
    updated: '2027-01-01',
    authors: ['maker'],
    flaws: [FLAW],
  };
  store = storeIn(makeHome());
});

const storeIn = (home) => ({ config: loadConfig({ CT_SCAN_HOME: home }) });
const item = (kind) => (name, version, about) => ({ kind, name, version, about });
const [plugin, theme, library, system] = ['plugin', 'theme', 'library', 'core'].map(item);

async function judged(software, nowMs = NOW) {
  await lookUp(store, software, { nowMs, places });
  const site = { ...given.site({ wordpress: null }), software, passed: ['page-cut'] };
  return advise(site, await currentData(store), new Date(nowMs));
}
const IDS = ['vulnerable', 'outdated', 'closed', 'abandoned'].map((it) => `component-${it}`);
const outcomes = (advised) => IDS.map((id) => given.outcomeOf(advised, id));
const asked = (host) => sources.requests.filter((it) => it.startsWith(host));

test('a fresh home with no key finds what is vulnerable, behind, closed or abandoned', async () => {
  sources.plugins.gone = { closed: { on: '2026-03-01', reason: 'security-issue' } };
  sources.themes.old = { version: '2.0', updated: '2025-01-10' };
  const advised = await judged([plugin('shop', '1.2'), plugin('gone', null), theme('old', '2.0')]);
  expect(outcomes(advised)).toEqual(['high, fixed in 1.2.4', 'low, fixed in 1.3', 'high', 'low']);
  expect(advised.advisories.components.attribution).toContain('WPVulnerability');
  expect(outcomes(await judged([plugin('shop', '1.3')]))).toEqual(Array(4).fill('passed'));
});

test('only public slugs are sent, without a version, in one batch, and once a day', async () => {
  sources.plugins.forms = { version: '3.0' };
  sources.themes.bakery = { version: '1.0' };
  const software = [
    ...['shop', 'forms', 'revslider', 'acme-intranet', 'a,b'].map((name) => plugin(name, '7.7.7')),
    theme('bakery', '7.7.7', { namedAfterSite: true }),
  ];
  await judged(software);
  await judged(software, NOW + 23 * HOUR);
  expect(sources.requests.map((it) => it.replace(/&request\[fields.*/, '')).sort()).toEqual([
    'api.wordpress.org/plugins/info/1.2/?action=plugin_information&request[slugs]=forms,shop',
    'plugins.svn.wordpress.org/',
    ...['forms', 'revslider', 'shop'].map((it) => `www.wpvulnerability.net/plugin/${it}/`),
  ]);
  await judged(software, NOW + DAY);
  expect(sources.requests).toHaveLength(9);
});

test.each([{ component_lookups: false }, { advisory_updates: false }])(
  '%j turns it off',
  async (settings) => {
    store = storeIn(makeHome(settings));
    const advised = await judged([plugin('shop', '1.3'), library('jquery', '1.8.3')]);
    expect(sources.requests).toEqual([]);
    expect(outcomes(advised)).toEqual(['no_feed', ...Array(3).fill('no_directory')]);
  },
);

test.each([
  ['an error', (response) => response.writeHead(500).end()],
  ['a page', (response) => response.end('<html>Just a moment')],
  ['no list', (response) => response.end('{"error":0,"data":{"name":"A","flaws":[1]}}')],
  ['another format', (response) => response.end('{"error":1,"data":null}')],
])(
  'sources that answer with %s pass nothing, and their last answers go stale',
  async (_what, broken) => {
    sources.plugins.forms = { version: '3.0' };
    await judged([plugin('shop', '1.3')]);
    sources.broken['api.wordpress.org'] = sources.broken['www.wpvulnerability.net'] = broken;
    expect(outcomes(await judged([plugin('forms', '3.0')]))).toEqual([
      'no_feed',
      ...Array(3).fill('no_directory'),
    ]);
    expect(outcomes(await judged([plugin('shop', '1.3')], NOW + 8 * DAY))).toEqual(
      Array(4).fill('not_covered'),
    );
    expect(outcomes(await judged([plugin('shop', '1.2')], NOW + 8 * DAY))[0]).toMatch(/^high/);
  },
);

test('a source that keeps failing is left alone, and a slug that does holds up no other', async () => {
  const names = ['a', 'b', 'c', 'd', 'shop'];
  for (const name of names) sources.plugins[name] ??= { version: '1.2' };
  const software = names.map((name) => plugin(name, '1.2'));
  sources.broken['www.wpvulnerability.net'] = (response) => response.writeHead(500).end();
  await judged(software);
  await judged(software, NOW + MINUTE);
  expect(asked('www.wpvulnerability.net')).toHaveLength(3);
  delete sources.broken['www.wpvulnerability.net'];
  expect(outcomes(await judged(software, NOW + 10 * MINUTE))[0]).toMatch(/^high/);
  expect(asked('www.wpvulnerability.net')).toHaveLength(5);
});

test.each([
  ['no records', { name: 'Shop', vulnerability: null }],
  ['no such plugin', { name: null, vulnerability: null }],
])('a flaw stays when its source suddenly has %s, unless that is forced', async (_what, data) => {
  const software = [plugin('shop', '1.2')];
  await judged(software);
  sources.broken['www.wpvulnerability.net'] = (response) =>
    response.end(JSON.stringify({ error: 0, data }));
  expect(outcomes(await judged(software, NOW + DAY))[0]).toMatch(/^high/);
  await lookUp(store, software, { nowMs: NOW + 2 * DAY, places, force: true });
  expect(outcomes(await judged(software, NOW + 2 * DAY))[0]).not.toMatch(/^high/);
});

test.each([{}, { max_version: 'n/a' }, { max_version: '1.2.x', max_operator: 'le' }])(
  'a record whose range is %j neither alarms nor passes, and hides no other',
  async (operator) => {
    const vulnerability = [{ operator }, { operator: { max_version: '1.1' } }];
    sources.broken['www.wpvulnerability.net'] = (response) =>
      response.end(JSON.stringify({ data: { name: 'Shop', vulnerability } }));
    expect(outcomes(await judged([plugin('shop', '1.2.5')]))[0]).toBe('not_covered');
    expect(outcomes(await judged([plugin('shop', '1.0')]))[0]).toMatch(/^medium/);
  },
);

test('the index has exactly its slugs, in whatever order Subversion lists them', () => {
  const slugs = ['Zed', 'a', 'a-b', 'a.b', 'ab', '0', 'shop', 'shop_2', 'x'.repeat(200)];
  for (let count = 1; count <= slugs.length; count++) {
    const listed = slugs.slice(0, count);
    const items = listed.map((slug) => `  <li><a href="${slug}/">${slug}/</a></li>\n`);
    const index = readIndex(` <ul>\n${items.join('')} </ul>`);
    const tried = [...slugs, '', '-', 'sho', 'hop', 'shops', 'zz', 'a\na-b'];
    expect(tried.filter((slug) => isIndexed(index, slug))).toEqual(listed);
  }
});

test('without the index nothing is sent', async () => {
  sources.broken['plugins.svn.wordpress.org'] = (response) =>
    response.end('<ul><li><a href="shop/">');
  await judged([plugin('shop', '1.3')]);
  expect(sources.requests).toEqual(['plugins.svn.wordpress.org/']);
});

test('Retry-After is kept to, by the next process too', async () => {
  sources.plugins.forms = { version: '3.0' };
  const software = [plugin('shop', '1.2'), plugin('forms', '3.0')];
  sources.broken['www.wpvulnerability.net'] = (response) =>
    response.writeHead(429, { 'retry-after': 3600 }).end();
  await judged(software);
  delete sources.broken['www.wpvulnerability.net'];
  store = storeIn(store.config.home);
  await judged(software, NOW + 59 * MINUTE);
  expect(asked('www.wpvulnerability.net')).toHaveLength(1);
  expect(outcomes(await judged(software, NOW + HOUR))[0]).toMatch(/^high/);
  expect(asked('api.wordpress.org')).toHaveLength(1);
});

test.each([
  [{ title: 'acme orders', authors: ['acme'] }, 'own_work'],
  [{ title: 'acme orders', authors: [] }, 'own_work'],
  [{ title: 'earlier name', authors: ['maker'] }, 'high, fixed in 1.2.4'],
  [{ title: 'shop', authors: ['earlierowner'] }, 'high, fixed in 1.2.4'],
])('a plugin whose readme says %j is %s', async (about, outcome) => {
  const [vulnerable, outdated] = outcomes(await judged([plugin('shop', '1.0', about)]));
  expect([vulnerable, outdated !== undefined]).toEqual([outcome, outcome !== 'own_work']);
});

test('a theme that may be the site’s own is not called abandoned', async () => {
  sources.themes.plain = { version: '1.4', updated: '2015-01-01' };
  const abandoned = async (...seen) => outcomes(await judged([theme('plain', ...seen)]))[3];
  expect(await abandoned('1.0.0')).toBe('maybe_own_work');
  expect(await abandoned('3.0')).toBeUndefined();
  expect(await abandoned('1.4', { title: 'plain', updatedElsewhere: true })).toBeUndefined();
  expect(await abandoned('1.0.0', { title: 'plain' })).toBe('low');
});

test('Wordfence adds its flaws, and one that both have is named once', async () => {
  sources.plugins.shop.flaws = [FLAW, FLAW, { cve: 'CVE-2099-3', below: '1.2.1' }];
  sources.wordfence.feed = given.feedOf([1, 2].map((n) => given.feedRecord(n, { slug: 'shop' })));
  store = storeIn(makeHome({ wordfence_api_key: sources.wordfence.key }));
  await updateFromSources(store, {
    nowMs: NOW,
    sources: places.sources.filter(({ name }) => name === 'wordfence'),
  });
  const { findings } = await judged([plugin('shop', '1.2')]);
  const found = findings.filter(({ id }) => id === 'component-vulnerable');
  expect(found.map(({ references }) => references.map(({ label }) => label))).toEqual([
    ['CVE-2099-1', 'CVE-2099-2', 'CVE-2099-3'],
  ]);
});

test('a flaw is not fixed because its own lookup is missing while another’s is fresh', async () => {
  sources.plugins.forms = { version: '3.0' };
  const earlier = (await judged([plugin('shop', '1.2')])).findings.map(openFindingOf);
  const fixedIds = async (version) =>
    compareFindings(
      earlier,
      await judged([plugin('shop', version), plugin('forms', '3.0')]),
    ).fixed.map(({ id }) => id);
  expect(await fixedIds('1.3')).toEqual(['component-vulnerable', 'component-outdated']);
  store = storeIn(makeHome());
  sources.plugins.shop = {};
  expect(await fixedIds('1.2.1')).toEqual([]);
});

test('a flaw that is published between scans is in the next digest, and silence is noticed', async () => {
  const s = await TestService.start({ ...STANDING_SETTINGS, operator_email: 'a@example.com' });
  await givenChecked(s, WEEKLY, { wordpress: '6.8.1', plugins: { shop: '1.3' } });
  // A context of its own, since the service's tasks do not know the stand-ins.
  const config = { ...s.ctx.config, component_lookups: true, advisory_updates: undefined };
  const ctx = { ...s.ctx, config };
  const newsAfterLookup = async () => {
    await lookUpInventory(ctx, { places, force: true });
    const { items } = await sendDigest(s);
    return items.flatMap(({ news }) => news.map(({ kind, id }) => `${kind} ${id}`));
  };
  await newsAfterLookup();
  sources.plugins.shop.flaws.push({ cve: 'CVE-2099-2', below: '1.4' });
  expect(await newsAfterLookup()).toEqual([expect.stringContaining(' component-vulnerable')]);
  expect(await newsAfterLookup()).toEqual([]);

  const staleAfter = async (days, asked = ctx) =>
    (await lookupStatuses(asked, s.now() + days * DAY)).map(({ stale }) => stale);
  expect(await staleAfter(1)).toEqual([false, false]);
  expect(await staleAfter(9)).toEqual([true, true]);
  expect(await staleAfter(9, s.ctx)).toEqual([false, false]);
});

test('a library is judged by retire.js’s list, and WordPress’s own copy is only noted', async () => {
  const outcome = async (...seen) =>
    given.outcomeOf(await judged([library('jquery', ...seen)]), 'library-vulnerable');
  expect(await outcome('1.12.4')).toBe('medium, fixed in 3.5.0');
  expect(await outcome('3.7.1')).toBe('passed');
  expect(await outcome(null)).toBe('version_unknown');
  const [shipped] = (await judged([library('jquery', '1.12.4', { partOf: 'wordpress' })])).findings;
  expect(shipped).not.toHaveProperty('fixedIn');
  expect([shipped.severity, sayEvidence(shipped.evidence)]).toEqual([
    'info',
    expect.stringContaining('Keeping WordPress up to date'),
  ]);
  expect(sources.requests).toHaveLength(1);
});

test.each([
  ['7', 'high, fixed in 10'],
  ['6', 'high, fixed in 10'],
  ['10.3.1', 'high, fixed in 10.6'],
  ['10.6.0', 'passed'],
  ['10', 'version_unknown'],
  ['11', 'passed'],
  ['12', 'newer_than_data'],
])('Drupal %s is %s', async (version, outcome) => {
  sources.support.drupal = { 7: '2025-01-05', 10.3: '2025-06-16', 10.6: '2027-01-10', 11.3: null };
  expect(given.outcomeOf(await judged([system('drupal', version)]), 'cms-end-of-life')).toBe(
    outcome,
  );
});

test('WPVulnerability’s loose records are read, and none of WPScan’s text or links is kept', () => {
  const vulnerability = [
    {
      uuid: 'u',
      name: 'Shop &lt;= 2.5',
      operator: {
        min_version: '2.0',
        min_operator: 'gt',
        max_version: '2.5',
        max_operator: 'le',
        unfixed: '1',
      },
      source: [{ id: 'one', name: 'Their title', link: 'https://wpscan.com/vulnerability/one' }],
      impact: [],
    },
  ];
  const affected = [
    { from: { version: '2.0', inclusive: false }, to: { version: '2.5', inclusive: true } },
  ];
  expect(
    readFlaws({ error: 0, data: { name: 'Shop', vulnerability } }, 'https://a.example/'),
  ).toEqual([
    {
      title: 'Shop <= 2.5',
      url: 'https://a.example/#u',
      cve: null,
      score: null,
      affected,
      patched: [],
      aliases: [],
    },
  ]);
});
