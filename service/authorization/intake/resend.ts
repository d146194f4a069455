import { dailyQuota, takeQuota } from '../requests/quota';
import type { Context } from '../../platform/context';
import { resendToClient } from '../invitations/mail';
import { contactKey, invitations, invitedSites } from '../../platform/tables/invitations';
import { enqueueMail, hasPendingMail } from '../requests/mail';
import { ActionRefusal } from '../../platform/refusal';
import type { LockedRequest } from '../requests/locked-request';
import { requests } from '../../platform/tables/requests';
import { withRequest } from '../requests/with-request';
import { askForConfirmation } from './confirmation-mail';
import type { Standing } from './flood';
import { inboxOf, recipientOf } from '../../../core/mailbox';
import { phrased } from '../../platform/language/phrased';

const STATUS_LINKS_A_DAY = 3;
const STATUS_LINKS_PER_INBOX = 6;
const REQUESTS_PER_LOOKUP = 3;

/** Mails the contact the link that they need next. False if a quota or the state prevents it. */
export async function resendLink(ctx: Context, id: number, standing?: Standing): Promise<boolean> {
  return withRequest(ctx, id, (request) => resendTo(request, standing));
}

async function resendTo(request: LockedRequest, standing?: Standing): Promise<boolean> {
  const { row } = request;
  if (row.erased_at !== null) return false;
  if (row.state === 'awaiting_confirmation') {
    return (await hasPendingMail(request, 'confirmation')) || askForConfirmation(request, standing);
  }
  if (row.confirmed_at === null) return false;
  if (await hasPendingMail(request, 'status_link')) return true;
  // Each of these mails holds a working link, so using up the quota locks nobody out.
  const quota = dailyQuota(request.tx.ctx, 'status-links', row.identity, STATUS_LINKS_A_DAY);
  const inbox = dailyQuota(
    request.tx.ctx,
    'status-links',
    inboxOf(row.mailbox),
    STATUS_LINKS_PER_INBOX,
  );
  if (!(await takeQuota(request, quota)) || !(await takeQuota(request, inbox))) return false;
  await enqueueMail(request, 'status_link');
  return true;
}

/** An admin's resend knows no quota: it is the way out for a customer whom one has stopped. */
export async function resendByAdmin(request: LockedRequest, by: string): Promise<void> {
  const { id, state, confirmed_at, erased_at } = request.row;
  if (erased_at !== null)
    throw new ActionRefusal('not_resent', phrased('refusal.contact_request_asked', { id }));
  const isWaiting = state === 'awaiting_confirmation';
  if (!isWaiting && confirmed_at === null)
    throw new ActionRefusal('not_resent', phrased('refusal.request_ended_unconfirmed', { id }));
  const kind = isWaiting ? 'confirmation' : 'status_link';
  if (!(await hasPendingMail(request, kind))) await enqueueMail(request, kind);
  await request.record('link_resent', { by });
}

/** For someone who has lost every link. It gives nothing back, so it cannot reveal who is a customer. */
export async function resendLinksTo(
  ctx: Context,
  email: string,
  site: string | null,
  standing?: Standing,
): Promise<void> {
  const latest = (): ReturnType<typeof requests> =>
    requests(ctx.db)
      .where({ recipient: recipientOf(email), run_number: 1, ...(site !== null && { site }) })
      .whereNull('erased_at')
      .orderBy('id', 'desc');
  // One mail leads to all the sites that were signed for by invitation.
  const invited =
    site === null
      ? await invitations(ctx.db)
          .where({ contact_key: contactKey(ctx, email), state: 'signed' })
          .orderBy('id', 'desc')
          .pluck('id')
      : [];
  if (invited[0] !== undefined) await resendToClient(ctx, invited[0]);
  const covered = invitedSites(ctx.db).whereIn('invitation_id', invited).whereNotNull('request_id');
  // Looked up apart, so that a stranger's unconfirmed requests cannot crowd out the real ones.
  const confirmed = await latest()
    .whereNotNull('confirmed_at')
    .whereNull('retried_as')
    .whereNotIn('id', covered.select('request_id'))
    .limit(REQUESTS_PER_LOOKUP)
    .pluck('id');
  const waiting = await latest().where({ state: 'awaiting_confirmation' }).limit(1).pluck('id');
  for (const id of [...confirmed, ...waiting]) await resendLink(ctx, id, standing);
}
