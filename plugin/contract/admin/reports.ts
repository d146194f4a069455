import { z } from 'zod';
import { calendarDate } from '../dates';
import { requestDetail } from '../requests';
import { draftKey, findingText, review, reviewValues, template } from '../review';
import { ok, seen } from './fields';

/** As a preview gave it. If the report has changed since, the answer is 409 `findings_changed`. */
const previewed = z.string().max(64).optional();

export const REPORT_ROUTES = {
  previewReport: {
    method: 'POST',
    path: '/requests/{id}/report/preview',
    capability: 'view',
    summary: 'The report as a whole page, as the customer gets it',
    input: z.strictObject({
      notes: z.string().optional(),
      /** An unsaved form, to see what saving and sending it would give. */
      unsaved: z.strictObject({ draft: draftKey, values: reviewValues }).optional(),
      /** It is about to be sent, so whatever would refuse that refuses this. */
      to_send: z.boolean().optional(),
      /** One that was sent. */
      revision: z.int().min(1).optional(),
    }),
    answer: z.object({ html: z.string(), previewed: z.string() }),
  },
  reportPdf: {
    method: 'GET',
    path: '/requests/{id}/report.pdf',
    capability: 'view',
    summary: 'The report as a PDF',
    input: z.strictObject({ revision: z.coerce.number().int().min(1).optional() }),
    answer: 'application/pdf',
  },
  sendReport: {
    method: 'POST',
    path: '/requests/{id}/report',
    capability: 'review',
    summary: 'Record the review and mail the report',
    input: z.strictObject({
      ...seen,
      notes: z.string().optional(),
      again: z.boolean().optional(),
      /** The review's version as it was shown. If it was saved since, the answer is 409 `stale`. */
      review_version: z.int().optional(),
      previewed,
    }),
    answer: requestDetail,
  },
  recordDelivery: {
    method: 'POST',
    path: '/requests/{id}/report/delivered',
    capability: 'review',
    summary: 'Record that the customer has the report',
    input: z.strictObject(seen),
    answer: requestDetail,
  },

  showReview: {
    method: 'GET',
    path: '/requests/{id}/review',
    capability: 'view',
    summary: 'The saved review',
    answer: review,
  },
  saveReview: {
    method: 'POST',
    path: '/requests/{id}/review',
    capability: 'review',
    summary: 'Save the form with its draft, and with `send` mail the report; all or nothing',
    input: z.strictObject({
      draft: draftKey,
      version: z.int(),
      values: reviewValues,
      send: z.boolean().optional(),
      previewed,
    }),
    answer: review,
  },
  correctReport: {
    method: 'POST',
    path: '/requests/{id}/correction',
    capability: 'review',
    summary: 'Open the review of a sent report, for a new revision',
    input: z.strictObject({ version: z.int() }),
    answer: review,
  },
  cancelCorrection: {
    method: 'POST',
    path: '/requests/{id}/correction/cancel',
    capability: 'review',
    summary: 'Freeze the review again without sending a new revision',
    input: z.strictObject({ version: z.int() }),
    answer: review,
  },
  assignReview: {
    method: 'POST',
    path: '/requests/{id}/assignment',
    capability: 'review',
    summary: 'Set who reviews it, and the reply date that the customer sees',
    input: z.strictObject({ assignee: z.string().max(190).nullable(), reply_by: calendarDate }),
    answer: requestDetail,
  },

  listTemplates: {
    method: 'GET',
    path: '/templates',
    capability: 'view',
    summary: 'Saved findings to start from, by title',
    answer: z.object({ items: z.array(template) }),
  },
  saveTemplate: {
    method: 'POST',
    path: '/templates',
    capability: 'review',
    summary: 'Save one; it replaces any with the same title',
    input: findingText,
    answer: template,
  },
  deleteTemplate: {
    method: 'POST',
    path: '/templates/{id}/delete',
    capability: 'review',
    summary: 'Delete one',
    input: z.strictObject({}),
    answer: ok,
  },
} as const;
