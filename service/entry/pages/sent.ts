import { readableHost } from '../../../core/readable-host';
import { withdrawUnconfirmed } from '../../authorization/intake/confirm';
import { whyUnmailed } from '../../authorization/intake/confirmation-mail';
import { resendLink } from '../../authorization/intake/resend';
import { isEnabled } from '../../authorization/queue/kill-switch';
import type { MailRow } from '../../platform/tables/mail';
import type { RequestRow } from '../../platform/tables/requests';
import { latestMail } from '../../platform/outbox/outbox';
import { html } from '../../platform/language/html';
import { type Phrase, sayTime } from '../../platform/language/wording';
import { pastConfirmationPage } from './confirm';
import { formAgain } from './form-again';
import { type Page, pathTo } from './layout';
import { type OpenedLink, openLink } from './open-link';
import { actionButton, notice } from './parts';
import { isSolved, newPuzzle } from './puzzle';
import type { PageContext, PageRoutes } from './visit';

/** What the browser that signed may do. It has proven nothing, so its powers end at confirmation. */
export function sentPages(ctx: PageContext): PageRoutes {
  return {
    '/sent/:token': {
      get: async ({ token, field }) =>
        sentPage(ctx, await openLink(ctx, 'sent', token), field('resend')),
    },
    '/sent/:token/resend': {
      async post({ token, field, spend, standing }) {
        const { row, path } = await openLink(ctx, 'sent', token);
        if (row.state !== 'awaiting_confirmation') return pastConfirmationPage(ctx, row);
        spend();
        const hasSolved = await isSolved(ctx, await puzzlePurpose(ctx, row), field('solution'));
        const isSent = await resendLink(ctx, row.id, standing(hasSolved));
        return { redirect: `${path}?resend=${isSent ? 'sent' : 'unsent'}` };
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
  const why = (mail === undefined || resend === 'unsent') && (await whyUnmailed(ctx, row, now));
  if (why === 'held') return heldPage(ctx, row, path, resend === 'unsent');
  const overQuota = why && (why === 'listed' ? 'sent.listed' : 'sent.held_back');
  const hitch = await hitchOf(ctx, mail);
  return {
    title: say('sent.title'),
    body: html`${resend === 'sent' && !hitch && notice(say('sent.again'))}
${hitch && notice(say(hitch), 'problem')}
<p>${say(why || hitch ? 'sent.address' : 'sent.intro')}</p>
<p class="address">${row.contact_email.replace(/[^@]+$/, readableHost)}</p>
${overQuota && notice(say(overQuota, { subject: say('mail.waiting_list_subject') }))}
<p>${say('sent.next', { host: row.host, date: sayTime(say, row.confirm_by) })}</p>
<div class="actions">
${actionButton(ctx, `${path}/resend`, say('sent.resend'), { look: 'secondary' })}
${actionButton(ctx, `${path}/correct`, say('sent.wrong'), { look: 'secondary' })}
</div>`,
  };
}

async function hitchOf(ctx: PageContext, mail: MailRow | undefined): Promise<Phrase | false> {
  if (mail?.state === 'failed')
    return mail.outcome === 'deferred' ? 'sent.not_sent' : 'sent.undeliverable';
  if (mail?.state !== 'pending') return false;
  return (mail.fault !== null || !(await isEnabled(ctx))) && 'sent.delayed';
}

/** It names the latest mail, so one solution earns one mail. */
async function puzzlePurpose(ctx: PageContext, row: RequestRow): Promise<string> {
  const mail = await latestMail(ctx.db, { request_id: row.id, kind: 'confirmation' });
  return `${row.identity} after ${mail?.id ?? 0}`;
}

/** The form is flooded. Without JavaScript the button still asks, and a person can be asked too. */
async function heldPage(
  ctx: PageContext,
  row: RequestRow,
  path: string,
  hasTried: boolean,
): Promise<Page> {
  const { say } = ctx.language;
  const { reply_to: email } = ctx.config;
  const values = { host: row.host, date: sayTime(say, row.confirm_by), id: String(row.id) };
  const puzzle = await newPuzzle(ctx, await puzzlePurpose(ctx, row));
  return {
    title: say('sent.held_title'),
    body: html`${hasTried && notice(say('sent.still_held'), 'problem')}
<p>${say('sent.held', values)}</p>
<p class="address">${row.contact_email.replace(/[^@]+$/, readableHost)}</p>
<noscript><p>${say('sent.no_script')}</p></noscript>
<p>${say('sent.later', values)} ${email ? say('sent.write', { ...values, email }) : say('sent.contact', values)}</p>
<div class="actions">
<form method="post" action="${pathTo(ctx, `${path}/resend`)}" data-puzzle="${puzzle}" data-working="${say('sent.working')}"><input type="hidden" name="solution"><button aria-live="polite">${say('sent.send')}</button></form>
${actionButton(ctx, `${path}/correct`, say('sent.wrong'), { look: 'secondary' })}
</div>`,
  };
}
