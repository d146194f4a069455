import type { Context } from '../../platform/context';
import { evidenceReadsBack } from '../../authorization/intake/evidence';
import { addUnlessWaiting, latestMail } from '../../platform/outbox/outbox';
import type { MailRow } from '../../platform/tables/mail';
import { ActionRefusal } from '../../platform/refusal';
import { isControlSettled } from '../../authorization/requests/liveness';
import type { LockedRequest } from '../../authorization/requests/locked-request';
import type { RequestRow } from '../../platform/tables/requests';
import { isScanned } from '../../authorization/requests/states';
import { withRequest } from '../../authorization/requests/with-request';
import { lookUpForReport } from '../advisories/lookups/service';
import { isFrozen, savedReview, tidy, writeReview } from './reviews';
import { hasUnsavedReview } from '../drafts/drafts';
import { demandAsPreviewed, findingsChanged, forgetPreviews, notePreview } from './previews';
import { hashOfReport } from '../report/document';
import type { ReportDocument } from '../../platform/tables/report-document';
import { draftReport } from './draft-report';
import { addReport, findReport, listRevisions, markDelivered } from '../report/reports';
import { languageOfRequest } from '../../authorization/clients/language';
import { phrased } from '../../platform/language/phrased';

const MAX_NOTES_BYTES = 12_000;

type ReportObstacle =
  | 'findings_cleared'
  | 'revoked'
  | 'recipient_unconfirmed'
  | 'control_unproven'
  | 'not_finished'
  | 'retried';

/** Runs first under the request's lock, and throws to refuse. */
type Guard = (row: RequestRow) => void;

export interface Review {
  reviewer: string;
  notes?: string | undefined;
  /** Sends a report again although the earlier mail was, or may have been, accepted. */
  again?: boolean | undefined;
  /** `hashOfReport` of the preview that the reviewer approved. Without it, the last preview counts. */
  previewed?: string | undefined;
  /** At the command line: the account under which previews are noted, whatever name is recorded. */
  account?: string | undefined;
}

export interface Preview {
  notes?: string | undefined;
  revision?: number | undefined;
  /** Who is shown it. */
  viewer?: string | undefined;
  /** Who is about to send it. What would refuse them then refuses them now. */
  sender?: string | undefined;
}

/** What the customer would get, or did get. */
export async function previewReport(
  ctx: Context,
  id: number,
  { notes, revision, viewer, sender }: Preview = {},
): Promise<ReportDocument> {
  const cleaned = cleanNotes(notes);
  if (revision === undefined) await lookUpForReport(ctx, id);
  return withRequest(ctx, id, async (request) => {
    if (revision === undefined) await demandReportable(request);
    if (revision === undefined && !isFrozen(request.row)) {
      const document = await draftReport(request, await languageOfRequest(request), cleaned, null);
      if (sender !== undefined) {
        await demandNothingUnsaved(request, sender);
        await demandCorrected(request, document);
      }
      if (viewer !== undefined) await notePreview(request, viewer);
      return document;
    }
    const report = await findReport(request.tx.db, id, revision);
    if (report === undefined)
      throw new ActionRefusal('revision_not_found', phrased('refusal.request_no_such', { id }));
    return report.document;
  });
}

export async function releaseReport(ctx: Context, id: number, review: Review): Promise<number> {
  await lookUpForReport(ctx, id);
  return withRequest(ctx, id, (request) => releaseSaved(request, review));
}

/** Sends the review as it was saved earlier, which its sender does not have before them. */
export async function releaseSaved(request: LockedRequest, review: Review): Promise<number> {
  const { reviewer, account = reviewer, previewed, again } = review;
  await demandReportable(request);
  if (!isFrozen(request.row) && !(again && request.row.correcting === 1)) {
    await demandNothingUnsaved(request, reviewer);
    if (previewed === undefined) await demandAsPreviewed(request, [reviewer, account]);
  }
  return release(request, review);
}

async function demandNothingUnsaved({ tx, row }: LockedRequest, sender: string): Promise<void> {
  if (!(await hasUnsavedReview(tx.db, sender, row.id))) return;
  throw new ActionRefusal('draft_unsaved', phrased('refusal.you_changes_review', { id: row.id }));
}

/** The customer would be told of a correction, and find none. */
export async function demandCorrected(
  { tx, row }: LockedRequest,
  document: ReportDocument,
): Promise<void> {
  const sent = await findReport(tx.db, row.id);
  if (sent === undefined || hashOfReport(sent.document) !== hashOfReport(document)) return;
  throw new ActionRefusal(
    'correction_unchanged',
    phrased('refusal.correction_request_says', { id: row.id }),
  );
}

