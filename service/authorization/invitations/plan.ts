import type { Knex } from 'knex';
import { hostOf, siteOf } from '../../../core/target';
import { type ImportRow, INVITATION } from '../../../plugin/contract/invitations';
import { narrowerThan } from '../../../plugin/contract/profiles';
import type { Frequency } from '../../../plugin/contract/series';
import { groupBy, inChunks } from '../../../runtime/lists';
import { paced } from '../../../runtime/paced';
import type { Context } from '../../platform/context';
import type { Transaction } from '../../platform/context/transaction';
import { recipientOf } from '../../../core/mailbox';
import { type RequestRow, requests } from '../../platform/tables/requests';
import { stateOf as seriesState } from '../series/row';
import type { SeriesRow } from '../../platform/tables/series';
import { stateOf } from './rows';
import {
  contactKey,
  type InvitationRow,
  invitations,
  type InvitedSite,
  invitedSites,
  optOuts,
} from '../../platform/tables/invitations';
import type { ClientList } from './client-list';
import { type LanguageChange, languageChanges, matchLanguages } from './languages';
import { type Say, sayDate } from '../../platform/language/wording';

const AT_ONCE = 500;

export interface Client {
  key: string;
  email: string;
  name: string;
  language: string | null;
  /** The client's open invitation, which these sites are added to. */
  joins: number | null;
  sites: Pick<InvitedSite, 'target' | 'site' | 'frequency' | 'months'>[];
}

export interface Plan {
  rows: ImportRow[];
  clients: Client[];
  languages: LanguageChange[];
  notes: string[];
}

interface Candidate {
  row: ImportRow;
  site: string;
  recipient: string;
  key: string;
}

type Objection = [reason: NonNullable<ImportRow['reason']>, message: string];
type KnownSeries = SeriesRow & Pick<RequestRow, 'site' | 'recipient' | 'confirmed_at' | 'profile'>;
type KnownInvitation = InvitedSite & Pick<InvitationRow, 'state' | 'expires_at' | 'contact_key'>;

/** Weighs each row against the others and against what is stored, and gives whom that leaves to invite. */
export async function planInvitations(
  { ctx, db }: Pick<Transaction, 'ctx' | 'db'>,
  { rows: listed, offersLeftOut = false }: ClientList,
): Promise<Plan> {
  const { say } = ctx.languages.operator;
  const rows = listed.map((row) => ({ ...row }));
  const notes = await matchLanguages(ctx, rows);
  const candidates: Candidate[] = [];
  for await (const row of paced(rows.filter(isReady))) candidates.push(candidateOf(ctx, row));
  const left = (): Candidate[] => candidates.filter(({ row }) => isReady(row));

  for (const same of groupBy(candidates, ({ site }) => site).values()) settleRepeats(say, same);
  const now = await ctx.clock.shared(db);
  for await (const some of paced(inChunks(left(), AT_ONCE)))
    await weighStored({ ctx, db }, some, now, offersLeftOut);
  const clients: Client[] = [];
  for await (const some of paced(inChunks([...groupBy(left(), ({ key }) => key)], AT_ONCE))) {
    const open = await openInvitations(
      db,
      some.map(([key]) => key),
      now,
    );
    for (const [key, own] of some) clients.push(clientOf(say, key, own, open.get(key)));
  }
  const { changes, notes: remarks } = await languageChanges({ ctx, db }, rows);
  return { rows, clients, languages: changes, notes: [...notes, ...remarks] };
}

type OpenInvitation = InvitationRow & { offered: number };

/** By contact, the newest. An import holds their locks, so none is signed before its new sites are in it. */
async function openInvitations(
  db: Knex,
  keys: string[],
  now: number,
): Promise<Map<string, OpenInvitation>> {
  const query = invitations(db).whereIn('contact_key', keys).where({ state: 'open' }).orderBy('id');
  const rows = (await (db.isTransaction ? query.forUpdate() : query)).filter(
    (row) => stateOf(row, now) === 'open',
  );
  const sites = await invitedSites(db)
    .whereIn(
      'invitation_id',
      rows.map(({ id }) => id),
    )
    .select('invitation_id');
  const offers = groupBy(sites, (site) => site.invitation_id);
  return new Map(
    rows.map((row) => [row.contact_key, { ...row, offered: offers.get(row.id)?.length ?? 0 }]),
  );
}

function clientOf(
  say: Say,
  key: string,
  all: Candidate[],
  open: OpenInvitation | undefined,
): Client {
  const most = INVITATION.maxSitesPerClient;
  const own = all.slice(0, most);
  const full = say('list.one_invitation_holds', { most });
  for (const { row } of all.slice(most)) object(row, 'invalid', ['too_many_sites', full]);
  const joined = open && open.offered + own.length <= most ? open : undefined;
  const spoken = own.find(({ row }) => row.language !== null)?.row;
  for (const { row } of own) {
    const differs = spoken && row.language !== null && row.language !== spoken.language;
    const remarks = [
      joined && say('list.joins_invitation_which', { id: joined.id }),
      differs ? say('list.line_gives_client', { line: spoken.line }) : row.message,
    ];
    row.message = remarks.filter(Boolean).join(' ') || null;
    row.language = spoken?.language ?? null;
  }
  return {
    key,
    email: joined?.contact_email ?? own[0]?.row.email ?? '',
    name: own.find(({ row }) => row.name !== '')?.row.name ?? '',
    language: spoken?.language ?? null,
    joins: joined?.id ?? null,
    sites: own.map(({ row, site }) => ({
      target: row.website,
      site,
      frequency: row.frequency as Frequency,
      months: row.months as number,
    })),
  };
}

