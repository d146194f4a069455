import { createHash } from 'node:crypto';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { templateEntries } from '../../service/entry/views/wording-template';
import { type PoEntry, poText, readPo } from '../../service/platform/language/po';
import { isPhrase } from '../../service/platform/language/wording';
import { faultOfPhrase, faultOfString } from './faults';
import { pluginStrings, type Wanted } from './plugin-strings';

/** Each with its locale in WordPress, and gettext's rule for its plural. */
export const SHIPPED = {
  de: { locale: 'de_DE', plural: 'n != 1' },
  fr: { locale: 'fr_FR', plural: 'n > 1' },
  es: { locale: 'es_ES', plural: 'n != 1' },
};
export type Tag = keyof typeof SHIPPED;

export const PARTS = {
  service: {
    template: (): Wanted[] => templateEntries(),
    path: (tag: Tag) => `assets/languages/${tag}.po`,
    faultOf: faultOfPhrase,
  },
  plugin: {
    template: pluginStrings,
    path: (tag: Tag) => `plugin/languages/ct-scan-${SHIPPED[tag].locale}.po`,
    faultOf: faultOfString,
  },
};
export type Part = keyof typeof PARTS;

/** Short, and the same for as long as the English is. */
export function idOf({ context, source, plural }: PoEntry): string {
  return createHash('sha256')
    .update([context, source, plural].join('\0'))
    .digest('hex')
    .slice(0, 8);
}

export function needsWork({ texts, isFuzzy }: PoEntry): boolean {
  return isFuzzy || texts.some((text) => text.trim() === '');
}

/** The template with what `stored` has for it. A phrase whose English has changed keeps its text, as needing work. */
export function merged(template: Wanted[], stored: PoEntry[]): Wanted[] {
  const keyOf = ({ context, source }: PoEntry): string =>
    isPhrase(context) ? context : `${context} ${source}`;
  const known = new Map(stored.map((entry) => [keyOf(entry), entry]));
  return template.map((wanted) => {
    const entry = known.get(keyOf(wanted));
    if (!entry?.texts[0] || entry.texts.length !== wanted.texts.length) return wanted;
    const isStale = entry.source !== wanted.source || entry.plural !== wanted.plural;
    return { ...wanted, texts: entry.texts, isFuzzy: entry.isFuzzy || isStale };
  });
}

/** What keeps a file from being shipped. */
export function faultsIn(part: Part, tag: Tag, template: Wanted[], stored: PoEntry[]): string[] {
  const nameOf = ({ context, source }: PoEntry): string =>
    isPhrase(context) ? context : JSON.stringify(source.slice(0, 60));
  const entries = merged(template, stored);
  const faults = entries.flatMap((entry) => {
    const fault = entry.isFuzzy
      ? 'stale'
      : needsWork(entry)
        ? 'missing'
        : PARTS[part].faultOf(entry, tag);
    return fault === null ? [] : `${nameOf(entry)}: ${fault}`;
  });
  const used = new Set(entries.map(({ texts }) => texts));
  const leftOver = stored.filter(({ texts }) => texts[0] && !used.has(texts));
  return [...faults, ...leftOver.map((entry) => `${nameOf(entry)}: no longer in the source`)];
}

export function storedIn(root: string, part: Part, tag: Tag): PoEntry[] {
  const path = join(root, PARTS[part].path(tag));
  return existsSync(path) ? readPo(path).entries : [];
}

export function store(root: string, part: Part, tag: Tag, entries: PoEntry[]): void {
  const { locale, plural } = SHIPPED[tag];
  const headers = {
    Language: part === 'plugin' ? locale : tag,
    'Language-Team': 'none: made by a language model',
    'Plural-Forms': `nplurals=2; plural=(${plural});`,
  };
  writeFileSync(join(root, PARTS[part].path(tag)), poText(headers, entries));
}

/** For the plugin's zip, where Loco and Poedit look for it. */
export function pluginTemplate(root: string): string {
  return poText({ 'X-Domain': 'ct-scan' }, pluginStrings(root));
}
