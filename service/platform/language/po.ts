import { readFileSync } from 'node:fs';
import type { GetTextTranslation } from 'gettext-parser';
import { errorMessage, OperatorError } from '../../../runtime/errors';
import { decodeText } from '../../../runtime/text-file';

/** One entry of a gettext PO file. */
export interface PoEntry {
  context: string;
  source: string;
  /** The source's plural, where there is a text for each plural form. */
  plural?: string;
  texts: string[];
  /** Poedit calls this "Needs work". */
  isFuzzy: boolean;
  /** For the translator. */
  note?: string;
}

function library(): typeof import('gettext-parser') {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- an installation that writes only English need not load it
  return require('gettext-parser') as typeof import('gettext-parser');
}

/** Without its header and its obsolete entries. */
export function readPo(path: string): { language: string; entries: PoEntry[] } {
  try {
    const bytes = readFileSync(path);
    // A byte order mark overrules the header's charset, which an editor does not correct.
    const hasMark = /^(efbbbf|fffe|feff)/.test(bytes.toString('hex', 0, 3));
    const { headers, translations } = library().po.parse(hasMark ? decodeText(bytes) : bytes, {
      defaultCharset: 'utf-8',
    });
    const entries = Object.values(translations)
      .flatMap((bySource) => Object.values(bySource))
      .filter(({ msgid }) => msgid !== '')
      .map(({ msgctxt = '', msgid, msgid_plural, msgstr, comments }) => ({
        context: msgctxt,
        source: msgid,
        plural: msgid_plural,
        texts: msgstr,
        isFuzzy: /\bfuzzy\b/.test(comments?.flag ?? ''),
        note: comments?.extracted,
      }));
    return { language: (headers as Partial<typeof headers> | undefined)?.Language ?? '', entries };
  } catch (error) {
    throw new OperatorError(`${path} cannot be read as a PO file: ${errorMessage(error)}`);
  }
}

export function poText(headers: Record<string, string>, entries: PoEntry[]): string {
  const translations: Record<string, Record<string, GetTextTranslation>> = {};
  for (const { context, source, plural, texts, isFuzzy, note } of entries) {
    (translations[context] ??= {})[source] = {
      ...(context !== '' && { msgctxt: context }),
      msgid: source,
      ...(plural !== undefined && { msgid_plural: plural }),
      msgstr: texts,
      comments: { ...(note && { extracted: note }), ...(isFuzzy && { flag: 'fuzzy' }) },
    };
  }
  const all = {
    'Project-Id-Version': 'ct-scan',
    'MIME-Version': '1.0',
    'Content-Type': 'text/plain; charset=UTF-8',
    'Content-Transfer-Encoding': '8bit',
    ...headers,
  };
  return library()
    .po.compile({ charset: 'utf-8', headers: all, translations }, { foldLength: 0 })
    .toString();
}
