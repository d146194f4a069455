import type { Knex } from 'knex';
import { DAY } from '../../../runtime/time';
import type { Context } from '../../platform/context';
import { countOf } from '../../platform/db/count';
import { quotaUses } from '../../platform/tables/access';
import { outbox } from '../../platform/tables/mail';
import type { LockedRequest } from '../requests/locked-request';

// Anyone can have us mail a stranger, so the whole installation sends only so many mails a day that
// nobody answers. Past that limit, two reserves as large keep the form open to real people.

const QUOTA = 'unanswered-mail';

/** What speaks for a visitor once the limit is reached. Asking uses it up. */
export interface Standing {
  /** Nobody at their network address has drawn on the first reserve today. */
  isNew(): boolean;
  /** Their browser has solved a puzzle. */
  hasSolved: boolean;
  /** Their network address may draw on the second reserve once more today. */
  hasShare(): boolean;
}

function unanswered(db: Knex, now: number): Promise<number> {
  return countOf(
    quotaUses(db)
      .where({ quota: QUOTA })
      .where('at', '>', now - DAY),
  );
}

export async function isFlooded(ctx: Context, db: Knex, now: number): Promise<boolean> {
  return (await unanswered(db, now)) >= ctx.config.unconfirmed_daily_limit;
}

/** On MySQL, signings of the same moment do not see each other, and may pass a limit together. */
export async function mayMailStranger(
  { tx, now }: LockedRequest,
  standing: Standing | undefined,
): Promise<boolean> {
  const limitsUsed = (await unanswered(tx.db, now)) / tx.ctx.config.unconfirmed_daily_limit;
  // Many people may share one address, so a puzzle alone opens half of the first reserve.
  if (limitsUsed < (standing?.hasSolved ? 1.5 : 1)) return true;
  if (limitsUsed < 2 && standing?.isNew()) return true;
  return limitsUsed < 3 && standing?.hasSolved === true && standing.hasShare();
}

export async function countUnanswered({ tx, now }: LockedRequest, mailId: number): Promise<void> {
  await quotaUses(tx.db)
    .insert({ quota: QUOTA, sequence: mailId, at: now })
    .onConflict(['quota', 'sequence'])
    .merge();
}

/** Real customers confirm, so however many they are, they do not use up the limit. */
export async function countAnswered({ tx, row }: LockedRequest): Promise<void> {
  const mail = await outbox(tx.db).where({ request_id: row.id }).pluck('id');
  await quotaUses(tx.db).where({ quota: QUOTA }).whereIn('sequence', mail).delete();
}
