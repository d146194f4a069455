import type { SiteFilter } from '../../../plugin/contract/sites';
import { withProgress } from '../../../runtime/progress';
import { EXIT, output, type OutputOptions, table } from '../../../runtime/terminal';
import { type ActorOptions, operatorName, withContext } from './context';
import type { Context } from '../../platform/context';
import { affectedSites } from '../../results/sites/affected';
import { catchUp } from '../../results/sites/catch-up';
import { acceptSite, closeFinding } from '../../results/sites/decide';
import { showSite } from '../../results/sites/detail';
import { allSites, filteredVersions, sitesCsv } from '../../results/sites/export';
import { authorizationOf, day, describeAffected, describeSite, outcomeOf } from './describe-sites';

const TABLE_ROWS = 200;

export interface FilterOptions extends SiteFilter {
  plugin?: string;
  pluginVersion?: string;
}

interface ListOptions extends OutputOptions, FilterOptions {
  limit?: number;
  csv?: boolean;
}

export function filterIn(options: FilterOptions): SiteFilter {
  return { ...options, component: options.plugin, version: options.pluginVersion };
}

export function withCurrentSites(command: (ctx: Context) => Promise<void>): Promise<void> {
  return withContext(async (ctx) => {
    const behind = await withProgress((progress) => catchUp(ctx, { progress }));
    await command(ctx);
    if (behind === 0) return;
    process.stderr.write(`${behind} sites could not be brought up to date.\n`);
    process.exitCode = EXIT.failed;
  });
}

export function list(options: ListOptions): Promise<void> {
  return withCurrentSites(async (ctx) => {
    const filter = filterIn(options);
    const ifFiltered = (cell: string): string[] => (filter.component?.trim() ? [cell] : []);
    const limit = options.limit ?? (options.json || options.csv ? undefined : TABLE_ROWS);
    const found = await allSites(ctx, filter, limit && limit + 1);
    const shown = found.slice(0, limit);
    if (options.csv) return void process.stdout.write(sitesCsv(shown, filter));
    output(options, shown, () => {
      if (shown.length === 0) return 'No sites.';
      const lines = table([
        [
          'SITE',
          ...ifFiltered('VERSION'),
          'AUTHORIZATION',
          'CHECKED',
          'PHP',
          'WORDPRESS',
          'CERTIFICATE',
          'OPEN FINDINGS',
        ],
        ...shown.map((site) => [
          site.site,
          ...ifFiltered(filteredVersions(site)),
          authorizationOf(site),
          day(site.checked_at),
          site.php,
          site.wordpress,
          day(site.certificate_expires_at),
          outcomeOf(site),
        ]),
      ]);
      return found.length > shown.length
        ? `${lines}\nThere are more: raise --limit to see them.`
        : lines;
    });
  });
}

export function show(site: string, options: OutputOptions): Promise<void> {
  return withCurrentSites((ctx) => printSite(ctx, site, options));
}

export function close(
  site: string,
  finding: string,
  options: OutputOptions & ActorOptions & { undo?: boolean },
): Promise<void> {
  const input = { site, finding, undo: options.undo };
  return thenShow(site, options, (ctx) => closeFinding(ctx, input, operatorName(options)));
}

export function accept(site: string, options: OutputOptions & ActorOptions): Promise<void> {
  return thenShow(site, options, (ctx) => acceptSite(ctx, { site }, operatorName(options)));
}

function thenShow(
  site: string,
  options: OutputOptions,
  decide: (ctx: Context) => Promise<void>,
): Promise<void> {
  return withCurrentSites(async (ctx) => {
    await decide(ctx);
    await catchUp(ctx);
    await printSite(ctx, site, options);
  });
}

async function printSite(ctx: Context, site: string, options: OutputOptions): Promise<void> {
  const detail = await showSite(ctx, site);
  output(options, detail, () => describeSite(detail));
}

export function affected(advisory: string | undefined, options: OutputOptions): Promise<void> {
  return withCurrentSites(async (ctx) => {
    const found = await affectedSites(ctx, advisory);
    const value = { ...found, affected: found.affected.items, unknown: found.unknown.items };
    output(options, value, () => describeAffected(found));
  });
}
