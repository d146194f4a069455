import type { Form } from '../../../plugin/contract/review';
import type { Context } from '../../platform/context';
import { ActionRefusal } from '../../platform/refusal';
import { deleteBlobs } from '../../platform/blobs/blobs';
import {
  receiveUpload,
  type Upload as SentFile,
  type UploadRules,
} from '../../platform/blobs/receive';
import { addFile, demandPlaceForFile } from './bindings';
import { bindings, drafts, type FileRow, files } from '../../platform/tables/drafts';
import { blobStore } from '../../platform/context/blob-store';
import { type DraftRef, FORM_RULES, withDraft } from './drafts';
import { phrased } from '../../platform/language/phrased';

export interface Upload extends SentFile {
  finding?: number | undefined;
}

export function uploadRules(ctx: Context, form: Form): UploadRules {
  return {
    imagesOnly: FORM_RULES[form].imagesOnly,
    maxBytes: ctx.config.max_upload_mb * 1024 * 1024,
  };
}

/** No transaction is open while the bytes arrive, so the draft is looked at before and after. */
export async function uploadTo(ctx: Context, ref: DraftRef, upload: Upload): Promise<void> {
  const store = blobStore(ctx);
  const form = await withDraft(ctx, ref, async (draft) => {
    await demandPlaceForFile(draft, upload.finding);
    return draft.form;
  });
  const received = await receiveUpload(store, upload, uploadRules(ctx, form));
  try {
    await withDraft(ctx, ref, (draft) => addFile(draft, received, upload.finding));
  } catch (error) {
    // After any other fault the row may have been committed. The purge finds the blob if it was not.
    if (error instanceof ActionRefusal) await deleteBlobs(store, [received.disk_name]);
    throw error;
  }
}

/** A saved file is for whoever may view requests. An unsaved one is for its own admin alone. */
export async function visibleFile({ db }: Context, id: number, admin: string): Promise<FileRow> {
  const file = await files(db).where({ id }).first();
  const isTheirs = (): Promise<unknown> =>
    bindings(db)
      .where({ slave_type: 'file', slave_id: id })
      .whereIn('draft_key', drafts(db).where({ admin }).select('key'))
      .first('id');
  if (file && (file.owner !== null || (await isTheirs()))) return file;
  throw new ActionRefusal('file_not_found', phrased('refusal.no_file', { id }));
}
