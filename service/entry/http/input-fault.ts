import type { z } from 'zod';
import { type Phrased, phrased } from '../../platform/language/phrased';

/** What a person can get wrong in a field is said in their language. The rest is for a program's author. */
export function inputFault(field: string | undefined, { issues: [issue] }: z.ZodError): Phrased {
  const expected = (issue && expectedBy(issue)) ?? (() => issue?.message ?? '');
  return field === undefined ? expected : phrased('refusal.field', { field, expected });
}

function expectedBy(issue: z.core.$ZodIssue): Phrased | undefined {
  if (issue.code === 'too_big' && issue.inclusive !== false) {
    const most = Number(issue.maximum);
    if (issue.origin === 'string') return phrased('refusal.field_too_long', { most });
    if (issue.origin === 'number') return phrased('refusal.field_too_high', { most });
  }
  if (issue.code === 'too_small' && issue.inclusive !== false) {
    const least = Number(issue.minimum);
    if (issue.origin === 'string') return phrased('refusal.field_too_short', { least });
    if (issue.origin === 'number') return phrased('refusal.field_too_low', { least });
  }
  if (issue.code === 'invalid_type' && issue.expected === 'int')
    return phrased('refusal.field_whole');
  if (issue.code !== 'invalid_format') return undefined;
  if (issue.format === 'email') return phrased('refusal.field_email');
  if (issue.format === 'url') return phrased('refusal.field_url');
  return issue.format === 'date' ? phrased('refusal.field_date') : undefined;
}
