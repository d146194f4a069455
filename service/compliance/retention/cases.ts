import type { Knex } from 'knex';
import {
  RETENTION,
  type Retention,
  type RetentionReason,
} from '../../../plugin/contract/retention';
import { isoTime } from '../../../runtime/time';
import type { Context } from '../../platform/context';
import { protectionsOf } from '../holds/protection';
import { findRequest, triesUpTo } from '../../authorization/requests/row';
import type { RequestRow } from '../../platform/tables/requests';
import { closuresOf } from '../../authorization/series/closure';
import { decide, type Decision } from './decide';
import { type Case, isTrusted, policyOf } from '../../authorization/requests/periods';
import { tombstones } from '../../platform/tables/retention';
import { type Phrased, phrased } from '../../platform/language/phrased';
import type { Say } from '../../platform/language/wording';

export type RowCase = Case & { row: RequestRow };

const EXPLANATIONS: Record<RetentionReason, Phrased> = {
  open: phrased('refusal.can_still_run'),
  held: phrased('refusal.hold_keeps_all'),
  doubtful_dates: phrased('refusal.one_dates_cannot'),
  unconfirmed: phrased('refusal.address_never_confirmed', {
    unconfirmedDays: RETENTION.unconfirmedDays,
  }),
  evidence: phrased('refusal.signed_authorization_kept'),
  legacy_evidence: phrased('refusal.signed_authorization_kept_as'),
  other_try: phrased('refusal.stays_as_long'),
  deleted_before: phrased('refusal.deleted_restore_brought'),
};

/** Reads what else the decisions for these rows depend on. */
export async function casesOf(db: Knex, rows: RequestRow[]): Promise<RowCase[]> {
  const protections = await protectionsOf(
    db,
    rows.map(({ id }) => id),
  );
  // An imported tombstone may stand for a deletion that failed halfway, so the dates decide there.
  const buried = await tombstones(db)
    .whereIn(
      'identity',
      rows.map(({ identity }) => identity),
    )
    .whereNull('imported_at')
    .pluck('identity');
  const closures = await closuresOf(db, rows);
  return rows.map((row) => ({
    row,
    seriesClosedAt: closures.get(row.series_id),
    protectedUntil: protections.get(row.id) ?? null,
    deletedBefore: buried.includes(row.identity),
  }));
}

/** The earlier and later tries under the same signature. */
export async function otherTriesOf(db: Knex, row: RequestRow): Promise<RequestRow[]> {
  let last = row;
  while (last.retried_as !== null) {
    const later = await findRequest(db, last.retried_as);
    if (later === undefined) break;
    last = later;
  }
  return (await triesUpTo(db, last)).filter(({ id }) => id !== row.id);
}

/** Inside a transaction, `db` is the transaction's. */
export async function decisionFor(
  ctx: Context,
  db: Knex,
  row: RequestRow,
  now: number,
): Promise<Decision> {
  const [own, ...others] = await casesOf(db, [row, ...(await otherTriesOf(db, row))]);
  return decide(own as Case, policyOf(ctx.config), now, others);
}

export function shownRetention(say: Say, row: RequestRow, decision: Decision): Retention {
  const shown = (time: number | null): string | null => (isTrusted(time) ? isoTime(time) : null);
  return {
    reason: decision.reason,
    explanation: EXPLANATIONS[decision.reason](say),
    closed_at: shown(row.closed_at),
    findings_until: shown(decision.findingsUntil),
    findings_cleared_at: shown(row.findings_cleared_at),
    evidence_until: shown(decision.evidenceUntil),
    held_until: shown(decision.heldUntil),
    erased_at: shown(row.erased_at),
  };
}
