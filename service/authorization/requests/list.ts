import type { Knex } from 'knex';
import { z } from 'zod';
import {
  type AdminAnswer,
  type AdminInput,
  COUNT_CAP,
  type RequestFilter,
} from '../../../plugin/contract/admin-routes';
import { type RequestSummary, STAGES } from '../../../plugin/contract/requests';
import type { Context } from '../../platform/context';
import { isMysql } from '../../platform/db/connect';
import { type RequestRow, requests } from '../../platform/tables/requests';
import { sites } from '../../platform/tables/sites';
import { SUMMARY_COLUMNS, summaryOf } from './summary';
import { cappedCount } from '../../platform/db/count';
import { decodeCursor, encodeCursor } from '../../platform/db/cursor';
import { searchRanges } from './search';

// Requests fall into a few groups by stage, state and verdict. A list walks each wanted group's part of
// an index from where the last page ended, and merges them, so its cost does not grow with the table.
// A search is two such walks, one after the other: sites, then contacts.

const GROUP = ['stage', 'state', 'verdict'] as const;
/** `news` stands for the few regular checks that need a person, out of very many. */
type Group = Pick<RequestRow, (typeof GROUP)[number]> | 'news';
type Query = ReturnType<typeof requests>;
type Column = 'created_at' | 'site' | 'mailbox' | 'id';

interface Walk {
  column: Column;
  order: 'asc' | 'desc';
  narrow: (query: Query) => Query;
}

const COLUMN_BY_SORT = { created: 'created_at', site: 'site', contact: 'mailbox' } as const;

/** Which walk, and the last row's place in it. */
const position = z.tuple([z.int().min(0).max(1), z.union([z.string(), z.number()]), z.int()]);
type Position = z.infer<typeof position>;

// As a plain comparison, the stage would draw the database to an index that has every regular check.
const IS_ROUTINE = "coalesce(stage, '') = 'routine'";

/** The regular checks that need a person. Sites' entries say which, so they must have caught up. */
export function withNews(db: Knex): Query {
  const latest = sites(db).where({ needs_look: 1 }).select('request_id');
  return requests(db).whereIn('id', latest).whereRaw(IS_ROUTINE);
}

/** The oldest of them, without reading the rest. */
export function oldestWithNews(db: Knex, limit: number): Promise<RequestRow[]> {
  return sites(db)
    .join('requests', 'requests.id', 'sites.request_id')
    .where({ needs_look: 1 })
    .whereRaw(IS_ROUTINE)
    .orderBy('sites.request_id')
    .limit(limit)
    .select<RequestRow[]>('requests.*');
}

export async function countStages(db: Knex): Promise<AdminAnswer<'countRequests'>> {
  const counts = await Promise.all(
    STAGES.map((stage) => cappedCount(db, requests(db).where({ stage }))),
  );
  const all = Math.min(
    counts.reduce((sum, count) => sum + count),
    COUNT_CAP + 1,
  );
  const waiting = (counts[STAGES.indexOf('review')] ?? 0) + (await cappedCount(db, withNews(db)));
  return {
    all,
    needs_person: Math.min(waiting, COUNT_CAP + 1),
    ...Object.fromEntries(STAGES.map((stage, index) => [stage, counts[index]])),
  } as AdminAnswer<'countRequests'>;
}

export async function listRequests(
  ctx: Context,
  input: AdminInput<'listRequests'>,
): Promise<Omit<AdminAnswer<'listRequests'>, 'items'> & { items: RequestSummary[] }> {
  const { cursor, limit = 50, ...filter } = input;
  const [{ items, next }, count] = await Promise.all([
    pageOf(ctx.db, filter, limit, cursor ? decodeCursor(position, cursor) : undefined),
    countMatches(ctx.db, filter),
  ]);
  return {
    items,
    count,
    next_cursor: next ? encodeCursor(next) : null,
  };
}

export async function countMatches(
  db: Knex,
  filter: RequestFilter,
  cap = COUNT_CAP + 1,
): Promise<number> {
  const groups = await groupsOf(db, filter);
  let count = 0;
  for (const walk of walksOf(filter)) {
    for (const group of groups) {
      // Without a search any index will do, and this one has the dates.
      const column = filter.search?.trim() ? walk.column : 'created_at';
      if (count < cap)
        count += await cappedCount(
          db,
          walk.narrow(matching(db, filter, group, column)),
          cap - count,
        );
    }
  }
  return count;
}

