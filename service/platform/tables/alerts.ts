import type { Severity } from '../../../core/assessment';
import { storedFinding } from '../../../plugin/contract/finding';
import { flag, instant, integer, json, text } from './columns';
import { AS_FINDINGS } from './requests';
import { type RowOf, table } from './table';

export const SITE_ALERTS = ['raised', 'over'] as const;
export const LEAD_ALERTS = ['lead', 'lead_stuck'] as const;
export type AlertKind = (typeof SITE_ALERTS)[number] | (typeof LEAD_ALERTS)[number];

/** One thing that staff are to hear at once. It waits, joins a batch, and is then mailed. */
export const alerts = table(
  'alerts',
  {
    id: integer.key,
    /** The check that last saw the finding, or the lead's request. */
    request_id: integer,
    kind: text.of<AlertKind>(),
    /** What it is about, as a keyed hash. For a finding it is the key of its mark. */
    key: text,
    /** Of the finding: the same on every site that has it. */
    identity: text.orNull,
    severity: text.of<Severity>().orNull,
    found: json(storedFinding).orNull,
    /** The finding keeps coming back, so its end is told only once it has lasted. */
    recurs: flag,
    created_at: instant,
    due_at: instant,
    /** Names the message, and is its webhook's event id. */
    batch: text.orNull,
    batched_at: instant.orNull,
    /** The mail that carries it, from when that is written. */
    mail_id: integer.orNull,
  },
  {
    title: 'Alerts for our staff',
    holds: 'What our staff were told at once about your request, or about a serious finding.',
    ...AS_FINDINGS,
    kept: 'Until a week after they were told, and 30 days at most.',
    erasure: { action: 'erase', evenIfHeld: true },
  },
);
export type AlertRow = RowOf<typeof alerts>;

/** The last word on a finding. It outlasts a rebuild of the site's entry, and a restore. */
export const alertMarks = table(
  'alert_marks',
  {
    /** `site_key`, and then a keyed hash of the finding. */
    key: text.key,
    state: text.of<'critical' | 'high' | 'over'>(),
    recurs: flag,
    site_key: text,
    at: instant,
  },
  {
    kind: 'not_personal',
    holds: 'Keyed hashes that keep an alert from being raised twice. They name no website.',
  },
);
export type AlertMark = RowOf<typeof alertMarks>;
