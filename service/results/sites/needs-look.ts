import type { Knex } from 'knex';
import { isFault } from '../../../core/changes';
import { requests } from '../../platform/tables/requests';
import { siteFindings } from '../../platform/tables/sites';
import { SCANNED_STATES } from '../../authorization/requests/states';
import type { SiteState } from './state';

// Which regular checks the queue shows. A site's latest check stands for all its news, until a
// reviewer takes one up or nothing of that news is left to act on.

interface Look {
  /** A reviewer has had the site's findings before them, as they were until then. */
  until: number;
  /** The check that they took up, or 0. */
  id: number;
  isCheckedAgain: boolean;
}

export async function lastLooks(db: Knex, names: string[]): Promise<Map<string, Look>> {
  const scanned = (): ReturnType<typeof requests> =>
    requests(db).whereIn('state', SCANNED_STATES).whereNull('erased_at');
  const isTakenUp =
    'routine = 0 or review_version > 0 or reply_by is not null or reported_at is not null';
  const perSite = await scanned()
    .whereIn('site', names)
    .groupBy('site')
    .select<{ site: string; n: number; id: number | null }[]>(
      'site',
      db.raw('count(*) as n'),
      db.raw(`max(case when ${isTakenUp} then id end) as id`),
    );
  const next: Knex.QueryBuilder = db('requests as later')
    .whereRaw('later.site = requests.site and later.id > requests.id')
    .orderBy('later.id')
    .limit(1)
    .select('later.created_at');
  const takenUp = await requests(db)
    .whereIn(
      'id',
      perSite.flatMap(({ id }) => id ?? []),
    )
    .select<{ site: string; reported_at: number | null; next_at: number | null }[]>(
      'site',
      'reported_at',
      next.as('next_at'),
    );
  const until = new Map(
    takenUp.map((row) => [
      row.site,
      Math.min(row.reported_at ?? Infinity, row.next_at ?? Infinity),
    ]),
  );
  return new Map(
    perSite.map(({ site, n, id }) => [
      site,
      { id: id ?? 0, until: until.get(site) ?? 0, isCheckedAgain: n > 1 },
    ]),
  );
}

export function needsLook(
  { head, findings }: ReturnType<SiteState['rows']>,
  look: Look | undefined,
): boolean {
  if (look === undefined) return false;
  if (!look.isCheckedAgain) return true;
  // Unless it was unread already in the check that a reviewer took up.
  if (head.result === 'unassessed' && (head.assessed_id ?? 0) >= look.id) return true;
  return findings.some((row) => {
    if (row.state !== 'open' || row.severity === 'info' || !isFault({ id: row.finding }))
      return false;
    const { worseAt = 0 } = siteFindings.read({ ...row, site_id: 0 }, 'found');
    return Math.max(row.since, worseAt) >= look.until;
  });
}
