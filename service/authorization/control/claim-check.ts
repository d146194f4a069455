import {
  asksTheSite,
  challengeRecordName,
  CONTROL_METHODS,
  type ControlMethod,
} from '../../../plugin/contract/control';
import { type ProfileId, profileOf } from '../../../plugin/contract/profiles';
import type { ControlTask } from '../../../plugin/contract/worker-routes';
import { CONTROL_LEASE_MS, grantLease } from '../queue/lease';
import { CANDIDATES, type Claimable } from '../queue/pick';
import { whereSiteIsFree } from '../queue/site-lock';
import { recordHost } from '../requests/hosts';
import type { LockedRequest } from '../requests/locked-request';
import { requests } from '../../platform/tables/requests';
import { isScheduled } from '../series/fresh-proof';
import { nextRecordName } from './record-name';
import { isWatchOver, nextLook } from './watch';

type ClaimedCheck = Omit<ControlTask, 'scanner_url'>;

/** `takesRecords`: the worker asks for the record's name that it is given. */
export function checksOf(
  profiles: readonly ProfileId[],
  takesRecords: boolean,
): Claimable<ClaimedCheck> {
  return {
    async candidates(ctx) {
      const now = await ctx.clock.shared(ctx.db);
      const free = (): ReturnType<typeof requests> =>
        whereSiteIsFree(requests(ctx.db), now)
          .whereIn('profile', profiles)
          .whereNull('restored_at')
          .limit(CANDIDATES);
      // A customer who is waiting at their page comes before our own looks.
      const asked = await free().where({ control_state: 'requested' }).orderBy('id').pluck('id');
      if (asked.length > 0) return asked;
      const idle = (): ReturnType<typeof requests> =>
        free().whereNot({ control_state: 'checking' });
      const due = await idle().where('look_at', '<=', now).orderBy('look_at').pluck('id');
      if (due.length === CANDIDATES) return due;
      // Staff may ask for thousands at once, so those come last.
      return [...due, ...(await idle().whereIn('staff_look', CONTROL_METHODS).pluck('id'))];
    },
    isWaiting: ({ control_state, look_at, staff_look }, now) =>
      control_state === 'requested' ||
      (control_state !== 'checking' && (staff_look !== null || (look_at ?? Infinity) <= now)),
    lease: (request) => lease(request, takesRecords),
  };
}

async function lease(
  request: LockedRequest,
  takesRecords: boolean,
): Promise<ClaimedCheck | undefined> {
  const { row, now } = request;
  const record = await nextRecordName(request);
  if (isScheduled(row)) {
    // Such a worker would miss a record that is in place, and so pause the series.
    const isElsewhere = record !== challengeRecordName(recordHost(row));
    if (!takesRecords && isElsewhere && row.control_method === 'dns_txt') return undefined;
    await request.update({ look_at: null });
  } else if (row.staff_look !== null && (profileOf(row)?.looksForStaff || !isWatchOver(row, now))) {
    if ((row.look_at ?? Infinity) <= now) await request.update({ look_at: nextLook(row, now) });
  } else if (row.control_state !== 'requested') {
    // No worker came in time, and the week that the customer agreed to has passed.
    if (isWatchOver(row, now)) {
      await request.update({ look_at: null, staff_look: null });
      return undefined;
    }
    const look_at = nextLook(row, now);
    await request.update({
      control_method: 'dns_txt',
      control_host: recordHost(row),
      control_automatic: 1,
      look_at,
    });
  } else {
    await request.record('control_claimed', { method: row.control_method });
  }
  const traffic = asksTheSite(request.row.control_method);
  const { hash, until, wire } = await grantLease(request, CONTROL_LEASE_MS, { traffic });
  const isNamed = takesRecords && request.row.control_method === 'dns_txt';
  await request.update({
    control_record: isNamed ? record : null,
    control_state: 'checking',
    control_lease_hash: hash,
    control_lease_until: until,
    control_admitted: 0,
  });
  const { control_method, control_host } = request.row;
  const lookups = isScheduled(row) && profileOf(row)?.lookups;
  return {
    ...wire,
    method: control_method as ControlMethod,
    host: control_host ?? row.host,
    ...(isNamed && { record }),
    ...(isScheduled(row) && { wants_sighting: true }),
    ...(lookups && { registry_requests: lookups.registryRequests }),
  };
}
