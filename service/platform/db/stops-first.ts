import { AsyncLocalStorage } from 'node:async_hooks';
import type { Knex } from 'knex';

// A Stop is many small steps, and on a busy node each would queue behind all other work.

/** So that Stops, however many or slow, cannot bring other work to a halt. */
const LONGEST_WAIT_MS = 100;

/** For the whole process, as the event loop is. Each resolves when its Stop no longer goes first. */
const turns = new Set<Promise<void>>();
const ownTurn = new AsyncLocalStorage<Promise<void>>();

export function goFirst<T>(stop: () => Promise<T>): Promise<T> {
  let end = (): void => undefined;
  const turn = new Promise<void>((resolve) => (end = resolve));
  const endTurn = (): void => {
    clearTimeout(timer);
    turns.delete(turn);
    // While it is on, it slows every promise.
    if (turns.size === 0) ownTurn.disable();
    end();
  };
  const timer = setTimeout(endTurn, LONGEST_WAIT_MS);
  turns.add(turn);
  return ownTurn.run(turn, stop).finally(endTurn);
}

/**
 * Makes other work wait for its connection until the Stops that are under way now have ended.
 * A transaction that has begun goes on, since a Stop may need its locks.
 */
export function giveWayToStops(db: Knex): Knex {
  const client = db.client as Knex.Client;
  const acquire = client.acquireConnection.bind(client) as () => Promise<unknown>;
  client.acquireConnection = () => {
    const own = ownTurn.getStore();
    const mayGo = turns.size === 0 || (own !== undefined && turns.has(own));
    return mayGo ? acquire() : Promise.all(turns).then(acquire);
  };
  return db;
}
