import { ENGLISH } from '../../../core/language/formats';
import type { Config } from '../../../runtime/config';
import { directionOf, familyOf, isEnglish, ownNameOf, tagOf, varietyOf } from './tags';
import {
  DATA_MAP,
  keyOf,
  ownTranslations,
  shippedTranslations,
  type Translation,
} from './translations';
import { type Say, sayFrom } from './wording';
import { readWordingFile } from './wording-file';

/** Whatever writes for a person is given theirs. */
export interface Language {
  /** As in BCP 47, such as `de-CH`. */
  tag: string;
  /** What it calls itself, such as `Deutsch`. */
  readonly name: string;
  direction: 'ltr' | 'rtl';
  say: Say;
  /** One of the texts in the tables' declarations. */
  sayDeclared: (text: string) => string;
  /** As it is written in the language's own files. `key` is from `keyOf`. */
  translationOf(key: string): string | undefined;
}

/** A BCP 47 tag or a WordPress locale, in any case. Whatever else it is matches nothing. */
type Wish = string | null | undefined;

/** The languages that an installation writes in. */
export interface Languages {
  /** English first. */
  all: readonly Language[];
  english: Language;
  /** The language for the first wish that can be met: `de_AT` gets `de`, unless there is a `de-AT`. */
  match(...wishes: Wish[]): Language | null;
  /** The same, with English as the last resort. */
  best(...wishes: Wish[]): Language;
  /** Of whatever was stored without a language: that of `wording_file`, or English. */
  unstated: Language;
  /** For a newcomer of whom nothing is known: that of `wording_file`, or the agency's. */
  readonly fallback: Language;
  /** The agency's, for its mail. Within a call of the admin screens, that of the member of staff. */
  readonly operator: Language;
}

type Settings = Pick<Config, 'home' | 'organization' | 'wording_file' | 'agency_language'>;

/** A language, and the translations that it is made of. The last to have a phrase gives it. */
interface Stack {
  tag: string;
  direction?: Language['direction'];
  layers: Translation[];
  /** What one country's variety takes its other phrases from. */
  base?: Stack;
}

/** Reads the home's own files at once, so that a fault in one shows at the start. The shipped ones wait until they are needed. */
export function loadLanguages(
  config: Settings,
  current: { readonly wordpressLocale?: string | undefined } = {},
): Languages {
  const english: Stack = { tag: ENGLISH, layers: [] };
  const stacks = [english];

  for (const translation of [...shippedTranslations(), ...ownTranslations(config)]) {
    const { tag } = translation;
    // There is one English, and a file such as en_US.po gives it that country's dates.
    if (isEnglish(tag) && tag !== 'en') english.tag = tag;
    const same = isEnglish(tag) ? english : find(stacks, tag, varietyOf);
    if (same) same.layers.push(translation);
    else stacks.push({ tag, layers: [translation], base: find(stacks, tag, familyOf) });
  }

  let unstated = english;
  const reworded = readWordingFile(config);
  if (reworded) {
    const { tag, direction } = reworded;
    const known = find(stacks, tag, varietyOf) ?? find(stacks, tag, familyOf);
    unstated = Object.assign(known ?? { layers: [] }, { tag, direction });
    unstated.layers.push(reworded);
    if (!known) stacks.push(unstated);
  }

  const all = stacks.map((stack) => languageFrom(stack, english, config));
  const of = (stack: Stack): Language => all[stacks.indexOf(stack)] as Language;
  const match = (...wishes: Wish[]): Language | null => {
    for (const wish of wishes) {
      const found = all.find(({ tag }) => tag === wish) ?? closest(all, tagOf(wish ?? ''));
      if (found) return found;
    }
    return null;
  };
  // Read each time, because an admin can change either.
  const agency = (): Language =>
    match(config.agency_language, current.wordpressLocale) ?? of(english);
  return {
    all,
    english: of(english),
    match,
    best: (...wishes) => match(...wishes) ?? of(english),
    unstated: of(unstated),
    get fallback() {
      return unstated === english ? agency() : of(unstated);
    },
    get operator() {
      return agency();
    },
  };
}

function closest(all: Language[], tag: string | null): Language | undefined {
  return tag === null ? undefined : (find(all, tag, varietyOf) ?? find(all, tag, familyOf));
}

function find<Item extends { tag: string }>(
  items: Item[],
  tag: string,
  keyOf: (tag: string) => string,
): Item | undefined {
  const key = keyOf(tag);
  return items.find((item) => keyOf(item.tag) === key);
}

function languageFrom(stack: Stack, english: Stack, config: Settings): Language {
  const { tag, direction = directionOf(tag) } = stack;
  const wordingOf = (key: string): { text: string; tag: string } | undefined => {
    for (const each of [stack, english]) {
      const text = textIn(each, key);
      if (text !== undefined) return { text, tag: each.tag };
    }
    return undefined;
  };
  let name: string | undefined;
  return {
    tag,
    get name() {
      return (name ??= ownNameOf(stack === english ? 'en' : tag));
    },
    direction,
    say: sayFrom(tag, wordingOf, config),
    sayDeclared: (source) => wordingOf(keyOf({ context: DATA_MAP, source }))?.text ?? source,
    translationOf: (key) => textIn(stack, key),
  };
}

function textIn({ layers, base }: Stack, key: string): string | undefined {
  const own = layers.findLast((layer) => layer.wording()[key])?.wording()[key];
  return own ?? (base && textIn(base, key));
}
