import { NO_PROGRESS, type Progress } from '../../../runtime/progress';
import { HOUR } from '../../../runtime/time';
import type { Context } from '../../platform/context';
import { exclusively } from '../../platform/db/exclusive';
import { jsonFact, readFacts, writeFact } from '../../platform/db/installation';
import { rehearse, transact } from '../../platform/context/transaction';
import { inTurns } from '../../platform/db/turns';
import { purgeInvitations } from '../../authorization/invitations/end';
import { compare, faultOf } from '../../platform/journal/guard';
import { clearLeftovers } from '../removal/leftovers';
import { requests } from '../../platform/tables/requests';
import { clockFault } from './clock-guard';
import { deletePosts } from './posts';
import { carryOut, planEach, type SeenUntil, type Settled } from './settle';
import { purgeTombstones } from '../removal/tombstones';
import { SchemaMismatch } from '../../platform/db/schema';

/** No transaction locks more requests, so a Stop or an admission never waits for long. */
const BATCH = 50;
/** A run looks at no more, and says that there are `more`. */
const RUN_LIMIT = 10_000;

export interface RunOptions {
  dryRun?: boolean | undefined;
  /** How long to wait for a run that is under way. */
  waitSeconds?: number;
  /** Also asks WordPress again about the posts that it has lately called gone. */
  allPosts?: boolean;
  /** In place of `RUN_LIMIT`. */
  limit?: number;
  progress?: Progress;
  stopped?: AbortSignal;
}

export interface RunReport {
  /** Why nothing, or nothing further, was done. */
  halted: string | null;
  more: boolean;
  /** These six hold the ids of requests. */
  closed: number[];
  extended: number[];
  cleared: number[];
  erased: number[];
  deleted: number[];
  doubtful: number[];
  /** These are kept, and tried again in an hour. */
  failed: { id: number; error: unknown; isPutOff: boolean }[];
  tombstones_purged: number;
  /** Why a post that should go may still be in WordPress. */
  posts_fault: string | null;
}

/** One bounded run. A query that fails is thrown: it never counts as nothing to do. */
export async function runRetention(
  ctx: Context,
  options: RunOptions = {},
): Promise<RunReport | null> {
  const report: RunReport = {
    halted: null,
    more: false,
    closed: [],
    extended: [],
    cleared: [],
    erased: [],
    deleted: [],
    doubtful: [],
    failed: [],
    tombstones_purged: 0,
    posts_fault: null,
  };
  const lock = { name: 'retention', waitSeconds: options.waitSeconds ?? 0 };
  return (await exclusively(ctx.db, lock, () => run(ctx, options, report))) ? report : null;
}

async function run(ctx: Context, options: RunOptions, report: RunReport): Promise<void> {
  const { db } = ctx;
  const { dryRun = false, limit = RUN_LIMIT, progress = NO_PROGRESS, stopped } = options;
  const mayGoOn = async (): Promise<boolean> => {
    report.halted ??= await reasonToHalt(ctx, dryRun);
    return report.halted === null && !stopped?.aborted;
  };
  if (!(await mayGoOn())) return;
  const now = await ctx.clock.shared(db);
  const lastRun = jsonFact(await readFacts(db), 'retention_run');
  const seenUntil = lastRun === undefined ? 0 : lastRun;
  const query = requests(db).where('retention_at', '<=', now).orderBy('retention_at');
  const due = await (dryRun ? query : query.limit(limit)).pluck('id');

  const seen = new Set<number>();
  if (due.length > 0) progress.step('Looking at requests', due.length);
  await inTurns(due, BATCH, async (ids) => {
    if (!(await mayGoOn())) return false;
    const unseen = ids.filter((id) => !seen.has(id));
    for (const settled of await settleEach(ctx, unseen, { seenUntil, dryRun }, report.failed)) {
      seen.add(settled.id);
      count(report, settled);
    }
    progress.advance(ids.length);
    return true;
  });
  if (dryRun || !(await mayGoOn())) return;

  // If nothing could be written, as on a full disk, another run would only meet the same requests.
  const hasMoved = seen.size > 0 || report.failed.some(({ isPutOff }) => isPutOff);
  report.more = due.length === limit && hasMoved;
  if (report.more) return;
  await writeFact(db, 'retention_run', String(now));
  const invitations = await purgeInvitations(ctx, now);
  if (report.erased.length + report.deleted.length + invitations > 0) await clearLeftovers(ctx);
  report.posts_fault = await deletePosts(ctx, now, options);
  report.tombstones_purged = await purgeTombstones(ctx, now, limit);
}

/** Asked before every batch. What cannot be journaled is not deleted. */
async function reasonToHalt(ctx: Context, dryRun: boolean): Promise<string | null> {
  const journalFault = faultOf(await compare(ctx));
  if (journalFault !== null) return journalFault;
  const fault = await clockFault(ctx);
  // Requests that end meanwhile carry a doubtful time, so the next run closes them as of its own.
  if (fault !== null && !dryRun) await writeFact(ctx.db, 'retention_run', 'null');
  return fault;
}

/** If a batch fails, its requests are taken one by one, so that a stuck one holds up no other. */
async function settleEach(
  ctx: Context,
  ids: number[],
  how: { seenUntil: SeenUntil; dryRun: boolean },
  failed: RunReport['failed'],
): Promise<Settled[]> {
  try {
    if (how.dryRun) return await rehearse(ctx, (tx) => planEach(tx, ids, how.seenUntil));
    return await transact(ctx, async (tx) => {
      const plan = await planEach(tx, ids, how.seenUntil);
      await carryOut(tx, plan);
      return plan;
    });
  } catch (error) {
    const [id] = ids;
    if (how.dryRun || id === undefined || error instanceof SchemaMismatch) throw error;
    if (ids.length === 1) {
      const retention_at = (await ctx.clock.shared(ctx.db)) + HOUR;
      // The fault may be one that refuses this write too. The run still goes on to the next request.
      const putOff = await requests(ctx.db)
        .where({ id })
        .update({ retention_at })
        .catch(() => 0);
      failed.push({ id, error, isPutOff: putOff > 0 });
      return [];
    }
  }
  const settled: Settled[] = [];
  for (const id of ids) settled.push(...(await settleEach(ctx, [id], how, failed)));
  return settled;
}

const LIST_BY_ACTION = {
  clear_findings: 'cleared',
  finish_erasure: 'erased',
  delete: 'deleted',
} as const;

function count(report: RunReport, { id, decision, closed, extended }: Settled): void {
  if (closed) report.closed.push(id);
  if (extended) report.extended.push(id);
  if (decision.reason === 'doubtful_dates') report.doubtful.push(id);
  if (decision.action !== 'keep') report[LIST_BY_ACTION[decision.action]].push(id);
}
