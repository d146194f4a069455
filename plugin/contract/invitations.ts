import { z } from 'zod';
import { CLIENT_SITE_STATES } from './client-states';
import { time } from './dates';
import { MAIL_STATES } from './mail';
import { limit } from './paging';
import { FREQUENCIES, SERIES_LIMITS } from './series';

export const INVITATION = {
  maxFileBytes: 5 * 1024 * 1024,
  maxRows: 10_000,
  maxSitesPerClient: 100,
  /** Counted from when the mail is handed over. */
  validDays: 30,
  /** The days after that on which an unanswered one is followed by a reminder. */
  reminderDays: [7, 21],
  defaultFrequency: 'weekly',
  defaultMonths: SERIES_LIMITS.maxMonths,
} as const;

export const INVITATION_STATES = ['open', 'signed', 'declined', 'withdrawn', 'expired'] as const;
export type InvitationState = (typeof INVITATION_STATES)[number];

const importTerms = z.strictObject({
  /** Of a workbook. By default the first that lists clients. */
  sheet: z.string().max(100).optional(),
  /** These two are for rows that do not state their own. */
  frequency: z.enum(FREQUENCIES).optional(),
  months: z.coerce.number().int().min(1).max(SERIES_LIMITS.maxMonths).optional(),
});
export type ImportTerms = z.infer<typeof importTerms>;

const importRow = z.object({
  line: z.int(),
  /** `invalid`: mend the file. `skipped`: a good row that calls for no invitation. */
  verdict: z.enum(['ready', 'skipped', 'invalid']),
  /** Null when ready. */
  reason: z
    .enum([
      ...(['website', 'email', 'name', 'frequency', 'months', 'cells', 'too_many_sites'] as const),
      ...(['conflict', 'duplicate', 'authorized', 'invited', 'declined', 'stopped'] as const),
    ])
    .nullable(),
  /** The reason as a sentence, or what is worth knowing about a ready row. */
  message: z.string().nullable(),
  /** These three are as typed where they cannot be used. */
  website: z.string(),
  email: z.string(),
  name: z.string(),
  frequency: z.enum(FREQUENCIES).nullable(),
  months: z.int().nullable(),
  /** The tag of a language on offer. Null if the row names none of those. */
  language: z.string().nullable(),
});
export type ImportRow = z.infer<typeof importRow>;

const importPreview = z.object({
  rows: z.array(importRow),
  /** `clients` is the number of mails. The others count rows: `joining`, the ready ones that are added to an open invitation. */
  counts: z.object({
    ready: z.int(),
    skipped: z.int(),
    invalid: z.int(),
    clients: z.int(),
    joining: z.int(),
    /** Not rows either: the existing clients whose language the list changes. */
    languages: z.int(),
  }),
  /** Sentences on how the file was read, and on anything that would hold the mail up. */
  notes: z.array(z.string()),
  /** Names exactly these invitations. Send it back with the same file and terms. */
  plan: z.string(),
  /** Of a workbook: the sheet that was read, and all that list clients. */
  sheets: z.object({ read: z.string(), choices: z.array(z.string()) }).optional(),
});
export type ImportPreview = z.infer<typeof importPreview>;

export const invitation = z.object({
  id: z.int(),
  state: z.enum(INVITATION_STATES),
  email: z.string(),
  name: z.string(),
  invited_by: z.string(),
  created_at: time,
  /** Null until its mail has been handed over. */
  expires_at: time.nullable(),
  answered_at: time.nullable(),
  /** The latest mail with its link. `accepted` means that the mail server took it. */
  mail: z.object({
    state: z.enum(MAIL_STATES),
    handed_at: time.nullable(),
    fault: z.string().nullable(),
  }),
  sites: z.array(
    z.object({
      target: z.string(),
      frequency: z.enum(FREQUENCIES),
      months: z.int(),
      /** The request that was signed, and so the series. Null if it was not signed for. */
      request_id: z.int().nullable(),
      /** When the client stopped this site, before or after signing. */
      stopped_at: time.nullable(),
      /** What has become of this offer. */
      state: z.enum(CLIENT_SITE_STATES),
    }),
  ),
});
export type Invitation = z.infer<typeof invitation>;

const invitationFilter = z.strictObject({
  state: z.enum(INVITATION_STATES).optional(),
  /** The start of a client's address, or of a site's name. */
  search: z.string().max(300).optional(),
  cursor: z.coerce.number().int().min(1).optional(),
  limit,
});
export type InvitationFilter = z.infer<typeof invitationFilter>;

export const INVITATION_ROUTES = {
  previewImport: {
    method: 'POST',
    path: '/invitations/preview',
    capability: 'manage',
    summary: 'What importing this .xlsx or CSV file of clients would do. Stores and sends nothing',
    upload: true,
    input: importTerms,
    answer: importPreview,
  },
  sendInvitations: {
    method: 'POST',
    path: '/invitations',
    capability: 'manage',
    summary: 'Invite the ready rows of a previewed file, or answer 409 `stale` if they now differ',
    upload: true,
    input: importTerms.extend({ plan: z.string().max(64) }),
    answer: importPreview,
  },
  previewMove: {
    method: 'GET',
    path: '/profile/invitations',
    capability: 'manage',
    summary: 'Who would be invited to move their regular checks to the profile on offer',
    answer: importPreview,
  },
  sendMove: {
    method: 'POST',
    path: '/profile/invitations',
    capability: 'manage',
    summary: 'Invite them, or answer 409 `stale` if they now differ',
    input: z.strictObject({ plan: z.string().max(64) }),
    answer: importPreview,
  },
  listInvitations: {
    method: 'GET',
    path: '/invitations',
    capability: 'view',
    summary: 'A page of invitations, newest first',
    input: invitationFilter,
    answer: z.object({
      items: z.array(invitation),
      next_cursor: z.int().nullable(),
      /** Of those that match the search, in each state. */
      counts: z.record(z.enum(INVITATION_STATES), z.int()),
    }),
  },
  resendInvitation: {
    method: 'POST',
    path: '/invitations/{id}/resend',
    capability: 'manage',
    summary: 'Mail an open or expired invitation again, or a signed one’s link to its sites',
    answer: invitation,
  },
  offerAgain: {
    method: 'POST',
    path: '/invitations/{id}/offer',
    capability: 'manage',
    summary:
      'Invite the client again for a site that they left out when signing, or for all of those',
    input: z.strictObject({ site: z.string().max(300).optional() }),
    answer: importPreview,
  },
  withdrawInvitation: {
    method: 'POST',
    path: '/invitations/{id}/withdraw',
    capability: 'manage',
    summary: 'Take back an open or expired invitation',
    answer: invitation,
  },
} as const;
