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
  keepTermsText,
  loadTerms,
  publishTerms,
  servedVersion,
  shippedTerms,
  type Terms,
  termsFault,
  termsOf,
} from './terms';
import { OperatorError } from '../../../runtime/errors';
import { termsTranslations } from '../../platform/tables/intake';
import { demandLanguage } from '../clients/language';
import { summaryFormFor, type TermsText, textsOf } from './signing-texts';
import { ownTermsFiles, signedTag, translationsOf } from './translations';
import { type Phrased, phrased } from '../../platform/language/phrased';

// What new signers are offered: a profile, and terms that cover it. Nothing that was signed changes.

export interface TypedTerms {
  version: string;
  text: string;
  /** Of `text`. Unless given, that of `wording_file`, or English. */
  language?: string | undefined;
  /** The same terms in further languages. */
  translations?: TypedText[] | undefined;
  /** The texts that are as they were still say the same as the changed ones. */
  in_step?: boolean | undefined;
}

export interface TypedText {
  language: string;
  text: string;
}

export function hasOwnTerms(ctx: Context): boolean {
  return !isDefaultVersion(servedVersion(ctx));
}

/** Why the profile cannot be switched while the service runs, or null. */
export function profileLock({ config }: Context): Phrased | null {
  if (config.fixed.includes('profile')) return phrased('refusal.profile_fixed_service');
  return areTermsFixed(config) ? phrased('refusal.terms_fixed_service') : null;
}

export async function publishAndServe(ctx: Context, typed: TypedTerms): Promise<void> {
  if (areTermsFixed(ctx.config)) {
    throw new ActionRefusal('terms_locked', phrased('refusal.terms_fixed_by'));
  }
  const { version } = await publishOwn(ctx, typed, ctx.config.profile);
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
      phrased('refusal.your_own_terms', { profile: ctx.config.profile, wanted: profile }),
      'terms',
    );
  }
  const own = typeof terms === 'object' ? await publishOwn(ctx, terms, profile) : undefined;
  if (!own && !(await publishTerms(ctx, shippedTerms(profile))))
    throw taken(PROFILES[profile].termsVersion);
  await transact(ctx, async (tx) => {
    await writeLastingFact(tx, 'profile', profile);
    await writeLastingFact(tx, 'terms_version', own?.version ?? null);
  });
  await refresh(ctx);
  ctx.log.info({ profile }, 'profile switched');
}

async function publishOwn(ctx: Context, typed: TypedTerms, profile: ProfileId): Promise<Terms> {
  const terms = termsOf(typed.version.trim(), typed.text);
  const { error } = settingsSchema.shape.supported_terms_version.safeParse(terms.version);
  if (error) throw new ActionRefusal('version_invalid', phrased('refusal.version_name'), 'version');
  demandText(terms, 'text');
  const language = typed.language ? signableIn(ctx, typed.language, profile) : null;
  const translations = (typed.translations ?? []).map((each) => ({
    language: signableIn(ctx, each.language, profile),
    terms: demandText(termsOf(terms.version, each.text), 'translations'),
  }));
  const texts = [
    { language: language ?? signedTag(ctx.languages.unstated.tag), sha256: terms.sha256 },
    ...translations.map((each) => ({ language: each.language, sha256: each.terms.sha256 })),
  ];
  const languages = texts.map((each) => each.language);
  const twice = languages.find((each, index) => languages.indexOf(each) !== index);
  if (twice)
    throw new ActionRefusal(
      'terms_invalid',
      phrased('refusal.two_texts', { twice }),
      'translations',
    );
  if (!typed.in_step) await demandInStep(ctx, texts);
  if (isDefaultVersion(terms.version) || !(await publishTerms(ctx, terms, language)))
    throw taken(terms.version);
  for (const each of translations)
    if (!(await publishTranslation(ctx, each.terms, each.language))) throw taken(terms.version);
  return terms;
}

