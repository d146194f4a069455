import { CARE_LIMITS } from '../../../plugin/contract/care';
import { parseEmail } from '../../authorization/intake/contact';
import { recipientIn, recipientPath } from '../../authorization/recipients/links';
import {
  confirmRecipient,
  hasLapsed,
  nameRecipient,
  recipientsOf,
  removeRecipients,
} from '../../authorization/recipients/recipients';
import { sharingSeries } from '../../authorization/recipients/terms';
import { transact } from '../../platform/context/transaction';
import { type Html, html } from '../../platform/language/html';
import { type CareRecipientRow, careRecipients } from '../../platform/tables/care';
import { clients } from '../../platform/tables/clients';
import { SWITCH_FIELD, TYPED_FORM } from './language-switch';
import { type Page, pathTo } from './layout';
import { type OpenedLink, openLink } from './open-link';
import { actionButton, messagePage, notice, textField } from './parts';
import { type PageContext, PageRefusal, type PageRoutes } from './visit';

/** Where a signer names recipients, and where those say yes or leave. */
export function recipientPages(ctx: PageContext): PageRoutes {
  const { say } = ctx.language;
  const gone = (): Page => messagePage(ctx, 200, 'recipients.gone');
  return {
    '/status/:token/recipients': {
      get: async ({ token }) => signersPage(ctx, await openAsSigner(ctx, token)),
      async post({ token, field, spend }) {
        const opened = await openAsSigner(ctx, token);
        const { mailbox } = opened.row;
        if (field(SWITCH_FIELD) !== '') return signersPage(ctx, opened, field('email'));
        const done = { redirect: `${opened.path}/recipients` };
        if (field('remove') !== '') {
          const named = await recipientsOf(ctx.db, mailbox);
          const id = named.find((each) => String(each.id) === field('remove'))?.id ?? 0;
          await transact(ctx, (tx) =>
            removeRecipients(tx, careRecipients(tx.db).where({ id }), 'signer'),
          );
          return done;
        }
        const typed = field('email');
        const email = parseEmail(typed);
        if (!email.ok) return signersPage(ctx, opened, typed, say(`email.${email.reason}`));
        spend();
        const refusal = await nameRecipient(ctx, mailbox, email.value);
        return refusal ? signersPage(ctx, opened, typed, say(`recipients.${refusal}`)) : done;
      },
    },

    '/join/:token': {
      async get({ token }) {
        const row = await findRecipient(ctx, 'join', token);
        return row ? questionPage(ctx, row) : gone();
      },
      async post({ token }) {
        const row = await findRecipient(ctx, 'join', token);
        const hasJoined = row && (await confirmRecipient(ctx, row.id));
        return hasJoined ? messagePage(ctx, 200, 'recipients.joined') : gone();
      },
    },

    '/unsubscribe/:token': {
      async get({ token }) {
        const row = await findRecipient(ctx, 'unsubscribe', token);
        if (row === undefined) return gone();
        const path = recipientPath(ctx, 'unsubscribe', row.identity);
        const after = actionButton(ctx, path, say('recipients.leave_submit'));
        return messagePage(ctx, 200, 'recipients.leave', { after });
      },
      // Mail providers post here too, for one-click unsubscribe: it needs no field, and never redirects.
      async post({ token }) {
        const id = (await findRecipient(ctx, 'unsubscribe', token))?.id ?? 0;
        await transact(ctx, (tx) =>
          removeRecipients(tx, careRecipients(tx.db).where({ id }), 'recipient'),
        );
        return gone();
      },
    },
  };
}

/** Someone who only typed the address has no say in who gets its reports. */
async function openAsSigner(ctx: PageContext, token: string): Promise<OpenedLink> {
  const opened = await openLink(ctx, 'status', token);
  if (opened.row.confirmed_at !== null && opened.row.erased_at === null) return opened;
  throw new PageRefusal(messagePage(ctx, 404, 'error.not_found'));
}

async function signersPage(
  ctx: PageContext,
  { row, now, path: status }: OpenedLink,
  typed = '',
  error?: string,
): Promise<Page> {
  const { say } = ctx.language;
  const path = `${status}/recipients`;
  const allowing = await sharingSeries(ctx.db, now).where({ mailbox: row.mailbox });
  const hosts = [...new Set(allowing.map(({ host }) => host))];
  const named = await recipientsOf(ctx.db, row.mailbox);
  const card = ({ id, contact_email: email, confirmed_at }: CareRecipientRow): Html =>
    html`<section class="card site"><h2><bdi>${email}</bdi></h2>
<p>${say(confirmed_at === null ? 'recipients.waiting' : 'recipients.confirmed')}</p>
<div class="actions">${actionButton(ctx, path, say('recipients.remove', { email }), { look: 'quiet', fields: { remove: String(id) } })}</div></section>`;
  const form = html`<form id="${TYPED_FORM}" method="post" action="${pathTo(ctx, path)}">
${textField({ name: 'email', label: say('recipients.email'), value: typed, error, keyboard: 'email' })}
<button>${say('recipients.add')}</button></form>`;
  const mayName = hosts.length > 0 && named.length < CARE_LIMITS.recipients;
  return {
    status: error === undefined ? 200 : 422,
    ...(mayName && { switchesAt: path }),
    title: say('recipients.title'),
    body: html`${
      hosts.length > 0 &&
      html`<p>${say('recipients.intro', { email: row.contact_email, count: CARE_LIMITS.recipients })}</p>
<p>${say('recipients.covers', { hosts })}</p>`
    }
${named.map(card)}
${mayName ? form : notice(say(hosts.length === 0 ? 'recipients.not_allowed' : 'recipients.full'))}
<p><a href="${pathTo(ctx, status)}">${say('mail.open_status')}</a></p>`,
  };
}

async function findRecipient(
  ctx: PageContext,
  purpose: 'join' | 'unsubscribe',
  token: string,
): Promise<CareRecipientRow | undefined> {
  const identity = recipientIn(ctx, purpose, token);
  if (identity === undefined) throw new PageRefusal(messagePage(ctx, 404, 'error.not_found'));
  return careRecipients(ctx.db).where({ identity }).first();
}

async function questionPage(ctx: PageContext, row: CareRecipientRow): Promise<Page> {
  const { db } = ctx;
  const { say } = ctx.language;
  const now = await ctx.clock.shared(db);
  const client = await clients(db).where({ id: row.client_id }).first();
  const [allowing] = await sharingSeries(db, now).where({ mailbox: client?.mailbox ?? '' });
  if (!client || !allowing || hasLapsed(row, now)) return messagePage(ctx, 200, 'recipients.gone');
  const button = (purpose: 'join' | 'unsubscribe', label: string, look?: 'secondary'): Html =>
    actionButton(ctx, recipientPath(ctx, purpose, row.identity), label, look && { look });
  if (row.confirmed_at !== null) {
    const after = button('unsubscribe', say('recipients.leave_submit'), 'secondary');
    return messagePage(ctx, 200, 'recipients.joined', { after });
  }
  const values = { email: client.contact_email, host: allowing.host };
  return {
    title: say('recipients.question_subject', values),
    body: html`<p>${say('recipients.question', values)} ${say('recipients.joined')}</p>
<div class="actions">${button('join', say('recipients.yes'))}${button('unsubscribe', say('recipients.no'), 'secondary')}</div>`,
  };
}
