import type { Knex } from 'knex';
import { hmac, sameDigest } from '../../../plugin/contract/hashing';
import { DAY, MINUTE } from '../../../runtime/time';
import { tokenIn } from '../../authorization/links/links';
import { notWithdrawn, seriesSince } from '../../authorization/recipients/terms';
import { LockedRequest } from '../../authorization/requests/locked-request';
import type { Context } from '../../platform/context';
import type { Transaction } from '../../platform/context/transaction';
import { skipWaiting } from '../../platform/outbox/outbox';
import {
  type CareRecipientRow,
  careRecipients,
  type CareReportRow,
  careReports,
} from '../../platform/tables/care';
import { outbox } from '../../platform/tables/mail';
import { requests } from '../../platform/tables/requests';
import { releasedAbout } from './reports';

// A copy is the mail of a released report to one person: its signer, or a recipient.

const LINK_MS = 30 * DAY;

export interface LockedCare {
  tx: Transaction;
  row: CareReportRow;
  /** The requests that were signed for its sites. */
  signed: LockedRequest[];
  /** A Stop, a revocation or an erasure has reached one of them. */
  isWithdrawn: boolean;
}

/** The signed requests are locked first, so a Stop is either seen here or comes after the commit. */
export async function lockCareReport(tx: Transaction, id: number): Promise<LockedCare | undefined> {
  const seen = await careReports(tx.db).where({ id }).first('id', 'series');
  if (seen === undefined) return undefined;
  await LockedRequest.lockEach(tx, careReports.read(seen, 'series'));
  const row = await careReports(tx.db).where({ id }).forUpdate().first();
  if (row === undefined) return undefined;
  const signed = await LockedRequest.lockEach(tx, careReports.read(row, 'series'));
  return { tx, row, signed, isWithdrawn: await isWithdrawn(tx.db, row) };
}

export async function isWithdrawn(db: Knex, row: CareReportRow): Promise<boolean> {
  const ids = careReports.read(row, 'series');
  const standing = (await seriesSince(db, 0)
    .modify(notWithdrawn)
    .whereIn('requests.id', ids)
    .pluck('requests.id')) as number[];
  return standing.length < ids.length;
}

/**
 * After a Stop, no copy that still waits goes. If none has left either, the report is a draft again,
 * so that the client's other sites get theirs. It is composed afresh before anybody sees it.
 */
export async function withholdCopies({ tx: { db }, row }: LockedCare, but: number): Promise<void> {
  const others = (): ReturnType<typeof outbox> =>
    outbox(db).where({ care_report_id: row.id }).whereNot({ id: but });
  await skipWaiting(others());
  if (await others().whereIn('state', ['accepted', 'unknown']).first('id')) return;
  const status = row.is_joint === 1 ? 'ready' : 'review';
  await careReports(db)
    .where({ id: row.id })
    .update({ status, hash: '', released_by: null, released_at: null });
}

const hex = (number: number): string => number.toString(16).padStart(8, '0');

/** It opens this report and nothing else. It is worked out and not stored, like a recipient's other links. */
export function copyToken(
  { secret }: Context,
  report: CareReportRow,
  recipient: CareRecipientRow | undefined,
  mailedAt: number,
): string {
  const names = [report.id, recipient?.id ?? 0, Math.floor(mailedAt / MINUTE)].map(hex).join('');
  const sealed = [names, report.identity, report.released_at, recipient?.identity].join('|');
  return names + hmac(secret, `care copy|${sealed}`).slice(0, 40);
}

export interface OpenedCopy {
  row: CareReportRow;
  /** Null for the signer's. */
  recipientId: number | null;
  isExpired: boolean;
}

/** As with any report, a revocation or an erasure closes its page, and a Stop does not. */
export async function openCopy(ctx: Context, typed: string): Promise<OpenedCopy | undefined> {
  const { db } = ctx;
  const token = tokenIn(typed);
  if (token === '') return undefined;
  const [id = 0, recipientId = 0, minutes = 0] = [0, 8, 16].map((at) =>
    Number.parseInt(token.slice(at, at + 8), 16),
  );
  const row = await careReports(db).where({ id, status: 'released' }).first();
  const recipient = await careRecipients(db).where({ id: recipientId }).first();
  const mailedAt = minutes * MINUTE;
  if (!row || !sameDigest(copyToken(ctx, row, recipient, mailedAt), token)) return undefined;
  if (await isWithheld(db, careReports.read(row, 'series'))) return undefined;
  const isExpired = (await ctx.clock.shared(db)) - mailedAt > LINK_MS;
  return { row, recipientId: recipient?.id ?? null, isExpired };
}

/** The released reports about a series whose pages are not closed. */
export async function openableCareReports(db: Knex, series_id: number | null): Promise<number[]> {
  if (series_id === null) return [];
  const rows = await releasedAbout(db, series_id).select('id', 'series');
  const ids = [];
  for (const row of rows)
    if (!(await isWithheld(db, careReports.read(row, 'series')))) ids.push(row.id);
  return ids;
}

async function isWithheld(db: Knex, ids: number[]): Promise<boolean> {
  const withheld = requests(db)
    .join('series', 'series.request_id', 'requests.id')
    .whereIn('requests.id', ids)
    .where(
      (any) =>
        void any
          .whereNotNull('erased_at')
          .orWhere('end_reason', 'operator_revoked')
          .orWhere((all) => void all.whereNotNull('revoked_at').whereNull('stopped_at')),
    );
  return (await withheld.first('requests.id')) !== undefined;
}
