import { advise } from '../../core/advisories/advise';
import { BUNDLED_ADVISORIES } from '../../core/advisories/bundled';
import { compareFindings, identityOf, openFindingOf } from '../../core/changes';
import { assess } from '../../core/checks/assess';
import { fingerprintOf } from '../../core/findings/fingerprint';
import { checkedOf } from '../../service/results/report/checked';
import { DEFACED } from '../lab/broken-sites';
import { resultFor } from '../support/basic-worker';
import { AS_OF, assessPage, hopOf, movedTo } from './pages';

const flaw = (title, to = '1.2.3') => ({
  title,
  url: 'https://feed.example/',
  cve: null,
  score: 8,
  affected: [{ from: null, to: { version: to, inclusive: true } }],
  patched: [],
});
const feed = (flaws = [flaw('SQL injection')], asOf = '2027-01-01') => ({
  asOf,
  attribution: '',
  vulnerabilitiesOf: () => flaws,
});
const check = (page = {}, { components = feed(), ...rest } = {}) =>
  advise(assessPage(page, rest), { ...BUNDLED_ADVISORIES, components }, AS_OF);

const loading = (...files) => ({
  head:
    '<meta name="generator" content="WordPress 6.8.1">' +
    files.map((file) => `<script src="/wp-content/${file}"></script>`).join(''),
});
const shop = (version, kind = 'plugins') => `${kind}/shop/shop.js?ver=${version}`;
const NOSNIFF = { headers: { 'X-Content-Type-Options': 'nosniff' } };
const CERTIFICATE = {
  protocol: 'TLSv1.3',
  fault: null,
  validFrom: '2026-10-10',
  validTo: '2027-03-01',
};
const tls = (changes = {}) => ({
  hops: [hopOf('https://example.com/', {}, { tls: { ...CERTIFICATE, ...changes } })],
});
const plainHop = (answer) => ({
  hops: [hopOf('http://example.com/', answer, { purpose: 'plain_http' })],
});
const plain = (location) => plainHop(movedTo(location));

/** What becomes of one finding in each check after the first. */
function fates(identity, ...checks) {
  let open = [];
  const is = (finding) => identityOf(finding) === identity;
  const [first, ...later] = checks.map((each) => {
    const changes = compareFindings(open, each);
    open = [
      ...changes.present.map(({ finding }) => openFindingOf(finding)),
      ...changes.noLongerSeen.map((finding) => ({ ...finding, noLongerSeen: true })),
      ...changes.notAssessed.map((finding) => ({ ...finding, noLongerSeen: undefined })),
    ];
    if (changes.withdrawn.some(is)) return 'withdrawn';
    if (changes.noLongerSeen.some(is)) return 'no_longer_seen';
    if (changes.fixed.some(is)) return 'fixed';
    if (changes.notAssessed.some(is)) return 'not_assessed';
    return changes.present.find(({ finding }) => is(finding))?.mark ?? 'absent';
  });
  expect(first).toBe('new');
  return later.join(' ');
}

test('a basic check takes any page for the site, so it mends no trouble', () => {
  const basic = checkedOf(String, { result: resultFor('https://example.com/') }, null);
  expect(fates('site-defaced', check({ html: DEFACED }), basic, check())).toBe(
    'not_assessed fixed',
  );
});

test('a finding is carried over checks that could not see it', () => {
  const [found, down, clean] = [check(), check({ status: 503, ...NOSNIFF }), check(NOSNIFF)];
  expect(fates('nosniff-missing', found, down, null, clean, clean, found)).toBe(
    'not_assessed not_assessed fixed absent new',
  );
  expect(fates('nosniff-missing', found, down, found)).toBe('not_assessed still_present');
});

test.each([
  ['updated', check(loading(shop('1.2.4'))), 'fixed'],
  [
    'updated beside one without a version',
    check(loading(shop('1.2.4'), 'plugins/b/b.js')),
    'fixed',
  ],
  ['updated too little', check(loading(shop('1.2.3'))), 'still_present'],
  ['hiding its version', check(loading(shop(''))), 'not_assessed'],
  ['no longer visible', check(loading('plugins/b/b.js?ver=2.0.1')), 'no_longer_seen'],
  [
    'the same, and no longer in the feed',
    check(loading(shop('1.2.0')), { components: feed([]) }),
    'withdrawn',
  ],
  [
    'the same, and its range narrowed',
    check(loading(shop('1.2.0')), { components: feed([flaw('XSS', '1.1')]) }),
    'withdrawn',
  ],
  [
    'the same, and the feed gone',
    check(loading(shop('1.2.0')), { components: null }),
    'not_assessed',
  ],
  ['missing from a cut page', check({ ...loading(), cut: true }), 'not_assessed'],
  [
    'gone, beside a theme of its name',
    check(loading('themes/shop/style.css?ver=2.0.1')),
    'no_longer_seen',
  ],
  ['on a cut page', check({ ...loading(shop('1.2.4')), cut: true }), 'not_assessed'],
  ['with a cache buster like 2309', check(loading(shop('2309'))), 'not_assessed'],
  ['without a feed', check(loading(shop('1.2.4')), { components: null }), 'not_assessed'],
  [
    'with a stale feed',
    check(loading(shop('1.2.4')), { components: feed([], '2026-11-01') }),
    'not_assessed',
  ],
])('a vulnerable plugin, then %s', (_name, then, fate) => {
  expect(fates('component-vulnerable:plugin:shop', check(loading(shop('1.2.0'))), then)).toBe(fate);
});

