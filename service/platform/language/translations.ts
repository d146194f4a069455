import { existsSync, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { type Config, homePath } from '../../../runtime/config';
import { OperatorError } from '../../../runtime/errors';
import { packageFile } from '../../../runtime/package-files';
import { CATALOGUE } from './catalogue';
import { faultOf } from './faults';
import { type PoEntry, readPo } from './po';
import { tagOf } from './tags';
import { isPhrase, type Phrase } from './wording';

/** The context of what the tables' declarations say. Those texts have no names, and no values. */
export const DATA_MAP = 'data_map';

/** A phrase's name, or a declared text with its context. */
export function keyOf({ context, source }: Pick<PoEntry, 'context' | 'source'>): string {
  return context === DATA_MAP ? `${context} ${source}` : context;
}

/** By `keyOf`. */
export type Wording = Partial<Record<string, string>>;

/** One file's phrases. */
export interface Translation {
  tag: string;
  wording(): Wording;
}

export interface OwnTranslation extends Translation {
  path: string;
  /** Phrases whose English has changed since they were translated. */
  outdated: string[];
  /** Entries that are not used: marked as needing work, or no longer fitting a phrase. */
  unused: string[];
}

/** The folder in the home. */
export const OWN_LANGUAGES = 'languages';

/** Without what editors and file managers leave beside them, such as `._de.po` and `de.po~`. */
function poFilesIn(folder: string): string[] {
  if (!existsSync(folder)) return [];
  const names = readdirSync(folder).filter((name) => /^[^.~#].*\.po$/i.test(name));
  // The shorter name is the more general: de.po, de_DE.po, de_DE_formal.po.
  names.sort((a, b) => a.length - b.length || a.localeCompare(b, 'en'));
  return names.map((name) => join(folder, name));
}

const shipped = new Map<string, Wording>();

/** They are checked before a release, and not again here. */
export function shippedTranslations(): Translation[] {
  return poFilesIn(packageFile('assets/languages')).map((path) => ({
    tag: basename(path, '.po'),
    wording: () => {
      const wording =
        shipped.get(path) ??
        Object.fromEntries(
          readPo(path)
            .entries.filter((entry) => isCurrent(entry) && !entry.isFuzzy)
            .map((entry) => [keyOf(entry), entry.texts[0]]),
        );
      shipped.set(path, wording);
      return wording;
    },
  }));
}

export function ownTranslations(config: Pick<Config, 'home'>): OwnTranslation[] {
  return poFilesIn(homePath(config, OWN_LANGUAGES)).map(readOwn);
}

function isCurrent({ context, source }: PoEntry): boolean {
  return context === DATA_MAP || (isPhrase(context) && CATALOGUE[context] === source);
}

/** An entry that was added by hand may have no context. */
function phrasesOf({ context, source }: PoEntry): Phrase[] {
  if (context !== '') return isPhrase(context) ? [context] : [];
  return (Object.keys(CATALOGUE) as Phrase[]).filter((phrase) => CATALOGUE[phrase] === source);
}

/** A translator's slip stops the start. What an upgrade has outdated does not. */
function readOwn(path: string): OwnTranslation {
  const { language, entries } = readPo(path);
  const tag = tagInName(path) ?? tagOf(language);
  if (tag === null)
    throw new OperatorError(`${path}: name the file after its language, such as pt_BR.po`);

  const wording: Wording = {};
  const [outdated, unused, faults]: [string[], string[], string[]] = [[], [], []];
  const translated = entries.filter(({ texts }) => texts.some((text) => text.trim() !== ''));
  // Where a file has a phrase twice, the entry for today's English counts.
  for (const entry of translated.sort((a, b) => Number(isCurrent(a)) - Number(isCurrent(b)))) {
    if (entry.context === DATA_MAP && !entry.isFuzzy) {
      wording[keyOf(entry)] = entry.texts[0];
      continue;
    }
    const phrases = entry.isFuzzy ? [] : phrasesOf(entry);
    if (phrases.length === 0) unused.push(entry.context || entry.source);
    for (const phrase of phrases) {
      const [text = ''] = entry.texts;
      const isOutdated = CATALOGUE[phrase] !== entry.source;
      const fault = entry.plural === undefined ? faultOf(phrase, text) : ONE_TEXT;
      if (fault === null) wording[phrase] = text;
      if (isOutdated) (fault === null ? outdated : unused).push(phrase);
      else if (fault !== null) faults.push(`${path}: ${phrase}: ${fault}`);
    }
  }
  if (faults.length > 0) throw new OperatorError(faults.join('\n'));
  const isOurs = ({ context }: PoEntry): boolean => context === DATA_MAP || isPhrase(context);
  // The plugin's own file has a few words in common with the service's.
  if (unused.length > Object.keys(wording).length && !entries.some(isOurs))
    throw new OperatorError(
      `${path}: it is not a translation of the service's phrases. Start from "ct-scan wording ${tag}". The plugin's translations belong in WordPress.`,
    );
  return { tag, path, outdated, unused, wording: () => wording };
}

const ONE_TEXT =
  'write its plural forms in one text, as in {count, plural, one {# site} other {# sites}}';

/** Poedit suggests `de_DE.po`, and Loco puts the text domain before that. */
function tagInName(path: string): string | null {
  const tag = tagOf(basename(path).replace(/^ct-scan-/i, ''));
  // So that "new.po" or "our.po" goes by its header.
  return tag !== null && Intl.DateTimeFormat.supportedLocalesOf(tag).length > 0 ? tag : null;
}
