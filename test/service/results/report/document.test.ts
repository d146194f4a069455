import { reportHtml } from '../../../../service/results/report/html';
import { reportText, summaryBlocks } from '../../../../service/results/report/text';
import { blocksToText } from '../../../../service/platform/language/blocks';
import {
  FEED,
  finding,
  FORTY_FINDINGS,
  HOSTILE,
  NO_FINDINGS,
  sampleReport,
  siteCareReport,
} from './samples';

const summaryOf = (...given) => blocksToText({ tag: 'en' }, summaryBlocks(sampleReport(...given)));
const idsOfActions = ({ summary, findings }) =>
  summary.actions.map((action) => action.findings.map((index) => findings[index].id));

test('the worst comes first, headers are one item, and notes are no item', () => {
  const report = sampleReport({
    findings: [
      finding('nosniff-missing', 'low'),
      finding('certificate-expiring', 'high'),
      finding('version-disclosed', 'info'),
      finding('hsts-missing', 'medium'),
      finding('wordpress-outdated', 'medium'),
    ],
  });
  expect(idsOfActions(report)).toEqual([
    ['certificate-expiring'],
    ['wordpress-outdated'],
    ['hsts-missing', 'nosniff-missing'],
  ]);
  expect(report.summary.actions.map(({ fixer }) => fixer)).toEqual(['host', 'you', 'developer']);
  expect(report.summary).toMatchObject({ tone: 'urgent', more: expect.stringContaining(': 1.') });
});

test('one piece of work is one item', () => {
  const report = sampleReport({
    findings: [
      finding('php-cve', 'critical'),
      finding('certificate-expiring', 'high'),
      finding('php-end-of-life', 'high'),
      finding('cookie-not-secure', 'medium'),
      finding('cookie-samesite', 'low'),
    ],
  });
  expect(idsOfActions(report)).toEqual([
    ['php-cve', 'php-end-of-life'],
    ['certificate-expiring'],
    ['cookie-not-secure', 'cookie-samesite'],
  ]);
  expect(report.summary.actions).toMatchObject([
    { severity: 'critical', title: 'Move to a PHP version that still gets security fixes' },
    { title: report.findings.find(({ id }) => id === 'certificate-expiring').title },
    { severity: 'medium', title: 'Protect your website’s cookies' },
  ]);
});

test('the summary stays short, yet mild vulnerabilities do not hide something serious', () => {
  const mild = Array.from({ length: 30 }, (_, n) =>
    finding('component-vulnerable', 'low', { subject: `plugin-${n}` }),
  );
  const report = sampleReport({ findings: [...mild, finding('certificate-invalid', 'high')] });
  expect(idsOfActions(report).flat()).toEqual([
    'certificate-invalid',
    ...Array(4).fill('component-vulnerable'),
  ]);
  expect(report.summary.more).toContain('26');
  expect(sampleReport(FORTY_FINDINGS).summary.actions.length).toBeLessThanOrEqual(10);
});

test('the detail is grouped, and says where a finding was seen and what was not read', () => {
  const ids = ['hsts-missing', 'spf-missing', 'debug-output', 'cloaking'];
  const report = siteCareReport(ids.map((id) => finding(id, 'high')));
  const [, ...parts] = reportText(report).split(/^== (.*) ==$/m);
  expect(parts.filter((_, n) => n % 2 === 0)).toEqual([
    'Is it up, and still yours?',
    'Software',
    'Domain and mail',
    'Browser protections',
    'Scope and limits',
  ]);
  const [site, software, domain, protections, scope] = parts.filter((_, n) => n % 2 === 1);
  const found = [protections, domain, software, site].map((text) =>
    text.match(/(?<=Seen: )[\w-]+/g),
  );
  expect(found).toEqual(ids.map((id) => [id]));
  expect(site).toMatch(/Seen on: the homepage, \/shop\/sourdough-loaf-0\/, .* 8 more/);
  expect(domain).toContain('1 June 2027');
  expect(scope).toMatch(
    /Pages: 3, because your robots.txt.*Script files: 14, because.*in part: 1/s,
  );
  expect(report.summary.caveats.join()).toContain('or not in full: 18');
});

