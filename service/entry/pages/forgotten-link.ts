import { tokenIn } from '../../authorization/links/links';
import { followTrace, forgottenTrace } from '../../authorization/links/mailed';
import { stopSite } from '../../authorization/requests/stop';
import { findStoppable } from '../../authorization/requests/stoppable';
import { html } from '../../platform/language/html';
import type { Page } from './layout';
import { actionButton, lostLinkButton, messagePage } from './parts';
import { asksForAll, siteList, stopAllButton, stopAllSection, stopEverything } from './stop-parts';
import type { PageContext, Visit } from './visit';
import { journalByTrace } from '../../authorization/requests/traced-stops';
import { WAYS_OUT } from '../http/ways-out';

/** For a mailed link that a restore has forgotten, whichever page it led to. It can still stop. */
export async function forgottenLinkPage(
  ctx: PageContext,
  { method, path }: { method: string; path: string },
  visit: Visit,
): Promise<Page | undefined> {
  const token = tokenIn(visit.token);
  const trace = await forgottenTrace(ctx, token);
  if (trace === undefined) return undefined;
  const isStop =
    method === 'POST' && WAYS_OUT.test(path) && visit.field('only') + visit.field('site') === '';
  if (isStop) await journalByTrace(ctx, trace);
  const link = await followTrace(ctx, ctx.db, trace);
  const { email } = link;
  if (email === undefined) return messagePage(ctx, 200, 'link.forgotten_ended');

  const stoppable = [...(await findStoppable(ctx, email)).values()];
  const own = stoppable.find(({ site }) => link.isAbout(site));
  const others = stoppable.filter((each) => each.goesOn && each !== own);
  const stopPath = `/stop/${token}`;
  const rest = stopAllSection(ctx, 'stop.others', others, stopPath);
  if (isStop) {
    if (link.isAboutAll || asksForAll(visit)) return stopEverything(ctx, email);
    if (own) {
      await stopSite(ctx, email, own.site);
      return messagePage(ctx, 200, 'stop.done', { host: own.host, after: rest });
    }
  }

  const { say } = ctx.language;
  const offer = link.isAboutAll
    ? others.length > 0 &&
      html`<h2>${say('invite.stop_all_title')}</h2><p>${say('invite.stop_all')}</p>${siteList(ctx, others)}${stopAllButton(ctx, stopPath, 'danger')}`
    : own &&
      html`<h2>${say('stop.title', { host: own.host })}</h2><p>${say('stop.intro', { host: own.host })} ${say('stop.shared')}</p>
${actionButton(ctx, stopPath, say('stop.submit', { host: own.host }), { look: 'danger' })}${rest}`;
  if (!offer) return messagePage(ctx, 200, 'link.forgotten_ended', { after: rest });
  const after = [!WAYS_OUT.test(path) && lostLinkButton(ctx), offer];
  return messagePage(ctx, 200, 'link.forgotten', { after });
}
