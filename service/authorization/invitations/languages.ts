import { fold } from '../../../core/fold';
import { mailboxOf } from '../../../core/mailbox';
import type { ImportRow } from '../../../plugin/contract/invitations';
import { groupBy, inChunks } from '../../../runtime/lists';
import { paced } from '../../../runtime/paced';
import type { Context } from '../../platform/context';
import type { Transaction } from '../../platform/context/transaction';
import type { Language, Languages } from '../../platform/language/languages';
import { clients } from '../../platform/tables/clients';

const UNKNOWN_NAMED = 5;
const AT_ONCE = 500;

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

export interface LanguageChange {
  mailbox: string;
  language: string;
}

/**
 * What the list changes for those who are clients already, even if it invites them for nothing.
 * A client's ready rows count before their others, and the first before the rest.
 */
export async function languageChanges(
  { ctx, db }: Pick<Transaction, 'ctx' | 'db'>,
  rows: ImportRow[],
): Promise<{ changes: LanguageChange[]; notes: string[] }> {
  const { say } = ctx.languages.operator;
  const listed = new Map<string, ImportRow>();
  for (const verdict of ['ready', 'skipped'])
    for await (const row of paced(rows)) {
      if (row.verdict !== verdict || row.language === null) continue;
      const mailbox = mailboxOf(row.email);
      if (!listed.has(mailbox)) listed.set(mailbox, row);
    }
  const changes: LanguageChange[] = [];
  let kept = 0;
  for (const some of inChunks([...listed.keys()], AT_ONCE)) {
    for (const client of await clients(db).whereIn('mailbox', some).orderBy('id')) {
      const row = listed.get(client.mailbox);
      if (!row?.language || row.language === client.language) continue;
      if (client.language_chosen) kept += 1;
      else changes.push({ mailbox: client.mailbox, language: row.language });
    }
  }
  const notes = [
    changes.length > 0 && say('list.languages_change', { count: changes.length }),
    kept > 0 && say('list.languages_kept', { count: kept }),
  ];
  return { changes, notes: notes.filter((note) => note !== false) };
}

export async function changeLanguages({ db }: Transaction, all: LanguageChange[]): Promise<void> {
  for (const [language, same] of groupBy(all, (change) => change.language))
    for (const some of inChunks(same, AT_ONCE)) {
      const mailboxes = some.map(({ mailbox }) => mailbox);
      await clients(db)
        .whereIn('mailbox', mailboxes)
        .where({ language_chosen: 0 })
        .update({ language });
    }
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
