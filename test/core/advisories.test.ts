import fc from 'fast-check';
import { advise } from '../../core/advisories/advise';
import { BUNDLED_ADVISORIES } from '../../core/advisories/bundled';
import { compareVersions } from '../../core/advisories/versions';
import { sayEvidence } from '../../core/checks/explain';
import { assessPhp } from '../../core/php-verdict';
import { outcomeOf, site } from '../service/results/advisories/given';

const TODAY = new Date('2027-01-02T12:00:00Z');
const LATER = new Date('2027-03-01T12:00:00Z');

const range = (from, to, toInclusive = true) => ({
  from: from && { version: from, inclusive: true },
  to: to && { version: to, inclusive: toInclusive },
});
const flaw = (title, score, affected, patched = []) => ({
  title,
  url: `https://feed.example/${title}`,
  cve: null,
  score,
  affected,
  patched,
});
const FLAWS = {
  'plugin/forms': [
    flaw('xss', 6.1, [range(null, '1.9')], ['1.10']),
    flaw('upload', 9.8, [range('1.5', '2.0', false), range('2.1', '2.1.3')], ['2.0', '2.1.4']),
    flaw('later', 7.5, [range('2.0', '2.0')], ['2.0.1']),
  ],
  'plugin/relapsed': [
    flaw('old', 9.8, [range(null, '1.0')], ['1.1']),
    flaw('new', 4, [range('2.0', '2.2')]),
  ],
  'plugin/monthly': [flaw('xss', 6.1, [range(null, '2309')], ['2311'])],
  'plugin/builds': [flaw('upload', 9.8, [range(null, '1.7.1001')], ['1.7.1002'])],
  'plugin/abandoned': [flaw('always', 7.5, [range(null, null)])],
  'theme/shop': Array.from({ length: 8 }, (_, n) => flaw(`f${n}`, n, [range(null, '3')], ['3.1'])),
};
const COMPLETE = {
  ...BUNDLED_ADVISORIES,
  phpReleases: { ...BUNDLED_ADVISORIES.phpReleases, asOf: '2027-01-01', partial: false },
  wordpress: { ...BUNDLED_ADVISORIES.wordpress, asOf: '2027-01-01', partial: false },
  components: {
    asOf: '2027-01-01',
    attribution: 'A feed.',
    vulnerabilitiesOf: (kind, slug) => FLAWS[`${kind}/${slug}`] ?? [],
  },
};
const IDS = ['php-cve', 'php-end-of-life', 'wordpress-outdated', 'component-vulnerable'];
const judged = (seen, id, data = COMPLETE, now = TODAY) =>
  outcomeOf(advise(site(seen), data, now), id);

test.each([
  ['1.9', '1.10', -1],
  ['1.7.999', '1.7.1001', -1],
  ['7.5.41.7212', '7.5.42.727', -1],
  ['2402', '2402.1', -1],
  ['1.8.1', '2309', -1],
  ['1.2', '1.2.0', 0],
  ['v1.2', '1.02', 0],
  ['1.2.0.1', '1.2', 1],
  ['1.2-beta2', '1.2.0-beta10', -1],
  ['1.2-dev', '1.2-alpha', -1],
  ['1.2b1', '1.2RC1', -1],
  ['1.2-RC1', '1.2', -1],
  ['1.2-pl1', '1.2', 1],
  ['1.2-pl1', '1.2.1', -1],
])('version %s against %s is %i', (a, b, order) => {
  expect(compareVersions(a, b)).toBe(order);
  expect(compareVersions(b, a)).toBe(-order || 0);
});

