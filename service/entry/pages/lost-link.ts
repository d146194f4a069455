import { hostOf, parseTarget, siteOf } from '../../../core/target';
import { parseEmail } from '../../authorization/intake/contact';
import { isFlooded } from '../../authorization/intake/flood';
import { isEnabled } from '../../authorization/queue/kill-switch';
import { resendLinksTo } from '../../authorization/intake/resend';
import { html } from '../../platform/language/html';
import { type Page, pathTo } from './layout';
import { messagePage, newRequestLink, notice, textField } from './parts';
import type { PageContext, PageRoutes, Visit } from './visit';
import { SWITCH_FIELD, TYPED_FORM } from './language-switch';

export function lostLinkPages(ctx: PageContext): PageRoutes {
  const { say } = ctx.language;

  function formPage({ field }: Visit, errors?: { email?: string; website?: string }): Page {
    return {
      status: errors ? 422 : 200,
      switchesAt: '/link',
      title: say('link.title'),
      body: html`<p>${say('link.intro')}</p>
<form method="post" action="${pathTo(ctx, '/link')}" id="${TYPED_FORM}">
${textField({ name: 'email', label: say('form.email'), value: field('email'), error: errors?.email, keyboard: 'email', autocomplete: 'email' })}
${textField({ name: 'website', label: say('link.website'), value: field('website'), error: errors?.website, keyboard: 'url', optional: true })}
<button>${say('link.submit')}</button>
</form>`,
    };
  }

  return {
    '/link': {
      get: (visit) => formPage(visit),
      async post(visit) {
        if (visit.field(SWITCH_FIELD) !== '') return formPage(visit);
        const email = parseEmail(visit.field('email'));
        const website = parseTarget(visit.field('website'));
        if (!email.ok) return formPage(visit, { email: say(`email.${email.reason}`) });
        if (!website.ok && website.reason !== 'empty') {
          return formPage(visit, { website: say(`website.${website.reason}`) });
        }
        visit.spend();
        const site = website.ok ? siteOf(hostOf(website.target)) : null;
        await resendLinksTo(ctx, email.value, site, visit.standing());
        return { redirect: '/link/sent' };
      },
    },
    '/link/sent': {
      async get() {
        const now = await ctx.clock.shared(ctx.db);
        const isHeld = (await isFlooded(ctx, ctx.db, now)) || !(await isEnabled(ctx));
        const after = [isHeld && notice(say('link.held')), newRequestLink(ctx)];
        return messagePage(ctx, 200, 'link.sent', { after });
      },
    },
  };
}
