import { errorMessage } from '../../../runtime/errors';
import { MINUTE, SECOND } from '../../../runtime/time';
import type { Context } from '../context';
import { exclusively } from '../db/exclusive';
import type { Facts } from '../db/installation';
import { SchemaMismatch } from '../db/schema';
import { mayAct } from '../journal/guard';
import { refresh } from '../settings/refresh';
import type { Task } from './task';

/** A service counts as busy for this long after the last `activity`. */
const BUSY_MS = 10 * SECOND;
/** How often the guards are checked again while a turn lasts. */
const RECHECK_MS = SECOND;
/** A daily task that a guard held back does not wait for another day. */
const HELD_BACK_MS = MINUTE;
/** Turns that are due so close together begin together: an idle service then wakes once for all. */
const TOGETHER_MS = 250;

interface TaskState {
  task: Task;
  timer?: NodeJS.Timeout;
  /** Of the timer, by `performance.now()`. */
  nextAt: number;
  /** The turn under way, and the one that was asked for meanwhile. */
  turn?: { ended: Promise<void>; stop: AbortController } | undefined;
  following?: Promise<void> | undefined;
  /** Why the last turn failed. The same fault is logged once. */
  fault?: string | undefined;
}

/**
 * Gives each task its turns, side by side with the others and never beside itself.
 * No admission depends on them: each reads the time and the state itself.
 */
export class TaskRunner {
  private readonly states: TaskState[];
  private busyUntil = performance.now() + BUSY_MS;
  private isStopping = false;
  private refusal: string | undefined;

  constructor(
    private readonly ctx: Context,
    readonly tasks: readonly Task[],
  ) {
    this.states = tasks.map((task) => ({ task, nextAt: Infinity }));
  }

  start(): void {
    this.ctx.signals.on('activity', () => this.noteActivity());
    for (const state of this.states) {
      const { task } = state;
      for (const signal of task.wokenBy ?? [])
        this.ctx.signals.on(signal, () => void this.request(state));
      this.plan(state, task.first ?? this.intervalOf(task));
    }
  }

  /** Resolves when a turn that began after the call has ended. A fault in it is only logged. */
  async run(name: string): Promise<void> {
    const state = this.states.find(({ task }) => task.name === name);
    if (state === undefined) throw new Error(`There is no task "${name}".`);
    await this.request(state);
  }

  /** Begins no more turns, and tells those under way to end. */
  stop(): void {
    this.isStopping = true;
    for (const { timer, turn } of this.states) {
      clearTimeout(timer);
      turn?.stop.abort();
    }
  }

  /** Stops, waits for the turns under way, and gives the last ones. */
  async close(): Promise<void> {
    this.stop();
    await Promise.all(this.states.flatMap(({ turn }) => turn?.ended ?? []));
    for (const state of this.states.filter(({ task }) => task.atShutdown)) {
      const stop = new AbortController();
      stop.abort();
      await this.attempt(state, stop);
    }
  }

  private intervalOf({ every, whileBusy = every }: Task): number {
    return performance.now() < this.busyUntil ? whileBusy : every;
  }

  private noteActivity(): void {
    const now = performance.now();
    const wasIdle = now >= this.busyUntil;
    this.busyUntil = now + BUSY_MS;
    if (!wasIdle) return;
    for (const state of this.states) {
      const { whileBusy = Infinity } = state.task;
      if (!state.turn && now + whileBusy < state.nextAt) this.plan(state, whileBusy);
    }
  }

  private plan(state: TaskState, inMs: number): void {
    clearTimeout(state.timer);
    if (this.isStopping) return;
    state.nextAt = performance.now() + inMs;
    state.timer = setTimeout(() => this.beginDue(state), inMs);
  }

  private beginDue(first: TaskState): void {
    const soon = performance.now() + TOGETHER_MS;
    const facts = refresh(this.ctx);
    for (const state of this.states)
      if (state === first || (!state.turn && state.nextAt <= soon)) void this.request(state, facts);
  }

  /** However many ask during a turn, one more follows it. */
  private request(state: TaskState, facts?: Promise<Facts>): Promise<void> {
    if (this.isStopping) return Promise.resolve();
    if (state.turn) {
      return (state.following ??= state.turn.ended.then(() => {
        state.following = undefined;
        return this.request(state);
      }));
    }
    clearTimeout(state.timer);
    const stop = new AbortController();
    const ended = this.attempt(state, stop, facts).then((outcome) => {
      state.turn = undefined;
      const interval = this.intervalOf(state.task);
      this.plan(state, outcome === 'held_back' ? Math.min(interval, HELD_BACK_MS) : interval);
    });
    state.turn = { ended, stop };
    return ended;
  }

  private async attempt(
    state: TaskState,
    stop: AbortController,
    facts?: Promise<Facts>,
  ): Promise<'over' | 'held_back'> {
    const { task } = state;
    let hasBegun = false;
    try {
      if (!(await this.guardsHold(task, facts))) return 'held_back';
      if (stop.signal.aborted && !task.atShutdown) return 'held_back';
      hasBegun = true;
      await this.whileGuarded(task, stop, () => this.takeTurn(task, stop.signal));
      state.fault = undefined;
    } catch (err) {
      if (err instanceof SchemaMismatch) {
        this.refuse(err);
        return 'held_back';
      }
      const isCutShort = stop.signal.aborted && (err as Error).name === 'AbortError';
      if (!isCutShort && errorMessage(err) !== state.fault)
        this.ctx.log.error({ err, task: task.name }, 'a task failed');
      state.fault = errorMessage(err);
    }
    return hasBegun && !stop.signal.aborted ? 'over' : 'held_back';
  }

  /** Throws on another schema. It also takes over the settings that admins have changed. */
  private async guardsHold(task: Task, reading = refresh(this.ctx)): Promise<boolean> {
    const facts = await reading;
    this.refusal = undefined;
    return task.behindJournal !== undefined || mayAct(this.ctx, facts);
  }

  /** Between two checks, `transact` keeps the turn from committing on another schema. */
  private async whileGuarded(
    task: Task,
    stop: AbortController,
    work: () => Promise<void>,
  ): Promise<void> {
    let check: Promise<void> | undefined;
    const recheck = async (): Promise<void> => {
      // A database that does not answer is for the turn itself to find.
      const holds = await this.guardsHold(task).catch(
        (err: unknown) => !(err instanceof SchemaMismatch),
      );
      if (!holds) stop.abort();
      check = undefined;
    };
    const timer = setInterval(() => void (check ??= recheck()), RECHECK_MS);
    try {
      await work();
    } finally {
      clearInterval(timer);
      await check;
    }
  }

  private async takeTurn(task: Task, stopped: AbortSignal): Promise<void> {
    if (!(await this.isDue(task))) return;
    if (task.lock === undefined) await task.run(stopped);
    else {
      await exclusively(this.ctx.db, { name: task.lock, waitSeconds: 0 }, async () => {
        // Another node may have done it in between.
        if (await this.isDue(task)) await task.run(stopped);
      });
    }
  }

  private async isDue({ due }: Task): Promise<boolean> {
    if (due === undefined) return true;
    const next = (await due())?.next;
    return next !== undefined && next <= (await this.ctx.clock.shared(this.ctx.db));
  }

  private refuse({ message }: SchemaMismatch): void {
    if (message !== this.refusal)
      this.ctx.log.error({ cause: message }, 'this node refuses all work');
    this.refusal = message;
  }
}
