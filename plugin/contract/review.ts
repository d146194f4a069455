import { z } from 'zod';
import { SEVERITIES } from '../../core/assessment';
import { calendarDate, instant } from './dates';
import { attribution, references } from './references';

export const REVIEW_LIMITS = {
  summary: 12_000,
  title: 200,
  text: 4000,
  reason: 500,
  findings: 100,
  /** In one report. Each is embedded in it. */
  images: 20,
  filesPerForm: 40,
  templates: 500,
  draftBytes: 512 * 1024,
} as const;

export const FIXERS = ['you', 'host', 'developer'] as const;

const severity = z.enum(SEVERITIES);
const text = z.string().max(REVIEW_LIMITS.text);

export const storedFile = z.object({
  id: z.int(),
  name: z.string(),
  type: z.string(),
  size: z.int(),
  /** Images have a thumbnail. */
  image: z.boolean(),
});
export type StoredFile = z.infer<typeof storedFile>;

/** What a template holds too. A title may be empty while the form is open, but not when it is saved. */
export const findingText = z.strictObject({
  title: z.string().max(REVIEW_LIMITS.title),
  severity,
  evidence: text,
  why: text,
  fix: text,
  fixer: z.enum(FIXERS),
});
export type FindingText = z.infer<typeof findingText>;

export const findingFields = findingText.extend({ fix_by: calendarDate.nullable() });
export type FindingFields = z.infer<typeof findingFields>;

export const manualFinding = findingFields.extend({ id: z.int(), images: z.array(storedFile) });
export type ManualFinding = z.infer<typeof manualFinding>;

/** Re-rating needs a `severity`; re-rating and dismissing need a `reason`. The customer sees neither reason. */
export const decision = z.strictObject({
  action: z.enum(['confirm', 'rerate', 'dismiss']),
  severity: severity.optional(),
  reason: z.string().max(REVIEW_LIMITS.reason).optional(),
  fix_by: calendarDate.nullable().optional(),
});
export type Decision = z.infer<typeof decision>;

/** The review form's own fields. Its findings and their images are in the draft. */
export const reviewValues = z.strictObject({
  summary: z.string().max(REVIEW_LIMITS.summary),
  /** By an automated finding's `key`. One without a decision goes into the report as it is, unless it was dismissed earlier. */
  decisions: z.record(z.string().max(64), decision),
  /** Ids of manual findings. Any that are left out follow. */
  order: z.array(z.int()).max(REVIEW_LIMITS.findings),
});
export type ReviewValues = z.infer<typeof reviewValues>;

/** Against the customer's last report. */
const mark = z.enum(['new', 'still_present']);

/** It stands until the evidence changes, or a review confirms or re-rates the finding. */
const dismissedEarlier = z.object({
  request_id: z.int(),
  by: z.string(),
  at: instant,
  reason: z.string(),
});
export type DismissedEarlier = z.infer<typeof dismissedEarlier>;

const earlierFinding = z.object({ title: z.string(), severity });

/** To stop listing one, decide `dismiss` on its `key`, or in a file set `dismissed`. */
const closable = earlierFinding.extend({ key: z.string(), dismissed: z.boolean() });

const changes = z.object({
  /** When the check of the customer's last report was made. */
  since: instant,
  fixed: z.array(earlierFinding),
  withdrawn: z.array(earlierFinding).default([]),
  no_longer_seen: z.array(closable).default([]),
  not_assessed: z.array(closable),
});

export const review = z.object({
  /** Send it back when saving: if someone else saved meanwhile, the answer is 409 `stale`. */
  version: z.int(),
  saved_by: z.string().nullable(),
  saved_at: instant.nullable(),
  /** The report was sent. Only a correction opens the review again. */
  frozen: z.boolean(),
  /** The tag of the report's language, which is the client's. The findings here are in the reviewer's. */
  language: z.string(),
  summary: z.string(),
  automated: z.array(
    z.object({
      /** Changes with the evidence, so a decision never carries over to something new. */
      key: z.string(),
      id: z.string(),
      subject: z.string().nullable(),
      severity,
      title: z.string(),
      evidence: z.string(),
      references,
      why: z.string(),
      mark: mark.nullable(),
      /** The one in force, which may be an earlier check's dismissal or rating. */
      decision: decision.nullable(),
      dismissed_earlier: dismissedEarlier.nullable(),
      /** A higher rating lasts while the finding does, and a lower one until its evidence changes. */
      rated_earlier: dismissedEarlier.extend({ severity }).nullable(),
      /** That `severity` is the policy's, and why. */
      policy: z.string().nullable(),
    }),
  ),
  attribution,
  /** Null if there is no earlier report to compare with. */
  changes: changes.nullable(),
  findings: z.array(manualFinding),
  /** What has been sent, oldest first. */
  revisions: z.array(z.object({ revision: z.int(), reviewer: z.string(), released_at: instant })),
});
export type Review = z.infer<typeof review>;

export const FORMS = ['review', 'authority', 'hold', 'logo'] as const;
export type Form = (typeof FORMS)[number];

export const draftKey = z.string().regex(/^[0-9a-f]{64}$/);

/** One admin's unsaved form, as it would be if they saved it now. Nobody else can see it. */
export const draft = z.object({
  key: draftKey,
  /** Whatever the screen last stored with `storeDraft`, or null. The service merges it, and does not check it. */
  values: z.looseObject({}).nullable(),
  /** Whether it holds anything that is not saved. */
  dirty: z.boolean(),
  /** Of the forms `authority`, `hold` and `logo`. */
  files: z.array(storedFile),
  /** Of the form `review`. */
  findings: z.array(manualFinding),
  accepts: z.object({ extensions: z.array(z.string()), max_bytes: z.int() }),
});
export type Draft = z.infer<typeof draft>;

export const template = findingText.extend({ id: z.int() });

/** What `ct-scan review ID FILE` reads. It replaces the saved review. */
export const reviewFile = z.strictObject({
  version: z.int().optional(),
  /** Stands for the automated findings as they were printed. If they have changed, nothing is sent. */
  listed: z.string().optional(),
  /** Only its `dismissed` is read. The rest is for the reader, like `mark` and `dismissed_earlier`. */
  changes: changes.optional(),
  summary: reviewValues.shape.summary.default(''),
  decisions: z
    .array(
      decision.extend({
        key: z.string().optional(),
        id: z.string().optional(),
        subject: z.string().nullish(),
        mark: mark.optional(),
        dismissed_earlier: dismissedEarlier.optional(),
      }),
    )
    .default([]),
  findings: z
    .array(
      z.strictObject({
        ...findingFields.shape,
        id: z.int().optional(),
        evidence: text.default(''),
        why: text.default(''),
        fix: text.default(''),
        fixer: findingText.shape.fixer.default('developer'),
        fix_by: calendarDate.nullable().default(null),
        /** A path, from the file's own folder, or the id of an image that the finding already has. */
        images: z.array(z.union([z.string(), z.int()])).default([]),
      }),
    )
    .max(REVIEW_LIMITS.findings)
    .default([]),
});
export type ReviewFile = z.infer<typeof reviewFile>;
