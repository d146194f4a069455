import type { Profile } from './profile';

/** Reads robots.txt, the homepage with its forwards, and makes one plain HTTP request where HTTPS works. */
export const PASSIVE_SITE_V1: Profile = {
  scan: 'site',
  reach: null,
  maxRequests: 20,
  spacingMs: 1000,
  requestTimeoutMs: 10_000,
  authorizationDays: 60,
  coversTwin: true,
  proofs: ['dns_txt', 'https_file'],
  looksUnasked: true,
  looksForStaff: false,
  keepsReview: false,
  allowsTries: true,
  allowsSeries: true,
  allowsSummaries: false,
  furtherChecksADay: 0,
  controlWaivable: false,
  termsVersion: '2027-01-01-r3',
  summaryForm: `Website (scan scope): {target}
Client contact: {name}
Client email: {email}
Profile: passive-site-v1
[alone] Hosts: {host}
[twin] Hosts: {host} and {twin}
[once] Limits: these hosts only (HTTP 80 / HTTPS 443); robots.txt, the homepage and one plain HTTP request; at most 20 requests, one at a time, at most one per second, 10 seconds each
[once] Proof of control: we look for the DNS record by ourselves for seven days, and for the file only when you ask
[once] Further tries: at most two, within the same limits, only if we are turned away and you ask
[once] Authorization: expires 60 days after acceptance (never after the published window end), or when the request closes
[daily] Standing authorization: one check a day; scheduled checks are at least 20 hours apart
[weekly] Standing authorization: one check a week; scheduled checks are at least 20 hours apart
[monthly] Standing authorization: one check every 30 days; scheduled checks are at least 20 hours apart
[regular] Limits of each check: these hosts only (HTTP 80 / HTTPS 443); robots.txt, the homepage and one plain HTTP request; at most 20 requests, one at a time, at most one per second, 10 seconds each
[regular] Proof of control: at first we look for the DNS record by ourselves for seven days, and for the file only when you ask; before each scheduled check we look for your proof again, and make no check without it, unless our review of your authority is still valid
[regular] Further tries: of the first check only, at most two, within the same limits, only if we are turned away and you ask
[regular] Authorization: ends with {ends_on} (UTC; never after the published window end), or when you stop it; it lapses unless control is proven within 60 days after acceptance; it never renews by itself
`,
};
