import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { HEADER } from '../../plugin/contract/signing';
import type { MovableClock } from '../lab/clock';
import type { Call, Mishap } from '../lab/relay';
import type { SmallDisk } from '../lab/small-disk';
import type { Breakage } from '../lab/smtp';
import { waitFor } from '../lab/wait';
import type { Deployment } from './deployment';
import type { Random } from './random';
import type { Supervised } from './supervised';

export interface Fault {
  /** Its share of a long run. Those that cost a restart are rare, so that jobs still flow. */
  weight: number;
  /** Does nothing until a fitting call or mail comes by. */
  liesInWait?: true;
  /** Resolves when the fault has struck and is over, or with false if it never struck. */
  inject(deployment: Deployment, random: Random): Promise<boolean | void>;
}

export const RESTORE = 'restored from an earlier backup';

/** Calls that nearly every job makes. */
const CALLS = [
  ...['claim', 'start', 'admit', 'admit', 'result', 'result'].map((route) => `/v1/${route}`),
  ...['/sign', '/confirm/', '/authorize'],
];
/** Few jobs make these. A trap that has waited for one in vain takes an admission instead. */
const RARE_CALLS = ['/control/', '/stop/', '/revoke', '/report'];
const RARE_WAIT_MS = 3000;

/** A process takes up to two seconds to notice that its clock has moved. */
const SKEW_MS = 2500;
const FIRST_RESTORE = 5;
const STEP_BACK_S = 150;
/** Within a signature's tolerance, beyond it, and beyond the time for which a receipt is retried. */
const SKEWS_S = [-86_400, -600, -120, 120, 600, 86_400];

export const FAULTS: Record<string, Fault> = {
  'worker killed': {
    weight: 4,
    inject: (deployment, random) =>
      alone(random.pick(deployment.workers), (worker) => restart(deployment, worker)),
  },
  'service killed': {
    weight: 3,
    inject: (deployment, random) =>
      alone(random.pick(deployment.services), (service) => restart(deployment, service)),
  },
  'database killed': {
    weight: 1,
    inject: ({ database }) => alone(database, () => database.crash()),
  },
  'scanner killed': { weight: 8, inject: killScanner },
  'process frozen': {
    weight: 4,
    inject: ({ nodes }, random) =>
      alone(random.pick(nodes), async ({ daemon }) => {
        daemon.signal('SIGSTOP');
        await sleep(random.between(300, 1500));
        daemon.signal('SIGCONT');
      }),
  },

  'request dropped': onCall(10, () => ({ loses: 'request' })),
  'answer dropped': onCall(14, () => ({ loses: 'answer' })),
  'request delayed': onCall(6, (random) => ({ delays: 'request', ms: delayMs(random) })),
  'answer delayed': onCall(10, (random) => ({ delays: 'answer', ms: delayMs(random) })),
  'call duplicated': onCall(14, (random) => ({ repeatsAfterMs: random.pick([0, 0, 50, 1500]) })),
  'worker killed with a receipt unsent': {
    weight: 1,
    liesInWait: true,
    async inject(deployment) {
      let sender: string;
      const isReceipt = ({ path, headers, body }: Call) => {
        sender = `${headers[HEADER.workerName]}`;
        // The failed receipt of a stopped scan would be no loss.
        return path.endsWith('/v1/result') && JSON.parse(`${body}`).outcome === 'completed';
      };
      if (!(await deployment.calls.set(isReceipt, { loses: 'request' }))) return false;
      const worker = deployment.workers.find(({ daemon }) => sender.endsWith(`:${daemon.pid}`));
      return worker !== undefined && alone(worker, () => restart(deployment, worker));
    },
  },

  'spool full': { weight: 4, inject: ({ disks }, random) => fill(random.pick(disks), random) },
  'home full': { weight: 3, inject: ({ homeDisk }, random) => fill(homeDisk, random) },
  'WordPress in maintenance': {
    weight: 3,
    inject: ({ agency }, random) =>
      alone(agency, () => agency.inMaintenance(() => sleep(random.between(1000, 3000)))),
  },
  // The conductor sees to this one, since it ends the jobs that are under way.
  [RESTORE]: { weight: 1, inject: async () => false },

  'mail kept, but not answered': onMail(6, 'kept_unanswered'),
  'mail dropped after DATA': onMail(3, 'dropped_unanswered'),
  'mail deferred after DATA': onMail(4, 'deferred'),

  'database clock past every lease': { weight: 2, inject: async (deployment) => deployment.leap() },
  'database clock back': {
    weight: 1,
    inject: ({ databaseClock }) => skew(databaseClock, -STEP_BACK_S),
  },
  'clock of a service or worker wrong': {
    weight: 4,
    inject: ({ nodes }, random) => skew(random.pick(nodes).clock, random.pick(SKEWS_S)),
  },
};

