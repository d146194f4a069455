import type { Knex } from 'knex';
import { GRANT_VALID_MS } from '../../../plugin/contract/worker-routes';
import { DAY, SECOND } from '../../../runtime/time';
import type { LockedRequest } from '../requests/locked-request';
import type { RequestRow } from '../../platform/tables/requests';
import { type SiteLock, siteLocks } from '../../platform/tables/queue';

// One piece of traffic at a time reaches a site, however many requests name it.

const QUIET_MS = SECOND;
const LONGEST_REQUEST_MS = GRANT_VALID_MS + 10 * SECOND;

export interface SiteUse {
  /** Whether the holder sends the site requests. A look in the DNS sends none. */
  traffic: boolean;
}

export function whereSiteIsFree<Query extends Knex.QueryBuilder>(query: Query, now: number): Query {
  return query.whereNotExists((locks) => {
    void locks
      .select('site')
      .from('site_locks')
      .whereRaw('site_locks.site = requests.site')
      .where('held_until', '>', now);
  }) as Query;
}

/** Holds the lock's row until the transaction ends, and gives it if the site is free. */
export async function lockIfFree({ tx, row, now }: LockedRequest): Promise<SiteLock | undefined> {
  await siteLocks(tx.db)
    .insert({ site: row.site, holder: row.id, held_until: 0 })
    .onConflict('site')
    .merge(['site']);
  return siteLocks(tx.db).where({ site: row.site }).where('held_until', '<=', now).first();
}

/** Traffic is noted before it begins, because a holder may lapse with a grant in its hand. */
export async function holdSite(
  { tx, row }: LockedRequest,
  until: number,
  use: SiteUse,
): Promise<void> {
  await siteLocks(tx.db)
    .where({ site: row.site })
    .update({
      holder: row.id,
      held_until: until,
      ...(use.traffic && { traffic_tail_ms: GRANT_VALID_MS }),
    });
}

/** Frees the site once its worker has reported. After traffic, the next request keeps its distance. */
export async function releaseSite(request: LockedRequest, use: SiteUse): Promise<void> {
  const { now } = request;
  await shorten(request, {
    held_until: now,
    ...(use.traffic && { quiet_until: now + QUIET_MS, traffic_tail_ms: 0 }),
  });
}

/** Frees the site when a request that was already admitted can no longer be in flight. */
export async function releaseSiteAfterTraffic(request: LockedRequest): Promise<void> {
  await shorten(request, { held_until: Math.max(request.now, trafficEndsAt(request.row)) });
}

/** Until when the previous holder's traffic keeps one of `sites` off limits. One query answers for all. */
export function quietTimesOf(db: Knex, sites: string[]): (site: string) => Promise<number> {
  let locks: SiteLock[] | undefined;
  return async (site) => {
    locks ??= await siteLocks(db).whereIn('site', sites);
    return locks.find((lock) => lock.site === site)?.quiet_until ?? 0;
  };
}

export async function purgeSiteLocks(db: Knex, now: number): Promise<void> {
  await siteLocks(db)
    .where('held_until', '<', now - DAY)
    .delete();
}

function trafficEndsAt(row: RequestRow): number {
  const checking = row.control_state === 'checking' && row.control_admitted === 1;
  const lastAdmitted = checking ? row.control_last_at : row.last_admit_at;
  return lastAdmitted === null ? 0 : lastAdmitted + LONGEST_REQUEST_MS + QUIET_MS;
}

async function shorten({ tx, row }: LockedRequest, changes: Partial<SiteLock>): Promise<void> {
  await siteLocks(tx.db).where({ site: row.site, holder: row.id }).update(changes);
  tx.signals.add('work');
}
