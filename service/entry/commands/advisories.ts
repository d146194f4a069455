import { existsSync } from 'node:fs';
import { dayOf } from '../../../core/day';
import { homePath, loadConfig } from '../../../runtime/config';
import { OperatorError } from '../../../runtime/errors';
import { EXIT, output, type OutputOptions, table } from '../../../runtime/terminal';
import { HOUR } from '../../../runtime/time';
import type { Context } from '../../platform/context';
import { SQLITE_FILE } from '../../platform/db/connect';
import { lookUpInventory } from '../../results/advisories/lookups/service';
import { lookupStatuses } from '../../results/advisories/lookups/status';
import { sourceStatuses, type SourceStatus } from '../../results/advisories/status';
import { type Store, syncCopies, updatingAlone } from '../../results/advisories/store';
import {
  updateFromFile,
  updateFromSources,
  type UpdateResult,
} from '../../results/advisories/update';
import { catchUp } from '../../results/sites/catch-up';
import { withContext } from './context';

const WAIT_SECONDS = 60;

interface UpdateFlags extends OutputOptions {
  file?: string[];
  asOf?: string;
  force?: boolean;
}

export function update(flags: UpdateFlags): Promise<void> {
  return withStore(async (store, nowMs, ctx) => {
    const results = await updatingAlone(store, WAIT_SECONDS, () => runUpdate(store, flags, nowMs));
    if (results === undefined)
      throw new OperatorError(
        'Another node is updating the advisories. Try again when it has ended.',
      );
    if (ctx && flags.file === undefined) results.push(...(await updateLookups(ctx, flags)));
    printUpdate(flags, results, await sourceStatuses(store, nowMs));
  });
}

export function status(options: OutputOptions): Promise<void> {
  return withStore(async (store, nowMs) =>
    printStatus(options, await sourceStatuses(store, nowMs), await lookupStatuses(store, nowMs)),
  );
}

/** A home that only `ct-scan check` uses has no database, and is not given one. */
function withStore(
  command: (store: Store, nowMs: number, ctx?: Context) => Promise<void>,
): Promise<void> {
  const config = loadConfig();
  const sign = config.database_url === undefined ? homePath(config, SQLITE_FILE) : config.home;
  if (!existsSync(sign)) return command({ config }, Date.now());
  return withContext(async (ctx) => {
    await syncCopies(ctx);
    await command(ctx, await ctx.clock.shared(ctx.db), ctx);
  });
}

function printUpdate(flags: OutputOptions, results: UpdateResult[], sources: SourceStatus[]): void {
  output(flags, { results, sources }, () => {
    const rows = results.map(({ source, file, outcome, detail }) => [
      file ?? source,
      outcome,
      detail,
    ]);
    return `${table(rows)}\n\n${describe(sources)}`;
  });

  const some = (wanted: string): boolean => results.some(({ outcome }) => outcome === wanted);
  if (some('failed')) process.exitCode = some('updated') ? EXIT.needsAttention : EXIT.failed;
}

function printStatus(
  options: OutputOptions,
  documents: SourceStatus[],
  lookups: SourceStatus[],
): void {
  const sources = [...documents, ...lookups];
  output(options, sources, () => {
    const addresses = table(documents.map(({ source, url }) => ['', source, url]));
    return `${describe(sources)}\n\nFor "advisories update --file", save these:\n${addresses}`;
  });
  if (sources.some(({ stale, damaged }) => stale || damaged)) {
    process.exitCode = EXIT.needsAttention;
  }
}

async function runUpdate(
  store: Store,
  { file: files, asOf, force }: UpdateFlags,
  nowMs: number,
): Promise<UpdateResult[]> {
  if (asOf !== undefined && asOf > dayOf(nowMs)) {
    throw new OperatorError(`--as-of ${asOf} is in the future: it is ${dayOf(nowMs)} in UTC.`);
  }
  if (files === undefined) return updateFromSources(store, { nowMs, force });
  const results = [];
  for (const file of files) {
    results.push(await updateFromFile(store, file, { nowMs, force, asOf }));
  }
  return results;
}

/** Asks again about the plugins and themes that the sites run. */
async function updateLookups(ctx: Context, { force }: UpdateFlags): Promise<UpdateResult[]> {
  await catchUp(ctx);
  const done = await lookUpInventory(ctx, { maxAgeMs: HOUR, force });
  if (done === null) return [];
  const { answered, left, failures } = done;
  const rest = left > 0 ? `; ${left} more at the next run` : '';
  const ending: Pick<UpdateResult, 'outcome' | 'detail'> =
    answered > 0
      ? { outcome: 'updated', detail: `${answered} plugins and themes${rest}` }
      : { outcome: 'skipped', detail: 'no plugin or theme was due' };
  const failed = Array.from(failures, ([host, why]) => ({
    outcome: 'failed' as const,
    detail: `${host}: ${why}`,
  }));
  return [...(answered > 0 || failed.length === 0 ? [ending] : []), ...failed].map((each) => ({
    source: 'lookups',
    ...each,
  }));
}

function describe(sources: SourceStatus[]): string {
  const rows = sources.map((status) => [
    status.source,
    status.subject,
    status.using,
    status.asOf,
    remarkOn(status),
  ]);
  const credits = sources.flatMap(({ attribution }) => attribution ?? []);
  return `${table([['SOURCE', 'FOR', 'IN USE', 'AS OF', ''], ...rows])}\n\n${credits.join('\n')}`;
}

function remarkOn({ source, damaged, stale, using, remark }: SourceStatus): string {
  if (damaged) return 'the stored copy cannot be read';
  if (stale) return 'stale';
  if (remark !== undefined) return remark;
  if (using !== 'none') return '';
  return source === 'wordfence' ? 'optional; it needs a key' : 'not checked without this list';
}
