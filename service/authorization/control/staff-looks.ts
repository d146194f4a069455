import type { AdminAnswer, AdminInput } from '../../../plugin/contract/admin-routes';
import { asksTheSite, type ControlMethod } from '../../../plugin/contract/control';
import { profileOf } from '../../../plugin/contract/profiles';
import type { Context } from '../../platform/context';
import { transact, type Transaction } from '../../platform/context/transaction';
import { inTurns } from '../../platform/db/turns';
import { demandMayAct } from '../../platform/journal/guard';
import type { Say } from '../../platform/language/wording';
import { ActionRefusal } from '../../platform/refusal';
import { isEnabled } from '../queue/kill-switch';
import { recordHost, unprovenHosts } from '../requests/hosts';
import { isLive } from '../requests/liveness';
import { LockedRequest } from '../requests/locked-request';
import { dailyQuota, takeQuota } from '../requests/quota';
import { awaitsProof } from '../requests/states';
import { applyTimers } from '../requests/timers';
import { isScheduled } from '../series/fresh-proof';
import { runAfterPause } from '../series/runs';
import { isChosen, pendingPage } from './pending';
import { dropOwnLook, isCheckAsked } from './request-check';
import { isWatchOver } from './watch';
import { phrased } from '../../platform/language/phrased';

// Looks that staff ask for. They spend none of the signer's attempts, and wait behind all others.

const LOOKS_A_DAY = 10;
const IN_ONE_TURN = 20;

type Declined =
  'not_invited' | 'owner_only' | 'not_waiting' | 'under_way' | 'held' | 'too_many_looks';

/** Asks for a look at each of the next page of pending proofs. */
export async function lookForProofs(
  ctx: Context,
  { method, ...page }: AdminInput<'lookForProofs'>,
  by: string,
  say: Say,
): Promise<AdminAnswer<'lookForProofs'>> {
  await demandMayAct(ctx);
  if (!(await isEnabled(ctx)))
    throw new ActionRefusal('not_live', phrased('refusal.checks_paused_no'));
  const { rows, next_cursor } = await pendingPage(ctx, page);
  const outcome: AdminAnswer<'lookForProofs'> = { asked: [], left_out: [], next_cursor };
  await inTurns(rows, IN_ONE_TURN, async (some) => {
    for (const row of some) {
      const { named_id: id, site } = row;
      const code = await transact<Declined | null>(ctx, async (tx, rollBack) => {
        // No file was exported for it, and its site would get requests on a stranger's word.
        if (asksTheSite(method) && !isChosen(row, page)) return 'not_invited';
        const declined = await askForLook(tx, id, method, by);
        // A paused series may have been given a run by then.
        return declined && rollBack(declined);
      });
      if (code === null) outcome.asked.push(id);
      else outcome.left_out.push({ id, site, code, message: say(`proofs.${code}`) });
    }
  });
  return outcome;
}

async function askForLook(
  tx: Transaction,
  id: number,
  method: ControlMethod,
  by: string,
): Promise<Declined | null> {
  const named = await LockedRequest.lock(tx, id);
  if (named === undefined) return 'not_waiting';
  const request = (await runAfterPause(tx, id, method)) ?? named;
  await applyTimers(request);
  const { row, now } = request;
  if (!awaitsProof(row, now) || !(await isLive(request))) return 'not_waiting';
  if (!isSignedFor(request, method)) return 'owner_only';
  if (row.restored_at !== null) return 'held';
  if (row.staff_look === method) return null;
  if (row.staff_look !== null || isCheckAsked(row)) return 'under_way';
  // However many have signed for a site, it gets only so many requests before one of them has proven it.
  const subject = asksTheSite(method) ? row.site : named.row.identity;
  if (!(await takeQuota(request, dailyQuota(tx.ctx, 'staff-looks', subject, LOOKS_A_DAY))))
    return 'too_many_looks';

  await dropOwnLook(request);
  const host = asksTheSite(method) ? (unprovenHosts(row)[0] ?? row.host) : recordHost(row);
  await request.update({
    staff_look: method,
    control_state: row.state === 'blocked' ? 'none' : 'pending',
    control_method: method,
    control_host: host,
    control_automatic: 1,
    control_first_miss: null,
    ...(isScheduled(row) && { look_at: null }),
  });
  await request.record('look_asked', { method, by });
  tx.signals.add('work');
  return null;
}

/** Older terms allow only the looks in the DNS that we would make unasked anyway. */
function isSignedFor({ row, now }: LockedRequest, method: ControlMethod): boolean {
  const profile = profileOf(row);
  if (!profile?.proofs.includes(method)) return false;
  if (profile.looksForStaff) return true;
  return (
    profile.looksUnasked && method === 'dns_txt' && (isScheduled(row) || !isWatchOver(row, now))
  );
}
