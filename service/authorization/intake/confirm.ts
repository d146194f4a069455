import { signedMethod } from '../../../plugin/contract/profiles';
import { MINUTE } from '../../../runtime/time';
import { derivedToken, findLink, markLinkUsed, mintLink } from '../links/links';
import { dailyQuota, takeQuota } from '../requests/quota';
import type { Context } from '../../platform/context';
import { newChallenge } from '../control/challenge';
import { findGivenCode, findKeptProof } from '../control/kept-proof';
import { askForCheck } from '../control/request-check';
import { enqueueMail } from '../requests/mail';
import { cancel } from '../requests/cancel';
import type { EventDetail, RequestRow } from '../../platform/tables/requests';
import { signedHosts } from '../requests/hosts';
import { staysLive } from '../requests/liveness';
import type { LockedRequest } from '../requests/locked-request';
import { withRequest } from '../requests/with-request';
import { isRenewal, renewsInvited } from '../series/renewals';
import { queueWebhook } from '../../platform/webhooks/calls';
import { forgiveInbox } from './confirmation-mail';
import { noteLead } from './leads';
import { inboxOf } from '../../../core/mailbox';
import { mentionIn, noteClients, setClientLanguage } from '../clients/record';

const DOUBLE_CLICK_MS = MINUTE;

export type Confirmation =
  | { ok: true; statusToken: string }
  | { ok: false; reason: 'not_waiting' | 'contact_quota'; row: RequestRow };

/** Spends a confirmation link. */
export async function confirmRequest(
  ctx: Context,
  id: number,
  token: string,
): Promise<Confirmation> {
  // Derived, so that both halves of a double click arrive at the same status page.
  const statusToken = derivedToken(ctx, 'status', token);
  return withRequest(ctx, id, async (request) => {
    const { row, now, tx } = request;
    const usedAt = (await findLink(tx.db, 'confirm', token))?.used_at ?? null;
    if (usedAt !== null && now - usedAt < DOUBLE_CLICK_MS) return { ok: true, statusToken };
    if (row.state !== 'awaiting_confirmation' || !(await staysLive(request))) {
      return { ok: false, reason: 'not_waiting', row: request.row };
    }
    const quota = dailyQuota(
      ctx,
      'confirmations',
      inboxOf(row.mailbox),
      ctx.config.contact_daily_limit,
    );
    if (!(await takeQuota(request, quota))) return { ok: false, reason: 'contact_quota', row };

    await markConfirmed(request);
    await queueWebhook(tx.db, id, 'request.confirmed', now);
    await noteLead(request);
    await markLinkUsed(request, token);
    await mintLink(request, 'status', statusToken);
    await forgiveInbox(request);
    await enqueueMail(request, 'next_steps');
    if (ctx.config.send_accepted_copy) await enqueueMail(request, 'accepted_copy');
    return { ok: true, statusToken };
  });
}

/** The mailbox is known to be the contact's. Moves on to the proof, and mails nothing. */
export async function markConfirmed(
  request: LockedRequest,
  detail: EventDetail = {},
): Promise<void> {
  const { row, now, tx } = request;
  await noteClients(tx.db, [mentionIn(row)], now);
  if (row.language !== null) await setClientLanguage(tx.db, row.mailbox, row.language);
  if (row.control_required === 0)
    return request.move('queued', 'confirmed', { confirmed_at: now }, detail);
  const kept = (await findKeptProof(request)) ?? (await findGivenCode(request));
  const renews = await isRenewal(request);
  const isInvited = detail.invitation !== undefined || (await renewsInvited(request));
  await request.move(
    'awaiting_control',
    'confirmed',
    {
      confirmed_at: now,
      ...newChallenge(request),
      ...(kept && { challenges: kept.challenges }),
      ...(renews && { routine: 1 }),
      ...(isInvited && { invited: 1 }),
    },
    { ...detail, ...(kept && { code_from: kept.id }) },
  );
  await mintLink(request, 'setup', setupToken(tx.ctx, row));
  const method = signedMethod(row, kept?.control_method);
  if (method !== undefined) {
    const fileHost = signedHosts(row).find((host) => host === kept?.control_host);
    await askForCheck(request, method, fileHost);
  }
}

/** The same on every visit, so that the status page can show it without writing anything. */
export function setupToken(ctx: Context, row: RequestRow): string {
  return derivedToken(ctx, 'setup', row.identity);
}

/** Withdraws a request whose address was mistyped, so that whoever got the mail cannot confirm it. */
export async function withdrawUnconfirmed(ctx: Context, id: number): Promise<RequestRow> {
  return withRequest(ctx, id, async (request) => {
    if (request.row.state === 'awaiting_confirmation') await cancel(request, 'address_corrected');
    return request.row;
  });
}