test.each([
  ['8.5.9', 'critical, fixed in 8.5.14', 'passed'],
  ['8.3.36', 'critical, fixed in 8.3.38', 'passed'],
  ['8.3.37', 'high, fixed in 8.3.38', 'passed'],
  ['8.3.38', 'passed', 'passed'],
  ['8.3.39', 'newer_than_data', 'passed'],
  ['8.4.28', 'high, fixed in 8.4.29', 'passed'],
  ['8.6.0', 'high, fixed in 8.6.1', 'passed'],
  ['8.2.34', 'critical, fixed in 8.3.38', 'high, fixed in 8.3.38'],
  ['8.2.37', 'not_covered', 'high, fixed in 8.3.38'],
  ['7.4.3', 'high, fixed in 8.3.38', 'high, fixed in 8.3.38'],
  ['7.4.33', 'not_covered', 'high, fixed in 8.3.38'],
  ['7.4.3-4ubuntu2.29', 'vendor_build', 'low, fixed in 8.3.38'],
  ['8.3.6-0ubuntu0.24.04.5', 'vendor_build', 'passed'],
  ['8.3.37+deb1', 'vendor_build', 'passed'],
  ['8.5.0RC1', 'not_covered', 'passed'],
  ['7.4', 'version_unknown', 'high, fixed in 8.3.38'],
  ['8', 'version_unknown', 'version_unknown'],
  ['9.0.0', 'newer_than_data', 'newer_than_data'],
  ['6.0.0', 'not_covered', 'not_covered'],
  [null, 'version_unknown', 'version_unknown'],
])('PHP %s: flaws %s; support %s', (php, flaws, support) => {
  expect(judged({ php }, 'php-cve')).toBe(flaws);
  expect(judged({ php }, 'php-end-of-life')).toBe(support);
});

test('a branch is supported through its last day', () => {
  const on = (time) => judged({ php: '8.2.37' }, 'php-end-of-life', COMPLETE, new Date(time));
  expect(on('2026-12-31T23:59:59Z')).toBe('passed');
  expect(on('2027-01-01T00:00:00Z')).toBe('high, fixed in 8.3.38');
});

test.each([
  ['2022-11-28', 'high, fixed in 7.4.33'],
  ['2027-06-30', 'high, fixed in 8.3.38'],
  ['2027-07-02', 'high, fixed in 8.4.29'],
  ['2030-12-31', 'high, fixed in 8.6.1'],
  ['2031-01-01', 'high'],
])(
  'on %s, no release that is out of support or nearly so is advised for PHP 7.4.3',
  (day, advice) => {
    expect(judged({ php: '7.4.3' }, 'php-cve', COMPLETE, new Date(day))).toBe(advice);
  },
);

test('a distribution’s build is called possibly patched', () => {
  const { findings } = advise(site({ php: '8.1.2-1ubuntu2.14' }), COMPLETE, TODAY);
  expect(findings.map(({ evidence }) => sayEvidence(evidence))).toEqual([
    expect.stringContaining('possibly patched'),
  ]);
});

test('PHP2Shell is named exactly where the header verdict says so', () => {
  for (const branch of ['8.1', '8.2', '8.3', '8.4', '8.5', '8.6']) {
    for (let patch = 0; patch < 40; patch++) {
      const php = `${branch}.${patch}`;
      const { findings } = advise(site({ php }), BUNDLED_ADVISORIES, TODAY);
      expect([
        php,
        findings.some(({ evidence }) => sayEvidence(evidence).includes('PHP2Shell')),
      ]).toEqual([php, assessPhp([php]).verdict === 'potentially_affected']);
    }
  }
});

test.each([
  ['7.1.5', 'passed'],
  ['7.1.6', 'newer_than_data'],
  ['7.2-beta1', 'newer_than_data'],
  ['7.1.4', 'high, fixed in 7.1.5'],
  ['6.8.12', 'high, fixed in 7.1.5'],
  ['6.8.13', 'low, fixed in 7.1.5'],
  ['6.1.17', 'low, fixed in 7.1.5'],
  ['4.6.30', 'high, fixed in 7.1.5'],
  [null, 'version_unknown'],
  [undefined, 'not_wordpress'],
])('WordPress %s: %s', (wordpress, outcome) => {
  expect(judged({ wordpress }, 'wordpress-outdated')).toBe(outcome);
});

