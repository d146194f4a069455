import { placeholdersOf } from '../../../core/language/message';
import { LABELS } from '../../compliance/privacy/labels';
import { manifest } from '../../compliance/privacy/manifest';
import { CATALOGUE } from '../../platform/language/catalogue';
import type { PoEntry } from '../../platform/language/po';
import { DATA_MAP } from '../../platform/language/translations';

/** What the values stand for, where their names do not say it. */
const VALUES: Partial<Record<string, string>> = {
  organization: 'the agency’s name',
  host: 'a website’s name, such as example.com',
  hosts: 'a website’s name, or “example.com and 3 more”',
  twin: 'the same website’s name with or without www',
  date: 'a date in this language, perhaps with a time of day',
  detail: 'a technical detail, such as a status code or an address',
  items: 'a list of addresses or names',
  flaws: 'a list of vulnerabilities’ titles',
  quote: 'text from the website',
  fixed: 'a version number, or a count',
  branch: 'a series of versions, such as 8.2',
  release: 'a version number',
  cdn: 'a company, such as Cloudflare',
  subject: 'what it is about, such as a plugin’s or a website’s name',
  often: 'such as “Every week”',
  length: 'such as “6 months”',
};

const CASES =
  'Translate the text inside each case, and keep the names before the braces. A plural takes the cases of your language: zero, one, two, few, many, other. # is the number.';

/** An empty entry for each phrase, and for each text that “Your data” and an export take from the tables. */
export function templateEntries(): PoEntry[] {
  const { tables, unreachable } = manifest();
  const declared = [...tables, ...unreachable].flatMap(({ title, description, kept, reason }) => [
    ...[title, description, kept],
    ...(reason === undefined ? [] : [reason]),
  ]);
  const empty = { texts: [''], isFuzzy: false };
  return [
    ...Object.entries(CATALOGUE).map(([context, source]) => ({
      ...empty,
      context,
      source,
      note: noteOn(source),
    })),
    ...Array.from(new Set([...declared, ...Object.values(LABELS)]), (source) => ({
      ...empty,
      context: DATA_MAP,
      source,
    })),
  ];
}

function noteOn(source: string): string {
  const placeholders = placeholdersOf(source);
  const lines = placeholders.flatMap(({ name, cases }) => {
    if (cases.length > 0) return CASES;
    return VALUES[name] === undefined ? [] : `{${name}}: ${VALUES[name]}`;
  });
  return [...new Set(lines)].join('\n');
}
