/** Letters that Unicode does not take apart into a plain one and a mark. */
const PLAIN: Record<string, string> = {
  ß: 'ss',
  æ: 'ae',
  œ: 'oe',
  ø: 'o',
  ł: 'l',
  đ: 'd',
  ð: 'd',
  þ: 'th',
  ı: 'i',
  ς: 'σ',
  '’': "'",
};
const UNDIVIDED = new RegExp(`[${Object.keys(PLAIN).join('')}]`, 'g');

/** Text as it is compared when neither case nor accents matter. */
export function fold(text: string): string {
  if (!/\P{ASCII}/u.test(text)) return text.toLowerCase();
  return text
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[\p{M}\p{Cf}]/gu, '')
    .replace(UNDIVIDED, (letter) => PLAIN[letter] ?? letter);
}

/** Folded, and no longer than a column with an index holds. Folding can make a name longer. */
export function sortName(name: string): string {
  return Array.from(fold(name)).slice(0, 254).join('');
}
