import type { Transaction } from '../../platform/context/transaction';
import { inChunks } from '../../../runtime/lists';
import { manualFindings } from '../../platform/tables/review';
import type { Child } from './bindings';
import { bindings, drafts, files } from '../../platform/tables/drafts';
import { deleteFiles } from './files';

export interface Discarded {
  drafts: number;
  bindings: number;
  files: number;
  children: number;
}

/** Deletes locked drafts, and whatever was made in them and never attached. Nothing saved is touched. */
export async function discardDrafts(tx: Transaction, keys: string[]): Promise<Discarded> {
  const { db } = tx;
  const made = (type: Child['type']): ReturnType<typeof bindings> =>
    bindings(db).whereIn('draft_key', keys).where({ slave_type: type, action: 'bind' });
  const loose = await files(db).whereNull('owner').whereIn('id', made('file').select('slave_id'));
  await deleteFiles(tx, loose);
  const unsaved = await manualFindings(db)
    .whereNull('request_id')
    .whereIn('id', made('finding').select('slave_id'))
    .pluck('id');
  // By id, so that no other form's rows are looked at, or locked.
  for (const some of inChunks(unsaved, 1000)) await manualFindings(db).whereIn('id', some).delete();
  return {
    files: loose.length,
    children: unsaved.length,
    bindings: await bindings(db).whereIn('draft_key', keys).delete(),
    drafts: await drafts(db).whereIn('key', keys).delete(),
  };
}
