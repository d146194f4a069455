import type { OpenedInvitation } from '../../authorization/invitations/links';
import { sitesOf } from '../../authorization/invitations/rows';
import { decline, stopSite } from '../../authorization/requests/stop';
import { findStoppable } from '../../authorization/requests/stoppable';
import { type Content, html } from '../../platform/language/html';
import type { InvitationRow } from '../../platform/tables/invitations';
import type { Page } from './layout';
import { openInvitation } from './open-link';
import { actionButton, messagePage } from './parts';
import { asksForAll, siteList, stopAllButton, stopAllSection, stopEverything } from './stop-parts';
import type { PageContext, PageRoutes } from './visit';

// Declining an invitation, and stopping what was signed with it.

/** It works whatever the link's age, a quota or the kill switch says. */
export function wayOut(
  ctx: PageContext,
  purpose: 'invite' | 'leave',
  suffix: string,
): PageRoutes[string] {
  const { say } = ctx.language;
  const declined = async ({ row, path }: OpenedInvitation): Promise<Page> =>
    messagePage(ctx, 200, 'invite.declined', {
      after: await earlierChecks(ctx, row, path + suffix),
    });
  return {
    async get({ token }): Promise<Page> {
      const opened = await openInvitation(ctx, purpose, token);
      const { row, path } = opened;
      if (row.state === 'declined' && !(await isEmptied(ctx, row))) return declined(opened);
      if (row.state !== 'signed') {
        const body = html`<p>${say('invite.decline_intro', { email: row.contact_email })}</p>${actionButton(ctx, path + suffix, say('invite.decline'), { fields: { only: 'decline' } })}
${await earlierChecks(ctx, row, path + suffix)}`;
        return { title: say('invite.decline_title'), body };
      }
      const stoppable = await findStoppable(ctx, row.contact_email);
      const going = [...stoppable.values()].filter(({ goesOn }) => goesOn);
      if (going.length === 0) return messagePage(ctx, 200, 'invite.stopped');
      const after = [siteList(ctx, going), stopAllButton(ctx, path + suffix, 'danger')];
      return messagePage(ctx, 200, 'invite.stop_all', { after });
    },
    // Mail providers post here too, for one-click unsubscribe: it needs no field, and never redirects.
    async post(visit) {
      const opened = await openInvitation(ctx, purpose, visit.token);
      const { row, path } = opened;
      if (asksForAll(visit)) return stopEverything(ctx, row.contact_email);
      const isSigned = (await decline(ctx, row))?.state === 'signed';
      // The button promised no more than to decline. If another tab has signed since, it asks again.
      if (visit.field('only') === 'decline')
        return isSigned ? { redirect: path + suffix } : declined(opened);
      if (isSigned) return stopEverything(ctx, row.contact_email);
      // As in any mail about a site, Unsubscribe stops it: this invitation may be a renewal.
      for (const { site } of await sitesOf(ctx.db, row))
        await stopSite(ctx, row.contact_email, site);
      return declined(opened);
    },
  };
}

export async function earlierChecks(
  ctx: PageContext,
  row: InvitationRow,
  path: string,
): Promise<Content> {
  const stoppable = await findStoppable(ctx, row.contact_email);
  const earlier = [...stoppable.values()].filter(({ isAuthorized }) => isAuthorized);
  return stopAllSection(ctx, 'stop.earlier', earlier, path);
}

/** Stops for single sites have taken them all out. Unlike declining, that refuses no other invitation. */
export async function isEmptied(ctx: PageContext, row: InvitationRow): Promise<boolean> {
  return (await sitesOf(ctx.db, row)).length === 0;
}
