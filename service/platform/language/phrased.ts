import type { Phrase, Say, Values } from './wording';

/** Words for a reader whose language is not known yet. */
export type Phrased = (say: Say) => string;

export function phrased(
  phrase: Phrase,
  values: Record<string, Values[string] | Phrased> = {},
): Phrased {
  return (say) => {
    const said = Object.entries(values).map(([name, value]): [string, Values[string]] => [
      name,
      typeof value === 'function' ? value(say) : value,
    ]);
    return say(phrase, Object.fromEntries(said));
  };
}
