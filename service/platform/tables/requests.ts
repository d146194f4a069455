import { z } from 'zod';
import { recipientOf } from '../../../core/mailbox';
import type { PhpVerdict } from '../../../core/php-verdict';
import type { ControlMethod } from '../../../plugin/contract/control';
import type { Stage, State } from '../../../plugin/contract/requests';
import { CONTROL_OBSTACLES, MISMATCHES } from '../../../plugin/contract/obstacles';
import { flag, instant, integer, json, text } from './columns';
import { type RowOf, table } from './table';

export const KEPT_AS_EVIDENCE =
  'Six years after the request is closed, or three under legacy terms. A request that was never confirmed goes after 30 days.';
const KEPT_AS_FINDINGS = '366 days after the request is closed.';

export const AS_EVIDENCE = {
  action: 'retain',
  reason:
    'It proves that the check was authorized and what was done, which is needed to establish or defend legal claims.',
} as const;

type Plain = string | number | boolean | null;

/** An imported proof has whatever names and numbers the original gave it, so it is taken as it is. */
export const plainValues = z.custom<Record<string, Plain>>(
  (value) =>
    typeof value === 'object' &&
    value !== null &&
    !Array.isArray(value) &&
    Object.values(value).every((inner) => inner === null || typeof inner !== 'object'),
);

/** `detail` may be a site's own text. */
const storedHint = z.object({
  reason: z.enum([...MISMATCHES, ...CONTROL_OBSTACLES]),
  detail: z.string(),
  host: z.string(),
});
export type StoredHint = z.infer<typeof storedHint>;

export const requests = table(
  'requests',
  {
    id: integer.key,
    /** Random, so that it still tells requests apart where ids have been reused. */
    identity: text,
    /** Names one act of signing, so that repeating it makes no second request. */
    intake_key: text.redacted,
    /** On MySQL this and the next two are enums, so a new value needs a migration. */
    state: text.of<State>(),
    /** Follows from the other columns. It is stored so that the queue's tabs have an index. */
    stage: text.of<Stage>(),
    verdict: text.of<PhpVerdict>().orNull,
    error_code: text.orNull,
    created_at: instant,
    /** When the next timed transition is due. */
    deadline_at: instant.orNull,
    queued_at: instant.orNull,
    finished_at: instant.orNull,
    reported_at: instant.orNull,
    assignee: text.orNull,
    /** A calendar date. */
    reply_by: text.orNull,
    review_version: integer,
    /** A new revision of the sent report is being made. */
    correcting: flag,
    try_number: integer,
    retry_of: integer.orNull,
    retried_as: integer.orNull,
    /** The signed request of the standing authorization that this is a run of. That one names itself. */
    series_id: integer.orNull,
    /** Above 1 for a run that the schedule made, or that staff asked for. */
    run_number: integer,
    /** Staff asked for this run, beside the regular ones. */
    further: flag,
    /** It was signed on the agency's invitation, or renews one that was. Only on the signed request. */
    invited: flag,
    /** Nobody waits for its report, so it stays out of the review queue and the form's daily quotas. */
    routine: flag,
    /** The latest scanned request of the same contact and site when this one was made. It may be gone. */
    previous_id: integer.orNull,
    /** Of a finished regular run. The columns of its pattern are blank here, until `unfoldRows` fills them in. */
    pattern_id: integer.orNull,

    target: text,
    host: text,
    /** The host's www twin, if that was signed for too. */
    twin: text.orNull,
    /** The host without `www.`: twins share one lock and one pace. */
    site: text,
    scope_hash: text,
    profile: text,
    contact_name: text,
    contact_email: text,
    /** The address as it is compared and searched. */
    mailbox: text,
    /** The same for addresses that are certain to reach one person. */
    recipient: text,
    referrer: text.orNull,
    /** What its contact was reading. Once it is confirmed, the client's language goes first. */
    language: text.orNull,

    terms_version: text,
    terms_hash: text,
    summary_hash: text.orNull,
    evidence_hash: text,
    bound_required: flag,
    control_required: flag,
    accepted_at: instant,
    expires_at: instant,
    confirm_by: instant,
    confirmed_at: instant.orNull,
    revoked_at: instant.orNull,
    /** When its contact stopped the checks of its site, even if it was over by then. Not on a scheduled run. */
    stopped_at: instant.orNull,

    /** Separated by spaces, newest first. */
    challenges: text.orNull,
    control_state: text.of<'none' | 'pending' | 'requested' | 'checking'>(),
    control_method: text.of<ControlMethod | 'manual_review'>().orNull,
    control_host: text.orNull,
    /** The name that the last look in the DNS asked for. */
    control_record: text.orNull,
    /** What a look at one of the record's two names met, until the other has had its look. */
    control_first_miss: json(storedHint).orNull,
    /** The check is one that we make unasked. It spends no attempt. */
    control_automatic: flag,
    challenged_at: instant.orNull,
    /** When we next look for the DNS record unasked. */
    look_at: instant.orNull,
    /** The look that staff have asked for, until it is over. It spends no attempt. */
    staff_look: text.of<ControlMethod>().orNull,
    remind_at: instant.orNull,
    /** Separated by spaces. */
    proven_hosts: text.orNull,
    control_attempts: integer,
    control_last_at: instant.orNull,
    control_lease_hash: text.orNull.redacted,
    control_lease_until: instant.orNull,
    control_admitted: flag,
    control_result_hash: text.orNull.redacted,
    /** Why the last check failed. */
    control_hint: json(storedHint).orNull,
    control_verified_at: instant.orNull,
    /** What proved control. */
    control_evidence: json(plainValues).orNull,
    /** Its challenges no longer serve a later request. */
    proof_voided_at: instant.orNull,

    /** A queued request waits until then for its host's daily quota. */
    not_before: instant,
    /** Set at the first claim, so that a lapsed lease does not count twice. */
    quota_spent: flag,
    lease_hash: text.orNull.redacted,
    lease_until: instant.orNull,
    /** When, under the present lease, the name servers were found to be those of its review. */
    servers_compared_at: instant.orNull,
    started_at: instant.orNull,
    http_admitted: integer,
    last_admit_at: instant.orNull,
    receipt_hash: text.orNull.redacted,

    /** Stamped by retention, and only while the clocks can be trusted. */
    closed_at: instant.orNull,
    /** It only ever grows. */
    retain_until: instant.orNull,
    findings_cleared_at: instant.orNull,
    /** When erasure was asked for. */
    erased_at: instant.orNull,
    /** The erasure waits for a hold to end. */
    erasure_pending: flag,
    imported_at: instant.orNull,
    /** It was under way in a restored backup, and gets no traffic until `reconcile` resumes it. */
    restored_at: instant.orNull,
    /** When retention next looks at it: 0 for its next run, null while the request is open. */
    retention_at: instant.orNull,
  },
  {
    title: 'Requests',
    kind: 'contact',
    holds:
      'Your name and email address, the website, when you signed and confirmed, and how control of the website was proven.',
    kept: KEPT_AS_EVIDENCE,
    subject: { column: 'mailbox', indexed: (mailbox) => ({ recipient: recipientOf(mailbox) }) },
    retention: 'own',
    erasure: {
      ...AS_EVIDENCE,
      set: { referrer: null, control_hint: null, control_first_miss: null },
    },
    // The verdict is a finding, which only a reviewed report may tell. The others are staff's own notes.
    customer: {
      without: [
        'verdict',
        'assignee',
        'control_evidence',
        'correcting',
        'review_version',
        'erasure_pending',
        'retention_at',
        'pattern_id',
      ],
    },
  },
);
export type RequestRow = RowOf<typeof requests>;

