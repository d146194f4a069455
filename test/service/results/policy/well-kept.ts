import { BUNDLED_ADVISORIES } from '../../../../core/advisories/bundled';
import { assess } from '../../../../core/checks/assess';
import { DAY } from '../../../../runtime/time';
import { answersFor } from '../../../core/domain/given';
import { hopOf, movedTo, pageOf } from '../../../core/pages';

const WORDPRESS = BUNDLED_ADVISORIES.wordpress.latest;
const PHP = BUNDLED_ADVISORIES.phpReleases.branches['8.5'].latest;

/** Nobody has added a header. The mail records are what a host or a mail provider sets up. */
export const HOSTINGS = {
  'shared hosting with Apache': {
    headers: { Server: 'Apache/2.4.62 (Debian)', 'X-Powered-By': `PHP/${PHP}` },
    spf: 'v=spf1 a mx ~all',
    dmarc: 'v=DMARC1; p=none',
  },
  'shared hosting with LiteSpeed': {
    headers: {
      Server: 'LiteSpeed',
      'Content-Security-Policy': 'upgrade-insecure-requests',
      'Referrer-Policy': 'no-referrer-when-downgrade',
      'Set-Cookie': 'pll_language=en; path=/',
    },
    spf: 'v=spf1 mx ?all',
    dmarc: 'v=DMARC1; p=quarantine; pct=50',
  },
  'a CDN': {
    headers: {
      Server: 'cloudflare',
      'CF-RAY': '8f1c2a9b3d4e5f60-FRA',
      'Strict-Transport-Security': 'max-age=300',
      'Set-Cookie': '__cf_bm=abc; path=/; HttpOnly; Secure; SameSite=None',
    },
    spf: 'v=spf1 mx -all',
    dmarc: 'v=DMARC1; p=none; rua=mailto:dmarc@example.com',
  },
};

/** Current WordPress on HTTPS with a redirect, as the checks judge it under this profile. */
export function wellKept(hosting, profile: string, now: Date) {
  const url = 'https://example.com/';
  const head = `<title>Bakery</title><meta name="generator" content="WordPress ${WORDPRESS}">
    <link rel="stylesheet" href="/wp-includes/css/dist/block-library/style.min.css?ver=${WORDPRESS}">
    <script src="/wp-includes/js/jquery/jquery.min.js?ver=3.7.1"></script>
    <script src="https://www.googletagmanager.com/gtag/js?id=G-1" async></script>
    <script src="https://cdnjs.cloudflare.com/ajax/libs/Swiper/11.0.5/swiper-bundle.min.js"></script>`;
  const body = '<h1>Bread</h1><p>Fresh every day.</p><a href="/about/">About us</a>';
  const served = { head, body, headers: hosting.headers };
  const day = (days: number) => new Date(now.getTime() + days * DAY).toISOString();
  const tls = {
    ...{ protocol: 'TLSv1.3', fault: null, validFrom: day(-30), validTo: day(60) },
    ...{ issuer: "Let's Encrypt", names: ['example.com', 'www.example.com'] },
  };
  const page = pageOf({ url, ...served });
  const hops = [
    hopOf(url, served, { tls }),
    hopOf('http://example.com/', movedTo(url), { purpose: 'plain_http' }),
  ];
  if (profile === 'passive-site-v1') return assess({ page, hops }, now);

  const visit = (to: string) => ({
    ...{ url: to, page: pageOf({ url: to, ...served }), redirects: [], stop: null },
    ...{ hops: [hopOf(to, served, { tls })], foundOn: url },
  });
  const forward = hopOf('https://www.example.com/', movedTo(url), { tls });
  const zone = {
    'NS example.com': ['ns1.example.net', 'ns2.example.net'],
    'MX example.com': ['mx.example.com'],
    'A example.com': ['93.184.216.34'],
    'A mx.example.com': ['93.184.216.25'],
    'TXT example.com': [hosting.spf],
    'TXT _dmarc.example.com': [hosting.dmarc],
  };
  const domain = {
    name: 'example.com',
    isPlatform: false,
    answers: answersFor('example.com', tls.names, (question) => zone[question] ?? []),
    registration: { expiresAt: day(200), isLapsed: false },
  };
  const beyond = {
    ...{ firstLook: null, sitemaps: [], scripts: [], files: [], unread: [] },
    twin: { url: forward.url, page, redirects: [forward.answer], stop: null, hops: [forward] },
    fromSearch: visit(url),
    pages: [visit(`${url}about/`)],
  };
  return assess({ page, hops, domain, beyond }, now);
}
