import type { Knex } from 'knex';
import { z } from 'zod';
import { registeredDomain } from '../../../core/target';
import { type AdminAnswer, MAX_CSV_ROWS } from '../../../plugin/contract/admin-routes';
import {
  type PendingProof,
  type ProofChoice,
  type ProofFilter,
  PROOFS_AT_ONCE,
} from '../../../plugin/contract/admin/proofs';
import { CONTROL } from '../../../plugin/contract/control';
import { inChunks } from '../../../runtime/lists';
import { isoTime } from '../../../runtime/time';
import type { Context } from '../../platform/context';
import { countOf } from '../../platform/db/count';
import { decodeCursor, encodeCursor } from '../../platform/db/cursor';
import { ActionRefusal } from '../../platform/refusal';
import { unlessDamaged } from '../../platform/tables/damaged';
import { type RequestRow, requests } from '../../platform/tables/requests';
import type { SeriesRow } from '../../platform/tables/series';
import { recordHost, signedHosts } from '../requests/hosts';
import { unfoldRows } from '../requests/patterns';
import { sitePrefix } from '../requests/search';
import { codeOf } from './challenge';
import { hintOf } from './miss';
import { comparedDomain } from './name-servers';
import { shownRecordName } from './record-name';
import { isCheckAsked } from './request-check';
import { phrased } from '../../platform/language/phrased';

// The proofs that are waited for: a confirmed signer's first, and one that a paused series has lost.

/** A request that awaits its proof, or the latest run of a paused series, with `invited` as it was signed. */
export type Pending = RequestRow & {
  /** The request that an action on it names. */
  named_id: number;
} & Partial<Pick<SeriesRow, 'proof_lost_at' | 'suspension' | 'changed_servers'>>;

type Paging = { cursor?: string | undefined; limit?: number | undefined };

const IS_LOOKING = `staff_look is not null
  or (control_state in ('requested', 'checking') and control_automatic = 0)`;

/** The signed requests. Two queries, so that each has its index. */
function pendingQueries(
  db: Knex,
  now: number,
  { search, source }: ProofFilter,
): Record<PendingProof['kind'], Knex.QueryBuilder> {
  const typed = search?.trim().toLowerCase() ?? '';
  const matching = (): ReturnType<typeof requests> => {
    const query = requests(db);
    if (source) void query.where({ invited: source === 'form' ? 0 : 1 });
    if (typed === '') return query;
    const parts = [sitePrefix(typed) || typed, typed];
    return query.whereRaw('(instr(site, ?) > 0 or instr(mailbox, ?) > 0)', parts);
  };
  return {
    first: matching().where({ stage: 'proof' }).where('expires_at', '>', now),
    lost: matching()
      .join('series', 'series.request_id', 'requests.id')
      .where('proof_lost_at', '>', 0)
      .whereNull('ended_at')
      .where('ends_at', '>', now),
  };
}

/** In the order of their sites. */
export async function pendingPage(
  { db, clock }: Context,
  { cursor, limit = PROOFS_AT_ONCE, ...filter }: ProofFilter & Paging,
): Promise<{ rows: Pending[]; next_cursor: string | null }> {
  const { first, lost } = pendingQueries(db, await clock.shared(db), filter);
  const after = cursor && decodeCursor(z.tuple([z.string(), z.int()]), cursor);
  const some = (query: Knex.QueryBuilder, id: string): Promise<Place[]> => {
    if (after) void query.whereRaw('(site, requests.id) > (?, ?)', after);
    return (
      query
        .select('invited', `${id} as id`, 'requests.id as named_id')
        // By the bare column, MariaDB would walk an index through every run that there has been.
        .orderByRaw('lower(site), requests.id')
        .limit(limit + 1)
    );
  };
  const places = [...(await some(first, 'requests.id')), ...(await some(lost, 'latest_id'))];
  const all = (await rowsAt(db, places)).sort(
    (a, b) => Number(a.site > b.site) - Number(a.site < b.site) || a.named_id - b.named_id,
  );
  const rows = all.slice(0, limit);
  const last = all.length > limit ? rows.at(-1) : undefined;
  return { rows, next_cursor: last ? encodeCursor([last.site, last.named_id]) : null };
}

type Place = Pick<Pending, 'id' | 'named_id' | 'invited'>;

