import { dayOf } from '../../../core/day';
import { showedTrouble } from '../../authorization/series/sightings';
import type { ControlMethod } from '../../../plugin/contract/control';
import { profileOf, signedMethod } from '../../../plugin/contract/profiles';
import { SERIES_LIMITS } from '../../../plugin/contract/series';
import { DAY } from '../../../runtime/time';
import { hintOf } from '../../authorization/control/miss';
import { type Hindrance, hindranceOf, isHeld } from './hindrance';
import { pathTo } from './layout';
import { type OpenedLink, openLink } from './open-link';
import { actionButton, messagePage, notice } from './parts';
import { lookLabel, proofInstructions, recordInstructions } from './proof-instructions';
import type { PageContext, PageRoutes } from './visit';
import { findRequest } from '../../authorization/requests/row';
import type { RequestRow } from '../../platform/tables/requests';
import { isLeftOut, isOpen } from '../../authorization/requests/states';
import { type Content, type Html, html } from '../../platform/language/html';
import { sayHint } from '../../authorization/control/obstacles';
import { type Phrase, type Say, sayDate, sayLabel, sayTime } from '../../platform/language/wording';
import type { SeriesRow } from '../../platform/tables/series';
import { stateOf } from '../../authorization/series/row';
import { fileHosts, lookAgain } from '../../authorization/series/runs';

export function seriesPages(ctx: PageContext): PageRoutes {
  return {
    '/status/:token/look': {
      async post({ token, field }) {
        const { row, series, path } = await openLink(ctx, 'status', token);
        const method = signedMethod(row, field('method'));
        if (!series || !method) return messagePage(ctx, 400, 'error.bad_request');
        if (await lookAgain(ctx, series.request_id, method)) return { redirect: path };
        const body = html`<p>${ctx.language.say('series.too_many_looks')}</p>
<p><a href="${pathTo(ctx, path)}">${ctx.language.say('mail.open_status')}</a></p>`;
        return { status: 429, title: ctx.language.say('error.too_many_title'), body };
      },
    },
  };
}

/** The last day on which a check can be made. The published window may end before the signed day. */
export function sayLastDay(say: Say, series: SeriesRow): string {
  return sayDate(say, dayOf(series.ends_at - 1));
}

/** What the status page says of a series. It names no finding: those wait for a person. */
export async function seriesPanel(
  ctx: PageContext,
  opened: OpenedLink,
  series: SeriesRow,
  /** The first check's own part of the page says why it read nothing, and offers another try. */
  { toldBelow = false } = {},
): Promise<Content> {
  const { say } = ctx.language;
  const { row, now, path } = opened;
  const state = stateOf(series, now);
  const latest = (await findRequest(ctx.db, series.latest_id)) ?? row;
  const hindrance = state === 'active' ? await hindranceOf(ctx, series, latest, now) : null;
  const facts = await factsOf(ctx, opened, series, latest, hindrance);
  if (state === 'pending')
    return html`<section class="card">${facts}<p>${say('series.pending')}</p></section>`;

  const renew = html`<p><a class="button" href="${pathTo(ctx, `${path}/again`)}">${say('series.renew')}</a></p>`;
  if (state === 'ended') {
    return html`<h2>${say('series.ended_heading')}</h2><p>${say(whyEnded(series), { host: row.host })}</p>
${facts}${series.renewed_as === null && renew}`;
  }
  const isEnding = series.ends_at - now <= 2 * SERIES_LIMITS.reminderDays * DAY;
  return [
    state === 'paused'
      ? await paused(ctx, opened, series, latest, facts)
      : active(ctx, series, latest, facts, hindrance, toldBelow),
    profileOf(row)?.allowsSummaries &&
      html`<p><a href="${pathTo(ctx, `${path}/recipients`)}">${say('recipients.title')}</a></p>`,
    isEnding && html`<p>${say('series.renew_hint')}</p>${renew}`,
  ];
}

function whyEnded({ end_reason }: SeriesRow): Phrase {
  if (end_reason === 'renewed' || end_reason === 'customer_stopped')
    return `series.ended_${end_reason}`;
  return end_reason === 'operator_revoked' || end_reason === 'authorization_changed'
    ? 'series.ended_cancelled'
    : 'series.ended_expired';
}

async function factsOf(
  ctx: PageContext,
  { now }: OpenedLink,
  series: SeriesRow,
  latest: RequestRow,
  hindrance: Hindrance | null,
): Promise<Html> {
  const { say } = ctx.language;
  const fact = (label: Phrase, value: string): Html =>
    html`<li><strong>${sayLabel(say, say(label))}</strong> ${value}</li>`;
  const scanned =
    series.last_scan_id === null ? undefined : await findRequest(ctx.db, series.last_scan_id);
  const next =
    series.next_run_at === null
      ? say(isOpen(latest.state) ? 'series.next_now' : 'series.next_none')
      : sayTime(say, series.next_run_at);
  return html`<ul>${[
    fact('series.frequency', say(`form.repeat_${series.frequency}`)),
    (series.ended_at ?? Infinity) >= series.ends_at && fact('series.ends', sayLastDay(say, series)),
    scanned?.started_at ? fact('series.last', sayTime(say, scanned.started_at)) : null,
    stateOf(series, now) === 'active' &&
      fact('series.next', hindrance?.kind === 'held' ? say('series.next_held') : next),
  ]}</ul>`;
}

function active(
  { language: { say } }: PageContext,
  series: SeriesRow,
  latest: RequestRow,
  facts: Html,
  hindrance: Hindrance | null,
  toldBelow: boolean,
): Html {
  const { review_until, ends_at } = series;
  return html`<h2>${say(`series.${hindrance?.kind ?? 'active'}_heading`)}</h2>
${hindrance && !(toldBelow && hindrance.kind === 'unread') && notice(hindrance.text, 'problem')}
<p>${say('series.active')}</p>
${facts}
${review_until === null && html`<p>${say('series.keep_proof')}</p>`}
${review_until !== null && review_until < ends_at && html`<p>${say('series.review_until', { date: sayTime(say, review_until) })}</p>${recordInstructions(say, latest)}`}`;
}

async function paused(
  ctx: PageContext,
  { path, now }: OpenedLink,
  series: SeriesRow,
  latest: RequestRow,
  facts: Html,
): Promise<Html> {
  const { say } = ctx.language;
  const hint = hintOf(latest);
  const trouble =
    isLeftOut(latest) && (await showedTrouble(ctx.db, latest))
      ? notice(say('series.site_trouble', { host: latest.host }), 'problem')
      : null;
  const isLooking = isOpen(latest.state);
  const button = (method: ControlMethod): Content =>
    !isLooking &&
    actionButton(ctx, `${path}/look`, lookLabel(say, method), {
      fields: { method },
    });
  const since = { host: latest.host, date: sayTime(say, series.proof_lost_at ?? 0) };
  const hosts = fileHosts(series);
  return html`<h2>${say('series.paused_heading')}</h2><p>${say('series.paused', since)} ${say('series.paused_dns')}</p>
${facts}
${(await isHeld(ctx, latest, now)) && notice(say('status.held'), 'problem')}
${isLooking && notice(html`<strong>${say('proof.checking_heading')}</strong><p>${say('proof.checking')} <a href="${pathTo(ctx, path)}">${say('status.refresh')}</a></p>`)}
${trouble ?? (hint && notice(sayHint(say, hint), 'problem'))}
${proofInstructions(say, { ...latest, look_at: null }, button, hosts.length > 0 ? hosts : [latest.host])}`;
}
