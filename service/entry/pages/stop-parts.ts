import { readableHost } from '../../../core/readable-host';
import { stopAll } from '../../authorization/requests/stop';
import { findStoppable, type Stoppable } from '../../authorization/requests/stoppable';
import { type Content, html, type Html } from '../../platform/language/html';
import { type Page, pathTo } from './layout';
import type { OpenedLink } from './open-link';
import { actionButton, messagePage } from './parts';
import type { PageContext, Visit } from './visit';

// What any page offers for stopping.

export const SITES_SHOWN = 200;

/** For a page behind a mailed link, while there is something to stop at its site. */
export async function stopLink(ctx: PageContext, { row, path }: OpenedLink): Promise<Content> {
  const left = await findStoppable(ctx, row.contact_email, { site: row.site });
  return (
    left.get(row.site)?.goesOn &&
    html`<p><a href="${pathTo(ctx, `${path}/withdraw`)}">${ctx.language.say('stop.link', { host: row.host })}</a></p>`
  );
}

/** For a page that is about something else. Nothing if there are no sites. */
export function stopAllSection(
  ctx: PageContext,
  text: 'stop.others' | 'stop.earlier',
  sites: Stoppable[],
  path: string,
): Content {
  const { say } = ctx.language;
  return (
    sites.length > 0 &&
    html`<h2>${say(`${text}_heading`)}</h2><p>${say(text)}</p>${siteList(ctx, sites)}
<p>${say('stop.all_hint')}</p>${stopAllButton(ctx, path, 'secondary')}`
  );
}

export function siteList({ language: { say } }: PageContext, sites: Stoppable[]): Html {
  const count = sites.length - SITES_SHOWN;
  return html`<ul>${sites.slice(0, SITES_SHOWN).map(({ host }) => html`<li>${readableHost(host)}</li>`)}
${count > 0 && html`<li>${say('stop.more_sites', { count })}</li>`}</ul>`;
}

export function stopAllButton(ctx: PageContext, path: string, look: 'danger' | 'secondary'): Html {
  return actionButton(ctx, path, ctx.language.say('series.stop'), { look, fields: { all: 'yes' } });
}

export function asksForAll({ field }: Visit): boolean {
  return field('all') === 'yes';
}

export async function stopEverything(ctx: PageContext, email: string): Promise<Page> {
  await stopAll(ctx, email);
  return messagePage(ctx, 200, 'invite.stopped');
}
