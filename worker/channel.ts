import type { Duplex } from 'node:stream';
import type { ObservedDomain } from '../core/domain/observed';
import type { NetworkFailure } from '../core/observation';
import type { Profile, ProfileId } from '../plugin/contract/profiles';

/** The scanner's end of its only connection to anything. */
export const CHANNEL_FD = 3;
export const MAX_FRAME_BYTES = 2 * 1024 * 1024;

export interface NetworkObstacle {
  reason: NetworkFailure;
  detail: string;
}

/** What a run of several requests to a site keeps to. */
export interface Bounds {
  target: string;
  /** The hosts that may be visited. The scan starts at the first. */
  hosts: string[];
  userAgent: string;
  maxRequests: number;
  /** How long after the start the last request may begin. */
  lastRequestMs: number;
  /** No plain HTTP, and no answer over a certificate chain that could not be verified. */
  verifiedOnly?: true;
}

export interface SiteTask extends Bounds {
  kind: 'site_scan';
  profile: ProfileId;
  reach: Profile['reach'];
  /** What the supervisor has looked up. A scanner cannot ask for more. */
  domain?: ObservedDomain | undefined;
}

export type Task =
  | SiteTask
  | { kind: 'scan'; target: string; userAgent: string }
  | { kind: 'control_file'; host: string; userAgent: string }
  | ({ kind: 'control_tag' } & Bounds)
  | { kind: 'compile' }
  | { kind: 'self_test'; port: number; files: string[] };

export type SupervisorMessage =
  | { type: 'prepare'; extraCertificates: string }
  | { type: 'task'; task: Task }
  | { type: 'opened' }
  /** The service admits no more requests, so this one was not made. */
  | { type: 'spent' }
  /** The site took this long over the bytes that follow. */
  | { type: 'silence'; ms: number }
  /** No more bytes will come: the site hung up, or `obstacle` got in the way. */
  | { type: 'ended'; obstacle: NetworkObstacle | null };

export type ScannerMessage =
  | { type: 'ready' }
  | { type: 'open'; origin: string; delayMs: number }
  | { type: 'close' }
  | { type: 'done'; output: unknown }
  | { type: 'failed' };

/** `sequence` numbers the request that a frame belongs to, from 1. Other frames carry 0. */
export type Frame = { sequence: number } & ({ bytes: Buffer } | { message: unknown });

/**
 * Tasks that share a scanner each have a lane: a block of this many sequence numbers, in which
 * they count as if they were alone. A task that is alone has the first.
 */
export const LANE_WIDTH = 256;

export function laneOf({ sequence }: Frame): number {
  return sequence - (sequence % LANE_WIDTH);
}

export type ChannelEnd = 'closed' | 'oversized' | 'malformed';

export interface ChannelListener {
  frame(frame: Frame): void;
  end(cause: ChannelEnd): void;
}

const MAX_BACKLOG_BYTES = 4 * 1024 * 1024;

// The payload's length (4 bytes), the sequence (4) and the kind (1).
const HEAD_BYTES = 9;
const KIND = { message: 0, bytes: 1 } as const;

/** Frames over a pipe. The first fault ends it for good, so nothing is ever read out of step. */
export class Channel<Outgoing> {
  private chunks: Buffer[] = [];
  private buffered = 0;
  private needed = HEAD_BYTES;
  private ended = false;
  private draining: Promise<void> | null = null;

  constructor(
    private readonly pipe: Duplex,
    private readonly listener: ChannelListener,
  ) {
    pipe.on('data', (chunk: Buffer) => this.receive(chunk));
    for (const event of ['end', 'error', 'close']) pipe.on(event, () => this.end('closed'));
  }

  send(message: Outgoing, sequence = 0): void {
    this.write(KIND.message, sequence, Buffer.from(JSON.stringify(message)));
  }

  sendBytes(bytes: Buffer, sequence: number): void {
    if (bytes.length > 0) this.write(KIND.bytes, sequence, bytes);
  }

  /** Null unless the other side has fallen behind. Then it resolves when that has caught up. */
  backlog(): Promise<void> | null {
    if (this.pipe.writableLength < MAX_BACKLOG_BYTES) return null;
    return (this.draining ??= new Promise((resolve) => {
      this.pipe.once('drain', () => {
        this.draining = null;
        resolve();
      });
    }));
  }

  private write(kind: number, sequence: number, payload: Buffer): void {
    if (this.ended) return;
    const head = Buffer.alloc(HEAD_BYTES);
    head.writeUInt32BE(payload.length, 0);
    head.writeUInt32BE(sequence, 4);
    head.writeUInt8(kind, 8);
    // One write, without a copy of the payload.
    this.pipe.cork();
    this.pipe.write(head);
    this.pipe.write(payload);
    this.pipe.uncork();
  }

  private receive(chunk: Buffer): void {
    this.chunks.push(chunk);
    this.buffered += chunk.length;
    if (this.buffered < this.needed) return;

    let rest = this.chunks.length === 1 ? chunk : Buffer.concat(this.chunks);
    this.needed = HEAD_BYTES;
    while (!this.ended && rest.length >= HEAD_BYTES) {
      const length = rest.readUInt32BE(0);
      if (length > MAX_FRAME_BYTES) {
        this.end('oversized');
      } else if (rest.length < HEAD_BYTES + length) {
        this.needed = HEAD_BYTES + length;
        break;
      } else {
        const frame = decode(rest.subarray(0, HEAD_BYTES + length));
        rest = rest.subarray(HEAD_BYTES + length);
        if (frame === null) this.end('malformed');
        else this.listener.frame(frame);
      }
    }
    this.chunks = rest.length > 0 ? [rest] : [];
    this.buffered = rest.length;
  }

  private end(cause: ChannelEnd): void {
    if (this.ended) return;
    this.ended = true;
    this.pipe.destroy();
    this.listener.end(cause);
  }
}

function decode(frame: Buffer): Frame | null {
  const sequence = frame.readUInt32BE(4);
  const kind = frame.readUInt8(8);
  const payload = frame.subarray(HEAD_BYTES);
  if (kind === KIND.bytes && payload.length > 0) return { sequence, bytes: payload };
  if (kind !== KIND.message) return null;
  try {
    return { sequence, message: JSON.parse(payload.toString()) };
  } catch {
    return null;
  }
}
