import { DAY, HOUR } from '../../../runtime/time';
import type { Context } from '../../platform/context';
import { isMysql } from '../../platform/db/connect';
import { readFacts, writeFact } from '../../platform/db/installation';
import { transact, type Transaction } from '../../platform/context/transaction';
import { demandMayAct } from '../../platform/journal/guard';
import { removeOrphans } from '../../platform/blobs/blobs';
import { blobStore } from '../../platform/context/blob-store';
import { type Discarded, discardDrafts } from './discard';
import { drafts, files } from '../../platform/tables/drafts';

const BATCH = 500;
/** Longer than any upload takes to get its row. */
const ORPHAN_AGE_MS = HOUR;

/** A draft that is being saved is locked, and so passed over. */
export async function purgeBatch(tx: Transaction, before: number): Promise<Discarded> {
  const old = drafts(tx.db)
    .where('touched_at', '<=', before)
    .orderBy('touched_at')
    .limit(BATCH)
    .forUpdate();
  return discardDrafts(tx, await (isMysql(tx.db) ? old.skipLocked() : old).pluck('key'));
}

/** Clears away forms that nobody has touched for `days`, and blobs that a crash left without a row. */
export async function purgeDeferred(
  ctx: Context,
  days: number,
): Promise<Discarded & { orphans: number }> {
  await demandMayAct(ctx);
  const store = blobStore(ctx);
  const before = (await ctx.clock.shared(ctx.db)) - days * DAY;
  const total = { drafts: 0, bindings: 0, files: 0, children: 0 };
  for (let isFull = true; isFull;) {
    const batch = await transact(ctx, (tx) => purgeBatch(tx, before));
    for (const kind of Object.keys(total) as (keyof Discarded)[]) total[kind] += batch[kind];
    isFull = batch.drafts === BATCH;
  }
  const orphans = await removeOrphans(store, {
    olderThanMs: ORPHAN_AGE_MS,
    // What is older than this database belongs to another, such as the one that it replaced.
    notBefore: Number((await readFacts(ctx.db)).created_at),
    known: async (names) =>
      new Set(await files(ctx.db).whereIn('disk_name', names).pluck('disk_name')),
  });
  return { ...total, orphans };
}

export async function runDailyPurge(ctx: Context): Promise<void> {
  const now = await ctx.clock.shared(ctx.db);
  ctx.log.info(await purgeDeferred(ctx, ctx.config.purge_days), 'unsaved forms purged');
  await writeFact(ctx.db, 'purged_at', String(now));
}
