import { setTimeout as sleep } from 'node:timers/promises';
import { waitFor } from '../lab/wait';
import { Board } from './board';
import { CareJob } from './care-job';
import type { Deployment } from './deployment';
import { FAULTS, planFaults, RESTORE } from './faults';
import type { Random } from './random';
import { RepeatJob } from './repeat-job';
import {
  DeliveredReport,
  StopAtRelease,
  StopWhileMailWaits,
  UNDONE_REPORTS,
  type UndoneReport,
} from './report-job';
import { backUp, restore } from './restores';
import { Job, type Promises } from './workload';

const JOBS_AT_ONCE = 48;
const FAULTS_AT_ONCE = 3;
/** Every so many owners sign more than once. */
const REPEAT_EVERY = 5;
/** Of each round of jobs, these are in care. They come early, since theirs are the longest stories. */
const IN_CARE = {
  1: CareJob,
  11: CareJob,
  12: DeliveredReport,
  13: StopWhileMailWaits,
  14: StopAtRelease,
};
const JOB_GAP_MS = 100;
/** The last jobs come after the last fault, so that every trap has something to catch. */
const CLOSING_JOBS = 5;
const LATE_JOBS = 3;
/** When no request has moved for this long, what is left is waiting for a lease or a retry. */
const STALL_MS = 4000;
const GIVE_UP_MS = 90_000;
/** From a backup to its restore. */
const UNDONE_MS = [2000, 6000] as const;
/** How long a backup, and then its restore, waits for the care reports that it is to undo. */
const REPORTS_MS = 20_000;

export interface FaultRun {
  promises: Promises[];
  /** The kind of each fault that struck. */
  struck: string[];
}

/** Starts the jobs with the faults spread evenly among them, and resolves when all is calm again. */
export async function conduct(
  deployment: Deployment,
  size: { jobs: number; faults: number; manyInCare?: boolean },
  random: Random,
  onProgress: (outcome: FaultRun) => void,
): Promise<FaultRun> {
  const board = new Board(deployment);
  const abandoned = new AbortController();
  const outcome: FaultRun = { promises: [], struck: [] };
  const plan = planFaults(size.faults, random.stream('faults'));
  const [jobs, faults, traps] = [new Underway(), new Underway(), new Underway()];

  let isRestoring = false;
  const watchdog = setInterval(() => {
    if (isRestoring) return;
    const stalledMs = performance.now() - board.movedAt;
    if (stalledMs > GIVE_UP_MS) abandoned.abort(new Error('Nothing moved any more.'));
    else if (stalledMs > STALL_MS) deployment.leap();
  }, STALL_MS / 2);

  const begun: Job[] = [];
  function begin(number: number, Kind = kindOf(number, size.manyInCare ? 15 : 40)) {
    const job = new Kind(number, deployment, board, random.stream(`${number}`), abandoned.signal);
    begun.push(job);
    outcome.promises.push(job.promises);
    jobs.add(job.ended);
    return job;
  }

  const extraNumber = () => size.jobs + begun.length + 1;
  let undone: UndoneReport[];
  function prepareRestore(planned: string[]): void {
    const kinds = planned.includes(RESTORE) ? UNDONE_REPORTS : [];
    undone = kinds.map((Kind) => begin(extraNumber(), Kind));
  }

  async function awaitUndone(step: 'isReady' | 'isDone'): Promise<void> {
    const patientUntil = performance.now() + REPORTS_MS;
    while (!undone.every((job) => job[step]) && performance.now() < patientUntil) await sleep(100);
  }

  /** No other fault strikes meanwhile: a backup needs its database, and a restore has no process to kill. */
  async function rewind(stream: Random): Promise<void> {
    await Promise.all([faults.fewerThan(1), awaitUndone('isReady')]);
    const backup = await backUp(deployment);
    for (const job of undone) job.isBackedUp = true;
    // Owners whom the backup never knew.
    for (let late = 1; late <= LATE_JOBS; late += 1)
      begin(extraNumber(), late === 1 ? RepeatJob : Job);
    await Promise.all([sleep(stream.between(...UNDONE_MS)), awaitUndone('isDone')]);
    isRestoring = true;
    await restore(deployment, backup, begun, stream);
    [isRestoring, board.movedAt] = [false, performance.now()];
    outcome.struck.push(RESTORE);
  }

  prepareRestore(plan);
  let injected = 0;
  for (let number = 1; number <= size.jobs && !abandoned.signal.aborted; number += 1) {
    await jobs.fewerThan(JOBS_AT_ONCE);
    begin(number);
    const due = (plan.length * number) / Math.max(1, size.jobs - CLOSING_JOBS);
    for (; injected < Math.min(due, plan.length); injected += 1) {
      const kind = plan[injected];
      if (kind === RESTORE) {
        await rewind(random.stream(`restore ${injected}`));
        prepareRestore(plan.slice(injected + 1));
      }
      const { inject, liesInWait } = FAULTS[kind];
      await faults.fewerThan(FAULTS_AT_ONCE);
      const strike = inject(deployment, random.stream(`fault ${injected}`));
      (liesInWait ? traps : faults).add(
        strike.then((hit) => hit !== false && outcome.struck.push(kind)),
      );
    }
    onProgress(outcome);
    await sleep(JOB_GAP_MS);
  }
  await Promise.all([jobs.fewerThan(1), faults.fewerThan(1)]);
  clearInterval(watchdog);
  // A trap that caught nothing is not counted.
  deployment.calls.clear();
  deployment.mails.clear();
  await traps.fewerThan(1);
  await settle(deployment);
  return outcome;
}

function kindOf(number: number, round: number) {
  return number % REPEAT_EVERY === 0 ? RepeatJob : (IN_CARE[number % round] ?? Job);
}

/** Lets late receipts and deferred mail arrive, then ends every process in good order. */
async function settle(deployment: Deployment): Promise<void> {
  const { workers, services } = deployment;
  await Promise.all(workers.map((worker) => worker.stop('SIGTERM')));
  // Until then a hand-off that was cut short counts as under way, and `reconcile` is silent on it.
  let unsettled: never[];
  const isSettled = async () => {
    // The operator's mail waits for an `operator_email`, and none is set.
    unsettled = await deployment.query(
      `select id, kind, state, fault from outbox where (state = 'pending' and recipient <> 'operator')
        or (state = 'unknown' and fault is null and handed_at > (unix_timestamp() - 200) * 1000)`,
    );
    if (unsettled.length > 0) deployment.leap();
    return unsettled.length === 0;
  };
  await waitFor('the outbox to empty', isSettled, { timeoutMs: GIVE_UP_MS, everyMs: 1000 }).catch(
    (error) => {
      throw new Error(`${error.message} It holds ${JSON.stringify(unsettled)}.`);
    },
  );
  await Promise.all(services.map((service) => service.stop('SIGTERM')));
}

class Underway {
  private readonly running = new Set<Promise<unknown>>();

  add(work: Promise<unknown>): void {
    const tracked = work.then(() => this.running.delete(tracked));
    this.running.add(tracked);
  }

  async fewerThan(limit: number): Promise<void> {
    while (this.running.size >= limit) await Promise.race(this.running);
  }
}
