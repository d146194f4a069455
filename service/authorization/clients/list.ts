import type { Knex } from 'knex';
import { fold } from '../../../core/fold';
import { unicodeHost } from '../../../core/readable-host';
import type { AdminAnswer } from '../../../plugin/contract/admin-routes';
import { CLIENT_FILTERS, type ClientFilterName } from '../../../plugin/contract/client-states';
import type { Client, ClientFilter } from '../../../plugin/contract/clients';
import { inChunks } from '../../../runtime/lists';
import { isoTime } from '../../../runtime/time';
import type { Context } from '../../platform/context';
import { ActionRefusal } from '../../platform/refusal';
import { type ClientRow, clients } from '../../platform/tables/clients';
import { invitations } from '../../platform/tables/invitations';
import { shownInvitations } from '../invitations/manage';
import { troubledMail } from '../requests/troubled-mail';
import { isOngoing, sitesByClient, statesByClient, type Standing } from './standing';
import { phrased } from '../../platform/language/phrased';

const PAGE = 50;

/**
 * The counts need the state of every site, so a little is read of every client, and the rest only for
 * the page. The cursor is the number of clients before the page.
 */
export async function listClients(
  { db, clock }: Context,
  { state, search = '', cursor = 0, limit = PAGE }: ClientFilter,
): Promise<AdminAnswer<'listClients'>> {
  const now = await clock.shared(db);
  const [everyone, sites, failed] = await Promise.all([
    clients(db).select('mailbox', 'sort_name').orderBy(['sort_name', 'mailbox']),
    statesByClient(db, now),
    withFailedMail(db, now),
  ]);
  const words = wordsOf(search);
  const counts = Object.fromEntries(CLIENT_FILTERS.map((each) => [each, 0])) as Record<
    ClientFilterName,
    number
  >;
  let all = 0;
  const found: string[] = [];
  for (const { mailbox, sort_name } of everyone) {
    const own = sites.get(mailbox) ?? [];
    const has = (word: string): boolean =>
      sort_name.includes(word) ||
      searchable(mailbox).includes(word) ||
      own.some(({ site }) => searchable(site).includes(word));
    if (!words.every(has)) continue;
    const states = own.map((site): ClientFilterName => site.state);
    if (failed.has(mailbox)) states.push('mail_failed');
    all += 1;
    for (const each of states.length > 1 ? new Set(states) : states) counts[each] += 1;
    if (state === undefined || states.includes(state)) found.push(mailbox);
  }

  const items: Client[] = [];
  for (const some of inChunks(found.slice(cursor, cursor + limit), 500)) {
    const rows = await clients(db).whereIn('mailbox', some).orderBy(['sort_name', 'mailbox']);
    const theirs = await sitesByClient(db, now, some);
    items.push(...rows.map((row) => shown(row, theirs, failed)));
  }
  return { items, next_cursor: cursor + limit < found.length ? cursor + limit : null, all, counts };
}

export async function showClient(
  { db, clock }: Context,
  id: number,
): Promise<AdminAnswer<'showClient'>> {
  const row = await clients(db).where({ id }).first();
  if (row === undefined)
    throw new ActionRefusal('client_not_found', phrased('refusal.no_client', { id }));
  const { mailbox } = row;
  const now = await clock.shared(db);
  const invited = await invitations(db).where({ mailbox }).orderBy('id', 'desc');
  return {
    ...shown(row, await sitesByClient(db, now, [mailbox]), await withFailedMail(db, now)),
    invitations: await shownInvitations(db, invited, now),
  };
}

/** A site or an address is found however it was pasted. */
function wordsOf(search: string): string[] {
  return fold(search)
    .split(/[\s,;<>"]+/)
    .map((word) =>
      word
        .replace(/^mailto:|^(https?:\/\/)?(www\.)?/, '')
        .replace(/^([^@/]+\.[^@/]+)\/.*/, '$1')
        .replace(/\.$/, ''),
    )
    .filter(Boolean);
}

/** An international name is found in its own letters too. */
function searchable(address: string): string {
  if (!address.includes('xn--')) return address;
  return `${address} ${fold(address.replace(/[^@]+$/, unicodeHost))}`;
}

async function withFailedMail(db: Knex, now: number): Promise<Set<string>> {
  const ids = await troubledMail(db, now)
    .whereNotNull('invitation_id')
    .distinct()
    .pluck('invitation_id');
  const mailboxes = new Set<string>();
  for (const some of inChunks(ids, 1000))
    for (const mailbox of await invitations(db).whereIn('id', some).pluck('mailbox'))
      mailboxes.add(mailbox);
  return mailboxes;
}

function shown(row: ClientRow, sites: Map<string, Standing[]>, failed: Set<string>): Client {
  const own = (sites.get(row.mailbox) ?? []).toSorted((a, b) => (a.site < b.site ? -1 : 1));
  return {
    id: row.id,
    email: row.contact_email,
    name: row.contact_name,
    language: row.language,
    created_at: isoTime(row.created_at),
    last_report_at: isoTime(row.last_report_at),
    mail_failed: failed.has(row.mailbox),
    sites: own.map(({ site, state, at, request_id, invitation_id, frequency, ends_on }) => ({
      site,
      state,
      since: isoTime(at),
      request_id,
      invitation_id,
      frequency: isOngoing(state) ? frequency : null,
      ends_on: isOngoing(state) ? ends_on : null,
    })),
  };
}
