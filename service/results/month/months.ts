import type { Knex } from 'knex';
import { hmac, sameDigest } from '../../../plugin/contract/hashing';
import type { Context } from '../../platform/context';
import { readFacts } from '../../platform/db/installation';
import { ActionRefusal } from '../../platform/refusal';
import { type CareMonthRow, careMonths } from '../../platform/tables/care';
import { phrased } from '../../platform/language/phrased';

/** Without a name, the latest. */
export function findMonth(db: Knex, month?: string): Promise<CareMonthRow | undefined> {
  return careMonths(db)
    .where(month === undefined ? {} : { month })
    .orderBy('month', 'desc')
    .first();
}

export async function lockMonth(db: Knex, month: string): Promise<CareMonthRow> {
  const row = await careMonths(db).where({ month }).forUpdate().first();
  if (row === undefined) throw noSuchMonth(month);
  return row;
}

export function noSuchMonth(month: string): ActionRefusal {
  return new ActionRefusal('month_not_found', phrased('refusal.no_care_reports', { month }));
}

/** The caller holds the month's lock. */
export async function nextRevision(db: Knex, row: CareMonthRow): Promise<number> {
  row.revision += 1;
  await careMonths(db).where({ month: row.month }).update({ revision: row.revision });
  return row.revision;
}

/** A restore takes revisions back and gives them out again, so it voids what was shown before. */
export async function shownToken(ctx: Context, month: string, revision: number): Promise<string> {
  const { restored_at = '' } = await readFacts(ctx.db);
  const seal = hmac(ctx.secret, `shown|${month}|${revision}|${restored_at}`).slice(0, 12);
  return `${revision}-${seal}`;
}

export async function revisionShown(ctx: Context, month: string, token: string): Promise<number> {
  const revision = Number.parseInt(token);
  if (sameDigest(await shownToken(ctx, month, revision), token.trim())) return revision;
  throw new ActionRefusal('stale', phrased('refusal.does_not_stand'), 'shown');
}
