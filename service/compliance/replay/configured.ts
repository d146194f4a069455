import { hmac } from '../../../plugin/contract/hashing';
import { isLocalSetting, type Settings } from '../../../runtime/settings';
import type { Context } from '../../platform/context';
import { transact } from '../../platform/context/transaction';
import { readFacts, writeFact } from '../../platform/db/installation';
import { mayAct } from '../../platform/journal/guard';
import { writeLastingFact } from '../../platform/journal/lasting-facts';
import type { FactValue } from '../../platform/tables/db';

// A new home gets its settings from the backup. The journal cannot hold later ones, which include
// passwords, but it can tell which of them differ.

type Digests = FactValue<'configured'>;

function digestsOf({ config, secret }: Context): Digests {
  const keys = (config.fixed as (keyof Settings)[]).filter(
    (key) => !isLocalSetting(key) && key !== 'port' && !key.endsWith('_file'),
  );
  return Object.fromEntries(keys.sort().map((key) => [key, digestOf(secret, config[key])]));
}

function digestOf(secret: string, value: unknown): string {
  return hmac(secret, `configured|${JSON.stringify(value)}`).slice(0, 12);
}

/** At a service's start. */
export async function noteConfigured(ctx: Context): Promise<void> {
  const digests = JSON.stringify(digestsOf(ctx));
  const facts = await readFacts(ctx.db);
  if (facts.configured === digests || !(await mayAct(ctx, facts))) return;
  if (facts.configured === undefined) await writeFact(ctx.db, 'configured', digests);
  else await transact(ctx, (tx) => writeLastingFact(tx, 'configured', digests));
}

/** Those that were changed after the backup, and have another value here. */
export function changedSettings(ctx: Context, backedUp: Digests, latest: Digests): string[] {
  const here = digestsOf(ctx);
  return Object.keys({ ...backedUp, ...latest }).filter(
    (key) => latest[key] !== backedUp[key] && latest[key] !== here[key],
  );
}

export function wasDisabled({ secret }: Context, digests: Digests): boolean {
  return digests.enabled === digestOf(secret, false);
}
