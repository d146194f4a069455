import { recordsOf } from '../../../core/advisories/attribution';
import { canonicalHash } from '../../../plugin/contract/hashing';
import type { SiteFilter } from '../../../plugin/contract/sites';
import { output, type OutputOptions, table } from '../../../runtime/terminal';
import type { Context } from '../../platform/context';
import { ActionRefusal } from '../../platform/refusal';
import { knownCheck } from '../../results/policy/manage';
import {
  demandDismissable,
  dismissMany,
  listBatches,
  undoMany,
} from '../../results/sites/dismiss-many';
import { countFindings, type Listed, listFindings } from '../../results/sites/findings';
import { type ActorOptions, operatorName, withContext } from './context';
import { recordSections } from './feed-records';
import { filterIn, type FilterOptions, withCurrentSites } from './sites';

type Options = OutputOptions & FilterOptions;

export function list(finding: string | undefined, options: Options): Promise<void> {
  return withCurrentSites(async (ctx) => {
    if (finding !== undefined) {
      const found = await listed(ctx, finding, filterIn(options));
      output(options, found, () => describe(found));
      return;
    }
    const counts = await countFindings(ctx);
    output(options, counts, () =>
      counts.length === 0
        ? 'No finding is open.'
        : table([
            ['SITES', 'WORST', 'FINDING', 'TITLE'],
            ...counts.map(({ sites, severity, id, title }) => [sites, severity, id, title]),
          ]),
    );
  });
}

export function dismiss(
  finding: string,
  options: Options & ActorOptions & { reason: string; listed: string },
): Promise<void> {
  return withCurrentSites(async (ctx) => {
    demandDismissable(knownCheck(finding, 'finding'));
    const { items, ...found } = await listed(ctx, finding, filterIn(options));
    if (found.listed !== options.listed.trim().toLowerCase()) {
      throw new ActionRefusal(
        'stale',
        'The list is not the one that you saw, so nothing was dismissed. Run "ct-scan findings list" again, with the same finding and filters.',
      );
    }
    const input = { finding, items, reason: options.reason };
    const done = await dismissMany(ctx, input, operatorName(options));
    output(options, done, () =>
      [
        `Findings dismissed: ${done.dismissed}.`,
        ...(done.skipped.length > 0
          ? [`Changed meanwhile, and left: ${done.skipped.join(', ')}`]
          : []),
        ...(done.batch ? [`To undo that: ct-scan findings undo ${done.batch}`] : []),
      ].join('\n'),
    );
  });
}

export function dismissed(options: OutputOptions): Promise<void> {
  return withContext(async (ctx) => {
    const batches = await listBatches(ctx);
    output(options, batches, () =>
      batches.length === 0
        ? 'Nothing has been dismissed on many sites at once.'
        : table([
            ['BATCH', 'FINDING', 'SITES', 'WHEN', 'BY', 'REASON'],
            ...batches.map((row) => [
              row.batch,
              row.finding,
              row.sites,
              row.at,
              row.by,
              row.reason,
            ]),
          ]),
    );
  });
}

export function undo(batch: string, options: OutputOptions): Promise<void> {
  return withContext(async (ctx) => {
    const sites = await undoMany(ctx, batch);
    output(options, { sites }, () => `Sites where it is no longer dismissed: ${sites}.`);
  });
}

/** `listed` stands for all that is shown. */
async function listed(
  ctx: Context,
  finding: string,
  filter: SiteFilter,
): Promise<Listed & { listed: string }> {
  const found = await listFindings(ctx, { ...filter, finding });
  const shown = found.items.map((item) => `${item.site} ${item.shown}`).sort();
  return { ...found, listed: canonicalHash(shown).slice(0, 12) };
}

function describe(found: Listed & { listed: string }): string {
  const { items, dismissable, attribution } = found;
  if (items.length === 0) return 'It is open on none of these sites.';
  return [
    table([
      ['SITE', 'SEVERITY', 'SEEN', 'EVIDENCE'],
      ...items.map((item) => [item.site, item.severity, item.seen_at.slice(0, 10), item.evidence]),
    ]),
    ...recordSections(recordsOf(items), attribution),
    ...(dismissable
      ? [
          `To dismiss all of these, repeat the command with "dismiss" for "list", and add: --listed ${found.listed} --reason "…"`,
        ]
      : []),
  ].join('\n\n');
}
