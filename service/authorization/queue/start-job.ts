import { WorkerCallRefusal } from '../../../plugin/contract/refusals';
import type { JobRef } from '../../../plugin/contract/worker-routes';
import type { Context } from '../../platform/context';
import { awaitsComparison } from '../control/name-servers';
import { demandLive } from '../requests/liveness';
import { withRequest } from '../requests/with-request';
import { holdFor, holdsScanLease, SCAN_LEASE_MS } from './lease';

export async function startJob(ctx: Context, ref: JobRef, extended: boolean): Promise<void> {
  const invalid = (): WorkerCallRefusal => new WorkerCallRefusal('lease_invalid_or_expired');
  await withRequest(
    ctx,
    ref.id,
    async (request) => {
      const { state, http_admitted } = request.row;
      // A worker that lost the answer may ask again, but not once the scan has made a request.
      const isRepeat = extended && state === 'running' && http_admitted === 0;
      if ((state !== 'leased' && !isRepeat) || !holdsScanLease(request, ref)) throw invalid();
      await demandLive(request);
      if (isRepeat) return;
      if (awaitsComparison(request.row)) throw new WorkerCallRefusal('name_servers_unchecked');
      const lease_until = await holdFor(request, SCAN_LEASE_MS, { traffic: true });
      await request.move('running', 'started', { started_at: request.now, lease_until });
    },
    { missing: invalid },
  );
}
