import { advise } from './advisories/advise';
import { BUNDLED_ADVISORIES } from './advisories/bundled';
import { type AdvisedAssessment, named, type WordedFinding } from './assessment';
import type { Page } from './observation';
import { assess } from './checks/assess';
import { worded } from './checks/explain';

export interface Analysis extends Omit<AdvisedAssessment, 'findings' | 'cleared'> {
  findings: WordedFinding[];
}

/** Assesses one response that was already fetched, against the advisories in this release. */
export function analyze(page: Page, options: { asOf?: Date } = {}): Analysis {
  const { asOf = new Date() } = options;
  if (Number.isNaN(asOf.getTime())) throw new RangeError('asOf is not a valid date');
  const advised = advise(assess({ page }, asOf), BUNDLED_ADVISORIES, asOf);
  // It serves only to compare one check with the next.
  delete advised.cleared;
  return {
    ...advised,
    software: advised.software.map(named),
    findings: advised.findings.map((finding) => worded(finding)),
  };
}
