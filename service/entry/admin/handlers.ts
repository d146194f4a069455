import type { Context } from '../../platform/context';
import { draftHandlers } from './drafts-handlers';
import { evidenceHandlers } from './evidence-handlers';
import { holdHandlers } from './holds-handlers';
import { invitationHandlers } from './invitations-handlers';
import { overviewHandlers } from './overview-handlers';
import { privacyHandlers } from './privacy-handlers';
import { proofHandlers } from './proofs-handlers';
import { reportHandlers } from './reports-handlers';
import { requestHandlers } from './requests-handlers';
import { policyHandlers } from './policy-handlers';
import { settingsHandlers } from './settings-handlers';
import { siteHandlers } from './sites-handlers';
import type { Handlers } from './call';
import { careHandlers } from './care-handlers';
import { listClients, showClient } from '../../authorization/clients/list';

export function adminHandlers(ctx: Context): Handlers {
  return {
    ...overviewHandlers(ctx),
    ...requestHandlers(ctx),
    ...reportHandlers(ctx),
    ...draftHandlers(ctx),
    ...holdHandlers(ctx),
    ...settingsHandlers(ctx),
    ...privacyHandlers(ctx),
    ...proofHandlers(ctx),
    ...siteHandlers(ctx),
    ...policyHandlers(ctx),
    ...careHandlers(ctx),
    ...evidenceHandlers(ctx),
    ...invitationHandlers(ctx),

    session: ({ actor }) => Promise.resolve({ ...actor, organization: ctx.config.organization }),

    openApi: async () => ({
      ...(await import('../../../plugin/contract/openapi')).openApiDocument(ctx.url),
    }),

    listClients: ({ input }) => listClients(ctx, input),

    showClient: ({ id }) => showClient(ctx, id),
  };
}
