import type { Knex } from 'knex';
import type { MailHealth, TestMailResult } from '../../../plugin/contract/mail';
import { DAY, isoTime } from '../../../runtime/time';
import { isFlooded } from '../../authorization/intake/flood';
import { troubledMail } from '../../authorization/requests/troubled-mail';
import type { Context } from '../../platform/context';
import { transact } from '../../platform/context/transaction';
import { addMail, skipWaiting } from '../../platform/outbox/outbox';
import { ActionRefusal } from '../../platform/refusal';
import { type MailRow, outbox } from '../../platform/tables/mail';
import { seriesRows } from '../../platform/tables/series';
import { latestDigest } from '../../results/news/rows';
import { phrased } from '../../platform/language/phrased';

const LOOKBACK_MS = 14 * DAY;

export function recentTroubledMail(db: Knex, now: number): ReturnType<typeof troubledMail> {
  return troubledMail(db, now).where('due_at', '>', now - LOOKBACK_MS);
}

/** What the overview and WordPress both show of the mail. */
export async function mailHealth(ctx: Context, now: number): Promise<MailHealth> {
  return {
    failing: await failingSinceLastSuccess(ctx.db, now),
    digest: await digestHealth(ctx),
    flooded: await isFlooded(ctx, ctx.db, now),
  };
}

/** A bad address says nothing of the way that mail takes, so it does not count. */
async function failingSinceLastSuccess(db: Knex, now: number): Promise<MailHealth['failing']> {
  const success = await outbox(db).where({ state: 'accepted' }).orderBy('due_at', 'desc').first();
  const since = Math.max(success?.handed_at ?? 0, now - LOOKBACK_MS);
  const failure = await outbox(db)
    .whereIn('state', ['pending', 'unknown', 'failed'])
    .where('due_at', '>=', since)
    .where('handed_at', '>', since)
    .whereIn('outcome', ['deferred', 'uncertain'])
    .orderBy('handed_at', 'desc')
    .first();
  return failure ? { at: isoTime(failure.handed_at ?? now), fault: failure.fault ?? '' } : null;
}

async function digestHealth({ config, db }: Context): Promise<MailHealth['digest']> {
  if (config.digest === 'off' || config.digest_at === 'off')
    return { state: 'off', fault: null, is_missed: false };
  if (config.operator_email === undefined) {
    const hasRegularChecks = (await seriesRows(db).first()) !== undefined;
    return { state: 'no_address', fault: null, is_missed: hasRegularChecks };
  }
  // The digest before one that is on its way still tells how things stand.
  const last = await latestDigest(db, 'quiet', 'accepted', 'deferred', 'refused', 'unknown');
  return last?.state === 'deferred' || last?.state === 'refused' || last?.state === 'unknown'
    ? { state: last.state, fault: last.fault, is_missed: true }
    : { state: 'working', fault: null, is_missed: false };
}

/** Writes a test mail to the operator, in place of any that still waits. */
export async function addTestMail(
  ctx: Context,
  hasTransport: boolean,
): Promise<{ id: number; to: string }> {
  const to = ctx.config.operator_email;
  if (to === undefined) {
    throw new ActionRefusal('no_test_mail', phrased('refusal.test_mail_goes'));
  }
  if (!hasTransport) {
    throw new ActionRefusal('no_test_mail', phrased('refusal.no_way_send'));
  }
  const mail = { recipient: 'operator', kind: 'test' } as const;
  return transact(ctx, async (tx) => {
    await skipWaiting(outbox(tx.db).where(mail));
    return { id: await addMail(tx, mail, await ctx.clock.shared(tx.db)), to };
  });
}

export function testResult(to: string, { state, fault }: MailRow): TestMailResult {
  return { to, state: state === 'accepted' ? state : fault === null ? 'waiting' : 'failed', fault };
}
