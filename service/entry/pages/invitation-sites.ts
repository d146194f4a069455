import { readableHost } from '../../../core/readable-host';
import { CONTROL, type ControlMethod } from '../../../plugin/contract/control';
import { profileOf, signedMethod } from '../../../plugin/contract/profiles';
import { hintOf } from '../../authorization/control/miss';
import { isCheckAsked } from '../../authorization/control/request-check';
import { paced } from '../../../runtime/paced';
import { isEnabled } from '../../authorization/queue/kill-switch';
import { findRequest } from '../../authorization/requests/row';
import { type Hindrance, hindranceOf } from './hindrance';
import { type Page, pathTo } from './layout';
import { actionButton, notice } from './parts';
import {
  fileSteps,
  lookLabel,
  recordButtons,
  recordFields,
  recordOf,
  tagSteps,
} from './proof-instructions';
import { unprovenHosts } from '../../authorization/requests/hosts';
import { sayLastDay } from './series';
import { type Content, type Html, html } from '../../platform/language/html';
import { sayHint } from '../../authorization/control/obstacles';
import type { Phrase } from '../../platform/language/wording';
import type { SignedSite } from '../../authorization/invitations/signed-sites';
import { findStoppable, type Stoppable } from '../../authorization/requests/stoppable';
import type { OpenedInvitation } from '../../authorization/invitations/links';
import { unlessDamaged } from '../../platform/tables/damaged';
import type { PageContext } from './visit';

type PageAt = Pick<OpenedInvitation, 'path' | 'now'>;

const ORDER = ['paused', 'pending', 'active', 'ended'];

/** The one page for all of a client's sites. It names no finding: those wait for a person. */
export async function sitesPage(
  ctx: PageContext,
  { row: { contact_email }, path, now }: OpenedInvitation,
  sites: SignedSite[],
  problem?: Phrase,
): Promise<Page> {
  const { say } = ctx.language;
  const stoppable = await findStoppable(ctx, contact_email);
  const unproven = sites.filter(({ state }) => state === 'pending' || state === 'paused');
  const records = unproven
    .map(({ row }) => recordOf(row))
    .map(({ fullName, value }) => `${fullName}. TXT "${value}"`);
  const sorted = sites.toSorted((a, b) => ORDER.indexOf(a.state) - ORDER.indexOf(b.state));
  const isPaused = !(await isEnabled(ctx));
  const hindrances = new Map<SignedSite, Hindrance | null>();
  for await (const site of paced(sites.filter(({ state }) => state === 'active'))) {
    const latest = (await findRequest(ctx.db, site.series.latest_id)) ?? site.row;
    hindrances.set(site, await hindranceOf(ctx, site.series, latest, now));
  }
  return {
    title: say('invite.sites_title'),
    problem: problem && notice(say(problem), 'problem'),
    live: { path, isBusy: !isPaused && sites.some(({ row }) => isCheckAsked(row)) },
    body: html`${isPaused && sites.some(({ state }) => state !== 'ended') && notice(say('status.held'), 'problem')}
${sites.some(({ state }) => state === 'pending') && notice(html`<strong>${say('invite.proof_heading')}</strong><p>${say('invite.proof')}</p>`)}
${records.length > 1 && html`<details><summary>${say('invite.all_records')}</summary><pre class="verbatim" dir="ltr">${records.join('\n')}</pre></details>`}
${sorted.map((site) => card(ctx, { path, now }, site, stoppable.get(site.row.site), hindrances.get(site)))}
<p class="actions"><a href="${pathTo(ctx, path)}">${say('status.refresh')}</a>
${[...stoppable.values()].some(({ goesOn }) => goesOn) && html`<a href="${pathTo(ctx, `${path}/leave`)}">${say('series.stop')}</a>`}</p>`,
  };
}

function card(
  ctx: PageContext,
  { path, now }: PageAt,
  site: SignedSite,
  left: Stoppable | undefined,
  hindrance?: Hindrance | null,
): Html {
  const { say } = ctx.language;
  const { row, series, state } = site;
  const open = (label: string, to = ''): Html =>
    actionButton(ctx, `${path}/site`, label, {
      look: 'quiet',
      fields: { site: String(row.id), to },
    });
  const isUnproven = state === 'pending' || state === 'paused';
  return html`<section class="card site">
<h2>${readableHost(row.host)}</h2>
<p><strong>${say(hindrance ? `series.${hindrance.kind}_heading` : statePhrase(site, left))}</strong>
${state !== 'ended' && html`<br><span class="muted">${say(`form.repeat_${series.frequency}`)}, ${say('invite.until', { date: sayLastDay(say, series) })}</span>`}</p>
${isUnproven && proof(ctx, { path, now }, site)}
<div class="actions">${[
    open(say(isUnproven ? 'invite.help' : 'invite.details')),
    state !== 'ended' &&
      series.started_at !== null &&
      series.remind_at === null &&
      open(say('series.renew'), 'again'),
    state === 'active' &&
      profileOf(row)?.allowsSummaries &&
      open(say('recipients.title'), 'recipients'),
    left?.goesOn && open(say('invite.stop_site', { host: row.host }), 'withdraw'),
  ]}</div>
</section>`;
}

function statePhrase({ row, series, state }: SignedSite, left: Stoppable | undefined): Phrase {
  if (state !== 'ended') return `invite.state_${state}`;
  if (left?.hasSeries) return 'invite.state_renewed';
  const isStopped = row.stopped_at !== null || series.end_reason === 'customer_stopped';
  return isStopped && !left?.isAuthorized ? 'invite.state_stopped' : 'invite.state_ended';
}

function proof(ctx: PageContext, { path, now }: PageAt, { row, state }: SignedSite): Content {
  const { say } = ctx.language;
  const record = recordFields(say, row);
  // The site's own page has the way on from here.
  if (state === 'paused') return record;
  if (row.state !== 'awaiting_control') return [notice(say('status.blocked'), 'problem'), record];
  if (isCheckAsked(row))
    return [
      notice(
        html`<strong>${say('proof.checking_heading')}</strong><p>${say('proof.checking')}</p>`,
      ),
      record,
    ];

  const hint = unlessDamaged(ctx.log, () => hintOf(row));
  const button = (method: ControlMethod, host: string): Html =>
    actionButton(ctx, `${path}/look`, lookLabel(say, method, host), {
      look: 'secondary',
      fields: { site: String(row.id), method, host },
    });
  const attempts = { left: CONTROL.maxChecks - row.control_attempts, total: CONTROL.maxChecks };
  return html`${hint && notice(html`<strong>${say('proof.missed')}</strong><p>${sayHint(say, hint)} ${say('proof.attempts', attempts)}</p>`, 'problem')}
${record}${recordButtons(ctx, { row, now, path: `${path}/look` }, { look: 'secondary', fields: { site: String(row.id) } })}
<details><summary>${say('invite.or_file')}</summary>${fileSteps(say, row)}
${unprovenHosts(row).map((host) => button('https_file', host))}</details>
${
  signedMethod(row, 'meta_tag') &&
  html`<details><summary>${say('invite.or_tag')}</summary>${tagSteps(say, row)}
${unprovenHosts(row).map((host) => button('meta_tag', host))}</details>`
}`;
}
