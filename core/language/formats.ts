/** English is written with British dates: 2 January 2027. */
export const ENGLISH = 'en-GB';

/** Whatever knows its language, such as a `Say` or a `Language`. */
export interface InLanguage {
  /** As in BCP 47, such as `de-CH`. */
  readonly tag: string;
}

/** Milliseconds since 1970, or a text in ISO 8601. */
type Moment = number | string;

/** Making one of Intl's formats costs a hundred times as much as using it. */
function remembered<Options, Format>(
  Kind: new (tag: string, options?: Options) => Format,
): (tag: string, options?: Options) => Format {
  const made = new Map<string, Format>();
  return (tag, options) => {
    const key = `${tag} ${JSON.stringify(options)}`;
    const format = made.get(key) ?? new Kind(tag, options);
    made.set(key, format);
    return format;
  };
}

const anyDateFormat = remembered<Intl.DateTimeFormatOptions, Intl.DateTimeFormat>(
  Intl.DateTimeFormat,
);
const listFormat = remembered(Intl.ListFormat);
export const numberFormat = remembered<Intl.NumberFormatOptions, Intl.NumberFormat>(
  Intl.NumberFormat,
);
export const pluralRules = remembered<Intl.PluralRulesOptions, Intl.PluralRules>(Intl.PluralRules);

export function dateFormat(tag: string, options?: Intl.DateTimeFormatOptions): Intl.DateTimeFormat {
  return anyDateFormat(tag, { timeZone: 'UTC', ...options });
}

/** "2 January 2027", or the parts that `options` names. Days begin and end in UTC. */
export function sayDate(
  { tag }: InLanguage,
  moment: Moment,
  options: Intl.DateTimeFormatOptions = { dateStyle: 'long' },
): string {
  return dateFormat(tag, options).format(new Date(moment));
}

/** "2 January 2027 at 14:05 UTC" */
export function sayTime(language: InLanguage, moment: Moment): string {
  return `${sayDate(language, moment, { dateStyle: 'long', timeStyle: 'short' })} UTC`;
}

/** "January 2027" */
export function sayMonth(language: InLanguage, moment: Moment): string {
  return sayDate(language, moment, { month: 'long', year: 'numeric' });
}

export function sayNumber(
  { tag }: InLanguage,
  number: number,
  options?: Intl.NumberFormatOptions,
): string {
  return numberFormat(tag, options).format(number);
}

/** "a, b and c" */
export function sayList(
  { tag }: InLanguage,
  items: readonly string[],
  options?: Intl.ListFormatOptions,
): string {
  return listFormat(tag, options).format(items);
}

/** "Website:", or with a value "Website: example.com". French puts a space before the colon. */
export function sayLabel({ tag }: InLanguage, label: string, value?: string): string {
  const colon = /^fr(-|$)/.test(tag) ? '\u00a0:' : ':';
  return value === undefined ? label + colon : `${label}${colon} ${value}`;
}
