import { FINDING_WORDING } from '../../../core/checks/wording';
import { readableHost } from '../../../core/readable-host';
import { type Config, homePath } from '../../../runtime/config';
import { OperatorError } from '../../../runtime/errors';
import { readJsonObject } from '../../../runtime/text-file';
import { CATALOGUE } from './catalogue';

export type Phrase = keyof typeof CATALOGUE;
export type Values = Record<string, string | number>;

/** Gives plain text. Whoever puts it into a page or a header escapes it there. */
export type Say = (phrase: Phrase, values?: Values) => string;

const PLACEHOLDER = /\{(\w+)\}/g;
const HOSTS = ['host', 'hosts', 'twin', 'domain'];

export function loadCatalogue(config: Config): Record<Phrase, string> {
  if (config.wording_file === undefined) return CATALOGUE;
  const given = readJsonObject(homePath(config, config.wording_file), 'wording_file');
  const faults = Object.entries(given).flatMap(([phrase, text]) => {
    const fault = faultOf(phrase, text);
    return fault === null ? [] : [`wording_file: ${phrase}: ${fault}`];
  });
  if (faults.length > 0) throw new OperatorError(faults.join('\n'));
  return { ...CATALOGUE, ...given };
}

/** The organization is read each time, because an admin can change it. */
export function sayFrom(catalogue: Record<Phrase, string>, config: Config): Say {
  return (phrase, values = {}) =>
    catalogue[phrase].replace(PLACEHOLDER, (_match, name: string, at: number, text: string) => {
      if (name === 'organization') return config.organization;
      const value = String(values[name] ?? '');
      // In an address, and in a finding's quotations and commands, a host stays exactly as it is.
      const isForReading =
        HOSTS.includes(name) && text[at - 1] !== '/' && !Object.hasOwn(FINDING_WORDING, phrase);
      return isForReading ? readableHost(value) : value;
    });
}

export function isPhrase(text: string): text is Phrase {
  return Object.hasOwn(CATALOGUE, text);
}

const formats = new Map<string, Intl.DateTimeFormat>();

export function sayTime(say: Say, ms: number): string {
  const language = say('language');
  const format =
    formats.get(language) ??
    new Intl.DateTimeFormat(language, { dateStyle: 'long', timeStyle: 'short', timeZone: 'UTC' });
  formats.set(language, format);
  return `${format.format(ms)} UTC`;
}

function faultOf(phrase: string, text: unknown): string | null {
  if (!isPhrase(phrase)) return 'there is no such entry';
  if (typeof text !== 'string' || text.trim() === '') return 'expected some text';
  if (phrase === 'language' && !isLanguageTag(text)) return 'expected a language tag like de-CH';
  const allowed = ['{organization}', ...(CATALOGUE[phrase].match(PLACEHOLDER) ?? [])];
  const unknown = text.match(PLACEHOLDER)?.find((name) => !allowed.includes(name));
  return unknown ? `${unknown} cannot be filled in here; use ${allowed.join(', ')}` : null;
}

function isLanguageTag(text: string): boolean {
  try {
    return Intl.getCanonicalLocales(text).length === 1;
  } catch {
    return false;
  }
}
