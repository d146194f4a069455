import { z } from 'zod';
import { calendarDate, time } from './dates';

export const FREQUENCIES = ['daily', 'weekly', 'monthly'] as const;
export type Frequency = (typeof FREQUENCIES)[number];

export const DAYS_BETWEEN_RUNS: Record<Frequency, number> = { daily: 1, weekly: 7, monthly: 30 };

export const SERIES_LIMITS = { maxMonths: 12, minGapHours: 20, reminderDays: 14 } as const;

/** What a standing authorization adds to a Target Summary. `endsOn` is its last day, in UTC. */
export interface SignedTerm {
  frequency: Frequency;
  endsOn: string;
}

/** `pending` lasts until control is first proven. `paused` means that the proof is gone. */
export const SERIES_STATES = ['pending', 'active', 'paused', 'ended'] as const;
export type SeriesState = (typeof SERIES_STATES)[number];

export const END_REASONS = [
  'expired',
  'renewed',
  'never_started',
  'customer_stopped',
  'operator_revoked',
  'authorization_changed',
] as const;
export type EndReason = (typeof END_REASONS)[number];

/** Why an authority review no longer stands in for a proof, though its time was not up. */
export const SUSPENSIONS = ['name_servers_changed', 'domain_gone', 'site_changed'] as const;
export type Suspension = (typeof SUSPENSIONS)[number];

export const seriesView = z.object({
  /** Also the id of the request that was signed. */
  id: z.int(),
  state: z.enum(SERIES_STATES),
  frequency: z.enum(FREQUENCIES),
  ends_on: calendarDate,
  ended_at: time.nullable(),
  end_reason: z.enum(END_REASONS).nullable(),
  renewed_as: z.int().nullable(),
  runs: z.int(),
  latest_id: z.int(),
  last_scan_id: z.int().nullable(),
  next_run_at: time.nullable(),
  proof_method: z.string().nullable(),
  proof_seen_at: time.nullable(),
  review_until: time.nullable(),
  proof_lost_at: time.nullable(),
  /** Those that the review depends on. */
  name_servers: z.array(z.string()),
  suspension: z.enum(SUSPENSIONS).nullable(),
  /** Those that were found in their place. */
  changed_name_servers: z.array(z.string()),
});
export type SeriesView = z.infer<typeof seriesView>;
