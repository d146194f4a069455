import type { PROOF_ROUTES } from '../../../plugin/contract/admin/proofs';
import { listProofs } from '../../authorization/control/pending';
import { lookForProofs } from '../../authorization/control/staff-looks';
import type { Context } from '../../platform/context';
import { reviewSites } from '../../results/review/authority-review';
import type { Handlers } from './call';

export function proofHandlers(ctx: Context): Pick<Handlers, keyof typeof PROOF_ROUTES> {
  return {
    listProofs: ({ input }) => listProofs(ctx, input),
    async exportProofs({ input }) {
      const { exportProofs } = await import('../../authorization/control/export');
      const { content, proofs, ...rest } = await exportProofs(
        ctx,
        input,
        ctx.languages.operator.say,
      );
      const text = typeof content === 'string' ? content : content.toString('base64');
      return { ...rest, content: text, count: proofs.length };
    },
    lookForProofs: ({ input, actor }) =>
      lookForProofs(ctx, input, actor.name, ctx.languages.operator.say),
    reviewSites: ({ input: { ids, evidence }, actor }) =>
      reviewSites(ctx, ids, { evidence, reviewer: actor.name }),
  };
}
