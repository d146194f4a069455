import { type ChannelListener, LANE_WIDTH, laneOf } from '../channel';
import { Sandbox, type SandboxRecipe, type Seat } from '../supervisor/sandbox/sandbox';
import { Slots } from '../supervisor/slots';

// Sites are counted by their weight, which is 1 where only the homepage is read.
const SITES_AT_ONCE = 200;
/** A sandbox has 30 s of CPU for its whole life, so it is replaced well before that is used. */
const SITES_IN_A_LIFE = 500;
const BYTES_IN_A_LIFE = 256 * 1024 * 1024;
/** A sandbox that is stuck holds up further starts for no longer. */
const LONGEST_START_MS = 2000;

/** One scanner process that runs many tasks, each in a lane of its channel. */
class SharedSandbox {
  private readonly lanes = new Map<number, ChannelListener>();
  private readonly started: Promise<Sandbox>;
  private seated = 0;
  private served = 0;
  private relayed = 0;
  private retired = false;
  readonly gone: Promise<void>;

  constructor(
    recipe: SandboxRecipe,
    private readonly weight: number,
  ) {
    this.started = Sandbox.start(recipe).then((sandbox) => {
      sandbox.listen({
        frame: (frame) => {
          const lane = laneOf(frame);
          this.lanes.get(lane)?.frame({ ...frame, sequence: frame.sequence - lane });
        },
        end: (cause) => {
          this.retired = true;
          for (const listener of this.lanes.values()) listener.end(cause);
        },
      });
      return sandbox;
    });
    this.gone = this.started.then(
      ({ gone }) => gone,
      () => undefined,
    );
  }

  get hasRoom(): boolean {
    return !this.retired && this.seated * this.weight < SITES_AT_ONCE;
  }

  /** `taken` is called when the scanner has taken up the seat's task, or never will. */
  async seat(taken: () => void): Promise<Seat> {
    const lane = ++this.served * LANE_WIDTH;
    this.seated += 1;
    this.retired ||=
      this.served * this.weight >= SITES_IN_A_LIFE || this.relayed >= BYTES_IN_A_LIFE;
    const sandbox = await this.started.catch((error: unknown) => {
      taken();
      throw error;
    });
    const { channel } = sandbox;
    let isHeld = true;
    return {
      channel: {
        send: (message, sequence) => channel.send(message, lane + sequence),
        sendBytes: (bytes, sequence) => {
          this.relayed += bytes.length;
          channel.sendBytes(bytes, lane + sequence);
        },
        backlog: () => channel.backlog(),
      },
      assign: (task, listener) => {
        this.lanes.set(lane, {
          frame(frame) {
            taken();
            listener.frame(frame);
          },
          end: (cause) => listener.end(cause),
        });
        if (sandbox.isUsable) channel.send({ type: 'task', task }, lane);
        else listener.end('closed');
      },
      kill: () => {
        if (!isHeld) return;
        isHeld = false;
        taken();
        this.lanes.delete(lane);
        this.seated -= 1;
        if (this.retired) this.retire();
      },
    };
  }

  /** Takes no more tasks, and ends the process after the last one. */
  retire(): void {
    this.retired = true;
    if (this.seated > 0) return;
    this.started.then(
      (sandbox) => sandbox.kill(),
      () => undefined,
    );
  }
}

/** As few sandboxes as the sites that are under way need. */
export class SharedSandboxes {
  private readonly living = new Set<SharedSandbox>();
  private readonly starts = new Slots(1);

  constructor(
    private readonly recipe: SandboxRecipe,
    private readonly weight: number,
  ) {}

  /**
   * Waits until the last task has been taken up. On a busy machine fewer scans then begin, and those
   * under way keep their deadlines. Throws the reason of `signal` if that aborts first.
   * `distrust` keeps further tasks out of the seat's sandbox, which may be stuck.
   */
  async seat(signal?: AbortSignal): Promise<Seat & { distrust(): void }> {
    const release = await this.starts.take(signal);
    const timer = setTimeout(release, LONGEST_START_MS);
    const taken = (): void => {
      clearTimeout(timer);
      release();
    };
    const sandbox = [...this.living].find(({ hasRoom }) => hasRoom) ?? this.launch();
    return { ...(await sandbox.seat(taken)), distrust: () => sandbox.retire() };
  }

  async close(): Promise<void> {
    for (const sandbox of this.living) sandbox.retire();
    await Promise.all([...this.living].map(({ gone }) => gone));
  }

  private launch(): SharedSandbox {
    const sandbox = new SharedSandbox(this.recipe, this.weight);
    this.living.add(sandbox);
    void sandbox.gone.then(() => this.living.delete(sandbox));
    return sandbox;
  }
}
