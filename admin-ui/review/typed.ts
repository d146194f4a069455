import { merge } from '../../core/merge';
import type {
  Decision,
  Draft,
  FindingFields,
  ManualFinding,
  Review,
  ReviewValues,
} from '../../plugin/contract/review';

/** What the form keeps in its draft's `values`. */
export interface Typed extends ReviewValues {
  /** Of the review, when this edit began. */
  version: number;
  /** That version's own values. A draft of release 0.2.0 lacks them, and `seen`. */
  base?: Saved;
  /** Edits of findings, by id, that the draft has not taken yet. They may be invalid. */
  pending: Record<string, FindingFields>;
  /** What each of those findings showed before its edit. */
  seen?: Record<string, FindingFields>;
}

type Saved = Omit<ReviewValues, 'order'>;

export function untouched({ version, summary, automated, changes }: Review): Typed {
  const decisions = automated.flatMap(({ key, decision }) =>
    decision ? [[key, decision] as const] : [],
  );
  const closed = [...(changes?.not_assessed ?? []), ...(changes?.no_longer_seen ?? [])]
    .filter(({ dismissed }) => dismissed)
    .map(({ key }) => [key, { action: 'dismiss' }] as const);
  const base = { summary, decisions: Object.fromEntries<Decision>([...decisions, ...closed]) };
  return { version, base, ...base, order: [], pending: {}, seen: {} };
}

/** My changes, laid over the review that someone else has saved since I began. */
export function onTopOf(review: Review, typed: Typed): Typed {
  const theirs = untouched(review);
  const saved = ({ summary, decisions }: Saved): Saved => ({ summary, decisions });
  const merged = merge(typed.base, saved(typed), saved(theirs), 'mine');
  return { ...typed, version: theirs.version, base: saved(theirs), ...merged };
}

export function fieldsOf({
  title,
  severity,
  evidence,
  why,
  fix,
  fixer,
  fix_by,
}: FindingFields): FindingFields {
  return { title, severity, evidence, why, fix, fixer, fix_by };
}

/** As they are on the screen. Any that the order leaves out follow. */
export function findingsOf({ findings }: Draft, { order, pending }: Typed): ManualFinding[] {
  const rank = (id: number): number => (order.includes(id) ? order.indexOf(id) : order.length);
  return findings
    .map((finding) => ({ ...finding, ...pending[finding.id] }))
    .sort((a, b) => rank(a.id) - rank(b.id));
}

/** Without what the form hides, which nobody could correct if it were refused. */
export function valuesOf(
  { summary, decisions, order }: Typed,
  { automated }: Review,
): ReviewValues {
  const shown = Object.entries(decisions).map(([key, decision]): [string, Decision] => {
    const { action, reason } = decision;
    if (!automated.some((finding) => finding.key === key)) return [key, { action }];
    return [key, action === 'dismiss' ? { action, reason } : decision];
  });
  return { summary, decisions: Object.fromEntries(shown), order };
}
