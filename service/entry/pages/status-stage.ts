import { CONTROL, type ControlMethod } from '../../../plugin/contract/control';
import type { ScanObstacle } from '../../../plugin/contract/obstacles';
import { challengesOf } from '../../authorization/control/challenge';
import { hintOf } from '../../authorization/control/miss';
import { sayHint } from '../../authorization/control/obstacles';
import { canRenewChallenge, isCheckAsked } from '../../authorization/control/request-check';
import { provenMeanwhile } from '../../authorization/control/same-site';
import { setupToken } from '../../authorization/intake/confirm';
import { linkUrl } from '../../authorization/links/links';
import { scanAllowedAt } from '../../authorization/queue/claim-job';
import { findingsOf } from '../../authorization/queue/results';
import { redirectedTo, retryOffer } from '../../authorization/queue/retry';
import { unprovenHosts } from '../../authorization/requests/hosts';
import { isScanned } from '../../authorization/requests/states';
import { type Content, html, type Html } from '../../platform/language/html';
import { type Phrase, type Say, sayDate, sayTime } from '../../platform/language/wording';
import type { RequestRow } from '../../platform/tables/requests';
import type { Report } from '../../results/report/reports';
import { sayWhyUnread } from '../../results/report/why-unread';
import { isHeld } from './hindrance';
import { pathTo } from './layout';
import type { OpenedLink } from './open-link';
import { actionButton, copyable, newRequestLink, notice } from './parts';
import { lookLabel, proofInstructions, recordButtons } from './proof-instructions';
import { reportStage } from './report';
import type { PageContext } from './visit';

// The part of the status page that says where one request stands, and what its customer can do next.

type Headed<P> = P extends `${infer Stem}_heading` ? Stem & Phrase : never;

function section(say: Say, phrase: Headed<Phrase>): Html {
  return html`<h2>${say(`${phrase}_heading`)}</h2><p>${say(phrase)}</p>`;
}

export async function stage(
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
