import type { Knex } from 'knex';
import type { Finding } from '../../core/assessment';
import type { RequestRow } from '../requests/row';
import { findingKey, savedReview } from './reviews';

/** Which of a request's findings, as `adviseNow` gives them, a reviewer has dismissed. */
export async function dismissedAmong(
  db: Knex,
  request: Pick<RequestRow, 'id' | 'mailbox' | 'site'>,
  findings: readonly Finding[],
): Promise<Set<Finding>> {
  const { decisions } = await savedReview(db, request.id);
  return new Set(findings.filter((each) => decisions[findingKey(each)]?.action === 'dismiss'));
}
