import { challengesOf } from '../../authorization/control/challenge';
import { useOfCodes } from '../../authorization/control/same-site';
import type { RequestRow } from '../../platform/tables/requests';
import { wasStopped } from '../../authorization/requests/stop';
import { html } from '../../platform/language/html';
import { openLink } from './open-link';
import { messagePage } from './parts';
import { proofInstructions } from './proof-instructions';
import type { PageContext, PageRoutes } from './visit';

/** The page to forward. It has no action, and says nothing of the contact or the result. */
export function setupPages(ctx: PageContext): PageRoutes {
  const { say } = ctx.language;
  return {
    '/setup/:token': {
      async get({ token }) {
        const { row, now } = await openLink(ctx, 'setup', token);
        const removable = say('setup.removable', { codes: codeBeginnings(row) });
        if (await wasStopped(ctx.db, row))
          return messagePage(ctx, 200, 'stop.request', {
            after: html`<p>${say('stop.setup')} ${removable}</p>`,
          });
        const title = say('setup.title', { host: row.host });
        const use = await useOfCodes(ctx.db, row, now);
        if (use.need === 'keep') return { title, body: html`<p>${say('setup.keep')}</p>` };
        if (use.need === 'none')
          return { title, body: html`<p>${say('setup.over')} ${removable}</p>` };
        return {
          title,
          body: html`<p>${say('setup.intro')}</p>${proofInstructions(say, use.row)}
<p>${say('setup.after')} ${use.row.series_id !== null && say('setup.leave')}</p>`,
        };
      },
    },
  };
}

/** The site may also have the record of a later request, or of someone else, and that must stay. */
function codeBeginnings(row: RequestRow): string {
  return challengesOf(row)
    .map((code) => `${code.slice(0, 8)}…`)
    .join(', ');
}