/** Read apart, since sorting whole rows is slow. */
async function rowsAt(db: Knex, places: Place[]): Promise<Pending[]> {
  const byId = new Map(places.map((place) => [place.id, place]));
  const rows = await requests(db)
    .leftJoin('series', 'series.request_id', 'series_id')
    .whereIn('id', [...byId.keys()])
    .select<Pending[]>('requests.*', 'proof_lost_at', 'suspension', 'changed_servers');
  return (await unfoldRows(db, rows)).map((row) => ({ ...row, ...byId.get(row.id) }));
}

export async function allPending(ctx: Context, filter: ProofFilter): Promise<Pending[]> {
  const all: Pending[] = [];
  let cursor: string | undefined;
  do {
    const page = await pendingPage(ctx, { ...filter, cursor, limit: 2000 });
    all.push(...page.rows);
    cursor = page.next_cursor ?? undefined;
    if (all.length > MAX_CSV_ROWS)
      throw new ActionRefusal('too_many_rows', phrased('refusal.over_proofs_match'));
  } while (cursor !== undefined);
  return all;
}

type Counts = Pick<AdminAnswer<'listProofs'>, 'count' | 'looking' | 'from_form'>;

export async function countPending({ db, clock }: Context, filter: ProofFilter): Promise<Counts> {
  const { first, lost } = pendingQueries(db, await clock.shared(db), filter);
  const looking = `(${IS_LOOKING})`;
  const latest = db('requests as latest').whereRaw('latest.id = series.latest_id');
  const looks = [
    first.clone().whereRaw(looking),
    lost.clone().whereExists(latest.whereRaw(looking)),
  ];
  const counts = { count: 0, looking: 0, from_form: 0 };
  for (const query of looks) counts.looking += await countOf(query);
  for (const query of [first, lost]) {
    const row = await query.first<Record<'count' | 'from_form', number | string>>(
      db.raw('count(*) as count, count(case when invited = 0 then 1 end) as from_form'),
    );
    counts.count += Number(row.count);
    counts.from_form += Number(row.from_form);
  }
  return counts;
}

/**
 * Anybody can sign the public form for any site, and publishing a code vouches for its signer. So
 * what is done for all leaves such a signer out, unless staff have named that one request.
 */
export function isChosen(row: Pending, { also = [] }: ProofChoice): boolean {
  return row.invited === 1 || also.includes(row.named_id);
}

export function shownPending({ log }: Context, row: Pending): PendingProof {
  const lostAt = row.proof_lost_at ?? null;
  return {
    id: row.named_id,
    site: row.site,
    hosts: signedHosts(row),
    contact_name: row.contact_name,
    contact_email: row.contact_email,
    source: row.invited ? 'invitation' : 'form',
    kind: lostAt === null ? 'first' : 'lost',
    since: isoTime(lostAt ?? row.confirmed_at ?? row.created_at),
    record: {
      zone: registeredDomain(recordHost(row)),
      name: shownRecordName(row),
      value: CONTROL.recordPrefix + codeOf(row),
    },
    looking: row.staff_look !== null || isCheckAsked(row),
    miss: unlessDamaged(log, () => hintOf(row)) ?? null,
    suspension: row.suspension ?? null,
    changed_name_servers: row.changed_servers?.match(/\S+/g) ?? [],
    keeps_review: comparedDomain({ ...row, control_method: 'manual_review' }) !== undefined,
  };
}

export async function listProofs(
  ctx: Context,
  input: ProofFilter & Paging,
): Promise<AdminAnswer<'listProofs'>> {
  // Counted first: once no look is left, the rows tell what came of each.
  const counts = await countPending(ctx, input);
  const { rows, next_cursor } = await pendingPage(ctx, input);
  return { items: rows.map((row) => shownPending(ctx, row)), next_cursor, ...counts };
}

/** Of these pending proofs, those that are now settled. One that was stopped meanwhile is not. */
export async function provenAmong(db: Knex, ids: number[]): Promise<Set<number>> {
  const proven = new Set<number>();
  for (const some of inChunks(ids, 500)) {
    const found = await requests(db)
      .leftJoin('series', 'series.request_id', 'series_id')
      .whereIn('id', some)
      .whereNotNull('control_verified_at')
      .whereNull('proof_lost_at')
      .pluck<number[]>('id');
    for (const id of found) proven.add(id);
  }
  return proven;
}
