import { placeholdersOf } from '../../../core/language/message';
import { CATALOGUE } from './catalogue';
import type { PoEntry } from './po';
import type { Phrase } from './wording';

/** An empty entry for each phrase, in the catalogue's order. */
export function templateEntries(): PoEntry[] {
  return (Object.keys(CATALOGUE) as Phrase[]).map((phrase) => ({
    context: phrase,
    source: CATALOGUE[phrase],
    texts: [''],
    isFuzzy: false,
    note: noteOn(phrase),
  }));
}

function noteOn(phrase: Phrase): string {
  return placeholdersOf(CATALOGUE[phrase]).some(({ kind }) => kind === 'plural') ? 'Plural.' : '';
}
