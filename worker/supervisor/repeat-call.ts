import type { ExtendedRequest } from '../../plugin/contract/worker-routes';
import { isPassing, type Reply, type ServiceClient } from './service-client';
import { backoffMs, pause } from './timing';

const MAX_ATTEMPTS = 4;

/** Repeats a call that is safe to repeat. `lost` says whether some attempt went unanswered. */
export async function repeatCall<Route extends 'start' | 'control/result' | 'name-servers'>(
  client: ServiceClient,
  route: Route,
  payload: ExtendedRequest<Route>,
): Promise<{ reply: Reply<Route>; lost: boolean }> {
  let lost = false;
  for (let attempt = 1; ; attempt += 1) {
    const reply = await client.call(route, payload);
    lost ||= reply.kind === 'unanswered';
    if (reply.kind === 'answered' || !isPassing(reply) || attempt === MAX_ATTEMPTS) {
      return { reply, lost };
    }
    await pause(backoffMs(attempt, Infinity));
  }
}
