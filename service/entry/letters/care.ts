import { monthBounds } from '../../results/care/month';
import { noteReportSent } from '../../authorization/clients/record';
import { linkUrl, mintLink, publicUrl } from '../../authorization/links/links';
import { mailedToken } from '../../authorization/links/mailed';
import { recipientUrl } from '../../authorization/recipients/links';
import { hasLapsed, recipientsOf } from '../../authorization/recipients/recipients';
import { sharingSeries } from '../../authorization/recipients/terms';
import { LockedRequest } from '../../authorization/requests/locked-request';
import { adminUrl } from '../../platform/context/admin-url';
import type { Transaction } from '../../platform/context/transaction';
import { countOf } from '../../platform/db/count';
import { journalNow } from '../../platform/journal/record';
import { type Block, fact, paragraph } from '../../platform/language/blocks';
import { type Say, sayMonth, sayNumber } from '../../platform/language/wording';
import type { Correspondence, MailKind } from '../../platform/outbox/kinds';
import type { Letter } from '../../platform/outbox/message';
import { type CareRecipientRow, careRecipients, careReports } from '../../platform/tables/care';
import { type ClientRow, clients } from '../../platform/tables/clients';
import { careLetter } from '../../results/care/render';
import {
  copyToken,
  lockCareReport,
  type LockedCare,
  withholdCopies,
} from '../../results/month/copies';
import { documentOf } from '../../results/month/reports';

declare module '../../platform/outbox/kinds' {
  interface KindNames {
    care: 'monthly';
    named: 'question';
  }
}

/** Without a recipient it is the signer's. */
type Copy = LockedCare & { recipient: CareRecipientRow | undefined };
type Ending = Pick<Letter, 'blocks' | 'unsubscribeUrl'>;

export const TO_CARE_READERS: Correspondence<Copy> = {
  kinds: {
    monthly: {
      // So a month's reports hold up nobody's confirmation.
      priority: 'bulk',
      async write(copy, { say }, mail) {
        const { tx, row, signed, recipient } = copy;
        if (row.status !== 'released') return null;
        if (copy.isWithdrawn || signed[0] === undefined)
          return withholdCopies(copy, mail.id).then(() => null);
        await journalNow(tx, 'care_mailed', row.identity, {});
        const letter = careLetter(await documentOf(tx.db, row));
        const url = publicUrl(tx.ctx, `/care/${copyToken(tx.ctx, row, recipient, mail.due_at)}`);
        const open: Block[] = [
          { kind: 'button', label: say('month.open'), url },
          { kind: 'link', label: say('report.download_pdf'), url: `${url}/report.pdf` },
        ];
        const ending = recipient
          ? recipientsEnding(copy, recipient, say)
          : await signersEnding(copy, signed[0], say);
        return { ...letter, ...ending, blocks: [...letter.blocks, ...open, ...ending.blocks] };
      },
      async handedOver({ db }, { state, care_report_id, care_recipient_id }, now) {
        if (state !== 'accepted' || care_recipient_id !== null) return;
        const report = await careReports(db)
          .where({ id: care_report_id ?? 0 })
          .first('mailbox');
        if (report) await noteReportSent(db, report.mailbox, now);
      },
    },
  },

  async lock(tx, { care_report_id, care_recipient_id: id }) {
    const care = await lockCareReport(tx, care_report_id ?? 0);
    const recipient =
      id === null ? undefined : await careRecipients(tx.db).where({ id }).forUpdate().first();
    if (care === undefined || (id !== null && recipient === undefined)) return undefined;
    const signer = care.signed.at(-1)?.row ?? { ...care.row, contact_email: care.row.mailbox };
    const { contact_email: address, identity } = recipient ?? signer;
    // That of the frozen report, even if the client has chosen another since.
    const language = tx.ctx.languages.best(careReports.read(care.row, 'glance').language);
    return { locked: { ...care, recipient }, to: { address, identity, language } };
  },
};

function recipientsEnding({ tx, row }: Copy, recipient: CareRecipientRow, say: Say): Ending {
  const url = recipientUrl(tx.ctx, 'unsubscribe', recipient);
  return {
    blocks: [
      paragraph(say('recipients.why', { email: row.mailbox })),
      { kind: 'link', label: say('recipients.leave_submit'), url },
    ],
    unsubscribeUrl: url,
  };
}

