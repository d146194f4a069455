import { type PageElement, type Passage, plainText } from '../../page-content';
import type { Reading } from '../reading';
import type { HiddenLink } from './hidden-links';
import { findSpamTerms, type SpamTerm, type SpamTopic, withSpamTerms } from './spam-words';

export interface Spam {
  place: 'title' | 'description' | 'text';
  quote: string;
}

const MAX_LENGTH = 1000;
const DESCRIPTIONS = /^(description|keywords|(og|twitter):(title|description))$/;
const QUOTING = /^(code|pre|blockquote|q|samp|kbd|textarea)$/;
const ABOUT_SPAM =
  /\b(spam|hack(ed|ers?|s)?\b|malware|scam|fraud|counterfeit|phishing|black.?hat|police|polisi|arrest|illegal|warn)/i;
const EASTERN = /[\u0e00-\u0e7f\u3040-\u30ff\u4e00-\u9fff\uac00-\ud7af]/g;
/** A pitch reaches this alone, and so do two set phrases or three single words. */
const ENOUGH = 3;

/** Spam that is foreign to the site: the rest of the page is about something else, or the `home` page is. */
export function findSpam(reading: Reading, hiddenLinks: HiddenLink[], home?: Reading): Spam | null {
  const { title, metas, content } = reading.outline;
  const heads = [
    { place: 'title', quote: title } as const,
    ...metas
      .filter(({ name }) => DESCRIPTIONS.test(name))
      .slice(0, 8)
      .map(({ content: quote }) => ({ place: 'description', quote }) as const),
  ].map(({ place, quote }) => ({ place, quote: quote.slice(0, MAX_LENGTH) }));

  const reported = new Set(hiddenLinks.map(({ hiding }) => hiding.block));
  const body = withSpamTerms(content.passages)
    .filter(({ element }) => {
      const hiding = reading.visibility.hidingOf(element);
      return !isQuoted(element) && (hiding === null || !reported.has(hiding.block));
    })
    .map(({ text, element }) => ({ text: plainText(text), element }));

  return (
    heads.find(({ quote }) => isSpamHead(quote, body, reading)) ??
    (home && heads.find(({ quote }) => isPlantedPage(quote, body, reading, home))) ??
    heads.find(({ quote }) => isInStrangeScript(quote, reading)) ??
    findSpamInText(body, heads.map(({ quote }) => quote).join(' | '), reading)
  );
}

function isSpamHead(head: string, body: Passage[], reading: Reading): boolean {
  if (ABOUT_SPAM.test(head)) return false;
  return [...byTopic(findSpamTerms(head))].some(([topic, terms]) => {
    if (weightOf(terms) < ENOUGH) return false;
    // Where the whole page was swapped, its menu is spam too and only the site's name is left to go by.
    const pitches = terms.filter(({ isPitch }) => isPitch).length;
    if (reading.dealsIn(topic))
      return pitches >= 2 && reading.dealsIn(topic) === 'by_links' && isNeverHonest(topic);
    const mentions = body.filter(
      ({ text }) =>
        !head.includes(text) && findSpamTerms(text).some((term) => term.topic === topic),
    );
    // An article is about its title. Spam that was put into the head of another page is not.
    return (
      mentions.length < 2 || pitches >= 2 || (pitches > 0 && weightOf(terms) >= 2 * ENOUGH - 1)
    );
  });
}

/** A page that is spam from its title down reads like an article, until it is held against its site. */
function isPlantedPage(head: string, body: Passage[], reading: Reading, home: Reading): boolean {
  if (ABOUT_SPAM.test(head)) return false;
  return [...byTopic(findSpamTerms(head))].some(([topic, inHead]) => {
    if (weightOf(inHead) < ENOUGH || home.dealsIn(topic)) return false;
    const termsIn = (text: string): SpamTerm[] =>
      findSpamTerms(text).filter((term) => term.topic === topic);
    const pitchesIn = (terms: SpamTerm[]): number =>
      new Set(terms.filter(({ isPitch }) => isPitch).map(({ text }) => text)).size;
    const pitches = pitchesIn([...inHead, ...body.flatMap(({ text }) => termsIn(text))]);
    const linked = body.flatMap(({ text, element: { link } }) => {
      const host = link && reading.hostOf(link.address);
      return host && reading.isForeign(host) ? termsIn(text) : [];
    });
    if (pitchesIn(inHead) > 0) return pitchesIn(linked) > 0 || pitches >= ENOUGH;
    // A title that is only stuffed with the trade's words takes more from the page below it.
    const phrases = new Set(inHead.map(({ text }) => text).filter((text) => text.includes(' ')));
    return isNeverHonest(topic) && (pitches >= 2 || (phrases.size >= ENOUGH && linked.length > 0));
  });
}

