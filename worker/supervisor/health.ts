import { mkdir, readFile, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { OWN_FAULTS, type OwnFault } from '../../plugin/contract/obstacles';
import { MAX_WAIT_S, type WorkerRoute } from '../../plugin/contract/worker-routes';
import { writeDurably } from '../../runtime/durable-file';
import { unlessMissing } from '../../runtime/errors';
import type { Logger } from '../../runtime/log';
import { isoTime, MINUTE, SECOND } from '../../runtime/time';
import { machineName } from '../identity';
import { isAlive, ownerSchema, thisProcess } from './owner';
import type { Reply } from './service-client';
import { describeRoom, diskRoom } from '../../runtime/disk';

const MAX_SILENCE_MS = 10 * MINUTE;
const REWRITE_MS = 10 * SECOND;
/** The service is paused or is being upgraded, which is no fault of the worker's. */
const CLOSED = 'ct_scan_disabled';

const OWN_FAULT_WORDS: Record<OwnFault, string> = {
  resolver_failed: 'Its DNS resolver does not work.',
  uplink_failed: 'It cannot reach the internet.',
};

const record = z.object({
  owner: ownerSchema,
  answeredAt: z.int().nullable(),
  /** Why the latest claim failed. */
  fault: z.string().nullable(),
  ownFault: z.enum(OWN_FAULTS).nullish(),
});

export interface Health {
  healthy: boolean;
  last_answer_at: string | null;
  detail: string;
}

/** One for each machine, since workers may share a spool. */
function fileIn(spoolRoot: string): string {
  return join(spoolRoot, 'health', `${machineName()}.json`);
}

/** Leaves word of how claims for scans go. A worker whose sandbox has broken makes none. */
export class HealthRecord {
  private answeredAt: number | null = null;
  private fault: string | null = null;
  private ownFault: OwnFault | null = null;
  private writtenAt = -Infinity;
  private writing = Promise.resolve();

  constructor(
    private readonly spoolRoot: string,
    private readonly log: Logger,
  ) {}

  async open(): Promise<void> {
    await mkdir(join(this.spoolRoot, 'health'), { recursive: true, mode: 0o700 });
    await this.write();
  }

  note(reply: Reply<WorkerRoute>): void {
    const fault =
      reply.kind === 'answered' ? null : reply.kind === 'refused' ? reply.reason : reply.detail;
    if (fault === null || fault === CLOSED) this.answeredAt = Date.now();
    if (fault === this.fault && performance.now() - this.writtenAt < REWRITE_MS) return;
    this.fault = fault;
    this.writeSoon();
  }

  noteOwnFault(fault: OwnFault | null): void {
    this.ownFault = fault;
    this.writeSoon();
  }

  private writeSoon(): void {
    this.writtenAt = performance.now();
    // Not awaited: a claimed job must not wait for the disk.
    this.writing = this.writing
      .then(() => this.write())
      .catch((err: unknown) => this.log.error({ err }, 'the health file could not be written'));
  }

  async close(): Promise<void> {
    await this.writing;
    await rm(fileIn(this.spoolRoot), { force: true });
  }

  private write(): Promise<void> {
    const { answeredAt, fault, ownFault } = this;
    const text = JSON.stringify({ owner: thisProcess(), answeredAt, fault, ownFault });
    return writeDurably(fileIn(this.spoolRoot), text);
  }
}

export async function readHealth(spoolRoot: string, now = Date.now()): Promise<Health> {
  const file = fileIn(spoolRoot);
  const [text, stats] = await Promise.all([
    unlessMissing(readFile(file, 'utf8')),
    unlessMissing(stat(file)),
  ]);
  const found = text === undefined ? undefined : record.parse(JSON.parse(text));
  const last_answer_at = isoTime(found?.answeredAt ?? null);
  if (!found || !stats || !isAlive(found.owner, stats.mtimeMs)) {
    const detail = `No worker is running on this machine with the spool ${spoolRoot}.`;
    return { healthy: false, last_answer_at, detail };
  }

  const { answeredAt, fault, ownFault } = found;
  // The record cannot tell of this, since it can no longer be written.
  const room = await diskRoom(spoolRoot);
  if (room.state === 'full') return { healthy: false, last_answer_at, detail: describeRoom(room) };
  if (ownFault) return { healthy: false, last_answer_at, detail: OWN_FAULT_WORDS[ownFault] };
  const healthy = answeredAt !== null && now - answeredAt <= MAX_SILENCE_MS;
  const answer =
    answeredAt === null
      ? `The service has not answered yet; it may hold a first claim for ${MAX_WAIT_S} s.`
      : `The service last answered ${Math.round((now - answeredAt) / SECOND)} s ago.`;
  const trouble =
    fault === CLOSED
      ? 'It is paused, or is being upgraded.'
      : fault && `The last claim failed: ${fault}.`;
  return { healthy, last_answer_at, detail: [answer, trouble].filter(Boolean).join(' ') };
}
