import { pluralRules } from '../../core/language/formats';
import { type Placeholder, placeholdersOf } from '../../core/language/message';
import { faultOf } from '../../service/platform/language/faults';
import type { PoEntry } from '../../service/platform/language/po';
import { isPhrase } from '../../service/platform/language/wording';

// A shipped translation is held to more than one in a home: it must use every value too.

export function faultOfPhrase({ context, source, texts }: PoEntry, tag: string): string | null {
  const [text = '', ...more] = texts;
  if (more.length > 0) return 'expected one text';
  if (!isPhrase(context)) return null;
  const fault = faultOf(context, text);
  if (fault !== null) return fault;
  const used = placeholdersOf(text);
  const categories: string[] = pluralRules(tag).resolvedOptions().pluralCategories;
  for (const { name, kind, cases } of used) {
    const unknown = cases.find((each) => !each.startsWith('=') && !categories.includes(each));
    if (kind === 'plural' && unknown) return `{${name}} has no plural case “${unknown}”`;
  }
  const lost = placeholdersOf(source).find((wanted) => !used.some((each) => serves(each, wanted)));
  return lost ? `{${lost.name}} is missing, or is not a ${lost.kind} as in the English` : null;
}

/** A language may need a plural where English does not, and the reverse. */
function serves(used: Placeholder, wanted: Placeholder): boolean {
  const form = ({ name, kind, cases }: Placeholder): string =>
    kind === 'select'
      ? `${name} ${cases.toSorted().join()}`
      : `${name} ${kind.replace('plural', 'number')}`;
  return form(used) === form(wanted);
}

export function faultOfString({ source, plural, texts }: PoEntry): string | null {
  const sources = plural === undefined ? [source] : [source, plural];
  if (texts.length !== sources.length) return `expected ${sources.length} forms`;
  for (const [index, text] of texts.entries()) {
    const wanted = sources.slice(index).map(marksIn);
    if (!wanted.includes(marksIn(text)))
      return `expected ${wanted[0] || 'no placeholder'}, found ${marksIn(text) || 'none'}`;
  }
  return null;
}

/** What sprintf() fills in, by position, and the tags that the screens turn into links. */
function marksIn(text: string): string {
  let position = 0;
  const values = Array.from(
    text.matchAll(/%%|%(?:(\d+)\$)?(?:\.\d+)?([sdf])|%/g),
    ([all, at, type]) => (type ? `%${at ?? (position += 1)}$${type}` : all),
  );
  const tags = text.match(/<\/?\w+ ?\/?>/g) ?? [];
  return [...new Set([...values, ...tags])].sort().join(' ');
}
