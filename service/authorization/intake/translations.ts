import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { PROFILE_IDS, type ProfileId, PROFILES } from '../../../plugin/contract/profiles';
import { summaryFormFault } from '../../../plugin/contract/profiles/summary';
import { type Config, homePath } from '../../../runtime/config';
import { OperatorError } from '../../../runtime/errors';
import { packageFile } from '../../../runtime/package-files';
import { readTextFile } from '../../../runtime/text-file';
import { familyOf, isEnglish, tagOf } from '../../platform/language/tags';
import { OWN_LANGUAGES } from '../../platform/language/translations';
import { readTerms, type Terms } from './terms';

// What is signed is translated in text files, in a folder for each language: the shipped ones in
// assets/terms, and an installation's own beside its PO files.

export const SIGNED_ENGLISH = 'en';

const MAX_FORM_BYTES = 12 * 1024;

/** Of one profile into one language. */
export interface Translation {
  language: string;
  /** The profile's shipped terms. An agency with terms of its own needs none. */
  terms: Terms | undefined;
  summaryForm: string | undefined;
}

interface Folder {
  language: string;
  path: string;
}

export const termsFileName = (name: string): string => `${name}.txt`;
export const summaryFileName = (profile: ProfileId): string => `${profile}.summary.txt`;

/** What a text is filed under. There is one English, whichever country's dates the pages have. */
export function signedTag(tag: string): string {
  return isEnglish(tag) ? SIGNED_ENGLISH : tag;
}

/** The one in that language, or else one that its readers can read: `de` for `de-CH`. */
export function textFor<Text extends { language: string }>(
  texts: Text[],
  tag: string,
): Text | undefined {
  return (
    texts.find(({ language }) => language === tag) ??
    texts.find(({ language }) => familyOf(language) === familyOf(tag))
  );
}

const loaded = new WeakMap<Config, Record<ProfileId, Translation[]>>();

/** The first call reads every profile's files, so that a fault in any shows at the start. */
export function translationsOf(config: Config, profile: ProfileId): Translation[] {
  let all = loaded.get(config);
  if (all === undefined) {
    const folders = [...foldersIn(packageFile('assets/terms')), ...ownFolders(config)];
    const entries = PROFILE_IDS.map((id) => [id, readTranslations(folders, id)]);
    all = Object.fromEntries(entries) as Record<ProfileId, Translation[]>;
    loaded.set(config, all);
  }
  return all[profile];
}

/** The texts of an agency's own terms that lie in the home, each named after their version. */
export function ownTermsFiles(
  config: Config,
  version: string,
): { language: string; path: string; terms: Terms }[] {
  return ownFolders(config).flatMap(({ language, path: folder }) => {
    const path = join(folder, termsFileName(version));
    return existsSync(path) ? [{ language, path, terms: readTerms(version, path, 'Terms') }] : [];
  });
}

function ownFolders(config: Config): Folder[] {
  return foldersIn(homePath(config, OWN_LANGUAGES));
}

function foldersIn(parent: string): Folder[] {
  if (!existsSync(parent)) return [];
  return readdirSync(parent, { withFileTypes: true })
    .filter((entry) => !entry.isFile() && !entry.name.includes('.'))
    .flatMap(({ name }) => {
      const language = tagOf(name);
      return language === null ? [] : [{ language, path: join(parent, name) }];
    });
}

/** A later folder's file takes the place of an earlier one's. */
function readTranslations(folders: Folder[], profile: ProfileId): Translation[] {
  const found: Translation[] = [];
  for (const { language, path } of folders) {
    const [terms, summary] = [termsFileName(profile), summaryFileName(profile)]
      .map((name) => join(path, name))
      .map((file) => (existsSync(file) ? file : undefined));
    if (terms === undefined && summary === undefined) continue;
    if (isEnglish(language)) {
      throw new OperatorError(
        `${terms ?? summary}: the English texts cannot be replaced. Publish terms of your own instead.`,
      );
    }
    const earlier = textFor(found, language);
    const translation = {
      language,
      terms: terms ? readTerms(PROFILES[profile].termsVersion, terms, 'Terms') : earlier?.terms,
      summaryForm: summary ? readSummaryForm(summary, profile) : earlier?.summaryForm,
    };
    if (earlier?.language === language) Object.assign(earlier, translation);
    else found.push(translation);
  }
  return found;
}

function readSummaryForm(path: string, profile: ProfileId): string {
  const lines = readTextFile(path, 'Target Summary')
    .split(/\r\n?|\n/)
    .map((line) => line.trim())
    .filter(Boolean);
  const form = `${lines.join('\n')}\n`;
  const fault = /[\0\ufffd]/.test(form)
    ? 'save it as plain text, in UTF-8'
    : Buffer.byteLength(form) > MAX_FORM_BYTES
      ? `it may hold ${MAX_FORM_BYTES / 1024} KiB at most`
      : summaryFormFault(form, PROFILES[profile].summaryForm);
  if (fault !== null) throw new OperatorError(`Target Summary: ${path}: ${fault}.`);
  return form;
}
