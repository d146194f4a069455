import type { DRAFT_ROUTES } from '../../../plugin/contract/admin/drafts';
import type { Draft } from '../../../plugin/contract/review';
import { readBlob } from '../../platform/blobs/blobs';
import type { Context } from '../../platform/context';
import { blobStore } from '../../platform/context/blob-store';
import { phrased } from '../../platform/language/phrased';
import { ActionRefusal } from '../../platform/refusal';
import { addFinding, bind, editFinding, unbind } from '../../results/drafts/bindings';
import { discardDrafts } from '../../results/drafts/discard';
import {
  FORM_RULES,
  type LockedDraft,
  openDraft,
  storeValues,
  withDraft,
} from '../../results/drafts/drafts';
import { uploadTo, visibleFile } from '../../results/drafts/upload';
import { viewDraft } from '../../results/drafts/view';
import { type Actor, demandCapability } from './actor';
import { draftOf, type Handlers, OK } from './call';

export function draftHandlers(ctx: Context): Pick<Handlers, keyof typeof DRAFT_ROUTES> {
  const inDraft = (
    actor: Actor,
    key: string,
    work?: (draft: LockedDraft) => Promise<unknown>,
  ): Promise<Draft> =>
    withDraft(ctx, draftOf(actor, key), async (draft) => {
      await work?.(draft);
      return viewDraft(draft);
    });

  return {
    async openDraft({ input: { form, request_id: id }, actor }) {
      demandCapability(actor, FORM_RULES[form].capability);
      if ((form === 'logo') !== (id === undefined)) {
        throw new ActionRefusal('input_invalid', phrased('refusal.every_form_but'), 'request_id');
      }
      return inDraft(actor, await openDraft(ctx, actor.name, form, id ?? 0));
    },

    storeDraft: ({ input, actor }) =>
      withDraft(ctx, draftOf(actor, input.draft), async (draft) => ({
        ...OK,
        values: await storeValues(draft, input.values, input.seen),
      })),

    draftFinding: ({ input: { draft: key, id, fields, seen }, actor }) =>
      inDraft(actor, key, (draft) =>
        id === undefined ? addFinding(draft, fields) : editFinding(draft, id, fields, seen),
      ),

    async draftFile({ input: { draft: key, name, finding }, actor, upload }) {
      await uploadTo(ctx, draftOf(actor, key), { ...upload, name, finding });
      return inDraft(actor, key);
    },

    unbind: ({ input, actor }) => inDraft(actor, input.draft, (draft) => unbind(draft, input)),

    bind: ({ input, actor }) => inDraft(actor, input.draft, (draft) => bind(draft, input)),

    discardDraft: ({ input, actor }) =>
      withDraft(ctx, draftOf(actor, input.draft), ({ tx, key }) => discardDrafts(tx, [key])).then(
        () => OK,
      ),

    async downloadFile({ id, actor }) {
      const { name, disk_name } = await visibleFile(ctx, id, actor.name);
      return { name, body: await readBlob(blobStore(ctx), disk_name, 'original') };
    },

    async thumbnail({ id, actor }) {
      const { image, disk_name } = await visibleFile(ctx, id, actor.name);
      if (image === 0)
        throw new ActionRefusal('thumbnail_not_found', phrased('refusal.file_not_image', { id }));
      return { body: await readBlob(blobStore(ctx), disk_name, 'thumbnail') };
    },
  };
}
