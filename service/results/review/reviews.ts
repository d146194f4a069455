import type { Knex } from 'knex';
import type { Finding } from '../../../core/assessment';
import { identityOf } from '../../../core/changes';
import { fixedForm } from '../../../core/findings/first-format';
import { canonicalHash } from '../../../plugin/contract/hashing';
import type { ReviewValues } from '../../../plugin/contract/review';
import type { EarlierFinding } from '../../platform/tables/report-document';
import { onOneLine } from '../report/reading';
import type { LockedRequest } from '../../authorization/requests/locked-request';
import type { RequestRow } from '../../platform/tables/requests';
import { reviews } from '../../platform/tables/review';
import { toJson } from '../../platform/tables/columns';

export interface SavedReview extends Omit<ReviewValues, 'order'> {
  saved_by: string | null;
  saved_at: number | null;
}

export function isFrozen(row: RequestRow): boolean {
  return row.reported_at !== null && row.correcting === 0;
}

/** It covers the evidence, so that a dismissal cannot hide what a later advisory adds. */
export function findingKey(finding: Finding): string {
  const { id, subject = null, evidence } = finding;
  return `${id.slice(0, 40)}:${canonicalHash([id, subject, onOneLine(fixedForm(evidence))]).slice(0, 12)}`;
}

/** For an earlier report's finding that was not assessed. The one decision on it is to dismiss it. */
export function earlierKey(finding: Omit<EarlierFinding, 'severity' | 'seenAt'>): string {
  return `earlier:${canonicalHash([identityOf(finding), finding.title]).slice(0, 12)}`;
}

export async function savedReview(db: Knex, requestId: number): Promise<SavedReview> {
  const row = await reviews(db).where({ request_id: requestId }).first();
  if (row === undefined) return { summary: '', decisions: {}, saved_by: null, saved_at: null };
  const { summary, saved_by, saved_at } = row;
  return {
    summary,
    saved_by,
    saved_at,
    decisions: reviews.read(row, 'decisions'),
  };
}

export async function writeReview(
  request: LockedRequest,
  values: Omit<ReviewValues, 'order'>,
  by: string,
): Promise<void> {
  const { tx, row, now } = request;
  await reviews(tx.db)
    .insert({
      request_id: row.id,
      summary: values.summary,
      decisions: toJson(values.decisions),
      saved_by: by,
      saved_at: now,
    })
    .onConflict('request_id')
    .merge();
  await request.update({ review_version: row.review_version + 1 });
}

/** A reviewer's text, with one kind of line end and nothing that could drive a terminal. */
export function tidy(text: string): string {
  return text
    .replace(/\r\n?/g, '\n')
    .replace(/(?![\n\t])\p{Cc}/gu, '')
    .trim();
}
