/** WordPress names a way of addressing people, or of spelling, after the locale. It is the same language. */
const MANNER = /-(formal|informal|ao90)$/i;

/** The BCP 47 tag for a tag or a WordPress locale, such as `de_DE_formal`, or null. */
export function tagOf(given: string): string | null {
  const name = given
    .trim()
    .replace(/[.@].*/, '')
    .replaceAll('_', '-')
    .replace(MANNER, '');
  if (!/^[a-z]{2,3}(-|$)/i.test(name)) return null;
  try {
    const { language, script, region } = new Intl.Locale(name);
    return [language, script, region].filter(Boolean).join('-');
  } catch {
    return null;
  }
}

/** The same for `de` and `de-DE`, but not for `de-CH`. */
export function varietyOf(tag: string): string {
  return new Intl.Locale(tag).maximize().baseName;
}

/** The same for tags whose readers can read each other's texts: `de` and `de-CH`, but not `zh-CN` and `zh-TW`. */
export function familyOf(tag: string): string {
  const { language, script = '' } = new Intl.Locale(tag).maximize();
  return `${language}-${script}`;
}

const RIGHT_TO_LEFT = ['Adlm', 'Arab', 'Hebr', 'Nkoo', 'Rohg', 'Syrc', 'Thaa'];

const directions = new Map<string, 'ltr' | 'rtl'>();

/** Remembered, because a page asks for each of its paragraphs. */
export function directionOf(tag: string): 'ltr' | 'rtl' {
  const direction =
    directions.get(tag) ??
    (RIGHT_TO_LEFT.includes(new Intl.Locale(tag).maximize().script ?? '') ? 'rtl' : 'ltr');
  directions.set(tag, direction);
  return direction;
}

/** What the language calls itself. */
export function ownNameOf(tag: string): string {
  const name = new Intl.DisplayNames(tag, { type: 'language' }).of(tag) ?? tag;
  return name.charAt(0).toLocaleUpperCase(tag) + name.slice(1);
}

export function isEnglish(tag: string): boolean {
  return familyOf(tag) === familyOf('en');
}
