import { NO_PROGRESS, type Progress } from '../../../runtime/progress';
import type { Context } from '../../platform/context';
import { exclusively } from '../../platform/db/exclusive';
import { writeFact } from '../../platform/db/installation';
import { transact, type Transaction } from '../../platform/context/transaction';
import { inTurns } from '../../platform/db/turns';
import { addHold, endHold } from '../holds/holds';
import { holds } from '../../platform/tables/holds';
import { heldUntil } from '../holds/protection';
import { applyEntry } from '../../authorization/invitations/end';
import { eraseRequest } from '../removal/erase-request';
import { clearLeftovers } from '../removal/leftovers';
import { cancel, revokeTry, withdraw } from '../../authorization/requests/cancel';
import { LockedRequest } from '../../authorization/requests/locked-request';
import { requests } from '../../platform/tables/requests';
import { canMove, isOpen } from '../../authorization/requests/states';
import { clearFindings, deleteRequests } from '../removal/remove';
import { addTombstones } from '../removal/tombstones';
import { type Comparison, storedTokens } from '../../platform/journal/compare';
import { type EntryOf, type JournalEntry, writtenLast } from '../../platform/tables/journal';
import { compare } from '../../platform/journal/guard';
import { lengthOf, storeEntries } from '../../platform/journal/record';
import {
  findSetAside,
  noteReportMayBeSent,
  noteScanned,
  setPendingAside,
} from '../../authorization/requests/set-aside';
import { newestEventId } from '../../authorization/requests/events';
import { suspendReview } from '../../authorization/control/suspension';
import { endSeries } from '../../authorization/series/end';
import { noteLostFurtherCheck } from '../../authorization/series/further';
import { markToldAgain } from '../../results/alerts/told';
import { standBy } from '../../platform/journal/standby';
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
import { removeRecipientAgain } from '../../authorization/recipients/recipients';

const BATCH = 50;
const LOST_PURPOSE =
  'Placed after the backup was made. Its stated purpose was lost in the restore.';

/** Holds come first, so that they protect; deletions last, so that nothing acts on what has gone. */
const ORDER: JournalEntry['kind'][] = [
  'fact',
  'operator_removed',
  'key_retired',
  'erasure_done',
  'erasure_queued',
  'held',
  'released',
  'made',
  'happened',
  'further_check',
  'alerted',
  'report_mailed',
  'care_mailed',
  'recipient_gone',
  'gap',
  'uninvited',
  'refusal',
  'stopped',
  'owner_stopped',
  'revoked',
  'series_ended',
  'review_suspended',
  'erased',
  'cleared',
  'deleted',
  'noted',
];

export interface Replay {
  entries: number;
  /** How many scans and mails now wait for `reconcile`. */
  scans_waiting: number;
  mail_waiting: number;
}

export interface ReplayOptions {
  /** Takes a restore to have ended, and gives up on entries that only another node has. */
  force?: boolean | undefined;
  waitSeconds?: number;
  progress?: Progress;
  stopped?: AbortSignal;
}

/**
 * Does again what this node's journal holds and the database has lost. Null if there was nothing to do.
 * Each entry commits with its effect, so a replay that was cut short goes on where it stopped.
 */
export async function replayJournal(
  ctx: Context,
  options: ReplayOptions = {},
): Promise<Replay | null> {
  const { waitSeconds = 0, progress = NO_PROGRESS, stopped } = options;
  let replay: Replay | null = null;
  await exclusively(ctx.db, { name: 'journal', waitSeconds }, async () => {
    const newestEvent = await newestEventId(ctx.db);
    const wasForced = options.force === true && (await stopWaiting(ctx, await compare(ctx)));
    const { missing } = await compare(ctx);
    const entries = missing.toSorted(inOrder);
    const last = entries.at(-1);
    if (last !== undefined) {
      await writeFact(ctx.db, 'journal_awaits', last.token);
      await standBy(ctx, 'restored');
      await setPendingAside(ctx);
      const noted = entries.findLast((entry) => entry.kind === 'noted');
      if (noted && noted.detail.event > newestEvent)
        await addLoss(ctx.db, { kind: 'activity', at: noted.at });
      progress.step('Replaying the journal', entries.length);
      await inTurns(entries, BATCH, async (some) => {
        await transact(ctx, (tx) => replayEach(tx, some, entries));
        progress.advance(some.length);
        return !stopped?.aborted;
      });
      await clearLeftovers(ctx);
    } else if (!wasForced) return;
    const { scans, mail } = await findSetAside(ctx.db);
    replay = { entries: entries.length, scans_waiting: scans.length, mail_waiting: mail.length };
  });
  return replay;
}

/** Of one fact the latest value counts, and a node's file need not be in the order of time. */
function inOrder(a: JournalEntry, b: JournalEntry): number {
  return ORDER.indexOf(a.kind) - ORDER.indexOf(b.kind) || (a.kind === 'fact' ? a.at - b.at : 0);
}

async function stopWaiting(ctx: Context, { standing, facts }: Comparison): Promise<boolean> {
  if (standing !== 'restoring' && standing !== 'awaited') return false;
  await standBy(ctx, 'restored');
  await setPendingAside(ctx);
  await writeFact(ctx.db, 'journal_awaits', '');
  await writeFact(ctx.db, 'journal_mark', facts.journal_mark ?? '0:');
  await writtenLast(ctx.db)
    .insert({ id: 1, journal_length: lengthOf(facts.journal_mark) })
    .onConflict('id')
    .merge();
  return true;
}

async function replayEach(
  tx: Transaction,
  some: JournalEntry[],
  missing: JournalEntry[],
): Promise<void> {
  const stored = await storedTokens(
    tx.db,
    some.map(({ token }) => token),
  );
  const entries = some.filter(({ token }) => !stored.has(token));
  if (entries.length === 0) return;
  // By identity alone: the ids of lost requests are given out again.
  const identities = entries.flatMap(({ identity }) => identity ?? []);
  const ids = await requests(tx.db).whereIn('identity', identities).pluck('id');
  const locked = await LockedRequest.lockEach(tx, ids);
  const byIdentity = new Map(locked.map((request) => [request.row.identity, request]));

  const doomed: LockedRequest[] = [];
  await bury(
    tx,
    entries.filter((entry) => entry.kind === 'deleted'),
  );
  for (const entry of entries) {
    await redoForInstallation(tx, entry, missing);
    const request = byIdentity.get(entry.identity ?? '');
    if (request === undefined) continue;
    const outcome = await redo(request, entry);
    if (outcome !== 'stays') byIdentity.delete(request.row.identity);
    if (outcome === 'goes') doomed.push(request);
  }
  await deleteRequests(tx, doomed, 'restored');
  tx.beforeCommit.push(() => storeEntries(tx.db, entries));
}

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

async function redo(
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
async function bury({ ctx, db }: Transaction, deletions: EntryOf<'deleted'>[]): Promise<void> {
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
