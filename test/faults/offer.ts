import { setTimeout as sleep } from 'node:timers/promises';

/** The form offers one profile at a time, so those who sign for another wait their turn. */
export class Offer {
  private offered: string | undefined;
  private signing = 0;
  private turn: Promise<unknown> = Promise.resolve();

  constructor(private readonly change: (profile: string) => Promise<void>) {}

  /** Gives what to call once the signature is made. It may be tried again if it throws. */
  hold(profile: string): Promise<() => void> {
    const held = this.turn.then(async () => {
      if (this.offered !== profile) {
        while (this.signing > 0) await sleep(50);
        this.offered = undefined;
        await this.change(profile);
        this.offered = profile;
      }
      this.signing += 1;
      return () => void (this.signing -= 1);
    });
    this.turn = held.catch(() => undefined);
    return held;
  }
}
