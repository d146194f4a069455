import { createHash } from 'node:crypto';
import type { Finding } from '../assessment';
import { checkOf } from '../checks/registry';
import { fixedForm } from './first-format';

/** What a finding says, in a form that stays the same until there is news. Order is no news. */
export function fingerprintOf(finding: Finding): string {
  const { id, subject, severity, references = [] } = finding;
  const text = fixedForm(finding.evidence);
  const words = (checkOf(id)?.steady?.(text) ?? text)
    .split(/\s+/)
    .map((word) => word.replace(/[,;.]$/, ''));
  const sources = references.map(({ label }) => label);
  return JSON.stringify([id, subject, severity, words.sort(), sources.sort()]);
}

/** As a dismissal keeps it. */
export function gistOf(finding: Finding): string {
  return createHash('sha256').update(fingerprintOf(finding)).digest('hex');
}
