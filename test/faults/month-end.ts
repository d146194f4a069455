import type { CareReport } from '../../plugin/contract/care';
import { HOUR } from '../../runtime/time';
import type { Deployment } from './deployment';
import { DUE, type Promises } from './workload';

// What the admin does about one client's care report. Each step throws if its outcome is not known.

const today = new Date();
const MONTH_END = Date.UTC(today.getUTCFullYear(), today.getUTCMonth());
export const MONTH = new Date(MONTH_END - 1).toISOString().slice(0, 7);

/**
 * A month cannot be waited out, so the series and its first check, if that is over, are moved into
 * the last one. False if there is no series that goes on.
 */
export async function backdate(deployment: Deployment, { email }: Promises): Promise<boolean> {
  const [series] = await deployment.query(
    `select id from series join requests on id = request_id
      where recipient = ? and series.started_at is not null and ended_at is null`,
    email,
  );
  if (series === undefined) return false;
  const { id } = series;
  await deployment.query(
    "update requests set started_at = ? where id = ? and state = 'completed'",
    MONTH_END - HOUR,
    id,
  );
  await deployment.query(
    'update series set started_at = ? where request_id = ?',
    MONTH_END - 2 * HOUR,
    id,
  );
  return true;
}

/** The client's report as the month's screen lists it, if it does. */
export async function listed(deployment: Deployment, { email }: Promises) {
  const { current } = await deployment.read('/care', { month: MONTH, search: email });
  const report: CareReport | undefined = current?.items.find(({ mailbox }) => mailbox === email);
  return { report, shown: current?.shown };
}

export async function draft(deployment: Deployment, owner: Promises): Promise<void> {
  await deployment.admin('/care/draft', { month: MONTH });
  await deployment.admin('/care/refresh', { month: MONTH });
  if (!(await listed(deployment, owner)).report) throw new Error('There is no draft.');
}

/** Presses each button that releases it twice at once, which the relay gives to two nodes. */
export async function release(deployment: Deployment, owner: Promises): Promise<void> {
  const { report, shown } = await listed(deployment, owner);
  if (report === undefined || report.status === 'released') return;
  const one = () => deployment.admin(`/care/${report.id}/release`, { shown });
  const all = () => deployment.admin('/care/release', { month: MONTH, shown });
  const presses = report.status === 'ready' ? [all, all, one, one] : [one, one];
  await Promise.allSettled(presses.map((press) => press()));
  const after = (await listed(deployment, owner)).report;
  if (after && after.status !== 'released') throw new Error(`The report is ${after.status}.`);
}

/** Asks twice at once for all that certainly never left. */
export async function resendUnsent(deployment: Deployment): Promise<void> {
  await Promise.all([1, 2].map(() => deployment.admin('/care/resend', { month: MONTH })));
}

/** No retry is waited out. */
export async function hurryMail(deployment: Deployment): Promise<void> {
  const waiting = await deployment.query(
    "select id from outbox where state = 'pending' and fault is not null and kind in ('monthly', 'site_alerts')",
  );
  for (const { id } of waiting)
    await deployment.query(
      `update outbox set due_at = ${DUE} where id = ? and state = 'pending'`,
      id,
    );
}

/** Once no copy waits, notes what the admin is shown for each of `readers`, and for any other copy. */
export async function noteCopies(deployment: Deployment, owner: Promises, readers: string[]) {
  const { report } = await listed(deployment, owner);
  if (report?.copies.some(({ state }) => state === 'pending')) {
    await hurryMail(deployment);
    throw new Error('A copy still waits.');
  }
  const isInDoubt = report?.holds.some(({ reason }) => reason.startsWith('maybe_'));
  owner.care.copies = Object.fromEntries([
    ...readers.map((to) => [to, isInDoubt ? 'unknown' : 'missing']),
    ...(report?.copies ?? []).map(({ to, state }) => [to, state]),
  ]);
}