test.each([
  [{ forms: '1.4' }, 'medium, fixed in 2.1.4'],
  [{ forms: '1.5' }, 'critical, fixed in 2.1.4'],
  [{ forms: '1.10' }, 'critical, fixed in 2.1.4'],
  [{ forms: '2.0.0' }, 'high, fixed in 2.1.4'],
  [{ forms: '2.0.1' }, 'passed'],
  [{ forms: '2.1.3' }, 'critical, fixed in 2.1.4'],
  [{ forms: '2.1.4', unlisted: '1' }, 'passed'],
  [{ forms: '2.1.4', unlisted: null }, 'version_unknown'],
  [{ forms: null }, 'version_unknown'],
  [{ forms: 'trunk' }, 'version_unknown'],
  [{ abandoned: null }, 'high'],
  [{ relapsed: '1.0' }, 'critical'],
  [{ monthly: '2309' }, 'medium, fixed in 2311'],
  [{ monthly: '2411.1' }, 'passed'],
  [{ forms: '2309' }, 'version_unknown'],
  [{ builds: '1.7.999' }, 'critical, fixed in 1.7.1002'],
  [{ builds: '1.7.1002' }, 'passed'],
  [{ shop: '1.0' }, 'passed'],
  [{}, 'version_unknown'],
])('plugins %j: %s', (plugins, outcome) => {
  expect(judged({ wordpress: null, plugins }, 'component-vulnerable')).toBe(outcome);
});

test('a component gets one finding, which links each flaw that it names', () => {
  const { findings } = advise(site({ wordpress: null, themes: { shop: '2' } }), COMPLETE, TODAY);
  expect(findings).toMatchObject([{ subject: 'shop', severity: 'high', fixedIn: '3.1' }]);
  expect(sayEvidence(findings[0].evidence)).toMatch(
    /8 known vulnerabilities, .*: f7; f6; f5; f4; f3\.$/,
  );
  expect(findings[0].references.map(({ label }) => label).join()).toBe('f7,f6,f5,f4,f3');
});

test('a release with a flaw of its own is not advised, and the finding says why', () => {
  const seen = site({ wordpress: null, plugins: { relapsed: '1.0' } });
  expect(advise(seen, COMPLETE, TODAY).findings[0].evidence.notes).toEqual(['later_flaw']);
});

test('bundled or stale data finds the outdated, and clears nothing', () => {
  const newest = { php: '8.5.14', wordpress: '7.1.5', plugins: { forms: '3' } };
  expect(advise(site(newest), COMPLETE, TODAY).passed).toEqual(IDS);
  expect(advise(site(newest), COMPLETE, LATER).passed).toEqual(['php-end-of-life']);
  expect(advise(site(newest), BUNDLED_ADVISORIES, TODAY).passed).toEqual(['php-end-of-life']);
  expect(judged(newest, 'component-vulnerable', BUNDLED_ADVISORIES)).toBe('no_feed');

  const old = advise(site({ wordpress: '6.8.1', plugins: { forms: '1' } }), COMPLETE, LATER);
  expect(old.findings.map(({ id }) => id)).toEqual(IDS.slice(2));
  expect(old.advisories).toMatchObject({ stale: true, components: { stale: true } });
});

test('a page that was not assessed passes nothing and is blamed for nothing', () => {
  const unassessed = (seen) => ({
    ...site(seen),
    read: [],
  });
  const outcomes = (assessment) =>
    IDS.map((id) => outcomeOf(advise(assessment, COMPLETE, TODAY), id));
  const none = IDS.map(() => 'page_not_assessed');

  expect(outcomes(unassessed({ php: '8.5.13', wordpress: '4.0' }))).toEqual(none);
  expect(outcomes(unassessed({ php: '7.4.3', plugins: { abandoned: '1' } }))).toEqual(none);
});

test('whatever a site shows, each check ends in one list, and advising again changes nothing', () => {
  const version = fc.oneof(
    fc.constant(null),
    fc.string(),
    fc.stringMatching(/^[1-9](\.\d{1,2}){0,3}(-?(rc|dev|x)\d?)?$/),
    fc.constantFrom('__proto__', 'constructor'),
  );
  const plugins = fc.dictionary(fc.constantFrom('forms', 'abandoned', 'toString'), version);
  fc.assert(
    fc.property(fc.record({ php: version, wordpress: version, plugins }), (seen) => {
      const advised = advise(site(seen), COMPLETE, TODAY);
      const ended = [
        ...new Set(advised.findings.map(({ id }) => id)),
        ...advised.passed,
        ...advised.notChecked.map(({ id }) => id),
      ];
      const ofDirectory = ['component-abandoned', 'component-closed', 'component-outdated'];
      const applying = [...IDS, ...(Object.keys(seen.plugins).length > 0 ? ofDirectory : [])];
      expect(ended.sort()).toEqual(applying.sort());
      expect(advise(advised, COMPLETE, TODAY)).toEqual(advised);
    }),
    { seed: 4, numRuns: 300 },
  );
});
