import { z } from 'zod';
import type { Severity } from '../../../core/assessment';
import { decision, type FindingText } from '../../../plugin/contract/review';
import { flag, instant, integer, json, text } from './columns';
import { AS_FINDINGS } from './requests';
import { type RowOf, table } from './table';
import { madeInDraft } from './drafts';

export const reviews = table(
  'reviews',
  {
    request_id: integer.key,
    summary: text,
    decisions: json(z.record(z.string(), decision.strip())),
    saved_by: text,
    saved_at: instant,
  },
  {
    title: 'Reviews',
    holds: 'The reviewer’s summary, and what they decided about each finding.',
    ...AS_FINDINGS,
  },
);

const FINDING_TEXT = {
  title: text,
  severity: text.of<Severity>(),
  fixer: text.of<FindingText['fixer']>(),
  evidence: text,
  why: text,
  fix: text,
};

export const manualFindings = table(
  'manual_findings',
  {
    id: integer.key,
    /** Null until the form that made it is saved. */
    request_id: integer.orNull,
    position: integer,
    ...FINDING_TEXT,
    /** A calendar date. */
    fix_by: text.orNull,
  },
  { title: 'The reviewer’s findings', holds: 'Findings that the reviewer added.', ...AS_FINDINGS },
  {
    title: 'Unsaved findings',
    holds: 'Findings that were added in such a form.',
    ...madeInDraft('finding'),
  },
);
export type ManualFindingRow = RowOf<typeof manualFindings>;

export const dismissals = table(
  'dismissals',
  {
    id: integer.key,
    /** The request with whose findings it is kept and deleted. */
    request_id: integer,
    made_in: integer,
    finding_key: text,
    /** A hash. Without one, only `finding_key` can match. */
    gist: text.orNull,
    /** The finding is not dismissed. */
    undone: flag,
    /** What a reviewer rated it instead. */
    severity: text.of<Severity>().orNull,
    /** Shared by the findings that were dismissed together, on many sites. */
    batch: text.orNull,
    reason: text,
    decided_by: text,
    decided_at: instant,
  },
  {
    title: 'Dismissed findings',
    holds:
      'Which findings a reviewer left out of your reports, rated anew or closed, and which changes of the website they accepted: who did, when and why.',
    ...AS_FINDINGS,
    kept: 'As long as the findings of your latest request for the website.',
  },
);
export type Dismissal = RowOf<typeof dismissals>;

export const templates = table(
  'finding_templates',
  { id: integer.key, ...FINDING_TEXT },
  {
    kind: 'not_personal',
    holds: 'General texts that reviewers start a finding from.',
  },
);
export type Template = RowOf<typeof templates>;
