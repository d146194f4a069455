import { hostOf, parseTarget, siteOf } from '../../../core/target';
import { mintLink } from '../../authorization/links/links';
import { requests } from '../../platform/tables/requests';
import { withRequest } from '../../authorization/requests/with-request';
import { html } from '../../platform/language/html';
import { sayTime } from '../../platform/language/wording';
import { pathTo } from './layout';
import { type OpenedLink, openLink } from './open-link';
import { actionButton, messagePage, notice, stopOffer, textField } from './parts';
import type { PageContext, Handler, PageRoutes } from './visit';
import { TYPED_FORM } from './language-switch';

const SHOWN = 50;

/** The unconfirmed requests of one mailbox, for when it has had its share of confirmation mails. */
export function waitingPages(ctx: PageContext): PageRoutes {
  const { say } = ctx.language;
  const waiting = ({ row, now }: OpenedLink): ReturnType<typeof requests> =>
    requests(ctx.db)
      // With the run's number, the recipient's index wins over that of everyone who is unconfirmed.
      .where({ recipient: row.recipient, run_number: 1, state: 'awaiting_confirmation' })
      .where('confirm_by', '>', now);

  const list: Handler = async ({ token, field }) => {
    const opened = await openLink(ctx, 'waiting', token);
    const website = parseTarget(field('website'));
    const rows = await waiting(opened)
      .where(website.ok ? { site: siteOf(hostOf(website.target)) } : {})
      .orderBy('id', 'desc')
      .limit(SHOWN);
    const error =
      website.ok || website.reason === 'empty' ? undefined : say(`website.${website.reason}`);
    const entries = rows.map(
      ({ id, host, contact_name, accepted_at }) => html`<section class="card">
<p>${say('waiting.entry', { name: contact_name, date: sayTime(say, accepted_at) })}</p>
${actionButton(ctx, opened.path, say('waiting.choose', { host }), { fields: { request: String(id) } })}
</section>`,
    );
    return {
      switchesAt: `${opened.path}/find`,
      title: say('waiting.title'),
      body: html`<p>${say('waiting.intro')}</p>
<form method="post" action="${pathTo(ctx, `${opened.path}/find`)}" id="${TYPED_FORM}">
${textField({ name: 'website', label: say('form.website'), value: field('website'), error, optional: true, keyboard: 'url' })}
<button class="secondary">${say('waiting.find')}</button>
</form>
${entries.length > 0 ? entries : notice(say('waiting.none'))}
${stopOffer(ctx, `${opened.path}/withdraw`)}`,
    };
  };

  return {
    // A POST, because a GET form would drop the query that WordPress needs.
    '/waiting/:token/find': { post: list },
    '/waiting/:token': {
      get: list,
      async post({ token, field }) {
        const opened = await openLink(ctx, 'waiting', token);
        const id = /^\d{1,10}$/.test(field('request')) ? Number(field('request')) : 0;
        if (!(await waiting(opened).where({ id }).first('id')))
          return messagePage(ctx, 410, 'confirm.ended');
        return {
          redirect: `/confirm/${await withRequest(ctx, id, (request) => mintLink(request, 'confirm'))}`,
        };
      },
    },
  };
}
