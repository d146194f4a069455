import type { AdminAnswer } from '../../../plugin/contract/admin-routes';
import type { REQUEST_ROUTES } from '../../../plugin/contract/admin/requests';
import { resendByAdmin } from '../../authorization/intake/resend';
import { revoke } from '../../authorization/requests/cancel';
import { countStages, listRequests } from '../../authorization/requests/list';
import type { Context } from '../../platform/context';
import { ActionRefusal } from '../../platform/refusal';
import { reviewAuthority } from '../../results/review/authority-review';
import { catchUpBriefly } from '../../results/sites/catch-up';
import { withWorstFindings } from '../../results/sites/worst';
import { currentDetail } from '../views/request';
import { draftOf, type Handlers } from './call';
import { exportRequests } from './export';
import { changeAsSeen } from './seen-state';

export function requestHandlers(ctx: Context): Pick<Handlers, keyof typeof REQUEST_ROUTES> {
  return {
    async listRequests({ input }) {
      await catchUpBriefly(ctx);
      const page = await listRequests(ctx, input);
      return { ...page, items: await withWorstFindings(ctx, page.items) };
    },

    countRequests: () => catchUpBriefly(ctx).then(() => countStages(ctx.db)),

    async exportRequests({ input }) {
      await catchUpBriefly(ctx);
      return { name: 'requests.csv', body: await exportRequests(ctx, input) };
    },

    showRequest: ({ id }) => currentDetail(ctx, id),

    async authorizeRequest({ id, input, actor }) {
      const review = {
        evidence: input.evidence,
        reviewer: actor.name,
        draft: draftOf(actor, input.draft),
      };
      await changeAsSeen(ctx, id, input, (request) => reviewAuthority(request, review));
      return currentDetail(ctx, id);
    },

    async resendLink({ id, input, actor }) {
      await changeAsSeen(ctx, id, input, (request) => resendByAdmin(request, actor.name));
      return currentDetail(ctx, id);
    },

    async revokeRequest({ id, input, actor }) {
      await changeAsSeen(ctx, id, input, (request) => revoke(request, actor.name));
      return currentDetail(ctx, id);
    },

    async revokeRequests({ input, actor }) {
      const outcome: AdminAnswer<'revokeRequests'> = { revoked: [], refused: [] };
      for (const { id, ...seen } of input.requests) {
        try {
          await changeAsSeen(ctx, id, seen, (request) => revoke(request, actor.name));
          outcome.revoked.push(id);
        } catch (error) {
          if (!(error instanceof ActionRefusal)) throw error;
          outcome.refused.push({
            id,
            code: error.reason,
            message: error.said(ctx.languages.operator.say),
          });
        }
      }
      return outcome;
    },
  };
}
