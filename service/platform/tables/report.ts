import { reportDocument } from './report-document';
import { asStored, instant, integer, json, text } from './columns';
import { AS_FINDINGS } from './requests';
import { type RowOf, table } from './table';

export const reports = table(
  'reports',
  {
    request_id: integer.key,
    /** From 1. A correction is a new one. */
    revision: integer.key,
    reviewer: text,
    reviewed_at: instant,
    notes: text.orNull,
    body: json(asStored(reportDocument)),
    /** When the customer, or an operator for them, said that it arrived. */
    delivered_at: instant.orNull,
  },
  {
    title: 'Reports',
    holds: 'Each report that was sent to you, and who reviewed it.',
    ...AS_FINDINGS,
    customer: { withReport: 'single', without: ['reviewer', 'notes'] },
  },
);
export type ReportRow = RowOf<typeof reports>;

export const previews = table(
  'report_previews',
  {
    request_id: integer.key,
    viewer: text.key,
    /** Of the scanner's findings, as the advisories then made them. */
    findings_hash: text,
    review_version: integer,
    previewed_at: instant,
  },
  {
    title: 'Previews',
    holds: 'When a member of staff last looked at a report that is not sent yet.',
    ...AS_FINDINGS,
  },
);
