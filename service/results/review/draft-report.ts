import { profileOf } from '../../../plugin/contract/profiles';
import { isSiteResult } from '../../../plugin/contract/result-kind';
import { advise } from '../../../core/advisories/advise';
import { currentData } from '../advisories/current';
import { type Findings, findingsOf } from '../../authorization/queue/results';
import { eventsOf } from '../../authorization/requests/events';
import type { LockedRequest } from '../../authorization/requests/locked-request';
import { triesUpTo } from '../../authorization/requests/row';
import { periodsOf, policyOf } from '../../authorization/requests/periods';
import { applyReview } from './apply';
import { savedReview } from './reviews';
import { readLogo } from '../report/logo';
import { compareWithLastReport, withChanges, withMarks } from './changes';
import { checkedOf } from '../report/checked';
import { composeReport } from '../report/compose';
import type { ReportDocument } from '../../platform/tables/report-document';
import { readHeaderResult } from '../report/header-reading';
import { type History, historyOf } from './history';
import type { Reading } from '../report/reading';
import { listRevisions } from '../report/reports';
import { readSiteResult, unreadSite } from '../report/site-reading';
import type { Language } from '../../platform/language/languages';

/** The report as today's advisories, wording and settings make it. */
export async function draftReport(
  request: LockedRequest,
  language: Language,
  notes: string | null,
  releasedAt: number | null,
): Promise<ReportDocument> {
  const { row } = request;
  const { db, ctx } = request.tx;
  const { scan, reading, history } = await scanReading(request, language);
  const review = await savedReview(db, row.id);
  const comparison = await compareWithLastReport(request, history);
  const reviewed = await applyReview(request, language, withMarks(reading, comparison));
  const earlier = [];
  for (const { id } of (await triesUpTo(db, row)).slice(0, -1))
    earlier.push(...(await eventsOf(db, id)));
  // Without any hold, which the date would give away.
  const unheld = { row, protectedUntil: null, deletedBefore: false };
  return composeReport(language, {
    agency: ctx.config,
    logo: await readLogo(ctx, db),
    row,
    events: await eventsOf(db, row.id),
    earlier,
    scan,
    reading: withChanges(reviewed, comparison, review, language),
    notes: notes ?? (review.summary || null),
    revision: (await listRevisions(db, row.id)).length + 1,
    releasedAt,
    deletedAt: periodsOf(unheld, policyOf(ctx.config), request.now).findings,
  });
}

/** What the scan found, before any reviewer has had their say. */
export async function scanReading(
  request: LockedRequest,
  language: Language,
): Promise<{ scan: Findings | undefined; reading: Reading; history: History }> {
  const scan = await findingsOf(request.tx.db, request.row.id);
  const { row, tx, now } = request;
  const { say } = language;
  const data = await currentData({ config: tx.ctx.config, db: tx.db });
  const result = scan?.result ?? null;
  // A basic report applies no advisories.
  const isBasic = profileOf(row)?.scan === 'header';
  const full =
    result && isSiteResult(result)
      ? { result, advised: advise(result.assessment, data, new Date(now)) }
      : null;
  const checked = scan
    ? checkedOf(say, scan, isBasic ? null : { data, now, advised: full?.advised })
    : null;
  const history = await historyOf(tx, say, row, checked);

  const read = (): Reading => {
    if (full !== null) {
      const findings = [...(history.change ? [history.change] : []), ...full.advised.findings];
      return readSiteResult(
        say,
        full.result,
        { ...full.advised, findings },
        scan?.obstacle ?? null,
      );
    }
    if (result === null && !isBasic) return unreadSite(say, row.host, scan?.sighting?.troubles);
    return readHeaderResult(say, result && !isSiteResult(result) ? result : null, { data, now });
  };
  return { scan, reading: read(), history };
}
