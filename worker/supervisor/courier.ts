import type { Receipt } from '../../plugin/contract/worker-routes';
import type { Logger } from '../../runtime/log';
import { isPassing, type ServiceClient } from './service-client';
import { type Marker, NEVER_ANSWERED, type PendingReceipt, type Spool } from './spool';
import { backoffMs, pause } from './timing';

const ROUND_INTERVAL_MS = 2000;
const MAX_RETRY_PAUSE_MS = 30_000;
const PRUNE_INTERVAL_MS = 3_600_000;
const ERASED_INTERVAL_MS = 10_000;
const FINAL_STATUSES = [400, 409, 410, 413, 422];
/** Keeps a round whose listing is older from sending it again. The next round forgets it. */
const SETTLED = { failures: 0, dueAt: Number.MAX_SAFE_INTEGER };

type Delivery = 'settled' | 'unsettled' | 'unanswered';

/** Gets receipts onto the disk, and from there to the service or into the quarantine. */
export class Courier {
  /** By lease. A receipt that is being sent right now is due never. */
  private readonly retries = new Map<string, { failures: number; dueAt: number }>();
  private prunedAt = -Infinity;
  private askedAt = -Infinity;

  constructor(
    private readonly client: ServiceClient,
    private readonly spool: Spool,
    private readonly log: Logger,
    private readonly stopping: AbortSignal,
    private readonly now = (): number => Date.now(),
  ) {}

  /** Stores a receipt and tries once to deliver it. On a full disk it waits for room. */
  async post(marker: Marker, receipt: Receipt): Promise<void> {
    this.retries.set(receipt.lease, { failures: 0, dueAt: Infinity });
    for (let failures = 1; ; failures += 1) {
      const stored = await this.spool.store(marker, receipt).catch((error: unknown) => {
        this.log.error({ job: receipt.id, err: error }, 'a receipt cannot be written to the spool');
      });
      if (stored === undefined && !this.stopping.aborted) {
        await pause(backoffMs(failures, MAX_RETRY_PAUSE_MS), this.stopping);
        continue;
      }
      // A scan is never repeated, so a worker that stops sends even what it could not store.
      await this.deliver(stored ?? { ...marker, receipt });
      return;
    }
  }

  /** Works through the spool, again and again, until the worker stops. */
  async run(): Promise<void> {
    while (!this.stopping.aborted) {
      await this.round(false);
      await pause(ROUND_INTERVAL_MS, this.stopping);
    }
  }

  lastRound(): Promise<void> {
    return this.round(true);
  }

  private async round(isLast: boolean): Promise<void> {
    try {
      // A full disk must not hold up the deliveries that would make room on it.
      const recovered = await this.spool.recover().catch((error: unknown) => {
        this.log.error({ err: error }, 'a dead worker’s marker cannot be made a receipt');
        return [];
      });
      for (const { receipt } of recovered) {
        this.log.warn({ job: receipt.id }, 'a worker died during this scan');
      }
      const { entries } = await this.spool.pending();
      const leases = new Set(entries.map(({ receipt }) => receipt.lease));
      for (const [lease, { dueAt }] of this.retries) {
        if (!leases.has(lease) && dueAt !== Infinity) this.retries.delete(lease);
      }
      for (const entry of entries) {
        const isDue = (this.retries.get(entry.receipt.lease)?.dueAt ?? 0) <= performance.now();
        // When the service is away, the receipts behind this one would only wait in vain too.
        if ((isDue || isLast) && (await this.deliver(entry)) === 'unanswered') break;
      }
      if (performance.now() - this.askedAt > ERASED_INTERVAL_MS && !isLast)
        await this.removeErased();
      if (performance.now() - this.prunedAt > PRUNE_INTERVAL_MS) {
        this.prunedAt = performance.now();
        await this.spool.prune();
      }
    } catch (error) {
      this.log.error({ err: error }, 'the spool cannot be worked through');
    }
  }

  /** The quarantine holds findings, and the service cannot reach this disk. */
  private async removeErased(): Promise<void> {
    this.askedAt = performance.now();
    await this.spool.removeErased('quarantine', async (ids) => {
      const reply = await this.client.call('erased', { ids }, { signal: this.stopping });
      return reply.kind === 'answered' ? reply.answer.ids : [];
    });
  }

  /** The receipt is not due again until the spool shows the outcome, however slow the disk is. */
  private async deliver(entry: PendingReceipt): Promise<Delivery> {
    const { lease } = entry.receipt;
    const failures = (this.retries.get(lease)?.failures ?? 0) + 1;
    this.retries.set(lease, { failures, dueAt: Infinity });
    const delivery = await this.send(entry).catch((error: unknown): Delivery => {
      this.log.error({ job: entry.receipt.id, err: error }, 'a receipt cannot be put away');
      return 'unsettled';
    });
    const dueAt = performance.now() + backoffMs(failures, MAX_RETRY_PAUSE_MS);
    this.retries.set(lease, delivery === 'settled' ? SETTLED : { failures, dueAt });
    return delivery;
  }

  private async send(entry: PendingReceipt): Promise<Delivery> {
    if (this.now() >= entry.retryUntil * 1000) return this.setAside(entry, NEVER_ANSWERED);
    const reply = await this.client.call('result', entry.receipt);
    if (reply.kind === 'answered') {
      await this.spool.remove(entry);
      return 'settled';
    }
    if (reply.kind === 'refused' && !isPassing(reply) && FINAL_STATUSES.includes(reply.status)) {
      return this.setAside(entry, reply.reason);
    }
    // The service cannot sign its answer to a body that it would not read.
    if (reply.status === 413) return this.setAside(entry, 'ct_scan_body_too_large');
    this.log.warn({ job: entry.receipt.id, reason: reply.reason }, 'a receipt will be sent again');
    return reply.kind === 'refused' ? 'unsettled' : 'unanswered';
  }

  private async setAside(entry: PendingReceipt, reason: string): Promise<'settled'> {
    await this.spool.quarantine(entry, reason);
    this.log.warn({ job: entry.receipt.id, reason }, 'a receipt was quarantined');
    return 'settled';
  }
}
