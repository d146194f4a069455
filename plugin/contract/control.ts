import { registeredDomain } from '../../core/target';

export const CONTROL_METHODS = ['dns_txt', 'https_file'] as const;
export type ControlMethod = (typeof CONTROL_METHODS)[number];

export const CONTROL = {
  recordLabel: '_ct-scan-challenge',
  recordPrefix: 'ct-scan-verify=',
  filePath: '/.well-known/ct-scan-challenge.txt',
  maxChecks: 3,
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
  return `${`${CONTROL.recordLabel}-${subdomain}`.slice(0, MAX_LABEL_LENGTH)}.${domain}`;
}

/** Every name at which a record proves the host. */
export function recordNames(host: string): string[] {
  return [...new Set([challengeRecordName(host), safeRecordName(host)])];
}

export function challengeFileUrl(host: string): string {
  return `https://${host}${CONTROL.filePath}`;
}
