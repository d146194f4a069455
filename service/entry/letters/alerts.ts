import type { Transaction } from '../../platform/context/transaction';
import type { MailKind } from '../../platform/outbox/kinds';
import { alerts } from '../../platform/tables/alerts';
import type { MailRow } from '../../platform/tables/mail';
import { leadLetter, siteLetter } from '../../results/alerts/letter';
import { alertsIn, siteAlertsIn } from '../../results/alerts/read';
import { type Topic, unmailedOf } from '../../results/alerts/send';
import { journalTold, journalUntold } from '../../results/alerts/told';

export const SITE_ALERTS_MAIL = carrying('site_alerts', {
  priority: 'urgent',
  async write({ ctx, db }, { say }, { id }) {
    const all = await siteAlertsIn({ db, log: ctx.log }, { mail_id: id });
    return all.length === 0 ? null : siteLetter(ctx, { db, config: ctx.config }, say, all);
  },
});

export const LEAD_ALERTS_MAIL = carrying('lead_alerts', {
  write: async ({ ctx, db }, { say }, { id }) =>
    leadLetter(ctx, say, await alertsIn(db, { mail_id: id })),
});

/** Each try takes in the alerts that have come since, so a mail server that is down loses none. */
function carrying(
  topic: Topic,
  kind: Pick<MailKind<Transaction>, 'priority' | 'write'>,
): MailKind<Transaction> {
  return {
    ...kind,
    async write(tx, language, mail) {
      await unmailedOf(tx.db, topic).update({ mail_id: mail.id });
      const letter = await kind.write(tx, language, mail);
      if (letter === null) return null;
      const carried = await alerts(tx.db).where({ mail_id: mail.id }).orderBy('id');
      await journalTold(tx, handOffOf(mail), carried);
      return letter;
    },
    // What certainly did not leave goes with the next try. What may have is never repeated.
    async handedOver(tx, mail) {
      if (mail.state !== 'pending' && mail.state !== 'failed') return;
      await journalUntold(tx, handOffOf(mail));
      await alerts(tx.db).where({ mail_id: mail.id }).update({ mail_id: null });
    },
  };
}

function handOffOf({ id, handed_at }: MailRow): string {
  return `${id} ${handed_at ?? 0}`;
}
