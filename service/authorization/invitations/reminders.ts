import { recipientOf } from '../../../core/mailbox';
import { INVITATION } from '../../../plugin/contract/invitations';
import { DAY } from '../../../runtime/time';
import type { Context } from '../../platform/context';
import { transact } from '../../platform/context/transaction';
import { readFacts } from '../../platform/db/installation';
import { inTurns } from '../../platform/db/turns';
import { latestMail, skipWaiting } from '../../platform/outbox/outbox';
import { invitations } from '../../platform/tables/invitations';
import { outbox } from '../../platform/tables/mail';
import { confirmedRequests } from '../clients/record';
import { mailClient } from './mail';
import { changeInvitation, type LockedInvitation, lockInvitation, sitesOf, stateOf } from './rows';

const AT_ONCE = 25;
/** However long the service was down or paused, two reminders are this far apart. */
const APART_MS = 7 * DAY;

/** Writes the reminders that are due. The invitation's lock and its count make each one once. */
export async function remindInvited(ctx: Context, stopped?: AbortSignal): Promise<void> {
  const now = await ctx.clock.shared(ctx.db);
  const due = await invitations(ctx.db).where('remind_at', '<=', now).pluck('id');
  await inTurns(
    due.sort((a, b) => a - b),
    AT_ONCE,
    async (ids) => {
      await transact(ctx, async (tx) => {
        const restoredAt = Number((await readFacts(tx.db)).restored_at ?? 0);
        for (const id of ids) {
          const invitation = await lockInvitation(tx, id);
          if (invitation) await remind(invitation, restoredAt);
        }
      });
      return !stopped?.aborted;
    },
  );
}

async function remind(invitation: LockedInvitation, restoredAt: number): Promise<void> {
  const { remind_at, reminders } = invitation.row;
  if (remind_at === null || remind_at > invitation.now) return;
  // It keeps the reminders that it has left, in case it is sent again.
  if (!(await needsReminder(invitation))) return changeInvitation(invitation, { remind_at: null });
  // One that was due before a restore may have been sent after the backup was made.
  if (remind_at > restoredAt) await mailClient(invitation, 'invitation_reminder');
  await changeInvitation(invitation, { reminders: reminders + 1 });
  await scheduleNext(invitation);
}

/** The invitation is being mailed. The reminders that it has left count from now. */
export async function restartReminders(invitation: LockedInvitation): Promise<void> {
  const { tx, row } = invitation;
  await skipWaiting(outbox(tx.db).where({ invitation_id: row.id, kind: 'invitation_reminder' }));
  await scheduleNext(invitation);
}

/** A reminder is being mailed, perhaps long after it was due. */
export async function putOffNextReminder(invitation: LockedInvitation): Promise<void> {
  if (invitation.row.remind_at !== null) await scheduleNext(invitation);
}

function scheduleNext(invitation: LockedInvitation): Promise<void> {
  const { row, now } = invitation;
  const day: number | undefined = INVITATION.reminderDays[row.reminders];
  const mailedAt = (row.expires_at ?? 0) - INVITATION.validDays * DAY;
  const remind_at = day === undefined ? null : Math.max(mailedAt + day * DAY, now + APART_MS);
  return changeInvitation(invitation, { remind_at });
}

/** Not if the invitation never left, or if the client has signed for its sites on the form. */
export async function needsReminder({ tx: { db }, row, now }: LockedInvitation): Promise<boolean> {
  if (stateOf(row, now) !== 'open') return false;
  const mail = await latestMail(db, { invitation_id: row.id, kind: 'invitation' });
  if (mail?.state !== 'accepted' && mail?.state !== 'unknown') return false;
  const signed = await confirmedRequests(db)
    .where({ recipient: recipientOf(row.mailbox) })
    .where('confirmed_at', '>', row.created_at)
    .whereNotNull('series_id')
    .pluck('site');
  return (await sitesOf(db, row)).some(({ site }) => !signed.includes(site));
}