test.each([
  ['php-end-of-life', check({ headers: { 'X-Powered-By': 'PHP/7.4.3' } }), check(), 'not_assessed'],
  [
    'mixed-content',
    check({ body: '<img src="http://a.example/a.png">' }),
    check({ cut: true }),
    'not_assessed',
  ],
  ['nosniff-missing', check(), check({ ...NOSNIFF, cut: true }), 'fixed'],
  [
    'hsts-short',
    check({ headers: { 'Strict-Transport-Security': 'max-age=9' } }),
    check(),
    'not_assessed',
  ],
  ['tls-old', check({}, tls({ protocol: 'TLSv1' })), check({ status: 500 }, tls()), 'not_assessed'],
  [
    'certificate-chain-incomplete',
    check({}, tls({ issuerLeftOut: true })),
    check({}, tls()),
    'fixed',
  ],
  [
    'certificate-chain-incomplete',
    check({}, tls({ issuerLeftOut: true })),
    check(),
    'not_assessed',
  ],
  [
    'https-redirect-detour',
    check({}, plain('/a')),
    check({}, plain('https://example.com/')),
    'fixed',
  ],
  [
    'https-redirect-detour',
    check({}, plain('/a')),
    check({}, plainHop('connection_refused')),
    'not_assessed',
  ],
])('%s, case %#', (id, before, then, fate) => {
  expect(fates(id, before, then)).toBe(fate);
});

const php = (version, rest = {}) =>
  check({ headers: { 'X-Powered-By': `PHP/${version}` }, ...rest });
const wordpress = (version, rest = {}) =>
  check({ head: `<meta name="generator" content="WordPress ${version}">`, ...rest });

test.each([
  ['php-cve', '8.2.34', '8.2.37', 'fixed'],
  ['php-cve', '8.2.34', '8.4.29', 'fixed'],
  ['php-cve', '8.2.34', '8.4.28', 'still_present'],
  ['php-cve', '8.2.34', '8.1.34', 'not_assessed'],
  ['php-cve', '8.2.34', '8.4', 'not_assessed'],
  ['php-cve', '8.2.34', '8.4.1-1ubuntu2', 'not_assessed'],
  ['php-cve', '8.2.34', '8.4.0RC1', 'not_assessed'],
  ['php-end-of-life', '7.4.33', '9.0.0', 'fixed'],
  ['php-end-of-life', '7.4.33', '8.1.34', 'still_present'],
  ['php-end-of-life', '7.4.33', '4.4.9', 'not_assessed'],
  ['wordpress-outdated', '6.4.1', '7.1.5', 'fixed'],
  ['wordpress-outdated', '6.4.1', '7.2', 'fixed'],
  ['wordpress-outdated', '6.4.1', '7.1.3', 'still_present'],
  ['wordpress-outdated', '6.4.1', '7.2-alpha-1', 'not_assessed'],
])('with the bundled lists, %s from %s to %s is %s', (id, from, to, fate) => {
  const showing = id.startsWith('php') ? php : wordpress;
  expect(fates(id, showing(from), showing(to, { status: 503 }), showing(to))).toBe(
    `not_assessed ${fate}`,
  );
  expect(showing(to).passed).not.toContain(id);
});

test.each([
  ['1.2.4', true, 'fixed'],
  ['1.2.3.1', true, 'not_assessed'],
  ['1.2.4', false, 'not_assessed'],
])('a plugin at %s, with a stale feed (%s) or none, is %s', (version, hasFeed, fate) => {
  const stale = feed([{ ...flaw('XSS'), patched: ['1.2.4'] }], '2026-11-01');
  const before = check(loading(shop('1.2.0')), { components: stale });
  const then = check(loading(shop(version)), { components: hasFeed ? stale : null });
  expect(fates('component-vulnerable:plugin:shop', before, then)).toBe(fate);
});

test('a plugin stays "no longer seen" until a check shows it again', () => {
  const checks = [
    loading(shop('1.2.0')),
    loading(),
    { status: 503 },
    loading(shop('')),
    loading(shop('1.2.4')),
  ];
  expect(fates('component-vulnerable:plugin:shop', ...checks.map((page) => check(page)))).toBe(
    'no_longer_seen no_longer_seen not_assessed fixed',
  );
});

test('an unread page is no finding to be new or fixed', () => {
  const refused = compareFindings([], check({ status: 403 }));
  expect([
    refused.present,
    compareFindings(check({ status: 403 }).findings, check()).fixed,
  ]).toEqual([[], []]);
});

const scripts = (...paths) =>
  check({ body: paths.map((path) => `<script src="https://${path}"></script>`).join('') });
const cookies = (...lines) => check({ headers: { 'Set-Cookie': lines } });
const flaws = (version, ...titles) =>
  check(loading(shop(version)), { components: feed(titles.map((title) => flaw(title))) });
