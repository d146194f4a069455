import { attributionFor } from '../../../core/advisories/attribution';
import { creditsOf } from '../../../core/advisories/data';
import { type Finding, worstFirst } from '../../../core/assessment';
import { sayFound, titleOf } from '../../../core/checks/explain';
import { checkOf } from '../../../core/checks/registry';
import { gistOf } from '../../../core/findings/fingerprint';
import type { AdminAnswer, AdminInput } from '../../../plugin/contract/admin-routes';
import { sha256 } from '../../../plugin/contract/hashing';
import type { FindingOnSite } from '../../../plugin/contract/policy';
import { inChunks } from '../../../runtime/lists';
import { isoTime } from '../../../runtime/time';
import type { Context } from '../../platform/context';
import { countOf } from '../../platform/db/count';
import { unlessDamaged } from '../../platform/tables/damaged';
import { type SiteFindingRow, siteFindings } from '../../platform/tables/sites';
import { currentData } from '../advisories/current';
import { knownCheck } from '../policy/manage';
import { isOfStandIn } from '../review/stand-ins';
import { matchingSites } from './filter';

// One finding across all sites. Call `catchUp` first.

const ROWS_AT_A_TIME = 500;

type Key = Pick<SiteFindingRow, 'site_id' | 'identity'> & { site: string };

export type Listed = Omit<AdminAnswer<'listFindings'>, 'behind'>;

/** The worst first, then the most widespread. */
export async function countFindings({
  db,
  languages,
}: Context): Promise<AdminAnswer<'countFindings'>['open']> {
  const rows = await siteFindings(db)
    .where({ state: 'open' })
    .groupBy('finding')
    .select<{ finding: string; n: number }[]>('finding', db.raw('count(distinct site_id) as n'));
  const rated = await siteFindings(db).distinct('state', 'finding', 'severity');
  const worst = rated.filter(({ state }) => state === 'open').sort(worstFirst);
  return rows
    .map(({ finding: id, n }) => ({
      id,
      title: titleOf({ id }, languages.operator.say),
      severity: worst.find(({ finding }) => finding === id)?.severity ?? 'info',
      sites: n,
    }))
    .sort((a, b) => worstFirst(a, b) || b.sites - a.sites || a.title.localeCompare(b.title));
}

/** The first `limit` by site, or all. */
export async function listFindings(
  ctx: Context,
  { finding: typed, ...filter }: AdminInput<'listFindings'>,
  limit?: number,
): Promise<Listed> {
  const { db } = ctx;
  const { say } = ctx.languages.operator;
  const id = knownCheck(typed, 'finding');
  const matching = await matchingSites(db, filter, await ctx.clock.shared(db));
  const open = { 'site_findings.state': 'open', finding: id };
  const having = (): ReturnType<typeof matching> =>
    matching().join('site_findings', 'site_findings.site_id', 'sites.id').where(open);
  // By one table's column alone, the database can walk the sites in order and stop at the limit.
  const query = having().orderBy('sites.site');
  if (limit !== undefined) void query.limit(limit);
  const keys = await query.select<Key[]>('site', 'site_id', 'identity');
  const isFiltered = Object.values(filter).some(Boolean);
  const all = isFiltered ? having() : siteFindings(db).where(open);
  const rows: (SiteFindingRow & Key)[] = [];
  for (const some of inChunks(keys, ROWS_AT_A_TIME)) {
    const siteIds = some.map(({ site_id }) => site_id);
    const stored = await siteFindings(db)
      .whereIn('site_id', siteIds)
      .where({ state: 'open', finding: id });
    const byKey = new Map(stored.map((row) => [`${row.site_id} ${row.identity}`, row]));
    for (const key of some) {
      const row = byKey.get(`${key.site_id} ${key.identity}`);
      if (row) rows.push({ ...row, ...key });
    }
  }
  const items = rows.flatMap((row): FindingOnSite[] => {
    const found = unlessDamaged(ctx.log, () => siteFindings.read(row, 'found'));
    if (found === undefined) return [];
    return [
      {
        site: row.site,
        id,
        title: titleOf(found, say),
        severity: row.severity,
        evidence: sayFound(found, say),
        references: found.references ?? [],
        seen_at: isoTime(row.seen_at),
        shown: shownAs(row, found),
      },
    ];
  });
  return {
    title: titleOf({ id }, say),
    dismissable: isDismissable(id),
    items,
    count: keys.length === limit ? await countOf(all) : rows.length,
    attribution: attributionFor(items, creditsOf(await currentData(ctx))),
  };
}

/** It changes with the evidence. */
export function shownAs({ identity }: Pick<SiteFindingRow, 'identity'>, found: Finding): string {
  return sha256(`${identity} ${gistOf(found)}`).slice(0, 16);
}

/** That a site is down, replaced or unread is looked into site by site. */
export function isDismissable(id: string): boolean {
  const check = checkOf(id);
  const isAnotherSite = check?.group === 'trouble' && check.needs === 'history';
  return !isOfStandIn(id) && !isAnotherSite && check?.group !== 'coverage';
}
