import { fold } from '../../../core/fold';
import type { ImportRow } from '../../../plugin/contract/invitations';
import { paced } from '../../../runtime/paced';
import type { Context } from '../../platform/context';
import type { Language, Languages } from '../../platform/language/languages';

const UNKNOWN_NAMED = 5;

/** Turns each row's language, as it was typed, into the tag of one on offer. Gives a note on those that are none. */
export async function matchLanguages({ languages }: Context, rows: ImportRow[]): Promise<string[]> {
  const naming = rows.filter(({ language }) => language !== null);
  if (naming.length === 0) return [];
  const { say } = languages.operator;
  const byName = languagesByName(languages);
  const unknown = new Set<string>();
  for await (const row of paced(naming)) {
    const typed = row.language ?? '';
    const name = fold(typed).trim();
    // "German (Austria)" is German, unless that variety is on offer itself.
    const found =
      byName.get(name) ?? byName.get(name.replace(/\s*\([^()]*\)$/, '')) ?? languages.match(typed);
    row.language = found?.tag ?? null;
    if (found || row.verdict !== 'ready') continue;
    unknown.add(`“${typed}”`);
    row.message = say('list.not_language_on', { typed });
  }
  if (unknown.size === 0) return [];
  const named = [...unknown].slice(0, UNKNOWN_NAMED).join(', ');
  const offered = languages.all.map(({ name }) => name).join(', ');
  return [say('list.not_among_languages', { offered, named })];
}

/** Each language under the name that it has in each of them. */
export function languagesByName(languages: Languages): Map<string, Language | null> {
  const tags = languages.all.flatMap(({ tag }) => [tag, new Intl.Locale(tag).language]);
  const byName = new Map<string, Language | null>();
  for (const speaker of languages.all) {
    const names = new Intl.DisplayNames(speaker.tag, {
      type: 'language',
      languageDisplay: 'standard',
    });
    for (const tag of tags) byName.set(fold(names.of(tag) ?? tag), languages.match(tag));
  }
  return byName;
}
