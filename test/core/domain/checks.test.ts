import fc from 'fast-check';
import { compareFindings, openFindingOf } from '../../../core/changes';
import { explainFinding } from '../../../core/checks/explain';
import { withNameServerChange } from '../../../core/domain/name-servers';
import { registeredDomainOf } from '../../../core/domain/registered';
import { checkSiteResult } from '../../../plugin/contract/site-result';
import { DAY } from '../../../runtime/time';
import { buildSiteResult } from '../../../worker/scanner/site/result';
import { answersFor, assessed, IN_ORDER, NAME, NOW, outcomeOf, type Zone } from './given';

const IDS = [
  ...['domain-expiring', 'caa-blocks-renewal', 'mx-broken', 'spf-missing', 'spf-invalid'],
  ...['spf-open', 'dmarc-missing', 'dmarc-invalid', 'dmarc-weak'],
];
const spf = (terms: string, more: Zone = {}): Zone => ({
  'TXT example.com': [`v=spf1 ${terms}`],
  ...more,
});

test('a domain in good order passes every check', () => {
  expect(assessed().passed).toEqual(expect.arrayContaining(IDS));
});

test('lookups that fail pass nothing and blame nothing', () => {
  const answers = answersFor(NAME, [NAME], () => null);
  const registration = { unknown: 'registry_failed' } as const;
  expect(IDS.map((id) => outcomeOf(id, {}, { answers, registration }))).toEqual([
    'registry_failed',
    ...Array(8).fill('dns_failed'),
  ]);
});

test('a result may pass the domain’s checks though the site got no request', () => {
  const target = `https://${NAME}/`;
  const answers = answersFor(NAME, [NAME], (question) => IN_ORDER[question] ?? []);
  const domain = {
    name: NAME,
    isPlatform: false,
    answers,
    registration: { expiresAt: null, isLapsed: false },
  };
  const result = buildSiteResult(target, { page: null, domain }, NOW, {
    profile: 'site-care-v1',
    hops: [],
  });
  const checked = checkSiteResult(result, { profile: 'site-care-v1', target, hosts: [NAME] });
  expect(checked.assessment.passed).toContain('spf-invalid');
});

test('a platform’s tenant is not judged by the platform’s records', () => {
  const outcomes = IDS.map((id) => outcomeOf(id, spf('+all'), { isPlatform: true }));
  expect(new Set(outcomes)).toEqual(new Set(['platform_domain']));
});

test.each([
  ['bakery.myshopify.com', 'myshopify.com', true],
  ['bakery.wixsite.com', 'wixsite.com', true],
  ['www.bakery.wordpress.com', 'wordpress.com', true],
  ['bakery.squarespace.com', 'squarespace.com', true],
  ['www.wordpress.com', 'wordpress.com', false],
  ['shop.example.co.uk', 'example.co.uk', false],
  ['www.example.uk.com', 'example.uk.com', false],
])('%s is under %s; a platform: %s', (host, name, isPlatform) => {
  expect(registeredDomainOf(host)).toEqual({ name, isPlatform });
});

