import { sortFindings } from '../../../core/checks/explain';
import { blobStore } from '../../platform/context/blob-store';
import type { ReportFinding } from '../../platform/tables/report-document';
import { sayDate } from '../../platform/language/wording';
import type { Reading } from '../report/reading';
import type { LockedRequest } from '../../authorization/requests/locked-request';
import { readReportImage } from '../../platform/blobs/blobs';
import { automatedFindings } from './decisions';
import { savedFindings } from '../drafts/manual-findings';
import { checksOff } from '../policy/telling';
import { tidy } from './reviews';
import type { Language } from '../../platform/language/languages';

/** The scan as the policy and its reviewer have it. The scanner's own result never changes. */
export async function applyReview(
  request: LockedRequest,
  { say }: Language,
  reading: Reading,
): Promise<Reading> {
  const fixBy = (date: string | null | undefined): Pick<ReportFinding, 'fixBy'> =>
    date ? { fixBy: { date, text: sayDate(say, date) } } : {};

  const { automated, policy } = await automatedFindings(request, say, reading);
  const kept = automated.flatMap(({ shown, state, severity, decision }): ReportFinding[] => {
    if (state !== 'open') return [];
    const { policy: rated, ...finding } = shown;
    const isPolicys = rated !== undefined && decision?.action !== 'rerate';
    return [
      { ...finding, severity, ...(isPolicys && { policy: rated }), ...fixBy(decision?.fix_by) },
    ];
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

  // A basic report lists no checks.
  const off = reading.sections ? checksOff(say, policy.rules, kept) : [];
  const isOn = ({ id }: { id: string }): boolean => !off.some((each) => each.id === id);
  const counts = [
    ['report.caveat_dismissed', automated.length - kept.length],
    ['policy.caveat_rated', kept.filter((finding) => finding.policy).length],
    ['policy.caveat_off', off.length],
  ] as const;
  const { urgentHeadline, ...rest } = reading;
  // A profile with one verdict has it for a headline, which a reviewer can overrule.
  const isOverruled =
    urgentHeadline !== undefined && kept[0]?.severity !== reading.findings[0]?.severity;
  return {
    ...(isOverruled ? { ...rest, quietHeadline: say('report.headline_reviewed') } : reading),
    findings: sortFindings([...kept, ...manual]),
    passed: reading.passed.filter(isOn),
    notChecked: [...reading.notChecked.filter(isOn), ...off],
    caveats: [
      ...reading.caveats,
      ...counts.flatMap(([phrase, count]) => (count > 0 ? say(phrase, { count }) : [])),
    ],
  };
}
