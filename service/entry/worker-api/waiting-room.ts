import { setTimeout as sleep } from 'node:timers/promises';
import { randomHex } from '../../../plugin/contract/hashing';
import { MINUTE, SECOND } from '../../../runtime/time';
import { readFacts, writeFact } from '../../platform/db/installation';
import type { Context } from '../../platform/context';
import { newestEventId } from '../../authorization/requests/events';
import type { Claimable } from '../../authorization/queue/pick';

/** How soon work that another process queued is noticed. This process's own is signalled at once. */
const POLL_MS = 200;
/** For a service that is alone and idle, where only a command can queue work unseen. */
const SLOW_POLL_MS = 3 * SECOND;
/** How long each of these signals keeps the polling quick. */
const QUICK_FOR_MS = { activity: 10 * SECOND, other_node: MINUTE };
/** Events may commit out of order, so one change is followed by this many looks. */
const LOOKS_AFTER_CHANGE = 5;

/** Each service writes its mark over any other's, so one that is alone writes only once. */
export function otherNodesWatcher(ctx: Context): () => Promise<void> {
  const own = randomHex(16);
  return async () => {
    const { last_node } = await readFacts(ctx.db);
    if (last_node === own) return;
    if (last_node !== undefined) ctx.signals.emit('other_node');
    await writeFact(ctx.db, 'last_node', own);
  };
}

/** Holds claims open until there may be work for them. However many wait, one query looks. */
export class WaitingRoom {
  private readonly waiting = new Map<() => void, Claimable<unknown>>();
  private polling = false;
  private wakings = 0;
  private newest: number | null = null;
  private looksOwed = 0;
  private quickUntil = 0;
  private closed = false;

  constructor(private readonly ctx: Context) {
    ctx.signals.on('work', () => this.wake());
    ctx.signals.on('time', () => (this.looksOwed ||= 1));
    for (const signal of ['activity', 'other_node'] as const) {
      ctx.signals.on(signal, () => {
        this.quickUntil = Math.max(this.quickUntil, performance.now() + QUICK_FOR_MS[signal]);
      });
    }
  }

  /** Tries `attempt` until it gives something, the time is up or the caller has gone. */
  async wait<Claimed>(
    kind: Claimable<unknown>,
    attempt: () => Promise<Claimed | null>,
    { waitMs, gone }: { waitMs: number; gone: AbortSignal },
  ): Promise<Claimed | null> {
    const deadline = performance.now() + waitMs;
    for (;;) {
      const wakingsBefore = this.wakings;
      const claimed = await attempt();
      if (claimed !== null) return claimed;
      const isOver = (): boolean => this.closed || gone.aborted || performance.now() >= deadline;
      // Work that was signalled during the attempt may not have been seen by it.
      if (!isOver() && this.wakings === wakingsBefore) await this.doze(kind, deadline, gone);
      if (isOver()) return null;
    }
  }

  close(): void {
    this.closed = true;
    this.wake();
  }

  private wake(kind?: Claimable<unknown>): void {
    if (kind === undefined) this.wakings += 1;
    for (const [resume, wanted] of this.waiting)
      if (kind === undefined || kind === wanted) resume();
  }

  private doze(kind: Claimable<unknown>, deadline: number, gone: AbortSignal): Promise<void> {
    return new Promise((resolve) => {
      const resume = (): void => {
        clearTimeout(timer);
        gone.removeEventListener('abort', resume);
        this.waiting.delete(resume);
        resolve();
      };
      const timer = setTimeout(resume, Math.ceil(deadline - performance.now()));
      gone.addEventListener('abort', resume);
      this.waiting.set(resume, kind);
      if (!this.polling) void this.poll();
    });
  }

  private async poll(): Promise<void> {
    this.polling = true;
    while (this.waiting.size > 0) {
      const isQuick = performance.now() < this.quickUntil;
      await sleep(isQuick ? POLL_MS : SLOW_POLL_MS, undefined, { ref: false });
      const seen: number | null = await newestEventId(this.ctx.db).catch(() => null);
      if (seen === null || seen !== this.newest) {
        this.looksOwed = LOOKS_AFTER_CHANGE;
        this.ctx.signals.emit('activity');
      }
      this.newest = seen;
      if (this.looksOwed === 0) continue;
      this.looksOwed -= 1;
      for (const kind of new Set(this.waiting.values())) {
        // On a fault the claims try for themselves, and answer with it.
        const mayHaveWork = await kind.candidates(this.ctx).then(
          (ids) => ids.length > 0,
          () => true,
        );
        if (mayHaveWork) this.wake(kind);
      }
    }
    this.polling = false;
  }
}