/** Records a person's review, freezes the report and queues its mail. Gives the mail's id. */
export async function release(request: LockedRequest, review: Review): Promise<number> {
  const { db } = request.tx;
  const { id } = request.row;
  const notes = cleanNotes(review.notes);
  await demandReportable(request);
  const mail = { request_id: id, kind: 'report' } as const;
  if (isFrozen(request.row)) {
    if (notes !== null && notes !== (await listRevisions(db, id)).at(-1)?.notes) {
      throw new ActionRefusal('report_frozen', phrased('refusal.report_request_already', { id }));
    }
    // A colleague may have sent a correction since.
    if (review.previewed !== undefined && notes === null) {
      const latest = await findReport(db, id);
      if (latest && hashOfReport(latest.document) !== review.previewed) throw findingsChanged();
    }
    if (!review.again) demandUnsent(id, await latestMail(db, mail));
  } else if (review.again && request.row.correcting === 1) {
    throw new ActionRefusal('stale', phrased('refusal.correction_request_report', { id }));
  } else {
    await freeze(request, review, notes);
    const earlier = await latestMail(db, mail);
    const { length } = await listRevisions(db, id);
    if (earlier && !review.again && (earlier.revision_in_doubt ?? 0) >= length) return earlier.id;
  }
  // A mail that is still waiting will carry the latest revision.
  return addUnlessWaiting(request.tx, mail, request.now);
}

function demandUnsent(id: number, mail: MailRow | undefined): void {
  if (mail?.state === 'accepted') {
    throw new ActionRefusal('report_sent', phrased('refusal.report_request_already_sent', { id }));
  }
  if (mail?.state === 'unknown') {
    throw new ActionRefusal('report_maybe_sent', phrased('refusal.report_request_may', { id }));
  }
}

async function freeze(
  request: LockedRequest,
  { reviewer, previewed }: Review,
  notes: string | null,
): Promise<void> {
  const { tx, row, now } = request;
  const saved = await savedReview(tx.db, row.id);
  // Kept as the review's summary, so that a correction starts from what was sent.
  if (notes !== null) await writeReview(request, { ...saved, summary: notes }, reviewer);
  const document = await draftReport(request, await languageOfRequest(request), null, now);
  // The notes that come with the send are the sender's own, so the preview need not have had them.
  const fitting = [hashOfReport(document), hashOfReport(document, saved.summary || null)];
  if (previewed !== undefined && !fitting.includes(previewed)) throw findingsChanged();
  await demandCorrected(request, document);
  await forgetPreviews(request);
  const { revision, summary } = document;
  await addReport(tx.db, row.id, {
    revision,
    reviewer,
    reviewed_at: now,
    notes: summary.notes,
    document,
    delivered_at: null,
  });
  await request.update({ reported_at: now, correcting: 0 });
  await request.record('reviewed', { by: reviewer, revision });
}

/** Delivery is a person's word that the report arrived. A mail server's acceptance is not that. */
export async function recordDelivery(
  ctx: Context,
  id: number,
  by: string,
  guard?: Guard,
): Promise<void> {
  await withRequest(ctx, id, async (request) => {
    guard?.(request.row);
    const report = (await listRevisions(request.tx.db, id)).at(-1);
    if (!report)
      throw new ActionRefusal('report_not_sent', phrased('refusal.no_report_sent', { id }));
    if (report.delivered_at !== null) return;
    await markDelivered(request.tx.db, id, report.revision, request.now);
    await request.record('report_delivered', { by });
  });
}

/** Why the request gets no report, as a named reason, or null if its state allows one. */
export function reportObstacle(row: RequestRow): ReportObstacle | null {
  if (row.revoked_at !== null) return 'revoked';
  if (row.findings_cleared_at !== null) return 'findings_cleared';
  if (row.confirmed_at === null) return 'recipient_unconfirmed';
  if (!isControlSettled(row)) return 'control_unproven';
  if (!isScanned(row.state)) return 'not_finished';
  return row.retried_as !== null && row.reported_at === null ? 'retried' : null;
}

export async function demandReportable({ row, tx }: LockedRequest): Promise<void> {
  // The contact's address is part of the evidence, so the report cannot be diverted by an edit.
  const reason =
    reportObstacle(row) ?? ((await evidenceReadsBack(tx.db, row)) ? null : 'authorization_changed');
  if (reason === null) return;
  throw new ActionRefusal(
    reason,
    phrased('refusal.request_gets_no', {
      id: row.id,
      reason,
      state: row.state,
      retry: row.retried_as ?? '',
    }),
  );
}

function cleanNotes(notes: string | undefined): string | null {
  if (notes === undefined) return null;
  const text = tidy(notes);
  const size = Buffer.byteLength(text);
  if (size === 0 || size > MAX_NOTES_BYTES) {
    throw new ActionRefusal(
      'notes_invalid',
      phrased('refusal.notes_hold_bytes', { most: MAX_NOTES_BYTES, size }),
    );
  }
  return text;
}
