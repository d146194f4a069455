import type { Knex } from 'knex';
import { TIMESTAMP_TOLERANCE_S } from '../../../plugin/contract/signing';
import { MINUTE } from '../../../runtime/time';
import type { Context } from '../../platform/context';
import { batched } from '../../platform/db/batch';
import { isDeadlock, isDiskFull, isDuplicateKey } from '../../platform/db/faults';
import { nonces } from '../../platform/tables/access';

/** A signature is good for ten minutes in all; the rest allows for nodes whose clocks differ. */
const NONCE_KEPT_MS = 20 * MINUTE;

export function isTimely(timestamp: string, nowMs: number): boolean {
  return (
    /^\d{10}$/.test(timestamp) &&
    Math.abs(Number(timestamp) - Math.floor(nowMs / 1000)) <= TIMESTAMP_TOLERANCE_S
  );
}

export function isNonce(text: string): boolean {
  return /^[0-9a-f]{32}$/.test(text);
}

/** False if the nonce has been used before, on any node. */
async function consumeNonce(db: Knex, nonce: string, nowMs: number): Promise<boolean> {
  try {
    await nonces(db).insert({ nonce, seen_at: nowMs });
    return true;
  } catch (error) {
    if (isDuplicateKey(error)) return false;
    throw error;
  }
}

/** When each nonce was seen that the database had no room for, oldest first. */
const unstored = new Map<string, number>();

/** For calls from WordPress, through which a Stop must get even while the disk is full. */
export async function consumeNonceEvenIfFull(
  db: Knex,
  nonce: string,
  nowMs: number,
): Promise<boolean> {
  for (const [old, seenAt] of unstored) {
    if (seenAt >= nowMs - NONCE_KEPT_MS) break;
    unstored.delete(old);
  }
  const isNew = await consumeNonce(db, nonce, nowMs).catch((error: unknown) => {
    if (!isDiskFull(error)) throw error;
    return null;
  });
  if (unstored.has(nonce)) return false;
  if (isNew === null) unstored.set(nonce, nowMs);
  return isNew ?? true;
}

/** `consumeNonce` for a busy route: calls that wait together share one statement. */
export function nonceConsumer({ db, clock }: Context): (nonce: string) => Promise<boolean> {
  return batched(async (some: string[]) => {
    const seen_at = clock.local();
    try {
      await nonces(db).insert(some.map((nonce) => ({ nonce, seen_at })));
      return some.map(() => true);
    } catch (error) {
      if (!isDuplicateKey(error) && !isDeadlock(error)) throw error;
      // The statement stored none of them, and did not say which is the replay.
      return Promise.all(some.map((nonce) => consumeNonce(db, nonce, seen_at)));
    }
  });
}

export async function purgeNonces(db: Knex, nowMs: number): Promise<void> {
  await nonces(db)
    .where('seen_at', '<', nowMs - NONCE_KEPT_MS)
    .delete();
}
