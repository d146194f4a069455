import { titleOf } from '../../../core/checks/explain';
import type { AdminAnswer, AdminInput } from '../../../plugin/contract/admin-routes';
import { randomHex } from '../../../plugin/contract/hashing';
import type { Batch } from '../../../plugin/contract/policy';
import { REVIEW_LIMITS } from '../../../plugin/contract/review';
import { inChunks } from '../../../runtime/lists';
import { isoTime } from '../../../runtime/time';
import type { Context } from '../../platform/context';
import { type Transaction, transact } from '../../platform/context/transaction';
import { journalNow } from '../../platform/journal/record';
import { ActionRefusal } from '../../platform/refusal';
import { unlessDamaged } from '../../platform/tables/damaged';
import { requests } from '../../platform/tables/requests';
import { type Dismissal, dismissals } from '../../platform/tables/review';
import { type SiteFindingRow, siteFindings, staleSites } from '../../platform/tables/sites';
import { knownCheck } from '../policy/manage';
import { judgeFor } from '../review/judge';
import { rowsFor } from '../review/record-dismissals';
import { tidy } from '../review/reviews';
import { isDismissable, shownAs } from './findings';
import { phrased } from '../../platform/language/phrased';

// Each is an ordinary dismissal in the last check that saw the finding, so it lasts, ends, ages out
// and is erased like any other. Their shared `batch` lets them be undone together.

const AT_A_TIME = 200;
const BATCHES_SHOWN = 50;

type Shown = AdminInput<'dismissFindings'>['items'][number];
type Decided = Pick<Dismissal, 'batch' | 'reason' | 'decided_by'>;

export async function dismissMany(
  ctx: Context,
  { finding: typed, items, reason: given }: AdminInput<'dismissFindings'>,
  by: string,
): Promise<AdminAnswer<'dismissFindings'>> {
  const id = knownCheck(typed, 'finding');
  demandDismissable(id);
  const reason = tidy(given);
  if (reason === '' || reason.length > REVIEW_LIMITS.reason) {
    const message = phrased('refusal.give_reason', {
      reason: REVIEW_LIMITS.reason,
      length: reason.length,
    });
    throw new ActionRefusal('input_invalid', message, 'reason');
  }
  const batch = randomHex(12);
  const done = new Set<string>();
  for (const some of inChunks(items, AT_A_TIME)) {
    const decided = { batch, reason, decided_by: by };
    for (const key of await transact(ctx, (tx) => dismissSome(tx, id, some, decided)))
      done.add(key);
  }
  const skipped = items.filter((item) => !done.has(keyOf(item))).map(({ site }) => site);
  return {
    batch: done.size > 0 ? batch : null,
    dismissed: done.size,
    skipped: [...new Set(skipped)],
  };
}

export function demandDismissable(id: string): void {
  if (isDismissable(id)) return;
  throw new ActionRefusal('check_locked', phrased('refusal.says_site_down', { id }), 'finding');
}

function keyOf({ site, shown }: Shown): string {
  return `${site} ${shown}`;
}

/** Gives the keys of those that were still open, and as shown. */
async function dismissSome(
  tx: Transaction,
  finding: string,
  items: Shown[],
  decided: Decided,
): Promise<string[]> {
  const { ctx, db } = tx;
  const wanted = new Set(items.map(keyOf));
  const rows = await siteFindings(db)
    .join('sites', 'sites.id', 'site_id')
    .whereIn('site', [...new Set(items.map(({ site }) => site))])
    .where({ finding })
    .whereNotIn('state', ['fixed', 'withdrawn'])
    .select<(SiteFindingRow & { site: string })[]>('site_findings.*', 'site');
  // The locks put an erasure, a review or a second click wholly before this, or after it.
  const checks = await requests(db)
    .whereIn('id', [...new Set(rows.map(({ request_id }) => request_id))])
    .where({ erased_at: null, findings_cleared_at: null })
    .orderBy('id')
    .forUpdate()
    .select('id', 'mailbox', 'site');
  const kept = new Set(checks.map(({ id }) => id));
  const judge = await judgeFor({ db, log: ctx.log }, checks);
  const due = rows.flatMap((row) => {
    const { site, request_id } = row;
    const found = unlessDamaged(ctx.log, () => siteFindings.read(row, 'found'));
    if (found === undefined || !kept.has(request_id)) return [];
    const key = keyOf({ site, shown: shownAs(row, found) });
    const isDue = wanted.has(key) && judge.of(request_id, found).state === 'open';
    return isDue ? { key, site, request_id, found } : [];
  });
  if (due.length === 0) return [];

  const decided_at = await ctx.clock.shared(db);
  const made = due.flatMap(({ request_id, found }) =>
    rowsFor(found, { action: 'dismiss' }).map((row) => ({
      ...row,
      ...decided,
      request_id,
      made_in: request_id,
      decided_at,
    })),
  );
  for (const some of inChunks(made, AT_A_TIME)) await dismissals(db).insert(some);
  await staleSites(db).insert(due.map(({ site }) => ({ site })));
  await journalNow(tx, 'made', null, { what: 'dismissals' });
  return due.map(({ key }) => key);
}

/** Gives on how many sites it was undone. */
export async function undoMany(ctx: Context, typed: string): Promise<number> {
  const batch = typed.trim().toLowerCase();
  return transact(ctx, async (tx) => {
    const { db } = tx;
    const ofBatch = await dismissals(db)
      .join('requests', 'requests.id', 'request_id')
      .where({ batch })
      .whereNull('erased_at')
      .select<{ id: number; site: string }[]>('dismissals.id', 'site');
    let removed = 0;
    for (const some of inChunks(ofBatch, AT_A_TIME * 2)) {
      const ids = some.map(({ id }) => id);
      removed += await dismissals(db).whereIn('id', ids).delete();
      await staleSites(db).insert(some.map(({ site }) => ({ site })));
    }
    if (removed === 0) {
      const message = phrased('refusal.nothing_dismissed_under', { typed });
      throw new ActionRefusal('finding_not_found', message, 'batch');
    }
    await journalNow(tx, 'made', null, { what: 'dismissals' });
    return new Set(ofBatch.map(({ site }) => site)).size;
  });
}

export async function listBatches({ db, languages }: Context): Promise<Batch[]> {
  const groups = await dismissals(db)
    .whereNotNull('batch')
    .groupBy('batch')
    .select<{ first: number; n: number }[]>(
      db.raw('min(id) as first'),
      db.raw('count(distinct made_in) as n'),
    )
    .orderBy('first', 'desc')
    .limit(BATCHES_SHOWN);
  const counts = new Map(groups.map(({ first, n }) => [first, n]));
  const rows = await dismissals(db)
    .whereIn('id', [...counts.keys()])
    .orderBy('id', 'desc');
  return rows.map(({ id, batch, finding_key, reason, decided_by, decided_at }) => {
    const finding = finding_key.split(':', 1).join();
    return {
      batch: batch ?? '',
      finding,
      title: titleOf({ id: finding }, languages.operator.say),
      sites: counts.get(id) ?? 0,
      reason,
      by: decided_by,
      at: isoTime(decided_at),
    };
  });
}
