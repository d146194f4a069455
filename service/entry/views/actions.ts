import type { Hold } from '../../../plugin/contract/holds';
import { type Action, ACTIONS } from '../../../plugin/contract/requests';
import type { SeriesView } from '../../../plugin/contract/series';
import type { MailRow } from '../../platform/tables/mail';
import { reportObstacle } from '../../results/review/release';
import type { Revision } from '../../results/report/reports';
import { isFrozen } from '../../results/review/reviews';
import type { RequestRow } from '../../platform/tables/requests';

/** What a screen should offer. Each action still checks for itself, under the lock. */
export function allowedActions(
  row: RequestRow,
  {
    hold,
    series,
    report,
    reportMail,
  }: {
    hold: Hold | undefined;
    series: SeriesView | null;
    report: Revision | undefined;
    reportMail: MailRow | undefined;
  },
): Action[] {
  const isReportable = reportObstacle(row) === null;
  const mayHaveGone = reportMail?.state === 'accepted' || reportMail?.state === 'unknown';
  const goesOn = series !== null && series.state !== 'ended';
  const allowed: Record<Action, boolean> = {
    authorizeRequest:
      (row.state === 'awaiting_control' || row.stage === 'proof' || series?.state === 'paused') &&
      row.control_state !== 'checking',
    resendLink: (goesOn || row.stage !== 'ended') && row.revoked_at === null,
    revokeRequest: (goesOn || row.stage !== 'ended') && row.revoked_at === null,
    previewReport: isReportable,
    saveReview: isReportable && !isFrozen(row),
    correctReport: isReportable && isFrozen(row),
    assignReview: row.stage === 'review' || row.stage === 'routine',
    sendReport:
      isReportable && (!isFrozen(row) || (!mayHaveGone && reportMail?.state !== 'pending')),
    resendReport: isReportable && isFrozen(row) && mayHaveGone,
    recordDelivery: report?.delivered_at === null,
    placeHold: !hold?.releasable,
    releaseHold: hold?.releasable ?? false,
  };
  return ACTIONS.filter((action) => allowed[action]);
}
