import { open, rename, rm, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { randomHex } from '../plugin/contract/hashing';

/** Writes a private file so that after a crash it is either whole or absent. */
export async function writeDurably(path: string, data: string | Uint8Array): Promise<void> {
  await writeWhole(path, data, { sync: true });
  await flushFolder(dirname(path));
}

/** Writes a private file that no reader sees in part. A write that fails leaves nothing behind. */
export async function writeWhole(
  path: string,
  data: string | Uint8Array,
  { sync }: { sync: boolean },
): Promise<void> {
  const draft = `${path}.${randomHex(8)}.tmp`;
  try {
    await writeFile(draft, data, { flag: 'wx', mode: 0o600, flush: sync });
    await rename(draft, path);
  } catch (error) {
    await rm(draft, { force: true });
    throw error;
  }
}

/** Waits until a file is on the disk. Windows does that only for a file that is open for writing. */
export function flushFile(path: string): Promise<void> {
  return flush(path, 'r+');
}

/** Waits until a folder's list of names is on the disk. On Windows, Node has no way to ask for that. */
export async function flushFolder(path: string): Promise<void> {
  if (process.platform !== 'win32') await flush(path, 'r');
}

async function flush(path: string, access: 'r' | 'r+'): Promise<void> {
  const handle = await open(path, access);
  try {
    await handle.sync();
  } finally {
    await handle.close();
  }
}
