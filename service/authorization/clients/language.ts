import type { Knex } from 'knex';
import { recipientOf } from '../../../core/mailbox';
import type { Context } from '../../platform/context';
import type { Language } from '../../platform/language/languages';
import { ActionRefusal } from '../../platform/refusal';
import { type ClientRow, clients } from '../../platform/tables/clients';
import type { RequestRow } from '../../platform/tables/requests';
import type { LockedRequest } from '../requests/locked-request';
import { clientLanguage, confirmedRequests, findClient } from './record';
import { phrased } from '../../platform/language/phrased';
import { fold } from '../../../core/fold';
import { languagesByName } from '../invitations/languages';

// Which language a customer's mail and reports are in.

type Reader = Pick<Context, 'db' | 'languages'>;

/**
 * Anyone can type an address into the form, so until it is confirmed a request keeps to the language
 * that it was made in, and tells nothing of the client's.
 */
export async function contactLanguage(
  { db, languages }: Reader,
  row: Pick<RequestRow, 'mailbox' | 'confirmed_at' | 'language'>,
): Promise<Language> {
  const own = row.confirmed_at === null ? null : await clientLanguage(db, row.mailbox);
  return languages.match(own, row.language) ?? languages.unstated;
}

export function languageOfRequest({ tx, row }: LockedRequest): Promise<Language> {
  return contactLanguage({ db: tx.db, languages: tx.ctx.languages }, row);
}

/** For mail that is about no one request. Whoever signed when there was one language keeps that one. */
export async function languageOfClient(
  { languages }: Pick<Context, 'languages'>,
  db: Knex,
  mailbox: string,
): Promise<Language> {
  const own = languages.match(await clientLanguage(db, mailbox));
  if (own) return own;
  const signed = confirmedRequests(db).where({ mailbox, recipient: recipientOf(mailbox) });
  return (await signed.first('id')) ? languages.unstated : languages.fallback;
}

/** For staff and commands: one of the installation's languages, or a refusal that lists them. */
export function demandLanguage(
  { languages }: Pick<Context, 'languages'>,
  typed: string,
  field = 'language',
): Language {
  const language = languagesByName(languages).get(fold(typed).trim()) ?? languages.match(typed);
  if (language) return language;
  const known = languages.all.map(({ tag, name }) => `${tag} (${name})`).join(', ');
  throw new ActionRefusal(
    'language_unknown',
    phrased('refusal.no_language_here', { typed, known }),
    field,
  );
}

/** By staff, as when a client asks on the phone. A later list of clients does not undo it. */
export async function assignLanguage(
  ctx: Context,
  email: string,
  typed: string,
): Promise<Pick<ClientRow, 'contact_email'> & { language: string }> {
  const { tag: language } = demandLanguage(ctx, typed);
  const client = await findClient(ctx.db, email);
  if (!client)
    throw new ActionRefusal(
      'client_not_found',
      phrased('refusal.no_client_address', { email }),
      'email',
    );
  await clients(ctx.db).where({ id: client.id }).update({ language, language_chosen: 1 });
  return { contact_email: client.contact_email, language };
}
