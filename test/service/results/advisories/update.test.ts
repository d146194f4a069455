import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadConfig } from '../../../../runtime/config';
import { DAY, HOUR, MINUTE } from '../../../../runtime/time';
import { copyPath } from '../../../../service/results/advisories/folder';
import { sourceStatuses } from '../../../../service/results/advisories/status';
import { adviseNow } from '../../../../service/results/advisories/current';
import { updateFromSources } from '../../../../service/results/advisories/update';
import { makeHome } from '../../../support/home';
import * as given from './given';
import { standInSources } from './stand-in';

const NOW = Date.parse('2027-02-01T10:00:00Z');
const KEY = 'the-operators-key';

const standIn = standInSources();
const { requests } = standIn;
let answers;
let sources;
let config;
beforeEach(() => {
  ({ answers, sources } = standIn);
  config = loadConfig({ CT_SCAN_HOME: makeHome({ wordfence_api_key: KEY }) });
});

async function update(nowMs = NOW, more = {}) {
  const results = await updateFromSources({ config }, { nowMs, sources, ...more });
  return Object.fromEntries(results.map((r) => [r.source, `${r.outcome}: ${r.detail}`]));
}
const judged = async (seen, id) =>
  given.outcomeOf(await adviseNow({ config }, given.site(seen), NOW), id);
const dates = async () => (await adviseNow({ config }, given.site({}), NOW)).advisories;
const judgedPlugin = (slug, version) =>
  judged({ wordpress: null, plugins: { [slug]: version } }, 'component-vulnerable');
const feedRequests = () => requests.filter(({ name }) => name === 'wordfence').length;

test('without a home, the bundled data is used and nothing is created', async () => {
  config = loadConfig({ CT_SCAN_HOME: join(config.home, 'absent') });
  expect(await judged({ php: '8.5.9' }, 'php-cve')).toBe('critical, fixed in 8.5.14');
  expect(await dates()).toEqual({ asOf: '2026-12-17', stale: true, components: null });
  expect(existsSync(config.home)).toBe(false);
});

test('an update takes effect at once, for every check', async () => {
  expect(await judged({ php: '8.5.14' }, 'php-cve')).toBe('not_covered');
  await update();

  expect(await judged({ php: '8.5.13' }, 'php-cve')).toBe('high, fixed in 8.5.14');
  expect(await judged({ php: '8.5.9' }, 'php-cve')).toBe('critical, fixed in 8.5.14');
  expect(await judged({ php: '8.5.14' }, 'php-cve')).toBe('passed');
  expect(await judged({ php: '7.4.3' }, 'php-cve')).toBe('high, fixed in 8.3.38');
  expect(await judged({ php: '8.6.1' }, 'php-end-of-life')).toBe('passed');
  expect(await judged({ wordpress: '6.8.12' }, 'wordpress-outdated')).toBe('high, fixed in 7.2');
  expect(await judged({ wordpress: '7.1.5' }, 'wordpress-outdated')).toBe('low, fixed in 7.2');
  expect(await judged({ wordpress: '7.2' }, 'wordpress-outdated')).toBe('passed');
  expect(await judgedPlugin('Plugin-19', '1.2.3')).toBe('critical, fixed in 1.2.4');
  expect(await judgedPlugin('plugin-0', '1.2.4')).toBe('passed');
  expect(await dates()).toEqual({
    asOf: '2027-02-01',
    stale: false,
    components: {
      asOf: '2027-02-01',
      stale: false,
      attribution: expect.stringMatching(/Wordfence.*Copyright One\. One grants.*Copyright Two/),
    },
  });
});

test('the key goes to Wordfence alone, which is not asked without one', async () => {
  await update();
  expect(requests.filter(({ authorization }) => authorization)).toEqual([
    { name: 'wordfence', authorization: `Bearer ${KEY}` },
  ]);
  config = loadConfig({ CT_SCAN_HOME: makeHome() });
  expect((await update()).wordfence).toBe('skipped: wordfence_api_key is not set');
  expect(feedRequests()).toBe(1);
});

test('bundled data that is newer than the stored copy wins', async () => {
  await update(Date.parse('2026-12-01'));
  expect((await sourceStatuses({ config }, NOW)).map(({ using }) => using)).toEqual([
    ...Array(3).fill('bundled'),
    ...Array(5).fill('stored'),
  ]);
  expect(await judged({ wordpress: '7.1.5' }, 'wordpress-outdated')).toBe('not_covered');
});

test('the feed’s odd records: informational, core, unrated, and one that is unreadable', async () => {
  answers.wordfence = given.feedOf([
    ...Object.values(given.feed(200)),
    given.feedRecord(901, { informational: true }),
    given.feedRecord(902, { type: 'core' }),
    given.feedRecord(903, { cvss: null, cve: null, copyrights: null }),
    given.feedRecord(904, { software: 'none' }),
    given.feedRecord(905, { slug: 'tab\tand\nline' }),
  ]);
  expect((await update()).wordfence).toMatch(/^updated: .*1 of 205 records could not be read/);
  expect(await judgedPlugin('plugin-901', '1')).toBe('passed');
  expect(await judgedPlugin('plugin-902', '1')).toBe('passed');
  expect(await judgedPlugin('plugin-903', '1')).toBe('medium, fixed in 1.2.4');
  expect(await judgedPlugin('tab\tand\nline', '1')).toBe('critical, fixed in 1.2.4');
});

