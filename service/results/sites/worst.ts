import type { Knex } from 'knex';
import { type Finding, isOwnPage } from '../../../core/assessment';
import { isFault, SITE_CHANGED } from '../../../core/changes';
import { sortFindings, titleOf } from '../../../core/checks/explain';
import type { QueueItem } from '../../../plugin/contract/requests';
import { isSiteResult } from '../../../plugin/contract/result-kind';
import { groupBy, inChunks } from '../../../runtime/lists';
import { findingsOfEach, type StoredFindings } from '../../authorization/queue/results';
import { isScanned } from '../../authorization/requests/states';
import type { Context } from '../../platform/context';
import { type RequestRow, requests } from '../../platform/tables/requests';
import { manualFindings } from '../../platform/tables/review';
import { siteRuns } from '../../platform/tables/sites';
import { currentData } from '../advisories/current';
import { checkedOf } from '../report/checked';
import { judgeFor } from '../review/judge';
import { unlessDamaged } from '../../platform/tables/damaged';

const REQUESTS_AT_A_TIME = 200;
const MAX_REMEMBERED = 10_000;

export const WORST_COLUMNS = ['worst_severity', 'worst_finding'] as const;

type Worst = Pick<QueueItem, 'worst_finding' | 'assessed'>;
type Rated = Pick<Finding, 'id' | 'severity' | 'subject'> & { title?: string };

/** What a scan shows by today's advisories, before anyone has judged it. */
interface Seen {
  faults: Finding[];
  assessed: boolean;
}

const NO_SCAN: Worst = { worst_finding: null, assessed: null };

/** Gives each request the finding that would lead its report today. Call `catchUpBriefly` first. */
export async function withWorstFindings<Item extends { id: number }>(
  ctx: Context,
  items: Item[],
): Promise<(Item & Worst)[]> {
  const all: (Item & Worst)[] = [];
  const seen = new Map<string, Seen>();
  for (const some of inChunks(items, REQUESTS_AT_A_TIME)) {
    const worst = await worstOf(
      ctx,
      some.map(({ id }) => id),
      seen,
    );
    all.push(...some.map((item) => ({ ...item, ...(worst.get(item.id) ?? NO_SCAN) })));
  }
  return all;
}

/** For a table or a spreadsheet, where an empty cell would pass for "none". */
export function worstCells({
  worst_finding,
  assessed,
}: Worst): Record<(typeof WORST_COLUMNS)[number], string | null> {
  const none = assessed === null ? null : assessed ? 'none found' : 'unknown';
  return {
    worst_severity: worst_finding?.severity ?? none,
    worst_finding: worst_finding?.id ?? null,
  };
}

/** `seen` remembers by likeness, since most regular runs repeat an earlier one. */
async function worstOf(
  ctx: Context,
  wanted: number[],
  seen: Map<string, Seen>,
): Promise<Map<number, Worst>> {
  const { db } = ctx;
  const { say } = ctx.languages.operator;
  const rows = await scannedAmong(db, wanted);
  if (rows.length === 0) return new Map();
  const ids = rows.map(({ id }) => id);
  const advisories = { data: await currentData(ctx), now: await ctx.clock.shared(db) };
  const scans = await findingsOfEach(db, ids);
  const judge = await judgeFor(ctx, rows);
  const written = await manualFindings(db)
    .whereIn('request_id', ids)
    .select('request_id', 'title', 'severity');
  const manual = groupBy(written, ({ request_id }) => request_id);
  const changed = await siteRuns(db)
    .whereIn('request_id', ids)
    .where({ trouble: SITE_CHANGED, result: 'assessed' })
    .pluck('request_id');

  function see(stored: StoredFindings | undefined): Seen {
    const known = stored && seen.get(stored.likeness);
    if (known) return known;
    const scan = unlessDamaged(ctx.log, () => stored?.());
    // A basic report applies no advisories.
    const checked = scan && checkedOf(say, scan, isSiteResult(scan.result) ? advisories : null);
    const shown = {
      faults: checked?.findings.filter(isFault) ?? [],
      assessed: checked ? !checked.basic && isOwnPage(checked) : false,
    };
    if (seen.size >= MAX_REMEMBERED) seen.clear();
    if (stored) seen.set(stored.likeness, shown);
    return shown;
  }

  return new Map(
    rows.map(({ id }): [number, Worst] => {
      const { faults, assessed } = see(scans.get(id));
      const kept = faults.flatMap((finding): Rated[] => {
        const { state, severity } = judge.of(id, finding);
        return state === 'open' ? [{ ...finding, severity }] : [];
      });
      const [worst] = sortFindings<Rated>([
        ...(changed.includes(id) ? [{ id: SITE_CHANGED, severity: 'high' } as const] : []),
        ...kept,
        ...(manual.get(id) ?? []).map((each) => ({ ...each, id: 'manual' })),
      ]);
      const worst_finding = worst
        ? { id: worst.id, severity: worst.severity, title: worst.title ?? titleOf(worst, say) }
        : null;
      return [id, { worst_finding, assessed }];
    }),
  );
}

async function scannedAmong(
  db: Knex,
  ids: number[],
): Promise<Pick<RequestRow, 'id' | 'site' | 'mailbox'>[]> {
  const rows = await requests(db)
    .whereIn('id', ids)
    .where({ findings_cleared_at: null })
    .select('id', 'site', 'mailbox', 'state');
  return rows.filter(({ state }) => isScanned(state));
}
