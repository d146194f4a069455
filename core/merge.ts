import { diff3Merge } from 'node-diff3';

// Two people, or two tabs of one person, have each changed the same form.

/** The fields of a review that hold a person's own words. Any other is one value, taken whole. */
const PROSE = ['summary', 'reason', 'title', 'evidence', 'why', 'fix'];

/** Comparing word by word takes quadratic time. No field that can be saved is longer. */
const LONGEST_COMPARED = 12_000;

/** What becomes of words that both sides have changed. */
export type OnClash = 'mine' | 'both';

/** Applies what I changed since `base` to their version. Where we both chose a value, mine stands. */
export function merge<Value>(
  base: Value | undefined,
  mine: Value,
  theirs: Value,
  onClash: OnClash,
): Value {
  return mergeField('', { base, mine, theirs }, onClash) as Value;
}

export function isSame(a: unknown, b: unknown): boolean {
  if (!isRecord(a) || !isRecord(b)) return JSON.stringify(a) === JSON.stringify(b);
  return namesIn(a, b).every((name) => isSame(a[name], b[name]));
}

function mergeField(
  name: string,
  { base, mine, theirs }: Record<'base' | 'mine' | 'theirs', unknown>,
  onClash: OnClash,
): unknown {
  if (isSame(mine, base)) return theirs;
  if (isSame(theirs, base) || isSame(mine, theirs)) return mine;
  if (typeof mine === 'string' && typeof theirs === 'string' && PROSE.includes(name))
    return mergeText(typeof base === 'string' ? base : '', mine, theirs, onClash);
  if (!isRecord(mine) || !isRecord(theirs)) return mine;
  const before = isRecord(base) ? base : {};
  const entries = namesIn(mine, theirs).map((key) => {
    const sides = { base: before[key], mine: mine[key], theirs: theirs[key] };
    return [key, mergeField(key, sides, onClash)];
  });
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

function mergeText(base: string, mine: string, theirs: string, onClash: OnClash): string {
  const settle = (a: string, b: string): string => (onClash === 'mine' ? a : bothOf(a, b));
  if ([base, mine, theirs].some(({ length }) => length > LONGEST_COMPARED))
    return settle(mine, theirs);
  return diff3Merge(wordsOf(mine), wordsOf(base), wordsOf(theirs))
    .map(
      ({ ok, conflict }) =>
        ok?.join('') ?? settle(conflict?.a.join('') ?? '', conflict?.b.join('') ?? ''),
    )
    .join('');
}

/** Each with the space before it, so that adding to the end of a text changes none of its words. */
function wordsOf(text: string): string[] {
  return text.match(/\s*\S+|\s+$/g) ?? [];
}

/** A call that is repeated after a lost answer meets its own earlier text, which must not be doubled. */
function bothOf(mine: string, theirs: string): string {
  if (mine.startsWith(theirs)) return mine;
  if (theirs.startsWith(mine)) return theirs;
  return /^\s/.test(mine) ? theirs + mine : `${theirs} ${mine}`;
}

function namesIn(...records: object[]): string[] {
  return [...new Set(records.flatMap(Object.keys))];
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
