import { NO_PROGRESS, type Progress } from '../../../runtime/progress';
import type { Context } from '../../platform/context';
import { exclusively } from '../../platform/db/exclusive';
import { writeFact } from '../../platform/db/installation';
import { transact, type Transaction } from '../../platform/context/transaction';
import { inTurns } from '../../platform/db/turns';
import { clearLeftovers } from '../removal/leftovers';
import { LockedRequest } from '../../authorization/requests/locked-request';
import { requests } from '../../platform/tables/requests';
import { deleteRequests } from '../removal/remove';
import { type Comparison, storedTokens } from '../../platform/journal/compare';
import { type JournalEntry, writtenLast } from '../../platform/tables/journal';
import { compare } from '../../platform/journal/guard';
import { lengthOf, storeEntries } from '../../platform/journal/record';
import { findSetAside, setPendingAside } from '../../authorization/requests/set-aside';
import { newestEventId } from '../../authorization/requests/events';
import { standBy } from '../../platform/journal/standby';
import { addLoss } from './losses';
import { bury, redo, redoForInstallation } from './redo';

const BATCH = 50;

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
