import type { Draft } from '../../../plugin/contract/review';
import type { Context } from '../../platform/context';
import { rehearse } from '../../platform/context/transaction';
import { lookUpForReport } from '../../results/advisories/lookups/service';
import { addFinding, bind, editFinding, unbind } from '../../results/drafts/bindings';
import { blobStore } from '../../platform/context/blob-store';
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
import { ActionRefusal } from '../../platform/refusal';
import { hashOfReport } from '../../results/report/document';
import type { ReportDocument } from '../../platform/tables/report-document';
import { draftReport } from '../../results/review/draft-report';
import { reportHtml } from '../../results/report/html';
import { downloadReport } from '../../results/report/files';
import { demandCorrected, previewReport, release } from '../../results/review/release';
import { LockedRequest } from '../../authorization/requests/locked-request';
import { currentDetail } from '../views/request';
import { noSuchRequest, withRequest } from '../../authorization/requests/with-request';
import {
  assignReview,
  cancelCorrection,
  demandSameFindings,
  demandVersion,
  saveReview,
  startCorrection,
} from '../../results/review/save';
import { listTemplates, saveTemplate } from '../../results/review/templates';
import { templates } from '../../platform/tables/review';
import { viewReview } from '../../results/review/view';
import { readBlob } from '../../platform/blobs/blobs';
import { type Actor, demandCapability } from './actor';
import { draftOf, type Handlers } from './call';
import { languageOfRequest } from '../../authorization/clients/language';
import { phrased } from '../../platform/language/phrased';

const OK = { ok: true } as const;

type Names =
  | 'showReview'
  | 'saveReview'
  | 'correctReport'
  | 'cancelCorrection'
  | 'assignReview'
  | 'previewReport'
  | 'reportPdf'
  | 'openDraft'
  | 'storeDraft'
  | 'draftFinding'
  | 'draftFile'
  | 'bind'
  | 'unbind'
  | 'discardDraft'
  | 'downloadFile'
  | 'thumbnail'
  | 'listTemplates'
  | 'saveTemplate'
  | 'deleteTemplate';

function asPreview(document: ReportDocument): { html: string; previewed: string } {
  return { html: reportHtml(document), previewed: hashOfReport(document) };
}

/** The review workspace, with the drafts and files that other forms use too. */
export function reviewHandlers(ctx: Context): Pick<Handlers, Names> {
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
    showReview: ({ id }) => lookUpForReport(ctx, id).then(() => withRequest(ctx, id, viewReview)),
    saveReview: ({ id, input, actor }) =>
      withRequest(ctx, id, async (request) => {
        await demandVersion(request, input.version);
        if (input.send) await demandSameFindings(request, input.values);
        await saveReview(request, draftOf(actor, input.draft), input.values);
        if (input.send)
          await release(request, { reviewer: actor.name, previewed: input.previewed });
        return viewReview(request);
      }),
    correctReport: ({ id, input, actor }) =>
      withRequest(ctx, id, async (request) => {
        await demandVersion(request, input.version);
        await startCorrection(request, actor.name);
        return viewReview(request);
      }),
    cancelCorrection: ({ id, input, actor }) =>
      withRequest(ctx, id, async (request) => {
        await demandVersion(request, input.version);
        await cancelCorrection(request, actor.name);
        return viewReview(request);
      }),
    async assignReview({ id, input, actor }) {
      await withRequest(ctx, id, (request) => assignReview(request, input, actor.name));
      return currentDetail(ctx, id);
    },

    async previewReport({ id, input: { notes, revision, unsaved, to_send }, actor }) {
      if (!unsaved) {
        const who = { viewer: actor.name, sender: to_send ? actor.name : undefined };
        return asPreview(
          await previewReport(ctx, id, { notes: notes || undefined, revision, ...who }),
        );
      }
      // The real save, rolled back, so that the preview cannot differ from what would be sent.
      const document = await rehearse(ctx, async (tx) => {
        const request = await LockedRequest.lock(tx, id);
        if (request === undefined) throw noSuchRequest(id);
        await saveReview(request, draftOf(actor, unsaved.draft), unsaved.values);
        const drafted = await draftReport(request, await languageOfRequest(request), null, null);
        if (to_send) await demandCorrected(request, drafted);
        return drafted;
      });
      return asPreview(document);
    },
    reportPdf: ({ id, input: { revision }, actor }) =>
      downloadReport('pdf', `${ctx.url} staff ${id} ${revision ?? actor.name}`, () =>
        previewReport(ctx, id, { revision, viewer: actor.name }),
      ),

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
    bind: ({ input, actor }) => inDraft(actor, input.draft, (draft) => bind(draft, input)),
    unbind: ({ input, actor }) => inDraft(actor, input.draft, (draft) => unbind(draft, input)),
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

    listTemplates: async () => ({ items: await listTemplates(ctx.db) }),
    saveTemplate: ({ input }) => saveTemplate(ctx.db, input),
    deleteTemplate: ({ id }) =>
      templates(ctx.db)
        .where({ id })
        .delete()
        .then(() => OK),
  };
}
