import { type ChildProcess, spawn } from 'node:child_process';
import { basename } from 'node:path';
import { SEARCH_PATH } from './programs';
import { waitFor } from './wait';

/** SeaweedFS takes 15 seconds even on a quiet machine. */
const START_TIMEOUT_MS = 90_000;
const STOP_TIMEOUT_MS = 30_000;

/** A long-running child process, with everything it has printed. */
export class Daemon {
  output = '';
  /** The exit code, or the name of the signal that ended the process. */
  readonly exited: Promise<number | string>;
  private readonly child: ChildProcess;
  running = true;

  constructor(
    private readonly program: string,
    args: string[],
    env: NodeJS.ProcessEnv = { PATH: SEARCH_PATH },
  ) {
    // Linux shares out the cores by setsid group. In production each server has its own; crowded
    // into one, they starve whenever scanners start. Outside the lab, Ctrl-C must reach them.
    const detached = Boolean(process.env.TEST_LAB);
    this.child = spawn(program, args, { env, detached, stdio: ['ignore', 'pipe', 'pipe'] });
    for (const stream of [this.child.stdout, this.child.stderr]) {
      stream.setEncoding('utf8').on('data', (text) => (this.output += text));
    }
    this.exited = new Promise<number | string>((resolve) => {
      this.child.on('exit', (code, signal) => resolve(code ?? signal));
      this.child.on('error', (error) => resolve(error.message));
    }).finally(() => (this.running = false));
  }

  get pid(): number {
    return this.child.pid;
  }

  /** Waits until `probe` passes. If it never does, stops the process and shows what it printed. */
  async ready(probe: () => unknown): Promise<this> {
    try {
      const isReady = async () => {
        if (!this.running) throw new Error(`It ended with ${await this.exited}.`);
        return probe();
      };
      await waitFor('it to be ready', isReady, { timeoutMs: START_TIMEOUT_MS });
      return this;
    } catch (error) {
      await this.stop('SIGKILL');
      const message = `${basename(this.program)} did not start. ${error.message}\n${this.output}`;
      throw new Error(message, { cause: error });
    }
  }

  signal(signal: NodeJS.Signals): void {
    this.child.kill(signal);
  }

  async stop(signal: NodeJS.Signals = 'SIGTERM'): Promise<number | string> {
    this.signal(signal);
    const timer = setTimeout(() => this.signal('SIGKILL'), STOP_TIMEOUT_MS);
    return this.exited.finally(() => clearTimeout(timer));
  }
}
