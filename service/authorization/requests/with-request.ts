import { WorkerCallRefusal } from '../../../plugin/contract/refusals';
import type { Context } from '../../platform/context';
import { transact } from '../../platform/context/transaction';
import { ActionRefusal } from '../../platform/refusal';
import { LockedRequest } from './locked-request';
import { applyTimers } from './timers';
import { phrased } from '../../platform/language/phrased';

interface Options {
  /** Thrown when there is no such request. */
  missing?: () => Error;
  /** Admission leaves timed transitions to others, and refuses instead. */
  timers?: boolean;
}

/**
 * Runs `work` on a request, locked and with its timed transitions applied.
 * Any error rolls it back, except a worker call's refusal, which may itself cancel the request.
 */
export async function withRequest<T>(
  ctx: Context,
  id: number,
  work: (request: LockedRequest) => Promise<T>,
  { missing = () => noSuchRequest(id), timers = true }: Options = {},
): Promise<T> {
  const outcome = await transact(ctx, async (tx): Promise<{ value: T } | { refused: Error }> => {
    const request = await LockedRequest.lock(tx, id);
    if (request === undefined) return { refused: missing() };
    if (timers) await applyTimers(request);
    try {
      return { value: await work(request) };
    } catch (error) {
      if (error instanceof WorkerCallRefusal) return { refused: error };
      throw error;
    }
  });
  if ('refused' in outcome) throw outcome.refused;
  return outcome.value;
}

export function noSuchRequest(id: number): ActionRefusal {
  return new ActionRefusal('request_not_found', phrased('refusal.no_request', { id }));
}
