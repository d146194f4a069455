import { readTextFile } from '../../runtime/text-file';
import {
  faultsIn,
  idOf,
  merged,
  needsWork,
  type Part,
  PARTS,
  SHIPPED,
  store,
  storedIn,
  type Tag,
} from './files';
import type { Wanted } from './plugin-strings';

const USAGE = `Usage: npm run translations -- COMMAND
  check [LANGUAGE]                       fail on a missing or stale phrase, or a wrong placeholder
  refresh [LANGUAGE]                     bring the PO files in step with the source
  missing LANGUAGE [service|plugin] [N]  list the first N that need a translation
  take LANGUAGE FILE                     read lines of "ID translation" into the PO files`;

const BETWEEN_FORMS = ' ||| ';
const FAULTS_SHOWN = 20;

/** Gives the exit status. */
export function run(root: string, [command, language, ...rest]: string[]): number {
  const tags = (Object.keys(SHIPPED) as Tag[]).filter((tag) => (language ?? tag) === tag);
  const [tag] = tags;
  const parts = Object.keys(PARTS) as Part[];
  if (tag && command === 'check') return check(root, parts, tags);
  if (tag && command === 'refresh') return refresh(root, parts, tags);
  if (tag && language && command === 'missing') {
    const named = parts.filter((part) => rest.includes(part));
    const most = Number(rest.find((word) => /^\d+$/.test(word)) ?? Infinity);
    return listMissing(root, named.length > 0 ? named : parts, tag, most);
  }
  if (tag && command === 'take' && rest[0]) return take(root, parts, tag, rest[0]);
  console.error(USAGE);
  return 2;
}

function entriesOf(root: string, part: Part, tag: Tag): Wanted[] {
  return merged(PARTS[part].template(root), storedIn(root, part, tag));
}

function refresh(root: string, parts: Part[], tags: Tag[]): number {
  for (const part of parts) {
    const template = PARTS[part].template(root);
    for (const tag of tags) store(root, part, tag, merged(template, storedIn(root, part, tag)));
  }
  return 0;
}

function check(root: string, parts: Part[], tags: Tag[]): number {
  let count = 0;
  for (const part of parts) {
    const template = PARTS[part].template(root);
    for (const tag of tags) {
      const path = PARTS[part].path(tag);
      const faults = faultsIn(part, tag, template, storedIn(root, part, tag));
      for (const fault of faults.slice(0, FAULTS_SHOWN)) console.error(`${path}: ${fault}`);
      if (faults.length > FAULTS_SHOWN) console.error(`${path}: ${faults.length} faults in all`);
      count += faults.length;
    }
  }
  if (count > 0) console.error('docs/testing.md#changing-the-wording says how to mend these.');
  return count > 0 ? 1 : 0;
}

function listMissing(root: string, parts: Part[], tag: Tag, most: number): number {
  const missing = parts.flatMap((part) =>
    entriesOf(root, part, tag).filter(
      (entry) => needsWork(entry) || PARTS[part].faultOf(entry, tag) !== null,
    ),
  );
  const line = (texts: (string | undefined)[]): string =>
    texts.filter(Boolean).join(BETWEEN_FORMS).replaceAll('\n', '\\n');
  let lastFile;
  for (const entry of missing.slice(0, most)) {
    const { context, source, plural, texts, note, file } = entry;
    if (file !== lastFile) console.log(`# ${(lastFile = file)}`);
    if (file && note) console.log(`# ${note}`);
    if (texts[0]) console.log(`# was: ${line(texts)}`);
    console.log(`${idOf(entry)} ${context && `[${context}] `}${line([source, plural])}`);
  }
  console.log(`# ${missing.length} need a translation.`);
  return 0;
}

/** Takes the lines that are right, and names the others. */
function take(root: string, parts: Part[], tag: Tag, file: string): number {
  const given = new Map<string, string[]>();
  for (const line of readTextFile(file, file).split(/\r?\n/)) {
    const [, id, text = ''] = /^\s*([^#\s]\S*)\s*(.*)/.exec(line) ?? [];
    if (id) given.set(id, text.trim().replaceAll('\\n', '\n').split(BETWEEN_FORMS));
  }
  const faults: string[] = [];
  const unknown = new Set(given.keys());
  let left = 0;
  for (const part of parts) {
    const entries = entriesOf(root, part, tag).map((entry) => {
      const id = idOf(entry);
      const texts = given.get(id);
      if (texts === undefined) return entry;
      unknown.delete(id);
      const taken = { ...entry, texts, isFuzzy: false };
      const fault = needsWork(taken) ? 'expected some text' : PARTS[part].faultOf(taken, tag);
      if (fault !== null) faults.push(`${id}: ${fault}`);
      return fault === null ? taken : entry;
    });
    store(root, part, tag, entries);
    left += entries.filter(needsWork).length;
  }
  faults.push(...Array.from(unknown, (id) => `${id}: no phrase has this id now`));
  for (const fault of faults) console.error(fault);
  console.log(`${given.size - faults.length} taken, ${faults.length} refused, ${left} left.`);
  return faults.length > 0 ? 1 : 0;
}
