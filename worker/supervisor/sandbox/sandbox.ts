import { type ChildProcess, spawn } from 'node:child_process';
import type { Duplex } from 'node:stream';
import { isDeepStrictEqual } from 'node:util';
import { errorCode, errorMessage } from '../../../runtime/errors';
import {
  Channel,
  CHANNEL_FD,
  type ChannelListener,
  type SupervisorMessage,
  type Task,
} from '../../channel';
import { within } from '../timing';
import { lowerPriority } from './priority';

const START_TIMEOUT_MS = 30_000;
const MAX_COMPLAINT_LENGTH = 500;

export interface SandboxRecipe {
  command: string[];
  bundle: Buffer;
  /** V8's code for the bundle. */
  compiled?: Buffer;
  extraCertificates: string;
  /** Its scanners leave the cores to other programs. */
  givesWay?: boolean;
}

/** Where one task runs: a sandbox of its own, or a lane in a shared one. */
export interface Seat {
  readonly channel: Pick<Channel<SupervisorMessage>, 'sendBytes' | 'backlog'> & {
    send(message: SupervisorMessage, sequence: number): void;
  };
  assign(task: Task, listener: ChannelListener): void;
  /** Gives the seat up. Its listener hears nothing more. */
  kill(): void;
}

/** One scanner process. */
export class Sandbox implements Seat {
  readonly channel: Channel<SupervisorMessage>;
  /** Resolves when the process is gone. */
  readonly gone: Promise<void>;
  private listener: ChannelListener | null = null;
  private usable = true;
  private complaint = '';

  private constructor(private readonly child: ChildProcess) {
    this.gone = new Promise((resolve) => child.on('close', () => resolve()));
    child.on('error', (error) => this.noteComplaint(error.message));
    // A child that dies before it has read its bundle closes the channel too, which reports it.
    child.stdin?.on('error', () => undefined);
    child.stderr?.on('data', (text: Buffer) => this.noteComplaint(text.toString()));
    this.channel = new Channel(child.stdio[CHANNEL_FD] as Duplex, {
      frame: (frame) => (this.listener === null ? this.kill() : this.listener.frame(frame)),
      end: (cause) => {
        this.listener?.end(cause);
        this.kill();
      },
    });
  }

  /** Resolves when the scanner is loaded, warm and waiting for its task. */
  static async start(recipe: SandboxRecipe): Promise<Sandbox> {
    const { command, bundle, compiled = '', extraCertificates } = recipe;
    const [program = '', ...args] = command;
    // Detached, so that Ctrl-C at a terminal reaches only the supervisor, which then drains.
    const child = spawn(program, args, {
      cwd: '/',
      env: {},
      detached: true,
      windowsHide: true,
      // On Windows, a plain pipe cannot be written to while it is being read. Elsewhere the two are one.
      stdio: ['pipe', 'ignore', 'pipe', 'overlapped'],
    });
    // Out of file descriptors, spawn makes no pipes and reports it a tick later.
    if (child.pid === undefined) throw await new Promise<Error>((tell) => child.on('error', tell));
    // A recipe is copied when it is precompiled, but its command stays the same.
    if (recipe.givesWay) lowerPriority(child, child.pid, command);

    const sandbox = new Sandbox(child);
    child.stdin?.write(bundle);
    child.stdin?.write('\0');
    child.stdin?.end(compiled);
    try {
      const greeting = await sandbox.exchange({ type: 'prepare', extraCertificates });
      if (!isDeepStrictEqual(greeting, { type: 'ready' })) throw new Error('it spoke out of turn');
      return sandbox;
    } catch (error) {
      sandbox.kill();
      await sandbox.gone;
      throw new Error(sandbox.complaint.trim() || errorMessage(error), { cause: error });
    }
  }

  get isUsable(): boolean {
    return this.usable;
  }

  /** Throws where this process may not signal the scanner, and so could not end one that hangs. */
  demandRightToKill(): void {
    if (this.child.pid !== undefined) process.kill(this.child.pid, 0);
  }

  assign(task: Task, listener: ChannelListener): void {
    this.listen(listener);
    if (this.usable) this.channel.send({ type: 'task', task });
  }

  listen(listener: ChannelListener): void {
    if (this.usable) this.listener = listener;
    else listener.end('closed');
  }

  /** Sends a message that needs no request to a site, and gives the one that comes back. */
  exchange(message: SupervisorMessage): Promise<unknown> {
    return within(START_TIMEOUT_MS, undefined, () => {
      return new Promise((resolve, reject) => {
        this.listener = {
          frame: (frame) => {
            this.listener = null;
            resolve('message' in frame ? frame.message : undefined);
          },
          end: () => reject(new Error('the scanner stopped')),
        };
        this.channel.send(message);
      });
    });
  }

  kill(): void {
    if (!this.usable) return;
    this.usable = false;
    this.listener = null;
    const { pid, exitCode, signalCode } = this.child;
    if (pid === undefined || exitCode !== null || signalCode !== null) return;
    try {
      // With its group, where there are groups.
      process.kill(process.platform === 'win32' ? pid : -pid, 'SIGKILL');
    } catch (error) {
      // Without the right to signal another user, closing its pipe is what ends the scanner.
      if (errorCode(error) !== 'ESRCH') this.child.stdio[CHANNEL_FD]?.destroy();
    }
  }

  private noteComplaint(text: string): void {
    this.complaint = (this.complaint + text).slice(0, MAX_COMPLAINT_LENGTH);
  }
}
