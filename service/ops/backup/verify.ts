import { createHash } from 'node:crypto';
import type { FileHandle } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { NO_PROGRESS, type Progress } from '../../../runtime/progress';
import { chained, chunksOf, damagedBackup, entriesOf, NOT_OURS } from './archive';
import type { ArchiveMember } from './archive';
import { CONTENTS, contents, DIGEST, HEAD, head } from './format';
import type { Contents, Head } from './format';

export interface Backup {
  head: Head;
  contents: Contents;
  bytes: number;
}

const MB = 2 ** 20;

/** Reads every byte, and throws unless all is as it was written. It needs no key. */
export async function verifyBackup(
  file: FileHandle,
  progress: Progress = NO_PROGRESS,
  signal?: AbortSignal,
): Promise<Backup> {
  const { size: bytes } = await file.stat();
  progress.step('Verifying (MB)', Math.floor(bytes / MB));
  const described = new Map<string, ArchiveMember>();
  let [digest, read] = ['', 0];
  let isSealed = false;
  for await (const entry of entriesOf(file)) {
    signal?.throwIfAborted();
    if (digest === '' && entry.name !== HEAD) throw damagedBackup(NOT_OURS);
    if ([HEAD, CONTENTS].includes(entry.name)) described.set(entry.name, entry);
    isSealed = entry.name === DIGEST && (await buffer(chunksOf(file, entry))).toString() === digest;
    const hash = createHash('sha256');
    for await (const chunk of chunksOf(file, entry)) hash.update(chunk);
    digest = chained(digest, entry.name, hash.digest('hex'));
    const reached = Math.floor((entry.start + entry.size) / MB);
    progress.advance(reached - read);
    read = reached;
  }
  if (!isSealed) throw damagedBackup('it has changed since it was made');

  const json = async (name: string): Promise<unknown> => {
    const entry = described.get(name);
    return entry && JSON.parse((await buffer(chunksOf(file, entry))).toString());
  };
  const parsed = head.safeParse(await json(HEAD));
  if (!parsed.success) throw damagedBackup('a later ct-scan made it. Upgrade ct-scan');
  return {
    head: parsed.data,
    contents: contents.parse(await json(CONTENTS)),
    bytes,
  };
}
