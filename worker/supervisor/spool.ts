import { existsSync } from 'node:fs';
import { mkdir, readdir, readFile, rm, stat, utimes } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { z } from 'zod';
import { sha256 } from '../../plugin/contract/hashing';
import { INTERRUPTED } from '../../plugin/contract/obstacles';
import {
  type Job,
  MAX_IDS_ASKED,
  type Receipt,
  WORKER_ROUTES,
} from '../../plugin/contract/worker-routes';
import { type Config, homePath } from '../../runtime/config';
import { writeDurably, writeWhole } from '../../runtime/durable-file';
import { unlessMissing } from '../../runtime/errors';
import { inChunks } from '../../runtime/lists';
import { HEARTBEAT_MS, isAlive, ownerSchema, thisProcess } from './owner';
import { failed, receiptFor } from './receipts';

const FOLDERS = ['running', 'pending', 'quarantine'] as const;
type Folder = (typeof FOLDERS)[number];

const RETRY_AFTER_LEASE_S = 3600;
const QUARANTINE_MAX_ENTRIES = 100;
const QUARANTINE_MAX_AGE_MS = 365 * 86_400_000;
const ABANDONED_DRAFT_MS = 3_600_000;

/** Why a receipt is in quarantine although the service has not refused it. */
export const NEVER_ANSWERED = 'retry_window_ended';

const pendingRecord = z.object({
  receipt: WORKER_ROUTES.result.extended,
  /** Unix seconds. */
  retryUntil: z.int(),
});
const markerRecord = pendingRecord.extend({ owner: ownerSchema });
const quarantineRecord = pendingRecord.extend({
  reason: z.string(),
  quarantinedAt: z.iso.datetime(),
});

export interface SpoolFile {
  path: string;
}
export type PendingReceipt = SpoolFile & z.infer<typeof pendingRecord>;
export type QuarantinedReceipt = SpoolFile & z.infer<typeof quarantineRecord>;
/** A job being scanned. Its `receipt` is the one to send if the owner dies. */
export type Marker = SpoolFile & z.infer<typeof markerRecord> & { ownerAlive: boolean };

export interface SpoolContents {
  markers: Marker[];
  pending: PendingReceipt[];
  quarantined: QuarantinedReceipt[];
  unreadable: SpoolFile[];
}

interface Listing<Entry> {
  entries: Entry[];
  unreadable: SpoolFile[];
}

/** Touches nothing on disk. */
export function openSpool(config: Config): Spool {
  return new Spool(homePath(config, config.spool ?? 'spool'));
}

/** The files by which a started job outlives its worker. Several workers may share them, so any may vanish. */
export class Spool {
  constructor(readonly root: string) {}

  async create(): Promise<void> {
    for (const folder of FOLDERS) {
      await mkdir(join(this.root, folder), { recursive: true, mode: 0o700 });
    }
  }

  async list(): Promise<SpoolContents> {
    // In the order in which an entry moves, so that one in motion is not missed.
    const markers = await this.markers();
    const pending = await this.pending();
    const quarantined = await this.read('quarantine', quarantineRecord);
    return {
      markers: markers.entries,
      pending: pending.entries,
      quarantined: quarantined.entries,
      unreadable: [markers, pending, quarantined].flatMap(({ unreadable }) => unreadable),
    };
  }

  async countQuarantined(): Promise<number> {
    return (await this.files('quarantine')).filter((path) => !isDraft(path)).length;
  }

  pending(): Promise<Listing<PendingReceipt>> {
    return this.read('pending', pendingRecord);
  }

  /** Leaves a marker, and keeps its heartbeat going until `release`. */
  async markRunning(job: Job, revision: string): Promise<{ marker: Marker; release(): void }> {
    const path = join(this.root, 'running', `${job.id}-${sha256(job.lease).slice(0, 12)}.json`);
    const record = {
      receipt: receiptFor(job, failed(INTERRUPTED), revision),
      retryUntil: Math.min(job.expires_at, job.lease_until + RETRY_AFTER_LEASE_S),
      owner: thisProcess(),
    };
    // Not synced: if a power cut loses it, the lapsed lease tells the service the same thing.
    await writeWhole(path, JSON.stringify(record), { sync: false });
    const heartbeat = setInterval(() => {
      utimes(path, new Date(), new Date()).catch(() => undefined);
    }, HEARTBEAT_MS);
    return {
      marker: { path, ...record, ownerAlive: true },
      release: () => clearInterval(heartbeat),
    };
  }

