import { z } from 'zod';
import type { HOLD_ROUTES } from '../../../plugin/contract/admin/holds';
import { withRequest } from '../../authorization/requests/with-request';
import { findHolds, placeHold, releaseHold } from '../../compliance/holds/holds';
import type { Context } from '../../platform/context';
import { decodeCursor, encodeCursor } from '../../platform/db/cursor';
import { draftOf, type Handlers } from './call';

export function holdHandlers(ctx: Context): Pick<Handlers, keyof typeof HOLD_ROUTES> {
  return {
    async listHolds({ input: { show, cursor, limit = 50 } }) {
      const filter = {
        protecting: show !== 'all',
        before: cursor ? decodeCursor(z.tuple([z.int()]), cursor)[0] : undefined,
        limit: limit + 1,
      };
      const holds = await findHolds(ctx.db, await ctx.clock.shared(ctx.db), filter);
      const items = holds.slice(0, limit);
      return {
        items,
        next_cursor: holds.length > limit ? encodeCursor([items.at(-1)?.hold_id]) : null,
      };
    },

    placeHold: ({ id, input, actor }) =>
      withRequest(ctx, id, (request) =>
        placeHold(request, input, actor.name, draftOf(actor, input.draft)),
      ),

    releaseHold: ({ id, input, actor }) =>
      withRequest(ctx, id, (request) => releaseHold(request, input.hold_id, actor.name)),
  };
}
