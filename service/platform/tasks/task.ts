import { dayOf } from '../../../core/day';
import { DAY } from '../../../runtime/time';
import type { Context, Signal } from '../context';
import { readFacts } from '../db/installation';
import type { Fact } from '../tables/db';

/** Work that a service does by itself, in turns. All times are milliseconds. */
export interface Task {
  /** For one with a time of day, the command that does the same by hand. */
  name: string;
  /** From the end of one turn to the next. */
  every: number;
  /** In place of `every` while things are happening. */
  whileBusy?: number;
  /** From the service's start to the first turn, if that is not the interval. */
  first?: number;
  /** For a task with a time of day: a turn does nothing before it. Null while the task is off. */
  due?: () => Promise<Due | null>;
  /** Each brings on a turn at once. */
  wokenBy?: Signal[];
  /** A node skips its turn while another holds the lock of this name. */
  lock?: string;
  /** Why it must go on on standby, and while the database is behind the journal. No task runs on another schema. */
  behindJournal?: string;
  /** It gets one more turn when all others have ended, with its signal already aborted. */
  atShutdown?: true;
  /** A long turn ends early once `stopped`: at shutdown, or when a guard no longer holds. */
  run: (stopped: AbortSignal) => Promise<unknown>;
}

export interface Due {
  /** The time of day, in UTC. */
  at: string;
  last: number | null;
  /** A time that was missed is in the past, and so is made up for once. */
  next: number;
}

/** The first time after `since` that the clock shows `at`. */
export function nextTimeOfDay(since: number, at: string): number {
  const sameDay = Date.parse(`${dayOf(since)}T${at}Z`);
  return sameDay > since ? sameDay : sameDay + DAY;
}

/** For a task that runs each day `at` a time or is `off`, and writes the fact `ranAt` when it has. */
export async function daily({ db }: Context, at: string, ranAt: Fact): Promise<Due | null> {
  if (at === 'off') return null;
  const facts = await readFacts(db);
  const last = facts[ranAt] === undefined ? null : Number(facts[ranAt]);
  return { at, last, next: nextTimeOfDay(last ?? Number(facts.created_at), at) };
}