const breaksOff = (response) => {
  response.write(JSON.stringify(given.feed()).slice(0, -1), () => response.destroy());
};
const untagged = Object.fromEntries(Object.keys(given.phpReleases()).map((name) => [name, {}]));

test.each([
  ['wordfence', 'answers 500', (response) => response.writeHead(500).end(), /HTTP 500/],
  ['wordfence', 'refuses the key', (response) => response.writeHead(401).end(), /api_key/],
  ['wordfence', 'hangs up', (response) => response.destroy(), /no answer/],
  ['wordfence', 'breaks off', breaksOff, /broke off/],
  ['wordfence', 'stops short', JSON.stringify(given.feed()).slice(0, -1), /not a complete JSON/],
  ['wordfence', 'sends nothing', '', /not a complete JSON|names no plugin/],
  ['wordfence', 'sends a list', '[]', /not a complete JSON object/],
  ['wordfence', 'sends no records', {}, /names no plugin/],
  ['wordfence', 'shrinks', given.feed(17), /shrank from 20 entries to 17; --force/],
  ['wordfence', 'changes format', given.feed(20, { title: 1 }), /20 of 20 records.*title/],
  ['wordfence', 'nests deeply', `{"a":${'['.repeat(100_000)}`, /depth/i],
  ['wordfence', 'never ends a record', `{"a":"${'x'.repeat(5 * 2 ** 20)}`, /over 4 MB/],
  ['php.net', 'sends a web page', '<!doctype html><p>Down', /not a complete JSON/],
  ['php.net', 'sends an error', { error: 'Unknown version' }, /unexpected content: error/],
  ['php.net', 'drops its tags', untagged, /no release is tagged/],
  ['php.net', 'lags', { ...given.phpReleases(), '8.5.15': undefined }, /lacks PHP 8.5.15/],
  ['wordpress.org', 'has no latest', { '7.2': 'outdated' }, /no release is marked/],
  ['wordpress.org', 'lags', { '7.1.5': 'latest' }, /lacks WordPress 7.2/],
  ['wordpress.org', 'invents a status', { '7.2': 'fine' }, /unexpected content: 7.2/],
  ['endoflife.date', 'is about Node', { result: { name: 'nodejs' } }, /result.name/],
])('when %s %s, its last good copy stays and the others update', async (name, _, answer, cause) => {
  await update();
  const before = readFileSync(copyPath(config, name));
  answers[name] = answer;
  const { [name]: result, ...others } = await update(NOW + DAY);

  expect(result).toMatch(/^failed: /);
  expect(result).toMatch(cause);
  expect(readFileSync(copyPath(config, name))).toEqual(before);
  expect(Object.values(others)).toEqual(Array(7).fill(expect.stringMatching(/^updated/)));
});

test('a document is refused once it passes its size limit, however well it compresses', async () => {
  const limited = sources.map((source) => ({ ...source, maxBytes: 2 ** 20 }));
  answers.wordfence = given.feed(2000);
  expect((await update(NOW, { sources: limited })).wordfence).toBe('failed: it is over 1 MB');
});

test('force takes a feed that shrank', async () => {
  await update();
  answers.wordfence = given.feed(2);
  await update(NOW + HOUR, { force: true });
  expect(await judgedPlugin('plugin-19', '1')).toBe('passed');
});

test('Wordfence is asked once in thirty minutes, or as much later as it says', async () => {
  answers.wordfence = (response) => response.writeHead(429, { 'retry-after': '7200' }).end();
  await update();
  expect((await update(NOW + HOUR)).wordfence).toMatch(/^failed: .*2027-02-01T12:00/);
  expect(feedRequests()).toBe(1);

  answers.wordfence = given.feed();
  await update(NOW + 2 * HOUR);
  await update(NOW + 2 * HOUR + 29 * MINUTE, { force: true });
  expect(feedRequests()).toBe(2);
  await update(NOW + 2 * HOUR + 30 * MINUTE);
  expect(feedRequests()).toBe(3);
});

test('a mistyped key costs no wait, and a wait after a download is no failure', async () => {
  answers.wordfence = (response) => response.writeHead(401).end();
  const now = Date.now() - MINUTE;
  await update(now);
  answers.wordfence = given.feed();
  expect((await update(now)).wordfence).toMatch(/^updated/);
  expect((await update(now)).wordfence).toMatch(/^skipped: its rate limit/);
});

test('a damaged feed clears no plugin, and the next update replaces it', async () => {
  await update();
  const path = copyPath(config, 'wordfence');
  writeFileSync(path, readFileSync(path, 'utf8').replace(/^.*"plugin-3".*\n/m, ''));
  expect(await judgedPlugin('plugin-3', '1')).toBe('no_feed');
  expect(
    (await sourceStatuses({ config }, NOW)).find(({ source }) => source === 'wordfence'),
  ).toMatchObject({
    using: 'none',
    damaged: true,
  });

  await update(NOW + HOUR);
  expect(await judgedPlugin('plugin-3', '1')).toBe('critical, fixed in 1.2.4');
});
