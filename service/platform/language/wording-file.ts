import { ENGLISH } from '../../../core/language/formats';
import { type Config, homePath } from '../../../runtime/config';
import { OperatorError } from '../../../runtime/errors';
import { readJsonObject } from '../../../runtime/text-file';
import { faultOf } from './faults';
import type { Translation, Wording } from './translations';
import { isPhrase } from './wording';

export interface WordingFile extends Translation {
  direction: 'ltr' | 'rtl' | undefined;
}

/** The JSON file that `wording_file` names. In its texts, only `{name}` has a meaning. */
export function readWordingFile(config: Pick<Config, 'home' | 'wording_file'>): WordingFile | null {
  if (config.wording_file === undefined) return null;
  const given = readJsonObject(homePath(config, config.wording_file), 'wording_file');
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
