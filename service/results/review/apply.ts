import { sortFindings } from '../../../core/checks/explain';
import { blobStore } from '../../platform/context/blob-store';
import type { ReportFinding } from '../../platform/tables/report-document';
import { sayDate } from '../../platform/language/wording';
import type { Reading } from '../report/reading';
import type { LockedRequest } from '../../authorization/requests/locked-request';
import { readReportImage } from '../../platform/blobs/blobs';
import { automatedFindings } from './decisions';
import { savedFindings } from '../drafts/manual-findings';
import { type SavedReview, severityUnder, tidy } from './reviews';
import type { Language } from '../../platform/language/languages';

/** The scan as its reviewer has it. The scanner's own result never changes. */
export async function applyReview(
  request: LockedRequest,
  { say }: Language,
  reading: Reading,
  review: SavedReview,
): Promise<Reading> {
  const fixBy = (date: string | null | undefined): Pick<ReportFinding, 'fixBy'> =>
    date ? { fixBy: { date, text: sayDate(say, date) } } : {};

  const automated = await automatedFindings(request, reading, review.decisions);
  const kept = automated.flatMap(({ shown: finding, decision }) => {
    if (decision?.action === 'dismiss') return [];
    const severity = severityUnder(decision, finding);
    return [{ ...finding, severity, ...fixBy(decision?.fix_by) }];
  });

  const manual: ReportFinding[] = [];
  for (const row of await savedFindings(request.tx.db, request.row.id)) {
    const images = [];
    for (const { disk_name } of row.images) {
      const { bytes, ...image } = await readReportImage(blobStore(request.tx.ctx), disk_name);
      images.push({ ...image, base64: bytes.toString('base64') });
    }
    const [title = '', evidence = '', why = '', fix = ''] = [
      row.title,
      row.evidence,
      row.why,
      row.fix,
    ].map(tidy);
    const none = { subject: null, snippet: null, fixedIn: null, references: [] };
    const { severity, fixer } = row;
    manual.push({
      id: 'manual',
      group: 'other',
      severity,
      fixer,
      title,
      evidence,
      why,
      fix,
      images,
      ...none,
      ...fixBy(row.fix_by),
    });
  }

  const dismissed = reading.findings.length - kept.length;
  const { urgentHeadline, ...rest } = reading;
  // A profile with one verdict has it for a headline, which a reviewer can overrule.
  const isOverruled =
    urgentHeadline !== undefined && kept[0]?.severity !== reading.findings[0]?.severity;
  return {
    ...(isOverruled ? { ...rest, quietHeadline: say('report.headline_reviewed') } : reading),
    findings: sortFindings([...kept, ...manual]),
    caveats:
      dismissed > 0
        ? [...reading.caveats, say('report.caveat_dismissed', { count: dismissed })]
        : reading.caveats,
  };
}
