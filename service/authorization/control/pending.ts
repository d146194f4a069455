import type { Knex } from 'knex';
import { z } from 'zod';
import { registeredDomain } from '../../../core/target';
import { type AdminAnswer, MAX_CSV_ROWS } from '../../../plugin/contract/admin-routes';
import {
  type PendingProof,
  type ProofFilter,
  PROOFS_AT_ONCE,
} from '../../../plugin/contract/admin/proofs';
import { CONTROL } from '../../../plugin/contract/control';
import { inChunks } from '../../../runtime/lists';
import { isoTime } from '../../../runtime/time';
import type { Context } from '../../platform/context';
import { decodeCursor, encodeCursor } from '../../platform/db/cursor';
import { ActionRefusal } from '../../platform/refusal';
import { unlessDamaged } from '../../platform/tables/damaged';
import { type RequestRow, requests } from '../../platform/tables/requests';
import type { SeriesRow } from '../../platform/tables/series';
import { recordHost, signedHosts } from '../requests/hosts';
import { sitePrefix } from '../requests/search';
import { challengesOf } from './challenge';
import { hintOf } from './miss';
import { comparedDomain } from './name-servers';
import { shownRecordName } from './record-name';
import { isCheckAsked } from './request-check';
import { phrased } from '../../platform/language/phrased';

// The proofs that are waited for: a confirmed signer's first, and one that a paused series has lost.

/** A request that awaits its proof, or the latest run of a paused series. */
export type Pending = RequestRow & {
  /** The request that an action on it names. */
  named_id: number;
  is_invited: number;
} & Partial<Pick<SeriesRow, 'proof_lost_at' | 'suspension' | 'changed_servers'>>;

type Paging = { cursor?: string | undefined; limit?: number | undefined };

const IS_INVITED =
  'exists (select 1 from invited_sites where invited_sites.request_id = requests.series_id)';
const IS_LOOKING = `staff_look is not null
  or (control_state in ('requested', 'checking') and control_automatic = 0)`;

/** Two queries, so that each has its index. */
function pendingQueries(
  db: Knex,
  now: number,
  { search, source }: ProofFilter,
): Record<PendingProof['kind'], Knex.QueryBuilder> {
  const typed = search?.trim().toLowerCase() ?? '';
  const matching = (): ReturnType<typeof requests> => {
    const query = requests(db);
    if (source) void query.whereRaw(source === 'form' ? `not ${IS_INVITED}` : IS_INVITED);
    if (typed === '') return query;
    const parts = [sitePrefix(typed) || typed, typed];
    return query.whereRaw('(instr(site, ?) > 0 or instr(mailbox, ?) > 0)', parts);
  };
  return {
    first: matching().where({ stage: 'proof' }).where('expires_at', '>', now),
    lost: matching()
      .join('series', 'series.latest_id', 'requests.id')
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
    if (after) void query.whereRaw(`(site, ${id}) > (?, ?)`, after);
    return (
      query
        .select('site', 'requests.id', `${id} as named_id`)
        // By the bare column, MariaDB would walk its index through every run that there has been.
        .orderByRaw(`lower(site), ${id}`)
        .limit(limit + 1)
    );
  };
  const places = [
    ...(await some(first, 'requests.id')),
    ...(await some(lost, 'series.request_id')),
  ];
  const all = (await rowsAt(db, places)).sort(
    (a, b) => Number(a.site > b.site) - Number(a.site < b.site) || a.named_id - b.named_id,
  );
  const rows = all.slice(0, limit);
  const last = all.length > limit ? rows.at(-1) : undefined;
  return { rows, next_cursor: last ? encodeCursor([last.site, last.named_id]) : null };
}

type Place = Pick<Pending, 'id' | 'site' | 'named_id'>;

/** Read apart, since sorting whole rows is slow. */
async function rowsAt(db: Knex, places: Place[]): Promise<Pending[]> {
  const named = new Map(places.map(({ id, named_id }) => [id, named_id]));
  const rows = await requests(db)
    .leftJoin('series', 'series.request_id', 'series_id')
    .whereIn('id', [...named.keys()])
    .select<Pending[]>(
      'requests.*',
      ...['proof_lost_at', 'suspension', 'changed_servers'],
      db.raw(`${IS_INVITED} as is_invited`),
    );
  return rows.map((row) => ({ ...row, named_id: named.get(row.id) ?? row.id }));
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
  const counts = { count: 0, looking: 0, from_form: 0 };
  for (const query of Object.values(pendingQueries(db, await clock.shared(db), filter))) {
    const row = await query.first<Record<keyof Counts, number | string>>(
      db.raw(`count(*) as count, count(case when ${IS_LOOKING} then 1 end) as looking,
        count(case when not ${IS_INVITED} then 1 end) as from_form`),
    );
    for (const key of ['count', 'looking', 'from_form'] as const) counts[key] += Number(row[key]);
  }
  return counts;
}

/** The one to publish. Its earlier ones stay good. */
export function codeOf(row: RequestRow): string {
  return challengesOf(row)[0] ?? '';
}

export function shownPending({ log }: Context, row: Pending): PendingProof {
  const lostAt = row.proof_lost_at ?? null;
  return {
    id: row.named_id,
    site: row.site,
    hosts: signedHosts(row),
    contact_name: row.contact_name,
    contact_email: row.contact_email,
    source: row.is_invited ? 'invitation' : 'form',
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
