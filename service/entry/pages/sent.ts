import { readableHost } from '../../../core/readable-host';
import { withdrawUnconfirmed } from '../../authorization/intake/confirm';
import { isListed } from '../../authorization/intake/confirmation-mail';
import { resendLink } from '../../authorization/intake/resend';
import { latestMail } from '../../platform/outbox/outbox';
import { html } from '../../platform/language/html';
import { sayTime } from '../../platform/language/wording';
import { pastConfirmationPage } from './confirm';
import { formAgain } from './form-again';
import type { Page } from './layout';
import { type OpenedLink, openLink } from './open-link';
import { actionButton, notice } from './parts';
import type { PageContext, PageRoutes } from './visit';

/** What the browser that signed may do. It has proven nothing, so its powers end at confirmation. */
export function sentPages(ctx: PageContext): PageRoutes {
  return {
    '/sent/:token': {
      get: async ({ token, field }) =>
        sentPage(ctx, await openLink(ctx, 'sent', token), field('resend')),
    },
    '/sent/:token/resend': {
      async post({ token, spend }) {
        const { row, path } = await openLink(ctx, 'sent', token);
        if (row.state !== 'awaiting_confirmation') return pastConfirmationPage(ctx, row);
        spend();
        return {
          redirect: `${path}?resend=${(await resendLink(ctx, row.id)) ? 'sent' : 'listed'}`,
        };
      },
    },
    '/sent/:token/correct': {
      async post({ token }) {
        const opened = await openLink(ctx, 'sent', token);
        const row = await withdrawUnconfirmed(ctx, opened.row.id);
        if (row.confirmed_at !== null) return pastConfirmationPage(ctx, row);
        return formAgain(ctx, opened, ctx.language.say('form.corrected'));
      },
    },
  };
}

async function sentPage(
  ctx: PageContext,
  { row, path, now }: OpenedLink,
  resend: string,
): Promise<Page> {
  const { say } = ctx.language;
  if (row.state !== 'awaiting_confirmation') return pastConfirmationPage(ctx, row);
  const mail = await latestMail(ctx.db, { request_id: row.id, kind: 'confirmation' });
  const overQuota =
    (mail === undefined || resend === 'listed') &&
    ((await isListed(ctx.db, row, now)) ? 'sent.listed' : 'sent.held_back');
  return {
    title: say('sent.title'),
    body: html`${resend === 'sent' && notice(say('sent.again'))}
${mail?.state === 'failed' && notice(say('sent.undeliverable'), 'problem')}
<p>${say('sent.intro')}</p>
<p class="address">${row.contact_email.replace(/[^@]+$/, readableHost)}</p>
${overQuota && notice(say(overQuota, { subject: say('mail.waiting_list_subject') }))}
<p>${say('sent.next', { host: row.host, date: sayTime(say, row.confirm_by) })}</p>
<div class="actions">
${actionButton(ctx, `${path}/resend`, say('sent.resend'), { look: 'secondary' })}
${actionButton(ctx, `${path}/correct`, say('sent.wrong'), { look: 'secondary' })}
</div>`,
  };
}
