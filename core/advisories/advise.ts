import { type AdvisedAssessment, type Assessment, isOwnPage, worstFirst } from '../assessment';
import { type CheckOutcome, NOT_ASSESSED } from '../checks/check';
import { EVERY_CHECK } from '../checks/registry';
import { resultsOf } from '../checks/results';
import { BUNDLED_ADVISORIES } from './bundled';
import { type AdvisoryData, datesOf } from './data';
import { clearedOf, uncoveredOf } from './item-checks';

export type { AdvisoryData };

/**
 * Adds the advisory checks, in place of any earlier result of theirs. Findings come worst first.
 * The bundled data stands in for any list that is not given.
 */
export function advise(
  assessment: Assessment,
  lists: Partial<AdvisoryData>,
  asOf: Date,
): AdvisedAssessment {
  const data = { ...BUNDLED_ADVISORIES, ...lists };
  const outcomes = new Map<string, CheckOutcome | null>();
  for (const [id, check] of EVERY_CHECK) {
    if (check.needs !== 'advisories') continue;
    const outcome = check.run(assessment, data, asOf);
    // The PHP behind an error page or a challenge may be a firewall's or a host's, not the site's.
    outcomes.set(id, isOwnPage(assessment) ? outcome : outcome && NOT_ASSESSED);
  }
  const { findings, passed, notChecked } = resultsOf(outcomes, assessment.unverified);
  const isOther = ({ id }: { id: string }): boolean => !outcomes.has(id);
  return {
    ...assessment,
    findings: [...findings, ...assessment.findings.filter(isOther)].sort(worstFirst),
    passed: [...assessment.passed.filter((id) => !outcomes.has(id)), ...passed],
    notChecked: [...assessment.notChecked.filter(isOther), ...notChecked],
    advisories: datesOf(data, asOf, assessment.software),
    cleared: clearedOf(assessment.software, data, asOf),
    uncovered: isOwnPage(assessment) ? uncoveredOf(assessment.software, data, asOf) : [],
  };
}
