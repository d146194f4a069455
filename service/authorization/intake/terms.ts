import type { Knex } from 'knex';
import { sha256 } from '../../../plugin/contract/hashing';
import { type ProfileId, PROFILES } from '../../../plugin/contract/profiles';
import { type Config, homePath } from '../../../runtime/config';
import { OperatorError } from '../../../runtime/errors';
import { packageFile } from '../../../runtime/package-files';
import { readTextFile } from '../../../runtime/text-file';
import type { Context } from '../../platform/context';
import { termsTexts, termsVersions } from '../../platform/tables/intake';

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
export function termsFault(text: string): string | null {
  if (text.trim() === '' || Buffer.byteLength(text) > MAX_TERMS_BYTES)
    return 'must hold between 1 byte and 512 KiB of text';
  const isOtherFormat = /[\0\ufffd\p{Surrogate}]|^(\{\\rtf|%PDF|\s*<(!doctype|html))/iu.test(text);
  return isOtherFormat ? 'is not plain text. Save it as plain text, in UTF-8' : null;
}

export function termsOf(version: string, typed: string): Terms {
  const text = typed.replace(/\r\n?/g, '\n');
  return { version, text, sha256: sha256(text) };
}

export function shippedTerms(profile: ProfileId): Terms {
  const text = readTextFile(packageFile(`assets/terms/${profile}.txt`), 'Shipped terms');
  return termsOf(PROFILES[profile].termsVersion, text);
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
  const path = homePath(config, terms_file);
  const terms = termsOf(version, readTextFile(path, 'terms_file'));
  const fault = termsFault(terms.text);
  if (fault !== null) throw new OperatorError(`terms_file: ${path} ${fault}.`);
  return terms;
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

export async function servedTerms(ctx: Context): Promise<Terms> {
  const version = servedVersion(ctx);
  const published = await termsVersions(ctx.db).where({ version }).first();
  const text = published && (await termsText(ctx.db, published.sha256));
  if (!published || text === undefined)
    throw new Error(`The terms ${version} are missing from the database.`);
  return { version, text, sha256: published.sha256 };
}

/** Whether these terms were on offer when they were signed. */
export async function wereOffered(
  ctx: Context,
  signed: { termsVersion: string; termsSha256: string; acceptedAt?: number },
): Promise<boolean> {
  const { termsVersion: version, termsSha256, acceptedAt } = signed;
  const published = await termsVersions(ctx.db).where({ version, sha256: termsSha256 }).first();
  if (published && version === servedVersion(ctx)) return true;
  if (acceptedAt === undefined) return false;
  // A site's own form shows its own copy of a version that the operator has listed.
  const hasOurText = ctx.config.terms_file !== undefined && version === servedVersion(ctx);
  if (Object.hasOwn(ctx.config.terms_policy, version)) return !hasOurText;
  // It may also have waited for the service while newer terms came out.
  return (
    published !== undefined &&
    !(await termsVersions(ctx.db)
      .where('published_at', '>', published.published_at)
      .where('published_at', '<=', acceptedAt)
      .first())
  );
}

/** Records a version's text the first time. False if the version already has another text. */
export async function publishTerms(ctx: Context, terms: Terms): Promise<boolean> {
  const { version } = terms;
  await keepTermsText(ctx.db, terms.text);
  await termsVersions(ctx.db)
    .insert({ version, sha256: terms.sha256, published_at: await ctx.clock.shared(ctx.db) })
    .onConflict('version')
    .ignore();
  return (
    (await termsVersions(ctx.db).where({ version, sha256: terms.sha256 }).first()) !== undefined
  );
}

export async function keepTermsText(db: Knex, body: string): Promise<void> {
  const hash = sha256(body);
  if (await termsTexts(db).where({ sha256: hash }).first('sha256')) return;
  await termsTexts(db).insert({ sha256: hash, body }).onConflict('sha256').ignore();
}
