import { CONTROL, type ControlMethod } from '../../../plugin/contract/control';
import type { ScanObstacle } from '../../../plugin/contract/obstacles';
import { linkUrl } from '../../authorization/links/links';
import { hintOf } from '../../authorization/control/miss';
import { canRenewChallenge, isCheckAsked } from '../../authorization/control/request-check';
import { provenMeanwhile } from '../../authorization/control/same-site';
import { challengesOf } from '../../authorization/control/challenge';
import { setupToken } from '../../authorization/intake/confirm';
import { scanAllowedAt } from '../../authorization/queue/claim-job';
import { findingsOf } from '../../authorization/queue/results';
import { redirectedTo, retryOffer } from '../../authorization/queue/retry';
import { sayWhyUnread } from '../../results/report/why-unread';
import { findReport, type Report } from '../../results/report/reports';
import { unprovenHosts } from '../../authorization/requests/hosts';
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
import { sayHint } from '../../authorization/control/obstacles';
import { type Phrase, type Say, sayDate, sayTime } from '../../platform/language/wording';
import { isHeld } from './hindrance';
import { type Page, pathTo } from './layout';
import type { OpenedLink } from './open-link';
import { actionButton, copyable, newRequestLink, notice } from './parts';
import { lookLabel, proofInstructions, recordButtons } from './proof-instructions';
import { openableReport, reportStage } from './report';
import { dataLink } from './status-data';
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

type Headed<P> = P extends `${infer Stem}_heading` ? Stem & Phrase : never;

function section(say: Say, phrase: Headed<Phrase>): Html {
  return html`<h2>${say(`${phrase}_heading`)}</h2><p>${say(phrase)}</p>`;
}

async function stage(
  ctx: PageContext,
  opened: OpenedLink,
  report: Report | undefined,
): Promise<Content> {
  const { say } = ctx.language;
  const { row, now } = opened;
  if (row.revoked_at !== null) {
    const stopped = row.error_code === 'customer_stopped';
    return [
      section(say, stopped ? 'status.stopped' : 'status.cancelled'),
      newRequestLink(ctx, row.target),
    ];
  }
  if (row.findings_cleared_at !== null && isScanned(row.state))
    return [section(say, 'status.cleared'), newRequestLink(ctx, row.target)];
  switch (row.state) {
    case 'awaiting_control':
      return isCheckAsked(row)
        ? [section(say, 'proof.checking'), proofInstructions(say, row)]
        : [await signedTwice(ctx, row), proofStage(ctx, opened)];
    case 'blocked':
      return blockedStage(ctx, opened);
    case 'queued': {
      if (await isHeld(ctx, row, now)) return section(say, 'status.held');
      const allowedAt =
        row.quota_spent === 1 || row.routine === 1 ? 0 : await scanAllowedAt(ctx, row);
      if (allowedAt <= now) return section(say, 'status.queued');
      return html`<h2>${say('status.queued_heading')}</h2><p>${say('status.overflow', { date: sayTime(say, allowedAt) })}</p>`;
    }
    case 'leased':
    case 'running':
      return section(say, 'status.running');
    case 'completed':
    case 'failed':
    case 'failed_unknown':
      return scannedStage(ctx, opened, report);
    default:
      return [section(say, 'status.expired'), newRequestLink(ctx, row.target)];
  }
}

function lastMiss(say: Say, row: RequestRow): Content {
  const hint = hintOf(row);
  return (
    hint &&
    notice(html`<strong>${say('proof.missed')}</strong><p>${sayHint(say, hint)}</p>`, 'problem')
  );
}

async function signedTwice(ctx: PageContext, row: RequestRow): Promise<Content> {
  const other = await provenMeanwhile(ctx.db, row);
  if (other === undefined) return null;
  const { say } = ctx.language;
  const isPublished =
    other.control_method !== 'manual_review' &&
    challengesOf(other).some((code) => challengesOf(row).includes(code));
  return notice(
    html`${say('proof.signed_twice', { host: row.host })} ${isPublished && say('proof.same_code')}`,
  );
}

