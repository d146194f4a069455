import type { Transaction } from '../../platform/context/transaction';
import { discardDrafts } from '../../results/drafts/discard';
import { drafts, type FileRow, files } from '../../platform/tables/drafts';
import { deleteFiles } from '../../results/drafts/files';
import { passOnDismissals } from '../../results/review/record-dismissals';
import { heldUntil, protectionsOf } from '../holds/protection';
import { journal } from '../../platform/journal/record';
import { findingsTables } from '../../platform/tables/catalogue';
import { skipWaiting } from '../../platform/outbox/outbox';
import { outbox } from '../../platform/tables/mail';
import { passOnBodies } from '../../authorization/queue/result-bodies';
import { cancel, withdraw } from '../../authorization/requests/cancel';
import type { LockedRequest } from '../../authorization/requests/locked-request';
import { requests } from '../../platform/tables/requests';
import { passOnPatterns } from '../../authorization/requests/patterns';
import { isOpen } from '../../authorization/requests/states';
import { noteFindingsGone } from '../../authorization/requests/stale-sites';
import { addTombstones } from './tombstones';
import type { DeletionReason } from '../../platform/tables/retention';
import { acceptances } from '../../platform/tables/intake';
import { dropUnneededClients } from '../../authorization/clients/record';
import { passOnCareReports } from '../../results/month/keeping';

// Callers ask `demandCurrent` first, outside their transaction: a restored database may lack a hold.

/** Removes all that a scan found and all that was written about it. The signed evidence stays. */
export async function clearFindings(
  request: LockedRequest,
  reason: 'retention' | 'erasure' | 'restored',
): Promise<void> {
  await clearFindingsOf(request.tx, [request], reason);
}

export async function clearFindingsOf(
  tx: Transaction,
  locked: LockedRequest[],
  reason: 'retention' | 'erasure' | 'restored',
): Promise<void> {
  const uncleared = locked.filter(({ row }) => row.findings_cleared_at === null);
  if (uncleared.length === 0) return;
  if (uncleared.some(({ row }) => isOpen(row.state)))
    throw new Error('A request must end before its findings are cleared.');
  const { db } = tx;
  const ids = await unheldIds(tx, uncleared);
  await discardForms(tx, ids, ['review']);
  await passOnDismissals(
    db,
    uncleared.map(({ row }) => row),
  );
  await deleteFindings(tx, ids);
  await noteFindingsGone(db, uncleared);
  await skipWaiting(outbox(db).whereIn('request_id', ids).where({ kind: 'report' }));
  for (const request of uncleared) {
    await request.update({ findings_cleared_at: request.now, verdict: null, correcting: 0 });
    await request.record('findings_cleared', { reason });
    journal(request, 'cleared');
  }
}

/** Deletes requests and all that hangs on them, and leaves tombstones. */
export async function deleteRequests(
  tx: Transaction,
  locked: LockedRequest[],
  reason: DeletionReason,
): Promise<void> {
  if (locked.length === 0) return;
  const { db } = tx;
  const ids = await unheldIds(tx, locked);
  // Cancelling keeps the site's lock until traffic that was already admitted has ended.
  for (const request of locked)
    if (isOpen(request.row.state)) await cancel(request, 'authorization_changed');
  await discardForms(tx, ids, ['review', 'authority', 'hold']);
  await deleteFiles(tx, await files(db).whereIn('request_id', ids));
  // Only a site's own form gives a contract, and only that leaves a post in WordPress.
  const posted = await acceptances(db)
    .whereIn('request_id', ids)
    .whereNotNull('contract')
    .pluck('request_id');
  const stones = locked.map((request) => {
    const { id, identity, created_at, retry_of, imported_at } = request.row;
    const post = retry_of === null && (imported_at !== null || posted.includes(id));
    journal(request, 'deleted', { id, created_at, reason, post });
    const post_due_at = post ? request.now : null;
    return { identity, former_id: id, created_at, deleted_at: request.now, reason, post_due_at };
  });
  await addTombstones(db, stones);
  // Tables that are derived from the findings have no foreign key to do this.
  await deleteFindings(tx, ids);
  await noteFindingsGone(db, locked);
  await passOnPatterns(
    db,
    locked.map(({ row }) => row),
  );
  await requests(db).whereIn('id', ids).delete();
  await dropUnneededClients(
    db,
    locked.map(({ row }) => row.mailbox),
  );
}

/**
 * The first step of an erasure: ends the request if it is live, and records and journals the wish.
 * Gives the end of a hold that forbids the other steps for now; retention takes them up then.
 */
export async function beginErasure(request: LockedRequest): Promise<number | null> {
  await withdraw(request);
  const until = await heldUntil(request);
  const { erased_at } = request.row;
  await request.update({
    erased_at: erased_at ?? request.now,
    erasure_pending: until === null ? 0 : 1,
    retention_at: 0,
  });
  if (erased_at === null) await request.record('erasure_asked');
  if (request.row.run_number === 1) await dropUnneededClients(request.tx.db, [request.row.mailbox]);
  journal(request, 'erased');
  return until;
}

async function deleteFindings(tx: Transaction, ids: number[]): Promise<void> {
  await passOnBodies(tx.db, ids);
  await passOnCareReports(tx.db, ids);
  for (const { table, part, subject, erasure } of findingsTables()) {
    const rows = tx.db(table).whereIn(subject.column, ids);
    void part?.where(rows);
    if ('as' in erasure && erasure.as === 'files') await deleteFiles(tx, (await rows) as FileRow[]);
    else await rows.delete();
  }
}

/** The last guard: whatever a caller decided, nothing of a held request goes. */
async function unheldIds({ db }: Transaction, locked: LockedRequest[]): Promise<number[]> {
  const ids = locked.map(({ row }) => row.id);
  const protections = await protectionsOf(db, ids);
  const held = locked.find(({ row, now }) => (protections.get(row.id) ?? 0) > now);
  if (held) throw new Error(`Request ${held.row.id} is held.`);
  return ids;
}

async function discardForms(tx: Transaction, ids: number[], forms: string[]): Promise<void> {
  const keys = await drafts(tx.db).whereIn('parent_id', ids).whereIn('form', forms).pluck('key');
  if (keys.length === 0) return;
  await discardDrafts(tx, await drafts(tx.db).whereIn('key', keys).forUpdate().pluck('key'));
}
