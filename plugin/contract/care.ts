import { z } from 'zod';
import { ok } from './admin/fields';
import { time } from './dates';
import { MAIL_STATES } from './mail';
import { paging } from './paging';

export const CARE_LIMITS = {
  noteLength: 1000,
  /** That one signer may have named at a time. */
  recipients: 5,
} as const;

/** In the order of the month's list: those that need a person come first. */
export const CARE_STATUSES = ['held', 'review', 'ready', 'released', 'skipped'] as const;
export type CareStatus = (typeof CARE_STATUSES)[number];

export const careMonthName = z.string().regex(/^20\d\d-(0[1-9]|1[0-2])$/, 'expected YYYY-MM');

/** Why a draft waits for a decision of its own. `site` is null if it is about the whole report. */
export const careHold = z.object({
  site: z.string().nullable(),
  reason: z.string(),
  text: z.string(),
});
export type CareHold = z.infer<typeof careHold>;

/** What a list tells of a report without opening it. */
export const careGlance = z.object({
  name: z.string(),
  language: z.string(),
  sites: z.array(z.string()),
  checks: z.int(),
  read: z.int(),
  updates: z.int(),
  closed: z.int(),
  open: z.int(),
});
export type CareGlance = z.infer<typeof careGlance>;

/** The latest mail of a report to one person. */
const careCopy = z.object({
  mail_id: z.int(),
  to: z.string(),
  is_signer: z.boolean(),
  state: z.enum(MAIL_STATES),
  fault: z.string().nullable(),
});
export type CareCopy = z.infer<typeof careCopy>;

const careReport = careGlance.extend({
  id: z.int(),
  month: careMonthName,
  mailbox: z.string(),
  /** `review` if its terms ask that a person opens it. */
  status: z.enum(CARE_STATUSES),
  /** The month's revision at which it last changed. */
  revision: z.int(),
  holds: z.array(careHold),
  note: z.string().nullable(),
  released_by: z.string().nullable(),
  released_at: time.nullable(),
  copies: z.array(careCopy),
});
export type CareReport = z.infer<typeof careReport>;

/** Stands for the drafts as an answer showed them. Nothing that has changed since is released with it. */
const shown = z.string().max(100);

export const CARE_FILTERS = [...CARE_STATUSES, 'failed'] as const;

const careMonth = z.object({
  month: careMonthName,
  /** Its drafts are still being made. */
  is_drafting: z.boolean(),
  note: z.string().nullable(),
  shown,
  revision: z.int(),
  /** `failed` counts the released reports of which a mail has failed or is in doubt. */
  counts: z.record(z.enum(CARE_FILTERS), z.int()),
  items: z.array(careReport),
  next_cursor: z.string().nullable(),
});
export type CareMonth = z.infer<typeof careMonth>;

const careRelease = z.object({
  released: z.array(z.int()),
  /** Drafts that are not what was shown, or that were not shown at all. They stay. */
  changed: z.array(z.int()),
  /** The time for one call ran out. Call again with this as `after`. */
  next: z.string().nullable(),
});
export type CareRelease = z.infer<typeof careRelease>;

/** An empty one takes the note away. `was` is the note that was shown. */
const note = { note: z.string().max(100_000), was: z.string().max(100_000).optional() };

export const CARE_ROUTES = {
  showCareMonth: {
    method: 'GET',
    path: '/care',
    capability: 'view',
    summary: 'A month’s care reports, by default the latest month’s',
    input: z.strictObject({
      month: careMonthName.optional(),
      show: z.enum(CARE_FILTERS).optional(),
      search: z.string().max(300).optional(),
      ...paging,
    }),
    answer: z.object({
      /** Newest first. */
      months: z.array(careMonthName),
      /** The last month that is over, if its drafts have not been made. */
      undrafted: careMonthName.nullable(),
      /** Null if `care_day` is off. */
      next_at: time.nullable(),
      current: careMonth.nullable(),
    }),
  },
  listClientCareReports: {
    method: 'GET',
    path: '/care/of-client',
    capability: 'view',
    summary: 'One client’s care reports, newest first, and the recipients whom they have named',
    input: z.strictObject({ mailbox: z.string().max(254) }),
    answer: z.object({
      items: z.array(careReport),
      recipients: z.array(z.object({ email: z.string(), is_confirmed: z.boolean() })),
    }),
  },
  draftCareMonth: {
    method: 'POST',
    path: '/care/draft',
    capability: 'review',
    summary: 'Make the drafts of a month that is over, without waiting for their day',
    input: z.strictObject({ month: careMonthName }),
    answer: ok,
  },
  refreshCareMonth: {
    method: 'POST',
    path: '/care/refresh',
    capability: 'view',
    summary: 'Bring a month’s drafts up to date, for as many as two seconds allow',
    input: z.strictObject({ month: careMonthName.optional() }),
    answer: ok,
  },
  noteCareMonth: {
    method: 'POST',
    path: '/care/note',
    capability: 'review',
    summary: 'Set the note in all of a month’s drafts',
    input: z.strictObject({ month: careMonthName, ...note }),
    answer: ok,
  },
  releaseCareMonth: {
    method: 'POST',
    path: '/care/release',
    capability: 'review',
    summary: 'Release the drafts that were shown as ready, and have not changed since',
    input: z.strictObject({ month: careMonthName, shown, after: z.string().max(254).optional() }),
    answer: careRelease,
  },
  resendCareMonth: {
    method: 'POST',
    path: '/care/resend',
    capability: 'review',
    summary: 'Mail again the copies that certainly never left, as many as five seconds allow',
    input: z.strictObject({ month: careMonthName }),
    answer: z.object({ count: z.int() }),
  },
  openCareReport: {
    method: 'POST',
    path: '/care/{id}/open',
    capability: 'view',
    summary: 'A care report as its client gets it. This is the look that older terms ask for',
    input: z.strictObject({}),
    answer: z.object({ report: careReport, shown, html: z.string() }),
  },
  careReportPdf: {
    method: 'GET',
    path: '/care/{id}/report.pdf',
    capability: 'view',
    summary: 'A care report as a PDF',
    answer: 'application/pdf',
  },
  noteCareReport: {
    method: 'POST',
    path: '/care/{id}/note',
    capability: 'review',
    summary: 'Set the note for one client',
    input: z.strictObject(note),
    answer: ok,
  },
  releaseCareReport: {
    method: 'POST',
    path: '/care/{id}/release',
    capability: 'review',
    summary: 'Release one draft as it was shown, even if it is held back',
    input: z.strictObject({ shown }),
    answer: ok,
  },
  skipCareReport: {
    method: 'POST',
    path: '/care/{id}/skip',
    capability: 'review',
    summary: 'Leave a draft unsent, or take it up again',
    input: z.strictObject({ skip: z.boolean() }),
    answer: ok,
  },
  resendCareReport: {
    method: 'POST',
    path: '/care/{id}/resend',
    capability: 'review',
    summary: 'Mail a released report again to the person whom that mail was for',
    input: z.strictObject({ mail_id: z.int() }),
    answer: ok,
  },
} as const;