  /** Replaces a marker with a receipt that is safely on disk. */
  async store(marker: Marker, receipt: Receipt): Promise<PendingReceipt> {
    const record = { receipt, retryUntil: marker.retryUntil };
    const path = this.pathIn('pending', marker);
    await writeDurably(path, JSON.stringify(record));
    await this.remove(marker);
    return { path, ...record };
  }

  /** Turns the markers of dead workers into receipts, and gives those. */
  async recover(): Promise<PendingReceipt[]> {
    const recovered: PendingReceipt[] = [];
    for (const marker of (await this.markers()).entries) {
      if (marker.ownerAlive) continue;
      // The owner may have died between writing its real receipt and removing the marker.
      if (existsSync(this.pathIn('pending', marker))) await this.remove(marker);
      else if (existsSync(marker.path)) recovered.push(await this.store(marker, marker.receipt));
    }
    return recovered;
  }

  async remove({ path }: SpoolFile): Promise<void> {
    await rm(path, { force: true });
  }

  /** Sets a pending receipt or a marker aside for an operator. It is never sent from there. */
  async quarantine(entry: PendingReceipt, reason: string): Promise<void> {
    const { receipt, retryUntil } = entry;
    const record = { receipt, retryUntil, reason, quarantinedAt: new Date().toISOString() };
    const path = this.pathIn('quarantine', entry);
    await writeDurably(path, JSON.stringify(record));
    if (path !== entry.path) await this.remove(entry);
    await this.prune();
  }

  /** Removes the receipts of the jobs that `erasedAmong` names. It is not called if there is none to ask about. */
  async removeErased(
    folder: Exclude<Folder, 'running'>,
    erasedAmong: (ids: number[]) => Promise<number[]>,
  ): Promise<void> {
    const files = (await this.files(folder))
      .map((path) => ({ path, id: Number(/^(\d{1,15})-/.exec(basename(path))?.[1]) }))
      .filter(({ id }) => id > 0);
    for (const some of inChunks(files, MAX_IDS_ASKED)) {
      const erased = await erasedAmong(some.map(({ id }) => id));
      for (const file of some) if (erased.includes(file.id)) await this.remove(file);
    }
  }

  /** Bounds the quarantine, and clears away files that a crash left half written. */
  async prune(): Promise<void> {
    const { entries } = await this.read('quarantine', quarantineRecord);
    const ageOf = (entry: QuarantinedReceipt): number =>
      Date.now() - Date.parse(entry.quarantinedAt);
    let refused = 0;
    for (const entry of entries.sort((a, b) => ageOf(a) - ageOf(b))) {
      // Only refused ones are crowded out: `reconcile` may still record the others.
      const isSurplus = entry.reason !== NEVER_ANSWERED && ++refused > QUARANTINE_MAX_ENTRIES;
      if (isSurplus || ageOf(entry) > QUARANTINE_MAX_AGE_MS) await this.remove(entry);
    }
    for (const folder of FOLDERS) {
      for (const path of (await this.files(folder)).filter(isDraft)) {
        const file = await unlessMissing(stat(path));
        if (file && Date.now() - file.mtimeMs > ABANDONED_DRAFT_MS) await this.remove({ path });
      }
    }
  }

  private async markers(): Promise<Listing<Marker>> {
    const { entries, unreadable } = await this.read('running', markerRecord);
    const markers: Marker[] = [];
    for (const entry of entries) {
      const file = await unlessMissing(stat(entry.path));
      if (file) markers.push({ ...entry, ownerAlive: isAlive(entry.owner, file.mtimeMs) });
    }
    return { entries: markers, unreadable };
  }

  private async read<T>(folder: Folder, schema: z.ZodType<T>): Promise<Listing<SpoolFile & T>> {
    const listing: Listing<SpoolFile & T> = { entries: [], unreadable: [] };
    for (const path of await this.files(folder)) {
      if (isDraft(path)) continue;
      try {
        const text = await unlessMissing(readFile(path, 'utf8'));
        if (text !== undefined) listing.entries.push({ ...schema.parse(JSON.parse(text)), path });
      } catch {
        listing.unreadable.push({ path });
      }
    }
    return listing;
  }

  private async files(folder: Folder): Promise<string[]> {
    const names = (await unlessMissing(readdir(join(this.root, folder)))) ?? [];
    return names.sort().map((name) => join(this.root, folder, name));
  }

  private pathIn(folder: Folder, { path }: SpoolFile): string {
    return join(this.root, folder, basename(path));
  }
}

function isDraft(path: string): boolean {
  return path.endsWith('.tmp');
}
