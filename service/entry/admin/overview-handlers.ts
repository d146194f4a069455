import type { OVERVIEW_ROUTES } from '../../../plugin/contract/admin/overview';
import { scrub } from '../../../runtime/log';
import { setPaused } from '../../authorization/queue/kill-switch';
import { addTestMail, testResult } from '../../ops/monitoring/mail';
import { overview } from '../../ops/monitoring/overview';
import type { Context } from '../../platform/context';
import { demandMayAct } from '../../platform/journal/guard';
import { transportKind } from '../../platform/outbox/deliver';
import { waitForHandOff } from '../../platform/outbox/hand-over';
import { type Handlers, OK } from './call';

export function overviewHandlers(ctx: Context): Pick<Handlers, keyof typeof OVERVIEW_ROUTES> {
  return {
    overview: () => overview(ctx),

    async testMail() {
      await demandMayAct(ctx);
      const { id, to } = await addTestMail(ctx, transportKind(ctx) !== 'local');
      return testResult(to, await waitForHandOff(ctx, id));
    },

    async pause({ input, actor }) {
      await setPaused(ctx, input.paused);
      ctx.log.warn({ paused: input.paused, by: scrub(actor.name) }, 'the kill switch was moved');
      return OK;
    },
  };
}
