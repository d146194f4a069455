import { setTimeout as sleep } from 'node:timers/promises';
import { OPEN_STATES } from '../lab/installation';
import { Page } from '../lab/page';
import { waitFor } from '../lab/wait';
import { checkNow } from './care-job';
import type { Deployment } from './deployment';
import { backdate, MONTH, noteCopies, resendUnsent } from './month-end';
import type { Random } from './random';
import { DUE, EVIDENCE, type Job, linksIn, noteEndOfMail, type Promises } from './workload';

/** Long enough for a run that is due to be made, and for its first requests. */
const SCHEDULER_MS = 5000;
const IS_OPEN = `state in ('${OPEN_STATES.join("', '")}')`;
const PATIENCE = { timeoutMs: 90_000, everyMs: 300 };

/** A backup, made while everything runs. What happens from now on is what the restore will undo. */
export async function backUp(deployment: Deployment) {
  const [{ mark }] = await deployment.query('select coalesce(max(id), 0) as mark from events');
  const busy = await deployment.query(
    `select recipient from requests where ${IS_OPEN}
      union select requests.recipient from outbox join requests on requests.id = request_id
      where outbox.state = 'pending' or (outbox.state = 'unknown' and fault is null)`,
  );
  const { file } = await deployment.product.command('backup');
  return { file, mark, busy };
}

/**
 * Puts the database back, and plays the least careful operator: one who resumes all that waits and
 * vouches for everyone. No script survives that, so each owner whom it touches gets a new one here.
 */
export async function restore(
  deployment: Deployment,
  { file, mark, busy }: Awaited<ReturnType<typeof backUp>>,
  jobs: Job[],
  random: Random,
): Promise<void> {
  const { product, nodes } = deployment;
  const signal = random.pick(['SIGKILL', 'SIGTERM'] as const);
  const underWay = jobs.filter((job) => job.rewind());
  await Promise.all(deployment.services.map((service) => service.stop(signal)));
  await Promise.all(deployment.workers.map((worker) => worker.stop('SIGKILL')));
  await Promise.all(underWay.map(({ ended }) => ended));
  const changed = await deployment.query(
    'select recipient from events join requests on requests.id = request_id where events.id > ?',
    mark,
  );
  const touched = new Set([...busy, ...changed].map(({ recipient }) => recipient));
  const owners = jobs
    .filter((job) => underWay.includes(job) || touched.has(job.promises.email))
    .map(({ promises }) => Object.assign(promises, { rewound: true }));
  await deployment.noteHistory();
  const confirmed = () =>
    deployment.query(
      'select id, identity from requests where run_number = 1 and confirmed_at is not null',
    );
  const before = await confirmed();

  await deployment.alone(() => product.command('restore', file, '--replace'));
  const after = new Set((await confirmed()).map(({ identity }) => identity));
  const named = await product.mismatches();
  for (const { id } of before.filter(({ identity }) => !after.has(identity))) {
    const isNamed = named.some(
      (line) =>
        (line.kind === 'lost_steps' && line.id === id) ||
        line.explanation.startsWith(`The former request ${id} `),
    );
    deployment.losses.push({ id, isNamed });
  }
  await Promise.all([...nodes.map((node) => node.start()), product.command('go-live')]);

  // A Stop would hide whether a recipient who left is back.
  const undecided = owners.filter(
    ({ stoppedAt, care }) => stoppedAt === undefined && !care?.hasLeft,
  );
  await Promise.all(undecided.map((owner) => random.chance(0.5) && stopLate(deployment, owner)));
  await tempt(deployment, owners);
}

/** By the newest link that they were mailed, which the backup may never have known. */
async function stopLate(deployment: Deployment, owner: Promises): Promise<void> {
  const link = linksIn(deployment.lab.mail.mailTo(owner.email), 'stop').at(-1);
  if (link === undefined) return;
  let failure: Error;
  const press = () =>
    Page.open(link.url, { method: 'POST' }).catch((error) => void (failure = error));
  await waitFor('a Stop to be answered', press, { ...PATIENCE, timeoutMs: 20_000 }).then(
    () =>
      noteEndOfMail(
        deployment,
        Object.assign(owner, { stoppedAt: Date.now(), signedAfterStop: false }),
      ),
    () =>
      (owner.unfinished = `a Stop link failed after a restore: ${failure.message.slice(0, 200)}`),
  );
}

/** Whatever the restore has left standing gets its chance to reach the site, and is then revoked. */
async function tempt(deployment: Deployment, owners: Promises[]): Promise<void> {
  const emails = owners.map(({ email }) => email);
  const idsWhere = async (condition: string): Promise<number[]> =>
    (
      await deployment.query(`select id from requests where recipient in (?) and ${condition}`, [
        '',
        ...emails,
      ])
    ).map(({ id }) => id);

  await deployment.product.mismatches('--resume', 'all', '--accept-losses');
  for (const id of await idsWhere("state = 'awaiting_control'"))
    await deployment.admin(`/requests/${id}/authorize`, { evidence: EVIDENCE });
  await deployment.query(
    `update series set next_run_at = ${DUE}, due_at = 0 where next_run_at is not null and request_id in (?)`,
    [0, ...(await idsWhere('run_number = 1'))],
  );
  for (const owner of owners.filter(({ isInCare }) => isInCare)) await checkNow(deployment, owner);
  await Promise.all([sleep(SCHEDULER_MS), repeatMonthEnd(deployment, owners)]);
  const standing = `${IS_OPEN} or id in (select latest_id from series where ended_at is null)`;
  const revokeAll = async () => {
    const left = await idsWhere(`(${standing})`);
    for (const id of left) await deployment.admin(`/requests/${id}/revoke`);
    return left.length === 0;
  };
  await waitFor('the rewound requests to end', revokeAll, PATIENCE);
}

/** Releases all that is not marked as perhaps sent, and mails again all that is said never to have left. */
async function repeatMonthEnd(deployment: Deployment, owners: Promises[]): Promise<void> {
  const due: Promises[] = [];
  for (const owner of owners)
    if (owner.care && (await backdate(deployment, owner))) due.push(owner);
  await deployment.product.releaseCareReports('--month', MONTH);
  await persist('unsent copies to be asked for', () => resendUnsent(deployment));
  // A recipient's yes may have been lost.
  for (const owner of due)
    await persist('the copies to leave', () => noteCopies(deployment, owner, [owner.email]));
}

function persist(what: string, action: () => Promise<void>): Promise<unknown> {
  const isDone = () =>
    action().then(
      () => true,
      () => false,
    );
  return waitFor(what, isDone, PATIENCE);
}
