import type { EndReason, Frequency, Suspension } from '../../../plugin/contract/series';
import { instant, integer, text } from './columns';
import { AS_EVIDENCE, OF_REQUEST, requests } from './requests';
import { type RowOf, table } from './table';

/** A standing authorization. Its runs are the requests whose `series_id` names it. */
export const seriesRows = table(
  'series',
  {
    /** The request that was signed: the first run, and the only one that stores the acceptance. */
    request_id: integer.key,
    frequency: text.of<Frequency>(),
    /** The last day, as it was signed. */
    ends_on: text,
    /** The end of that day, or of the published window if that comes first. */
    ends_at: instant,
    /** It lapses unless control has been proven by then. */
    start_by: instant,
    started_at: instant.orNull,
    ended_at: instant.orNull,
    end_reason: text.of<EndReason>().orNull,
    /** The series that took over. */
    renewed_as: integer.orNull,

    runs: integer,
    /** The only run that can be open. */
    latest_id: integer,
    /** The latest run whose scan was started and is over, whatever came of it. */
    last_scan_id: integer.orNull,
    /** Null while a run is open, and when no further one fits before the end. */
    next_run_at: instant.orNull,
    /** What `next_run_at` goes back to after a further check. */
    regular_at: instant.orNull,
    remind_at: instant.orNull,
    /** When the scheduler next has something to do. Follows from the other columns. */
    due_at: instant.orNull,

    /** Separated by spaces, newest first. */
    challenges: text.orNull,
    proof_method: requests.columns.control_method,
    /** Separated by spaces. */
    proof_hosts: text.orNull,
    /** The run that holds the evidence of the latest proof or authority review. */
    proven_by: integer.orNull,
    proof_seen_at: instant.orNull,
    /** Until when an authority review stands in for a published proof. */
    review_until: instant.orNull,
    /** The domain's name servers as first seen after that review. Sorted, and separated by spaces. */
    review_servers: text.orNull,
    /** The check that shows the site which the review vouches for. */
    review_site_id: integer.orNull,
    /** Why the review ended early. It is cleared with the pause. */
    suspension: text.of<Suspension>().orNull,
    /** The name servers that ended it. */
    changed_servers: text.orNull,
    /** If it paused between two regular checks: when the next is due. Ending the pause does not bring that forward. */
    earliest_at: instant.orNull,
    /** Since when the proof is known to be gone. A look that failed on our side does not set it. */
    proof_lost_at: instant.orNull,
  },
  {
    title: 'Standing authorizations',
    kind: 'evidence',
    holds:
      'How often and until when you allowed checks, when that ended and why, and when your proof of control was last seen.',
    kept: 'Six years after the authorization ends. One that was never confirmed goes after 30 days.',
    ...OF_REQUEST,
    erasure: AS_EVIDENCE,
    customer: { without: ['due_at', 'review_site_id', 'regular_at', 'earliest_at'] },
  },
);
export type SeriesRow = RowOf<typeof seriesRows>;
