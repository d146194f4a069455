import type { Knex } from 'knex';
import { worstFirst } from '../../../core/assessment';
import type { Finding, Severity } from '../../../core/assessment';
import { isTrouble } from '../../../core/checks/explain';
import type { Context } from '../../platform/context';
import { type AlertRow, alerts } from '../../platform/tables/alerts';
import { unlessDamaged } from '../../platform/tables/damaged';
import type { RequestRow } from '../../platform/tables/requests';
import { seriesRows } from '../../platform/tables/series';

type Which = { mail_id: number } | { batch: string };

export type Alert = AlertRow & Pick<RequestRow, 'site' | 'revoked_at' | 'stage'>;

export interface SiteAlert extends Omit<Alert, 'found' | 'severity'> {
  found: Finding;
  severity: Severity;
}

export async function alertsIn(db: Knex, which: Which, only?: Knex.QueryBuilder): Promise<Alert[]> {
  return alerts(db)
    .join('requests', 'requests.id', 'alerts.request_id')
    .where(which)
    .whereNull('erased_at')
    .where((all) => void (only && all.whereExists(only)))
    .orderBy('alerts.id')
    .select<Alert[]>('alerts.*', 'site', 'revoked_at', 'stage');
}

/** Troubles first, then the worst. Nothing about a site whose checks have been stopped since. */
export async function siteAlertsIn(
  { db, log }: Pick<Context, 'db' | 'log'>,
  which: Which,
): Promise<SiteAlert[]> {
  const inCare = seriesRows(db)
    .join('requests as signed', 'signed.id', 'series.request_id')
    .whereRaw('signed.site = requests.site')
    .whereNotNull('series.started_at')
    .whereNull('series.ended_at')
    .select('series.request_id');
  const rows = await alertsIn(db, which, inCare);
  const rank = ({ found, severity }: SiteAlert): number =>
    Number(isTrouble({ id: found.id, severity }));
  return rows
    .flatMap((row) => {
      const found = unlessDamaged(log, () => alerts.read(row, 'found'));
      return found && row.severity ? { ...row, found, severity: row.severity } : [];
    })
    .sort((a, b) => rank(b) - rank(a) || worstFirst(a, b));
}

export function sitesOf(some: Pick<Alert, 'site'>[]): string[] {
  return [...new Set(some.map(({ site }) => site))];
}
