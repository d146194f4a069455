import { mkdir, readdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { sha256 } from '../../../plugin/contract/hashing';
import { writeDurably } from '../../../runtime/durable-file';
import { unlessMissing } from '../../../runtime/errors';
import type { Context } from '../../platform/context';
import type { Transaction } from '../../platform/context/transaction';
import { journalPath } from '../../platform/journal/file';
import { journalNow } from '../../platform/journal/record';
import { pending } from '../../platform/tables/privacy';

// An erasure needs the address until its last step is done, and the journal is for ever. So the
// sealed order lies in a file beside the journal, for just that long.

const storedOrder = z.object({
  erasure: z.string(),
  subject_key: z.string(),
  sealed: z.string(),
  created_at: z.int(),
});
type StoredOrder = z.infer<typeof storedOrder>;

export function identityOf(erasure: string): string {
  return sha256(erasure).slice(0, 32);
}

export async function journalSteps(
  tx: Transaction,
  kind: 'erasure_queued' | 'erasure_done',
  erasure: string,
  steps: string[],
): Promise<void> {
  await journalNow(tx, kind, identityOf(erasure), { steps });
  tx.afterCommit.push(() => mirrorOrders(tx.ctx));
}

/** Only for a database that is level with the journal: it deletes the orders that no row needs. */
export async function mirrorOrders(ctx: Context): Promise<void> {
  const folder = folderOf(ctx);
  // The files first: each was written after its rows were committed.
  const names = (await unlessMissing(readdir(folder))) ?? [];
  const spare = new Set(names.filter((name) => !name.endsWith('.tmp')));
  const rows = new Map((await pending(ctx.db)).map((row) => [identityOf(row.erasure), row]));
  for (const [name, row] of rows) {
    if (spare.delete(name)) continue;
    await mkdir(folder, { recursive: true, mode: 0o700 });
    await writeDurably(join(folder, name), JSON.stringify(storedOrder.parse(row)));
  }
  for (const name of spare) await rm(join(folder, name), { force: true });
}

export async function readOrder(ctx: Context, identity: string): Promise<StoredOrder | undefined> {
  const text = await unlessMissing(readFile(join(folderOf(ctx), identity), 'utf8'));
  try {
    return storedOrder.parse(JSON.parse(text ?? ''));
  } catch {
    return undefined;
  }
}

function folderOf({ config }: Context): string {
  return `${journalPath(config)}.erasures`;
}
