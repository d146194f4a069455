import { invitationPages } from './invitation';
import { mailboxPages } from './mailbox';
import { privacyPages } from './privacy';
import { seriesPages } from './series';
import { readLogo } from '../../results/report/logo';
import { confirmPages } from './confirm';
import { formPages } from './form';
import { lostLinkPages } from './lost-link';
import { messagePage } from './parts';
import { reportPages } from './report';
import { scannerPages } from './scanner';
import { sentPages } from './sent';
import { setupPages } from './setup';
import { statusPages } from './status';
import { stopPages } from './stop';
import type { PageContext, PageRoutes } from './visit';
import { waitingPages } from './waiting';
import { switchPages } from './language-switch';
import { carePages } from './care';
import { recipientPages } from './recipients';

export function allPages(ctx: PageContext): PageRoutes {
  return {
    ...formPages(ctx),
    ...sentPages(ctx),
    ...confirmPages(ctx),
    ...waitingPages(ctx),
    ...statusPages(ctx),
    ...seriesPages(ctx),
    ...invitationPages(ctx),
    ...reportPages(ctx),
    ...carePages(ctx),
    ...recipientPages(ctx),
    ...stopPages(ctx),
    ...setupPages(ctx),
    ...lostLinkPages(ctx),
    ...scannerPages(ctx),
    ...privacyPages(ctx),
    ...switchPages(),
    ...(ctx.pagesBase === undefined && mailboxPages(ctx)),
    '/logo': {
      async get() {
        const logo = await readLogo(ctx);
        return logo
          ? { file: { type: logo.type, body: logo.bytes } }
          : messagePage(ctx, 404, 'error.not_found');
      },
    },
  };
}
