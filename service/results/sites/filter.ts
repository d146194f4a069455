import type { Knex } from 'knex';
import { parseVersionRange } from '../../../core/advisories/version-range';
import { SEVERITIES } from '../../../core/assessment';
import type { SiteFilter } from '../../../plugin/contract/sites';
import { searchRanges } from '../../authorization/requests/search';
import { ActionRefusal } from '../../platform/refusal';
import { siteFindings, sites, siteSoftware } from '../../platform/tables/sites';
import { requests } from '../../platform/tables/requests';
import { phrased } from '../../platform/language/phrased';

/** Gives the same sites anew each time that it is called. */
export type Matching = (options?: { withSeries?: boolean }) => Knex.QueryBuilder;

type Narrow = (query: Knex.QueryBuilder) => unknown;

/** As `stateOf` has it, for a query that has joined the series. */
export function authorizationSql(db: Knex, now: number): Knex.Raw {
  return db.raw(
    `case when series.request_id is null then 'once'
      when series.ended_at is not null or series.ends_at <= ? then 'ended'
      when series.proof_lost_at is null then 'active' else 'paused' end`,
    [now],
  );
}

export async function matchingSites(db: Knex, filter: SiteFilter, now: number): Promise<Matching> {
  const { authorization, result, severity } = filter;
  const [search, finding, component, version, php, wordpress] = (
    ['search', 'finding', 'component', 'version', 'php', 'wordpress'] as const
  ).map((field) => filter[field]?.trim().toLowerCase());
  const steps: Narrow[] = [];

  if (search) steps.push(bySearch(db, search));
  if (result) steps.push((query) => query.where({ result }));
  if (authorization)
    steps.push((query) => query.whereRaw('? = ?', [authorizationSql(db, now), authorization]));
  if (severity) {
    const counted = SEVERITIES.slice(0, SEVERITIES.indexOf(severity) + 1);
    steps.push((query) => query.whereRaw(`${counted.join(' + ')} > 0`));
  }
  if (finding) {
    const open = siteFindings(db).where({ state: 'open', finding }).select('site_id');
    steps.push((query) => query.whereIn('sites.id', open.clone()));
  }
  if (php) steps.push(await byRelease(db, 'php', php));
  if (wordpress) steps.push(await byRelease(db, 'wordpress', wordpress));
  if (component) steps.push(await byComponent(db, component, version));
  else if (version) {
    const message = phrased('refusal.say_which_plugin');
    throw new ActionRefusal('component_missing', message, 'version');
  }

  return ({ withSeries = false } = {}) => {
    const query = sites(db) as Knex.QueryBuilder;
    if (withSeries || authorization)
      void query.leftJoin('series', 'series.request_id', 'sites.series_id');
    for (const step of steps) step(query);
    return query;
  };
}

/** The request that names a site's contact. */
const CONTACT_ID = 'coalesce(sites.series_id, sites.request_id)';

function bySearch(db: Knex, typed: string): Narrow {
  const { site, mailbox } = searchRanges(typed);
  if (site) return (query) => query.whereBetween('sites.site', site);
  const theirs = requests(db).whereBetween('mailbox', mailbox);
  return (query) => query.whereRaw(`${CONTACT_ID} in ?`, [theirs.clone().select('id')]);
}

// Versions do not sort as text. There are few different ones, so they are compared here.

async function byRelease(db: Knex, column: 'php' | 'wordpress', typed: string): Promise<Narrow> {
  const accepts = rangeOf(column, typed.replace(/^(php|wordpress|wp)[\s/]*/, ''));
  if (accepts(null)) return (query) => query.whereNull(column);
  const seen = await siteSoftware(db).where({ name: column }).distinct().pluck('version');
  return (query) => query.whereIn(column, seen.filter(accepts));
}

export function softwareCalled(db: Knex, typed: string): ReturnType<typeof siteSoftware> {
  const name = typed.trim().toLowerCase();
  // "Contact Form 7" is how people say contact-form-7.
  return siteSoftware(db).whereIn('name', [name, name.replace(/\s+/g, '-')]);
}

async function byComponent(db: Knex, typed: string, version: string | undefined): Promise<Narrow> {
  const having = softwareCalled(db, typed);
  if (version) {
    const accepts = rangeOf('version', version);
    const seen = await having.clone().distinct().pluck('version');
    void having.whereIn('version', seen.filter(accepts));
  }
  return (query) => query.whereIn('sites.id', having.clone().select('site_id'));
}

function rangeOf(field: string, typed: string): (version: string | null) => boolean {
  const accepts = parseVersionRange(typed);
  if (accepts !== null) return accepts;
  const message = phrased('refusal.not_version_write', { typed });
  throw new ActionRefusal('version_invalid', message, field);
}
