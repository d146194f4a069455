import type { Profile } from './profile';

/** Reads robots.txt and the page that was typed, on that host alone, for the PHP version in its headers. */
export const R2_HEADER_V1: Profile = {
  scan: 'header',
  reach: null,
  maxRequests: 20,
  spacingMs: 1000,
  requestTimeoutMs: 10_000,
  authorizationDays: 60,
  coversTwin: false,
  proofs: ['dns_txt', 'https_file'],
  looksUnasked: false,
  looksForStaff: false,
  keepsReview: false,
  allowsTries: false,
  allowsSeries: false,
  allowsSummaries: false,
  furtherChecksADay: 0,
  controlWaivable: true,
  termsVersion: '2027-01-01-r1',
  summaryForm: `Website (scan scope): {target}
Client contact: {name}
Client email: {email}
Profile: r2-header-v1
Limits: this website only (HTTP 80 / HTTPS 443); at most 20 requests, one at a time, at most one per second, 10 seconds each
Authorization: expires 60 days after acceptance (never after the published window end), or when the request closes
`,
};
