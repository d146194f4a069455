import type { Knex } from 'knex';
import { merge } from '../../../core/merge';
import { type FindingFields, findingFields, REVIEW_LIMITS } from '../../../plugin/contract/review';
import { ActionRefusal } from '../../platform/refusal';
import { manualFindings } from '../../platform/tables/review';
import type { Received } from '../../platform/blobs/receive';
import type { LockedDraft } from './drafts';
import { deleteFiles } from './files';
import {
  type BindingRow,
  bindings,
  files,
  type Owner,
  type ChildType,
} from '../../platform/tables/drafts';
import { toJson } from '../../platform/tables/columns';
import { phrased } from '../../platform/language/phrased';

/** A file or a finding of a form. The table calls it the `slave`. */
export interface Child {
  type: ChildType;
  id: number;
}

export async function bindingsOf({ tx, key }: LockedDraft): Promise<BindingRow[]> {
  return bindings(tx.db).where({ draft_key: key }).orderBy('id');
}

function bindingTo(
  { tx, key }: LockedDraft,
  { type, id }: Child,
): Knex.QueryBuilder<BindingRow, BindingRow[]> {
  return bindings(tx.db).where({ draft_key: key, slave_type: type, slave_id: id });
}

async function record(
  draft: LockedDraft,
  { type, id }: Child,
  change: Partial<BindingRow>,
): Promise<void> {
  await bindings(draft.tx.db)
    .insert({ draft_key: draft.key, slave_type: type, slave_id: id, fields: null, ...change })
    .onConflict(['draft_key', 'slave_type', 'slave_id'])
    .merge();
}

/** The owner of the form's own files that are already saved. A new hold has none. */
export function savedOwner({ form, parent_id }: LockedDraft): Owner | null {
  if (form === 'logo') return 'logo';
  return form === 'authority' ? `authority:${parent_id}` : null;
}

/** Whether the child is a saved part of this form's parent. */
async function isSavedPart(draft: LockedDraft, { type, id }: Child): Promise<boolean> {
  const { db } = draft.tx;
  const request_id = draft.parent_id;
  if (type === 'finding') {
    const saved = await manualFindings(db).where({ id, request_id }).pluck('id');
    return draft.form === 'review' && saved.length > 0;
  }
  const { owner, ...file } = (await files(db).where({ id }).first()) ?? {
    request_id: null,
    owner: null,
  };
  if (owner === null) return false;
  return draft.form === 'review'
    ? owner.startsWith('finding:') && file.request_id === request_id
    : owner === savedOwner(draft);
}

async function demandPart(draft: LockedDraft, child: Child): Promise<BindingRow | undefined> {
  const binding = await bindingTo(draft, child).first();
  if (binding || (await isSavedPart(draft, child))) return binding;
  throw new ActionRefusal(
    `${child.type}_not_found`,
    phrased('refusal.not_part_form', { type: child.type }),
  );
}

async function demandRoom(draft: LockedDraft, type: Child['type'], limit: number): Promise<void> {
  const made = await bindings(draft.tx.db)
    .where({ draft_key: draft.key, slave_type: type, action: 'bind' })
    .pluck('id');
  if (made.length >= limit)
    throw new ActionRefusal('too_many', phrased('refusal.form_takes_new', { limit, type }), type);
}

export async function addFinding(draft: LockedDraft, fields: FindingFields): Promise<number> {
  if (draft.form !== 'review')
    throw new ActionRefusal('draft_invalid', phrased('refusal.only_review_findings'), 'draft');
  await demandRoom(draft, 'finding', REVIEW_LIMITS.findings);
  const [id = 0] = await manualFindings(draft.tx.db).insert(fields);
  await record(draft, { type: 'finding', id }, { action: 'bind' });
  return id;
}

