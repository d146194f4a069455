import type { CheckResults, Finding } from '../assessment';
import { withTexts } from '../findings/evidence';
import { type CheckOutcome, clip, type Found } from './check';

// Within the contract's limit.
const MAX_TEXT_LENGTH = 2000;

/** Sorts outcomes into their lists. Whoever may have answered an unverified read, it passes nothing. */
export function resultsOf(
  outcomes: Iterable<[id: string, outcome: CheckOutcome | null]>,
  unverified = false,
): CheckResults {
  const results: CheckResults = { findings: [], passed: [], notChecked: [] };
  for (const [id, outcome] of outcomes) {
    if (outcome === null) continue;
    if (outcome === 'passed') {
      if (unverified) results.notChecked.push({ id, reason: 'unverified' });
      else results.passed.push(id);
    } else if ('reason' in outcome) results.notChecked.push({ id, reason: outcome.reason });
    else results.findings.push(...[outcome].flat().map((found) => findingOf(id, found)));
  }
  return results;
}

export function findingOf(id: string, found: Found): Finding {
  const evidence = withTexts(found.evidence, (text) => clip(text, MAX_TEXT_LENGTH));
  return { id, ...found, evidence };
}
