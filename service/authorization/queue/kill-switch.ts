import type { Context } from '../../platform/context';
import { readFacts } from '../../platform/db/installation';
import { SCHEMA_VERSION } from '../../platform/db/migrate';
import { mayAct } from '../../platform/journal/guard';
import { transact } from '../../platform/context/transaction';
import { writeLastingFact } from '../../platform/journal/lasting-facts';

/** False while this node must take no request and admit no traffic. Read afresh on every call. */
export async function isEnabled(ctx: Context): Promise<boolean> {
  if (!ctx.config.enabled) return false;
  const facts = await readFacts(ctx.db);
  return facts.paused !== 'true' && facts.schema === String(SCHEMA_VERSION) && mayAct(ctx, facts);
}

export async function setPaused(ctx: Context, paused: boolean): Promise<void> {
  await transact(ctx, (tx) => writeLastingFact(tx, 'paused', String(paused)));
}
