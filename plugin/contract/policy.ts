import { z } from 'zod';
import { SECTIONS, SEVERITIES } from '../../core/assessment';
import { RATINGS } from '../../core/policy';
import { time } from './dates';
import { attribution, references } from './references';
import { REVIEW_LIMITS } from './review';
import { behind, siteFilter } from './sites';

export const POLICY_LIMITS = {
  reason: 300,
  /** How many findings one page shows, and so one call dismisses. */
  findings: 200,
} as const;

/** `own`: as the check itself rates what it finds. `shipped`: as ct-scan comes. */
const POLICY_CHOICES = [...RATINGS, 'own', 'shipped'] as const;

const severity = z.enum(SEVERITIES);

const change = z.object({
  check: z.string(),
  rating: z.enum(POLICY_CHOICES),
  reason: z.string(),
  by: z.string(),
  at: time,
});

const entry = z.object({
  id: z.string(),
  name: z.string(),
  section: z.enum(SECTIONS),
  /** It says that a site is broken, was tampered with or was not read, and cannot be changed. */
  locked: z.boolean(),
  /** Null where the check's own severity counts. */
  rating: z.enum(RATINGS).nullable(),
  /** What the check rates worse than this is left as it is. */
  up_to: severity.nullable(),
  /** Reports quote it. */
  reason: z.string().nullable(),
  /** The rating that ct-scan comes with. */
  shipped: z.enum(RATINGS).nullable(),
  /** Null while it is as shipped. */
  changed: change.pick({ by: true, at: true }).nullable(),
});
export type PolicyEntry = z.infer<typeof entry>;

const policy = z.object({
  revision: z.int(),
  checks: z.array(entry),
  /** The latest 100, newest first. */
  history: z.array(change),
});

const siteFinding = z.object({
  site: z.string(),
  id: z.string(),
  title: z.string(),
  severity,
  evidence: z.string(),
  references,
  seen_at: time,
  /** Stands for this finding with this evidence. */
  shown: z.string(),
});
export type FindingOnSite = z.infer<typeof siteFinding>;

const batch = z.object({
  batch: z.string(),
  finding: z.string(),
  title: z.string(),
  sites: z.int(),
  reason: z.string(),
  by: z.string(),
  at: time,
});
export type Batch = z.infer<typeof batch>;

const finding = z.string().min(1).max(100);

export const POLICY_ROUTES = {
  showPolicy: {
    method: 'GET',
    path: '/policy',
    capability: 'view',
    summary: 'Every check with what the agency’s policy makes of it, and who changed that',
    answer: policy,
  },
  changePolicy: {
    method: 'POST',
    path: '/policy',
    capability: 'manage',
    summary: 'Turn checks off or rate them anew, for every site',
    input: z.strictObject({
      checks: z.array(finding).min(1).max(200),
      rating: z.enum(POLICY_CHOICES),
      /** Needed for `off` and for a severity. Reports quote it. */
      reason: z.string().optional(),
      /** As you saw it. If one of these checks has been changed since, the answer is 409 `stale`. */
      revision: z.int().optional(),
    }),
    answer: policy,
  },
  countFindings: {
    method: 'GET',
    path: '/finding-counts',
    capability: 'view',
    summary: 'On how many sites each finding is open, and what was dismissed on many at once',
    answer: z.object({
      /** `severity` is the worst that it has on any site. */
      open: z.array(z.object({ id: z.string(), title: z.string(), severity, sites: z.int() })),
      /** The latest 50, newest first. */
      dismissed: z.array(batch),
      behind,
    }),
  },
  listFindings: {
    method: 'GET',
    path: '/findings',
    capability: 'view',
    summary: 'One open finding on all the sites that match: the first 200, by site',
    input: siteFilter.omit({ sort: true, order: true }).extend({ finding }),
    answer: z.object({
      title: z.string(),
      /** False for what says that a site is down, replaced or unread. */
      dismissable: z.boolean(),
      items: z.array(siteFinding),
      count: z.int(),
      attribution,
      behind,
    }),
  },
  dismissFindings: {
    method: 'POST',
    path: '/dismissals',
    capability: 'review',
    summary: 'Dismiss one finding on many sites, wherever it is still as it was shown',
    input: z.strictObject({
      finding,
      items: z
        .array(z.strictObject({ site: z.string().max(253), shown: z.string().max(64) }))
        .min(1)
        .max(POLICY_LIMITS.findings),
      reason: z.string().max(REVIEW_LIMITS.reason),
    }),
    answer: z.object({
      /** Null if nothing was dismissed. */
      batch: z.string().nullable(),
      dismissed: z.int(),
      /** The sites where it has changed, ended or been dismissed since it was shown. */
      skipped: z.array(z.string()),
    }),
  },
  undoDismissals: {
    method: 'POST',
    path: '/dismissals/undo',
    capability: 'review',
    summary: 'Undo what was dismissed on many sites at once',
    input: z.strictObject({ batch: z.string().max(64) }),
    answer: z.object({ sites: z.int() }),
  },
} as const;
