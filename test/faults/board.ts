import { setTimeout as sleep } from 'node:timers/promises';
import type { Deployment } from './deployment';

const POLL_MS = 150;

export interface Progress {
  id: number;
  recipient: string;
  run_number: number;
  state: string;
  control_state: string;
  http_admitted: number;
}

/** Tells every job how its request stands, with one query for all of them. */
export class Board {
  /** When a request was last seen to move. */
  movedAt = performance.now();
  private readonly waiting: { email: string; tell: (requests: Progress[]) => void }[] = [];
  private readonly states = new Map<number, string>();
  private isPolling = false;

  constructor(private readonly deployment: Deployment) {}

  /** The contact's requests, oldest first, read after this call. None if the database is down. */
  look(email: string): Promise<Progress[]> {
    return new Promise((tell) => {
      this.waiting.push({ email, tell });
      if (!this.isPolling) void this.poll();
    });
  }

  private async poll(): Promise<void> {
    this.isPolling = true;
    await sleep(POLL_MS);
    const asked = this.waiting.splice(0);
    const rows: Progress[] = await this.deployment
      .query(
        'select id, recipient, run_number, state, control_state, http_admitted from requests where recipient in (?) order by id',
        asked.map(({ email }) => email),
      )
      .catch(() => []);
    for (const { id, state, http_admitted } of rows) {
      // A whole site's scan keeps its state for longer than a stall takes.
      const step = `${state} ${http_admitted}`;
      if (this.states.get(id) !== step) this.movedAt = performance.now();
      this.states.set(id, step);
    }
    for (const { email, tell } of asked) tell(rows.filter(({ recipient }) => recipient === email));
    this.isPolling = false;
    if (this.waiting.length > 0) void this.poll();
  }
}
