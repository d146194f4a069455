import type { Knex } from 'knex';
import { registeredDomain } from '../../../core/target';
import type { ProfileId } from '../../../plugin/contract/profiles';
import type { Job } from '../../../plugin/contract/worker-routes';
import { dailyQuota, type Quota, quotaFreeAt, takeQuota } from '../requests/quota';
import type { Context } from '../../platform/context';
import { awaitsComparison, comparedDomain, withoutKeptReviews } from '../control/name-servers';
import { provenHosts } from '../requests/hosts';
import type { LockedRequest } from '../requests/locked-request';
import { type RequestRow, requests } from '../../platform/tables/requests';
import { isEarly, isProofStale, skipRun } from '../series/fresh-proof';
import { grantLease, SCAN_LEASE_MS } from './lease';
import { CANDIDATES, type Claimable } from './pick';
import { whereSiteIsFree } from './site-lock';

type ClaimedJob = Omit<Job, 'scanner_url'>;

// Daily quotas are spent here, on requests that are confirmed and proven, so that nobody can use up
// another's share by asking. The overflow stays queued. Routine runs spend none, since their signed
// frequency bounds them, and they wait behind every customer.

function globalQuota(ctx: Context): Quota {
  return dailyQuota(ctx, 'scans', 'all', ctx.config.global_daily_limit);
}

/** Kept for other domains, so that one with many subdomains cannot take a whole day's scans. */
const RESERVED_SCANS = 10;

function ownQuotas(ctx: Context, row: RequestRow): Quota[] {
  const { target_daily_limit, global_daily_limit } = ctx.config;
  // Another try has a limit of its own, and should not wait a day behind the try that failed.
  const scanned = row.retry_of === null ? (row.twin === null ? row.host : row.site) : row.identity;
  const share = Math.max(RESERVED_SCANS, global_daily_limit - RESERVED_SCANS);
  return [
    dailyQuota(ctx, 'scans', scanned, target_daily_limit),
    dailyQuota(ctx, 'domain-scans', registeredDomain(row.host), share),
  ];
}

async function ownQuotasFreeAt(ctx: Context, db: Knex, row: RequestRow): Promise<number> {
  let freeAt = 0;
  for (const quota of ownQuotas(ctx, row)) freeAt = Math.max(freeAt, await quotaFreeAt(db, quota));
  return freeAt;
}

/** When the installation's daily quota next has room. */
export function scansAllowedAt(ctx: Context): Promise<number> {
  return quotaFreeAt(ctx.db, globalQuota(ctx));
}

/** The earliest time at which the daily quotas let this request be scanned. */
export async function scanAllowedAt(ctx: Context, row: RequestRow): Promise<number> {
  return Math.max(await scansAllowedAt(ctx), await ownQuotasFreeAt(ctx, ctx.db, row));
}

/** The limits may have been raised since these waits were worked out. */
export async function forgetQuotaWaits(ctx: Context): Promise<void> {
  await requests(ctx.db)
    .where({ state: 'queued' })
    .where('not_before', '>', 0)
    .update({ not_before: 0 });
}

/** `compares`: the worker can look up the name servers that a review depends on. */
export function jobsOf(profiles: readonly ProfileId[], compares: boolean): Claimable<ClaimedJob> {
  return {
    async candidates(ctx) {
      const now = await ctx.clock.shared(ctx.db);
      const queued = (routine: 0 | 1): ReturnType<typeof requests> =>
        whereSiteIsFree(requests(ctx.db), now)
          .where({ state: 'queued', restored_at: null, routine })
          .whereIn('profile', profiles)
          .where('not_before', '<=', now)
          .where(compares ? {} : withoutKeptReviews)
          .orderBy(['created_at', 'id'])
          .limit(CANDIDATES);
      let ids = await queued(0).pluck('id');
      if (ids.length > 0 && (await scansAllowedAt(ctx)) > now)
        ids = await queued(0).where({ quota_spent: 1 }).pluck('id');
      if (ids.length === CANDIDATES) return ids;
      // Someone is waiting for a further check.
      const routine = queued(1)
        .clearOrder()
        .orderBy('further', 'desc')
        .orderBy(['created_at', 'id']);
      return [...ids, ...(await routine.pluck('id'))];
    },
    isWaiting: (row) => row.state === 'queued',
    async lease(request) {
      if (isProofStale(request)) {
        await skipRun(request, 'proof_stale');
        return undefined;
      }
      // A new review first has its name servers noted.
      if (comparedDomain(request.row) === undefined && (await isEarly(request))) {
        await skipRun(request, 'not_due');
        return undefined;
      }
      const { quota_spent, routine } = request.row;
      if (quota_spent === 0 && routine === 0 && !(await spendQuotas(request))) return undefined;
      const { hash, until, wire } = await grantLease(request, SCAN_LEASE_MS, { traffic: false });
      await request.move('leased', 'claimed', {
        lease_hash: hash,
        lease_until: until,
        quota_spent: 1,
        servers_compared_at: null,
      });
      const { terms_hash, profile } = request.row;
      return {
        ...wire,
        terms_hash,
        profile: profile as ProfileId,
        hosts: provenHosts(request.row),
        ...(awaitsComparison(request.row) && { wants_name_servers: true }),
      };
    },
  };
}

async function spendQuotas(request: LockedRequest): Promise<boolean> {
  const { tx, row, now } = request;
  // The site's lock is held, so nobody else can spend the host's quota between the look and the take.
  const freeAt = await ownQuotasFreeAt(tx.ctx, tx.db, row);
  if (freeAt > now) {
    await request.update({ not_before: freeAt });
    return false;
  }
  if (!(await takeQuota(request, globalQuota(tx.ctx)))) return false;
  for (const quota of ownQuotas(tx.ctx, row)) await takeQuota(request, quota);
  return true;
}
