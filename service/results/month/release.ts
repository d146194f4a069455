import type { CareRelease } from '../../../plugin/contract/care';
import { inChunks } from '../../../runtime/lists';
import type { Context } from '../../platform/context';
import { transact, type Transaction } from '../../platform/context/transaction';
import { inTurns } from '../../platform/db/turns';
import { demandMayAct } from '../../platform/journal/guard';
import { addEachMail, type Mail } from '../../platform/outbox/outbox';
import { ActionRefusal } from '../../platform/refusal';
import {
  type CareMonthRow,
  careRecipients,
  type CareReportRow,
  careReports,
} from '../../platform/tables/care';
import type { CareDocument } from '../../platform/tables/care-document';
import { clients } from '../../platform/tables/clients';
import { toJson } from '../../platform/tables/columns';
import { CLIENTS_AT_ONCE, refreshDrafts } from './drafts';
import { releasedAlready } from './edit';
import { findMonth, lockMonth, noSuchMonth } from './months';
import { careReportById, documentOf, noted } from './reports';
import { phrased } from '../../platform/language/phrased';

// A draft is composed once more just before its release. If that, or anything since it was shown,
// has changed it, its revision is above the one that was shown, and it stays.

interface Decision {
  by: string;
  /** The month's revision when it was shown. */
  shown: number;
}

/** Releases the drafts that are ready, by mailbox from `after` on, until it is `stopped`. */
export async function releaseReady(
  ctx: Context,
  month: string,
  decision: Decision & { after?: string | undefined },
  stopped?: AbortSignal,
): Promise<CareRelease> {
  await demandMayAct(ctx);
  const found = await findMonth(ctx.db, month);
  if (found === undefined) throw noSuchMonth(month);
  demandSameNote(found, decision);
  const ready = await careReports(ctx.db)
    .where({ month, status: 'ready' })
    .where('mailbox', '>', decision.after ?? '')
    .orderBy('mailbox')
    .select('id', 'mailbox');

  const outcome: CareRelease = { released: [], changed: [], next: null };
  await inTurns(ready, CLIENTS_AT_ONCE, async (some) => {
    const [ids, mailboxes] = [some.map(({ id }) => id), some.map(({ mailbox }) => mailbox)];
    await refreshDrafts(ctx, month, mailboxes);
    const { released, gone } = await transact(ctx, async (tx) => {
      const locked = await lockMonth(tx.db, month);
      demandSameNote(locked, decision);
      const rows = await careReports(tx.db).whereIn('id', ids).orderBy('id').forUpdate();
      const same = rows.filter((row) => row.status === 'ready' && row.revision <= decision.shown);
      await freeze(tx, locked, same, decision.by);
      const done = rows.filter((row) => same.includes(row) || row.status === 'released');
      return { released: same.map(({ id }) => id), gone: done.map(({ id }) => id) };
    });
    outcome.released.push(...released);
    outcome.changed.push(...ids.filter((id) => !gone.includes(id)));
    outcome.next = some.at(-1) === ready.at(-1) ? null : (mailboxes.at(-1) ?? null);
    return !stopped?.aborted;
  });
  return outcome;
}

/** Shows one report, and notes who saw which revision of a draft. */
export async function openReport(
  ctx: Context,
  id: number,
  viewer: string,
): Promise<{ row: CareReportRow; document: CareDocument; shown: number }> {
  const { month, mailbox, status } = await careReportById(ctx.db, id);
  if (status !== 'released') await refreshDrafts(ctx, month, [mailbox]);
  return transact(ctx, async ({ db }) => {
    const { revision } = await lockMonth(db, month);
    const row = await careReportById(db, id, { lock: true });
    if (row.status !== 'released')
      await careReports(db).where({ id }).update({ reviewer: viewer, opened_revision: revision });
    return { row, document: await documentOf(db, row), shown: revision };
  });
}

/** Releases one draft, even if it is held back. */
export async function releaseOne(ctx: Context, id: number, decision: Decision): Promise<void> {
  await demandMayAct(ctx);
  const { month, mailbox } = await careReportById(ctx.db, id);
  await refreshDrafts(ctx, month, [mailbox]);
  await transact(ctx, async (tx) => {
    const locked = await lockMonth(tx.db, month);
    const row = await careReportById(tx.db, id, { lock: true });
    if (row.status === 'released') throw releasedAlready(id);
    const changedAt = Math.max(row.revision, locked.note_revision);
    if (row.is_joint === 0 && (row.reviewer !== decision.by || row.opened_revision === null)) {
      throw new ActionRefusal('not_opened', phrased('refusal.terms_client_signed', { id }));
    }
    const seen = Math.min(decision.shown, (row.is_joint ? null : row.opened_revision) ?? Infinity);
    if (changedAt > seen) {
      throw new ActionRefusal('stale', phrased('refusal.care_report_changed', { id }));
    }
    await freeze(tx, locked, [row], decision.by);
  });
}

function demandSameNote({ note_revision }: CareMonthRow, { shown }: Decision): void {
  if (note_revision <= shown) return;
  throw new ActionRefusal('stale', phrased('refusal.note_all_clients'));
}

async function freeze(
  tx: Transaction,
  month: CareMonthRow,
  rows: CareReportRow[],
  by: string,
): Promise<void> {
  const { db } = tx;
  const now = await tx.ctx.clock.shared(db);
  const shared = rows.filter(({ is_joint }) => is_joint === 1).map(({ mailbox }) => mailbox);
  const recipients = await careRecipients(db)
    .join(clients.table, 'clients.id', 'client_id')
    .whereIn('clients.mailbox', shared)
    .whereNotNull('confirmed_at')
    .forShare()
    .select<{ id: number; signer: string }[]>('care_recipients.id', 'clients.mailbox as signer');

  const mail: Mail[] = [];
  for (const row of rows) {
    const body = toJson(noted(row, month.note));
    await careReports(db)
      .where({ id: row.id })
      .update({ status: 'released', released_by: by, released_at: now, body });
    const named = recipients.filter(({ signer }) => row.is_joint === 1 && signer === row.mailbox);
    for (const care_recipient_id of [null, ...named.map(({ id }) => id)])
      mail.push({ recipient: 'care', care_report_id: row.id, care_recipient_id, kind: 'monthly' });
  }
  for (const some of inChunks(mail, 200)) await addEachMail(tx, some, now);
}
