import ipaddr from 'ipaddr.js';
import { DAY, HOUR } from '../../../runtime/time';
import type { Standing } from '../../authorization/intake/flood';

const MAX_CLIENTS = 100_000;
/** One, and one more for a mistyped address. */
const PUZZLES_A_DAY = 2;

/** Counts what each visitor does. In memory only: client addresses are never stored. */
export class ClientLimiter {
  private readonly hourly = new Windows(HOUR);
  private readonly daily = new Windows(DAY);

  /** Spends one use of this hour. Gives 0, or the milliseconds to wait if there was none left. */
  take(address: string, limit: number, now: number, kind = 'mail'): number {
    return this.hourly.take(address, limit, now, kind);
  }

  /** For one visit. A transaction that is repeated asks again, and gets the same answer. */
  standingOf(address: string, now: number, hasSolved = false): Standing {
    let isNew: boolean | undefined;
    let hasShare: boolean | undefined;
    return {
      isNew: () => (isNew ??= this.daily.take(address, 1, now, 'new') === 0),
      hasSolved,
      hasShare: () => (hasShare ??= this.daily.take(address, PUZZLES_A_DAY, now, 'puzzle') === 0),
    };
  }
}

class Windows {
  private readonly windows = new Map<string, { used: number; endsAt: number }>();

  constructor(private readonly lengthMs: number) {}

  take(address: string, limit: number, now: number, kind: string): number {
    // Windows are equally long, so the map's order is the order in which they end.
    for (const [client, { endsAt }] of this.windows) {
      if (endsAt > now && this.windows.size <= MAX_CLIENTS) break;
      this.windows.delete(client);
    }
    const client = `${kind} ${clientOf(address)}`;
    const window = this.windows.get(client) ?? { used: 0, endsAt: now + this.lengthMs };
    if (window.used >= limit) return window.endsAt - now;
    window.used += 1;
    this.windows.set(client, window);
    return 0;
  }
}

function clientOf(address: string): string {
  // Some proxies add the visitor's port, which changes with each connection.
  const bare = /^(?:\[(.+)\]|([\d.]+))(?::\d+)?$/.exec(address)?.slice(1).join('') ?? address;
  if (!ipaddr.isValid(bare)) return 'unknown';
  // One IPv6 subscriber has a whole /64.
  return ipaddr.process(bare).toByteArray().slice(0, 8).join('.');
}