describe('SPF', () => {
  const includes = (count: number) => {
    const names = Array.from({ length: count }, (_, n) => `s${n + 1}.example.net`);
    const records = names.map((name) => [`TXT ${name}`, ['v=spf1 ip4:192.0.2.0/24 ~all']]);
    const terms = names.map((name) => `include:${name}`);
    return spf(`${terms.join(' ')} -all`, Object.fromEntries(records));
  };
  const servers = (count: number) => Array.from({ length: count }, (_, n) => `m${n}.example.com`);

  test.each<[string, Zone, string | RegExp]>([
    ['ten lookups', includes(10), 'passed'],
    ['eleven', includes(11), /^medium: .*eleventh is “include:s11.example.net”/],
    [
      'ten, and one within',
      { ...includes(10), 'TXT s3.example.net': ['v=spf1 mx:example.com'] },
      /s10/,
    ],
    ['lookups after all', spf(`-all ${'mx '.repeat(11)}`), 'passed'],
    ['two void lookups', spf('a:x.example.com mx:y.example.com -all'), 'passed'],
    ['three', spf('a:x.example.com mx:y.example.com a -all'), /More than two/],
    ['three of IPv6 only', spf('a a a -all', { 'AAAA example.com': ['2001:db8::1'] }), 'passed'],
    ['ten mail servers', { 'MX example.com': servers(10) }, 'passed'],
    ['eleven mail servers', { 'MX example.com': servers(11) }, /There are 11/],
    ['two records', { 'TXT example.com': ['v=spf1 -all', 'V=SPF1 mx'] }, /has 2 SPF records/],
    ['a loop', spf('include:%{d} -all'), /more than the ten/],
    ['an include of nothing', spf('include:old.example.net -all'), /refers to old.example.net/],
    ['a redirect that all overrules', spf('redirect=old.example.net -all'), 'passed'],
    ['a slip after all', spf('-all ipv4:192.0.2.1'), /“ipv4:192.0.2.1” is not valid/],
    ['a space after the colon', spf('include: example.net'), /“include:” is not valid/],
    ['a typographic dash', spf('mx –all'), /“–all” is not valid/],
    ['a prefix that is too long', spf('ip4:192.0.2.0/33'), /not valid/],
    ['a test for each sender', spf('exists:%{i}.x.example.net -all'), 'passed'],
    ['an include for each sender', spf('include:%{i}.x.example.net -all'), 'spf_depends_on_sender'],
    ['an include that fails', { ...includes(11), 'TXT s2.example.net': null }, 'dns_failed'],
  ])('spf-invalid with %s', (_name, zone, expected) => {
    expect(outcomeOf('spf-invalid', zone)).toMatch(expected);
  });

  const other = (terms: string) => ({ 'TXT s.example.net': [`v=spf1 ${terms}`] });
  test.each<[Zone, string | RegExp]>([
    [spf('mx ~all'), 'passed'],
    [spf('mx all'), /^high: .*“all”/],
    [spf('mx ?all'), /^low: .*“\?all”/],
    [spf('mx'), /^low: .*does not end/],
    [spf('ip4:0.0.0.0/1 ip4:128.0.0.0/1 -all'), /^high: .*0.0.0.0\/1/],
    [spf('ip4:17.0.0.0/8 -all'), 'passed'],
    [spf('ip6:::/0 -all'), /^high/],
    [spf('include:s.example.net -all', other('+all')), /^high: .* of s.example.net, “\+all”/],
    [spf('-include:s.example.net +all', other('+all')), 'passed'],
    [spf('include:s.example.net -all', other('?all')), 'passed'],
    [spf('redirect=s.example.net', other('-all')), 'passed'],
    [spf('include:s.example.net -all', { 'TXT s.example.net': null }), 'dns_failed'],
    [spf('+all nonsense'), 'no_spf'],
  ])('spf-open with %j', (zone, expected) => {
    expect(outcomeOf('spf-open', zone)).toMatch(expected);
  });

  test('no record makes the evaluation throw, or ask without end', () => {
    const piece = fc.constantFrom(
      ...'a mx include: redirect= exists: %{d} %{d2r+-} %{i} % / // 0 . x example.com -all ip6: ::'.split(
        ' ',
      ),
      ' ',
    );
    fc.assert(
      fc.property(fc.array(piece, { maxLength: 30 }), (pieces) => {
        const answers = answersFor(NAME, [], (question) =>
          question.startsWith('TXT') ? [`v=spf1 ${pieces.join('')}`] : [],
        );
        expect(Object.keys(answers).length).toBeLessThanOrEqual(60);
      }),
      { seed: 1 },
    );
  });
});

