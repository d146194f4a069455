import { stopSite, wasStopped } from '../../authorization/requests/stop';
import { findStoppable, type Stoppable } from '../../authorization/requests/stoppable';
import type { RequestRow } from '../../platform/tables/requests';
import { type Content, type Html, html } from '../../platform/language/html';
import type { Phrase } from '../../platform/language/wording';
import type { Page } from './layout';
import { followLink } from './open-link';
import { actionButton, messagePage } from './parts';
import {
  asksForAll,
  SITES_SHOWN,
  stopAllButton,
  stopAllSection,
  stopEverything,
} from './stop-parts';
import type { PageContext, PageRoutes } from './visit';

/** Stop works from every link that was mailed, however old, whatever a quota or the kill switch says. */
export function stopPages(ctx: PageContext): PageRoutes {
  const handlers = (
    purpose: 'stop' | 'status' | 'confirm' | 'waiting',
    suffix: string,
  ): PageRoutes[string] => ({
    async get({ token }) {
      const { row, path } = await followLink(ctx, purpose, token);
      return stopPage(ctx, row, path + suffix);
    },
    // Mail providers post here too, for one-click unsubscribe: it needs no field, and never redirects.
    async post(visit) {
      const { row, path } = await followLink(ctx, purpose, visit.token);
      if (asksForAll(visit)) return stopEverything(ctx, row.contact_email);
      await stopSite(ctx, row.contact_email, row.site);
      const after = otherSites(
        ctx,
        row,
        await findStoppable(ctx, row.contact_email),
        path + suffix,
      );
      return messagePage(ctx, 200, doneMessage(row), { host: row.host, after });
    },
  });
  return {
    '/stop/:token': handlers('stop', ''),
    '/stop/:token/all': severalSites(ctx),
    '/status/:token/withdraw': handlers('status', '/withdraw'),
    '/confirm/:token/withdraw': handlers('confirm', '/withdraw'),
    '/waiting/:token/withdraw': handlers('waiting', '/withdraw'),
  };
}

/** For a mail about several sites. Unsubscribing from it, which posts no field, stops them all. */
function severalSites(ctx: PageContext): PageRoutes[string] {
  const { say } = ctx.language;
  const open = async (token: string): Promise<{ email: string; path: string }> => {
    const { row, path } = await followLink(ctx, 'stop', token);
    return { email: row.contact_email, path: `${path}/all` };
  };
  const choices = async (email: string, path: string): Promise<Content> => {
    const going = [...(await findStoppable(ctx, email)).values()].filter(({ goesOn }) => goesOn);
    const button = ({ site, host }: Stoppable): Html =>
      html`<div class="actions">${actionButton(ctx, path, say('stop.submit', { host }), { look: 'secondary', fields: { site } })}</div>`;
    return (
      going.length > 0 &&
      html`${going.slice(0, SITES_SHOWN).map(button)}
<h2>${say('invite.stop_all_title')}</h2><p>${say('stop.all_hint')}</p>${stopAllButton(ctx, path, 'danger')}`
    );
  };
  return {
    async get({ token }) {
      const { email, path } = await open(token);
      const left = await choices(email, path);
      if (!left) return messagePage(ctx, 200, 'invite.stopped');
      return { title: say('month.stop_title'), body: html`<p>${say('mail.stop')}</p>${left}` };
    },
    async post({ token, field }) {
      const { email, path } = await open(token);
      const site = field('site');
      if (site === '') return stopEverything(ctx, email);
      const own = (await findStoppable(ctx, email, { site })).get(site);
      if (own === undefined) return { redirect: path };
      await stopSite(ctx, email, site);
      return messagePage(ctx, 200, 'stop.done', {
        host: own.host,
        after: await choices(email, path),
      });
    },
  };
}

/** It goes by what the mailbox has for the site, not by how the link's own request stands. */
async function stopPage(ctx: PageContext, row: RequestRow, path: string): Promise<Page> {
  const { say } = ctx.language;
  const values = { host: row.host };
  const stoppable = await findStoppable(ctx, row.contact_email);
  const own = stoppable.get(row.site);
  const others = otherSites(ctx, row, stoppable, path);
  const offer = (text: Phrase, label: Phrase): Html =>
    html`<p>${say(text, values)} ${say('stop.shared')}</p>
${actionButton(ctx, path, say(label, values), { look: 'danger' })}`;
  if (own?.goesOn) {
    return {
      title: say(own.hasSeries ? 'stop.series_title' : 'stop.title', values),
      body: html`${offer(own.hasSeries ? 'stop.series' : 'stop.intro', 'stop.submit')}${others}`,
    };
  }
  const message = (await wasStopped(ctx.db, row)) ? doneMessage(row) : 'stop.ended';
  const after = [own && offer('stop.void_hint', 'stop.void'), others];
  return messagePage(ctx, 200, message, { ...values, after });
}

/** Only someone who was given a code can have a record or file to remove. */
function doneMessage({ challenges }: RequestRow): 'stop.done' | 'stop.series_done' {
  return challenges === null ? 'stop.done' : 'stop.series_done';
}

function otherSites(
  ctx: PageContext,
  row: RequestRow,
  stoppable: Map<string, Stoppable>,
  path: string,
): Content {
  const others = [...stoppable.values()].filter(({ site, goesOn }) => goesOn && site !== row.site);
  return stopAllSection(ctx, 'stop.others', others, path);
}
