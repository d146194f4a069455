import { staffAddress } from '../../authorization/intake/activation';
import type { Transaction } from '../../platform/context/transaction';
import type { Correspondence, MailKind } from '../../platform/outbox/kinds';
import { alerts } from '../../platform/tables/alerts';
import type { MailRow } from '../../platform/tables/mail';
import { leadLetter, siteLetter } from '../../results/alerts/letter';
import { alertsIn, siteAlertsIn } from '../../results/alerts/read';
import { type Topic, unmailedOf } from '../../results/alerts/send';
import { journalTold, journalUntold } from '../../results/alerts/told';
import { CARE_DRAFTS } from './care';
import { REVIEWS_SUSPENDED } from './suspensions';

declare module '../../platform/outbox/kinds' {
  interface KindNames {
    staff: Topic | 'reviews_suspended' | 'care_drafts';
  }
}

const KINDS: Record<Topic, MailKind<Transaction>> = {
  site_alerts: {
    priority: 'urgent',
    async write({ ctx, db }, { say }, { id }) {
      const all = await siteAlertsIn({ db, log: ctx.log }, { mail_id: id });
      return all.length === 0 ? null : siteLetter(ctx, { db, config: ctx.config }, say, all);
    },
  },

  lead_alerts: {
    write: async ({ ctx, db }, { say }, { id }) =>
      leadLetter(ctx, say, await alertsIn(db, { mail_id: id })),
  },
};

/** Each try takes in the alerts that have come since, so a mail server that is down loses none. */
export const TO_STAFF: Correspondence<Transaction> = {
  kinds: { ...KINDS, reviews_suspended: REVIEWS_SUSPENDED, care_drafts: CARE_DRAFTS },
  room: (ctx) => (staffAddress(ctx) === undefined ? 0 : Infinity),
  lock(tx) {
    const address = staffAddress(tx.ctx);
    const language = tx.ctx.languages.operator;
    return Promise.resolve(
      address === undefined ? undefined : { locked: tx, to: { address, language } },
    );
  },
  async around(tx, _language, mail, write) {
    if (!Object.hasOwn(KINDS, mail.kind)) return write();
    await unmailedOf(tx.db, mail.kind as Topic).update({ mail_id: mail.id });
    const letter = await write();
    if (letter !== null)
      await journalTold(
        tx,
        handOffOf(mail),
        await alerts(tx.db).where({ mail_id: mail.id }).orderBy('id'),
      );
    return letter;
  },
  // What certainly did not leave goes with the next try. What may have is never repeated.
  async handedOver(tx, mail) {
    if (!Object.hasOwn(KINDS, mail.kind)) return;
    if (mail.state !== 'pending' && mail.state !== 'failed') return;
    await journalUntold(tx, handOffOf(mail));
    await alerts(tx.db).where({ mail_id: mail.id }).update({ mail_id: null });
  },
};

function handOffOf({ id, handed_at }: MailRow): string {
  return `${id} ${handed_at ?? 0}`;
}
