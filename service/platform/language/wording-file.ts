import { ENGLISH } from '../../../core/language/formats';
import { type Config, homePath } from '../../../runtime/config';
import { OperatorError } from '../../../runtime/errors';
import { readJsonObject } from '../../../runtime/text-file';
import { faultOf } from './faults';
import type { Translation, Wording } from './translations';
import { CATALOGUE } from './catalogue';
import type { Language } from './languages';
import { isPhrase } from './wording';

export interface WordingFile extends Translation {
  direction: 'ltr' | 'rtl' | undefined;
}

type Settings = Pick<Config, 'home' | 'wording_file'>;

function entriesOf(config: Settings): Record<string, unknown> | null {
  const name = config.wording_file;
  return name === undefined ? null : readJsonObject(homePath(config, name), 'wording_file');
}

/** The file's own entries, among all the others that it could have: a plural needs a PO file. */
export function wordingFileOf(config: Settings, language: Language): Record<string, unknown> {
  const plain = Object.entries(CATALOGUE)
    .map(([phrase, english]): [string, string] => [
      phrase,
      language.translationOf(phrase) ?? english,
    ])
    .filter(([, text]) => !/[{}]/.test(text.replace(/\{\w+\}/g, '')));
  return {
    language: language.tag,
    direction: language.direction,
    ...Object.fromEntries(plain),
    ...(language.translationOf('form.length') === undefined && MONTHS),
    ...entriesOf(config),
  };
}

/** The JSON file that `wording_file` names. In its texts, only `{name}` has a meaning. */
export function readWordingFile(config: Settings): WordingFile | null {
  const given = entriesOf(config);
  if (given === null) return null;
  const { language = ENGLISH, direction, ...texts } = given;
  const tag = canonicalTag(language);
  const faults = tag === null ? ['language: expected a language tag like de-CH'] : [];
  const wording: Wording = {};
  for (const [key, text] of Object.entries(texts)) {
    const isMonths = Object.hasOwn(MONTHS, key);
    const phrase = isMonths ? 'form.length' : key;
    if (!isPhrase(phrase)) faults.push(`${key}: there is no such entry`);
    else if (typeof text !== 'string' || text.trim() === '')
      faults.push(`${key}: expected some text`);
    else {
      const message = isMonths ? monthsIn(texts) : asMessage(text);
      const fault = faultOf(phrase, message);
      if (fault === null) wording[phrase] = message;
      else faults.push(`${key}: ${fault}`);
    }
  }
  if (tag === null || faults.length > 0)
    throw new OperatorError(faults.map((fault) => `wording_file: ${fault}`).join('\n'));
  return {
    tag,
    direction: direction === 'rtl' || direction === 'ltr' ? direction : undefined,
    wording: () => wording,
  };
}

/** Two entries in the file, and one plural in the catalogue. */
const MONTHS = { 'form.months_one': '1 month', 'form.months_many': '{count} months' };

function monthsIn(texts: Record<string, unknown>): string {
  const [one, many] = Object.entries(MONTHS).map(([key, english]) => {
    const text = texts[key];
    return asMessage(typeof text === 'string' ? text : english, '{}#');
  });
  return `{count, plural, =1 {${one}} other {${many}}}`;
}

/** Quotes what would have a meaning in ICU. */
function asMessage(text: string, special = '{}'): string {
  const pattern = new RegExp(`\\{\\w+\\}|'|((?:(?!\\{\\w+\\})[${special}])+)`, 'g');
  return text.replace(pattern, (match, run?: string) => {
    if (run !== undefined) return `'${run}'`;
    return match === "'" ? "''" : match;
  });
}

function canonicalTag(text: unknown): string | null {
  try {
    return typeof text === 'string' ? (Intl.getCanonicalLocales(text)[0] ?? null) : null;
  } catch {
    return null;
  }
}
