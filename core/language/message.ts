import type { Formatters, IntlMessageFormat } from 'intl-messageformat';
import { dateFormat, numberFormat, pluralRules, sayList } from './formats';

/** A list is joined as the language joins one. */
export type Values = Record<string, string | number | readonly string[]>;
export type Message = (values?: Values) => string;

type Element = ReturnType<IntlMessageFormat['getAst']>[number];

const FORMATTERS = {
  getNumberFormat: numberFormat,
  getDateTimeFormat: (tag: string, options?: Intl.DateTimeFormatOptions) => ({
    // Evidence has its dates in ISO 8601, and one that is none must not cost the whole report.
    format(moment: string | number): string {
      const date = new Date(moment);
      if (Number.isNaN(date.getTime())) return String(moment);
      return dateFormat(tag, options).format(date);
    },
  }),
  getPluralRules: pluralRules,
} as unknown as Formatters;

/**
 * In ICU an apostrophe before a brace begins a quotation, which would swallow the value in the
 * French "d'{organization}". Here it quotes only braces that stand alone, as in '{'.
 */
const APOSTROPHES = /('[{}#]+')|''?/g;

/** Throws if the text is no ICU message. */
function parse(text: string, tag: string): IntlMessageFormat {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- most commands say nothing, and need not load it
  const library = require('intl-messageformat') as typeof import('intl-messageformat');
  const message = text.replace(APOSTROPHES, (_match, braces?: string) => braces ?? "''");
  return new library.IntlMessageFormat(message, tag, undefined, {
    ignoreTag: true,
    formatters: FORMATTERS,
  });
}

const PLAIN_VALUE = /\{(\w+)\}/g;

/** A value that is not given is left empty. */
export function compileMessage(text: string, tag: string): Message {
  const valueOf = (values: Values, name: string): string | number => {
    const value = values[name] ?? '';
    return typeof value === 'object' ? sayList({ tag }, value) : value;
  };
  // Most messages only name values, which is not worth loading the parser for.
  if (!/[{}']/.test(text.replace(PLAIN_VALUE, '')))
    return (values = {}) =>
      text.replace(PLAIN_VALUE, (_match, name: string) => String(valueOf(values, name)));
  const message = parse(text, tag);
  const names = [...new Set(placeholdersIn(message.getAst()).map(({ name }) => name))];
  return (values = {}) =>
    message.format(
      Object.fromEntries(names.map((name) => [name, valueOf(values, name)])),
    ) as string;
}

export interface Placeholder {
  name: string;
  kind: 'text' | 'number' | 'date' | 'plural' | 'select';
  /** The cases of a plural or a select. */
  cases: string[];
}

/** By the parser's numbers for its elements. */
const KINDS: Partial<Record<number, Placeholder['kind']>> = {
  1: 'text',
  2: 'number',
  3: 'date',
  4: 'date',
  5: 'select',
  6: 'plural',
};

/** Throws if the text is no ICU message. */
export function placeholdersOf(text: string): Placeholder[] {
  return /[{}]/.test(text) ? placeholdersIn(parse(text, 'en').getAst()) : [];
}

function placeholdersIn(elements: Element[]): Placeholder[] {
  return elements.flatMap((element) => {
    const kind = KINDS[element.type];
    if (kind === undefined || !('value' in element)) return [];
    const options = 'options' in element ? element.options : {};
    return [
      { name: element.value, kind, cases: Object.keys(options) },
      ...Object.values(options).flatMap(({ value }) => placeholdersIn(value)),
    ];
  });
}