function proofStage(ctx: PageContext, { row, now, path }: OpenedLink): Html {
  const { say } = ctx.language;
  const attempts = { left: CONTROL.maxChecks - row.control_attempts, total: CONTROL.maxChecks };
  const hosts = unprovenHosts(row);
  const button = (name: string, value: string, label: string): Html =>
    html`<form method="post" action="${pathTo(ctx, path)}"><button name="${name}" value="${value}">${label}</button></form>`;
  const checkButton = (method: ControlMethod): Content => {
    if (method === 'dns_txt') return recordButtons(ctx, { row, now, path });
    const label = (host: string): string => lookLabel(say, method, row.twin ? host : undefined);
    const onHost = method === 'meta_tag' ? 'tag_on' : 'file_on';
    return hosts.map((host, index) =>
      index === 0 ? button('method', method, label(host)) : button(onHost, host, label(host)),
    );
  };
  return html`${lastMiss(say, row)}
<h2>${say('proof.heading')}</h2>
<p>${say('proof.intro', { date: sayTime(say, row.expires_at) })} ${say('proof.attempts', attempts)}</p>
<div class="notice"><strong>${say('proof.forward_heading')}</strong><p>${say('proof.forward')}</p>
${copyable(say, 'proof.forward_label', linkUrl(ctx, 'setup', setupToken(ctx, row)))}</div>
${proofInstructions(say, row, checkButton)}`;
}

function blockedStage(ctx: PageContext, { row, now, path }: OpenedLink): Content {
  const { say } = ctx.language;
  const wayOn = canRenewChallenge(ctx, row, now)
    ? html`<p>${say('status.renew_hint')}</p>${actionButton(ctx, `${path}/renew`, say('status.renew'))}`
    : html`<p>${say('status.blocked_final')}</p>${newRequestLink(ctx, row.target)}`;
  return [
    section(say, 'status.blocked'),
    lastMiss(say, row),
    row.look_at !== null && html`<p>${say('status.blocked_watching')}</p>`,
    wayOn,
    row.expires_at > now && html`<p>${say('status.blocked_vouch')}</p>`,
  ];
}

/** Findings wait for the reviewer. What kept us out does not: the customer can mend that meanwhile. */
async function scannedStage(
  ctx: PageContext,
  opened: OpenedLink,
  report: Report | undefined,
): Promise<Content> {
  const { say } = ctx.language;
  const { row } = opened;
  const findings = await findingsOf(ctx.db, row.id);
  const trouble = sayWhyUnread(say, row, findings);
  const wayOn = trouble !== null && anotherGo(ctx, opened, findings?.obstacle ?? null);
  if (report) return [reportStage(ctx, opened, report), wayOn];
  return [
    trouble !== null &&
      notice(
        html`<strong>${say('status.obstacle_heading')}</strong><p class="text">${trouble}</p>`,
        'problem',
      ),
    wayOn,
    row.routine === 0 && section(say, 'status.review'),
    row.reply_by && html`<p>${say('status.reply_by', { date: sayDate(say, row.reply_by) })}</p>`,
  ];
}

function anotherGo(
  ctx: PageContext,
  { row, now, path }: OpenedLink,
  obstacle: ScanObstacle | null,
): Html {
  const { say } = ctx.language;
  const retry = retryOffer(ctx, row, obstacle, now);
  if (retry === null) return newRequestLink(ctx, redirectedTo(obstacle) ?? row.target);
  const values = { host: retry.hostToProve ?? row.host };
  const phrase = retry.hostToProve === null ? 'status.retry' : 'status.retry_twin';
  return html`<p>${say(`${phrase}_hint`, values)}</p>${actionButton(ctx, `${path}/retry`, say(phrase, values))}`;
}
