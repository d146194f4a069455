import type { Knex } from 'knex';
import { DAY } from '../../../runtime/time';
import { dailyQuota, type Quota, quotaFreeAt, resetQuota, takeQuota } from '../requests/quota';
import { outbox } from '../../platform/tables/mail';
import { enqueueMail } from '../requests/mail';
import type { LockedRequest } from '../requests/locked-request';
import { type RequestRow, requests } from '../../platform/tables/requests';
import { countAnswered, countUnanswered, isFlooded, mayMailStranger, type Standing } from './flood';
import type { Context } from '../../platform/context';
import { inboxOf } from '../../../core/mailbox';

// Anyone can type anyone's address, so an inbox gets only a few of these a day. Refusing requests
// past that would let a stranger lock the owner out. They are stored instead, and one last mail
// links to a list of whatever waits for that address, then or later.

const LISTS_FOR_OTHER_SPELLINGS = 2;

function inboxQuota(ctx: Context, row: RequestRow): Quota {
  return dailyQuota(
    ctx,
    'unconfirmed-mail',
    inboxOf(row.mailbox),
    ctx.config.unconfirmed_mail_limit,
  );
}

/** Says whether the request got a mail of its own. */
export async function askForConfirmation(
  request: LockedRequest,
  standing?: Standing,
): Promise<boolean> {
  if (!(await mayMailStranger(request, standing))) return false;
  const isOwn = await takeQuota(request, inboxQuota(request.tx.ctx, request.row));
  if (isOwn || (await maySendList(request)))
    await countUnanswered(
      request,
      await enqueueMail(request, isOwn ? 'confirmation' : 'waiting_list'),
    );
  return isOwn;
}

/**
 * Why a request was given no mail. `listed`: an earlier mail leads to it. `held`: the form is or
 * was flooded, and the signer can ask again. `inbox_full`: that would not help today.
 */
export async function whyUnmailed(
  ctx: Context,
  row: RequestRow,
  now: number,
): Promise<'listed' | 'held' | 'inbox_full'> {
  if (await isListed(ctx.db, row, now)) return 'listed';
  const inboxHasRoom = (await quotaFreeAt(ctx.db, inboxQuota(ctx, row))) <= now;
  return inboxHasRoom || (await isFlooded(ctx, ctx.db, now)) ? 'held' : 'inbox_full';
}

async function maySendList(request: LockedRequest): Promise<boolean> {
  const { ctx, db } = request.tx;
  const { recipient } = request.row;
  const own = dailyQuota(ctx, 'waiting-list', recipient, 1);
  if ((await quotaFreeAt(db, own)) > request.now) return false;
  // Endless spellings reach one inbox, so they share a quota that leaves the plain one alone.
  const inbox = inboxOf(recipient);
  const spellings = dailyQuota(ctx, 'waiting-list-spellings', inbox, LISTS_FOR_OTHER_SPELLINGS);
  return (recipient === inbox || (await takeQuota(request, spellings))) && takeQuota(request, own);
}

/** Whether the contact has a recent mail whose link lists this request. */
async function isListed(db: Knex, row: RequestRow, now: number): Promise<boolean> {
  const mail = outbox(db)
    .where({ kind: 'waiting_list' })
    .where('created_at', '>', now - 6 * DAY);
  const theirs = requests(db).where({ recipient: row.recipient }).select('id');
  return (await mail.whereIn('request_id', theirs).limit(1).pluck('id')).length > 0;
}

/** Someone who confirms wanted our mail, so it does not count against their next request. */
export async function forgiveInbox(request: LockedRequest): Promise<void> {
  await resetQuota(request.tx.db, inboxQuota(request.tx.ctx, request.row));
  await countAnswered(request);
}
