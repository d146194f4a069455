import { WorkerCallRefusal } from '../../../plugin/contract/refusals';
import type { Answer } from '../../../plugin/contract/worker-routes';
import type { Context } from '../../platform/context';
import { batched } from '../../platform/db/batch';
import { transact, type Transaction } from '../../platform/context/transaction';
import { evidenceOfEach } from '../intake/evidence';
import { appendEvents } from '../requests/events';
import { LockedRequest } from '../requests/locked-request';
import { requests } from '../../platform/tables/requests';
import { type Admission, decideAdmission } from './admit';
import { quietTimesOf } from './site-lock';

type AdmissionDecision = Answer<'admit'> | WorkerCallRefusal;

/**
 * Admits under the same row lock as Stop, revocation and expiry. Calls that wait together share
 * one transaction, and none is answered before it has committed.
 */
export function admissions(ctx: Context): (call: Admission) => Promise<Answer<'admit'>> {
  const together = batched((calls: Admission[]) =>
    transact(ctx, (tx) => admitEach(tx, calls, { skipLocked: true })),
  );
  return async (call) => {
    // A row that someone else holds is waited for apart, so that it holds up no other job.
    const outcome =
      (await together(call)) ??
      (await transact(ctx, (tx) => admitEach(tx, [call], { skipLocked: false })))[0] ??
      new WorkerCallRefusal('job_not_found');
    if (outcome instanceof WorkerCallRefusal) throw outcome;
    return outcome;
  };
}

/** Null for a call whose row was not won, or that an earlier call has used. */
async function admitEach(
  tx: Transaction,
  calls: Admission[],
  locking: { skipLocked: boolean },
): Promise<(AdmissionDecision | null)[]> {
  const ids = calls.map(({ id }) => id);
  const locked = await LockedRequest.lockEach(tx, ids, locking);
  const unused = new Map(locked.map((request) => [request.row.id, request]));
  const evidence = await evidenceOfEach(tx.db, [...unused.keys()]);
  const sites = locked.map(({ row }) => row.site);
  const quietUntil = quietTimesOf(tx.db, sites);

  const outcomes: (AdmissionDecision | null)[] = [];
  const granted: Granted[] = [];
  for (const call of calls) {
    const request = unused.get(call.id);
    unused.delete(call.id);
    if (request === undefined) {
      outcomes.push(null);
      continue;
    }
    const known = { evidence: evidence.get(call.id), quietUntil };
    const outcome = await decideAdmission(request, call, known).catch(keepRefusal);
    if (call.kind === 'http' && 'sequence' in outcome) {
      granted.push({ request, sequence: outcome.sequence, host: call.host ?? request.row.host });
    }
    outcomes.push(outcome);
  }
  await spendBudgets(tx, granted);
  return outcomes;
}

/** A refusal may have cancelled its request, which has to be committed. */
function keepRefusal(error: unknown): WorkerCallRefusal {
  if (error instanceof WorkerCallRefusal) return error;
  throw error;
}

interface Granted {
  request: LockedRequest;
  sequence: number;
  host: string;
}

/** Two statements, however many were granted. No derived column depends on what they write. */
async function spendBudgets({ db }: Transaction, granted: Granted[]): Promise<void> {
  const now = granted[0]?.request.now;
  if (now === undefined) return;
  const ids = granted.map(({ request }) => request.row.id);
  await requests(db).whereIn('id', ids).update({ last_admit_at: now }).increment('http_admitted');
  await appendEvents(
    db,
    granted.map(({ request, sequence, host }) => ({
      request_id: request.row.id,
      kind: 'http_admitted',
      at: now,
      detail: { sequence, host },
    })),
  );
}
