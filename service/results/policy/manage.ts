import { explainNotChecked } from '../../../core/checks/explain';
import { checkOf, EVERY_CHECK } from '../../../core/checks/registry';
import { isLocked, SHIPPED_RULES } from '../../../core/policy';
import type { AdminAnswer, AdminInput } from '../../../plugin/contract/admin-routes';
import { POLICY_LIMITS, type PolicyEntry } from '../../../plugin/contract/policy';
import { isoTime } from '../../../runtime/time';
import type { Context } from '../../platform/context';
import { transact } from '../../platform/context/transaction';
import { isDuplicateKey } from '../../platform/db/faults';
import { journalNow } from '../../platform/journal/record';
import { ActionRefusal } from '../../platform/refusal';
import { policyChanges } from '../../platform/tables/policy';
import { currentPolicy, sayReason } from './current';
import { TURNED_OFF } from './telling';
import { phrased } from '../../platform/language/phrased';

const HISTORY_ROWS = 100;
const TRIES = 5;

type Change = AdminInput<'changePolicy'>;

export async function showPolicy({ db, languages }: Context): Promise<AdminAnswer<'showPolicy'>> {
  const { say } = languages.operator;
  const { revision, rules, changes } = await currentPolicy(db);
  const history = await policyChanges(db)
    .where('revision', '<=', revision)
    .orderBy('revision', 'desc')
    .limit(HISTORY_ROWS);
  return {
    revision,
    checks: EVERY_CHECK.map(([id, { section }]): PolicyEntry => {
      const [rule, change] = [rules.get(id), changes.get(id)];
      return {
        id,
        name: explainNotChecked({ id, reason: TURNED_OFF }, say).check,
        section,
        locked: isLocked(id),
        rating: rule?.rating ?? null,
        up_to: rule?.upTo ?? null,
        reason: rule ? sayReason(say, rule) : null,
        shipped: SHIPPED_RULES.get(id)?.rating ?? null,
        changed:
          change && change.rating !== 'shipped'
            ? { by: change.changed_by, at: isoTime(change.changed_at) }
            : null,
      };
    }),
    history: history.map(({ check_id, rating, reason, changed_by, changed_at }) => ({
      check: check_id,
      rating,
      reason,
      by: changed_by,
      at: isoTime(changed_at),
    })),
  };
}

/** All or nothing. Sites' entries follow at their next `catchUp`. */
export async function changePolicy(ctx: Context, change: Change, by: string): Promise<void> {
  const ids = [...new Set(change.checks.map(changeableCheck))];
  const checked = { ...change, checks: ids, reason: checkedReason(change) };
  for (let left = TRIES; ; left -= 1) {
    try {
      await append(ctx, checked, by);
      return;
    } catch (error) {
      // Another change took this revision, and may have been to other checks.
      if (!isDuplicateKey(error) || left === 1) throw error;
    }
  }
}

function append(ctx: Context, change: Change & { reason: string }, by: string): Promise<void> {
  const { checks, reason, revision: seen = Infinity } = change;
  return transact(ctx, async (tx) => {
    const { db } = tx;
    const { revision, changes } = await currentPolicy(db);
    const changed_at = await ctx.clock.shared(db);
    const rows = checks.flatMap((check_id) => {
      const rating =
        change.rating === 'own' && !SHIPPED_RULES.has(check_id) ? 'shipped' : change.rating;
      const last = changes.get(check_id);
      if (rating === (last?.rating ?? 'shipped') && reason === (last?.reason ?? '')) return [];
      if (last && last.revision > seen) {
        throw new ActionRefusal(
          'stale',
          phrased('refusal.changed_policy_after', { changed_by: last.changed_by, check_id }),
        );
      }
      return { check_id, rating, reason, changed_by: by, changed_at };
    });
    if (rows.length === 0) return;
    await policyChanges(db).insert(rows.map((row, n) => ({ ...row, revision: revision + n + 1 })));
    await journalNow(tx, 'made', null, { what: 'policy' });
  });
}

/** As it is typed or pasted. */
export function knownCheck(typed: string, field: string): string {
  const id = typed
    .trim()
    .toLowerCase()
    .replace(/[\s_\p{Pd}]+/gu, '-');
  if (checkOf(id) !== undefined) return id;
  const message = phrased('refusal.no_check_ct', { typed });
  throw new ActionRefusal('check_unknown', message, field);
}

function changeableCheck(typed: string): string {
  const id = knownCheck(typed, 'checks');
  if (!isLocked(id)) return id;
  throw new ActionRefusal('check_locked', phrased('refusal.says_site_broken', { id }), 'checks');
}

/** A report quotes it after a sentence of ours, so it is one line. */
function checkedReason({ rating, reason = '' }: Change): string {
  const text = reason.replace(/[\s\p{Cc}\p{Cs}]+/gu, ' ').trim();
  const { length } = Array.from(text);
  const isNeeded = rating !== 'own' && rating !== 'shipped';
  if (length <= POLICY_LIMITS.reason && (length > 0 || !isNeeded)) return text;
  throw new ActionRefusal(
    'input_invalid',
    phrased('refusal.give_reason_characters', { reason: POLICY_LIMITS.reason, length }),
    'reason',
  );
}
