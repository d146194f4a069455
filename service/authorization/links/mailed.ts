import { setImmediate } from 'node:timers/promises';
import type { Knex } from 'knex';
import { recipientOf } from '../../../core/mailbox';
import { hmac, randomHex, sameDigest, sha256 } from '../../../plugin/contract/hashing';
import type { Context } from '../../platform/context';
import { readFacts } from '../../platform/db/installation';
import { isCurrent } from '../../platform/journal/guard';
import { links } from '../../platform/tables/access';
import { invitationLinks, invitations } from '../../platform/tables/invitations';
import { type RequestRow, requests } from '../../platform/tables/requests';

// A restore forgets the links that were mailed after the backup, and their owners must still be able
// to stop. So each token also holds keyed digests of its mailbox and site, and a seal over the whole.

const PARTS = /^(.{24})(.{16})(.{8})(.{16})$/;
const ROWS_AT_ONCE = 2000;

function digest({ secret }: Context, random: string, text: string, length: number): string {
  return hmac(secret, `mailed|${random}|${text}`).slice(0, length);
}

/** An invitation's link has no site: it is about all of them. */
export function mailedToken(ctx: Context, email: string, site = ''): string {
  const random = randomHex(24);
  const body = random + digest(ctx, random, recipientOf(email), 16) + digest(ctx, random, site, 8);
  return body + digest(ctx, body, 'seal', 16);
}

export interface ForgottenLink {
  /** Undefined if nothing is known of its mailbox any more. */
  email: string | undefined;
  isAboutAll: boolean;
  isAbout(site: string): boolean;
}

/** Undefined unless this installation mailed the token, and a restore may have taken its row. */
export async function findForgottenLink(
  ctx: Context,
  token: string,
): Promise<ForgottenLink | undefined> {
  const { db } = ctx;
  const [, random = '', mailbox = '', site = '', seal = ''] = PARTS.exec(token) ?? [];
  if (!sameDigest(digest(ctx, random + mailbox + site, 'seal', 16), seal)) return undefined;
  const hash = sha256(token);
  if (
    (await links(db).where({ hash }).first()) ??
    (await invitationLinks(db).where({ hash }).first())
  )
    return undefined;
  const facts = await readFacts(db);
  if ((facts.restored_at ?? facts.standby) === undefined && (await isCurrent(ctx, facts)))
    return undefined;

  const isAbout = (name: string): boolean => digest(ctx, random, name, 8) === site;
  const isIts = (email: string): boolean => digest(ctx, random, recipientOf(email), 16) === mailbox;
  return { email: await findAddress(ctx, isIts), isAboutAll: isAbout(''), isAbout };
}

type Contact = Pick<RequestRow, 'id' | 'contact_email'>;

async function findAddress(
  { db }: Context,
  fits: (email: string) => boolean,
): Promise<string | undefined> {
  const tables: Knex.QueryBuilder[] = [
    requests(db).where({ run_number: 1 }).whereNull('erased_at'),
    invitations(db),
  ];
  for (const table of tables) {
    for (let after: number | undefined = 0; after !== undefined;) {
      const page: Contact[] = await table
        .clone()
        .where('id', '>', after)
        .orderBy('id')
        .limit(ROWS_AT_ONCE)
        .select<Contact[]>('id', 'contact_email');
      const found = page.find(({ contact_email }) => fits(contact_email));
      if (found) return found.contact_email;
      after = page.at(-1)?.id;
      // SQLite answers at once, so nothing else would get a turn.
      await setImmediate();
    }
  }
  return undefined;
}
