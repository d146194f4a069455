import type { Knex } from 'knex';
import { recipientOf } from '../../../core/mailbox';
import type { InvitationState } from '../../../plugin/contract/invitations';
import { type ClientSiteState, ONGOING_STATES } from '../../../plugin/contract/client-states';
import type { Frequency } from '../../../plugin/contract/series';
import { inChunks } from '../../../runtime/lists';
import {
  type InvitationRow,
  type InvitedSite,
  invitedSites,
} from '../../platform/tables/invitations';
import type { RequestRow } from '../../platform/tables/requests';
import { type SeriesRow, seriesRows } from '../../platform/tables/series';
import { stateOf as invitationState } from '../invitations/rows';
import { awaitsProof, isOpen, isScanned } from '../requests/states';
import { IS_ACTIVE, lapsesAt, stateOf as seriesState } from '../series/row';
import { confirmedRequests } from './record';

// How a client's site stands is worked out here, each time it is asked, and is stored nowhere.

/** What has become of one signature, or of one offer that was not signed. */
export interface Standing {
  mailbox: string;
  site: string;
  state: ClientSiteState;
  /** Since when. */
  at: number;
  request_id: number | null;
  invitation_id: number | null;
  frequency: Frequency | null;
  ends_on: string | null;
}

/** By mailbox: each of its sites once. */
export async function sitesByClient(
  db: Knex,
  now: number,
  mailboxes: string[],
): Promise<Map<string, Standing[]>> {
  const ids = await confirmedRequests(db)
    .whereIn('recipient', mailboxes.map(recipientOf))
    .pluck('id');
  return settled([...(await signaturesOf(db, now, ids)), ...(await offersOf(db, now, mailboxes))]);
}

type Brief = Pick<Standing, 'mailbox' | 'site' | 'state' | 'at' | 'request_id'>;

/** The same for every client, in brief. Most sites are active, and of those no more than their names is read. */
export async function statesByClient(db: Knex, now: number): Promise<Map<string, Brief[]>> {
  const [active, others, offers] = await Promise.all([
    signedSeries(db)
      .whereRaw(IS_ACTIVE, [now])
      .select<Pick<Brief, 'mailbox' | 'site'>[]>('mailbox', 'site'),
    standingsOf(signedSeries(db).whereRaw(`not ${IS_ACTIVE}`, [now]), signedSingles(db), now),
    offersOf(db, now),
  ]);
  const brief = active.map(({ mailbox, site }): Brief => ({
    mailbox,
    site,
    state: 'active',
    at: 0,
    request_id: null,
  }));
  return settled([...brief, ...others, ...offers]);
}

function settled<Each extends Brief>(all: Each[]): Map<string, Each[]> {
  const byClient = new Map<string, Each[]>();
  for (const each of all) {
    const sites = byClient.get(each.mailbox);
    const at = sites?.findIndex(({ site }) => site === each.site) ?? -1;
    if (sites === undefined) byClient.set(each.mailbox, [each]);
    else if (at < 0) sites.push(each);
    else if (prevails(each, sites[at] as Each)) sites[at] = each;
  }
  return byClient;
}

const SIGNED = ['id', 'mailbox', 'site', 'confirmed_at', 'stopped_at'] as const;
const OF_SERIES = [
  'frequency',
  'ends_on',
  'ends_at',
  'start_by',
  'ended_at',
  'end_reason',
  'proof_lost_at',
] as const;
const OF_SINGLE = ['state', 'error_code', 'expires_at', 'finished_at'] as const;
type Signed = Pick<RequestRow, (typeof SIGNED)[number]>;
type SignedSeries = Signed & Pick<SeriesRow, (typeof OF_SERIES)[number] | 'started_at'>;
type SignedSingle = Signed & Pick<RequestRow, (typeof OF_SINGLE)[number]>;

/** A cross join makes SQLite start from the series, and not from a year of runs. */
function signedSeries(db: Knex): Knex.QueryBuilder {
  return seriesRows(db)
    .joinRaw('cross join requests on requests.id = series.request_id')
    .whereNotNull('confirmed_at')
    .whereNull('erased_at');
}

function signedSingles(db: Knex): Knex.QueryBuilder {
  return confirmedRequests(db).whereNull('series_id');
}

export async function signaturesOf(db: Knex, now: number, ids: number[]): Promise<Standing[]> {
  const all: Standing[] = [];
  for (const some of inChunks(ids, 1000)) {
    const regular = signedSeries(db).whereIn('series.request_id', some);
    all.push(...(await standingsOf(regular, signedSingles(db).whereIn('id', some), now)));
  }
  return all;
}

