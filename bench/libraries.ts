import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { analyze } from '../core';
import { outlinePage } from '../core/page-outline';

type Rules = Record<string, { extractors?: { uri?: string[]; filename?: string[] } }>;

/** What retire.js puts in place of its marker. */
const VERSION = '[0-9][0-9.a-z_\\-]+';
const HEADERS = [['Content-Type', 'text/html; charset=utf-8']] as const;

/**
 * Counts the library versions on saved pages, each once to a page, beside those that retire.js's
 * address rules find. Each of ours goes to stderr with the addresses that bear it, to be read.
 */
export function compareLibraries(folder: string, list: string): void {
  const rules = rulesOf(JSON.parse(readFileSync(list, 'utf8')));
  const count = { ours: 0, theirs: 0, missed: 0 };
  const pages = savedPages(folder);
  for (const { file, url } of pages) {
    const body = readFileSync(join(folder, file));
    const scripts = outlinePage(body.toString())
      .resources.filter(({ kind }) => /script|code|preload/.test(kind))
      .map(({ address }) => address);
    const ours = analyze({ url, status: 200, headers: HEADERS, body }).software.filter(
      ({ kind, version }) => kind === 'library' && version !== null,
    );
    const theirs = new Map(scripts.flatMap((script) => rules(script).map((it) => [it, script])));
    count.ours += ours.length;
    count.theirs += theirs.size;
    for (const { name, version } of ours) {
      const word = new RegExp(name.replace(/[.-]?js$|[.-].*/, '').slice(-6), 'i');
      const bearing = scripts.filter((script) => script.includes(version) && word.test(script));
      console.error(`${file}\t${name} ${version}\t${bearing.slice(0, 2).join(' ')}`);
      theirs.delete(`${name} ${version}`);
    }
    for (const [found, script] of theirs)
      console.error(`${file}\tonly retire.js: ${found}\t${script}`);
    count.missed += theirs.size;
  }
  console.log(`On ${pages.length} pages: ${count.ours} library versions.`);
  console.log(`retire.js’s address rules: ${count.theirs}, of which we lack ${count.missed}.`);
}

/** `addresses.tsv`, in the folder or beside it, gives each file's address after a tab. */
function savedPages(folder: string): { file: string; url: string }[] {
  const table = [folder, join(folder, '..')]
    .map((at) => join(at, 'addresses.tsv'))
    .find(existsSync);
  const rows = table ? readFileSync(table, 'utf8').split('\n') : [];
  const addresses = new Map(rows.map((row) => row.trim().split('\t') as [string, string]));
  return readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((file) => /\.html?$/i.test(file))
    .map((file) => ({
      file,
      url: addresses.get(file.replace(/.*\//, '')) ?? 'https://example.com/',
    }));
}

function rulesOf(list: Rules): (address: string) => string[] {
  const rules = Object.entries(list).flatMap(([name, { extractors = {} }]) =>
    (['uri', 'filename'] as const).flatMap((part) =>
      (extractors[part] ?? []).map((rule) => {
        const source = rule.replaceAll('§§version§§', VERSION);
        return { name, part, pattern: new RegExp(part === 'uri' ? source : `^${source}`) };
      }),
    ),
  );
  return (address) => {
    const texts = { uri: address, filename: address.replace(/\?.*/, '').replace(/.*\//, '') };
    return rules.flatMap(({ name, part, pattern }) => {
      const version = pattern.exec(texts[part])?.[1];
      return version && /^\d/.test(version)
        ? `${name} ${version.replace(/[.-](min|slim)\b.*/, '')}`
        : [];
    });
  };
}
