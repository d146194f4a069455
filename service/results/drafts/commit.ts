import { manualFindings } from '../../platform/tables/review';
import { bindingsOf, editedFinding, type Child } from './bindings';
import { type BindingRow, files, type Owner } from '../../platform/tables/drafts';
import { discardDrafts } from './discard';
import type { LockedDraft } from './drafts';
import { deleteFiles, filesOf } from './files';

export interface ChildChange extends Child {
  action: 'create' | 'update' | 'delete';
}

/** Both run inside the parent's transaction, around each write. An error rolls everything back. */
export interface ChildHooks {
  before?: (change: ChildChange) => Promise<void> | void;
  after?: (change: ChildChange) => Promise<void> | void;
}

const ACTION_OF = { bind: 'create', edit: 'update', unbind: 'delete' } as const;

/** Applies all that the draft holds, and ends it. `owner` takes the form's own files. */
export async function commitDraft(
  draft: LockedDraft,
  owner: Owner | null,
  hooks: ChildHooks = {},
): Promise<void> {
  const all = await bindingsOf(draft);
  // Findings first: an image needs its finding to be there.
  const ordered = [
    ...all.filter(({ slave_type }) => slave_type === 'finding'),
    ...all.filter(({ slave_type }) => slave_type === 'file'),
  ];
  for (const binding of ordered) {
    const write =
      binding.slave_type === 'finding'
        ? await findingWrite(draft, binding)
        : await fileWrite(draft, binding, owner);
    if (write === null) continue;
    const change = {
      type: binding.slave_type,
      id: binding.slave_id,
      action: ACTION_OF[binding.action],
    };
    await hooks.before?.(change);
    await write();
    await hooks.after?.(change);
  }
  await discardDrafts(draft.tx, [draft.key]);
}

/** Null when there is nothing left to do. */
type Write = (() => PromiseLike<unknown>) | null;

async function findingWrite(
  { tx, parent_id: request_id }: LockedDraft,
  binding: BindingRow,
): Promise<Write> {
  const { action, slave_id: id } = binding;
  const row = (): ReturnType<typeof manualFindings> => manualFindings(tx.db).where({ id });
  if (action === 'bind') return () => row().update({ request_id });
  const stillThere = await row().first();
  if (action === 'edit') {
    const edited = editedFinding(binding, stillThere);
    if (edited === null) return null;
    // Another reviewer deleted it meanwhile. This one saves over that knowingly, and keeps their text.
    return () =>
      stillThere
        ? row().update(edited)
        : manualFindings(tx.db).insert({ ...edited, id, request_id });
  }
  if (!stillThere) return null;
  return async () => {
    await deleteFiles(tx, await filesOf(tx.db, [`finding:${id}`]));
    await row().delete();
  };
}

async function fileWrite(
  { tx, parent_id }: LockedDraft,
  { action, slave_id: id, finding_id }: BindingRow,
  formOwner: Owner | null,
): Promise<Write> {
  const found = await files(tx.db).where({ id });
  if (found.length === 0) return null;
  if (action === 'unbind') return () => deleteFiles(tx, found);
  // Left unattached if its finding is gone, and so deleted with the draft.
  if (finding_id !== null && !(await manualFindings(tx.db).where({ id: finding_id }).first('id')))
    return null;
  const owner: Owner | null = finding_id === null ? formOwner : `finding:${finding_id}`;
  return () =>
    files(tx.db)
      .where({ id })
      .update({ owner, request_id: parent_id || null });
}