const expiring = (day, validTo = '2027-01-12') =>
  assess({ page: null, ...tls({ validTo }) }, new Date(`2027-01-${day}`));
const MANY = [...'abcdefg'].map((name) => `cdn.example/${name}.js`);

test.each([
  ['days left', 'certificate-expiring', expiring('01'), expiring('06'), true],
  ['severity', 'certificate-expiring', expiring('01'), expiring('11'), false],
  [
    'another certificate',
    'certificate-expiring',
    expiring('01'),
    expiring('01', '2027-01-13'),
    false,
  ],
  [
    'cookie values and order',
    'cookie-not-secure',
    cookies('a=1', 'b=2'),
    cookies('b=3', 'a=4'),
    true,
  ],
  [
    'a numbered cookie',
    'cookie-not-secure',
    cookies('ASPSESSIONIDQQAB=1'),
    cookies('ASPSESSIONIDSCTR=1'),
    true,
  ],
  ['another cookie', 'cookie-not-secure', cookies('a=1'), cookies('a=1', 'b=2'), false],
  [
    'a query',
    'sri-missing',
    scripts('cdn.example/a.js?t=1'),
    scripts('cdn.example/a.js?t=2'),
    true,
  ],
  [
    'a hash in the path',
    'sri-missing',
    scripts('cdn.example/1767225600/a.3f9a1c7e.js'),
    scripts('cdn.example/1767312000/a.Bx7kQa9z.js'),
    true,
  ],
  ['the order of many', 'sri-missing', scripts(...MANY), scripts(...MANY.toReversed()), true],
  [
    'one more of many',
    'sri-missing',
    scripts(...MANY),
    scripts(...MANY, 'cdn.example/z.js'),
    false,
  ],
  [
    'a script’s version',
    'sri-missing',
    scripts('cdn.example/a@3.5.1/a.js'),
    scripts('cdn.example/a@3.6.0/a.js'),
    false,
  ],
  [
    'another host',
    'sri-missing',
    scripts('d11111111.example/a.js'),
    scripts('d22222222.example/a.js'),
    false,
  ],
  [
    'the order of flaws',
    'component-vulnerable',
    flaws('1.2.0', 'A', 'B'),
    flaws('1.2.0', 'B', 'A'),
    true,
  ],
  ['a new flaw', 'component-vulnerable', flaws('1.2.0', 'A'), flaws('1.2.0', 'A', 'B'), false],
  ['a new version', 'component-vulnerable', flaws('1.2.0', 'A'), flaws('1.2.1', 'A'), false],
])('the fingerprint, after a change in %s', (_name, id, before, then, isSame) => {
  const [one, other] = [before, then].map(({ findings }) =>
    fingerprintOf(findings.find((each) => each.id === id)),
  );
  expect(one === other).toBe(isSame);
});

describe('with and without www', () => {
  const [BARE, WWW] = ['https://example.com/', 'https://www.example.com/'];
  const HSTS = { 'Strict-Transport-Security': 'max-age=31536000' };
  const hopTo = (url, answer, changes = {}) =>
    hopOf(url, answer, { tls: { ...CERTIFICATE, ...changes } });
  function via(bare, headers = {}) {
    const hops = [bare, hopTo(WWW, {})].filter(Boolean);
    const redirects = bare?.answer ? [bare.answer] : [];
    const hosts = hops.filter(({ answer }) => answer).map(({ url }) => new URL(url).host);
    return { ...check({ url: WWW, headers }, { hops, redirects }), hosts };
  }
  const forwarding = (changes = {}) => hopTo(BARE, movedTo(WWW), changes);
  const dead = hopOf(BARE, 'dns_no_address');

  test('a fault of the other name is fixed only when that name answers without it', () => {
    const ending = via(forwarding({ validTo: '2027-01-02' }));
    expect(
      fates('certificate-expiring:example.com', ending, via(null), via(dead), via(forwarding())),
    ).toBe('not_assessed not_assessed fixed');
    expect(fates('twin-broken:example.com', via(dead), via(null), via(forwarding()))).toBe(
      'not_assessed fixed',
    );
  });

  test('a bad certificate is not fixed by reading the twin in its place', () => {
    const refused = hopTo(BARE, 'certificate_expired', { fault: 'expired' });
    const first = advise(assess({ page: null, hops: [refused] }, AS_OF), BUNDLED_ADVISORIES, AS_OF);
    expect(fates('certificate-invalid', first, via(refused), via(dead), via(forwarding()))).toBe(
      'not_assessed not_assessed fixed',
    );
  });

  test('HSTS that both lack is one finding, and the page’s is fixed though the other name’s is not', () => {
    const [neither, onlyWww] = [via(forwarding()), via(forwarding(), HSTS)];
    const subjects = ({ findings }) =>
      findings.filter(({ id }) => id === 'hsts-missing').map(({ subject }) => subject);
    expect([neither, onlyWww].map(subjects)).toEqual([[undefined], ['example.com']]);
    expect(fates('hsts-missing', neither, onlyWww)).toBe('fixed');
  });
});
