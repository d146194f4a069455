import { lstat, open, opendir, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { flushFile, flushFolder } from '../../../runtime/durable-file';
import { unlessMissing } from '../../../runtime/errors';
import type { BlobStore, ListedBlob } from './store';

/** The spool lies inside `folder`, so the folder exists by the first `put`, which is a rename. */
export function openFolderStore(folder: string): Omit<BlobStore, 'spoolFolder'> {
  return {
    location: 'folder',
    async put(key, file) {
      await flushFile(file.path);
      await rename(file.path, join(folder, key));
      await flushFolder(folder);
    },
    get: async (key) => (await unlessMissing(open(join(folder, key))))?.createReadStream(),
    delete: (key) => rm(join(folder, key), { force: true }),
    list: () => listFolder(folder),
  };
}

export async function* listFolder(folder: string): AsyncGenerator<ListedBlob> {
  for await (const { name } of (await unlessMissing(opendir(folder))) ?? []) {
    const stats = await unlessMissing(lstat(join(folder, name)));
    if (stats?.isFile()) yield { key: name, modifiedAt: Math.floor(stats.mtimeMs) };
  }
}
