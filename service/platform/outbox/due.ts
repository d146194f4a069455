import type { Context } from '../context';
import { rulesOf } from './deliver';
import { type MailRegistry, PRIORITIES } from './kinds';
import { type MailRow, outbox } from '../tables/mail';

export interface DueMail {
  mail: MailRow;
  /** Its priority is below `normal`. */
  isLow: boolean;
}

/** The mail that is to leave next. Each kind is read apart, so a long queue of one slows no other. */
export async function nextDueMail(
  ctx: Context,
  registry: MailRegistry,
): Promise<DueMail | undefined> {
  const now = await ctx.clock.shared(ctx.db);
  const waiting = await outbox(ctx.db).where({ state: 'pending' }).distinct('recipient', 'kind');
  const due: { mail: MailRow; rank: number }[] = [];
  for (const which of waiting) {
    const rules = rulesOf(registry, which);
    if (rules === undefined) continue;
    const { correspondence, kind } = rules;
    const order = (await kind.newestFirst?.(ctx, now)) ? 'desc' : 'asc';
    const mail = await outbox(ctx.db)
      .where({ state: 'pending', ...which })
      .where('due_at', '<=', now)
      .orderBy('due_at', order)
      .orderBy('id', order)
      .first();
    if (mail === undefined) continue;
    const room = Math.min(
      (await correspondence.room?.(ctx, now)) ?? 1,
      (await kind.room?.(ctx, now)) ?? 1,
    );
    if (room > 0) due.push({ mail, rank: PRIORITIES.indexOf(kind.priority ?? 'normal') });
  }
  const [next] = due.sort(
    (a, b) => a.rank - b.rank || a.mail.due_at - b.mail.due_at || a.mail.id - b.mail.id,
  );
  return next && { mail: next.mail, isLow: next.rank > PRIORITIES.indexOf('normal') };
}
