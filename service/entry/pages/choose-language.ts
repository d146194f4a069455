import { sha256 } from '../../../plugin/contract/hashing';
import { contactLanguage } from '../../authorization/clients/language';
import { clientLanguage, setClientLanguage } from '../../authorization/clients/record';
import { tokenIn } from '../../authorization/links/links';
import { findRequest } from '../../authorization/requests/row';
import { withRequest } from '../../authorization/requests/with-request';
import type { Context } from '../../platform/context';
import { transact } from '../../platform/context/transaction';
import type { Language } from '../../platform/language/languages';
import { links } from '../../platform/tables/access';
import { invitationLinks, invitations } from '../../platform/tables/invitations';
import type { RequestRow } from '../../platform/tables/requests';
import { SWITCH_FIELD } from './language-switch';
import { LANGUAGE_FIELD } from './layout';
import { STATUS_LINK_MS } from './open-link';
import type { PageContext } from './visit';
import { signerBehind } from '../../authorization/recipients/links';

// The one place where a visitor's language is chosen: the switch, then `lang`, then what is stored for
// the holder of the link, then the browser, then the installation's.

/** Whoever holds a link. */
interface Holder {
  language: Language | null;
  /** Absent if the link does not let them change what is stored. */
  keep?: (tag: string) => Promise<void>;
}

/** A switch that is posted with a link is stored here, before the page is made. A GET stores nothing. */
export async function chooseLanguage(
  ctx: PageContext,
  { method, token, form }: { method: string; token: string; form: URLSearchParams },
): Promise<PageContext> {
  const { languages } = ctx;
  // An admin may have changed the agency's language, which was read only now.
  const open = ctx.hasBrowserLanguage ? ctx.language : languages.fallback;
  const holder = await holderOf(ctx, tokenIn(token));
  // A link that this visit hands out is to a request that it has just stored in its own language.
  const isLink = tokenIn(token) !== '';
  const switched = method === 'POST' ? languages.match(form.get(SWITCH_FIELD)) : null;
  if (switched) await holder?.keep?.(switched.tag);
  const stored = switched && holder?.keep ? switched : holder?.language;
  const language = switched ?? languages.match(form.get(LANGUAGE_FIELD)) ?? stored ?? open;
  return {
    ...ctx,
    language,
    unasked: { open, linked: isLink ? (stored ?? open) : language },
    mayKeepLanguage: holder?.keep !== undefined,
  };
}

async function holderOf(ctx: PageContext, token: string): Promise<Holder | undefined> {
  if (token === '') return undefined;
  const { db, languages } = ctx;
  const hash = sha256(token);
  const link = await links(db).where({ hash }).first();
  const row = link && (await findRequest(db, link.request_id));
  if (link && row) {
    // That link is passed on, to someone with a language of their own.
    if (link.purpose === 'setup')
      return { language: ctx.hasBrowserLanguage ? ctx.language : await contactLanguage(ctx, row) };
    // The browser that signed has proven nothing, so it neither learns nor changes the client's.
    if (link.purpose === 'sent' || row.confirmed_at === null)
      return {
        language: languages.match(row.language) ?? languages.unstated,
        ...(row.state === 'awaiting_confirmation' && {
          keep: (tag) => keepOnRequest(ctx, row, tag),
        }),
      };
    const [now, language] = await Promise.all([ctx.clock.shared(db), contactLanguage(ctx, row)]);
    const isFresh = now - link.created_at <= STATUS_LINK_MS;
    return {
      language,
      ...(isFresh &&
        row.erased_at === null && { keep: (tag) => keepOnClient(ctx, row.mailbox, tag) }),
    };
  }
  const invited = await invitations(db)
    .whereIn('id', invitationLinks(db).where({ hash }).select('invitation_id'))
    .first('mailbox');
  if (invited)
    return {
      language: languages.match(await clientLanguage(db, invited.mailbox)),
      keep: (tag) => keepOnClient(ctx, invited.mailbox, tag),
    };
  const signer = await signerBehind(ctx, token);
  // A recipient was written to in the signer's language, but may have another.
  return signer && !ctx.hasBrowserLanguage
    ? { language: languages.match(signer.language) ?? languages.unstated }
    : undefined;
}

function keepOnRequest(ctx: Context, { id }: RequestRow, language: string): Promise<void> {
  return withRequest(ctx, id, async (request) => {
    if (request.row.confirmed_at === null) await request.update({ language });
  });
}

function keepOnClient(ctx: Context, mailbox: string, language: string): Promise<void> {
  return transact(ctx, (tx) => setClientLanguage(tx.db, mailbox, language));
}
