import type { Context } from '../../platform/context';
import { eraseLocally } from './erase-subject';
import { applyPending, LOCAL, SITE, WORK_LEASE_MS } from './pending';
import { pending } from '../../platform/tables/privacy';
import { unseal } from './sealed';
import { eraseSitePosts } from './site-posts';
import { SchemaMismatch } from '../../platform/db/schema';
import { demandMayAct } from '../../platform/journal/guard';

const ERASURES_AT_ONCE = 20;

/** Takes up confirmed erasures whose turn has come, or with `all` every one that is unfinished. */
export async function retryErasures(
  ctx: Context,
  { all = false, stopped }: { all?: boolean; stopped?: AbortSignal } = {},
): Promise<void> {
  await demandMayAct(ctx);
  const now = await ctx.clock.shared(ctx.db);
  const queue = (): ReturnType<typeof pending> => pending(ctx.db).whereNot({ provider: SITE });
  const rows = await (all
    ? queue()
    : queue().where('due_at', '<=', now).orderBy('due_at').limit(ERASURES_AT_ONCE));
  for (const erasure of new Set(rows.map((row) => row.erasure))) {
    if (stopped?.aborted) return;
    const steps = (): ReturnType<typeof pending> => queue().where({ erasure });
    // Moving the time is the claim, so that two nodes do not both call.
    const due = all ? steps() : steps().where('due_at', '<=', now);
    const claimed = await due.update({ due_at: (await ctx.clock.shared(ctx.db)) + WORK_LEASE_MS });
    if (claimed === 0) continue;
    try {
      const left = await steps();
      const order = unseal(ctx, 'queue', left[0]?.sealed ?? '');
      if (order === undefined) continue;
      if (left.some(({ provider }) => provider === LOCAL))
        await eraseLocally(ctx, order, { stopped });
      if (!stopped?.aborted) await applyPending(ctx, order);
    } catch (err) {
      if (err instanceof SchemaMismatch) throw err;
      ctx.log.error({ err }, 'an erasure could not be finished');
    }
  }
  await eraseSitePosts(ctx, { all, stopped });
}
