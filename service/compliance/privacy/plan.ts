import { setImmediate as giveWay } from 'node:timers/promises';
import type { ErasurePlan, KeptRequest, PlannedTable } from '../../../plugin/contract/privacy';
import type { Context } from '../../platform/context';
import { type RequestRow, requests } from '../../platform/tables/requests';
import { canMove } from '../../authorization/requests/states';
import { casesOf, type RowCase, shownRetention } from '../retention/cases';
import { decide } from '../retention/decide';
import { policyOf } from '../../authorization/requests/periods';
import { personalTables } from '../../platform/tables/catalogue';
import type { PersonalTable } from '../../platform/tables/declaration';
import { type Fate, fateOf, FATES, isErasedDespiteHold } from '../removal/erase-request';
import { nameOf, outcomeOf } from './manifest';
import { inChunks } from '../../../runtime/lists';
import { hangsOnRequests, personalOf, rowsOf } from '../removal/reach';
import { countOf } from '../../platform/db/count';

const IDS_AT_ONCE = 500;

const HELD = 'A hold keeps it, as for a dispute. The erasure is finished when the hold has ended.';

type Fated = RowCase & { fate: Fate };

/** What erasing this address would do now. */
export async function planErasure(ctx: Context, mailbox: string): Promise<ErasurePlan> {
  const { db } = ctx;
  const now = await ctx.clock.shared(db);
  const ids = (await rowsOf({ ctx, db }, personalOf(requests), { mailbox }).pluck(
    'id',
  )) as number[];
  const all: Fated[] = [];
  for (const some of inChunks(ids, IDS_AT_ONCE)) {
    for (const each of await casesOf(db, await requests(db).whereIn('id', some)))
      all.push({ ...each, fate: fateOf(each.row, each.protectedUntil ?? undefined, now) });
    await giveWay();
  }
  all.sort((a, b) => a.row.id - b.row.id);

  const tables: PlannedTable[] = [];
  for (const table of personalTables()) tables.push(...(await planTable(ctx, table, mailbox, all)));
  return {
    subject: mailbox,
    tables,
    requests: {
      total: all.length,
      stopped: all.filter(({ row }) => canMove(row.state, 'cancelled')).length,
      deleted: all.filter(({ fate }) => fate === 'unconfirmed').length,
    },
    kept: keptOf(ctx, all, now),
  };
}

/** One line as the table declares it, and one more for rows that fare otherwise, if there are any. */
async function planTable(
  ctx: Context,
  table: PersonalTable,
  mailbox: string,
  all: Fated[],
): Promise<PlannedTable[]> {
  const reader = { ctx, db: ctx.db };
  const declared = { ...nameOf(table), ...outcomeOf(table.erasure) };
  if (!hangsOnRequests(table))
    return [{ ...declared, rows: await countOf(rowsOf(reader, table, { mailbox })) }];

  const rows = { evidence: 0, unconfirmed: 0, held: 0 };
  const asDeclared = {
    evidence: true,
    unconfirmed: declared.action === 'erase',
    held: isErasedDespiteHold(table),
  };
  for (const fate of FATES) {
    const ids = all.filter((each) => each.fate === fate).map(({ row }) => row.id);
    for (const requestIds of inChunks(ids, IDS_AT_ONCE)) {
      rows[asDeclared[fate] ? 'evidence' : fate] += await countOf(
        rowsOf(reader, table, { requestIds }),
      );
      await giveWay();
    }
  }
  const otherwise: PlannedTable[] = [
    { ...nameOf(table), of: 'unconfirmed', action: 'erase', rows: rows.unconfirmed },
    { ...nameOf(table), of: 'held', action: 'retain', reason: HELD, rows: rows.held },
  ];
  return [{ ...declared, rows: rows.evidence }, ...otherwise.filter((line) => line.rows > 0)];
}

function keptOf(ctx: Context, all: Fated[], now: number): KeptRequest[] {
  const policy = policyOf(ctx.config);
  const kept = all
    .filter(({ fate }) => fate !== 'unconfirmed')
    .map((each) => ({ ...each, row: onceStopped(each.row, now) }));
  // The tries of one signature go together. An earlier try has the lower id.
  const tries = new Map<number | null, Fated[]>();
  for (const each of kept) {
    const chain = tries.get(each.row.retry_of) ?? [];
    chain.push(each);
    tries.set(each.row.id, chain);
  }
  return kept.map((each) => {
    const { row, fate } = each;
    const others = tries.get(row.id)?.filter((other) => other !== each);
    // The erasure would end a series that goes on.
    const seriesClosedAt = row.series_id === null ? undefined : (each.seriesClosedAt ?? now);
    const shown = shownRetention(
      ctx.languages.operator.say,
      row,
      decide({ ...each, seriesClosedAt }, policy, now, others),
    );
    const goesWithHold = fateOf(row, undefined, now) === 'unconfirmed';
    return {
      id: row.id,
      target: row.target,
      as: fate === 'held' ? 'held' : 'evidence',
      reason: shown.explanation,
      held_until: shown.held_until,
      until: goesWithHold ? shown.held_until : shown.evidence_until,
    };
  });
}

function onceStopped(row: RequestRow, now: number): RequestRow {
  if (!canMove(row.state, 'cancelled')) return row;
  return { ...row, state: 'cancelled', finished_at: now, closed_at: null };
}
