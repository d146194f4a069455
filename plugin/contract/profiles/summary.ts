import { hostOf } from '../../../core/target';
import type { Details } from './profile';

// A summary form is the text of a Target Summary before it is filled in, in one language. A line that
// starts with a case in brackets appears only in that case. Stored evidence depends on these rules.

const CASE = /^\[(\w+)\] /;
const VALUE = /\{(\w+)\}/g;

export function fillSummary(form: string, { target, name, email, twin, term }: Details): string {
  const cases = [twin ? 'twin' : 'alone', ...(term ? ['regular', term.frequency] : ['once'])];
  const values: Record<string, string> = {
    target,
    name,
    email,
    host: hostOf(target),
    twin: twin ?? '',
    ends_on: term?.endsOn ?? '',
  };
  return linesOf(form)
    .filter((line) => !CASE.test(line) || cases.includes(caseOf(line)))
    .map(
      (line) => `${line.replace(CASE, '').replace(VALUE, (_, key: string) => values[key] ?? '')}\n`,
    )
    .join('');
}

/** Why a translation does not state what the English form does, or null. No program can judge its words. */
export function summaryFormFault(form: string, english: string): string | null {
  const [lines, sources] = [linesOf(form), linesOf(english)];
  if (lines.length !== sources.length)
    return `it has ${lines.length} lines, and the English has ${sources.length}`;
  for (const [index, source] of sources.entries()) {
    const line = lines[index] ?? '';
    if (caseOf(line) !== caseOf(source))
      return `line ${index + 1} must start with ${CASE.exec(source)?.[0].trim() ?? 'no word in brackets'}`;
    if (fixedPartsOf(line) !== fixedPartsOf(source))
      return `line ${index + 1} must have these values and figures, and no others: ${fixedPartsOf(source) || 'none'}`;
  }
  return null;
}

function linesOf(form: string): string[] {
  return form.split('\n').filter((line) => line !== '');
}

function caseOf(line: string): string {
  return CASE.exec(line)?.[1] ?? '';
}

/** Its values, its figures and the profile's name. */
function fixedPartsOf(line: string): string {
  return (line.match(/\{[^}]*\}|[a-z][a-z\d-]*-v\d+|\d+/g) ?? []).sort().join(' ');
}
