import { poText } from '../../service/platform/language/po';
import { PROFILE_IDS, PROFILES } from '../../plugin/contract/profiles';
import { shippedTerms } from '../../service/authorization/intake/terms';
import { templateEntries } from '../../service/entry/views/wording-template';

/**
 * Languages for tests, made from the English. They have no plain Latin letter, and neither have
 * their dates, so whatever word is left in a page did not come through the catalogue.
 */
const LETTERS = {
  /** Accented, and readable. */
  marked: 'áƀçðéƒĝĥíĵķļɱñóþǫŕšţúṽŵẋýžÁƁÇÐÉƑĜĤÍĴĶĻṀÑÓÞǪŔŠŢÚṼŴẊÝŽ',
  rightToLeft: 'אבכדעפגהיזקלמנופקרסטובשציז'.repeat(2),
};
const PLAIN = 'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ';

/** Greek and Hebrew lend their dates, numbers and direction. */
export const MARKED = 'el';
export const RIGHT_TO_LEFT = 'he';

/** Leaves alone what stands at an odd depth of braces: names, kinds and cases. */
function disguise(message: string, letters: string): string {
  let depth = 0;
  return message.replace(/[{}a-zA-Z]/g, (char) => {
    if (char === '{' || char === '}') depth += char === '{' ? 1 : -1;
    return depth % 2 === 0 ? (letters[PLAIN.indexOf(char)] ?? char) : char;
  });
}

function poOf(letters: string): string {
  const entries = templateEntries().map((entry) => ({
    ...entry,
    texts: [disguise(entry.source, letters)],
  }));
  return poText({}, entries);
}

/** The terms and the Target Summary of each profile. Cases, values and the profile's name must stay. */
function signedTexts(tag: string, letters: string): Record<string, string> {
  const disguised = (text: string): string =>
    text.replace(/\[\w+\]|\{\w+\}|[\w-]+-v\d|([a-zA-Z])/g, (kept, char) =>
      char ? letters[PLAIN.indexOf(char)] : kept,
    );
  return Object.fromEntries(
    PROFILE_IDS.flatMap((id) => [
      [`languages/${tag}/${id}.txt`, disguised(shippedTerms(id).text)],
      [`languages/${tag}/${id}.summary.txt`, disguised(PROFILES[id].summaryForm)],
    ]),
  );
}

/** The files that give a test's home both languages. */
export function pseudoLanguages(): Record<string, string> {
  return {
    [`languages/${MARKED}.po`]: poOf(LETTERS.marked),
    [`languages/${RIGHT_TO_LEFT}.po`]: poOf(LETTERS.rightToLeft),
    ...signedTexts(MARKED, LETTERS.marked),
    ...signedTexts(RIGHT_TO_LEFT, LETTERS.rightToLeft),
  };
}

/** What a person reads or hears of a page. */
export function wordsOfHtml(markup: string): string {
  const shown = markup.replace(/<(style|script|code)\b.*?<\/\1>/gs, ' ');
  const labels = shown.matchAll(/ (?:alt|title|placeholder|aria-label|data-copied)="([^"]*)"/g);
  return [shown.replace(/<[^>]*>/g, ' '), ...Array.from(labels, ([, label]) => label)]
    .join(' ')
    .replace(/&(\w+|#\d+);/g, ' ');
}

/** The same in every language: addresses, codes, and the unit of time. */
const NEUTRAL = [/\S*(:\/\/|@)\S+/g, /[\w-]+(\.[\w-]+)+/g, /\b(?=[\w-]*\d)[\w-]{12,}/g, /\bUTC\b/g];
const FOREIGN = /[a-z]{2,}(?:[ ,’']+[a-z]+)*|\d{4}-\d\d-\d\d/gi;

/** Each run of Latin words, and each ISO date, in a pseudo-language's text. `data` is what people typed or a site showed. */
export function bypasses(text: string, data: (string | RegExp)[] = []): string[] {
  const rest = [...data, ...NEUTRAL].reduce<string>(
    (left, known) => left.replaceAll(known, ' § '),
    text,
  );
  return [...new Set(rest.match(FOREIGN))];
}
