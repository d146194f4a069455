import { setTimeout as sleep } from 'node:timers/promises';
import { NO_PROGRESS, type Progress } from '../../../runtime/progress';
import type { Context } from '../../platform/context';
import { transact, type Transaction } from '../../platform/context/transaction';
import { demandMayAct } from '../../platform/journal/guard';
import { LockedRequest } from '../../authorization/requests/locked-request';
import { type RequestRow, requests } from '../../platform/tables/requests';
import { canMove } from '../../authorization/requests/states';
import { personalTables } from '../../platform/tables/catalogue';
import { eraseRequests } from '../removal/erase-request';
import { eraseRows } from '../removal/erase-rows';
import { clearLeftovers } from '../removal/leftovers';
import { enqueue, finishStep, LOCAL } from './pending';
import { hangsOnRequests, personalOf, rowsOf } from '../removal/reach';
import type { Order } from './sealed';
import { renewClient } from '../../authorization/clients/record';

/** Up to this many requests are erased in one transaction. On SQLite a Stop waits for one. */
export const REQUESTS_AT_ONCE = 100;

interface Options {
  /** Their turns are queued with the first step, so that a crash cannot lose them. */
  providers?: string[];
  progress?: Progress | undefined;
  stopped?: AbortSignal | undefined;
}

/**
 * Erases a subject from this installation. The first transaction also stores the order, so however
 * many it takes, either nothing happens or all of it does: the service finishes what was cut short.
 */
export async function eraseLocally(
  ctx: Context,
  order: Order,
  options: Options = {},
): Promise<void> {
  const { providers = [], progress = NO_PROGRESS, stopped } = options;
  const mailbox = order.subject;
  const ownTables = personalTables().filter((table) => !hangsOnRequests(table));
  let left = await requestsOf(ctx, order);
  progress.step('Erasing requests', left.length);
  do {
    const batch = left.splice(0, REQUESTS_AT_ONCE).sort((a, b) => a - b);
    // A restored database may lack a hold.
    await demandMayAct(ctx);
    const began = performance.now();
    await transact(ctx, async (tx) => {
      await enqueue(tx, order, [LOCAL, ...providers]);
      // Each time, because a row of these may bring about a new request.
      await eraseRows(tx, ownTables, { mailbox });
      await eraseRequests(tx, await lockAll(tx, batch));
    });
    progress.advance(batch.length);
    if (left.length === 0) left = await requestsOf(ctx, order, { erased_at: null });
    // Other processes only poll for SQLite's lock, so they need a real gap.
    if (left.length > 0) await sleep((performance.now() - began) / 2);
    if (stopped?.aborted) return;
  } while (left.length > 0);
  await transact(ctx, async ({ db }) => renewClient(db, mailbox, await ctx.clock.shared(db)));

  // In a transaction, so that a node which does not know every table cannot call it done.
  if (await clearLeftovers(ctx)) await finishStep(ctx, order.request_id, LOCAL);
  ctx.log.info({ erasure: order.request_id.slice(0, 16) }, 'a subject was erased');
}

/** Those that could still cause traffic come first, and those that were erased before come last. */
async function requestsOf(ctx: Context, order: Order, where = {}): Promise<number[]> {
  type Ranked = Pick<RequestRow, 'id' | 'state' | 'erased_at' | 'confirmed_at' | 'series_id'>;
  const all = rowsOf({ ctx, db: ctx.db }, personalOf(requests), { mailbox: order.subject });
  const last = order.previewed?.lastRequest;
  // A new signature is a new wish, even if this erasure is finished late. A run or a retry is not.
  if (last !== undefined)
    void all.where((covered) => {
      for (const column of ['id', 'series_id', 'retry_of'])
        void covered.orWhere(column, '<=', last);
    });
  const rows = await all
    .where(where)
    .select<Ranked[]>('id', 'state', 'erased_at', 'confirmed_at', 'series_id');
  const rank = ({ id, state, erased_at, confirmed_at, series_id }: Ranked): number => {
    if (erased_at !== null) return 2;
    // A series makes runs long after the request that was signed for it is over.
    return confirmed_at !== null && (canMove(state, 'cancelled') || id === series_id) ? 0 : 1;
  };
  return rows.sort((a, b) => rank(a) - rank(b)).map(({ id }) => id);
}

async function lockAll(tx: Transaction, ids: number[]): Promise<LockedRequest[]> {
  const locked = [];
  for (const id of ids) locked.push(await LockedRequest.lock(tx, id));
  return locked.filter((request) => request !== undefined);
}
