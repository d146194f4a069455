import { z } from 'zod';
import { draft, draftKey, findingFields, FORMS } from '../review';
import { ok } from './fields';

const child = z.strictObject({ draft: draftKey, type: z.enum(['finding', 'file']), id: z.int() });
const values = z.looseObject({});

export const DRAFT_ROUTES = {
  // Opening a draft also needs what saving its form needs: `review`, or `manage` for a hold or the logo.
  openDraft: {
    method: 'POST',
    path: '/drafts/open',
    capability: 'view',
    summary: 'The caller’s draft of a form: the one they left, or a new one',
    input: z.strictObject({ form: z.enum(FORMS), request_id: z.int().min(1).optional() }),
    answer: draft,
  },
  storeDraft: {
    method: 'POST',
    path: '/drafts/values',
    capability: 'view',
    summary: 'Keep what has been typed, valid or not; with `seen`, only what differs from that',
    input: z.strictObject({ draft: draftKey, values, seen: values.optional() }),
    answer: ok.extend({ values }),
  },
  draftFinding: {
    method: 'POST',
    path: '/drafts/findings',
    capability: 'view',
    summary:
      'Add a manual finding, which comes last, or with `id` edit one; with `seen`, only what differs from that',
    input: z.strictObject({
      draft: draftKey,
      id: z.int().optional(),
      fields: findingFields,
      seen: findingFields.optional(),
    }),
    answer: draft,
  },
  draftFile: {
    method: 'POST',
    path: '/drafts/files',
    capability: 'view',
    summary: 'Upload a file to the form, or an image to one of its findings',
    upload: true,
    input: z.strictObject({
      draft: draftKey,
      name: z.string().max(1000),
      finding: z.coerce.number().int().optional(),
    }),
    answer: draft,
  },
  unbind: {
    method: 'POST',
    path: '/drafts/unbind',
    capability: 'view',
    summary: 'Take a finding or a file out of the form',
    input: child,
    answer: draft,
  },
  bind: {
    method: 'POST',
    path: '/drafts/bind',
    capability: 'view',
    summary: 'Put a saved one back',
    input: child,
    answer: draft,
  },
  discardDraft: {
    method: 'POST',
    path: '/drafts/discard',
    capability: 'view',
    summary: 'Cancel the form, and delete what was made in it',
    input: z.strictObject({ draft: draftKey }),
    answer: ok,
  },
  downloadFile: {
    method: 'GET',
    path: '/files/{id}',
    capability: 'view',
    summary: 'A file as it was uploaded, always as a download',
    answer: 'application/octet-stream',
  },
  thumbnail: {
    method: 'GET',
    path: '/files/{id}/thumbnail',
    capability: 'view',
    summary: 'A small copy of an image',
    answer: 'image/png',
  },
} as const;
