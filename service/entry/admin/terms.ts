import type { AdminAnswer } from '../../../plugin/contract/admin-routes';
import { PROFILE_IDS, type ProfileId } from '../../../plugin/contract/profiles';
import { isoTime } from '../../../runtime/time';
import { hasOwnTerms, profileLock } from '../../authorization/intake/offer';
import { areTermsFixed, servedVersion, shippedTerms } from '../../authorization/intake/terms';
import { listToMove } from '../../authorization/invitations/move';
import type { Context } from '../../platform/context';
import { termsVersions } from '../../platform/tables/intake';
import {
  signingLanguages,
  summaryFormFor,
  textsOf,
} from '../../authorization/intake/signing-texts';
import { textFor } from '../../authorization/intake/translations';

export async function listTerms(ctx: Context): Promise<AdminAnswer<'listTerms'>> {
  const versions = await termsVersions(ctx.db).orderBy('published_at', 'desc');
  return {
    locked: areTermsFixed(ctx.config),
    is_own: hasOwnTerms(ctx),
    versions: await Promise.all(
      versions.map(async ({ version, sha256, published_at }) => ({
        version,
        sha256,
        published_at: isoTime(published_at),
        served: version === servedVersion(ctx),
        texts: await textsOf(ctx, version),
      })),
    ),
  };
}

export async function listLanguages(ctx: Context): Promise<AdminAnswer<'listLanguages'>> {
  const [texts, offered] = [await textsOf(ctx, servedVersion(ctx)), await signingLanguages(ctx)];
  return {
    languages: ctx.languages.all.map((language) => ({
      tag: language.tag,
      name: language.name,
      has_terms: textFor(texts, language.tag) !== undefined,
      has_summary: summaryFormFor(ctx, language.tag) !== undefined,
      is_offered: offered.includes(language),
    })),
  };
}

export async function showProfile(ctx: Context): Promise<AdminAnswer<'showProfile'>> {
  const texts = PROFILE_IDS.map((id) => [id, shippedTerms(id).text]);
  return {
    profile: ctx.config.profile,
    lock: profileLock(ctx)?.(ctx.languages.operator.say) ?? null,
    has_own_terms: hasOwnTerms(ctx),
    shipped_terms: Object.fromEntries(texts) as Record<ProfileId, string>,
    sites_to_move: (await listToMove(ctx)).rows.length,
  };
}
