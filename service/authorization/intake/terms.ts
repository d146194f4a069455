import type { Knex } from 'knex';
import { sha256 } from '../../../plugin/contract/hashing';
import { PROFILE_IDS, type ProfileId, PROFILES } from '../../../plugin/contract/profiles';
import { type Config, homePath } from '../../../runtime/config';
import { OperatorError } from '../../../runtime/errors';
import { packageFile } from '../../../runtime/package-files';
import { readTextFile } from '../../../runtime/text-file';
import type { Context } from '../../platform/context';
import { termsTexts, termsVersions } from '../../platform/tables/intake';
import { type Phrased, phrased } from '../../platform/language/phrased';
import { sayEnglish } from '../../platform/language/wording';

export const MAX_TERMS_BYTES = 512 * 1024;

const LAST_LEGACY = { date: '2026-10-21', revision: 2 };

export interface Terms {
  version: string;
  text: string;
  sha256: string;
}

/** Only versions from before bound evidence existed can be excused from it. */
export function isLegacy(config: Config, version: string): boolean {
  return isLegacyVersion(version) && config.terms_policy[version] === 'legacy';
}

export function isLegacyVersion(version: string): boolean {
  const [, date = '', revision] = /^(\d{4}-\d\d-\d\d)-r(\d+)$/.exec(version) ?? [];
  const isOldEnough =
    date === LAST_LEGACY.date ? Number(revision) <= LAST_LEGACY.revision : date < LAST_LEGACY.date;
  return revision !== undefined && isOldEnough;
}

export function isDefaultVersion(version: string): boolean {
  return Object.values(PROFILES).some(({ termsVersion }) => termsVersion === version);
}

/** Why a text cannot be the terms, or null. */
export function termsFault(text: string): Phrased | null {
  if (text.trim() === '' || Buffer.byteLength(text) > MAX_TERMS_BYTES)
    return phrased('refusal.terms_size');
  const isOtherFormat = /[\0\ufffd\p{Surrogate}]|^(\{\\rtf|%PDF|\s*<(!doctype|html))/iu.test(text);
  return isOtherFormat ? phrased('refusal.terms_format') : null;
}

export function termsOf(version: string, typed: string): Terms {
  const text = typed.replace(/\r\n?/g, '\n');
  return { version, text, sha256: sha256(text) };
}

const shipped = new Map<ProfileId, Terms>();

/** In English. */
export function shippedTerms(profile: ProfileId): Terms {
  const terms =
    shipped.get(profile) ??
    readTerms(
      PROFILES[profile].termsVersion,
      packageFile(`assets/terms/${profile}.txt`),
      'Shipped terms',
    );
  shipped.set(profile, terms);
  return terms;
}

/** The profile whose shipped terms have that digest, under whatever version they were published. */
export function shippedProfileOf(sha256: string): ProfileId | undefined {
  return PROFILE_IDS.find((profile) => shippedTerms(profile).sha256 === sha256);
}

/** `role` names the file in errors. */
export function readTerms(version: string, path: string, role: string): Terms {
  const terms = termsOf(version, readTextFile(path, role));
  const fault = termsFault(terms.text);
  if (fault !== null) throw new OperatorError(`${role}: ${path}: ${fault(sayEnglish)}`);
  return terms;
}

/** The terms that the settings name: the operator's file, or those shipped for the profile. */
export function loadTerms(config: Config): Terms {
  const {
    terms_file,
    profile,
    supported_terms_version: version = PROFILES[profile].termsVersion,
  } = config;
  if (terms_file !== undefined && isDefaultVersion(version)) {
    throw new OperatorError(
      'supported_terms_version: your own terms_file needs a version of its own, such as 2027-03-01-r1.',
    );
  }
  if (version !== PROFILES[profile].termsVersion && !Object.hasOwn(config.terms_policy, version)) {
    throw new OperatorError(`terms_policy: add the served version, as { "${version}": "strict" }.`);
  }
  if (!terms_file) return { ...shippedTerms(profile), version };
  return readTerms(version, homePath(config, terms_file), 'terms_file');
}

export function areTermsFixed(config: Config): boolean {
  return config.supported_terms_version !== undefined;
}

export function servedVersion({ config, current: { publishedTerms } }: Context): string {
  return config.supported_terms_version ?? publishedTerms ?? PROFILES[config.profile].termsVersion;
}

export async function termsText(db: Knex, hash: string): Promise<string | undefined> {
  return (await termsTexts(db).where({ sha256: hash }).first<{ body: string } | undefined>())?.body;
}

/** Records a version's text the first time. False if the version already has another text or language. */
export async function publishTerms(
  ctx: Context,
  terms: Terms,
  language: string | null = null,
): Promise<boolean> {
  const { db } = ctx;
  const published = { version: terms.version, sha256: terms.sha256 };
  await keepTermsText(db, terms.text);
  await termsVersions(db)
    .insert({ ...published, language, published_at: await ctx.clock.shared(db) })
    .onConflict('version')
    .ignore();
  if (language === null) return (await termsVersions(db).where(published).first()) !== undefined;
  await termsVersions(db)
    .where({ ...published, language: null })
    .update({ language });
  return (
    (await termsVersions(db)
      .where({ ...published, language })
      .first()) !== undefined
  );
}

export async function keepTermsText(db: Knex, body: string): Promise<void> {
  const hash = sha256(body);
  if (await termsTexts(db).where({ sha256: hash }).first('sha256')) return;
  await termsTexts(db).insert({ sha256: hash, body }).onConflict('sha256').ignore();
}
