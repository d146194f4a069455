import { LockedRequest } from '../../authorization/requests/locked-request';
import { noteReportMayBeSent } from '../../authorization/requests/set-aside';
import type { Context } from '../../platform/context';
import { transact, type Transaction } from '../../platform/context/transaction';
import { writeFact } from '../../platform/db/installation';
import { journalNow } from '../../platform/journal/record';
import { requests } from '../../platform/tables/requests';
import { addLoss } from './losses';
import { dropUntold } from '../../results/alerts/told';
import { listRevisions } from '../../results/report/reports';

/** It is journaled, so that the file that begins here is never taken for the whole journal. */
export async function noteJournalLost(ctx: Context): Promise<void> {
  await transact(ctx, async (tx) => {
    await doubtWhatFollowed(tx);
    await journalNow(tx, 'gap', null, {});
  });
}

/** Without the journal nobody knows who has stopped since the backup, or which report has left. */
export async function doubtWhatFollowed(tx: Transaction): Promise<void> {
  const at = await tx.ctx.clock.shared(tx.db);
  await writeFact(tx.db, 'journal_lost_at', String(at));
  await addLoss(tx.db, { kind: 'journal', at });
  await dropUntold(tx.db, at);
  for (const id of await requests(tx.db).where({ stage: 'review' }).pluck('id')) {
    const request = await LockedRequest.lock(tx, id);
    const { length } = await listRevisions(tx.db, id);
    if (request) await noteReportMayBeSent(request, length + 1);
  }
}
