import { DAY } from '../../../runtime/time';
import { troubledMail } from '../../authorization/requests/troubled-mail';
import type { Context } from '../../platform/context';
import { transact, type Transaction } from '../../platform/context/transaction';
import { readFacts } from '../../platform/db/installation';
import { inTurns } from '../../platform/db/turns';
import { demandMayAct } from '../../platform/journal/guard';
import { phrased } from '../../platform/language/phrased';
import { addMail, latestMail, type Mail, shownState } from '../../platform/outbox/outbox';
import { ActionRefusal } from '../../platform/refusal';
import { careReports } from '../../platform/tables/care';
import { journalRows } from '../../platform/tables/journal';
import { outbox } from '../../platform/tables/mail';
import { lockCareReport, type OpenedCopy } from './copies';
import { careReportById } from './reports';

const AT_ONCE = 25;

/** Mails a report again to whom that mail was for. Only the latest counts, so a second click adds none. */
export async function resendCopy(ctx: Context, id: number, mailId: number): Promise<void> {
  await demandMayAct(ctx);
  await careReportById(ctx.db, id);
  const refusal = await transact(ctx, (tx) => addCopy(tx, id, mailId));
  if (refusal) throw refusal;
}

/** For a reader whose link has expired. At most once a day, since anybody who has seen that link can ask. */
export function renewCopy(ctx: Context, { row, recipientId }: OpenedCopy): Promise<void> {
  return transact(ctx, async (tx) => {
    await lockCareReport(tx, row.id);
    const latest = await latestMail(tx.db, copyFor(row.id, recipientId));
    if (latest && (await ctx.clock.shared(tx.db)) - latest.created_at >= DAY)
      await addCopy(tx, row.id, latest.id);
  });
}

function copyFor(care_report_id: number, care_recipient_id: number | null): Mail {
  return { recipient: 'care', care_report_id, care_recipient_id, kind: 'monthly' };
}

/** Mails again those of a month's copies that certainly never left, until it is `stopped`. Gives their number. */
export async function resendUnsent(
  ctx: Context,
  month: string,
  stopped?: AbortSignal,
): Promise<number> {
  await demandMayAct(ctx);
  let count = 0;
  await inTurns(await findUnsent(ctx, month), AT_ONCE, async (some) => {
    count += await transact(ctx, async (tx) => {
      const refusals = [];
      for (const { id, care_report_id } of some)
        refusals.push(await addCopy(tx, care_report_id, id));
      return refusals.filter((refusal) => refusal === null).length;
    });
    return !stopped?.aborted;
  });
  return count;
}

/** After a restore, one may have been sent since the backup, unless the journal knows of no try at all. */
async function findUnsent(
  { db, clock }: Context,
  month: string,
): Promise<{ id: number; care_report_id: number }[]> {
  const { restored_at = 0, journal_lost_at = 0 } = await readFacts(db);
  const released = careReports(db).where({ month, status: 'released' });
  const neverTried = released
    .clone()
    .where('released_at', '>', Number(journal_lost_at))
    .whereNotExists(
      journalRows(db)
        .where({ kind: 'care_mailed' })
        .whereRaw('journal.identity = care_reports.identity'),
    );
  return troubledMail(db, await clock.shared(db))
    .where({ recipient: 'care' })
    .whereNot({ state: 'pending' })
    .whereIn('care_report_id', released.select('id'))
    .where(
      (any) =>
        void any
          .where(
            (all) => void all.where({ state: 'failed' }).where('due_at', '>', Number(restored_at)),
          )
          .orWhereIn('care_report_id', neverTried.select('id')),
    )
    .orderBy('id')
    .select<{ id: number; care_report_id: number }[]>('id', 'care_report_id');
}

async function addCopy(tx: Transaction, id: number, mailId: number): Promise<ActionRefusal | null> {
  const care = await lockCareReport(tx, id);
  const earlier = await outbox(tx.db).where({ id: mailId, care_report_id: id }).first();
  if (care?.row.status !== 'released' || earlier === undefined)
    return new ActionRefusal('not_resent', phrased('refusal.care_report_had', { id }));
  if (care.isWithdrawn) {
    return new ActionRefusal('revoked', phrased('refusal.checks_site_care', { id }));
  }
  const mail = copyFor(id, earlier.care_recipient_id);
  const now = await tx.ctx.clock.shared(tx.db);
  if ((await latestMail(tx.db, mail))?.id !== mailId || shownState(earlier, now) === 'pending')
    return new ActionRefusal('stale', phrased('refusal.report_on_way'));
  await addMail(tx, mail, now);
  return null;
}
