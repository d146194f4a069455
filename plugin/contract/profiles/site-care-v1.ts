import type { Profile } from './profile';

/** Reads a sample of the whole site, and its domain's public records. */
export const SITE_CARE_V1: Profile = {
  scan: 'site',
  reach: { pages: 12, secondLookMs: 60_000 },
  maxRequests: 60,
  lookups: { dnsQuestions: 60, registryRequests: 4 },
  spacingMs: 1000,
  requestTimeoutMs: 10_000,
  authorizationDays: 60,
  coversTwin: true,
  proofs: ['dns_txt', 'https_file', 'meta_tag'],
  looksUnasked: true,
  looksForStaff: true,
  keepsReview: true,
  allowsTries: true,
  allowsSeries: true,
  allowsSummaries: true,
  furtherChecksADay: 3,
  controlWaivable: false,
  termsVersion: '2027-01-02-r1',
  summaryForm: `Website (scan scope): {target}
Client contact: {name}
Client email: {email}
Profile: site-care-v1
[alone] Hosts: {host}
[twin] Hosts: {host} and {twin}
Reads: robots.txt, the sitemap, the homepage (also as a phone from a search engine) and up to 12 more pages, their scripts, the version files of plugins and themes, and the domain’s DNS and registry records
[once] Limits: at most 60 requests to these hosts (HTTP 80 / HTTPS 443), one at a time, at most one per second, 10 seconds each; at most 60 DNS questions and 4 registry requests
[once] Proof of control: a DNS record, a file or a meta tag (at most 6 requests to find it), or our review of your authority
[once] Further tries: at most two, only if we are turned away and you ask
[once] Authorization: expires 60 days after acceptance (never after the published window end), or when the request closes
[regular] Limits of each check: at most 60 requests to these hosts (HTTP 80 / HTTPS 443), one at a time, at most one per second, 10 seconds each; at most 60 DNS questions and 4 registry requests
[daily] Standing authorization: one check a day, and up to three further checks a day when our staff ask
[weekly] Standing authorization: one check a week, and up to three further checks a day when our staff ask
[monthly] Standing authorization: one check every 30 days, and up to three further checks a day when our staff ask
[regular] Proof of control: a DNS record, a file or a meta tag (at most 6 requests to find it), or our review of your authority; needed within 60 days after acceptance, and before each check
[regular] Further tries: of the first check only, at most two, only if we are turned away and you ask
[regular] Authorization: ends with {ends_on} (UTC; never after the published window end), or when you stop it; it never renews by itself
`,
};
