import type { Knex } from 'knex';
import { STATES } from '../../../plugin/contract/requests';
import type { Context } from '../../platform/context';
import { type Facts, readFacts, writeFact } from '../../platform/db/installation';
import { transact } from '../../platform/context/transaction';
import { inTurns } from '../../platform/db/turns';
import { outbox } from '../../platform/tables/mail';
import { revoke } from './cancel';
import { LockedRequest } from './locked-request';
import { findRequest } from './row';
import { type RequestRow, requests } from '../../platform/tables/requests';
import { canMove } from './states';
import { applyTimers } from './timers';
import { addMail, latestMail } from '../../platform/outbox/outbox';
import { passes } from '../../platform/tables/operators';

// What was pending in a backup may have happened since. It waits until a person has decided.

const RESTORED_MAIL = {
  state: 'unknown',
  fault:
    'It was waiting in a restored backup, and may have been sent since. See "ct-scan reconcile", or resend it.',
} as const;
const LIVE_STATES = STATES.filter((state) => canMove(state, 'cancelled'));

export async function setPendingAside(ctx: Context): Promise<void> {
  await writeFact(ctx.db, 'restored_at', String(await ctx.clock.shared(ctx.db)));
  // A sign-out leaves no trace, and signing in again costs little.
  await passes(ctx.db).delete();
  const pending = await requests(ctx.db)
    .whereIn('state', LIVE_STATES)
    .whereNull('restored_at')
    .where(
      (work) =>
        void work
          .whereIn('state', ['queued', 'leased', 'running'])
          .orWhereIn('control_state', ['requested', 'checking'])
          .orWhereNotNull('look_at')
          .orWhereNotNull('staff_look'),
    )
    .pluck('id');
  await inTurns(pending, 50, (ids) =>
    transact(ctx, async (tx) => {
      for (const request of await LockedRequest.lockEach(tx, ids)) await setAside(request);
    }),
  );
  await outbox(ctx.db)
    .where({ state: 'pending' })
    // An alert's mail is written as it leaves, without what the journal knows to have been told.
    .whereNot({ recipient: 'staff' })
    // A warning tells how things stand when it leaves, and nobody could resume it. Twice does no harm.
    .where((any) => void any.whereNot({ recipient: 'operator' }).orWhere({ kind: 'digest' }))
    .update(RESTORED_MAIL);
}

/** It was scanned after the backup. The result is lost, but a started scan is never repeated. */
export async function noteScanned(request: LockedRequest, started_at: number): Promise<void> {
  if (request.row.state === 'queued') await request.move('leased', 'restored');
  if (request.row.state !== 'leased') return;
  await request.move('running', 'restored', { started_at, lease_until: request.now });
  await request.move('failed_unknown', 'finished', { error_code: 'lease_expired' });
}

/** That revision is then mailed only by someone who says that a second copy is meant. */
export async function noteReportMayBeSent(request: LockedRequest, revision: number): Promise<void> {
  const { tx, row, now } = request;
  const mail = { request_id: row.id, kind: 'report' } as const;
  const latest = await latestMail(tx.db, mail);
  const noted = latest?.revision_in_doubt ?? 0;
  if (noted >= revision) return;
  const isOpen = latest !== undefined && (noted > 0 || latest.fault === RESTORED_MAIL.fault);
  const id = isOpen ? latest.id : await addMail(tx, mail, now);
  await outbox(tx.db).where({ id }).update({
    state: 'unknown',
    revision_in_doubt: revision,
    fault:
      'It may have been sent after the backup that was restored, so it is not sent again unless you ask.',
  });
}

/**
 * A regular check waits too, though it had no row yet: if it was due before the last restore, if it
 * is its series' first since the journal was lost, or if nobody decided on the one before it.
 */
export async function setAsideIfInDoubt(
  run: LockedRequest,
  { dueAt, previousId }: { dueAt: number; previousId: number },
): Promise<void> {
  const facts = await readFacts(run.tx.db);
  if (facts.restored_at === undefined) return;
  const previous = await findRequest(run.tx.db, previousId);
  if (dueAt <= Number(facts.restored_at) || !isSettled(facts, previous)) await setAside(run);
}

/** Whether no restore has left this run, and so its series, in doubt. */
export function isSettled(facts: Facts, run: RequestRow | undefined): boolean {
  if (facts.restored_at === undefined) return true;
  return run?.restored_at === null && !predatesLostJournal(facts, run);
}

/** Whether a Stop that came after this run may have been lost with the journal. */
export function predatesLostJournal(
  { journal_lost_at }: Facts,
  run: Pick<RequestRow, 'created_at'>,
): boolean {
  return run.created_at <= Number(journal_lost_at ?? 0);
}

/** Its leases end, since its budget of requests was rolled back too. A started scan is never repeated. */
async function setAside(request: LockedRequest): Promise<void> {
  const { row, now } = request;
  await request.update({
    restored_at: now,
    ...(row.lease_until !== null && { lease_until: now }),
    ...(row.control_state === 'checking' && { control_lease_until: now }),
  });
  await request.record('restored');
  await applyTimers(request);
}

export interface SetAside {
  scans: number[];
  mail: { request_id: number; kind: string }[];
}

export async function findSetAside(db: Knex): Promise<SetAside> {
  return {
    scans: await requests(db)
      .where('restored_at', '>', 0)
      .whereIn('state', LIVE_STATES)
      .orderBy('id')
      .pluck('id'),
    mail: await outbox(db)
      .where({ recipient: 'contact', ...RESTORED_MAIL })
      .orderBy('id')
      .select<SetAside['mail']>('request_id', 'kind'),
  };
}

/** Lets a request's scan and mail go ahead, or withdraws them. */
export async function decideSetAside(
  request: LockedRequest,
  choice: 'resume' | 'drop',
  by: string,
): Promise<void> {
  const { tx, row, now } = request;
  await outbox(tx.db)
    .where({ request_id: row.id, ...RESTORED_MAIL })
    .update({ state: choice === 'resume' ? 'pending' : 'skipped', fault: null, due_at: now });
  if (row.restored_at === null || !LIVE_STATES.includes(row.state)) return;
  await request.update({ restored_at: null });
  await (choice === 'resume' ? request.record('resumed', { by }) : revoke(request, by));
}
