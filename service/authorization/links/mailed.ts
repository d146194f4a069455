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

const TRACE_LENGTH = 48;
const ROWS_AT_ONCE = 2000;

function digest({ secret }: Context, random: string, text: string, length: number): string {
  return hmac(secret, `mailed|${random}|${text}`).slice(0, length);
}

/** Recognises a mailbox and a site again, and is another each time. With no site it is about all. */
export function traceOf(ctx: Context, email: string, site = ''): string {
  const random = randomHex(24);
  return random + digest(ctx, random, recipientOf(email), 16) + digest(ctx, random, site, 8);
}

export function mailedToken(ctx: Context, email: string, site?: string): string {
  const trace = traceOf(ctx, email, site);
  return trace + digest(ctx, trace, 'seal', 16);
}

/** Undefined unless this installation mailed the token, and a restore may have taken its row. */
export async function forgottenTrace(ctx: Context, token: string): Promise<string | undefined> {
  const { db } = ctx;
  const trace = token.slice(0, TRACE_LENGTH);
  if (!sameDigest(trace + digest(ctx, trace, 'seal', 16), token)) return undefined;
  const hash = sha256(token);
  const row =
    (await links(db).where({ hash }).first()) ??
    (await invitationLinks(db).where({ hash }).first());
  if (row) return undefined;
  const facts = await readFacts(db);
  const wasRestored = (facts.restored_at ?? facts.standby) !== undefined;
  return wasRestored || !(await isCurrent(ctx, facts)) ? trace : undefined;
}

export interface Traced {
  /** Undefined if nothing is known of the mailbox. */
  email: string | undefined;
  isAboutAll: boolean;
  isAbout(site: string): boolean;
}

export async function followTrace(ctx: Context, db: Knex, trace: string): Promise<Traced> {
  const [random, mailbox, site] = [trace.slice(0, 24), trace.slice(24, 40), trace.slice(40)];
  const isAbout = (name: string): boolean => digest(ctx, random, name, 8) === site;
  const isIts = (email: string): boolean => digest(ctx, random, recipientOf(email), 16) === mailbox;
  return { email: await findAddress(db, isIts), isAboutAll: isAbout(''), isAbout };
}

type Contact = Pick<RequestRow, 'id' | 'contact_email'>;

async function findAddress(
  db: Knex,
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
