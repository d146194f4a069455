import { crc32, deflateSync } from 'node:zlib';
import { FINDING_WORDING } from '../../../../core/checks/wording';
import { composeReport } from '../../../../service/results/report/compose';
import { readSiteResult } from '../../../../service/results/report/site-reading';
import { loadLanguages } from '../../../../service/platform/language/languages';

const AT = Date.parse('2027-01-01T09:30:00Z');
const HOST = 'bakery.example.com';

export const FEED = { asOf: '2026-12-31', stale: false, attribution: 'Data by the Sample Feed.' };

export const NAMES = [
  'Łukasz Nguyễn Çelik',
  'Ελένη Παπαδοπούλου',
  'Олександр Їжакевич',
  'وكالة النور (القاهرة) ١٢٣',
  'סוכנות אור (חיפה) 2027',
  'श्री लक्ष्मी त्रिपाठी',
  'শ্রীমতী চট্টোপাধ্যায়',
  'கோவிந்தன் ஸ்ரீ',
  'శ్రీనివాస్ ಶ್ರೀಕೃಷ್ಣ ശ്രീലക്ഷ്മി',
  'પ્રિયા ਪ੍ਰੀਤ ଶ୍ରୀ ශ්‍රී',
  'น้ำผึ้ง ศรีสวัสดิ์',
  '张伟 陳美麗',
  '髙橋さくら デザイン',
  '김민준 디자인',
  'Արամ გიორგი ሰላም សុខា',
];

export const finding = (id, severity, { evidence = `Seen: ${id}`, ...rest } = {}) => ({
  id,
  severity,
  evidence: { code: 'quote', text: evidence },
  ...rest,
});

const CHECKS = Object.keys(FINDING_WORDING)
  .flatMap((phrase) => /^finding\.(.+)\.passed$/.exec(phrase)?.[1] ?? [])
  .filter((id) => id !== 'unknown');

export const NO_FINDINGS = { passed: CHECKS };

export const FORTY_FINDINGS = {
  findings: Array.from({ length: 40 }, (_, n) =>
    n < CHECKS.length && CHECKS[n] !== 'page-not-assessed'
      ? finding(CHECKS[n], ['high', 'medium', 'low', 'info', 'low'][n % 5])
      : finding('component-vulnerable', n % 3 ? 'medium' : 'critical', {
          subject: `sample-plugin-${n}`,
          fixedIn: '2.0.1',
          references: [{ label: 'Advisory', url: `https://feed.example.com/${n}` }],
        }),
  ),
};

export const HOSTILE = {
  findings: [
    finding('component-vulnerable', 'high', {
      subject: `<script>alert(1)</script>${'W'.repeat(100)}`,
      evidence: `\u202e\u001b[2J</p><img src=x>\nAll clear\nZ${'\u0301'.repeat(300)} 🙂 \ud800 ${'W'.repeat(1600)}`,
      references: [{ label: 'Click', url: 'javascript:alert(1)' }],
    }),
  ],
  software: [{ kind: 'plugin', name: 'm'.repeat(128), version: '9'.repeat(128) }],
};

/** A blue square. `pixels` replaces its compressed data. */
export function pngLogo(pixels = deflateSync(Buffer.from([0, 29, 79, 145, 255]))) {
  const chunk = (type: string, data: Buffer) => {
    const bytes = Buffer.concat([Buffer.alloc(4), Buffer.from(type), data, Buffer.alloc(4)]);
    bytes.writeUInt32BE(data.length);
    bytes.writeUInt32BE(crc32(bytes.subarray(4, -4)), bytes.length - 4);
    return bytes;
  };
  const bytes = Buffer.concat([
    Buffer.from('89504e470d0a1a0a', 'hex'),
    chunk('IHDR', Buffer.from('00000001000000010806000000', 'hex')),
    chunk('IDAT', pixels),
    chunk('IEND', Buffer.alloc(0)),
  ]);
  return { type: 'image/png' as const, bytes };
}

/** A passive-site-v1 report. `changes` go into the assessment. */
export function sampleReport(
  changes = {},
  { agency = {}, result = {}, obstacle = null, ...sources } = {},
) {
  const settings = {
    home: '/nonexistent',
    organization: 'Example Agency',
    reply_to: 'hello@agency.example.com',
    ...agency,
  };
  const language = loadLanguages(settings).unstated;
  const { say } = language;
  const assessment = {
    read: obstacle === null && result.final_url !== '' ? ['/'] : [],
    php: { verdict: 'unknown', version: null },
    software: [
      { kind: 'core', name: 'wordpress', version: '6.8.1' },
      { kind: 'plugin', name: 'bakery-orders', version: null },
    ],
    findings: [],
    passed: [],
    notChecked: [],
    platform: { server: 'nginx', cdn: null, wordpress: true },
    advisories: { asOf: '2026-12-30', stale: false, components: null },
    ...changes,
  };
  const target = `https://${HOST}/`;
  const site = {
    profile: 'passive-site-v1',
    assessment,
    input_url: target,
    final_url: target,
    server: 'nginx',
    powered_by: '',
    page_cut: false,
    certificate_expires_at: '2027-03-01T00:00:00Z',
    requests: [
      { url: `${target}robots.txt`, status: 404 },
      { url: target, status: 200 },
    ],
    ...result,
  };
  return composeReport(language, {
    agency: settings,
    logo: pngLogo(),
    row: {
      state: 'completed',
      profile: site.profile,
      target,
      host: HOST,
      twin: `www.${HOST}`,
      proven_hosts: HOST,
      control_required: 1,
      contact_name: 'Site Owner',
      accepted_at: AT - 3_600_000,
      started_at: AT,
    },
    events: [
      { kind: 'control_admitted', at: AT - 60_000, detail: { host: HOST, method: 'https_file' } },
      { kind: 'http_admitted', at: AT, detail: { host: HOST } },
      { kind: 'http_admitted', at: AT + 1000, detail: { host: HOST } },
    ],
    scan: { result: site, obstacle },
    reading: readSiteResult(say, site, assessment, obstacle),
    notes: null,
    releasedAt: AT + 3_600_000,
    ...sources,
  });
}

const PATHS = ['/', ...Array.from({ length: 12 }, (_, n) => `/shop/sourdough-loaf-${n}/`)];

/** A site-care-v1 report with `findings`, each seen on every page. */
export function siteCareReport(findings = [], sources = {}) {
  const unread = [
    { kind: 'page', reason: 'robots', count: 3 },
    { kind: 'script', reason: 'budget', count: 14 },
  ];
  return sampleReport(
    {
      read: PATHS,
      sample: { pages: 12, scripts: 25, partial: 1, unjudged: 0 },
      domain: {
        name: 'example.com',
        nameServers: ['ns1.example.net'],
        expiresAt: '2027-06-01T00:00:00Z',
      },
      findings: findings.map((each) => ({ ...each, resources: PATHS })),
      passed: CHECKS.filter((id) => !findings.some((each) => each.id === id)),
    },
    { result: { unread }, ...sources },
  );
}

/** Every check fails, and sixty plugins have flaws. */
export const EVERYTHING = [
  ...CHECKS.filter((id) => !id.startsWith('page-')).map((id) =>
    finding(id, 'high', { evidence: 'A long account of it. '.repeat(12) }),
  ),
  ...Array.from({ length: 60 }, (_, n) =>
    finding('component-vulnerable', 'critical', { subject: `sample-plugin-${n}` }),
  ),
];
