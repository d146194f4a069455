import { suspendReview } from '../../authorization/control/suspension';
import { applyEntry } from '../../authorization/invitations/end';
import { removeRecipientAgain } from '../../authorization/recipients/recipients';
import { cancel, revokeTry, withdraw } from '../../authorization/requests/cancel';
import { LockedRequest } from '../../authorization/requests/locked-request';
import { noteReportMayBeSent, noteScanned } from '../../authorization/requests/set-aside';
import { canMove, isOpen } from '../../authorization/requests/states';
import { endSeries } from '../../authorization/series/end';
import { noteLostFurtherCheck } from '../../authorization/series/further';
import type { Transaction } from '../../platform/context/transaction';
import { holds } from '../../platform/tables/holds';
import type { EntryOf, JournalEntry } from '../../platform/tables/journal';
import { requests } from '../../platform/tables/requests';
import { markToldAgain } from '../../results/alerts/told';
import { addHold, endHold } from '../holds/holds';
import { heldUntil } from '../holds/protection';
import { eraseRequest } from '../removal/erase-request';
import { clearFindings } from '../removal/remove';
import { addTombstones } from '../removal/tombstones';
import {
  finishErasureAgain,
  queueErasureAgain,
  removeOperatorAgain,
  retireKeyAgain,
  writeFactAgain,
} from './access';
import { doubtWhatFollowed } from './gap';
import { addLoss } from './losses';
import { BY, stopAgain, stopByTrace } from './stops';

// What each kind of entry does when it is replayed.

const LOST_PURPOSE =
  'Placed after the backup was made. Its stated purpose was lost in the restore.';

/** The part of an entry that needs no request, or that counts even if its request is lost. */
export async function redoForInstallation(
  tx: Transaction,
  entry: JournalEntry,
  missing: JournalEntry[],
): Promise<void> {
  const { identity, at } = entry;
  switch (entry.kind) {
    case 'uninvited':
    case 'refusal':
      return applyEntry(tx, entry);
    case 'fact':
      return writeFactAgain(tx, entry, missing);
    case 'operator_removed':
      return removeOperatorAgain(tx, entry);
    case 'key_retired':
      return retireKeyAgain(tx, entry);
    case 'erasure_queued':
      return queueErasureAgain(tx, entry, missing);
    case 'erasure_done':
      return finishErasureAgain(tx, entry);
    case 'owner_stopped':
      return stopByTrace(tx, entry);
    case 'recipient_gone':
      return removeRecipientAgain(tx, entry);
    case 'care_mailed':
      return addLoss(tx.db, { kind: entry.kind, at });
    case 'alerted':
      return markToldAgain(tx.db, entry, missing);
    case 'gap':
      return doubtWhatFollowed(tx);
    case 'made':
      return addLoss(tx.db, { kind: entry.detail.what, at });
    case 'happened':
      return addLoss(tx.db, { kind: entry.detail.event, former_id: entry.detail.id, identity, at });
    case 'held':
    case 'report_mailed':
    case 'series_ended':
      return addLoss(tx.db, { kind: entry.kind, identity, at });
    default:
  }
}

export async function redo(
  request: LockedRequest,
  entry: JournalEntry,
): Promise<'stays' | 'goes' | 'gone'> {
  const { tx, row } = request;
  switch (entry.kind) {
    case 'held':
      await addHold(request, entry.detail, LOST_PURPOSE, BY);
      break;
    case 'released': {
      const { placed_at, expires_at, protected_until } = entry.detail;
      const hold = await holds(tx.db)
        .where({ request_id: row.id, placed_at, expires_at, released_at: null })
        .orderBy('id')
        .first();
      const release = { released_by: BY, released_at: entry.at, protected_until };
      if (hold) await endHold(request, hold.id, release);
      break;
    }
    case 'stopped':
      if (entry.detail.cause === 'operator_revoked')
        await withdraw(request, { by: BY }, 'operator_revoked');
      else await stopAgain(request, entry);
      break;
    case 'series_ended':
      await endSeries(tx, row.id, entry.detail.reason, { by: BY });
      break;
    case 'review_suspended':
      await suspendReview(tx, row.id, { reason: entry.detail.reason, replayed: entry.at });
      break;
    case 'happened':
      if (entry.detail.event === 'started') await noteScanned(request, entry.at);
      break;
    case 'report_mailed':
      await noteReportMayBeSent(request, entry.detail.revision);
      break;
    case 'further_check':
      await noteLostFurtherCheck(request, entry.at);
      break;
    case 'revoked':
      await revokeTry(request, BY);
      break;
    case 'erased':
      await eraseRequest(request);
      return (await requests(tx.db).where({ id: row.id }).first('id')) ? 'stays' : 'gone';
    case 'cleared':
      if (!isOpen(row.state) && (await heldUntil(request)) === null)
        await clearFindings(request, 'restored');
      break;
    case 'deleted':
      if ((await heldUntil(request)) === null) return 'goes';
      // Its tombstone has retention delete it when the hold ends.
      if (canMove(row.state, 'cancelled')) await cancel(request, 'authorization_changed');
      await request.update({ retention_at: 0 });
      break;
    default:
  }
  return 'stays';
}

/** Also for requests that the backup never knew: their posts may still be in WordPress. */
export async function bury(
  { ctx, db }: Transaction,
  deletions: EntryOf<'deleted'>[],
): Promise<void> {
  if (deletions.length === 0) return;
  const now = await ctx.clock.shared(db);
  const stones = deletions.map(({ identity, at, detail: { id, created_at, reason, post } }) => ({
    identity,
    former_id: id,
    created_at,
    deleted_at: at,
    reason,
    post_due_at: post ? now : null,
  }));
  await addTombstones(db, stones);
}
