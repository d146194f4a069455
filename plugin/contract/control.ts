import { registeredDomain } from '../../core/target';

/** The basic protocol knows only these. */
export const BASIC_METHODS = ['dns_txt', 'https_file'] as const;
export const CONTROL_METHODS = [...BASIC_METHODS, 'meta_tag'] as const;
export type ControlMethod = (typeof CONTROL_METHODS)[number];

export const CONTROL = {
  recordLabel: '_ct-scan-challenge',
  recordPrefix: 'ct-scan-verify=',
  filePath: '/.well-known/ct-scan-challenge.txt',
  tagName: 'ct-scan-verify',
  maxChecks: 3,
  /** In one look for the tag: robots.txt, the homepage, and their redirects. */
  tagRequests: 6,
  spacingMs: 60_000,
  timeoutMs: 10_000,
  maxObservations: 8,
  maxObservedBytes: 4096,
} as const;

const MAX_LABEL_LENGTH = 63;

export function challengeRecordName(host: string): string {
  return `${CONTROL.recordLabel}.${host}`;
}

/**
 * A name for the record that cannot harm the host. Where a subdomain exists only through a wildcard,
 * any record below it ends that (RFC 4592, 2.2.2). So this one is a single label under the domain.
 */
export function safeRecordName(host: string): string {
  const domain = registeredDomain(host);
  if (domain === host) return challengeRecordName(host);
  const subdomain = host.slice(0, -domain.length - 1).replaceAll('.', '-');
  // DNS panels refuse a label that ends in a hyphen, as a cut one may.
  const label = `${CONTROL.recordLabel}-${subdomain}`.slice(0, MAX_LABEL_LENGTH).replace(/-+$/, '');
  return `${label}.${domain}`;
}

/** Every name at which a record proves the host. */
export function recordNames(host: string): string[] {
  return [...new Set([challengeRecordName(host), safeRecordName(host)])];
}

/** Whether a look by this method is a request to the site. It then proves only the host that answers. */
export function asksTheSite(method: unknown): boolean {
  return method === 'https_file' || method === 'meta_tag';
}

/** The address that such a look asks for. Null for the tag, where the site's redirects decide. */
export function proofUrl(method: unknown, host: string): string | null {
  return method === 'meta_tag' ? null : challengeFileUrl(host);
}

export function challengeFileUrl(host: string): string {
  return `https://${host}${CONTROL.filePath}`;
}