export async function pageOf(
  db: Knex,
  filter: RequestFilter,
  limit: number,
  after?: Position,
): Promise<{ items: RequestSummary[]; next: Position | undefined }> {
  const groups = await groupsOf(db, filter);
  const found: Position[] = [];
  for (const [index, { column, order, narrow }] of walksOf(filter).entries()) {
    const wanted = limit + 1 - found.length;
    if (index < (after?.[0] ?? 0) || wanted <= 0 || groups.length === 0) continue;
    const heads = groups.map((group, n) => {
      const query = narrow(matching(db, filter, group, column));
      if (index === after?.[0]) {
        const [, value, id] = after;
        const beyond = order === 'asc' ? '>' : '<';
        void query
          .where(column, `${beyond}=`, value)
          .where((later) => void later.where(column, beyond, value).orWhere('id', beyond, id));
      }
      const head = query
        .select({ id: 'id', place: column })
        .orderBy([
          { column, order },
          { column: 'id', order },
        ])
        .limit(wanted);
      return db.select('*').from(head.as(`head${n}`));
    });
    const merged = (await db
      .select('*')
      .from(db.queryBuilder().unionAll(heads).as('heads'))
      .orderBy([
        { column: 'place', order },
        { column: 'id', order },
      ])
      .limit(wanted)) as { id: number; place: string | number }[];
    found.push(...merged.map(({ id, place }): Position => [index, place, id]));
  }
  const ids = found.slice(0, limit).map(([, , id]) => id);
  const rows = new Map(
    (
      await requests(db)
        .whereIn('id', ids)
        .select(...SUMMARY_COLUMNS)
    ).map((row) => [row.id, summaryOf(row)]),
  );
  return {
    items: ids.flatMap((id) => rows.get(id) ?? []),
    next: found.length > limit ? found[limit - 1] : undefined,
  };
}

/** The few combinations that exist and pass the filter. The database hops from one to the next in its index. */
async function groupsOf(db: Knex, filter: RequestFilter): Promise<Group[]> {
  const all = await requests(db).distinct<Exclude<Group, 'news'>[]>(...GROUP);
  const passing = all.filter((group) =>
    GROUP.every((column) => (filter[column] ?? group[column]) === group[column]),
  );
  if (filter.needs === undefined) return passing;
  const hasRoutine = passing.some(({ stage }) => stage === 'routine');
  return [
    ...passing.filter(({ stage }) => stage === 'review'),
    ...(hasRoutine ? ['news' as const] : []),
  ];
}

function matching(db: Knex, filter: RequestFilter, group: Group, column: Column): Query {
  const { assignee, state, verdict, created_from, created_before } = filter;
  const query =
    group === 'news'
      ? withNews(db).where({ ...(state && { state }), ...(verdict && { verdict }) })
      : requests(db).where(group);
  // Left to itself, MariaDB often walks another index. Where a narrower one may serve, it still chooses.
  const isOnlyWay = !assignee && (column === 'created_at' || !(created_from ?? created_before));
  if (isMysql(db) && group !== 'news' && column !== 'id' && isOnlyWay)
    void query.from(db.raw('requests force index (??)', [`requests_by_${column}`]));
  if (assignee) void query.where({ assignee });
  if (created_from) void query.where('created_at', '>=', Date.parse(created_from));
  if (created_before) void query.where('created_at', '<', Date.parse(created_before));
  return query;
}

function walksOf({ search = '', sort = 'created', order }: RequestFilter): Walk[] {
  const typed = search.trim().toLowerCase();
  if (typed === '') {
    return [
      {
        column: COLUMN_BY_SORT[sort],
        order: order ?? (sort === 'created' ? 'desc' : 'asc'),
        narrow: (query) => query,
      },
    ];
  }
  const id = /^#\s*(\d{1,15})$/.exec(typed)?.[1];
  if (id)
    return [{ column: 'id', order: 'asc', narrow: (query) => query.where({ id: Number(id) }) }];

  const { site, mailbox } = searchRanges(typed);
  const byContact: Walk = {
    column: 'mailbox',
    order: 'asc',
    narrow: (query) => query.whereBetween('mailbox', mailbox),
  };
  if (site === null) return [byContact];
  return [
    { column: 'site', order: 'asc', narrow: (query) => query.whereBetween('site', site) },
    { ...byContact, narrow: (query) => byContact.narrow(query).whereNotBetween('site', site) },
  ];
}
