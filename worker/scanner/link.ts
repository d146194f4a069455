import { Duplex } from 'node:stream';
import {
  Channel,
  laneOf,
  type NetworkObstacle,
  type ScannerMessage,
  type SupervisorMessage,
} from '../channel';
import { BudgetSpent, Unreachable } from './obstacle';

export interface Connection {
  stream: Duplex;
  /** Why the bytes stopped, unless the site itself hung up. */
  obstacle: NetworkObstacle | null;
  /** How long the site has been waited for. The scanner's own clock would count its own delays too. */
  silentMs: number;
  close(): void;
}

/** Gives a connection to `origin`, at least `delayMs` after the last one. Throws Unreachable or BudgetSpent. */
export type Connect = (origin: string, delayMs: number) => Promise<Connection>;

export type Order = Extract<SupervisorMessage, { type: 'prepare' | 'task' }>;
type RequestEvent = Exclude<SupervisorMessage, Order> | { type: 'bytes'; bytes: Buffer };

type RequestHandlers = Map<number, (event: RequestEvent) => void>;

/** The scanner's side of the channel. Each order comes with the lane to answer it in. */
export function linkToSupervisor(
  pipe: Duplex,
  listener: { order(order: Order, lane: Lane): void; end(): void },
): void {
  const handlers: RequestHandlers = new Map();
  const channel: Channel<ScannerMessage> = new Channel(pipe, {
    frame(frame) {
      const { sequence } = frame;
      if ('bytes' in frame) {
        handlers.get(sequence)?.({ type: 'bytes', bytes: frame.bytes });
      } else if (sequence === laneOf(frame)) {
        listener.order(frame.message as Order, new Lane(channel, handlers, sequence));
      } else {
        handlers.get(sequence)?.(frame.message as RequestEvent);
      }
    },
    end: () => listener.end(),
  });
}

/** One task's part of the channel. Every connection is one that the supervisor relays. */
export class Lane {
  private requests = 0;

  constructor(
    private readonly channel: Channel<ScannerMessage>,
    private readonly handlers: RequestHandlers,
    private readonly first: number,
  ) {}

  send(message: ScannerMessage): void {
    this.channel.send(message, this.first);
  }

  readonly connect: Connect = (origin, delayMs) =>
    new Promise((resolve, reject) => {
      const sequence = this.first + ++this.requests;
      let state: 'opening' | 'open' | 'closed' = 'opening';
      const stream = new Duplex({
        read: () => undefined,
        write: (bytes: Buffer, _encoding, written) => {
          if (state === 'open') this.channel.sendBytes(bytes, sequence);
          written();
        },
      });
      const close = (): void => {
        state = 'closed';
        this.handlers.delete(sequence);
        stream.destroy();
        this.channel.send({ type: 'close' }, sequence);
      };
      const connection: Connection = { stream, obstacle: null, silentMs: 0, close };

      this.handlers.set(sequence, (event) => {
        if (event.type === 'bytes') {
          stream.push(event.bytes);
        } else if (event.type === 'silence') {
          connection.silentMs += event.ms;
        } else if (event.type === 'opened') {
          state = 'open';
          resolve(connection);
        } else if (event.type === 'spent') {
          this.handlers.delete(sequence);
          reject(new BudgetSpent());
        } else if (state === 'open') {
          connection.obstacle = event.obstacle;
          stream.push(null);
        } else {
          close();
          reject(new Unreachable(event.obstacle ?? { reason: 'connection_failed', detail: '' }));
        }
      });
      this.channel.send({ type: 'open', origin, delayMs }, sequence);
    });
}