/** For a table whose `request_id` is a foreign key that deletes its rows with the request. */
export const OF_REQUEST = {
  subject: { parent: requests, column: 'request_id' },
  retention: 'with_parent',
} as const;

/** For a table that holds what a check found, or anything that was made from it. */
export const AS_FINDINGS = {
  kind: 'findings',
  kept: KEPT_AS_FINDINGS,
  subject: OF_REQUEST.subject,
  retention: 'with_findings',
  erasure: { action: 'erase' },
} as const;

export type EventKind =
  | 'accepted'
  | 'confirmed'
  | 'control_requested'
  | 'look_asked'
  | 'control_claimed'
  | 'control_admitted'
  | 'control_missed'
  | 'control_verified'
  | 'authority_reviewed'
  | 'name_servers_compared'
  | 'name_servers_unknown'
  | 'review_suspended'
  | 'blocked'
  | 'challenge_renewed'
  | 'claimed'
  | 'requeued'
  | 'started'
  | 'http_admitted'
  | 'lookup_admitted'
  | 'finished'
  | 'stopped'
  | 'revoked'
  | 'cancelled'
  | 'expired'
  | 'retried'
  | 'run_scheduled'
  | 'run_skipped'
  | 'further_check_asked'
  | 'further_check_lost'
  | 'series_ended'
  | 'proof_voided'
  | 'link_resent'
  | 'hold_placed'
  | 'hold_released'
  | 'assigned'
  | 'review_saved'
  | 'correction_started'
  | 'correction_cancelled'
  | 'finding_closed'
  | 'finding_reopened'
  | 'site_accepted'
  | `${'finding' | 'file'}_${'created' | 'updated' | 'deleted'}`
  | 'reviewed'
  | 'mail_accepted'
  | 'findings_cleared'
  | 'erasure_asked'
  | 'imported'
  | 'restored'
  | 'resumed'
  | 'report_delivered';

/** Events outlive findings and contact data, so they hold neither. */
export type EventDetail = Record<string, Plain>;

export const events = table(
  'events',
  {
    id: integer.key,
    request_id: integer,
    kind: text.of<EventKind>(),
    at: instant,
    detail: json(plainValues),
  },
  {
    title: 'History',
    kind: 'evidence',
    holds:
      'When each step happened, each request that was sent to the website, and which member of staff acted.',
    kept: KEPT_AS_EVIDENCE,
    ...OF_REQUEST,
    erasure: AS_EVIDENCE,
    customer: {
      without: ['id', 'detail'],
      where: (query) => query.whereNot('kind', 'like', 'hold%'),
    },
  },
);

export const dailyCounts = table(
  'daily_counts',
  {
    day: integer.key,
    shard: integer.key,
    signed: integer,
    confirmed: integer,
    proven: integer,
    scanned: integer,
    reported: integer,
  },
  {
    kind: 'not_personal',
    holds: 'How many requests reached each step on each day.',
  },
);
