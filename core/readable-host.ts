import punycode from 'punycode.js';

const script = (...names: string[]): string => names.map((name) => `\\p{scx=${name}}`).join('');
const SINGLE_SCRIPTS =
  'Cyrillic Greek Arabic Hebrew Armenian Georgian Thai Lao Khmer Myanmar Ethiopic Sinhala Devanagari Bengali Gujarati Gurmukhi Oriya Tamil Telugu Kannada Malayalam';

/** What one label may be written in: the "highly restrictive" level of Unicode's UTS #39. */
const ALPHABETS = [
  // Without the clicks and phonetic letters, which pass for punctuation or for plain letters.
  'a-z\\u00df-\\u017f\\u01a1\\u01b0\\u01ce-\\u021b\\u0259\\u1e00-\\u1ef9',
  `a-z${script('Han', 'Hiragana', 'Katakana')}`,
  `a-z${script('Han', 'Hangul')}`,
  ...SINGLE_SCRIPTS.split(' ').map((name) => script(name)),
];

/** Made when first needed: that takes milliseconds, and few hosts are international. */
let patterns: RegExp[] | undefined;

function isOfOneAlphabet(label: string): boolean {
  patterns ??= ALPHABETS.map(
    (letters) => new RegExp(`^(?=[\\p{L}\\p{M}\\p{Nd}-]+$)[${letters}0-9-]+$`, 'u'),
  );
  return patterns.some((pattern) => pattern.test(label));
}

/** Cyrillic, Greek and Armenian letters that pass for Latin ones. */
const PASSES_FOR_LATIN = /^[асԁеһіјӏорԛѕԝхуъьҽпгѵѡαικνορτυχγηωօսոհզց0-9-]+$/u;

/** The host in its own letters, unless a reader could take those for another name. */
export function unicodeHost(host: string): string {
  if (!host.includes('xn--')) return host;
  let decoded: string;
  try {
    decoded = punycode.toUnicode(host);
    if (new URL(`https://${decoded}`).hostname !== host) return host;
  } catch {
    return host;
  }
  const labels = decoded.split('.');
  // Under an ending such as .рф, nobody expects Latin letters.
  const isLatinEnding = /^[a-z]+$/.test(labels.at(-1) ?? '');
  const isPlain = (label: string): boolean =>
    /^[a-z0-9-]+$/.test(label) ||
    (isOfOneAlphabet(label) && !(isLatinEnding && PASSES_FOR_LATIN.test(label)));
  return labels.every(isPlain) ? decoded : host;
}

/**
 * A host as a person reads it. An international name keeps its ASCII form beside it: that is what
 * was signed, and it tells apart names that differ only by an accent.
 */
export function readableHost(host: string): string {
  const own = unicodeHost(host);
  return own === host ? host : `${own} (${host})`;
}
