import { setTimeout as sleep } from 'node:timers/promises';
import { dayOf } from '../../../core/day';
import { ruleFor, type Rules } from '../../../core/policy';
import { type OneAtATime, oneAtATime } from '../../../runtime/one-at-a-time';
import { oneForEach } from '../../../runtime/one-for-each';
import { NO_PROGRESS, type Progress } from '../../../runtime/progress';
import { currentData } from '../advisories/current';
import type { Context } from '../../platform/context';
import { isMysql } from '../../platform/db/connect';
import { SchemaMismatch } from '../../platform/db/schema';
import { inChunks } from '../../../runtime/lists';
import { currentPolicy } from '../policy/current';
import { deriveSites } from './derive';
import { Matcher } from './matcher';
import {
  type Item,
  siteFindings,
  sites,
  siteSoftware,
  staleSites,
} from '../../platform/tables/sites';
import { DamagedValue } from '../../platform/tables/damaged';

const SITES_AT_A_TIME = 50;
const BRIEFLY_MS = 300;

interface Options {
  /** Ends the work after the sites in hand. */
  signal?: Pick<AbortSignal, 'aborted'>;
  /** The same after this time, but not before the first sites. */
  limitMs?: number;
  progress?: Progress;
}

interface Memory {
  /** The advisories and the day that this process last compared the stored versions with. */
  matched?: string;
  /** The policy's revision that it last compared the stored findings with. */
  judged?: number;
  /** Callers in one process take turns, so that they do not all work on the same sites. */
  inTurn: OneAtATime;
}

const memoryOf = oneForEach((): Memory => ({ inTurn: oneAtATime() }));

/**
 * Brings the sites' entries up to date with all that has been committed, with today's advisories and with the policy.
 * Gives how many sites are still behind.
 */
export async function catchUp(ctx: Context, options: Options = {}): Promise<number> {
  const { signal, limitMs = Infinity, progress = NO_PROGRESS } = options;
  const until = performance.now() + limitMs;
  const { db } = ctx;
  const memory = memoryOf(db);
  const { inTurn } = memory;

  await inTurn(() => currentMatcher(ctx, memory));
  const last = await staleSites(db).orderBy('id', 'desc').first('id');
  if (last === undefined) return 0;
  const noted = (): ReturnType<typeof staleSites> => staleSites(db).where('id', '<=', last.id);
  const countLeft = async (): Promise<number> =>
    Number((await noted().countDistinct<{ n: number }[]>({ n: 'site' }))[0]?.n);
  const failed: string[] = [];
  if (progress !== NO_PROGRESS) progress.step('Bringing sites up to date', await countLeft());

  for (let more = true; more && !signal?.aborted;) {
    const began = performance.now();
    more = await inTurn(async () => {
      if (signal?.aborted) return false;
      // After the last sites too: an update may have come while they were being written.
      const matcher = await currentMatcher(ctx, memory);
      // A check may bring an alert, so it does not wait behind a change that touches every site.
      const notes = await noted()
        .whereNotIn('site', failed)
        .orderByRaw('request_id is null, id')
        .limit(SITES_AT_A_TIME)
        .pluck('site');
      const names = [...new Set(notes)];
      if (names.length === 0) return false;
      failed.push(...(await deriveEach(ctx, matcher, names)));
      progress.advance(names.length);
      return true;
    });
    more &&= performance.now() < until;
    // Other processes only poll for SQLite's lock, and this one has other callers.
    if (more && !isMysql(db)) await sleep((performance.now() - began) / 4);
  }
  return countLeft();
}

/** For a list of requests, which must not wait for the backlog that an upgrade leaves. */
export async function catchUpBriefly(ctx: Context): Promise<void> {
  await catchUp(ctx, { limitMs: BRIEFLY_MS });
}

async function currentMatcher(ctx: Context, memory: Memory): Promise<Matcher> {
  const now = await ctx.clock.shared(ctx.db);
  const matcher = new Matcher(await currentData(ctx), now);
  const stamp = `${dayOf(now)} ${matcher.data.stamp}`;
  if (memory.matched !== stamp) await noteOutdatedMatches(ctx, matcher);
  memory.matched = stamp;
  const policy = await currentPolicy(ctx.db);
  if (memory.judged !== policy.revision) await noteOutdatedRatings(ctx, policy.rules);
  memory.judged = policy.revision;
  return matcher;
}

/** One site that fails must not keep the others behind. Gives those that failed. */
async function deriveEach(ctx: Context, matcher: Matcher, names: string[]): Promise<string[]> {
  try {
    await deriveSites(ctx, matcher, names);
    return [];
  } catch (err) {
    if (err instanceof SchemaMismatch) throw err;
    if (names.length === 1) {
      ctx.log.error({ err }, 'a site could not be brought up to date');
      // What is derived can be derived again, at the next turn.
      if (err instanceof DamagedValue) await deriveAfresh(ctx, names);
      return names;
    }
    const failed = [];
    for (const name of names) failed.push(...(await deriveEach(ctx, matcher, [name])));
    return failed;
  }
}

/** Has these sites' entries made again from their checks. */
export async function deriveAfresh({ db }: Context, names: string[]): Promise<void> {
  const noted = await staleSites(db).whereIn('site', names).where({ afresh: 1 }).pluck('site');
  for (const site of names)
    if (!noted.includes(site)) await staleSites(db).insert({ site, afresh: 1 });
}

/** The advisories are asked about each version once, and only sites with a changed answer are noted. */
async function noteOutdatedMatches({ db }: Context, matcher: Matcher): Promise<void> {
  const columns = ['name', 'kind', 'version', 'about', 'matched'];
  const stored = await siteSoftware(db).distinct<(Item & { matched: string })[]>(columns);
  const outdated = stored.filter((item) => matcher.match(item).digest !== item.matched);
  const names = new Set<string>();
  for (const some of inChunks(outdated, 200)) {
    const found = await siteSoftware(db)
      .join('sites', 'sites.id', 'site_id')
      .where((any) => {
        for (const item of some) void any.orWhere({ ...item });
      })
      .distinct<{ site: string }[]>('site');
    for (const { site } of found) names.add(site);
  }
  for (const some of inChunks([...names], 400))
    await staleSites(db).insert(some.map((site) => ({ site })));
}

/** The same for the policy. */
async function noteOutdatedRatings({ db }: Context, rules: Rules): Promise<void> {
  const stored = await siteFindings(db).distinct('finding', 'own_severity', 'policy');
  const outdated = stored.filter(
    ({ finding: id, own_severity: severity, policy }) =>
      (ruleFor(rules, { id, severity })?.rating ?? null) !== policy,
  );
  if (outdated.length === 0) return;
  const having = siteFindings(db).where((any) => {
    for (const each of outdated) void any.orWhere(each);
  });
  const names = await sites(db).whereIn('id', having.select('site_id')).pluck('site');
  for (const some of inChunks(names, 400))
    await staleSites(db).insert(some.map((site) => ({ site })));
}
