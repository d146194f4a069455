import { getDomain } from 'tldts';
import type { CheckOutcome, Found } from '../checks/check';
import { DAY_MS } from '../day';
import type { ObservedDomain } from './observed';

export const DOMAIN_EXPIRING = 'domain-expiring';

export const NOTICE_DAYS = 30;
const URGENT_DAYS = 14;

export function checkRegistration(
  { name, registration, answers }: ObservedDomain,
  asOf: Date,
): Exclude<CheckOutcome, Found[]> {
  if ('unknown' in registration) {
    // The registry of .com has no entry for a name under uk.com, registered or not.
    const isUnlisted = registration.unknown === 'not_in_registry' && getDomain(name) === name;
    return isUnlisted && answers[`NS ${name}`]?.length === 0
      ? { severity: 'critical', evidence: { code: 'domain_unregistered', domain: name } }
      : { reason: registration.unknown };
  }
  const { expiresAt, isLapsed } = registration;
  if (isLapsed) return { severity: 'critical', evidence: { code: 'domain_lapsed', domain: name } };
  if (expiresAt === null) return { reason: 'registry_gives_no_end' };
  const daysLeft = (Date.parse(expiresAt) - asOf.getTime()) / DAY_MS;
  if (daysLeft > NOTICE_DAYS) return 'passed';
  const seen = { domain: name, end: expiresAt.slice(0, 10) };
  if (daysLeft <= 0) return { severity: 'critical', evidence: { code: 'domain_ended', ...seen } };
  return {
    severity: daysLeft <= URGENT_DAYS ? 'high' : 'medium',
    evidence: { code: 'domain_ends', ...seen },
  };
}

/** For a run that reads nothing of its site, where a registration that has ended may be the cause. */
export function findingsOfRegistration(
  domain: ObservedDomain,
  asOf: Date,
): (Found & { id: typeof DOMAIN_EXPIRING })[] {
  const outcome = checkRegistration(domain, asOf);
  return outcome !== 'passed' && 'evidence' in outcome ? [{ id: DOMAIN_EXPIRING, ...outcome }] : [];
}
