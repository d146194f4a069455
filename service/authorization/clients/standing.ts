import type { Knex } from 'knex';
import { recipientOf } from '../../../core/mailbox';
import type { InvitationState } from '../../../plugin/contract/invitations';
import { type ClientSiteState, ONGOING_STATES } from '../../../plugin/contract/client-states';
import type { Frequency } from '../../../plugin/contract/series';
import {
  type InvitationRow,
  type InvitedSite,
  invitedSites,
} from '../../platform/tables/invitations';
import type { RequestRow } from '../../platform/tables/requests';
import { type SeriesRow, seriesRows } from '../../platform/tables/series';
import { stateOf as invitationState } from '../invitations/rows';
import { awaitsProof, isOpen, isScanned } from '../requests/states';
import { lapsesAt, stateOf as seriesState } from '../series/row';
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

/** By mailbox: each of its sites once. Without a mailbox, of every client. */
export async function sitesByClient(
  db: Knex,
  now: number,
  mailbox?: string,
): Promise<Map<string, Standing[]>> {
  const own =
    mailbox === undefined
      ? undefined
      : await confirmedRequests(db)
          .where({ mailbox, recipient: recipientOf(mailbox) })
          .pluck('id');
  const byClient = new Map<string, Standing[]>();
  for (const each of [
    ...(await signaturesOf(db, now, own)),
    ...(await offersOf(db, now, mailbox)),
  ]) {
    const sites = byClient.get(each.mailbox) ?? [];
    byClient.set(each.mailbox, sites);
    const at = sites.findIndex(({ site }) => site === each.site);
    if (at < 0) sites.push(each);
    else if (prevails(each, sites[at] as Standing)) sites[at] = each;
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

/** Of these signed requests, or of all. */
export async function signaturesOf(db: Knex, now: number, ids?: number[]): Promise<Standing[]> {
  // A cross join makes SQLite start from the series, and not from a year of runs.
  const regular = seriesRows(db)
    .joinRaw('cross join requests on requests.id = series.request_id')
    .whereNotNull('confirmed_at')
    .whereNull('erased_at')
    .select<SignedSeries[]>(...SIGNED, ...OF_SERIES, 'series.started_at');
  const single = confirmedRequests(db)
    .whereNull('series_id')
    .select<SignedSingle[]>(...SIGNED, ...OF_SINGLE);
  if (ids) {
    void regular.whereIn('series.request_id', ids);
    void single.whereIn('id', ids);
  }
  return [
    ...(await regular).map((row) => standingOf(row, ofSeries(row, now), row)),
    ...(await single).map((row) => standingOf(row, ofSingle(row, now))),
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

async function offersOf(db: Knex, now: number, mailbox: string | undefined): Promise<Standing[]> {
  const offers = await invitedSites(db)
    .join('invitations', 'invitations.id', 'invitation_id')
    .where(mailbox === undefined ? {} : { mailbox })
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
function prevails(one: Standing, other: Standing): boolean {
  const order =
    rankOf(other.state) - rankOf(one.state) ||
    Number(outweighs(one, other)) - Number(outweighs(other, one)) ||
    one.at - other.at;
  return order > 0;
}

/** Whatever their dates: an offer that we took back says nothing, and no offer undoes a Stop. */
function outweighs(one: Standing, other: Standing): boolean {
  return other.state === 'withdrawn' || (one.state === 'stopped' && other.request_id === null);
}
