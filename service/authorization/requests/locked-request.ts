import { dayOf } from '../../../core/day';
import type { State } from '../../../plugin/contract/requests';
import { DAY } from '../../../runtime/time';
import { isMysql } from '../../platform/db/connect';
import type { Transaction } from '../../platform/context/transaction';
import { followRun } from '../series/follow';
import { noteRequestChange } from './stale-sites';
import { queueWebhook } from '../../platform/webhooks/calls';
import { countProgress } from './daily-counts';
import { deadlineOf, stageOf } from './derived';
import { appendEvent } from './events';
import { foldRun, unfoldRows } from './patterns';
import {
  type EventDetail,
  type EventKind,
  type RequestRow,
  requests,
} from '../../platform/tables/requests';
import { canMove, isOpen, isScanned } from './states';
import { journal } from '../../platform/journal/record';
import { NAMED_EVENTS } from '../../platform/tables/journal';

type Changes = Partial<Omit<RequestRow, 'id' | 'state' | 'stage' | 'deadline_at'>>;

/** A row that is locked twice is one object, so neither holder is left with a stale copy. */
const held = new WeakMap<Transaction, Map<number, LockedRequest>>();

/** One request's row, locked until its transaction ends. Every change to a request goes through it. */
export class LockedRequest {
  constructor(
    readonly tx: Transaction,
    public row: RequestRow,
    /** The database's time, read after the lock was won. */
    readonly now: number,
  ) {}

  static async lock(
    tx: Transaction,
    id: number,
    options: { skipLocked?: boolean } = {},
  ): Promise<LockedRequest | undefined> {
    return (await LockedRequest.lockEach(tx, [id], options))[0];
  }

  /** As `lock`, but a row that this transaction already holds is not read again. */
  static async lockOnce(tx: Transaction, id: number): Promise<LockedRequest | undefined> {
    return held.get(tx)?.get(id) ?? LockedRequest.lock(tx, id);
  }

  /** Leaves out those that do not exist. Those that it locks first share one `now`. */
  static async lockEach(
    tx: Transaction,
    ids: number[],
    options: { skipLocked?: boolean } = {},
  ): Promise<LockedRequest[]> {
    const query = requests(tx.db).whereIn('id', ids).forUpdate();
    const stored = await (options.skipLocked && isMysql(tx.db) ? query.skipLocked() : query);
    const rows = await unfoldRows(tx.db, stored);
    const now = await tx.ctx.clock.shared(tx.db);
    const known = held.get(tx) ?? new Map<number, LockedRequest>();
    held.set(tx, known);
    return rows.map((row) => {
      const request = known.get(row.id) ?? new LockedRequest(tx, row, now);
      known.set(row.id, request);
      request.row = row;
      return request;
    });
  }

  async update(changes: Changes): Promise<void> {
    await this.write(changes);
  }

  async record(kind: EventKind, detail: EventDetail = {}): Promise<void> {
    await appendEvent(this.tx.db, this.row.id, { kind, at: this.now, detail });
    const event = NAMED_EVENTS.find((named) => named === kind);
    // A run only carries over the confirmation of its series.
    const isCarried = event === 'confirmed' && this.row.run_number > 1;
    if (event && !isCarried) journal(this, 'happened', { id: this.row.id, event });
  }

  async move(
    state: State,
    event: EventKind,
    changes: Changes = {},
    detail: EventDetail = {},
  ): Promise<void> {
    const from = this.row.state;
    if (!canMove(from, state)) {
      throw new Error(`A request cannot go from ${from} to ${state}.`);
    }
    const earlierStage = this.row.stage;
    await this.write({
      error_code: null,
      finished_at: isOpen(state) ? null : this.now,
      closed_at: null,
      retention_at: isOpen(state) ? null : 0,
      control_state: state === 'awaiting_control' ? 'pending' : 'none',
      ...(state !== 'awaiting_control' && { remind_at: null }),
      ...(state !== 'awaiting_control' &&
        state !== 'blocked' && { look_at: null, staff_look: null }),
      ...(isScanned(state) &&
        this.row.routine === 0 && { reply_by: this.row.reply_by ?? this.promisedDate() }),
      ...(state === 'queued' && { queued_at: this.now }),
      ...changes,
      state,
    });
    const reason: EventDetail = this.row.error_code === null ? {} : { reason: this.row.error_code };
    await this.record(event, { state, ...reason, ...detail });
    if (state === 'queued') this.tx.signals.add('work');
    if (earlierStage !== 'review' && this.row.stage === 'review')
      await queueWebhook(this.tx.db, this.row.id, 'request.awaiting_review', this.now);
    await followRun(this, from);
  }

  /** Stores a finished regular run in less room. */
  async fold(): Promise<void> {
    this.row = await foldRun(this.tx.db, this.row);
  }

  private promisedDate(): string {
    return dayOf(this.now + this.tx.ctx.config.review_days * DAY);
  }

  private async write(changes: Partial<RequestRow>): Promise<void> {
    const { id, state } = this.row;
    const changed = { ...this.row, ...changes };
    const derived = {
      stage: stageOf(changed, this.now),
      deadline_at: deadlineOf(changed, this.now),
    };
    const matched = await requests(this.tx.db)
      .where({ id, state })
      .update({ ...changes, ...derived });
    if (matched !== 1) throw new Error(`Request ${id} changed while it was locked.`);
    await countProgress(this.tx.db, this.row, changed);
    await noteRequestChange(this.tx.db, this.row, changed);
    this.row = { ...changed, ...derived };
  }
}
