import type { Rating } from '../../../core/policy';
import { instant, integer, text } from './columns';
import { type RowOf, table } from './table';

/** A check's latest row is its rule. Without one, the shipped policy applies. */
export const policyChanges = table(
  'policy_changes',
  {
    /** One more than the last, so that two changes cannot both follow the same one. */
    revision: integer.key,
    check_id: text,
    /** `own`: as the check rates it. `shipped`: as if nobody had changed it. */
    rating: text.of<Rating | 'own' | 'shipped'>(),
    reason: text,
    changed_by: text,
    changed_at: instant,
  },
  {
    title: 'Changes to the policy',
    kind: 'staff',
    holds: 'Which member of staff turned a check off or rated it anew, when and why.',
    kept: 'As long as the installation.',
    unreachable: 'It is about staff, who are known by name, and about no website.',
  },
);
export type PolicyChangeRow = RowOf<typeof policyChanges>;
