import type { Context } from '../context';
import type { Facts } from '../db/installation';
import { ActionRefusal } from '../refusal';
import { compareWithFile, type Comparison, memoryOf } from './compare';
import { readCurrentFacts } from '../db/schema';
import { journalPath, keptStopsPath, watchFile } from './file';
import { hasKeptStops } from './kept-stops';
import { standbyOf } from './standby';
import { phrased } from '../language/phrased';

const WHY_NOT_CURRENT = {
  behind:
    'The database lacks entries of the journal, as it does after a restore. A running service replays them within seconds; so does "ct-scan journal replay".',
  awaited:
    'The database lacks entries of another node’s journal. Start that node, or if it is gone for good, run "ct-scan journal replay --force".',
  restoring:
    'The database’s tables are from different times, as they are during a restore. If none is under way, run "ct-scan journal replay --force".',
};

function markOf(facts: Facts): string {
  return `${facts.journal_mark ?? ''} ${facts.journal_awaits ?? ''}`;
}

/**
 * False while the database is behind the journal: nothing may then be admitted, sent or deleted.
 * Ask outside any transaction. With the facts at hand it usually costs no query and no read.
 * Without them it throws on another schema.
 */
export async function isCurrent(ctx: Context, facts?: Facts): Promise<boolean> {
  const mark = markOf(facts ?? (await readCurrentFacts(ctx.db)));
  const { verdict } = memoryOf(ctx);
  if (verdict?.mark === mark) return verdict.isCurrent;
  return (await compare(ctx)).standing === 'current';
}

export async function demandCurrent(ctx: Context): Promise<void> {
  if (await isCurrent(ctx)) return;
  const why = faultOf(await compare(ctx)) ?? 'Try again.';
  throw new ActionRefusal('journal_ahead', phrased('refusal.not_current', { why }));
}

/** As `demandCurrent`, but a file that cannot be read is let pass: staff need the screens then. */
export async function demandNotRolledBack(ctx: Context): Promise<void> {
  if (!(await isCurrent(ctx)) && (await compare(ctx)).standing !== 'unreadable')
    await demandCurrent(ctx);
}

/** Whether this node may scan, mail, or call another system. It is asked like `isCurrent`. */
export async function mayAct(ctx: Context, known?: Facts): Promise<boolean> {
  const facts = known ?? (await readCurrentFacts(ctx.db));
  const isLiveOne = (await isCurrent(ctx, facts)) && (await standbyOf(ctx, facts)) === null;
  return isLiveOne && !hasKeptStops(ctx);
}

export async function demandMayAct(ctx: Context): Promise<void> {
  if (await mayAct(ctx)) return;
  await demandCurrent(ctx);
  const standby = await standbyOf(ctx, await readCurrentFacts(ctx.db));
  throw new ActionRefusal(
    'not_live',
    standby
      ? (say) => `${say('refusal.standby', { cause: standby.cause })} ${say('refusal.go_live')}`
      : phrased('refusal.stop_waits'),
  );
}

/** Compares afresh. Callers that wait together share one comparison, which began after they asked. */
export function compare(ctx: Context): Promise<Comparison> {
  const memory = memoryOf(ctx);
  if (memory.queued) return memory.queued;
  const queued = Promise.resolve(memory.running).then(async () => {
    memory.queued = undefined;
    // A write to the file meanwhile takes this object away, and the verdict with it.
    const verdict = { mark: '', isCurrent: false, ...memory.verdict };
    memory.verdict = verdict;
    const comparison = await compareWithFile(ctx);
    verdict.mark = markOf(comparison.facts);
    verdict.isCurrent = comparison.standing === 'current';
    return comparison;
  });
  memory.running = queued.catch(() => undefined);
  return (memory.queued = queued);
}

/** A command's entry must count from the very next admission, which reads no file. */
export function watchJournal(ctx: Context, until: AbortSignal): void {
  try {
    watchFile(journalPath(ctx.config), until, () => {
      memoryOf(ctx).verdict = undefined;
      ctx.signals.emit('activity');
    });
    watchFile(keptStopsPath(ctx.config), until, () => {
      memoryOf(ctx).hasKeptStops = undefined;
    });
  } catch (err) {
    ctx.log.warn({ err }, 'the journal’s file cannot be watched, so it is read only during upkeep');
  }
}

/** What keeps the journal from doing its job, for an operator. Null if nothing does. */
export function faultOf({ standing, fault }: Comparison): string | null {
  if (standing === 'unreadable') return `The journal’s file cannot be read: ${fault ?? ''}`;
  if (standing !== 'current') return WHY_NOT_CURRENT[standing];
  return fault && `The journal’s file cannot be written: ${fault}`;
}
