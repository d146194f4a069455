import { readFile, rm } from 'node:fs/promises';
import { DAY, isoTime, MINUTE } from '../../../runtime/time';
import { readFacts, writeFact } from '../../platform/db/installation';
import { NotServed } from './download';
import { advisoriesPath, writeInFolder } from './folder';
import type { Store } from './store';

/** Wordfence allows a key one request in this time. */
export const WORDFENCE_INTERVAL = 30 * MINUTE;

function notePath({ config }: Store): string {
  return advisoriesPath(config, 'wordfence.not-before');
}

/** When Wordfence may next be asked, if that is not now. */
export async function waitUntil(store: Store, nowMs: number): Promise<number | null> {
  const notes = [
    store.db && (await readFacts(store.db)).wordfence_not_before,
    await readFile(notePath(store), 'utf8').catch(() => undefined),
  ];
  const times = notes
    .map((note = '') => Date.parse(note.trim()))
    // A time further off than that was written by a wrong clock.
    .filter((time) => time > nowMs && time <= nowMs + DAY);
  return times.length === 0 ? null : Math.max(...times);
}

async function note(store: Store, until: number | null): Promise<void> {
  if (store.db) await writeFact(store.db, 'wordfence_not_before', isoTime(until) ?? '');
  if (until === null) await rm(notePath(store), { force: true });
  else await writeInFolder(notePath(store), `${isoTime(until)}\n`);
}

export function forgetWait(store: Store): Promise<void> {
  return note(store, null);
}

/** Notes the request before it is made, so that another node, or a restart, holds off too. */
export async function spendRequest<Result>(
  store: Store,
  nowMs: number,
  request: () => Promise<Result>,
): Promise<Result> {
  await note(store, nowMs + WORDFENCE_INTERVAL);
  try {
    return await request();
  } catch (error) {
    if (error instanceof NotServed) {
      // Neither counts against a key, and whoever mends a mistyped one shouldn't have to wait.
      if (error.status === null || error.status === 401) await note(store, null);
      else if (error.retryAfterMs > WORDFENCE_INTERVAL)
        await note(store, nowMs + error.retryAfterMs);
    }
    throw error;
  }
}
