import { PROFILES, type ProfileId } from '../../../plugin/contract/profiles';
import { settingsSchema } from '../../../runtime/settings';
import type { Context } from '../../platform/context';
import { transact } from '../../platform/context/transaction';
import { writeLastingFact } from '../../platform/journal/lasting-facts';
import { ActionRefusal } from '../../platform/refusal';
import { refresh } from '../../platform/settings/refresh';
import {
  areTermsFixed,
  isDefaultVersion,
  publishTerms,
  servedVersion,
  shippedTerms,
  type Terms,
  termsFault,
  termsOf,
} from './terms';

// What new signers are offered: a profile, and terms that cover it. Nothing that was signed changes.

export interface TypedTerms {
  version: string;
  text: string;
}

export function hasOwnTerms(ctx: Context): boolean {
  return !isDefaultVersion(servedVersion(ctx));
}

/** Why the profile cannot be switched while the service runs, or null. */
export function profileLock({ config }: Context): string | null {
  if (config.fixed.includes('profile'))
    return 'The profile is fixed in the service’s configuration.';
  return areTermsFixed(config)
    ? 'The terms are fixed in the service’s configuration. Set "profile" there, with terms that cover it.'
    : null;
}

export async function publishAndServe(ctx: Context, typed: TypedTerms): Promise<void> {
  if (areTermsFixed(ctx.config)) {
    throw new ActionRefusal(
      'terms_locked',
      'The terms are fixed by supported_terms_version in the service’s configuration.',
    );
  }
  const { version } = await publishOwn(ctx, typed);
  await transact(ctx, (tx) => writeLastingFact(tx, 'terms_version', version));
  await refresh(ctx);
}

/** Terms that were written for one profile are never carried over to another. */
export async function switchProfile(
  ctx: Context,
  profile: ProfileId,
  terms: TypedTerms | 'shipped' | undefined,
): Promise<void> {
  await refresh(ctx);
  const lock = profileLock(ctx);
  if (lock !== null) throw new ActionRefusal('terms_locked', lock);
  if (terms === undefined && profile === ctx.config.profile) return;
  if (terms === undefined && hasOwnTerms(ctx)) {
    throw new ActionRefusal(
      'terms_invalid',
      `Your own terms were written for ${ctx.config.profile}. Give a new version that covers ${profile}, or choose its shipped terms.`,
      'terms',
    );
  }
  const own = typeof terms === 'object' ? await publishOwn(ctx, terms) : undefined;
  if (!own && !(await publishTerms(ctx, shippedTerms(profile))))
    throw taken(PROFILES[profile].termsVersion);
  await transact(ctx, async (tx) => {
    await writeLastingFact(tx, 'profile', profile);
    await writeLastingFact(tx, 'terms_version', own?.version ?? null);
  });
  await refresh(ctx);
  ctx.log.info({ profile }, 'profile switched');
}

async function publishOwn(ctx: Context, typed: TypedTerms): Promise<Terms> {
  const terms = termsOf(typed.version.trim(), typed.text);
  const { error } = settingsSchema.shape.supported_terms_version.safeParse(terms.version);
  if (error)
    throw new ActionRefusal(
      'version_invalid',
      `Version: ${error.issues[0]?.message ?? ''}.`,
      'version',
    );
  const fault = termsFault(terms.text);
  if (fault !== null) throw new ActionRefusal('terms_invalid', `The text ${fault}.`, 'text');
  if (isDefaultVersion(terms.version) || !(await publishTerms(ctx, terms)))
    throw taken(terms.version);
  return terms;
}

function taken(version: string): ActionRefusal {
  return new ActionRefusal(
    'version_taken',
    `Version ${version} is taken, and a published version never changes.`,
    'version',
  );
}
