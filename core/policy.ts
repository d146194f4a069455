import { type Finding, SEVERITIES, type Severity, worstFirst } from './assessment';
import type { CheckId } from './checks/registry';
import { checkOf } from './checks/registry';

// What an agency makes of each check. It is applied when a result is read, and changes no result.

export const RATINGS = ['off', ...SEVERITIES] as const;
export type Rating = (typeof RATINGS)[number];

export type ShippedReason = 'headers' | 'hardening' | 'version' | 'mail';

export interface Rule {
  rating: Rating;
  /** What the check rates worse than this is left as it is. */
  upTo?: Severity;
  /** The agency's own words, or the name of a phrase. */
  reason: { text: string } | { shipped: ShippedReason };
}

/** By check. */
export type Rules = ReadonlyMap<string, Rule>;

const optional = (shipped: ShippedReason): Rule => ({ rating: 'info', reason: { shipped } });

/** For a check that also has a dangerous form. */
const optionalIfLow = (shipped: ShippedReason): Rule => ({ ...optional(shipped), upTo: 'low' });

/** Hardening that ordinary hosting leaves out becomes a note. No check is off. */
export const SHIPPED_RULES: Rules = new Map<CheckId, Rule>([
  ['hsts-missing', optional('headers')],
  ['hsts-short', optional('headers')],
  ['csp-missing', optional('headers')],
  ['csp-unsafe', optional('headers')],
  ['framing-allowed', optional('headers')],
  ['nosniff-missing', optional('headers')],
  ['referrer-unsafe', optional('headers')],
  ['https-redirect-detour', optional('hardening')],
  ['cookie-not-secure', optionalIfLow('hardening')],
  ['cookie-samesite', optional('hardening')],
  ['sri-missing', optional('hardening')],
  ['version-disclosed', optional('version')],
  ['spf-missing', optionalIfLow('mail')],
  ['spf-open', optionalIfLow('mail')],
  ['dmarc-missing', optionalIfLow('mail')],
  ['dmarc-weak', optional('mail')],
]);

/** These say that a site is broken, was tampered with or was not read. It must never look well then. */
export function isLocked(id: string): boolean {
  const group = checkOf(id)?.group;
  return group === 'trouble' || group === 'coverage' || id === 'certificate-invalid';
}

/** The rule that changes this finding, if one does. None touches what the check rates critical. */
export function ruleFor(rules: Rules, finding: Pick<Finding, 'id' | 'severity'>): Rule | undefined {
  const rule = rules.get(finding.id);
  if (rule === undefined || rule.rating === finding.severity || isLocked(finding.id)) return;
  return worstFirst(finding, { severity: rule.upTo ?? 'high' }) < 0 ? undefined : rule;
}
