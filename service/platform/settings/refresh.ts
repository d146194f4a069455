import { EDITABLE_SETTINGS } from '../../../plugin/contract/admin-routes';
import { isProfileId } from '../../../plugin/contract/profiles';
import { settingsSchema } from '../../../runtime/settings';
import type { Context, Current } from '../context';
import { type Facts, jsonFact } from '../db/installation';
import { readCurrentFacts } from '../db/schema';
import type { FactValue } from '../tables/db';

export type SavedSettings = FactValue<'settings'>;

const DEFAULTS = settingsSchema.parse({});

export function savedSettings(facts: Facts): SavedSettings {
  return jsonFact(facts, 'settings') ?? { revision: 0, values: {} };
}

/** Takes over what admins have changed, on this node or another. Throws on another schema. */
export async function refresh(ctx: Context): Promise<Facts> {
  const facts = await readCurrentFacts(ctx.db);
  const { values } = savedSettings(facts);
  for (const key of EDITABLE_SETTINGS) {
    if (!ctx.config.fixed.includes(key))
      Object.assign(ctx.config, { [key]: values[key] ?? DEFAULTS[key] });
  }
  const { profile = '' } = facts;
  // Without that fact, the home is older than the later profiles, or has terms that may be.
  if (!ctx.config.fixed.includes('profile'))
    Object.assign(ctx.config, { profile: isProfileId(profile) ? profile : 'passive-site-v1' });
  Object.assign(ctx.current, {
    wordpress: jsonFact(facts, 'wordpress') ?? null,
    wordpressSites: jsonFact(facts, 'wordpress_sites'),
    wordpressLocale: facts.wordpress_locale,
    publishedTerms: facts.terms_version,
    uploadStore: facts.upload_store,
  } satisfies Current);
  return facts;
}
