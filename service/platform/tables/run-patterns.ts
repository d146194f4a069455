import { z } from 'zod';
import { integer, json, text } from './columns';
import {
  AS_EVIDENCE,
  type EventKind,
  KEPT_AS_EVIDENCE,
  OF_REQUEST,
  plainValues,
  requests,
} from './requests';
import { type RowOf, table } from './table';

const step = z.object({
  kind: z.custom<EventKind>((kind) => typeof kind === 'string'),
  detail: plainValues,
});

/** What the regular runs of a series repeat, stored once. A run names its pattern in `pattern_id`. */
export const runPatterns = table(
  'run_patterns',
  {
    id: integer.key,
    /** The signed request or, once that is deleted, a run of its series. */
    request_id: integer,
    hash: text,
    /** A run's events, without their times. */
    steps: json(z.array(step)),
    // These are blank in the run's own row.
    scope_hash: text,
    terms_hash: text,
    summary_hash: text.orNull,
    challenges: text.orNull,
    control_host: text.orNull,
    control_record: text.orNull,
    proven_hosts: text.orNull,
    /** Without its time. Null if the run's own row has it. */
    control_evidence: requests.columns.control_evidence,
  },
  {
    title: 'Repeated steps',
    kind: 'evidence',
    holds: 'The proof and the steps that regular checks of the website have in common.',
    kept: KEPT_AS_EVIDENCE,
    ...OF_REQUEST,
    erasure: AS_EVIDENCE,
  },
);
export type RunPattern = RowOf<typeof runPatterns>;
