import { type Placeholder, placeholdersOf } from '../../../core/language/message';
import { errorMessage } from '../../../runtime/errors';
import { CATALOGUE } from './catalogue';
import type { Phrase } from './wording';

/** Why `text` cannot be said in the place of a phrase, or null. It may leave values out. */
export function faultOf(phrase: Phrase, text: string): string | null {
  let used: Placeholder[];
  try {
    used = placeholdersOf(text);
  } catch (error) {
    const cause = errorMessage(error).toLowerCase().replaceAll('_', ' ');
    return `its braces do not form a message (${cause})`;
  }
  const given = placeholdersOf(CATALOGUE[phrase]);
  const allowed = new Set(['organization', ...given.map(({ name }) => name)]);
  for (const { name, kind } of used) {
    if (!allowed.has(name)) {
      const names = [...allowed].map((each) => `{${each}}`).join(', ');
      return `{${name}} cannot be filled in here; use ${names}`;
    }
    const needed = VALUE_FOR[kind];
    if (needed && !given.some((each) => each.name === name && VALUE_FOR[each.kind] === needed))
      return `{${name}} is not a ${needed}; write it as the English does`;
  }
  return null;
}

const VALUE_FOR: Partial<Record<Placeholder['kind'], string>> = {
  number: 'number',
  plural: 'number',
  date: 'date',
};
