import type { REPORT_ROUTES } from '../../../plugin/contract/admin/reports';
import { languageOfRequest } from '../../authorization/clients/language';
import { LockedRequest } from '../../authorization/requests/locked-request';
import { noSuchRequest, withRequest } from '../../authorization/requests/with-request';
import type { Context } from '../../platform/context';
import { rehearse } from '../../platform/context/transaction';
import type { ReportDocument } from '../../platform/tables/report-document';
import { templates } from '../../platform/tables/review';
import { lookUpForReport } from '../../results/advisories/lookups/service';
import { hashOfReport } from '../../results/report/document';
import { downloadReport } from '../../results/report/files';
import { reportHtml } from '../../results/report/html';
import { draftReport } from '../../results/review/draft-report';
import {
  demandCorrected,
  previewReport,
  recordDelivery,
  release,
  releaseSaved,
} from '../../results/review/release';
import {
  assignReview,
  cancelCorrection,
  demandSameFindings,
  demandVersion,
  saveReview,
  startCorrection,
} from '../../results/review/save';
import { listTemplates, saveTemplate } from '../../results/review/templates';
import { viewReview } from '../../results/review/view';
import { currentDetail } from '../views/request';
import { draftOf, type Handlers, OK } from './call';
import { changeAsSeen, unlessStale } from './seen-state';

function asPreview(document: ReportDocument): { html: string; previewed: string } {
  return { html: reportHtml(document), previewed: hashOfReport(document) };
}

export function reportHandlers(ctx: Context): Pick<Handlers, keyof typeof REPORT_ROUTES> {
  return {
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

    async sendReport({ id, input, actor }) {
      await lookUpForReport(ctx, id);
      await changeAsSeen(ctx, id, input, async (request) => {
        await demandVersion(request, input.review_version);
        await releaseSaved(request, {
          reviewer: actor.name,
          notes: input.notes || undefined,
          again: input.again,
          previewed: input.previewed,
        });
      });
      return currentDetail(ctx, id);
    },

    async recordDelivery({ id, input, actor }) {
      await recordDelivery(ctx, id, actor.name, unlessStale(input));
      return currentDetail(ctx, id);
    },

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

    listTemplates: async () => ({ items: await listTemplates(ctx.db) }),

    saveTemplate: ({ input }) => saveTemplate(ctx.db, input),

    deleteTemplate: ({ id }) =>
      templates(ctx.db)
        .where({ id })
        .delete()
        .then(() => OK),
  };
}