async function standingsOf(
  regular: Knex.QueryBuilder,
  single: Knex.QueryBuilder,
  now: number,
): Promise<Standing[]> {
  const series = await regular.select<SignedSeries[]>(...SIGNED, ...OF_SERIES, 'series.started_at');
  const singles = await single.select<SignedSingle[]>(...SIGNED, ...OF_SINGLE);
  return [
    ...series.map((row) => standingOf(row, ofSeries(row, now), row)),
    ...singles.map((row) => standingOf(row, ofSingle(row, now))),
  ];
}

type Reached = [state: ClientSiteState, at: number | null];

function standingOf(row: Signed, [state, at]: Reached, term?: SignedSeries): Standing {
  return {
    mailbox: row.mailbox,
    site: row.site,
    state,
    at: at ?? row.confirmed_at ?? 0,
    request_id: row.id,
    invitation_id: null,
    frequency: term?.frequency ?? null,
    ends_on: term?.ends_on ?? null,
  };
}

/** Release 0.2.0 noted a Stop only on what it ended. */
function ofSeries(row: SignedSeries, now: number): Reached {
  const state = seriesState(row, now);
  if (state === 'pending') return ['awaiting_proof', null];
  if (state === 'active') return ['active', row.started_at];
  if (state === 'paused') return ['paused', row.proof_lost_at];
  const isStopped = row.stopped_at !== null || row.end_reason === 'customer_stopped';
  return isStopped
    ? ['stopped', row.stopped_at ?? row.ended_at]
    : ['ended', row.ended_at ?? lapsesAt(row)];
}

function ofSingle(row: SignedSingle, now: number): Reached {
  const { state, stopped_at, finished_at, expires_at } = row;
  if (stopped_at !== null || row.error_code === 'customer_stopped')
    return ['stopped', stopped_at ?? finished_at];
  if (isScanned(state)) return ['checked', finished_at];
  if (awaitsProof(row, now)) return ['awaiting_proof', null];
  return isOpen(state) && expires_at > now
    ? ['signed', null]
    : ['ended', finished_at ?? expires_at];
}

type Offer = Pick<InvitedSite, 'invitation_id' | 'site' | 'frequency' | 'stopped_at'> &
  Pick<InvitationRow, 'mailbox' | 'state' | 'created_at' | 'expires_at' | 'answered_at'>;

async function offersOf(db: Knex, now: number, mailboxes?: string[]): Promise<Standing[]> {
  const offers = await invitedSites(db)
    .join('invitations', 'invitations.id', 'invitation_id')
    .where((own) => void (mailboxes && own.whereIn('mailbox', mailboxes)))
    .whereNull('request_id')
    .select<Offer[]>(
      'invitation_id',
      'site',
      'frequency',
      'stopped_at',
      'mailbox',
      'state',
      'created_at',
      'expires_at',
      'answered_at',
    );
  return offers.map((offer) => offerStanding(offer, now));
}

const BY_INVITATION: Record<InvitationState, ClientSiteState> = {
  open: 'invited',
  signed: 'left_out',
  declined: 'declined',
  withdrawn: 'withdrawn',
  expired: 'unanswered',
};

export function offerStanding(offer: Offer, now: number): Standing {
  const { mailbox, site, invitation_id, frequency, stopped_at } = offer;
  const state = stopped_at === null ? BY_INVITATION[invitationState(offer, now)] : 'stopped';
  const at =
    stopped_at ??
    offer.answered_at ??
    (state === 'unanswered' ? offer.expires_at : null) ??
    offer.created_at;
  return { mailbox, site, state, at, request_id: null, invitation_id, frequency, ends_on: null };
}

export function isOngoing(state: ClientSiteState): boolean {
  return rankOf(state) < ONGOING_STATES.length;
}

function rankOf(state: ClientSiteState): number {
  const rank = (ONGOING_STATES as readonly string[]).indexOf(state);
  return rank < 0 ? ONGOING_STATES.length : rank;
}

/** What goes on comes before what is over, and of that the later counts. */
function prevails(one: Brief, other: Brief): boolean {
  const order =
    rankOf(other.state) - rankOf(one.state) ||
    Number(outweighs(one, other)) - Number(outweighs(other, one)) ||
    one.at - other.at;
  return order > 0;
}

/** Whatever their dates: an offer that we took back says nothing, and no offer undoes a Stop. */
function outweighs(one: Brief, other: Brief): boolean {
  return other.state === 'withdrawn' || (one.state === 'stopped' && other.request_id === null);
}
