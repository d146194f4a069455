import {
  sayFound,
  sayReferences,
  sortFindings,
  titleOf,
  worded,
} from '../../../core/checks/explain';
import type { RequestDetail } from '../../../plugin/contract/requests';
import { isSiteResult } from '../../../plugin/contract/result-kind';
import { isoTime } from '../../../runtime/time';
import { adviseNow } from '../../results/advisories/current';
import type { Context } from '../../platform/context';
import { hintOf } from '../../authorization/control/miss';
import { filesOf, shownFile } from '../../results/drafts/files';
import { latestHold } from '../../compliance/holds/holds';
import { evidenceOf } from '../../authorization/intake/evidence';
import { shownState } from '../../platform/outbox/outbox';
import { outbox } from '../../platform/tables/mail';
import { type Findings, findingsOf } from '../../authorization/queue/results';
import { sayWhyUnread } from '../../results/report/why-unread';
import { listRevisions } from '../../results/report/reports';
import { decisionFor, shownRetention } from '../../compliance/retention/cases';
import { recentRuns } from '../../authorization/series/recent-runs';
import { seriesOf, shownSeries } from '../../authorization/series/row';
import { sayHint } from '../../authorization/control/obstacles';
import { allowedActions } from './actions';
import { eventsOf } from '../../authorization/requests/events';
import { provenHosts, signedHosts } from '../../authorization/requests/hosts';
import type { LockedRequest } from '../../authorization/requests/locked-request';
import { requests } from '../../platform/tables/requests';
import { summaryOf } from '../../authorization/requests/summary';
import { isScanned } from '../../authorization/requests/states';
import { withRequest } from '../../authorization/requests/with-request';
import { judgeFor } from '../../results/review/judge';
import { attributionFor } from '../../../core/advisories/attribution';
import { languageOfRequest } from '../../authorization/clients/language';

// What operators see of a request. No hash of a token or lease is in it.

export function currentDetail(ctx: Context, id: number): Promise<RequestDetail> {
  return withRequest(ctx, id, detailOf);
}

async function explained(
  { tx: { ctx, db }, row, now }: LockedRequest,
  result: Findings['result'] | undefined,
): Promise<Pick<RequestDetail, 'findings' | 'attribution'>> {
  if (!isSiteResult(result)) return { findings: [], attribution: null };
  const { findings, advisories } = await adviseNow(
    { config: ctx.config, db },
    result.assessment,
    now,
  );
  const { say } = ctx.languages.operator;
  const judge = await judgeFor({ db, log: ctx.log }, [row]);
  // As the review starts from them.
  const rated = findings.flatMap((finding) => {
    const { state, byPolicy } = judge.of(row.id, finding);
    return state === 'off' ? [] : { ...finding, severity: byPolicy };
  });
  const shown = sortFindings(rated).map((finding) => {
    const { id, severity } = finding;
    return {
      id,
      severity,
      evidence: sayFound(finding, say),
      title: titleOf(finding, say),
      references: sayReferences(finding, say),
    };
  });
  return { findings: shown, attribution: attributionFor(findings, advisories.components) };
}

function shownResult(result: Findings['result']): RequestDetail['result'] {
  if (!isSiteResult(result)) return result;
  const findings = result.assessment.findings.map((finding) => worded(finding));
  return { ...result, assessment: { ...result.assessment, findings } };
}

async function detailOf(request: LockedRequest): Promise<RequestDetail> {
  const { row } = request;
  const { db, ctx } = request.tx;
  const hold = await latestHold(request);
  const hint = hintOf(row);
  const stored = await seriesOf(db, row);
  const series = stored ? shownSeries(stored, request.now) : null;
  const evidence = await evidenceOf(db, row);
  const findings = await findingsOf(db, row.id);
  const report = (await listRevisions(db, row.id)).at(-1);
  const mail = (await outbox(db).where({ request_id: row.id }).orderBy('id')).map((each) => ({
    ...each,
    state: shownState(each, request.now),
  }));
  const events = await eventsOf(db, row.id);
  return {
    ...summaryOf(row),
    actions: allowedActions(row, {
      hold,
      series,
      report,
      reportMail: mail.findLast(({ kind }) => kind === 'report'),
    }),
    hold: hold ?? null,
    retention: shownRetention(
      ctx.languages.operator.say,
      row,
      await decisionFor(ctx, db, row, request.now),
    ),
    profile: row.profile,
    hosts: signedHosts(row),
    retry_of: row.retry_of,
    retried_as: row.retried_as,
    series,
    run_number: row.run_number,
    recent_runs: await recentRuns(db, row),
    previous_id: row.previous_id,
    expires_at: isoTime(row.expires_at),
    confirmed_at: isoTime(row.confirmed_at),
    revoked_at: isoTime(row.revoked_at),
    started_at: isoTime(row.started_at),
    finished_at: isoTime(row.finished_at),
    http_admitted: row.http_admitted,
    language: (await languageOfRequest(request)).tag,
    acceptance: {
      language: evidence?.language ?? null,
      accepted_at: isoTime(row.accepted_at),
      terms_version: row.terms_version,
      terms_sha256: row.terms_hash,
      summary_sha256: row.summary_hash,
      summary: evidence?.summary ?? null,
      signature: evidence?.signature ?? null,
      statement: evidence?.statement ?? null,
      referrer: row.referrer,
    },
    control: {
      required: row.control_required === 1,
      state: row.control_state,
      method: row.control_method,
      attempts: row.control_attempts,
      proven_hosts: provenHosts(row),
      last_miss: hint && {
        reason: hint.reason,
        detail: hint.detail,
        message: sayHint(ctx.languages.operator.say, hint),
      },
      files: (await filesOf(db, [`authority:${row.id}`])).map(shownFile),
      verified_at: isoTime(row.control_verified_at),
      evidence: requests.read(row, 'control_evidence'),
    },
    result: shownResult(findings?.result ?? null),
    ...(await explained(request, findings?.result)),
    trouble:
      isScanned(row.state) && row.findings_cleared_at === null
        ? sayWhyUnread(ctx.languages.operator.say, row, findings)
        : null,
    obstacle: findings?.obstacle ?? null,
    report: report
      ? {
          revision: report.revision,
          reviewer: report.reviewer,
          reviewed_at: isoTime(report.reviewed_at),
          notes: report.notes,
          delivered_at: isoTime(report.delivered_at),
        }
      : null,
    mail: mail.map(({ kind, state, attempts, handed_at, fault }) => ({
      kind,
      state,
      attempts,
      handed_at: isoTime(handed_at),
      fault,
    })),
    events: events.map((event) => ({ ...event, at: isoTime(event.at) })),
  };
}
