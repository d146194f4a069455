import type { Knex } from 'knex';
import { PHP_VERDICTS } from '../../../core/php-verdict';
import { type RequestRow, requests } from '../../platform/tables/requests';
import { siteFindings } from '../../platform/tables/sites';
import { SCANNED_STATES } from '../../authorization/requests/states';
import type { SiteState } from './state';

// Which regular checks the queue shows. A site's latest check stands for all its news, until a
// reviewer takes one up or nothing of that news is left to act on.

/** The site's latest check that is in review, or was reported. */
interface Look {
  id: number;
  /** A reviewer has had the site's findings before them, as they were until then. */
  until: number;
}

const NO_LOOK: Look = { id: 0, until: 0 };

type Entry = ReturnType<SiteState['rows']>;

/** Gives the test for these sites, each with the id of its latest check. */
export async function needsLookAmong(
  db: Knex,
  latest: { site: string; id: number }[],
): Promise<(site: string, entry: Entry) => boolean> {
  const ids = latest.map(({ id }) => id);
  const first = await requests(db).whereIn('id', ids).where({ previous_id: null }).pluck('site');
  const looks = await lastLooks(
    db,
    latest.map(({ site }) => site),
  );
  return (site, entry) => first.includes(site) || hasNews(entry, looks.get(site) ?? NO_LOOK);
}

function hasNews({ head, findings }: Entry, look: Look): boolean {
  // Unless it was unread already in the check that a reviewer took up.
  if (head.result === 'unassessed' && (head.assessed_id ?? 0) >= look.id) return true;
  return findings.some((row) => {
    if (row.state !== 'open' || row.severity === 'info') return false;
    const { worseAt = 0 } = siteFindings.read({ ...row, site_id: 0 }, 'found');
    return Math.max(row.since, worseAt) >= look.until;
  });
}

async function lastLooks(db: Knex, names: string[]): Promise<Map<string, Look>> {
  // With every column of `requests_by_site` named, none of a site's many regular checks is read.
  const takenUp = await requests(db)
    .whereIn('stage', ['review', 'reported'])
    .whereIn('state', SCANNED_STATES)
    .where((any) => void any.whereIn('verdict', PHP_VERDICTS).orWhereNull('verdict'))
    .whereIn('site', names)
    .select('id', 'site');
  const latest = new Map(takenUp.sort((a, b) => a.id - b.id).map(({ site, id }) => [site, id]));
  // Its id comes from the index alone. To sort the later runs would be to read each of them.
  const nextId = db('requests as later')
    .whereRaw('later.site = requests.site and later.id > requests.id')
    .min('later.id');
  const next: Knex.QueryBuilder = db('requests as next_run')
    .where('next_run.id', nextId)
    .select('next_run.created_at');
  const rows = await requests(db)
    .whereIn('id', [...latest.values()])
    .select<(Pick<RequestRow, 'id' | 'site' | 'reported_at'> & { next_at: number | null })[]>(
      ...['id', 'site', 'reported_at'],
      next.as('next_at'),
    );
  return new Map(
    rows.map(({ id, site, reported_at, next_at }) => [
      site,
      { id, until: Math.min(reported_at ?? Infinity, next_at ?? Infinity) },
    ]),
  );
}
