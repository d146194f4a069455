import { dayOf } from '../../../core/day';
import { type Decision, REVIEW_LIMITS, type ReviewValues } from '../../../plugin/contract/review';
import { HOUR } from '../../../runtime/time';
import { timelineHook } from '../drafts/attach';
import { commitDraft } from '../drafts/commit';
import { type DraftRef, lockDraft } from '../drafts/drafts';
import { ActionRefusal } from '../../platform/refusal';
import { compareWithLastReport, stillOpen } from './changes';
import type { EarlierFinding } from '../../platform/tables/report-document';
import { scanReading } from './draft-report';
import { type Decided, recordDismissals } from './record-dismissals';
import { demandReportable } from './release';
import type { LockedRequest } from '../../authorization/requests/locked-request';
import { automatedFindings } from './decisions';
import { decisionIn } from './judge';
import { savedFindings } from '../drafts/manual-findings';
import { manualFindings } from '../../platform/tables/review';
import { earlierKey, findingKey, isFrozen, savedReview, tidy, writeReview } from './reviews';
import { phrased } from '../../platform/language/phrased';

export async function demandVersion(
  { row, tx }: LockedRequest,
  version: number | undefined,
): Promise<void> {
  if (version === undefined || version === row.review_version) return;
  const { saved_by } = await savedReview(tx.db, row.id);
  throw new ActionRefusal(
    'stale',
    phrased('refusal.saved_review_after', { saved_by: saved_by ?? phrased('refusal.someone') }),
  );
}

function demandOpen({ row }: LockedRequest): void {
  if (!isFrozen(row)) return;
  throw new ActionRefusal('report_frozen', phrased('refusal.report_request_sent', { id: row.id }));
}

/** Saves the form and all that its draft holds. Any fault leaves both as they were. */
export async function saveReview(
  request: LockedRequest,
  ref: DraftRef,
  values: ReviewValues,
): Promise<void> {
  const { tx, row } = request;
  await demandReportable(request);
  await commitDraft(await lockDraft(tx, ref, { form: 'review', parent_id: row.id }), null, {
    before: () => demandOpen(request),
    after: timelineHook(request, ref.admin),
  });
  demandOpen(request);

  const findings = await savedFindings(tx.db, row.id);
  const rank = (id: number): number =>
    values.order.includes(id) ? values.order.indexOf(id) : values.order.length;
  // New ones have no position yet, and go last unless the order names them.
  findings.sort(
    (a, b) => rank(a.id) - rank(b.id) || (a.position || 1e6) - (b.position || 1e6) || a.id - b.id,
  );
  demandComplete(findings);
  for (const [index, { id, position }] of findings.entries()) {
    if (position !== index + 1)
      await manualFindings(tx.db)
        .where({ id })
        .update({ position: index + 1 });
  }
  const decided = await checkedDecisions(request, values);
  const decisions = Object.fromEntries(decided.map(({ key, decision }) => [key, decision]));
  const closed = (await closable(request)).filter(
    (finding) => values.decisions[earlierKey(finding)]?.action === 'dismiss',
  );
  for (const finding of closed) decisions[earlierKey(finding)] = { action: 'dismiss' };
  await writeReview(request, { summary: tidy(values.summary), decisions }, ref.admin);
  await recordDismissals(request, decided, closed, ref.admin);
  await request.record('review_saved', { by: ref.admin });
}

function demandComplete(findings: Awaited<ReturnType<typeof savedFindings>>): void {
  const untitled = findings.findIndex(({ title }) => tidy(title) === '');
  if (untitled >= 0) {
    throw new ActionRefusal(
      'title_invalid',
      phrased('refusal.manual_finding_needs', { number: untitled + 1 }),
      `findings.${String(findings[untitled]?.id)}.title`,
    );
  }
  const { findings: maxFindings, images: maxImages } = REVIEW_LIMITS;
  if (
    findings.length > maxFindings ||
    findings.flatMap(({ images }) => images).length > maxImages
  ) {
    throw new ActionRefusal(
      'too_many',
      phrased('refusal.report_holds_manual', { maxFindings, maxImages }),
      'findings',
    );
  }
}