const isNeverHonest = (topic: SpamTopic): boolean =>
  topic === 'gambling' || topic === 'counterfeits';

/** A head in Japanese, Chinese, Korean or Thai on a page that has hardly another word of it. */
function isInStrangeScript(head: string, { outline }: Reading): boolean {
  const count = (text: string): number => text.match(EASTERN)?.length ?? 0;
  const { language, passages } = outline.content;
  if (count(head) < Math.max(12, head.length / 2) || /^(ja|zh|ko|th)/i.test(language)) return false;
  const others = passages.filter(({ text }) => !head.includes(text.trim().slice(0, MAX_LENGTH)));
  const text = others.map((passage) => passage.text).join('');
  return text.length > 100 && count(plainText(text)) < text.length / 100;
}

function findSpamInText(body: Passage[], heads: string, reading: Reading): Spam | null {
  if (body.length === 0) return null;
  const subjects = new Set(findSpamTerms(heads).map(({ topic }) => topic));
  const isAboutSpam = ABOUT_SPAM.test(reading.outline.title);
  const linked: { quote: string; host: string; terms: SpamTerm[] }[] = [];
  const written: { quote: string; terms: SpamTerm[] }[] = [];
  for (const { text, element } of body) {
    const terms = findSpamTerms(text).filter(
      ({ topic }) => !subjects.has(topic) && !reading.dealsIn(topic),
    );
    if (terms.length === 0) continue;
    const host = element.link === null ? null : reading.hostOf(element.link.address);
    // A link that is little but the words is placed for search engines. A headline that has them is not.
    const share = terms.reduce((sum, term) => sum + term.text.length, 0) / text.length;
    if (host !== null && reading.isForeign(host) && share >= 0.4)
      linked.push({ quote: text, host, terms });
    if (!isAboutSpam) written.push({ quote: excerpt(text, terms), terms });
  }

  const hosts = new Set(linked.map(({ host }) => host));
  const linkedTerms = linked.flatMap(({ terms }) => terms);
  const hasPitch = (terms: SpamTerm[]): boolean => terms.some(({ isPitch }) => isPitch);
  const pitches = new Set(
    written.flatMap(({ terms }) => terms.filter(({ isPitch }) => isPitch).map(({ text }) => text)),
  );
  const found =
    linked.find(({ terms }) => hasPitch(terms)) ??
    (hosts.size >= 2 && weightOf(linkedTerms) >= ENOUGH ? linked[0] : undefined) ??
    written.find(
      ({ terms }) =>
        weightOf(terms) >= (hasPitch(terms) ? 2 * ENOUGH - 1 : 2 * ENOUGH) && hasPhrases(terms),
    ) ??
    (pitches.size >= ENOUGH ? written.find(({ terms }) => hasPitch(terms)) : undefined);
  return found === undefined ? null : { place: 'text', quote: found.quote };
}

/** A list of medicines or card games is no spam, however long: it takes phrases, not only names. */
function hasPhrases(terms: SpamTerm[]): boolean {
  return terms.filter(({ text, isPitch }) => isPitch || text.includes(' ')).length >= 2;
}

function excerpt(text: string, [first]: SpamTerm[]): string {
  return text.slice(Math.max(0, text.toLowerCase().indexOf(first?.text ?? '') - 30));
}

function weightOf(terms: SpamTerm[]): number {
  const weights = new Map(
    terms.map(({ text, isPitch }) => [text, isPitch ? ENOUGH : text.includes(' ') ? 1.5 : 1]),
  );
  return [...weights.values()].reduce((sum, weight) => sum + weight, 0);
}

function byTopic(terms: SpamTerm[]): Map<SpamTopic, SpamTerm[]> {
  const topics = new Set(terms.map(({ topic }) => topic));
  return new Map([...topics].map((topic) => [topic, terms.filter((term) => term.topic === topic)]));
}

function isQuoted({ tag, parent, inert }: PageElement): boolean {
  return inert || QUOTING.test(tag) || QUOTING.test(parent?.tag ?? '');
}
