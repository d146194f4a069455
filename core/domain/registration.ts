import type { CheckOutcome } from '../checks/check';
import type { ObservedDomain } from './observed';

const DAY_MS = 86_400_000;
export const NOTICE_DAYS = 30;
const URGENT_DAYS = 14;

export function checkRegistration(
  { name, registration }: ObservedDomain,
  asOf: Date,
): CheckOutcome {
  if ('unknown' in registration) return { reason: registration.unknown };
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
