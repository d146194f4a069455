import type { Readable } from 'node:stream';
import { DAY } from '../../../runtime/time';
import { deleteBlobs } from './blobs';
import { cleanFileName } from './file-name';
import { claimedFormat } from './formats';
import { copiesOfImage } from './images';
import { keyOf, newDiskName } from './keys';
import type { ImageCopies } from './render-image';
import { sniffFormat } from './sniff';
import { clearSpool, type SpooledFile, withSpooled } from './spool';
import type { BlobStore } from './store';
import { ActionRefusal } from '../refusal';
import { phrased } from '../language/phrased';

export { extensionsFor } from './formats';

export interface Upload {
  name: string;
  body: Readable;
  /** In hexadecimal. A body that differs is refused. */
  sha256?: string;
}

export interface UploadRules {
  imagesOnly: boolean;
  maxBytes: number;
}

export interface Received {
  disk_name: string;
  name: string;
  type: string;
  size: number;
  sha256: string;
  /** Whether it has a thumbnail and a copy for reports. */
  image: boolean;
}

/**
 * Checks an upload on this node's disk, then stores it. A refusal leaves nothing behind, and
 * leaves the rest of the body unread but intact, so that the caller can still answer.
 */
export async function receiveUpload(
  store: BlobStore,
  upload: Upload,
  rules: UploadRules,
): Promise<Received> {
  // The body may fail before reading starts. Reading then reports it.
  upload.body.on('error', () => undefined);
  const name = cleanFileName(upload.name);
  const claimed = claimedFormat(name, rules.imagesOnly);
  // The purge runs on one node, and cannot see what a crash left on another.
  await clearSpool(store.spoolFolder, Date.now() - DAY);

  return withSpooled(store.spoolFolder, capped(upload.body, rules.maxBytes), async (file) => {
    const { size, sha256 } = file;
    if (upload.sha256 !== undefined && upload.sha256.toLowerCase() !== sha256) {
      throw new ActionRefusal('upload_corrupted', phrased('refusal.file_differs_from'), 'file');
    }
    if (size === 0) throw new ActionRefusal('file_empty', phrased('refusal.file_empty'), 'file');

    const { extension, kind, type } = await sniffFormat(file.path, claimed);
    const copies = kind === 'image' ? await copiesOfImage(file.path) : undefined;
    const diskName = newDiskName(extension);
    await putAll(store, diskName, file, copies);
    return { disk_name: diskName, name, type, size, sha256, image: copies !== undefined };
  });
}

async function* capped(body: Readable, maxBytes: number): AsyncGenerator<Buffer> {
  let size = 0;
  try {
    for await (const chunk of body.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
      size += chunk.length;
      if (size > maxBytes) break;
      yield chunk;
    }
  } catch {
    throw new ActionRefusal(
      'upload_interrupted',
      phrased('refusal.upload_interrupted_before'),
      'file',
    );
  }
  if (size > maxBytes) throw tooLarge(maxBytes);
}

function tooLarge(maxBytes: number): Error {
  const megabytes = [maxBytes / 2 ** 20, maxBytes / 1e6].find(Number.isInteger);
  return new ActionRefusal(
    'file_too_large',
    phrased('refusal.file_too_large', {
      limit: megabytes ?? maxBytes,
      unit: megabytes ? 'megabytes' : 'bytes',
    }),
    'file',
  );
}

async function putAll(
  store: BlobStore,
  diskName: string,
  original: SpooledFile,
  copies: ImageCopies | undefined,
): Promise<void> {
  try {
    await store.put(keyOf(diskName, 'original'), original);
    if (!copies) return;
    for (const variant of ['thumbnail', 'report'] as const) {
      const key = keyOf(diskName, variant);
      await withSpooled(store.spoolFolder, [copies[variant]], (file) => store.put(key, file));
    }
  } catch (error) {
    // A store that is down cannot delete either. What stays is an orphan, which the purge finds.
    await deleteBlobs(store, [diskName]).catch(() => undefined);
    throw error;
  }
}
