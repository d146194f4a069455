import type { DismissedEarlier, Review } from '../../../plugin/contract/review';
import { isoTime } from '../../../runtime/time';
import { compareWithLastReport, type Comparison, retitled, stillOpen, withMarks } from './changes';
import type { EarlierFinding } from '../../platform/tables/report-document';
import { scanReading } from './draft-report';
import { demandReportable } from './release';
import { listRevisions } from '../report/reports';
import type { LockedRequest } from '../../authorization/requests/locked-request';
import { automatedFindings } from './decisions';
import type { Dismissal } from '../../platform/tables/review';
import { savedFindings, shownFinding } from '../drafts/manual-findings';
import { earlierKey, isFrozen, type SavedReview, savedReview, tidy } from './reviews';
import { attributionFor } from '../../../core/advisories/attribution';
import { languageOfRequest } from '../../authorization/clients/language';
import type { Language } from '../../platform/language/languages';

export async function viewReview(request: LockedRequest): Promise<Review> {
  const { row, tx } = request;
  // An empty review would read as a scan that found nothing.
  if (row.findings_cleared_at !== null) await demandReportable(request);
  const { summary, decisions, saved_by, saved_at } = await savedReview(tx.db, row.id);
  const reviewers = tx.ctx.languages.operator;
  const { reading, history } = await scanReading(request, reviewers);
  const comparison = await compareWithLastReport(request, history);
  const marked = withMarks(reading, comparison);
  const { automated } = await automatedFindings(request, reviewers.say, marked);
  const manual = await savedFindings(tx.db, row.id);
  return {
    version: row.review_version,
    saved_by,
    saved_at: isoTime(saved_at),
    frozen: isFrozen(row),
    language: (await languageOfRequest(request)).tag,
    summary,
    automated: automated.map(({ key, shown, decision = null, inherited }) => {
      const { id, subject, severity, title, evidence, references, why, mark = null } = shown;
      const earlier = inherited ? shownDismissal(inherited) : null;
      const rating = inherited?.severity;
      return {
        key,
        id,
        subject,
        severity,
        title,
        evidence,
        references,
        why,
        mark,
        decision,
        dismissed_earlier: rating ? null : earlier,
        rated_earlier: rating && earlier ? { ...earlier, severity: rating } : null,
        policy: shown.policy?.text ?? null,
      };
    }),
    attribution: attributionFor(reading.findings, reading.advisories?.components),
    changes: comparison && shownChanges(comparison, reviewers, manual, decisions),
    findings: manual.map((finding) => shownFinding(finding.id, finding, finding.images)),
    revisions: (await listRevisions(tx.db, row.id)).map(({ revision, reviewer, reviewed_at }) => ({
      revision,
      reviewer,
      released_at: isoTime(reviewed_at),
    })),
  };
}

function shownDismissal({ made_in, decided_by, decided_at, reason }: Dismissal): DismissedEarlier {
  return { request_id: made_in, by: decided_by, at: isoTime(decided_at), reason };
}

type Ended = Pick<EarlierFinding, 'title' | 'severity'>;

function shownChanges(
  comparison: Comparison,
  language: Language,
  manual: { title: string }[],
  decisions: SavedReview['decisions'],
): Review['changes'] {
  const titles = manual.map(({ title }) => tidy(title));
  const ended = (finding: EarlierFinding): Ended => ({
    title: retitled(finding, comparison, language).title,
    severity: finding.severity,
  });
  const closable = (finding: EarlierFinding): Ended & { key: string; dismissed: boolean } => {
    const key = earlierKey(finding);
    return { key, ...ended(finding), dismissed: key in decisions };
  };
  return {
    since: comparison.since,
    fixed: comparison.fixed.map(ended),
    withdrawn: comparison.withdrawn.map(ended),
    no_longer_seen: comparison.noLongerSeen.map(closable),
    not_assessed: stillOpen(comparison, titles).map(closable),
  };
}
