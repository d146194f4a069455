import type { Draft, FindingFields, ManualFinding } from '../../../plugin/contract/review';
import { shownFinding } from './manual-findings';
import { manualFindings } from '../../platform/tables/review';
import { extensionsFor } from '../../platform/blobs/receive';
import { bindingsOf, editedFinding, savedOwner } from './bindings';
import {
  type BindingRow,
  drafts,
  type FileRow,
  files,
  type Owner,
} from '../../platform/tables/drafts';
import { FORM_RULES, type LockedDraft } from './drafts';
import { filesOf, shownFile } from './files';
import { uploadRules } from './upload';

/** The form's files and findings as they would be if it were saved now. */
export async function viewDraft(draft: LockedDraft): Promise<Draft> {
  const { db, ctx } = draft.tx;
  const all = await bindingsOf(draft);
  const held = (type: BindingRow['slave_type'], action: BindingRow['action']): BindingRow[] =>
    all.filter((binding) => binding.slave_type === type && binding.action === action);
  const idsOf = (some: BindingRow[]): number[] => some.map(({ slave_id }) => slave_id);

  const added = await files(db)
    .whereIn('id', idsOf(held('file', 'bind')))
    .orderBy('id');
  const removed = new Set(idsOf(held('file', 'unbind')));
  const filesFor = (saved: FileRow[], findingId: number | null): FileRow[] => {
    const mine = idsOf(held('file', 'bind').filter(({ finding_id }) => finding_id === findingId));
    return [
      ...saved.filter(({ id }) => !removed.has(id)),
      ...added.filter(({ id }) => mine.includes(id)),
    ];
  };

  const rows = new Map<number, FindingFields>();
  if (draft.form === 'review') {
    const saved = await manualFindings(db)
      .where({ request_id: draft.parent_id })
      .orderBy('position');
    for (const row of saved) rows.set(row.id, row);
    for (const binding of held('finding', 'edit')) {
      const edited = editedFinding(binding, rows.get(binding.slave_id));
      if (edited) rows.set(binding.slave_id, edited);
    }
    for (const id of idsOf(held('finding', 'unbind'))) rows.delete(id);
    for (const row of await manualFindings(db)
      .whereIn('id', idsOf(held('finding', 'bind')))
      .orderBy('id'))
      rows.set(row.id, row);
  }
  const images = await filesOf(
    db,
    [...rows.keys()].map((id): Owner => `finding:${id}`),
  );
  const findings = [...rows].map(([id, fields]): ManualFinding =>
    shownFinding(
      id,
      fields,
      filesFor(
        images.filter(({ owner }) => owner === `finding:${id}`),
        id,
      ),
    ),
  );

  const owner = savedOwner(draft);
  const own = filesFor(await filesOf(db, owner ? [owner] : []), null).map(shownFile);
  return {
    key: draft.key,
    values: drafts.read(draft, 'values'),
    dirty: all.length > 0 || draft.values !== null,
    files: draft.form === 'logo' ? own.slice(-1) : own,
    findings,
    accepts: {
      extensions: extensionsFor(FORM_RULES[draft.form].imagesOnly),
      max_bytes: uploadRules(ctx, draft.form).maxBytes,
    },
  };
}
