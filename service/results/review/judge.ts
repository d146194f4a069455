import type { Finding, Severity } from '../../../core/assessment';
import { type Rule, ruleFor } from '../../../core/policy';
import type { Decision } from '../../../plugin/contract/review';
import { groupBy, inChunks } from '../../../runtime/lists';
import type { Context } from '../../platform/context';
import { unlessDamaged } from '../../platform/tables/damaged';
import { type Dismissal, reviews } from '../../platform/tables/review';
import { currentPolicy, type Policy } from '../policy/current';
import {
  bearingOn,
  type Check,
  closingOf,
  dismissalsAt,
  isAcceptance,
  lastingOf,
  type SiteDismissal,
} from './dismissals';
import { findingKey, type SavedReview } from './reviews';

// The one place where the policy, dismissals and reviewers' ratings meet a finding. A check that is
// off goes first, then what a person decided on this site, then the policy's rating.

const AT_A_TIME = 1000;

export interface Judgement {
  state: 'open' | 'dismissed' | 'off';
  /** As it is to be shown and counted. */
  severity: Severity;
  /** What it would be if no reviewer had rated it. */
  byPolicy: Severity;
  /** The policy's rule, if that changes the finding. */
  rule: Rule | undefined;
  /** The one in force: that of the check's own review, or else one that lasts. */
  decision: Decision | undefined;
  /** Decided outside the check's own review. It stands unless that review decides otherwise. */
  inherited: Dismissal | undefined;
  /** A person has closed it since this check saw it. It was open then, and is not now. */
  isClosed: boolean;
}

export interface Judge {
  policy: Policy;
  /** `finding` is as the check `id` and today's advisories give it, with the check's own severity. */
  of(id: number, finding: Finding): Judgement;
}

type Reader = Pick<Context, 'db' | 'log'>;

/** `decisions` is undefined if they are damaged. Its findings then count as if nobody had decided. */
interface OwnReview {
  decisions: SavedReview['decisions'] | undefined;
  saved_at: number;
}

/** Reads all that bears on these checks, in three queries for each thousand. */
export async function judgeFor(reader: Reader, checks: readonly Check[]): Promise<Judge> {
  const policy = await currentPolicy(reader.db);
  const stored: SiteDismissal[] = [];
  for (const some of inChunks([...new Set(checks.map(({ site }) => site))], AT_A_TIME))
    stored.push(...(await dismissalsAt(reader.db, some)));
  const bySite = groupBy(stored, ({ site }) => site);
  const known = new Map<number, { atSite: Dismissal[]; bearing: Dismissal[] }>();
  for (const check of checks) {
    const atSite = bySite.get(check.site);
    if (atSite) known.set(check.id, { atSite, bearing: await bearingOn(reader, check, atSite) });
  }
  const own = await ownReviews(reader, checks);

  function of(id: number, finding: Finding): Judgement {
    const { atSite = [], bearing = [] } = known.get(id) ?? {};
    const elsewhere = bearing.filter(({ made_in, batch }) => made_in < id || batch !== null);
    const inherited = lastingOf(elsewhere, id, finding);
    const decision = decisionOn(finding, own.get(id), lastingOf(bearing, id, finding));
    const rule = ruleFor(policy.rules, finding);
    const byPolicy = rule && rule.rating !== 'off' ? rule.rating : finding.severity;
    return {
      state: rule?.rating === 'off' ? 'off' : decision?.action === 'dismiss' ? 'dismissed' : 'open',
      severity: (decision?.action === 'rerate' && decision.severity) || byPolicy,
      byPolicy,
      rule,
      decision,
      inherited,
      isClosed: atSite.length > 0 && closingOf(atSite, id, finding) !== undefined,
    };
  }
  return { policy, of };
}

/** The check's own review has the last word, even if an older check was reviewed after it. */
function decisionOn(
  finding: Finding,
  review: OwnReview | undefined,
  lasting: Dismissal | undefined,
): Decision | undefined {
  if (review === undefined) return lasting && decisionIn(lasting);
  if (review.decisions === undefined) return undefined;
  const own = review.decisions[findingKey(finding)];
  if (lasting === undefined) return own;
  // The site may have been accepted, or the finding dismissed with others, since the review was saved.
  const isLater = lasting.batch !== null && lasting.decided_at >= review.saved_at;
  return own === undefined || isLater || isAcceptance(lasting) ? decisionIn(lasting) : own;
}

export function decisionIn({ severity, reason }: Dismissal): Decision {
  return severity === null ? { action: 'dismiss', reason } : { action: 'rerate', severity, reason };
}

async function ownReviews(
  { db, log }: Reader,
  checks: readonly Check[],
): Promise<Map<number, OwnReview>> {
  const found = new Map<number, OwnReview>();
  const ids = checks.map(({ id }) => id);
  for (const some of inChunks(ids, AT_A_TIME)) {
    const rows = await reviews(db)
      .whereIn('request_id', some)
      .select('request_id', 'decisions', 'saved_at');
    for (const row of rows) {
      const decisions = unlessDamaged(log, () => reviews.read(row, 'decisions'));
      found.set(row.request_id, { decisions, saved_at: row.saved_at });
    }
  }
  return found;
}
