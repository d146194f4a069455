import type { AdvisedAssessment } from '../../../core/assessment';
import { explainNotChecked } from '../../../core/checks/explain';
import { groupBy } from '../../../runtime/lists';
import { foreignText } from '../../platform/language/blocks';
import type { Say } from '../../platform/language/wording';
import type { ReportDocument } from '../../platform/tables/report-document';

/** What could not be checked, and why. Software is named, also where other software has a finding. */
export function sayNotChecked(
  say: Say,
  { notChecked, uncovered = [] }: AdvisedAssessment,
): ReportDocument['notChecked'] {
  const groups = [...groupBy(uncovered, ({ id, reason }) => `${id} ${reason}`).values()];
  const named = groups.flatMap(([first, ...rest]) => {
    if (first === undefined) return [];
    const names = [...new Set([first, ...rest].map(({ name }) => foreignText(name)))];
    return { id: first.id, reason: first.reason, names };
  });
  const others = notChecked
    .filter(({ id, reason }) => !named.some((each) => each.id === id && each.reason === reason))
    .map((entry) => ({ ...entry, names: [] }));
  return [...others, ...named].map(({ names, ...entry }) => {
    const { check, reason: why } = explainNotChecked(entry, say);
    return { ...entry, check: names.length > 0 ? say('report.flaws_in', { names }) : check, why };
  });
}
