import { randomHex } from '../../../plugin/contract/hashing';
import { parseKey, type SigningKey } from '../../../plugin/contract/signing';
import { OperatorError } from '../../../runtime/errors';
import { CALLER_ROLES, type CallerRole } from '../../../runtime/keys';
import { isoTime, MINUTE, SECOND } from '../../../runtime/time';
import type { Context } from '../../platform/context';
import { listEvidenceKeys } from '../../compliance/evidence/signing-key';
import { seal } from '../../platform/keyring/rows';
import { type KeyRow, keyRows } from '../../platform/tables/keys';
import { transact, type Transaction } from '../../platform/context/transaction';
import { journalNow } from '../../platform/journal/record';

/** A running worker calls well within this, even while its claims are held open. */
const WORKER_QUIET_MS = MINUTE;

export interface ListedKey {
  role: KeyRow['role'];
  id: string;
  /** `elsewhere`: it was seen in a file that this node does not have, or no longer. */
  state: 'current' | 'valid' | 'elsewhere' | 'retired';
  created_at: string | null;
  last_used_at: string | null;
  retired_at: string | null;
}

/** Makes a new current key. The earlier ones stay valid until they are retired. */
export async function rotateKey(ctx: Context, role: CallerRole): Promise<SigningKey> {
  await ctx.keys.refresh();
  const key = parseKey(randomHex(64)) as SigningKey;
  const last = await keyRows(ctx.db).where({ role }).orderBy('created_at', 'desc').first();
  await transact(ctx, async (tx) => {
    await keyRows(tx.db).insert({
      id: key.id,
      role,
      sealed: seal(ctx.secret, role, key.secret),
      created_at: Math.max(await ctx.clock.shared(tx.db), (last?.created_at ?? 0) + 1),
    });
    await journalNow(tx, 'made', null, { what: 'key' });
  });
  await ctx.keys.refresh();
  return key;
}

async function callerKeys(ctx: Context): Promise<(KeyRow & Pick<ListedKey, 'state'>)[]> {
  await ctx.keys.refresh();
  const rows = await keyRows(ctx.db).orderBy('created_at', 'desc');
  return CALLER_ROLES.flatMap((role) =>
    rows
      .filter((row) => row.role === role)
      .map((row) => {
        const rank = ctx.keys.valid[role].findIndex(({ id }) => id === row.id);
        const held = rank === 0 ? 'current' : rank > 0 ? 'valid' : 'elsewhere';
        return { ...row, state: row.retired_at === null ? held : 'retired' } as const;
      }),
  );
}

export async function listKeys(ctx: Context): Promise<ListedKey[]> {
  const callers = (await callerKeys(ctx)).map((row) => ({
    role: row.role,
    id: row.id,
    state: row.state,
    created_at: isoTime(row.created_at),
    last_used_at: isoTime(row.used_at),
    retired_at: isoTime(row.retired_at),
  }));
  const evidence = (await listEvidenceKeys(ctx.db)).map(
    ({ fingerprint, retired_at }, index, all): ListedKey => ({
      role: 'evidence',
      id: fingerprint,
      state: retired_at === null ? 'current' : 'retired',
      created_at: all[index + 1]?.retired_at ?? null,
      last_used_at: null,
      retired_at,
    }),
  );
  return [...callers, ...evidence];
}

/** Retires the key with this id, or all but the current one of this role. All or none. */
export async function retireKeys(
  ctx: Context,
  which: string,
  { force }: { force: boolean },
): Promise<Pick<KeyRow, 'role' | 'id'>[]> {
  const all = await callerKeys(ctx);
  const named = all.filter(({ id, role }) => id === which || role === which);
  if (named.length === 0) {
    throw new OperatorError(
      `There is no worker or bridge key ${which}; see "ct-scan keys list". An evidence key is retired by rotating it.`,
    );
  }
  const current = named.find(({ state }) => state === 'current');
  const doomed = named.filter(({ state }) => state === 'valid' || state === 'elsewhere');
  if (current && (current.id === which || named.length === 1)) {
    throw new OperatorError(
      `${current.id} is the current ${current.role} key. Run "ct-scan keys rotate ${current.role}" first.`,
    );
  }
  const now = await ctx.clock.shared(ctx.db);
  const kept = all.filter((key) => key.state !== 'retired' && !doomed.includes(key));
  for (const key of force ? [] : doomed) refuseIfInUse(ctx, key, kept, now);

  const ids = doomed.map(({ id }) => id);
  await transact(ctx, async (tx) => {
    await keyRows(tx.db).whereIn('id', ids).update({ sealed: null, retired_at: now });
    await journalRetired(tx, doomed);
  });
  await ctx.keys.refresh();
  return doomed.map(({ role, id }) => ({ role, id }));
}

export async function journalRetired(tx: Transaction, keys: KeyRow[]): Promise<void> {
  for (const { id, role } of keys)
    if (role !== 'evidence') await journalNow(tx, 'key_retired', id, { role });
}

function refuseIfInUse(ctx: Context, key: KeyRow, kept: KeyRow[], now: number): void {
  const { id, role, used_at } = key;
  if (used_at === null) return;
  const orForce = 'If the key was stolen, add --force.';
  if (role === 'worker' && now - used_at < WORKER_QUIET_MS) {
    throw new OperatorError(
      `A worker signed with ${id} ${Math.round((now - used_at) / SECOND)} s ago. Give every worker the current keys/worker.key, and wait a minute. ${orForce}`,
    );
  }
  // A site may be silent for days, so only a call with another key shows that it has moved on.
  const hasMovedOn = kept.some((other) => other.role === role && (other.used_at ?? 0) >= used_at);
  if (role === 'bridge' && ctx.current.wordpress !== null && !hasMovedOn) {
    throw new OperatorError(
      `WordPress still signs with ${id}. Give it the string from "ct-scan connect wordpress", and open its Connection page. ${orForce}`,
    );
  }
}
