import type { Knex } from 'knex';
import { type Rule, type Rules, SHIPPED_RULES } from '../../../core/policy';
import type { Say } from '../../platform/language/wording';
import { type PolicyChangeRow, policyChanges } from '../../platform/tables/policy';

export interface Policy {
  /** 0 until somebody changes it. */
  revision: number;
  rules: Rules;
  /** The latest of each check that has one. */
  changes: Map<string, PolicyChangeRow>;
}

/** Read afresh each time, so every node follows a change at once. */
export async function currentPolicy(db: Knex): Promise<Policy> {
  const newest = policyChanges(db).groupBy('check_id').max('revision');
  const rows = await policyChanges(db).whereIn('revision', newest);
  const rules = new Map(SHIPPED_RULES);
  for (const { check_id, rating, reason } of rows) {
    if (rating === 'own') rules.delete(check_id);
    else if (rating !== 'shipped') rules.set(check_id, { rating, reason: { text: reason } });
  }
  return {
    revision: Math.max(0, ...rows.map(({ revision }) => revision)),
    rules,
    changes: new Map(rows.map((row) => [row.check_id, row])),
  };
}

export function sayReason(say: Say, { reason }: Rule): string {
  return 'text' in reason ? reason.text : say(`policy.reason_${reason.shipped}`);
}