function isReady({ verdict }: ImportRow): boolean {
  return verdict === 'ready';
}

function candidateOf(ctx: Context, row: ImportRow): Candidate {
  const site = siteOf(hostOf(row.website));
  return { row, site, recipient: recipientOf(row.email), key: contactKey(ctx, row.email) };
}

function object(row: ImportRow, verdict: ImportRow['verdict'], [reason, message]: Objection): void {
  Object.assign(row, { verdict, reason, message });
}

/** Where the rows for one site disagree, none is used: the first is no likelier to be right. */
function settleRepeats(say: Say, [first, ...repeats]: Candidate[]): void {
  if (first === undefined) return;
  const rival = repeats.find(
    ({ key, row }) =>
      key !== first.key || row.frequency !== first.row.frequency || row.months !== first.row.months,
  );
  if (rival) {
    const what = rival.key === first.key ? 'term' : 'email';
    const message = say('list.lines_give_website', {
      line: first.row.line,
      other_line: rival.row.line,
      what,
    });
    for (const { row } of [first, ...repeats]) object(row, 'invalid', ['conflict', message]);
    return;
  }
  for (const { row } of repeats) {
    const how =
      hostOf(row.website) === hostOf(first.row.website) ? 'list.repeated' : 'list.repeated_twin';
    object(row, 'skipped', ['duplicate', say(how, { line: first.row.line })]);
  }
}

async function weighStored(
  { ctx, db }: Pick<Transaction, 'ctx' | 'db'>,
  some: Candidate[],
  now: number,
  offersLeftOut: boolean,
): Promise<void> {
  const { say } = ctx.languages.operator;
  const sites = some.map(({ site }) => site);
  const refused = new Set([
    ...(await optOuts(db)
      .whereIn(
        'contact_key',
        some.map(({ key }) => key),
      )
      .pluck('contact_key')),
    ...(await requests(db)
      .whereIn(
        'recipient',
        some.map(({ recipient }) => recipient),
      )
      .whereNotNull('erased_at')
      .distinct()
      .pluck('recipient')),
  ]);
  const series = await requests(db)
    .join('series', 'series.request_id', 'requests.id')
    .whereIn('site', sites)
    .orderBy('requests.id')
    .select<KnownSeries[]>('series.*', 'site', 'recipient', 'confirmed_at', 'profile');
  const invited = await invitedSites(db)
    .join('invitations', 'invitations.id', 'invitation_id')
    .whereIn('site', sites)
    .orderBy('invited_sites.id')
    .select<KnownInvitation[]>('invited_sites.*', 'state', 'expires_at', 'contact_key');
  const seriesBySite = groupBy(series, ({ site }) => site);
  const invitedBySite = groupBy(invited, ({ site }) => site);

  for (const each of some) {
    const objection: Objection | undefined =
      refused.has(each.key) || refused.has(each.recipient)
        ? ['declined', say('list.client_declined_invitations')]
        : (againstSeries(ctx, each, seriesBySite.get(each.site) ?? [], now) ??
          againstInvitations(say, each, invitedBySite.get(each.site) ?? [], now, offersLeftOut));
    if (objection) object(each.row, 'skipped', objection);
  }
}

function againstSeries(
  { config, languages }: Context,
  { recipient }: Candidate,
  all: KnownSeries[],
  now: number,
): Objection | undefined {
  const { say } = languages.operator;
  // What a stranger has signed and not proven must not keep the owner from being invited.
  const own = all.filter((each) => each.recipient === recipient && each.confirmed_at !== null);
  const pending = own.find((each) => seriesState(each, now) === 'pending');
  if (pending)
    return ['authorized', say('list.already_signed_as', { request_id: pending.request_id })];
  // An invitation renews many with one signature: once their reminder has gone out, or to check more.
  const narrower: string[] = narrowerThan(config.profile);
  const stands = (each: KnownSeries): boolean =>
    each.remind_at !== null && !(each.recipient === recipient && narrower.includes(each.profile));
  const live =
    all.find((each) => seriesState(each, now) === 'active' && stands(each)) ??
    own.find((each) => seriesState(each, now) === 'paused' && stands(each));
  if (live)
    return [
      'authorized',
      say('list.already_authorized_until', {
        date: sayDate(say, live.ends_on),
        request_id: live.request_id,
      }),
    ];
  return own.at(-1)?.end_reason === 'customer_stopped'
    ? ['stopped', say('list.client_stopped_these')]
    : undefined;
}

function againstInvitations(
  say: Say,
  { key }: Candidate,
  all: KnownInvitation[],
  now: number,
  offersLeftOut: boolean,
): Objection | undefined {
  if (all.some((each) => each.contact_key === key && each.stopped_at !== null))
    return ['stopped', say('list.client_stopped_checks')];
  const open = all.find((each) => stateOf(each, now) === 'open' && each.stopped_at === null);
  if (open?.contact_key === key)
    return [
      'invited',
      say('list.invitation_waiting_answer', { invitation_id: open.invitation_id }),
    ];
  if (open)
    return ['invited', say('list.invitation_went_another', { invitation_id: open.invitation_id })];
  const own = all.findLast((each) => each.contact_key === key && each.state !== 'withdrawn');
  if (own?.state === 'open')
    return [
      'invited',
      say('list.invitation_expired_unanswered', { invitation_id: own.invitation_id }),
    ];
  return own?.state === 'signed' && own.request_id === null && !offersLeftOut
    ? ['declined', say('list.client_left_website', { invitation_id: own.invitation_id })]
    : undefined;
}