/** Whoever starts from the terms in use, and changes one language's text, can forget the others. */
async function demandInStep(ctx: Context, texts: TermsText[]): Promise<void> {
  const served = await textsOf(ctx, servedVersion(ctx));
  const again = texts.filter(({ language }) => served.some((old) => old.language === language));
  const kept = again.filter(({ sha256 }) => served.some((old) => old.sha256 === sha256));
  if (kept.length === 0 || kept.length === again.length) return;
  const languages = kept.map(({ language }) => ctx.languages.best(language).name);
  throw new ActionRefusal(
    'texts_unchanged',
    phrased('refusal.texts_unchanged', { languages }),
    'in_step',
  );
}

/** Offers the agency's own terms that are in use in one more language. No published text changes. */
export async function addTranslation(ctx: Context, typed: TypedText): Promise<void> {
  await refresh(ctx);
  if (!hasOwnTerms(ctx)) {
    throw new ActionRefusal('terms_invalid', phrased('refusal.shipped_terms_use'));
  }
  const language = signableIn(ctx, typed.language, ctx.config.profile);
  const terms = demandText(termsOf(servedVersion(ctx), typed.text), 'text');
  if (await publishTranslation(ctx, terms, language)) return;
  throw new ActionRefusal(
    'version_taken',
    phrased('refusal.version_already_text', { version: terms.version, language }),
    'language',
  );
}

/** At the start: the terms that the settings name, and the home's translations of those in use. */
export async function publishConfigured(ctx: Context): Promise<void> {
  const { config } = ctx;
  const terms = loadTerms(config);
  translationsOf(config, config.profile);
  if (config.fixed.includes('agency_language')) demandLanguage(ctx, config.agency_language ?? '');
  const stated = config.terms_file && config.terms_language;
  const language = stated ? signableIn(ctx, stated, config.profile) : null;
  if (!(await publishTerms(ctx, terms, language))) {
    throw new OperatorError(
      `supported_terms_version: ${terms.version} was already published with another text${language ? ' or language' : ''}. Give the changed terms a new version.`,
    );
  }
  for (const file of hasOwnTerms(ctx) ? ownTermsFiles(config, servedVersion(ctx)) : []) {
    if (await publishTranslation(ctx, file.terms, signableIn(ctx, file.language, config.profile)))
      continue;
    throw new OperatorError(
      `${file.path}: version ${file.terms.version} was already published with another text in that language. Give the changed terms a new version.`,
    );
  }
}

/** False if the version already has another text in that language. */
async function publishTranslation(ctx: Context, terms: Terms, language: string): Promise<boolean> {
  const { db } = ctx;
  const { version, sha256 } = terms;
  const [first] = await textsOf(ctx, version);
  if (first?.language === language) return first.sha256 === sha256;
  await keepTermsText(db, terms.text);
  await termsTranslations(db)
    .insert({ version, language, sha256, published_at: await ctx.clock.shared(db) })
    .onConflict(['version', 'language'])
    .ignore();
  return (await termsTranslations(db).where({ version, language, sha256 }).first()) !== undefined;
}

/** The tag under which a text is published, if a whole signing page can be shown in that language. */
function signableIn(ctx: Context, typed: string, profile: ProfileId): string {
  const language = demandLanguage(ctx, typed);
  const tag = signedTag(language.tag);
  if (language === ctx.languages.unstated || summaryFormFor(ctx, tag, profile) !== undefined)
    return tag;
  throw new ActionRefusal(
    'terms_invalid',
    phrased('refusal.target_summary_no', { profile, name: language.name, tag }),
    'language',
  );
}

function demandText(terms: Terms, field: string): Terms {
  const fault = termsFault(terms.text);
  if (fault !== null) throw new ActionRefusal('terms_invalid', fault, field);
  return terms;
}

function taken(version: string): ActionRefusal {
  return new ActionRefusal(
    'version_taken',
    phrased('refusal.version_taken_published', { version }),
    'version',
  );
}