test.each<[string[], string, string | RegExp]>([
  [[], 'dmarc-missing', /^medium/],
  [['v=spf1 -all'], 'dmarc-missing', /^medium/],
  [['v=dmarc1; p=reject'], 'dmarc-invalid', /does not start/],
  [['v=DMARC1 p=reject'], 'dmarc-invalid', /does not start/],
  [['v=DMARC1; p=reject', 'v=DMARC1; p=none'], 'dmarc-invalid', /has 2/],
  [['v=DMARC1; p=rejected'], 'dmarc-invalid', /no valid policy/],
  [['v=DMARC1; p=rejected'], 'dmarc-weak', 'no_dmarc'],
  [['v=DMARC1;'], 'dmarc-invalid', /no valid policy/],
  [['v=DMARC1; rua=mailto:a@example.com'], 'dmarc-weak', /p=none/],
  [['v=DMARC1; p=none'], 'dmarc-weak', /^low: .*only observes/],
  [['v=DMARC1; p=reject; pct=25'], 'dmarc-weak', /only 25%/],
  [['v=DMARC1; p=reject; t=y'], 'dmarc-weak', /a test/],
  [['v=DMARC1; p=reject; sp=none'], 'dmarc-weak', /subdomains/],
  [['v = DMARC1 ;P = Quarantine ; pct=100; new=1;'], 'dmarc-weak', 'passed'],
])('%j gives %s', (records, id, expected) => {
  expect(outcomeOf(id, { 'TXT _dmarc.example.com': records })).toMatch(expected);
});

test('a domain with no mail is told to forbid all of it, and another is not', () => {
  const advice = (mx: string[] | null) => {
    const zone = { 'MX example.com': mx, 'TXT example.com': [], 'TXT _dmarc.example.com': [] };
    const { findings, platform } = assessed(zone);
    return findings
      .filter(({ id }) => IDS.includes(id))
      .map((each) => `${each.severity} ${explainFinding(each, { host: NAME, platform }).fix}`);
  };
  const forbidding = [/^low .*“v=spf1 -all”/, /^low .*“v=DMARC1; p=reject”/];
  const careful = [/^medium .*ends with ~all/, /^medium .*p=none; rua/];
  for (const mx of [[], ['']]) expect(advice(mx)).toEqual(forbidding.map(expect.stringMatching));
  for (const mx of [IN_ORDER['MX example.com'], null])
    expect(advice(mx)).toEqual(careful.map(expect.stringMatching));
});

test.each<[string[], Zone, string | RegExp]>([
  [[], {}, 'no_mail'],
  [[''], {}, 'no_mail'],
  [['', 'mx.example.com'], {}, /takes no mail/],
  [['gone.example.net'], {}, /^high: .*gone.example.net/],
  [['93.184.216.25'], {}, /^high/],
  [['in.example.net'], { 'A in.example.net': ['10.0.0.1'] }, /^high/],
  [['six.example.net'], { 'AAAA six.example.net': ['2606:2800::1'] }, 'passed'],
  [['mx.example.com', 'gone.example.net'], {}, /^low: .*: gone.example.net\.$/],
  [['mx.example.com', 'x.example.net'], { 'A x.example.net': null }, 'dns_failed'],
])('mx-broken with %j', (hosts, more, expected) => {
  expect(outcomeOf('mx-broken', { 'MX example.com': hosts, ...more })).toMatch(expected);
});

