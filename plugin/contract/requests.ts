import { z } from 'zod';
import { SEVERITIES } from '../../core/assessment';
import { PHP_VERDICTS } from '../../core/php-verdict';
import { calendarDate, time } from './dates';
import { headerResult } from './header-result';
import { hold } from './holds';
import { scanObstacle } from './obstacles';
import { retention } from './retention';
import { storedFile } from './review';
import { wordedSiteResult } from './site-result';
import { seriesView } from './series';
import { attribution, references } from './references';

export const STATES = [
  'awaiting_confirmation',
  'awaiting_control',
  'blocked',
  'queued',
  'leased',
  'running',
  'completed',
  'failed',
  'failed_unknown',
  'expired',
  'cancelled',
] as const;
export type State = (typeof STATES)[number];

/** Where a request stands as people see it: the tabs of the queue. */
export const STAGES = [
  'confirming',
  'proof',
  'scanning',
  'review',
  'reported',
  'routine',
  'ended',
] as const;
export type Stage = (typeof STAGES)[number];

/** Named as the admin routes are. `resendReport` is `sendReport` with `again`. */
export const ACTIONS = [
  'authorizeRequest',
  'resendLink',
  'revokeRequest',
  'previewReport',
  'saveReview',
  'correctReport',
  'assignReview',
  'sendReport',
  'resendReport',
  'recordDelivery',
  'placeHold',
  'releaseHold',
] as const;
export type Action = (typeof ACTIONS)[number];

const facts = z.record(z.string(), z.union([z.string(), z.number(), z.boolean(), z.null()]));

export const requestSummary = z.object({
  id: z.int(),
  state: z.enum(STATES),
  stage: z.enum(STAGES),
  verdict: z.enum(PHP_VERDICTS).nullable(),
  error_code: z.string().nullable(),
  target: z.string(),
  contact_name: z.string(),
  contact_email: z.string(),
  created_at: time,
  assignee: z.string().nullable(),
  /** The reply date that the customer was promised. */
  reply_by: calendarDate.nullable(),
  /** 0 until someone has saved a review. */
  review_version: z.int(),
});

/** A request in a list. */
export const queueItem = requestSummary.extend({
  /** Under today's advisories, and as its reviewer left it. A trouble goes before any other. */
  worst_finding: z
    .object({ id: z.string(), severity: z.enum(SEVERITIES), title: z.string() })
    .nullable(),
  /** Whether a full check read the site's own page: only then is no finding "none found". Null without a scan. */
  assessed: z.boolean().nullable(),
});
export type QueueItem = z.infer<typeof queueItem>;

export const requestDetail = requestSummary.extend({
  /** What its state allows now, whoever is asking. */
  actions: z.array(z.enum(ACTIONS)),
  /** The latest one. */
  hold: hold.nullable(),
  retention,
  profile: z.string(),
  /** The hosts that were signed for. */
  hosts: z.array(z.string()),
  /** Another try is a request of its own, under the same signature and proof. */
  retry_of: z.int().nullable(),
  retried_as: z.int().nullable(),
  /** The standing authorization that it is a run of. */
  series: seriesView.nullable(),
  run_number: z.int(),
  /** The newest few of that series, newest first. */
  recent_runs: z.array(
    requestSummary.pick({ id: true, state: true, stage: true, error_code: true, created_at: true }),
  ),
  /** The scan before it, for the same contact and site. */
  previous_id: z.int().nullable(),
  expires_at: time,
  confirmed_at: time.nullable(),
  revoked_at: time.nullable(),
  started_at: time.nullable(),
  finished_at: time.nullable(),
  http_admitted: z.int(),
  /** Of its contact's mail and reports, as a tag. */
  language: z.string(),
  acceptance: z.object({
    /** Of the terms that were shown. Null where that was not recorded. */
    language: z.string().nullable(),
    accepted_at: time,
    terms_version: z.string(),
    terms_sha256: z.string(),
    summary_sha256: z.string().nullable(),
    summary: z.string().nullable(),
    signature: z.string().nullable(),
    statement: z.string().nullable(),
    referrer: z.string().nullable(),
  }),
  control: z.object({
    required: z.boolean(),
    state: z.string(),
    method: z.string().nullable(),
    attempts: z.int(),
    proven_hosts: z.array(z.string()),
    /** `message` is what the customer was told. */
    last_miss: z.object({ reason: z.string(), detail: z.string(), message: z.string() }).nullable(),
    verified_at: time.nullable(),
    evidence: facts.nullable(),
    /** Of an authority review, such as the owner's letter. */
    files: z.array(storedFile),
  }),
  result: z.union([headerResult, wordedSiteResult]).nullable(),
  /** Worst first, with today's advisories applied. Empty under r2-header-v1. */
  findings: z.array(
    z.object({
      id: z.string(),
      severity: z.enum(SEVERITIES),
      title: z.string(),
      evidence: z.string(),
      references,
    }),
  ),
  attribution,
  /** What the customer is told about a scan that got no ordinary homepage. */
  trouble: z.string().nullable(),
  obstacle: scanObstacle.nullable(),
  report: z
    .object({
      revision: z.int(),
      reviewer: z.string(),
      reviewed_at: time,
      notes: z.string().nullable(),
      delivered_at: time.nullable(),
    })
    .nullable(),
  mail: z.array(
    z.object({
      kind: z.string(),
      state: z.string(),
      attempts: z.int(),
      handed_at: time.nullable(),
      fault: z.string().nullable(),
    }),
  ),
  events: z.array(z.object({ kind: z.string(), at: time, detail: facts })),
});

export type RequestSummary = z.infer<typeof requestSummary>;
export type RequestDetail = z.infer<typeof requestDetail>;
