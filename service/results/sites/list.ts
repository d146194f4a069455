import { titleOf } from '../../../core/checks/explain';
import type { Knex } from 'knex';
import { z } from 'zod';
import { isWordPress, named, SEVERITIES } from '../../../core/assessment';
import {
  type AdminAnswer,
  type AdminInput,
  COUNT_CAP,
} from '../../../plugin/contract/admin-routes';
import {
  SITE_AUTHORIZATIONS,
  SITE_RESULTS,
  type SiteFilter,
  type SiteSummary,
} from '../../../plugin/contract/sites';
import { groupBy } from '../../../runtime/lists';
import { isoTime } from '../../../runtime/time';
import { decodeCursor, encodeCursor } from '../../platform/db/cursor';
import { cappedCount } from '../../platform/db/count';
import type { Context } from '../../platform/context';
import { type RequestRow, requests } from '../../platform/tables/requests';
import { shownSeries } from '../../authorization/series/row';
import { seriesRows } from '../../platform/tables/series';
import { authorizationSql, type Matching, matchingSites, softwareCalled } from './filter';
import {
  type Counts,
  siteFindings,
  type SiteRow,
  sites,
  siteSoftware,
  softwareOf,
} from '../../platform/tables/sites';
import { shownTrouble } from './troubles';

const MAX_COMPONENTS = 5000;

type Sort = NonNullable<SiteFilter['sort']>;

/** Ties go by name, and sites without a value come last in either order. */
const SORTS: Record<Exclude<Sort, 'site'>, { sql: string; order: 'asc' | 'desc' }> = {
  severity: { sql: 'weight', order: 'desc' },
  checked: { sql: 'checked_at', order: 'desc' },
  certificate: { sql: 'certificate_expires_at', order: 'asc' },
  ends: { sql: 'case when series.ended_at is null then series.ends_at end', order: 'asc' },
  next_run: { sql: 'series.next_run_at', order: 'asc' },
};

const position = z.tuple([z.number(), z.string()]);
type Position = z.infer<typeof position>;

export async function listSites(
  ctx: Context,
  { cursor, limit = 50, ...filter }: AdminInput<'listSites'>,
): Promise<Omit<AdminAnswer<'listSites'>, 'behind'>> {
  const { db, clock } = ctx;
  const now = await clock.shared(db);
  const after = cursor ? decodeCursor(position, cursor) : undefined;
  const matching = await matchingSites(db, filter, now);
  const [places, count] = await Promise.all([
    placesOf(db, matching, filter, limit + 1, after),
    cappedCount(db, matching(), COUNT_CAP + 1),
  ]);
  const last = places.length > limit ? places[limit - 1] : undefined;
  const names = places.slice(0, limit).map(([, site]) => site);
  return {
    items: await summariesOf(ctx, names, now, filter),
    next_cursor: last ? encodeCursor(last) : null,
    count,
  };
}

/** The sites in their order, each with the value that it was sorted by. */
export async function placesOf(
  db: Knex,
  matching: Matching,
  { sort = 'site', order }: SiteFilter,
  limit: number | undefined,
  after?: Position,
): Promise<Position[]> {
  const query = matching({ withSeries: sort === 'ends' || sort === 'next_run' });
  if (limit !== undefined) void query.limit(limit);
  if (sort === 'site') {
    if (after) void query.where('sites.site', order === 'desc' ? '<' : '>', after[1]);
    const names = (await query.orderBy('sites.site', order).pluck('sites.site')) as string[];
    return names.map((site) => [0, site]);
  }
  const sign = (order ?? SORTS[sort].order) === 'asc' ? '' : '-';
  const place = `coalesce(${sign}(${SORTS[sort].sql}), ${Number.MAX_SAFE_INTEGER})`;
  if (after) void query.whereRaw(`(${place}, sites.site) > (?, ?)`, after);
  const rows = (await query
    .select('sites.site', db.raw(`${place} as place`))
    .orderBy(['place', 'sites.site'])) as { site: string; place: number | string }[];
  return rows.map((row) => [Number(row.place), row.site]);
}

