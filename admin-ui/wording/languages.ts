import { locale } from '../config';
import { once } from './format';

const names = once(() => new Intl.DisplayNames(locale, { type: 'language' }));

/** In the language of the screens. */
export function languageName(tag: string): string {
  return names().of(tag) ?? tag;
}

export function sameLanguage(one: string, other: string): boolean {
  const [first, second] = [one, other].map((tag) => tag.toLowerCase().split(/[-_]/)[0]);
  return first === second;
}
