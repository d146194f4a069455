import { createHash } from 'node:crypto';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { randomHex } from '../../../plugin/contract/hashing';
import { listFolder } from './folder-store';

export interface SpooledFile {
  path: string;
  size: number;
  sha256: string;
}

const SPOOL_NAME = /^[0-9a-f]{32}\.part$/;

/** Writes the chunks to a private file, which lasts until `use` is done. */
export async function withSpooled<T>(
  folder: string,
  chunks: AsyncIterable<Uint8Array> | Uint8Array[],
  use: (file: SpooledFile) => Promise<T>,
): Promise<T> {
  const path = join(folder, `${randomHex(32)}.part`);
  const hash = createHash('sha256');
  let size = 0;
  async function* measured(): AsyncGenerator<Uint8Array> {
    for await (const chunk of chunks) {
      hash.update(chunk);
      size += chunk.length;
      yield chunk;
    }
  }

  await mkdir(folder, { recursive: true, mode: 0o700 });
  try {
    await writeFile(path, measured(), { flag: 'wx', mode: 0o600 });
    return await use({ path, size, sha256: hash.digest('hex') });
  } finally {
    await rm(path, { force: true });
  }
}

/** Removes what a crash left half-written by `cutoff`, and returns how many files that was. */
export async function clearSpool(folder: string, cutoff: number): Promise<number> {
  let removed = 0;
  for await (const { key, modifiedAt } of listFolder(folder)) {
    if (!SPOOL_NAME.test(key) || modifiedAt > cutoff) continue;
    await rm(join(folder, key), { force: true });
    removed++;
  }
  return removed;
}