async function signersEnding(copy: Copy, first: LockedRequest, say: Say): Promise<Ending> {
  const { tx, row, signed } = copy;
  const { ctx, db } = tx;
  const { contact_email: email, site, host } = first.row;
  const blocks: Block[] = [];
  if (row.is_joint === 1) {
    const named = (await recipientsOf(db, row.mailbox)).filter((each) => each.confirmed_at);
    const emails = named.map(({ contact_email }) => contact_email);
    if (emails.length > 0) blocks.push(paragraph(say('recipients.also', { emails })));
    const token = await mintLink(first, 'status', mailedToken(ctx, email, site));
    const url = `${linkUrl(ctx, 'status', token)}/recipients`;
    blocks.push({ kind: 'link', label: say('recipients.title'), url });
  }
  const isOne = signed.every((each) => each.row.site === site);
  const token = await mintLink(first, 'stop', mailedToken(ctx, email, isOne ? site : undefined));
  const url = linkUrl(ctx, 'stop', token) + (isOne ? '' : '/all');
  const label = isOne ? say('stop.link', { host }) : say('month.stop');
  blocks.push(paragraph(say('mail.stop')), { kind: 'link', label, url });
  return { blocks: [...blocks, paragraph(say('mail.private'))], unsubscribeUrl: url };
}

interface Named {
  tx: Transaction;
  row: CareRecipientRow;
  client: ClientRow;
  /** Undefined once the signer has no checks left that allow recipients. */
  signed: LockedRequest | undefined;
}

export const TO_NAMED: Correspondence<Named> = {
  kinds: {
    // It goes to a stranger, so it repeats nothing but a confirmed address and a proven host.
    question: {
      priority: 'unconfirmed',
      write({ tx: { ctx }, row, client, signed }, { say }) {
        if (signed?.row.stopped_at !== null || hasLapsed(row, signed.now)) return null;
        const values = { email: client.contact_email, host: signed.row.host };
        return {
          subject: say('recipients.question_subject', values),
          blocks: [
            paragraph(say('recipients.question', values)),
            {
              kind: 'button',
              label: say('recipients.answer'),
              url: recipientUrl(ctx, 'join', row),
            },
            paragraph(say('recipients.question_ignore')),
          ],
          unsubscribeUrl: recipientUrl(ctx, 'unsubscribe', row),
        };
      },
    },
  },

  async lock(tx, { care_recipient_id }) {
    const { ctx, db } = tx;
    const row = await careRecipients(db)
      .where({ id: care_recipient_id ?? 0 })
      .first();
    const client = row && (await clients(db).where({ id: row.client_id }).first());
    if (!row || !client) return undefined;
    const [allowing] = await sharingSeries(db, await ctx.clock.shared(db)).where({
      mailbox: client.mailbox,
    });
    const signed = allowing && (await LockedRequest.lock(tx, allowing.id));
    const language = ctx.languages.match(client.language) ?? ctx.languages.unstated;
    const to = { address: row.contact_email, identity: row.identity, language };
    return { locked: { tx, row, client, signed }, to };
  },
};

/** To the signer, whenever someone has been named. */
export const RECIPIENT_NAMED: MailKind<LockedRequest> = {
  async write(request, { say }) {
    const { tx, row } = request;
    const emails = (await recipientsOf(tx.db, row.mailbox)).map((each) => each.contact_email);
    if (emails.length === 0 || row.stopped_at !== null) return null;
    const token = await mintLink(
      request,
      'status',
      mailedToken(tx.ctx, row.contact_email, row.site),
    );
    const url = `${linkUrl(tx.ctx, 'status', token)}/recipients`;
    return {
      subject: say('recipients.named_subject'),
      blocks: [
        paragraph(say('recipients.named', { emails })),
        { kind: 'button', label: say('recipients.title'), url },
        paragraph(say('mail.private')),
      ],
    };
  },
};

/** To the agency. It gives numbers only, since that mailbox is beyond the reach of an erasure. */
export const CARE_DRAFTS: MailKind<Transaction> = {
  async write({ ctx, db }, { say }, { key }) {
    const month = key?.split(' ')[1] ?? '';
    const facts = [];
    for (const status of ['ready', 'held', 'review'] as const) {
      const count = await countOf(careReports(db).where({ month, status }));
      if (count > 0) facts.push(fact(say(`month.drafts_${status}`), sayNumber(say, count)));
    }
    if (facts.length === 0) return null;
    const url = adminUrl(ctx, { view: 'care', month });
    return {
      subject: say('month.drafts_subject', { month: sayMonth(say, monthBounds(month).from) }),
      blocks: [
        paragraph(say('month.drafts')),
        ...facts,
        { kind: 'button', label: say('month.drafts_open'), url },
      ],
    };
  },
};
