import { isPhp } from '../../../core/advisories/exposure';
import { isOwnPage, type Software } from '../../../core/assessment';
import { isOwnFault } from '../../../plugin/contract/obstacles';
import { isSiteResult } from '../../../plugin/contract/result-kind';
import type { Context } from '../../platform/context';
import { inChunks } from '../../../runtime/lists';
import { type RequestRow, requests } from '../../platform/tables/requests';
import { findingsOfEach } from '../../authorization/queue/results';
import { checkedOf, type CheckedScan, type Scan } from '../report/checked';
import { isLeftOut, isScanned } from '../../authorization/requests/states';
import { foreignText } from '../../platform/language/blocks';
import type { Matcher } from './matcher';
import type { Item, SiteRunRow } from '../../platform/tables/sites';
import { unlessDamaged } from '../../platform/tables/damaged';

const RESULTS_AT_A_TIME = 200;
/** The reason of a run that was left out, where its look showed a trouble. */
export const NOT_SCANNED = 'not_scanned';
/** When a check was made, in SQL. One that was left out never started. */
export const CHECKED_AT = 'coalesce(started_at, finished_at, created_at)';
const NO_RESULT: Scan = { result: null, obstacle: null };

export type RunRef = Pick<RequestRow, 'id' | 'site' | 'mailbox' | 'error_code'> & { at: number };

/** One check, whatever its profile, under today's advisories. */
export interface Run extends Pick<SiteRunRow, 'at' | 'result' | 'reason'> {
  id: number;
  /** It ended with its look for the proof. */
  isLeftOut: boolean;
  checked: CheckedScan | null;
  /** Null unless the site's own page was read. */
  software: Item[] | null;
  /** Whether software that it did not see is no longer there. */
  sawAll: boolean;
  certificateExpiresAt: number | null;
}

/** The checks that count: proven or scheduled, over, and with their findings still ours to use. */
export async function findRuns(
  { db }: Context,
  column: 'id' | 'site',
  values: (number | string)[],
): Promise<RunRef[]> {
  if (values.length === 0) return [];
  const found = await requests(db)
    .whereIn(column, values)
    .where((any) => void any.whereNotNull('control_verified_at').orWhere('run_number', '>', 1))
    .where({ erased_at: null, findings_cleared_at: null })
    .select<(RunRef & Pick<RequestRow, 'state'>)[]>(
      ...['id', 'site', 'mailbox', 'error_code', 'state'],
      db.raw(`${CHECKED_AT} as at`),
    );
  return found
    .filter((run) => (isScanned(run.state) && !isOwnFault(run.error_code)) || isLeftOut(run))
    .sort(oldestFirst);
}

export function oldestFirst(a: Pick<Run, 'at' | 'id'>, b: Pick<Run, 'at' | 'id'>): number {
  return a.at - b.at || a.id - b.id;
}

export async function readRuns(
  ctx: Context,
  matcher: Matcher,
  refs: Pick<RunRef, 'id' | 'at' | 'error_code'>[],
): Promise<Map<number, Run>> {
  const runs = new Map<number, Run>();
  for (const some of inChunks(refs, RESULTS_AT_A_TIME)) {
    const stored = await findingsOfEach(
      ctx.db,
      some.map(({ id }) => id),
    );
    for (const ref of some) {
      // It counts as a check that could not tell, so that the site's later checks still count.
      const scan = unlessDamaged(ctx.log, () => stored.get(ref.id)?.());
      runs.set(ref.id, runOf(ctx, matcher, ref, scan ?? NO_RESULT));
    }
  }
  return runs;
}

function runOf(
  { languages }: Context,
  matcher: Matcher,
  { id, at, error_code }: Pick<RunRef, 'id' | 'at' | 'error_code'>,
  scan: Scan,
): Run {
  const checked = checkedOf(languages.operator.say, scan, matcher);
  const full = isSiteResult(scan.result) ? scan.result : null;
  const expiry = full?.certificate_expires_at;
  const run = {
    id,
    at,
    checked,
    isLeftOut: isLeftOut({ error_code }),
    certificateExpiresAt: expiry ? Date.parse(expiry) : null,
  };
  if (checked === null || !isOwnPage(checked)) {
    const cause = run.isLeftOut && checked?.findings.length ? NOT_SCANNED : error_code;
    const reason = scan.obstacle?.reason ?? cause ?? 'page_not_assessed';
    return { ...run, result: 'unassessed', reason, software: null, sawAll: false };
  }
  return {
    ...run,
    result: checked.basic ? 'basic' : 'assessed',
    reason: null,
    software: inventoryOf(checked),
    sawAll: full?.page_cut === false && !checked.unverified,
  };
}

/** PHP is always listed, and WordPress where there is one, so that a hidden version shows as unknown. */
function inventoryOf({ software, php, platform }: CheckedScan): Item[] {
  const all: Software[] = [
    { kind: 'server', name: 'php', version: php.version },
    ...software.filter((item) => !isPhp(item)),
    ...(platform.wordpress ? [{ kind: 'core', name: 'wordpress', version: null } as const] : []),
  ];
  const items = new Map<string, Item>();
  for (const { kind, name, version, about } of all) {
    const item = {
      kind,
      name: storable(name),
      version: storable(version ?? ''),
      about: about ? JSON.stringify(about) : '',
    };
    if (!items.has(itemKey(item))) items.set(itemKey(item), item);
  }
  return [...items.values()];
}

export function itemKey({ kind, name }: Pick<Item, 'kind' | 'name'>): string {
  return `${kind}:${name}`;
}

/** Texts that differ only in what a database drops or replaces would collide in a key. */
export function storable(text: string): string {
  return foreignText(Buffer.from(text).toString());
}
