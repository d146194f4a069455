import type { Knex } from 'knex';
import { DAY, HOUR, MINUTE } from '../../../runtime/time';
import { operatorAddress } from '../../authorization/intake/activation';
import { isFlooded } from '../../authorization/intake/flood';
import { isEnabled } from '../../authorization/queue/kill-switch';
import { BRIEF_OUTAGE_MS, failingWorkers } from '../../authorization/queue/outages';
import { knownWorkers, WORKER_SILENCE_MS } from '../../authorization/queue/roster';
import { requests } from '../../platform/tables/requests';
import type { Context } from '../../platform/context';
import { transact } from '../../platform/context/transaction';
import type { KindNames } from '../../platform/outbox/kinds';
import { addMailOnce } from '../../platform/outbox/outbox';
import { type MailRow, outbox } from '../../platform/tables/mail';
import { homeRoom } from './disk';

const SHORTEST_GAP_MS = HOUR;
const REMIND_AFTER_MS = DAY;
const NEWEST_REVIEWS = 1000;
const KEPT_MS = 30 * DAY;

type Warning = KindNames['operator'];

/** Decides when the operator is to be told. What they were last told is read from the outbox. */
export class Warnings {
  /** Since when this node would have noticed a worker, by the database's clock. */
  private listeningSince: number | undefined;
  private lookedAt = performance.now();

  constructor(private readonly ctx: Context) {}

  async sendDue(): Promise<void> {
    const { ctx } = this;
    if (operatorAddress(ctx) === undefined) return;
    const now = await ctx.clock.shared(ctx.db);
    // A paused service turns workers away unseen, and so does one whose tasks are held back.
    if (performance.now() - this.lookedAt > MINUTE) this.listeningSince = undefined;
    this.lookedAt = performance.now();
    this.listeningSince = (await isEnabled(ctx)) ? (this.listeningSince ?? now) : undefined;
    await warn(ctx, ['worker_silent', 'worker_back'], now, () =>
      workerWarning(ctx.db, this.listeningSince ?? now, now),
    );
    await warn(ctx, ['network_failing', 'network_back'], now, () => networkWarning(ctx.db, now));
    await warn(ctx, ['disk_low'], now, () => diskWarning(ctx, now));
    await warn(ctx, ['reviews_waiting'], now, () => reviewWarning(ctx.db, now));
    await warn(ctx, ['flood'], now, () => floodWarning(ctx, now));
  }
}

/** `kinds` are those about one subject, of which one mail waits at most. */
async function warn(
  ctx: Context,
  kinds: Warning[],
  now: number,
  decide: () => Promise<Warning | null>,
): Promise<void> {
  const latest = await newestFirst(ctx.db, kinds).first();
  const kind = latest?.state === 'pending' ? null : await decide();
  if (kind === null) return;
  // Nodes that decide at once have seen the same latest mail, so they make the same key.
  const key = `${kinds.join()} after ${latest?.id ?? 0}`;
  await transact(ctx, (tx) => addMailOnce(tx, { recipient: 'operator', kind }, now, key));
}

async function workerWarning(
  db: Knex,
  listeningSince: number,
  now: number,
): Promise<Warning | null> {
  const isOpen = (await lastTold(db, 'worker_silent', 'worker_back'))?.kind === 'worker_silent';
  const toldAt = timeOf(await lastTold(db, 'worker_silent'));
  const seenAt = (await knownWorkers(db))[0]?.last_seen_at ?? 0;
  if (isOpen && seenAt > toldAt && now - seenAt < WORKER_SILENCE_MS) return 'worker_back';
  const isSilent = now - Math.max(seenAt, listeningSince) >= WORKER_SILENCE_MS;
  const gap = isOpen ? REMIND_AFTER_MS : SHORTEST_GAP_MS;
  return isSilent && now - toldAt >= gap ? 'worker_silent' : null;
}

async function networkWarning(db: Knex, now: number): Promise<Warning | null> {
  const last = await lastTold(db, 'network_failing', 'network_back');
  const isOpen = last?.kind === 'network_failing';
  const [failing] = await failingWorkers(db);
  if (failing === undefined) return isOpen ? 'network_back' : null;
  const toldAt = timeOf(await lastTold(db, 'network_failing'));
  const gap = isOpen ? REMIND_AFTER_MS : SHORTEST_GAP_MS;
  const isDue = now - failing.fault_since >= BRIEF_OUTAGE_MS && now - toldAt >= gap;
  return isDue ? 'network_failing' : null;
}

async function diskWarning({ config, db }: Context, now: number): Promise<Warning | null> {
  if ((await homeRoom(config)).state === 'enough') return null;
  return now - timeOf(await lastTold(db, 'disk_low')) >= REMIND_AFTER_MS ? 'disk_low' : null;
}

async function reviewWarning(db: Knex, now: number): Promise<Warning | null> {
  const toldAt = timeOf(await lastTold(db, 'reviews_waiting'));
  if (now - toldAt < SHORTEST_GAP_MS) return null;
  const newest = await requests(db)
    .where({ stage: 'review' })
    .orderBy('created_at', 'desc')
    .limit(NEWEST_REVIEWS)
    .pluck('finished_at');
  const isAnyNew = newest.some((finishedAt) => (finishedAt ?? 0) > toldAt);
  const isDue = isAnyNew || (newest.length > 0 && now - toldAt >= REMIND_AFTER_MS);
  return isDue ? 'reviews_waiting' : null;
}

async function floodWarning(ctx: Context, now: number): Promise<Warning | null> {
  const isDue = now - timeOf(await lastTold(ctx.db, 'flood')) >= REMIND_AFTER_MS;
  return isDue && (await isFlooded(ctx, ctx.db, now)) ? 'flood' : null;
}

function newestFirst(db: Knex, kinds: Warning[]): ReturnType<typeof outbox> {
  return outbox(db).where({ recipient: 'operator' }).whereIn('kind', kinds).orderBy('id', 'desc');
}

/** A mail that was refused counts too, or it would be written again at once. */
async function lastTold(db: Knex, ...kinds: Warning[]): Promise<MailRow | undefined> {
  return newestFirst(db, kinds).whereNot({ state: 'skipped' }).first();
}

function timeOf(mail: MailRow | undefined): number {
  return mail?.handed_at ?? mail?.created_at ?? 0;
}

/** A digest's mail stays, since it is the digest's state. */
export async function purgeWarnings(db: Knex, now: number): Promise<void> {
  await outbox(db)
    .whereIn('recipient', ['operator', 'staff'])
    .whereNot({ kind: 'digest' })
    .whereNot({ state: 'pending' })
    .where('due_at', '<', now - KEPT_MS)
    .delete();
}
