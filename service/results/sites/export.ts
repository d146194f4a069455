import { SEVERITIES } from '../../../core/assessment';
import { MAX_CSV_ROWS } from '../../../plugin/contract/admin-routes';
import type { SiteFilter, SiteSummary } from '../../../plugin/contract/sites';
import { csvHead, csvRows } from '../../../runtime/csv';
import type { Context } from '../../platform/context';
import { inChunks } from '../../../runtime/lists';
import { ActionRefusal } from '../../platform/refusal';
import { matchingSites } from './filter';
import { placesOf, summariesOf } from './list';
import { phrased } from '../../platform/language/phrased';

const COLUMNS = [
  ...`site contact_name contact_email authorization frequency ends_on next_run_at proof_lost_at
    result reason checked_at assessed_at php wordpress certificate_expires_at`.split(/\s+/),
  ...SEVERITIES,
  'carried',
  'no_longer_seen',
  'trouble',
];

/** The first `limit` sites that match, or all of them. */
export async function allSites(
  ctx: Context,
  filter: SiteFilter,
  limit?: number,
): Promise<SiteSummary[]> {
  const { db, clock } = ctx;
  const now = await clock.shared(db);
  const places = await placesOf(db, await matchingSites(db, filter, now), filter, limit);
  const names = places.map(([, site]) => site);
  const all = [];
  for (const some of inChunks(names, 500)) all.push(...(await summariesOf(ctx, some, now, filter)));
  return all;
}

export async function exportSites(ctx: Context, filter: SiteFilter): Promise<string> {
  const all = await allSites(ctx, filter, MAX_CSV_ROWS + 1);
  if (all.length > MAX_CSV_ROWS) {
    throw new ActionRefusal('too_many_rows', phrased('refusal.export_holds_sites'));
  }
  return sitesCsv(all, filter);
}

export function sitesCsv(all: SiteSummary[], { component }: SiteFilter): string {
  const columns = component?.trim() ? [...COLUMNS, 'filtered_software'] : COLUMNS;
  return csvHead(columns) + csvRows(columns, all.map(cellsOf));
}

/** Each with its name, or a spreadsheet would take it for a number or a date. */
export function filteredVersions({
  filtered_software = [],
}: Pick<SiteSummary, 'filtered_software'>): string {
  return filtered_software
    .map(({ kind, name, version }) => {
      const named = `${name} ${version ?? 'unknown'}`;
      return filtered_software.length > 1 ? `${named} (${kind})` : named;
    })
    .join(', ');
}

function cellsOf({ series, open, ...site }: SiteSummary): object {
  // A zero would say that there is none.
  const counts = SEVERITIES.map((severity) => [
    severity,
    open[severity] || (site.result === 'assessed' ? 0 : 'unknown'),
  ]);
  // A spreadsheet would read 6.10 as the number 6.1, and 8.3.12 as a date.
  const named = (name: string, version: string | null): string | null =>
    version && `${name} ${version}`;
  return {
    ...series,
    ...site,
    ...Object.fromEntries(counts),
    trouble: site.trouble?.id,
    filtered_software: filteredVersions(site),
    php: named('PHP', site.php),
    wordpress: named('WordPress', site.wordpress),
  } as object;
}
