import { settingsSchema } from '../../../runtime/settings';
import type { AdminAnswer } from '../../../plugin/contract/admin-routes';
import type { Context } from '../../platform/context';
import { transact } from '../../platform/context/transaction';
import { readFacts, writeFact } from '../../platform/db/installation';
import { seal, unseal, writeLastingFact } from '../../platform/journal/lasting-facts';
import { ActionRefusal } from '../../platform/refusal';
import { sound } from './copy';
import { forgetWait } from './rate-limit';
import { readCopies, type Store } from './store';
import { phrased } from '../../platform/language/phrased';

// The key has a fact of its own, since the saved settings are shown to admins.

/** The configuration's, or else the one that an admin has entered. */
export async function wordfenceKey({ config, db, secret }: Store): Promise<string | undefined> {
  if (config.wordfence_api_key !== undefined || !db || !secret) return config.wordfence_api_key;
  const sealed = (await readFacts(db)).wordfence_key;
  return (sealed && unseal({ secret }, sealed)) || undefined;
}

export async function showWordfence(ctx: Context): Promise<AdminAnswer<'showWordfence'>> {
  const { wordfence_failure: failure } = await readFacts(ctx.db);
  const saved = await wordfenceKey(ctx);
  return {
    key: ctx.config.wordfence_api_key === undefined ? (saved ? 'saved' : 'none') : 'fixed',
    downloads: ctx.config.advisory_updates !== false,
    as_of: sound((await readCopies(ctx)).wordfence)?.asOf ?? null,
    failure: failure || null,
  };
}

/** An empty text removes it. */
export async function saveWordfenceKey(ctx: Context, typed: string): Promise<void> {
  if (ctx.config.wordfence_api_key !== undefined)
    throw new ActionRefusal('setting_locked', phrased('refusal.key_fixed_service'), 'key');
  const key = typed.trim().replace(/^Bearer\s+/i, '');
  if (key !== '' && !settingsSchema.shape.wordfence_api_key.safeParse(key).success)
    throw new ActionRefusal('setting_invalid', phrased('refusal.paste_key_alone'), 'key');
  const isOther = await transact(ctx, async (tx) => {
    const earlier = await wordfenceKey({ ...ctx, db: tx.db });
    await writeLastingFact(tx, 'wordfence_key', key && seal(ctx, key));
    await writeFact(tx.db, 'wordfence_failure', '');
    return key !== earlier;
  });
  if (key === '') return;
  // The wait was the earlier key's.
  if (isOther) await forgetWait(ctx);
  ctx.signals.emit('wordfence');
}