/** In the order given, without those that have gone meanwhile. */
export async function summariesOf(
  { db, languages }: Context,
  names: string[],
  now: number,
  { component = '' }: SiteFilter = {},
): Promise<SiteSummary[]> {
  const rows = await sites(db).whereIn('site', names);
  const contactOf = (row: SiteRow): number => row.series_id ?? row.request_id;
  const ids = rows.map(contactOf);
  const [signed, series] = await Promise.all([
    requests(db)
      .whereIn('id', ids)
      .select<Pick<RequestRow, 'id' | 'target' | 'contact_name' | 'contact_email'>[]>(
        ...['id', 'target', 'contact_name', 'contact_email'],
      ),
    seriesRows(db).whereIn('request_id', ids),
  ]);
  const isFiltered = component.trim() !== '';
  const siteIds = rows.map(({ id }) => id);
  const filtered = groupBy(
    isFiltered
      ? await softwareCalled(db, component).whereIn('site_id', siteIds).orderBy('kind')
      : [],
    ({ site_id }) => site_id,
  );
  const rowBySite = new Map(rows.map((row) => [row.site, row]));
  const signedById = new Map(signed.map((row) => [row.id, row]));
  const seriesById = new Map(series.map((row) => [row.request_id, shownSeries(row, now)]));

  return names.flatMap((site): SiteSummary[] => {
    const row = rowBySite.get(site);
    const contact = row && signedById.get(contactOf(row));
    if (row === undefined || contact === undefined) return [];
    const series = seriesById.get(row.series_id ?? 0) ?? null;
    return [
      {
        site,
        target: contact.target,
        contact_name: contact.contact_name,
        contact_email: contact.contact_email,
        authorization: series === null || series.state === 'pending' ? 'once' : series.state,
        series,
        result: row.result,
        reason: row.reason,
        last_run_id: row.result === 'none' ? null : row.request_id,
        checked_at: isoTime(row.checked_at),
        assessed_at: isoTime(row.assessed_at),
        php: row.php,
        wordpress: row.wordpress,
        ...(isFiltered && {
          filtered_software: (filtered.get(row.id) ?? []).map((item) => named(softwareOf(item))),
        }),
        certificate_expires_at: isoTime(row.certificate_expires_at),
        trouble: shownTrouble(row, languages.operator.say),
        open: openOf(row),
        carried: row.carried,
        no_longer_seen: row.no_longer_seen,
      },
    ];
  });
}

export function openOf({ critical, high, medium, low, info }: Counts): Counts {
  return { critical, high, medium, low, info };
}

interface Group {
  result: string;
  series_state: string;
  worst: number;
  n: number;
}

export async function countSites({ db, clock }: Context): Promise<AdminAnswer<'countSites'>> {
  const worst = SEVERITIES.map((severity, rank) => `when ${severity} > 0 then ${rank}`).join(' ');
  const groups: Group[] = await sites(db)
    .leftJoin('series', 'series.request_id', 'sites.series_id')
    .select<Group[]>(
      'result',
      db.raw('? as series_state', [authorizationSql(db, await clock.shared(db))]),
      db.raw(`case ${worst} else ${SEVERITIES.length} end as worst`),
      db.raw('count(*) as n'),
    )
    .groupBy('result', 'series_state', 'worst');
  const total = (some: Group[]): number => some.reduce((sum, { n }) => sum + n, 0);
  const tally = <Key extends string>(
    keys: readonly Key[],
    counts: (group: Group, key: Key, rank: number) => boolean,
  ): Record<Key, number> =>
    Object.fromEntries(
      keys.map((key, rank) => [key, total(groups.filter((group) => counts(group, key, rank)))]),
    ) as Record<Key, number>;
  return {
    all: total(groups),
    authorization: tally(SITE_AUTHORIZATIONS, ({ series_state }, key) => series_state === key),
    result: tally(SITE_RESULTS, ({ result }, key) => result === key),
    severity: tally(SEVERITIES, (group, _key, rank) => group.worst <= rank),
  };
}

export async function siteChoices({ db, languages }: Context): Promise<AdminAnswer<'siteChoices'>> {
  const [findings, software] = await Promise.all([
    siteFindings(db).distinct('state', 'finding'),
    siteSoftware(db).distinct('name', 'kind').orderBy(['name', 'kind']),
  ]);
  // PHP and WordPress have filters of their own.
  const components = software.filter((item) => item.kind !== 'server' && !isWordPress(item));
  return {
    findings: findings
      .filter(({ state }) => state === 'open')
      .map(({ finding: id }) => ({ id, title: titleOf({ id }, languages.operator.say) }))
      .sort((a, b) => a.title.localeCompare(b.title)),
    components: [...new Set(components.map(({ name }) => name))].slice(0, MAX_COMPONENTS),
  };
}