/** Those that this review makes. To leave an earlier check's decision as it is, is not one. */
async function checkedDecisions(
  request: LockedRequest,
  { decisions }: ReviewValues,
): Promise<(Decided & { key: string })[]> {
  const { reading } = await scanReading(request, request.tx.ctx.languages.operator);
  // A decision on something that the advisories no longer report is dropped with it.
  const { automated } = await automatedFindings(
    request,
    request.tx.ctx.languages.operator.say,
    reading,
  );
  return automated.flatMap(({ key, shown, finding, inherited }) => {
    const decision = decisions[key];
    if (decision === undefined) return [];
    const missing = (field: string): ActionRefusal =>
      new ActionRefusal(
        'decision_invalid',
        phrased('refusal.give_your_decision', { field, title: shown.title }),
        `decisions.${key}.${field}`,
      );
    if (decision.action === 'rerate' && decision.severity === undefined) throw missing('severity');
    if (decision.action !== 'confirm' && tidy(decision.reason ?? '') === '')
      throw missing('reason');
    return inherited && isSame(decision, decisionIn(inherited))
      ? []
      : [{ key, finding, decision, inherited }];
  });
}

function isSame(typed: Decision, { action, reason, severity }: Decision): boolean {
  if (typed.action !== action || typed.reason !== reason) return false;
  return action === 'dismiss' || (typed.severity === severity && !typed.fix_by);
}

async function closable(request: LockedRequest): Promise<EarlierFinding[]> {
  const { history } = await scanReading(request, request.tx.ctx.languages.operator);
  const comparison = await compareWithLastReport(request, history);
  return comparison ? [...stillOpen(comparison, []), ...comparison.noLongerSeen] : [];
}

/** Before sending: a decision that fits no finding means that the reviewer saw another list. */
export async function demandSameFindings(
  request: LockedRequest,
  { decisions }: ReviewValues,
): Promise<void> {
  const keys = (await scanReading(request, request.tx.ctx.languages.operator)).reading.unworded.map(
    findingKey,
  );
  keys.push(...(await closable(request)).map(earlierKey));
  if (Object.keys(decisions).every((key) => keys.includes(key))) return;
  throw new ActionRefusal('findings_changed', phrased('refusal.advisories_changed_finding'));
}

/** Opens the review of a sent report. The customer keeps the last revision until the next is sent. */
export async function startCorrection(request: LockedRequest, by: string): Promise<void> {
  const { row } = request;
  await demandReportable(request);
  if (row.reported_at === null)
    throw new ActionRefusal('report_not_sent', phrased('refusal.request_no_sent', { id: row.id }));
  if (row.correcting === 1) return;
  await request.update({ correcting: 1 });
  await request.record('correction_started', { by });
}

/** Freezes the review again, with nothing sent. What was saved meanwhile stays for the next correction. */
export async function cancelCorrection(request: LockedRequest, by: string): Promise<void> {
  const { row } = request;
  if (row.correcting === 0)
    throw new ActionRefusal('stale', phrased('refusal.request_no_open', { id: row.id }));
  await request.update({ correcting: 0 });
  await request.record('correction_cancelled', { by });
}

export async function assignReview(
  request: LockedRequest,
  { assignee, reply_by }: { assignee: string | null; reply_by: string },
  by: string,
): Promise<void> {
  const { row } = request;
  if (row.stage !== 'review' && row.stage !== 'routine')
    throw new ActionRefusal(
      'not_in_review',
      phrased('refusal.request_not_awaiting', { id: row.id }),
    );
  // The sender's zone is not known, so a day counts until it has ended everywhere. An overdue date may stay.
  if (reply_by !== row.reply_by && reply_by < dayOf(request.now - 12 * HOUR))
    throw new ActionRefusal('date_past', phrased('refusal.reply_date_passed'), 'reply_by');
  const name = tidy(assignee ?? '').replace(/\s+/g, ' ') || null;
  await request.update({ assignee: name, reply_by });
  await request.record('assigned', { assignee: name, reply_by, by });
}
