import { POLICY_LIMITS, type POLICY_ROUTES } from '../../../plugin/contract/policy';
import type { Context } from '../../platform/context';
import { changePolicy, showPolicy } from '../../results/policy/manage';
import { dismissMany, listBatches, undoMany } from '../../results/sites/dismiss-many';
import { countFindings, listFindings } from '../../results/sites/findings';
import type { Handlers } from './call';
import { settleSites } from './sites-handlers';

export function policyHandlers(ctx: Context): Pick<Handlers, keyof typeof POLICY_ROUTES> {
  return {
    showPolicy: () => showPolicy(ctx),
    async changePolicy({ input, actor }) {
      await changePolicy(ctx, input, actor.name);
      return showPolicy(ctx);
    },
    async countFindings() {
      const behind = await settleSites(ctx);
      return { open: await countFindings(ctx), dismissed: await listBatches(ctx), behind };
    },
    async listFindings({ input }) {
      const behind = await settleSites(ctx);
      return { ...(await listFindings(ctx, input, POLICY_LIMITS.findings)), behind };
    },
    async dismissFindings({ input, actor }) {
      await settleSites(ctx);
      return dismissMany(ctx, input, actor.name);
    },
    undoDismissals: async ({ input }) => ({ sites: await undoMany(ctx, input.batch) }),
  };
}
