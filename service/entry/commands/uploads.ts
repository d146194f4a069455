import { OperatorError } from '../../../runtime/errors';
import { output, type OutputOptions } from '../../../runtime/terminal';
import { withContext } from './context';
import { writeFact } from '../../platform/db/installation';
import { readBlob } from '../../platform/blobs/blobs';
import { variantsOf } from '../../platform/blobs/keys';
import { storeFingerprint } from '../../platform/context/blob-store';
import { files } from '../../platform/tables/drafts';
import { purgeDeferred } from '../../results/drafts/purge';

export function purge(options: OutputOptions & { days?: number }): Promise<void> {
  return withContext(async (ctx) => {
    const gone = await purgeDeferred(ctx, options.days ?? ctx.config.purge_days);
    output(
      options,
      gone,
      () =>
        `Purged ${gone.drafts} unsaved forms, with ${gone.files} files and ${gone.children} findings, and ${gone.orphans} stray blobs.`,
    );
  });
}

export function adopt(options: OutputOptions): Promise<void> {
  return withContext(async ({ db, uploads: store }) => {
    const all = await files(db).select('id', 'disk_name', 'image');
    const blobs = all.flatMap((file) => variantsOf(file).map((variant) => ({ ...file, variant })));
    for (const { id, disk_name, variant } of blobs) {
      const blob = await readBlob(store, disk_name, variant).catch(() => {
        throw new OperatorError(
          `File ${id} (${disk_name}) cannot be read from ${store.location}. Copy every upload there first.`,
        );
      });
      blob.destroy();
    }
    await writeFact(db, 'upload_store', storeFingerprint(store));
    output(
      options,
      { files: all.length },
      () => `Uploads now live in ${store.location}, where all ${all.length} were found.`,
    );
  });
}
