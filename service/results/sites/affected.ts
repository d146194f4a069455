import { type AdvisoryData, creditsOf, type Vulnerability } from '../../../core/advisories/data';
import { type Exposed, exposureOf, isAdvised } from '../../../core/advisories/exposure';
import { compareVersions } from '../../../core/advisories/versions';
import { isComponent, worstFirst } from '../../../core/assessment';
import type { AdminAnswer } from '../../../plugin/contract/admin-routes';
import type { Exposure } from '../../../plugin/contract/sites';
import { isoTime } from '../../../runtime/time';
import { currentData } from '../advisories/current';
import type { Context } from '../../platform/context';
import { inChunks } from '../../../runtime/lists';
import { countOf } from '../../platform/db/count';
import { ActionRefusal } from '../../platform/refusal';
import { type Item, siteRuns, sites, siteSoftware, softwareOf } from '../../platform/tables/sites';
import { phrased } from '../../platform/language/phrased';

const NAMES_A_QUERY = 500;

export type Affected = Omit<AdminAnswer<'affectedSites'>, 'behind'>;

/** One version of one piece of software, and on how many sites it was seen. */
type Group = Item & Exposed & { count: number };

/** From the stored inventories alone, whatever a reviewer has dismissed. Worst first. */
export async function affectedSites(
  ctx: Context,
  typed: string | undefined,
  limit = Infinity,
): Promise<Affected> {
  const { db } = ctx;
  const data = remembering(await currentData(ctx));
  const now = new Date(await ctx.clock.shared(db));
  const wanted = referenceOf(typed ?? '') || null;
  const fullyAssessed = siteRuns(db)
    .whereRaw('site_id = sites.id')
    .where({ result: 'assessed' })
    .select('site_id');
  const [seen, unseen] = await Promise.all([
    siteSoftware(db).distinct('name', 'kind'),
    countOf(
      sites(db)
        .whereNot({ result: 'assessed' })
        .whereRaw('? is null', [fullyAssessed.limit(1)]),
    ),
  ]);
  if (wanted !== null && !isAdvised(wanted, data) && !seen.some(({ name }) => name === wanted)) {
    const feed = creditsOf(data) === null ? 'none' : 'some';
    throw new ActionRefusal(
      'advisory_unknown',
      phrased('refusal.advisories_use_nothing', { wanted, feed }),
      'advisory',
    );
  }

  // Where an unknown version raises no doubt, no version is affected, and there is nothing to count.
  const advised = seen.filter((item) => exposureOf({ ...item, version: null }, wanted, data, now));
  const groups = (await versionsOf(ctx, [...new Set(advised.map(({ name }) => name))]))
    .flatMap(({ n, ...item }): Group[] => {
      const exposed = exposureOf(softwareOf(item), wanted, data, now);
      return exposed ? [{ ...item, ...exposed, count: n }] : [];
    })
    .sort(
      (a, b) =>
        worstFirst(a, b) || a.name.localeCompare(b.name) || compareVersions(a.version, b.version),
    );
  const listOf = (certain: boolean): Promise<Affected['affected']> =>
    listed(
      ctx,
      groups.filter((group) => group.certain === certain),
      limit,
    );
  const [affected, unknown] = await Promise.all([listOf(true), listOf(false)]);
  const feed = creditsOf(data);
  const showsRecords = groups.some(isComponent);
  return {
    affected,
    unknown,
    without_inventory: unseen,
    has_feed: feed !== null,
    attribution: feed && showsRecords ? feed.attribution : null,
  };
}

async function versionsOf({ db }: Context, names: string[]): Promise<(Item & { n: number })[]> {
  const counted = inChunks(names, NAMES_A_QUERY).map((some) =>
    siteSoftware(db)
      .whereIn('name', some)
      .groupBy('name', 'kind', 'version', 'about')
      .select<(Item & { n: number })[]>(
        'name',
        'kind',
        'version',
        'about',
        db.raw('count(*) as n'),
      ),
  );
  return (await Promise.all(counted)).flat();
}

async function listed(
  { db }: Context,
  groups: Group[],
  limit: number,
): Promise<Affected['affected']> {
  const items: Exposure[] = [];
  for (const { kind, name, version, about, severity, advisories, count } of groups) {
    if (items.length >= limit) break;
    const rows = await siteSoftware(db)
      .join('sites', 'sites.id', 'site_id')
      .where({ name, kind, version, about })
      .orderBy('site')
      .limit(Math.min(count, limit - items.length))
      .select<{ site: string; seen_at: number }[]>('site', 'seen_at');
    const seen = { kind, name, version: version || null };
    for (const { site, seen_at } of rows)
      items.push({ site, ...seen, seen_at: isoTime(seen_at), severity, advisories });
  }
  return { count: groups.reduce((sum, { count }) => sum + count, 0), items };
}

/** As it is pasted from a mail or a web page. */
function referenceOf(typed: string): string {
  return typed
    .trim()
    .toLowerCase()
    .replace(/^(https?:[^?#]*?)\/?([?#].*)?$/, '$1')
    .replace(/[\s\p{Pd}]+/gu, '-');
}

/** The feed parses a plugin's records each time that it is asked, which is once for each version. */
function remembering(data: AdvisoryData): AdvisoryData {
  const feed = data.components;
  if (feed === null) return data;
  const known = new Map<string, Vulnerability[]>();
  const vulnerabilitiesOf: typeof feed.vulnerabilitiesOf = (kind, slug) => {
    const flaws = known.get(kind + slug) ?? feed.vulnerabilitiesOf(kind, slug);
    known.set(kind + slug, flaws);
    return flaws;
  };
  return { ...data, components: { ...feed, vulnerabilitiesOf } };
}
