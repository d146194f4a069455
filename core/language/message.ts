import type { Formatters, IntlMessageFormat } from 'intl-messageformat';
import { dateFormat, numberFormat, pluralRules, sayList } from './formats';

/** A list is joined as the language joins one. */
export type Values = Record<string, string | number | readonly string[]>;
export type Message = (values?: Values) => string;

type Element = ReturnType<IntlMessageFormat['getAst']>[number];

const FORMATTERS = {
  getNumberFormat: numberFormat,
  getDateTimeFormat: dateFormat,
  getPluralRules: pluralRules,
} as Formatters;

/**
 * In ICU an apostrophe before a brace begins a quotation, which would swallow the value in the
 * French "d'{organization}". Here it quotes only braces that stand alone, as in '{'.
 */
const APOSTROPHES = /('[{}]+')|''?/g;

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

/** A value that is not given is left empty. */
export function compileMessage(text: string, tag: string): Message {
  if (!/[{}']/.test(text)) return () => text;
  const message = parse(text, tag);
  const names = [...new Set(placeholdersIn(message.getAst()).map(({ name }) => name))];
  return (values = {}) => {
    const filled: Record<string, string | number> = {};
    for (const name of names) {
      const value = values[name] ?? '';
      filled[name] = typeof value === 'object' ? sayList({ tag }, value) : value;
    }
    return message.format(filled) as string;
  };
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
