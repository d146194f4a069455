import { z } from 'zod';
import { SEVERITIES } from '../../core/assessment';
import { time } from './dates';
import { limit } from './paging';

const site = z.strictObject({ site: z.string().max(2048) });
const finding = z.object({ id: z.string(), title: z.string(), severity: z.enum(SEVERITIES) });

/**
 * `proof`, `waiting` and `scanning` are under way. `read`: it got the site's own page.
 * `unread`: it was made, and did not. `left_out`: no scan was made.
 */
const CHECK_STEPS = ['proof', 'waiting', 'scanning', 'read', 'unread', 'left_out'] as const;

const recheck = z.object({
  site: z.string(),
  /** How many further checks the signature allows just now. */
  left: z.int(),
  /** Why none can be asked for, and what to do instead. */
  refusal: z.object({ code: z.string(), message: z.string() }).nullable(),
  /** The run that is under way, or else the latest if it was a further check of the last day. */
  check: z
    .object({
      request_id: z.int(),
      /** Null for a regular check. */
      asked_by: z.string().nullable(),
      asked_at: time,
      finished_at: time.nullable(),
      step: z.enum(CHECK_STEPS),
      /** Of `unread` and `left_out`. */
      reason: z.string().nullable(),
      /** What this check showed to be repaired. */
      fixed: z.array(finding),
      /** The high and critical findings that are open after it. */
      serious: z.array(finding),
    })
    .nullable(),
});
export type Recheck = z.infer<typeof recheck>;

const urgentSite = z.object({
  site: z.string(),
  /** `trouble`: it is down, replaced or tampered with. `paused`: its proof is gone. */
  need: z.enum(['trouble', 'finding', 'paused']),
  /** The worst that is open. */
  finding: finding.nullable(),
  /** How many other high and critical findings are open. */
  more: z.int(),
  since: time,
  next_step: z.string(),
  /** Its signature allows further checks. Whether one is left today, `showRecheck` says. */
  can_recheck: z.boolean(),
});
export type UrgentSite = z.infer<typeof urgentSite>;

export const ALERT_ROUTES = {
  urgentSites: {
    method: 'GET',
    path: '/urgent-sites',
    capability: 'view',
    summary: 'The sites that need someone now, each with its next step',
    input: z.strictObject({ limit }),
    answer: z.object({
      now: time,
      /** Of all, whatever the limit. A site counts once, under its first need. */
      counts: z.record(urgentSite.shape.need, z.int()),
      /** At most `limit` of each need, the worst first. */
      items: z.array(urgentSite),
      /** Where alerts are mailed. Null if there is nowhere. */
      alerts_to: z.string().nullable(),
      behind: z.int(),
    }),
  },
  showRecheck: {
    method: 'GET',
    path: '/site/recheck',
    capability: 'view',
    summary: 'Whether a site can be checked now, and how its latest further check stands',
    input: site,
    answer: recheck,
  },
  recheckSite: {
    method: 'POST',
    path: '/site/recheck',
    capability: 'review',
    summary: 'Check a site now, within what was signed. A check that is under way serves instead',
    input: site,
    answer: recheck.extend({ started: z.boolean() }),
  },
} as const;
