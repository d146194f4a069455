import { closeSync, fdatasync, fstatSync, mkdirSync, openSync, watch, writeSync } from 'node:fs';
import { open, readFile } from 'node:fs/promises';
import { basename, dirname } from 'node:path';
import { promisify } from 'node:util';
import { type Config, homePath } from '../../../runtime/config';
import { flushFolder } from '../../../runtime/durable-file';
import { unlessMissing } from '../../../runtime/errors';
import { entrySchema, type JournalEntry } from '../tables/journal';

/** A place in one particular file, at the start of a line. */
export interface FilePlace {
  inode: number;
  offset: number;
}

export function journalPath(config: Config): string {
  return homePath(config, config.journal);
}

export function keptStopsPath(config: Config): string {
  return `${journalPath(config)}.stops`;
}

/**
 * One write in append mode, so that processes which share the file do not mix their lines.
 * Only the flush is awaited: on a busy machine, each turn of another thread would delay a Stop.
 */
export async function appendEntries(path: string, entries: JournalEntry[]): Promise<void> {
  if (entries.length === 0) return;
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  const file = openSync(path, 'a', 0o600);
  try {
    const isNew = fstatSync(file).size === 0;
    // The first line end closes whatever a crash or a full disk left half written.
    const lines = Buffer.from(`\n${entries.map((entry) => JSON.stringify(entry)).join('\n')}\n`);
    if (writeSync(file, lines) < lines.length)
      throw new Error(`${path} took only a part of what was written.`);
    await promisify(fdatasync)(file);
    if (isNew) await flushFolder(dirname(path));
  } finally {
    closeSync(file);
  }
}

/** The entries after a place, or null if the file was replaced or cut short since. */
export async function readEntries(
  path: string,
  from: FilePlace,
): Promise<{ entries: JournalEntry[]; end: FilePlace } | null> {
  const file = await unlessMissing(open(path));
  if (file === undefined) return from.offset === 0 ? { entries: [], end: from } : null;
  try {
    const { ino: inode, size } = await file.stat();
    if (from.offset > 0 && (inode !== from.inode || size < from.offset)) return null;
    const { buffer } = await file.read(Buffer.alloc(size - from.offset), { position: from.offset });
    const whole = buffer.lastIndexOf('\n') + 1;
    const entries = buffer
      .toString('utf8', 0, whole)
      .split('\n')
      .filter(Boolean)
      .flatMap(parseLine);
    return { entries, end: { inode, offset: from.offset + whole } };
  } finally {
    await file.close();
  }
}

/** Without parsing a line, which for a year's entries takes seconds. */
export async function hasEntry(path: string, token: string): Promise<boolean> {
  return (await unlessMissing(readFile(path)))?.includes(`"token":"${token}"`) ?? false;
}

/** A torn line is passed over. Its entry is copied from the table again. */
function parseLine(line: string): JournalEntry[] {
  try {
    return [entrySchema.parse(JSON.parse(line))];
  } catch {
    return [];
  }
}

/** Tells when any process on this machine writes to the file. */
export function watchFile(path: string, signal: AbortSignal, changed: () => void): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  watch(dirname(path), { signal, persistent: false }, (_event, name) => {
    if (name === null || name === basename(path)) changed();
  }).on('error', changed);
}
