import type { Severity } from '../../../core/assessment';
import { explainNotChecked } from '../../../core/checks/explain';
import { checkOf } from '../../../core/checks/registry';
import type { Rule, Rules } from '../../../core/policy';
import type { Say } from '../../platform/language/wording';
import type { ReportDocument } from '../../platform/tables/report-document';
import { sayReason } from './current';

// What a reader is told of the policy.

/** Why a check is listed as not checked. */
export const TURNED_OFF = 'policy_off';

/** `own` is the check's own severity. Null for a rule that turns the check off. */
export function sayRated(say: Say, rule: Rule, own: Severity): string | null {
  if (rule.rating === 'off') return null;
  return say('policy.rated', {
    rating: say(`report.severity_${rule.rating}`),
    own: say(`report.severity_${own}`),
    reason: sayReason(say, rule),
  });
}

/** Each check that is off, with the reason. One that still has a critical finding among `shown` is not. */
export function checksOff(
  say: Say,
  rules: Rules,
  shown: readonly { id: string }[] = [],
): ReportDocument['notChecked'] {
  return [...rules]
    .filter(([id, { rating }]) => rating === 'off' && !shown.some((each) => each.id === id))
    .map(([id, rule]) => ({
      id,
      reason: TURNED_OFF,
      check: explainNotChecked({ id, reason: TURNED_OFF }, say).check,
      why: say('policy.off', { reason: sayReason(say, rule) }),
      section: checkOf(id)?.section ?? 'site',
    }));
}
