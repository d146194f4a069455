import { isCheckAsked } from '../../authorization/control/request-check';
import { findReport, type Report } from '../../results/report/reports';
import { isControlSettled } from '../../authorization/requests/liveness';
import { findRequest } from '../../authorization/requests/row';
import type { RequestRow } from '../../platform/tables/requests';
import { isOpen, isScanned } from '../../authorization/requests/states';
import { wasStopped } from '../../authorization/requests/stop';
import { findStoppable } from '../../authorization/requests/stoppable';
import { seriesPanel } from './series';
import { stateOf } from '../../authorization/series/row';
import type { SeriesRow } from '../../platform/tables/series';
import { type Content, type Html, html } from '../../platform/language/html';
import type { Phrase, Say } from '../../platform/language/wording';
import { isHeld } from './hindrance';
import { type Page, pathTo } from './layout';
import type { OpenedLink } from './open-link';
import { notice } from './parts';
import { openableReport, reportStage } from './report';
import { dataLink } from './status-data';
import { stage } from './status-stage';
import type { PageContext } from './visit';

export async function statusPage(
  ctx: PageContext,
  opened: OpenedLink,
  problem?: Phrase,
): Promise<Page> {
  const { say } = ctx.language;
  const { row, path, series, now } = opened;
  if (series && !needsProof(row, series)) return seriesPage(ctx, opened, series, problem);
  const report = isScanned(row.state) ? await findReport(ctx.db, row.id) : undefined;
  const stop = await stopParts(ctx, opened);
  const isOnHold = isOpen(row.state) && (await isHeld(ctx, row, now));
  const isBusy = isOpen(row.state) && (row.state !== 'awaiting_control' || isCheckAsked(row));
  return {
    title: say('status.title', { host: row.host }),
    problem: problem && notice(say(problem), 'problem'),
    live: { path, isBusy: isBusy && !isOnHold },
    body: html`${stop.notice}
${row.findings_cleared_at === null && steps(say, row, report)}
${series && (await seriesPanel(ctx, opened, series))}
${isOnHold && row.state !== 'queued' && notice(say('status.held'), 'problem')}
${await stage(ctx, opened, report)}
${(report !== undefined || row.findings_cleared_at !== null) && row.revoked_at === null && html`<p>${say('status.again_hint')} <a href="${pathTo(ctx, `${path}/again`)}">${say('status.again')}</a></p>`}
<p class="actions">
${(openableReport(opened) ?? row.id) !== row.id && html`<a href="${pathTo(ctx, `${path}/report`)}">${say('status.earlier_report')}</a>`}
${isOpen(row.state) && html`<a href="${pathTo(ctx, path)}">${say('status.refresh')}</a>`}
${dataLink(ctx, opened)}
${stop.link}
</p>`,
  };
}

/** What the page says of an earlier Stop, and the way to one while anything goes on at this site. */
async function stopParts(
  ctx: PageContext,
  { row, series, path }: OpenedLink,
): Promise<{ notice: Content; link: Content }> {
  const { say } = ctx.language;
  const { host, site } = row;
  const left = (await findStoppable(ctx, row.contact_email, { site })).get(site);
  const isStopped = await wasStopped(ctx.db, row);
  const isSaidBelow = (series?.end_reason ?? row.error_code) === 'customer_stopped';
  const sentences = [
    !isSaidBelow && say('stop.notice', { host }),
    left?.isAuthorized && say('stop.signed_again', { host }),
  ].filter(Boolean);
  return {
    notice: isStopped && sentences.length > 0 && notice(sentences.join(' ')),
    link:
      left?.goesOn &&
      html`<a href="${pathTo(ctx, `${path}/withdraw`)}">${say('stop.link', { host })}</a>`,
  };
}

function needsProof({ state, run_number }: RequestRow, series: SeriesRow): boolean {
  const isAsked = run_number === 1 && (state === 'awaiting_control' || state === 'blocked');
  return series.started_at === null || (isAsked && series.ended_at === null);
}

async function seriesPage(
  ctx: PageContext,
  opened: OpenedLink,
  series: SeriesRow,
  problem?: Phrase,
): Promise<Page> {
  const { say } = ctx.language;
  const { row, reported, now, path } = opened;
  const goesOn = stateOf(series, now) !== 'ended';
  const report = reported?.revoked_at === null ? await findReport(ctx.db, reported.id) : undefined;
  const latest = (await findRequest(ctx.db, series.latest_id)) ?? row;
  const isHeldUp = await isHeld(ctx, latest, now);
  // The panel already says that a check is held up.
  const isFirst = goesOn && series.runs === 1 && !(isHeldUp && isOpen(row.state));
  const isOld = reported !== undefined && reported.id < (series.last_scan_id ?? 0);
  const stop = await stopParts(ctx, opened);
  return {
    title: say('series.title', { host: row.host }),
    problem: problem && notice(say(problem), 'problem'),
    live: { path, isBusy: isOpen(latest.state) && !isHeldUp },
    body: html`${stop.notice}
${await seriesPanel(ctx, opened, series, { toldBelow: isFirst })}
${
  isFirst && (row.routine === 0 || isScanned(row.state))
    ? await stage(ctx, opened, reported?.id === row.id ? report : undefined)
    : report && reportStage(ctx, opened, report, { isOld })
}
<p class="actions">${dataLink(ctx, opened)}${stop.link}</p>`,
  };
}

function steps(say: Say, row: RequestRow, report: Report | undefined): Html {
  const reached: [Phrase, boolean][] = [
    ['status.step_signed', true],
    ['status.step_confirmed', row.confirmed_at !== null],
    ['status.step_control', isControlSettled(row)],
    ['status.step_scan', isScanned(row.state)],
    ['status.step_review', report !== undefined],
    ['status.step_report', report !== undefined],
  ];
  const goesOn = row.revoked_at === null && row.state !== 'expired';
  const current = goesOn ? reached.findIndex(([, done]) => !done) : -1;
  return html`<ol class="steps" aria-label="${say('status.steps')}">${reached.map(
    ([label, done], index) => {
      if (done)
        return html`<li class="done">${say(label)}<span class="unseen"> (${say('status.done')})</span></li>`;
      return index === current
        ? html`<li aria-current="step">${say(label)}<span class="unseen"> (${say('status.now')})</span></li>`
        : html`<li>${say(label)}</li>`;
    },
  )}</ol>`;
}
