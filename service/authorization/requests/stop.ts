import type { Knex } from 'knex';
import { recipientOf } from '../../../core/mailbox';
import type { Context } from '../../platform/context';
import { transact, type Transaction } from '../../platform/context/transaction';
import { journal } from '../../platform/journal/record';
import { contactKey, type InvitationRow, invitations } from '../../platform/tables/invitations';
import { type EventDetail, type RequestRow, requests } from '../../platform/tables/requests';
import { seriesRows } from '../../platform/tables/series';
import { setOptOut, stopOffers } from '../invitations/end';
import { seriesOf } from '../series/row';
import { withdraw } from './cancel';
import { LockedRequest } from './locked-request';
import { findRequest } from './row';
import { applyTimers } from './timers';
import { isDiskFull } from '../../platform/db/faults';
import { keepStop, type StopOrder, takeKeptStops } from '../../platform/journal/kept-stops';
import { traceOf } from '../links/mailed';
import { journalByTrace } from './traced-stops';

// A Stop is about a mailbox and a site, whichever request's link it came by. Only a link that was
// mailed may lead here. Invitations go first: signing one makes requests that need no confirmation.

/** Few enough that no transaction keeps others waiting. */
const AT_ONCE = 25;

/** Ends all that this address has open or standing for the site and its www twin. */
export function stopSite(ctx: Context, email: string, site: string): Promise<void> {
  return stopOrKeep(ctx, { email, ends: { site } });
}

/** Ends every site of this address, and its invitations, now and to come. */
export function stopAll(ctx: Context, email: string): Promise<void> {
  return stopOrKeep(ctx, { email, ends: 'all' });
}

/** The client wants no invitation. Gives this one as it now is: it may have been signed meanwhile. */
export async function decline(
  ctx: Context,
  { id, contact_email }: InvitationRow,
): Promise<InvitationRow | undefined> {
  await stopOrKeep(ctx, { email: contact_email, ends: 'invitations' });
  return invitations(ctx.db).where({ id }).first();
}

/** A Stop holds even if the database has no room for it. */
async function stopOrKeep(ctx: Context, order: StopOrder): Promise<void> {
  try {
    await carryOut(ctx, order);
  } catch (err) {
    if (!isDiskFull(err)) throw err;
    keepStop(ctx, order);
    ctx.log.error({ err }, 'a Stop waits for room on the disk, and nothing is scanned until then');
  }
}

export function finishKeptStops(ctx: Context): Promise<void> {
  return takeKeptStops(ctx, (order) => carryOut(ctx, order));
}

async function carryOut(ctx: Context, { email, ends }: StopOrder): Promise<void> {
  const site = typeof ends === 'object' ? ends.site : undefined;
  if (site === undefined) await transact(ctx, (tx) => setOptOut(tx, contactKey(ctx, email), true));
  else await stopOffers(ctx, contactKey(ctx, email), site);
  if (ends === 'invitations') return;
  const hasEnded = await stopEach(ctx, unstopped(ctx.db, email).where(ends === 'all' ? {} : ends));
  if (hasEnded) await journalByTrace(ctx, traceOf(ctx, email, site));
}

/** The signed requests and further tries that no Stop has reached. A scheduled run ends with its series. */
export function unstopped(db: Knex, email: string): ReturnType<typeof requests> {
  return requests(db)
    .where({ recipient: recipientOf(email), run_number: 1 })
    .whereNull('stopped_at');
}

/**
 * Says whether it ended any. It asks again until none is left, because a further try may be made
 * while a lock is waited for.
 */
async function stopEach(ctx: Context, left: ReturnType<typeof requests>): Promise<boolean> {
  for (let hasEnded = false; ; hasEnded = true) {
    const ids = await left.clone().orderBy('id').limit(AT_ONCE).pluck('id');
    if (ids.length === 0) return hasEnded;
    await transact(ctx, (tx) => stopTogether(tx, ids));
  }
}

async function stopTogether(tx: Transaction, ids: number[]): Promise<void> {
  for (const request of await lockWithRuns(tx, ids)) {
    if (request.row.run_number > 1 || request.row.stopped_at !== null) continue;
    await applyTimers(request);
    await stopOne(request);
    // It may have been under way, or not yet renewed, when a backup was made.
    if (request.row.error_code !== 'customer_stopped') journal(request, 'stopped', { alone: true });
  }
}

/** All at once and oldest first, before any series or site: the order in which others lock them. */
async function lockWithRuns(tx: Transaction, ids: number[]): Promise<LockedRequest[]> {
  const runs = await seriesRows(tx.db)
    .whereIn('request_id', ids)
    .whereNull('ended_at')
    .pluck('latest_id');
  return LockedRequest.lockEach(tx, [...ids, ...runs]);
}

/** One request's share of a Stop, which is also what the journal repeats. */
export async function stopOne(request: LockedRequest, detail: EventDetail = {}): Promise<void> {
  await withdraw(request, detail);
  const { run_number, stopped_at } = request.row;
  if (run_number === 1 && stopped_at === null) await request.update({ stopped_at: request.now });
}

/** Whether the contact has stopped this request's signature. Release 0.2.0 noted only what a Stop ended. */
export async function wasStopped(db: Knex, row: RequestRow): Promise<boolean> {
  if (row.error_code === 'customer_stopped') return true;
  // Someone who only typed the address must not learn of a Stop that ended nothing of theirs.
  if (row.confirmed_at === null) return false;
  if (row.stopped_at !== null) return true;
  const series = await seriesOf(db, row);
  if (series === undefined) return false;
  if (series.end_reason === 'customer_stopped') return true;
  return Boolean((await findRequest(db, series.request_id))?.stopped_at);
}
