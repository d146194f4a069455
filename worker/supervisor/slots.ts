export type Release = () => void;

/** Lets a fixed number of tasks run at once. The others wait in order. */
export class Slots {
  private readonly waiting = new Set<() => void>();
  private taken = 0;

  constructor(private readonly size: number) {}

  get isIdle(): boolean {
    return this.taken === 0;
  }

  /** Throws the reason of `signal` if that aborts first. Releasing twice does no harm. */
  async take(signal?: AbortSignal): Promise<Release> {
    signal?.throwIfAborted();
    if (this.taken < this.size) this.taken += 1;
    else await this.wait(signal);
    let isHeld = true;
    return () => {
      if (!isHeld) return;
      isHeld = false;
      const [wake] = this.waiting;
      if (wake === undefined) this.taken -= 1;
      else wake();
    };
  }

  async run<T>(task: () => Promise<T>): Promise<T> {
    const release = await this.take();
    return task().finally(release);
  }

  private wait(signal?: AbortSignal): Promise<void> {
    return new Promise((resolve, reject) => {
      const leave = (): void => {
        this.waiting.delete(wake);
        reject(signal?.reason as Error);
      };
      const wake = (): void => {
        this.waiting.delete(wake);
        signal?.removeEventListener('abort', leave);
        resolve();
      };
      this.waiting.add(wake);
      signal?.addEventListener('abort', leave);
    });
  }
}

/** As many slots for each key. A key is forgotten when nothing uses it. */
export class SlotsByKey {
  private readonly byKey = new Map<string, Slots>();

  constructor(private readonly size: number) {}

  /** Takes a slot of every key. */
  async take(keys: readonly string[], signal?: AbortSignal): Promise<Release> {
    const held: Release[] = [];
    const release = (): void => {
      for (const each of held.splice(0)) each();
    };
    try {
      // In one order for all, or two tasks could each hold what the other waits for.
      for (const key of [...new Set(keys)].sort()) held.push(await this.takeOne(key, signal));
    } catch (error) {
      release();
      throw error;
    }
    return release;
  }

  async run<T>(keys: readonly string[], task: () => Promise<T>): Promise<T> {
    const release = await this.take(keys);
    return task().finally(release);
  }

  private async takeOne(key: string, signal?: AbortSignal): Promise<Release> {
    signal?.throwIfAborted();
    const slots = this.byKey.get(key) ?? new Slots(this.size);
    this.byKey.set(key, slots);
    const release = await slots.take(signal);
    return () => {
      release();
      if (slots.isIdle) this.byKey.delete(key);
    };
  }
}
