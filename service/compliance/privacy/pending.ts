import type { Knex } from 'knex';
import type { Applied, PendingErasure, ProviderError } from '../../../plugin/contract/privacy';
import { retryDelay } from '../../../runtime/back-off';
import type { Provider } from '../../../runtime/privacy-settings';
import { isoTime, MINUTE } from '../../../runtime/time';
import type { Context } from '../../platform/context';
import { transact, type Transaction } from '../../platform/context/transaction';
import { pending, type PendingRow, subjectKey } from '../../platform/tables/privacy';
import { applyAtProvider, providersInOrder } from './providers';
import { type Order, seal } from './sealed';
import { journalSteps } from './unfinished';

/** In place of a provider's name: this installation's own part. */
export const LOCAL = '';
/** Likewise, the posts in WordPress that never became a request. No provider's name has a space. */
export const SITE = 'WordPress site';

/** How long a process that works on an erasure is left alone with it. */
export const WORK_LEASE_MS = MINUTE;

export async function enqueue(tx: Transaction, order: Order, steps: string[]): Promise<void> {
  const { ctx, db } = tx;
  const now = await ctx.clock.shared(db);
  const shared = {
    erasure: order.request_id,
    subject_key: subjectKey(ctx, order.subject),
    sealed: seal(ctx, 'queue', order),
    created_at: now,
  };
  const rows = steps.map((provider) => ({ ...shared, provider, due_at: now + WORK_LEASE_MS }));
  if (ctx.current.wordpress !== null) rows.push({ ...shared, provider: SITE, due_at: now });
  const queued = await pending(db).where({ erasure: order.request_id }).pluck('provider');
  await pending(db).insert(rows).onConflict(['erasure', 'provider']).merge(['due_at']);
  const added = rows.map(({ provider }) => provider).filter((step) => !queued.includes(step));
  if (added.length > 0) await journalSteps(tx, 'erasure_queued', order.request_id, added);
}

export async function finishStep(ctx: Context, erasure: string, provider: string): Promise<void> {
  await transact(ctx, async (tx) => {
    await pending(tx.db).where({ erasure, provider }).delete();
    await journalSteps(tx, 'erasure_done', erasure, [provider]);
  });
}

/** Asks each provider that has yet to apply this erasure, and says how all of them stand. */
export async function applyPending(ctx: Context, order: Order): Promise<Applied[]> {
  const rows = await pending(ctx.db)
    .where({ erasure: order.request_id })
    .whereNotIn('provider', [LOCAL, SITE]);
  const known = providersInOrder(ctx);
  const outcomes: Applied[] = [];
  // One that has left the settings is not forgotten, and holds up no other.
  for (const row of rows.filter((each) => !known.some(({ name }) => name === each.provider))) {
    outcomes.push(await settle(ctx, row, 'not_configured'));
  }
  const asked: Applied[] = [];
  for (const provider of known) {
    const row = rows.find((each) => each.provider === provider.name);
    asked.push(
      row
        ? await applyOne(ctx, order, provider, row, asked)
        : { provider: provider.name, status: 'applied' },
    );
  }
  return [...outcomes, ...asked];
}

async function applyOne(
  ctx: Context,
  order: Order,
  provider: Provider,
  row: PendingRow,
  earlier: Applied[],
): Promise<Applied> {
  const blocker = earlier.find((each) => each.status === 'pending');
  if (provider.account && blocker) {
    await settle(ctx, row, blocker.error);
    return {
      ...blocker,
      provider: provider.name,
      waiting_for: blocker.waiting_for ?? blocker.provider,
    };
  }
  return settle(ctx, row, await applyAtProvider(ctx, provider, order, order.plannedAt));
}

export async function settle(
  ctx: Context,
  row: PendingRow,
  error: ProviderError | null,
): Promise<Applied> {
  const { erasure, provider, attempts } = row;
  if (error === null) {
    await finishStep(ctx, erasure, provider);
    return { provider, status: 'applied' };
  }
  const due_at = (await ctx.clock.shared(ctx.db)) + retryDelay(attempts);
  await pending(ctx.db)
    .where({ erasure, provider })
    .update({ error, attempts: attempts + 1, due_at });
  return { provider, status: 'pending', error };
}

/** Oldest first. */
export async function listPending(db: Knex): Promise<PendingErasure[]> {
  const rows = await pending(db).orderBy(['created_at', 'erasure', 'provider']);
  return rows.map((row) => ({
    request_id: row.erasure,
    provider: row.provider === LOCAL ? null : row.provider,
    error: row.error,
    attempts: row.attempts,
    confirmed_at: isoTime(row.created_at),
    next_try_at: isoTime(row.due_at),
  }));
}