/** `seen` is what the editor showed before the edit. With it, what another tab has changed since stays. */
export async function editFinding(
  draft: LockedDraft,
  id: number,
  typed: FindingFields,
  seen?: FindingFields,
): Promise<void> {
  const child = { type: 'finding', id } as const;
  const binding = await demandPart(draft, child);
  const row = await manualFindings(draft.tx.db).where({ id }).first();
  const stored = row && fieldsOf(row);
  const current = (binding && editedFinding(binding, stored)) ?? stored;
  const fields = seen && current ? merge(seen, typed, current, 'both') : typed;
  const overfull = findingFields.safeParse(fields).error?.issues[0];
  if (overfull) {
    throw new ActionRefusal(
      'finding_invalid',
      phrased('refusal.text_also_changed'),
      `fields.${overfull.path.join('.')}`,
    );
  }
  if (binding?.action === 'bind') await manualFindings(draft.tx.db).where({ id }).update(fields);
  else {
    const base = stored ? toJson(stored) : null;
    await record(draft, child, { action: 'edit', fields: toJson(fields), base });
  }
}

/** The form's changes, laid over the finding as it is saved now. Null if the binding holds no edit. */
export function editedFinding(
  binding: BindingRow,
  saved: FindingFields | undefined,
): FindingFields | null {
  const edited = bindings.read(binding, 'fields');
  const base = bindings.read(binding, 'base');
  if (edited === null || base === null || saved === undefined) return edited;
  // Two additions to one text may be too long together.
  return findingFields.safeParse(merge(base, edited, fieldsOf(saved), 'mine')).data ?? edited;
}

function fieldsOf(row: FindingFields): FindingFields {
  return findingFields.strip().parse(row);
}

/** Asked before the bytes are taken, and again after. */
export async function demandPlaceForFile(
  draft: LockedDraft,
  findingId: number | undefined,
): Promise<void> {
  if ((draft.form === 'review') !== (findingId !== undefined)) {
    throw new ActionRefusal('finding_invalid', phrased('refusal.review_only_file'), 'finding');
  }
  if (findingId !== undefined) await demandPart(draft, { type: 'finding', id: findingId });
  await demandRoom(draft, 'file', REVIEW_LIMITS.filesPerForm);
}

export async function addFile(
  draft: LockedDraft,
  received: Received,
  findingId: number | undefined,
): Promise<void> {
  await demandPlaceForFile(draft, findingId);
  if (findingId !== undefined) await keepFinding(draft, findingId);
  const [id = 0] = await files(draft.tx.db).insert({ ...received, image: received.image ? 1 : 0 });
  await record(draft, { type: 'file', id }, { action: 'bind', finding_id: findingId ?? null });
}

/** Counts a new image as an edit of its finding, so that another reviewer's delete cannot take it along. */
async function keepFinding(draft: LockedDraft, id: number): Promise<void> {
  const saved = await manualFindings(draft.tx.db).where({ id }).first();
  if (saved === undefined || (await bindingTo(draft, { type: 'finding', id }).first())) return;
  await editFinding(draft, id, fieldsOf(saved));
}

/** Cancels the binding of something made in this form, and deletes it. Something saved only gets marked. */
export async function unbind(draft: LockedDraft, child: Child): Promise<void> {
  const { tx } = draft;
  const binding = await bindingTo(draft, child).first();
  if (binding?.action !== 'bind') {
    if (binding ?? (await isSavedPart(draft, child)))
      await record(draft, child, { action: 'unbind', fields: binding?.fields ?? null });
    return;
  }
  await bindingTo(draft, child).delete();
  if (child.type === 'file') await deleteFiles(tx, await files(tx.db).where({ id: child.id }));
  else {
    await manualFindings(tx.db).where({ id: child.id }).delete();
    const images = await bindings(tx.db)
      .where({ draft_key: draft.key, finding_id: child.id })
      .pluck('slave_id');
    for (const id of images) await unbind(draft, { type: 'file', id });
  }
}

/** Cancels an unbind. */
export async function bind(draft: LockedDraft, child: Child): Promise<void> {
  const binding = await demandPart(draft, child);
  if (binding?.action !== 'unbind') return;
  if (binding.fields === null) await bindingTo(draft, child).delete();
  else await bindingTo(draft, child).update({ action: 'edit' });
}
