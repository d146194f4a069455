import { PROFILE_IDS, type ProfileId } from '../../../plugin/contract/profiles';
import type { Context } from '../../platform/context';
import type { Language } from '../../platform/language/languages';
import { isEnglish } from '../../platform/language/tags';
import { termsTranslations, termsVersions } from '../../platform/tables/intake';
import { servedVersion, shippedProfileOf, type Terms, termsText } from './terms';
import { SIGNED_ENGLISH, signedTag, textFor, translationsOf } from './translations';

// Which texts the reader of each language is given to sign.

/** One language's text of a version of the terms. */
export interface TermsText {
  language: string;
  sha256: string;
}

/** The terms and the Target Summary that are shown together. */
export interface SigningTexts extends Terms {
  /** Of the terms. */
  language: string;
  /** Null for the English Target Summary. */
  summaryForm: string | null;
}

interface Version {
  /** The one that it was first published with comes first. */
  texts: [TermsText, ...TermsText[]];
  /** The agency has said which language its own terms are in. */
  isStated: boolean;
}

async function versionOf({ db, config, languages }: Context, version: string): Promise<Version> {
  const first = await termsVersions(db).where({ version }).first();
  if (!first) throw new Error(`The terms ${version} are missing from the database.`);
  const profile = shippedProfileOf(first.sha256);
  const added = await termsTranslations(db)
    .where({ version })
    .orderBy('language')
    .select('language', 'sha256');
  const shipped = (profile ? translationsOf(config, profile) : []).flatMap(({ language, terms }) =>
    terms && !added.some((each) => each.language === language)
      ? [{ language, sha256: terms.sha256 }]
      : [],
  );
  const language = profile ? SIGNED_ENGLISH : (first.language ?? signedTag(languages.unstated.tag));
  return {
    texts: [{ language, sha256: first.sha256 }, ...added, ...shipped],
    isStated: !profile && first.language !== null,
  };
}

export async function textsOf(ctx: Context, version: string): Promise<TermsText[]> {
  return (await versionOf(ctx, version)).texts;
}

/** Null for English, and undefined if nobody has translated it. */
export function summaryFormFor(
  { config }: Context,
  tag: string,
  profile: ProfileId = config.profile,
): string | null | undefined {
  if (isEnglish(tag)) return null;
  const translated = translationsOf(config, profile).filter(({ summaryForm }) => summaryForm);
  return textFor(translated, tag)?.summaryForm;
}

function chosenFor(
  ctx: Context,
  { texts, isStated }: Version,
  { tag }: Language,
): (TermsText & Pick<SigningTexts, 'summaryForm'>) | null {
  const [text, summaryForm] = [textFor(texts, tag), summaryFormFor(ctx, tag)];
  if (text && summaryForm !== undefined) return { ...text, summaryForm };
  // The language of a `wording_file` is signed in with the one text that there is.
  if (isEnglish(tag) || tag !== ctx.languages.unstated.tag || (isStated && !text)) return null;
  return { ...(text ?? texts[0]), summaryForm: null };
}

/** The languages in which something can be signed today. */
export async function signingLanguages(ctx: Context): Promise<Language[]> {
  const version = await versionOf(ctx, servedVersion(ctx));
  return ctx.languages.all.filter((language) => chosenFor(ctx, version, language));
}

/** Null if that language is not offered for signing. */
export async function signingTexts(ctx: Context, language: Language): Promise<SigningTexts | null> {
  const version = servedVersion(ctx);
  const chosen = chosenFor(ctx, await versionOf(ctx, version), language);
  if (chosen === null) return null;
  const text = await textWith(ctx, chosen.sha256);
  if (text === undefined) throw new Error(`The terms ${version} are missing from the database.`);
  return { ...chosen, version, text };
}

/** A translation of shipped terms is stored only once somebody has signed it. */
export async function textWith(ctx: Context, sha256: string): Promise<string | undefined> {
  const translated = PROFILE_IDS.flatMap((profile) => translationsOf(ctx.config, profile)).find(
    ({ terms }) => terms?.sha256 === sha256,
  );
  return translated?.terms?.text ?? termsText(ctx.db, sha256);
}

/** The language of that text of that version. Undefined if it is none of its texts. */
export async function languageOfTerms(
  ctx: Context,
  { termsVersion: version, termsSha256 }: { termsVersion: string; termsSha256: string },
): Promise<string | undefined> {
  if (!(await termsVersions(ctx.db).where({ version }).first('version'))) return undefined;
  return (await textsOf(ctx, version)).find(({ sha256 }) => sha256 === termsSha256)?.language;
}

/** Whether these terms were on offer when they were signed. */
export async function wereOffered(
  ctx: Context,
  signed: { termsVersion: string; termsSha256: string; acceptedAt?: number },
): Promise<boolean> {
  const { termsVersion: version, acceptedAt } = signed;
  const isPublished = (await languageOfTerms(ctx, signed)) !== undefined;
  if (isPublished && version === servedVersion(ctx)) return true;
  if (acceptedAt === undefined) return false;
  // A site's own form shows its own copy of a version that the operator has listed.
  const hasOurText = ctx.config.terms_file !== undefined && version === servedVersion(ctx);
  if (Object.hasOwn(ctx.config.terms_policy, version)) return !hasOurText;
  // It may also have waited for the service while newer terms came out.
  const published = isPublished && (await termsVersions(ctx.db).where({ version }).first());
  return (
    !!published &&
    !(await termsVersions(ctx.db)
      .where('published_at', '>', published.published_at)
      .where('published_at', '<=', acceptedAt)
      .first())
  );
}
