import type { Knex } from 'knex';
import { merge } from '../../../core/merge';
import type { Capability } from '../../../plugin/contract/bridge';
import { randomHex } from '../../../plugin/contract/hashing';
import { type Form, REVIEW_LIMITS } from '../../../plugin/contract/review';
import type { Context } from '../../platform/context';
import { transact, type Transaction } from '../../platform/context/transaction';
import { ActionRefusal } from '../../platform/refusal';
import { bindings, type DraftRow, drafts } from '../../platform/tables/drafts';
import { LockedRequest } from '../../authorization/requests/locked-request';
import { noSuchRequest } from '../../authorization/requests/with-request';
import { toJson } from '../../platform/tables/columns';
import { phrased } from '../../platform/language/phrased';

/** A draft whose row is locked, so that neither a purge nor a second save can take it meanwhile. */
export interface LockedDraft extends DraftRow {
  tx: Transaction;
}

export interface DraftRef {
  key: string;
  admin: string;
}

export const FORM_RULES: Record<Form, { capability: Capability; imagesOnly: boolean }> = {
  review: { capability: 'review', imagesOnly: true },
  authority: { capability: 'review', imagesOnly: false },
  hold: { capability: 'manage', imagesOnly: false },
  logo: { capability: 'manage', imagesOnly: true },
};

/** Gives the key of the draft that this admin left, or of a new one. */
export async function openDraft(
  ctx: Context,
  admin: string,
  form: Form,
  parentId: number,
): Promise<string> {
  return transact(ctx, async (tx) => {
    const { db } = tx;
    if (form !== 'logo') await demandNotErased(tx, form, parentId);
    const which = { admin, form, parent_id: parentId, slot: '' };
    await drafts(db)
      .insert({ ...which, key: randomHex(64), touched_at: await ctx.clock.shared(db) })
      .onConflict(['admin', 'form', 'parent_id', 'slot'])
      .merge(['touched_at']);
    return ((await drafts(db).where(which).first()) as DraftRow).key;
  });
}

/** A tab that stayed open would otherwise put its text back. A hold may be about the evidence that is left. */
async function demandNotErased(tx: Transaction, form: Form, id: number): Promise<void> {
  const request = await LockedRequest.lock(tx, id);
  if (request === undefined) throw noSuchRequest(id);
  if (form === 'hold' || request.row.findings_cleared_at === null) return;
  // The first request of a series is vouched for again long after its own findings have aged out.
  if (form === 'authority' && request.row.erased_at === null) return;
  throw new ActionRefusal('findings_cleared', phrased('refusal.findings_request_deleted', { id }));
}

/** Whether this admin has typed or uploaded anything for the request's review, and not saved it. */
export async function hasUnsavedReview(db: Knex, admin: string, id: number): Promise<boolean> {
  const draft = await drafts(db).where({ admin, form: 'review', parent_id: id, slot: '' }).first();
  if (draft === undefined) return false;
  const change = await bindings(db).where({ draft_key: draft.key }).first('id');
  return draft.values !== null || change !== undefined;
}

/** To anyone but its admin, and for any other form, a draft does not exist. */
export async function lockDraft(
  tx: Transaction,
  ref: DraftRef,
  of: Partial<Pick<DraftRow, 'form' | 'parent_id'>> = {},
): Promise<LockedDraft> {
  const row = await drafts(tx.db)
    .where({ ...ref, ...of })
    .forUpdate()
    .first();
  if (row === undefined) {
    throw new ActionRefusal('draft_not_found', phrased('refusal.form_saved_cancelled'));
  }
  return { ...row, tx };
}

/** Works on a draft, and keeps it from the purge for another while. */
export function withDraft<T>(
  ctx: Context,
  ref: DraftRef,
  work: (draft: LockedDraft) => Promise<T>,
): Promise<T> {
  return transact(ctx, async (tx) => {
    const draft = await lockDraft(tx, ref);
    await drafts(tx.db)
      .where(ref)
      .update({ touched_at: await ctx.clock.shared(tx.db) });
    return work(draft);
  });
}

/** `seen` is what the form held before it was typed in. With it, what another tab has stored since stays. */
export async function storeValues(
  draft: LockedDraft,
  typed: Record<string, unknown>,
  seen?: Record<string, unknown>,
): Promise<Record<string, unknown>> {
  const { tx, key } = draft;
  const stored = seen && drafts.read(draft, 'values');
  const values = stored ? merge(seen, typed, stored, 'both') : typed;
  const json = toJson(values);
  if (Buffer.byteLength(json) > REVIEW_LIMITS.draftBytes) {
    throw new ActionRefusal('values_invalid', phrased('refusal.form_may_hold'), 'values');
  }
  await drafts(tx.db).where({ key }).update({ values: json });
  return values;
}
