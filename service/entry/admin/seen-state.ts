import type { State } from '../../../plugin/contract/requests';
import type { LockedRequest } from '../../authorization/requests/locked-request';
import { withRequest } from '../../authorization/requests/with-request';
import type { Context } from '../../platform/context';
import { phrased } from '../../platform/language/phrased';
import { ActionRefusal } from '../../platform/refusal';
import type { RequestRow } from '../../platform/tables/requests';

interface Seen {
  expected_state?: State | undefined;
}

/** Refuses an action that was chosen on a screen which no longer shows the truth. */
export function unlessStale({ expected_state }: Seen): (row: RequestRow) => void {
  return ({ id, state }) => {
    if (expected_state === undefined || expected_state === state) return;
    throw new ActionRefusal(
      'stale',
      phrased('refusal.request_moved_from', {
        id,
        expected_state: expected_state.replace('_', ' '),
        state: state.replace('_', ' '),
      }),
    );
  };
}

export function changeAsSeen(
  ctx: Context,
  id: number,
  seen: Seen,
  work: (request: LockedRequest) => Promise<void>,
): Promise<void> {
  return withRequest(ctx, id, (request) => {
    unlessStale(seen)(request.row);
    return work(request);
  });
}
