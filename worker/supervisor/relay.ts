import { z } from 'zod';
import type { Frame, NetworkObstacle, ScannerMessage, Task } from '../channel';
import { BUDGET_EXHAUSTED, PROTOCOL_VIOLATION, RunFailure } from './failure';
import type { Seat } from './sandbox/sandbox';
import { type SiteAccess, SiteRequest } from './site-request';

const MAX_DELAY_MS = 60_000;

const scannerMessage = z.discriminatedUnion('type', [
  z.strictObject({
    type: z.literal('open'),
    origin: z.string(),
    delayMs: z.int().min(0).max(MAX_DELAY_MS),
  }),
  z.strictObject({ type: z.literal('close') }),
  z.strictObject({ type: z.literal('done'), output: z.unknown() }),
  z.strictObject({ type: z.literal('failed') }),
]) satisfies z.ZodType<Partial<ScannerMessage>>;

const FAILURE_BY_CHANNEL_END = {
  closed: 'scanner_failed',
  oversized: PROTOCOL_VIOLATION,
  malformed: PROTOCOL_VIOLATION,
} as const;

export interface RelayTerms extends SiteAccess {
  /** Every origin that the scanner may ask for. */
  origins: string[];
  maxRequests: number;
  afterRequest(): void;
}

export interface Relayed {
  /** Untrusted. */
  output: unknown;
  /** The first thing that the supervisor itself saw go wrong with a request. */
  obstacle: NetworkObstacle | null;
}

/** Gives a scanner its task and serves its requests, one at a time. Throws a RunFailure. */
export async function relay(sandbox: Seat, task: Task, terms: RelayTerms): Promise<Relayed> {
  const { signal } = terms.guard;
  let current: SiteRequest | undefined;
  let opened = 0;
  let isSpent = false;
  let firstObstacle: NetworkObstacle | null = null;

  function open(origin: string, sequence: number): SiteRequest {
    demand(current === undefined && sequence === opened + 1 && terms.origins.includes(origin));
    if (isSpent || sequence > terms.maxRequests) throw new RunFailure(BUDGET_EXHAUSTED);
    opened = sequence;
    return new SiteRequest(terms, new URL(origin), {
      opened: () => sandbox.channel.send({ type: 'opened' }, sequence),
      silence: (ms) => sandbox.channel.send({ type: 'silence', ms }, sequence),
      bytes: (bytes) => sandbox.channel.sendBytes(bytes, sequence),
      backlog: () => sandbox.channel.backlog(),
      ended(obstacle) {
        firstObstacle ??= obstacle;
        sandbox.channel.send({ type: 'ended', obstacle }, sequence);
      },
    });
  }

  /** A grant that came late or was lost stays spent, so the service may run out before the scanner does. */
  function reportSpent(error: unknown): void {
    if (!(error instanceof RunFailure && error.category === BUDGET_EXHAUSTED)) throw error;
    isSpent = true;
    current = undefined;
    sandbox.channel.send({ type: 'spent' }, opened);
  }

  try {
    signal.throwIfAborted();
    return await new Promise<Relayed>((resolve, reject) => {
      function receive(frame: Frame): void {
        if ('bytes' in frame) {
          demand(current !== undefined && frame.sequence === opened);
          current.write(frame.bytes);
          return;
        }
        const message = scannerMessage.safeParse(frame.message).data;
        demand(message !== undefined);
        if (message.type === 'failed')
          throw new RunFailure(isSpent ? BUDGET_EXHAUSTED : 'scanner_failed');
        if (message.type === 'open') {
          current = open(message.origin, frame.sequence);
          current.open(message.delayMs).catch(reportSpent).catch(reject);
        } else if (message.type === 'close') {
          demand(current?.isOpening === false && frame.sequence === opened);
          current.close();
          current = undefined;
          terms.afterRequest();
        } else {
          demand(current === undefined && frame.sequence === 0);
          sandbox.kill();
          resolve({ output: message.output, obstacle: firstObstacle });
        }
      }

      signal.addEventListener('abort', () => reject(signal.reason as RunFailure));
      sandbox.assign(task, {
        frame(frame) {
          try {
            receive(frame);
          } catch (error) {
            sandbox.kill();
            reject(
              error instanceof RunFailure ? error : new Error('relay fault', { cause: error }),
            );
          }
        },
        end: (cause) => reject(new RunFailure(FAILURE_BY_CHANNEL_END[cause])),
      });
    });
  } finally {
    // Closing the guard also stops a request that is still waiting for its turn.
    terms.guard.close();
    current?.close();
    sandbox.kill();
  }
}

function demand(condition: boolean): asserts condition {
  if (!condition) throw new RunFailure(PROTOCOL_VIOLATION);
}