describe('caa-blocks-renewal of www.example.com', () => {
  const OURS = '0 issue letsencrypt.org';
  const THEIRS = '0 issue sectigo.com';
  const apex = (...records: string[]) => ({ 'CAA example.com': records });
  const wild = { names: ['*.example.com'] };

  test.each<[string, Zone, object, string | RegExp]>([
    ['another issuer', apex(THEIRS), {}, /^high: .*only sectigo.com.*0 issue "letsencrypt.org"/],
    ['both', apex(THEIRS, '0 ISSUE LetsEncrypt.org ; validationmethods=dns-01'), {}, 'passed'],
    ['nobody', apex('0 issue ;'), {}, /allow no issuer/],
    ['only an address for reports', apex('0 iodef mailto:a@example.com'), {}, 'passed'],
    [
      'a reseller’s name',
      apex('0 issue 1and1.digitalcertvalidation.com'),
      { issuer: 'DigiCert Inc' },
      'passed',
    ],
    ['a name that only ends alike', apex('0 issue notletsencrypt.org'), {}, /^high/],
    ['a nearer record', { ...apex(THEIRS), 'CAA www.example.com': [OURS] }, {}, 'passed'],
    ['a nearer failure', { ...apex(THEIRS), 'CAA www.example.com': null }, {}, 'dns_failed'],
    ['a failure further up', { ...apex(OURS), 'CAA com': null }, {}, 'passed'],
    ['issuewild, and no wildcard', apex(OURS, '0 issuewild ;'), {}, 'passed'],
    ['issuewild, and a wildcard', apex(OURS, '0 issuewild ;'), wild, /0 issuewild "lets/],
    ['issuewild over issue', apex(THEIRS, '0 issuewild letsencrypt.org'), wild, 'passed'],
    ['a wildcard’s climb', { ...apex(THEIRS), 'CAA www.example.com': [OURS] }, wild, /^high/],
    ['an unknown critical tag', apex(OURS, '128 tbs x'), {}, /unknown tag “tbs”/],
    ['an issuer’s other name', apex('0 issue comodoca.com'), { issuer: 'ZeroSSL' }, 'passed'],
    ['an unknown issuer', apex(THEIRS), { issuer: 'Example CA' }, 'issuer_unknown'],
  ])('with %s', (_name, zone, tls, expected) => {
    expect(outcomeOf('caa-blocks-renewal', zone, { host: 'www.example.com', tls })).toMatch(
      expected,
    );
  });
});

test.each([
  [30.1, false, 'passed'],
  [30, false, /^medium: .* until 31 March 2027/],
  [14, false, /^high/],
  [-1, false, /^critical: .* ended on 28 February 2027/],
  [300, true, /^critical: .* begun to delete/],
])('domain-expiring with %d days left', (days, isLapsed, expected) => {
  const registration = { expiresAt: new Date(+NOW + days * DAY).toISOString(), isLapsed };
  expect(outcomeOf('domain-expiring', {}, { registration })).toMatch(expected);
});

test.each<[string, string[] | null, string | RegExp]>([
  [NAME, [], /^critical: .*no entry for example.com/],
  [NAME, ['ns1.example.net'], 'not_in_registry'],
  [NAME, null, 'not_in_registry'],
  ['example.uk.com', [], 'not_in_registry'],
])('%s, unknown to its registry and with the name servers %j', (name, servers, expected) => {
  const registration = { unknown: 'not_in_registry' } as const;
  const answers = { [`NS ${name}`]: servers };
  expect(outcomeOf('domain-expiring', {}, { name, answers, registration })).toMatch(expected);
});

describe('nameservers-changed', () => {
  const [A, B, C] = ['com', 'net', 'org'].map((tld) => [`a.example.${tld}`, `b.example.${tld}`]);

  /** What each check says, and what becomes of the finding before it. */
  function follow(...checks: [day: number, nameServers: string[]][]): string[] {
    let earlier = null;
    let open = [];
    return checks.map(([day, nameServers]) => {
      const domain = { name: NAME, nameServers, expiresAt: null };
      const seen = { ...assessed(), read: ['/'], findings: [], passed: [], notChecked: [], domain };
      const now = withNameServerChange(seen, earlier, new Date(+NOW + day * DAY));
      if (nameServers.length > 0) earlier = now.domain;
      const changes = compareFindings(open, { ...now, advisories: null });
      open = [...changes.notAssessed, ...now.findings.map(openFindingOf)];
      const fate = ['fixed', 'withdrawn', 'notAssessed'].find((each) => changes[each].length > 0);
      return fate ?? now.findings[0]?.severity ?? now.notChecked[0]?.reason ?? 'passed';
    });
  }

  test('is told for 35 days, and then ends without being called fixed', () => {
    expect(follow([0, A], [1, B], [2, []], [35, B], [36, B], [37, A])).toEqual([
      ...['first_lookup', 'high', 'notAssessed', 'high', 'withdrawn', 'high'],
    ]);
  });

  test('is fixed when the first ones are back, even by way of a third', () => {
    expect(follow([0, A], [1, B], [2, C], [3, A]).slice(1)).toEqual(['high', 'high', 'fixed']);
  });

  test.each([
    [[...A, 'c.example.com'], 'passed'],
    [[A[0]], 'passed'],
    [[...A, B[0]], 'medium'],
    [['c.example.com', 'd.example.com'], 'high'],
  ])('to %j is %s', (now, expected) => {
    expect(follow([0, A], [1, now])[1]).toBe(expected);
  });
});
