import { confirmRequest } from '../../authorization/intake/confirm';
import { evidenceOf, summaryLanguageOf } from '../../authorization/intake/evidence';
import { wasStopped } from '../../authorization/requests/stop';
import type { RequestRow } from '../../platform/tables/requests';
import { html } from '../../platform/language/html';
import type { Page } from './layout';
import { openLink } from './open-link';
import { actionButton, lostLinkButton, messagePage, newRequestLink, spelling } from './parts';
import { stopLink } from './stop-parts';
import type { PageContext, PageRoutes } from './visit';
import { summaryBlock } from './form-views';

export function confirmPages(ctx: PageContext): PageRoutes {
  const { say } = ctx.language;
  return {
    '/confirm/:token': {
      async get({ token }) {
        const opened = await openLink(ctx, 'confirm', token);
        const { row, path } = opened;
        const stop = await stopLink(ctx, opened);
        if (row.state !== 'awaiting_confirmation') {
          const page = await pastConfirmationPage(ctx, row);
          return { ...page, body: [page.body, stop] };
        }
        const evidence = await evidenceOf(ctx.db, row);
        const summary = evidence?.summary ?? row.target;
        return {
          title: say('confirm.title'),
          body: html`<p>${say('confirm.intro')}</p>
${summaryBlock(summary, evidence ? summaryLanguageOf(evidence) : null)}
${spelling(ctx, row.host)}
${row.previous_id !== null && html`<p>${say('confirm.kept_proof')}</p>`}
${actionButton(ctx, path, say('confirm.submit'))}
<p class="muted">${say('confirm.not_you')}</p>${stop}`,
        };
      },
      async post(visit) {
        const { row, token } = await openLink(ctx, 'confirm', visit.token);
        const outcome = await confirmRequest(ctx, row.id, token);
        if (outcome.ok) return { redirect: `/status/${outcome.statusToken}` };
        return outcome.reason === 'contact_quota'
          ? messagePage(ctx, 429, 'confirm.quota')
          : pastConfirmationPage(ctx, outcome.row);
      },
    },
  };
}

/** For a request that can no longer be confirmed, because it was or because it ended. */
export async function pastConfirmationPage(ctx: PageContext, row: RequestRow): Promise<Page> {
  // Whoever typed the address sees this too, so it speaks of this request alone.
  if (await wasStopped(ctx.db, row))
    return messagePage(ctx, 410, 'stop.request', { after: newRequestLink(ctx, row.target) });
  if (row.confirmed_at === null) {
    return messagePage(ctx, 410, 'confirm.ended', { after: newRequestLink(ctx, row.target) });
  }
  return messagePage(ctx, 410, 'confirm.done', { after: lostLinkButton(ctx) });
}