test('no findings is no all-clear, and nothing is offered for sale', () => {
  const text = summaryOf(NO_FINDINGS);
  expect(text).toMatch(/^We found nothing to fix in what we could see/);
  expect(text).toMatch(/cannot tell whether a website has been hacked.*more plugins than we saw/s);
  expect(text).toContain('Plugins and themes were not checked for vulnerabilities');
  expect(text).not.toMatch(/What to fix first|to fix this|\bsafe\b/);
});

test.each([
  ['an obstacle', {}, { obstacle: { reason: 'page_error', detail: '500' } }],
  ['no page', {}, { result: { final_url: '' } }],
  [
    'a page that was not assessed',
    { read: [], findings: [finding('page-not-assessed', 'info')] },
    {},
  ],
])('with %s, the headline says that we could not tell', (_name, changes, sources) => {
  expect(summaryOf(changes, sources)).toMatch(/^We could not tell.*does not mean that it is safe/s);
});

test('a firewall is named, with the way to let the scanner in', () => {
  const obstacle = { reason: 'firewall_challenge', detail: 'Cloudflare' };
  expect(sampleReport({}, { obstacle }).summary.trouble).toMatch(
    /\(Cloudflare\).*get around that\. .*Cloudflare/,
  );
});

test('stale data, a cut page and a CDN are in the summary, and the feed has its credit', () => {
  const advisories = { asOf: '2026-06-01', stale: true, components: { ...FEED, stale: true } };
  const changes = { advisories, platform: { server: null, cdn: 'Fastly', wordpress: true } };
  const text = summaryOf(changes, { result: { page_cut: true } });
  expect(text).toMatch(
    /do not show their version.*1 June 2026.*31 December 2026.*first part.*Fastly/s,
  );
  expect(text).not.toContain('were not checked for vulnerabilities');
  expect(reportText(sampleReport(changes))).toContain(FEED.attribution);
});

test('the agency’s link is its page, or else its address, or else absent', () => {
  const ask = (agency) => sampleReport(FORTY_FINDINGS, { agency }).summary.ask?.url;
  expect(ask({ fix_url: 'https://agency.example.com/fix' })).toBe('https://agency.example.com/fix');
  expect(ask({})).toMatch(/^mailto:hello@agency\.example\.com\?subject=Please%20help/);
  expect(ask({ reply_to: undefined })).toBeUndefined();
});

test('every admitted request is listed, whatever the worker reports', () => {
  const listed = (result) =>
    sampleReport({}, { result }).requests.map(({ at, url, status }) => [
      at?.slice(11, 19),
      url && new URL(url).pathname,
      status,
    ]);
  const proof = ['09:29:00', '/.well-known/ct-scan-challenge.txt', null];
  expect(listed({})).toEqual([proof, ['09:30:00', '/robots.txt', 404], ['09:30:01', '/', 200]]);
  expect(listed({ requests: [] })).toEqual([
    proof,
    ['09:30:00', null, null],
    ['09:30:01', null, null],
  ]);
});

test('a site’s text stays text, and cannot make the report endless', () => {
  const report = sampleReport(HOSTILE);
  expect(reportHtml(report)).not.toMatch(/<script|<img src=x|javascript:/);
  expect(reportText(report)).not.toMatch(/^All clear|(?!\n)[\p{Cc}\p{Cf}]/mu);

  const long = finding('csp-unsafe', 'low', { evidence: 'x'.repeat(2048) });
  const { findings } = sampleReport({ findings: Array(500).fill(long) });
  expect(new Set(findings.map(({ evidence }) => evidence))).toEqual(
    new Set([`${'x'.repeat(80)}…`]),
  );
});
