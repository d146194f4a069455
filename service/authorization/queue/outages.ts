import type { Knex } from 'knex';
import { OWN_FAULTS } from '../../../plugin/contract/obstacles';
import { DAY, MINUTE } from '../../../runtime/time';
import type { Outage } from '../../platform/tables/digest';
import { type WorkerRow, workers } from '../../platform/tables/queue';
import { requests } from '../../platform/tables/requests';
import { knownWorkers, WORKER_SILENCE_MS } from './roster';

// An outage is a time in which a worker's own resolver or uplink fails.

/** One that is shorter, and has cost no check, is told to nobody. */
export const BRIEF_OUTAGE_MS = 10 * MINUTE;

type Affected = WorkerRow & { fault: Outage['fault']; fault_since: number };

/** The workers that report a fault now, the longest first. */
export async function failingWorkers(db: Knex): Promise<Affected[]> {
  return (await affectedWorkers(db)).filter(({ fault_until }) => fault_until === null);
}

/** All outages that reach past `since`, as one. Null if none is worth telling. */
export async function outageSince(db: Knex, since: number, now: number): Promise<Outage | null> {
  const recent = (await affectedWorkers(db)).filter(
    ({ fault_until }) => (fault_until ?? Infinity) > since,
  );
  const [first] = recent;
  if (first === undefined) return null;
  const lasting = recent.find(({ fault_until }) => fault_until === null);
  const until = lasting ? null : Math.max(...recent.map(({ fault_until }) => fault_until ?? 0));
  const left_out = await sitesLeftOut(db, since);
  const isBrief = recent.every(
    (worker) => (worker.fault_until ?? now) - worker.fault_since < BRIEF_OUTAGE_MS,
  );
  if (isBrief && left_out === 0) return null;
  return { fault: (lasting ?? first).fault, since: first.fault_since, until, left_out };
}

/** A worker that is restarted has a new name. So a fault also ends when only other workers go on calling. */
async function affectedWorkers(db: Knex): Promise<Affected[]> {
  const affected = (await workers(db).whereNotNull('fault').orderBy('fault_since')) as Affected[];
  const lastCall = (await knownWorkers(db))[0]?.last_seen_at ?? 0;
  return affected.map((worker) =>
    worker.fault_until === null && lastCall - worker.last_seen_at >= WORKER_SILENCE_MS
      ? { ...worker, fault_until: worker.last_seen_at }
      : worker,
  );
}

async function sitesLeftOut(db: Knex, since: number): Promise<number> {
  const sites = await requests(db)
    .whereIn('state', ['expired', 'failed'])
    // Both for the index. A run is made up to a day before it ends.
    .whereIn('routine', [0, 1])
    .where('created_at', '>', since - DAY)
    .where('finished_at', '>', since)
    .whereIn('error_code', OWN_FAULTS)
    .whereNotNull('series_id')
    .distinct()
    .pluck('site');
  return sites.length;
}