/** Every kind once, then each by its weight. */
export function planFaults(count: number, random: Random): string[] {
  const kinds = Object.keys(FAULTS);
  const deck = kinds.flatMap((kind) => Array(FAULTS[kind].weight).fill(kind));
  const plan = random.shuffle(kinds.filter((kind) => kind !== RESTORE));
  // Early, so that most jobs of a short run are judged by every invariant.
  plan.splice(FIRST_RESTORE, 0, RESTORE);
  while (plan.length < count) plan.push(...random.shuffle(deck));
  return plan.slice(0, count);
}

function onCall(weight: number, mishap: (random: Random) => Mishap): Fault {
  return {
    weight,
    liesInWait: true,
    inject({ calls }, random) {
      const wanted = random.chance(0.2) ? random.pick(RARE_CALLS) : random.pick(CALLS);
      const mayMiss = RARE_CALLS.includes(wanted);
      const patientUntil = performance.now() + RARE_WAIT_MS;
      const fits = ({ method, path }: Call) =>
        method === 'POST' &&
        path.includes(mayMiss && performance.now() > patientUntil ? '/v1/admit' : wanted);
      return calls.set(fits, mishap(random));
    },
  };
}

function onMail(weight: number, breakage: Breakage): Fault {
  return { weight, liesInWait: true, inject: ({ mails }) => mails.set(() => true, breakage) };
}

/** Around the 0.6 s for which a grant is fresh, and now and then past a call's four seconds. */
function delayMs(random: Random): number {
  return random.chance(0.2) ? 4500 : random.between(300, 1500);
}

const turns = new WeakMap<object, Promise<void>>();

/** Faults on one victim take turns: a process that is down cannot be killed. */
function alone<Victim extends object>(victim: Victim, work: (victim: Victim) => Promise<void>) {
  const turn = (turns.get(victim) ?? Promise.resolve()).then(() => work(victim));
  turns.set(victim, turn);
  return turn;
}

async function restart(deployment: Deployment, node: Supervised): Promise<void> {
  await node.stop('SIGKILL');
  await deployment.noteSpooledReceipts();
  await node.start();
}

function fill(disk: SmallDisk, random: Random): Promise<void> {
  return alone(disk, async () => {
    // Again and again, because each file that is deleted makes room.
    for (let left = random.between(5, 20); left > 0; left -= 1) {
      disk.fill();
      await sleep(100);
    }
    disk.makeRoom();
  });
}

function skew(clock: MovableClock, seconds: number): Promise<void> {
  return alone(clock, async () => {
    clock.move(seconds);
    await sleep(SKEW_MS);
    clock.move(-seconds);
  });
}

/** A busy one or a warm one: any child of one of our workers. */
async function killScanner({ workers }: Deployment, random: Random): Promise<void> {
  const kill = () => {
    const parents = workers.map(({ daemon }) => daemon.pid);
    const scanners = readdirSync('/proc')
      .map(Number)
      .filter((pid) => parents.includes(parentOf(pid)));
    try {
      return scanners.length > 0 && process.kill(random.pick(scanners), 'SIGKILL');
    } catch {
      return false;
    }
  };
  await waitFor('a scanner to kill', kill);
}

function parentOf(pid: number): number | undefined {
  try {
    return Number(/^PPid:\s*(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]);
  } catch {
    return undefined;
  }
}
