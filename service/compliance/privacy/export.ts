import { setImmediate as giveWay } from 'node:timers/promises';
import type { Knex } from 'knex';
import { randomHex } from '../../../plugin/contract/hashing';
import {
  type ExportedTable,
  MAX_EXPORT_ROWS,
  type SubjectExport,
} from '../../../plugin/contract/privacy';
import type { Context } from '../../platform/context';
import { demandCurrent } from '../../platform/journal/guard';
import { underSignature } from '../../authorization/requests/row';
import type { RequestEvent } from '../../authorization/requests/events';
import { unfoldEvents, unfoldRows } from '../../authorization/requests/patterns';
import { events, type RequestRow, requests } from '../../platform/tables/requests';
import { personalTables } from '../../platform/tables/catalogue';
import type { Column } from '../../platform/tables/columns';
import { DamagedValue } from '../../platform/tables/damaged';
import { type PersonalTable, redactedIn } from '../../platform/tables/declaration';
import { nameOf } from './manifest';
import { exportFromProviders } from './providers';
import { hangsOnRequests, rowsOf } from '../removal/reach';
import { subjectOf } from './subject';

type Row = Record<string, unknown>;

export async function exportSubject(ctx: Context, typed: string): Promise<SubjectExport> {
  const subject = subjectOf(typed);
  const tables = await subjectTables(ctx, subject);
  const request_id = `export_${randomHex(32)}`;
  const providers = await exportFromProviders(ctx, { subject, request_id });
  return { subject, tables, providers, complete: providers.every(({ status }) => status === 'ok') };
}

/** What this installation itself holds. Operators and signed callers are given the same. */
export async function subjectTables(ctx: Context, mailbox: string): Promise<ExportedTable[]> {
  // A restored database may hold what has been erased since.
  await demandCurrent(ctx);
  const tables = [];
  for (const table of personalTables()) {
    tables.push(await readTable(ctx.db, table, rowsOf({ ctx, db: ctx.db }, table, { mailbox })));
    await giveWay();
  }
  return tables;
}

/**
 * One request with its earlier tries, as its customer may have it: no finding that was not sent,
 * no hold and no notes of staff. `reportOf` is the try whose report their link may open, if any,
 * and `care` are the care reports that it may.
 */
export async function exportRequest(
  ctx: Context,
  row: RequestRow,
  { reportOf, care = [] }: { reportOf?: number | undefined; care?: number[] } = {},
): Promise<{ subject: string; tables: ExportedTable[] }> {
  const tries = (await underSignature(ctx.db, row)).map(({ id }) => id);
  const tables = [];
  for (const table of personalTables().filter(hangsOnRequests)) {
    const { customer } = table;
    if (customer === undefined) continue;
    const single = tries.filter((id) => id === reportOf);
    const ids = customer.withReport ? { single, care }[customer.withReport] : tries;
    if (ids.length === 0) continue;
    // A care report is kept with the request of only one of its sites.
    const rows =
      customer.withReport === 'care'
        ? ctx.db(table.table).whereIn('id', ids)
        : rowsOf({ ctx, db: ctx.db }, table, { requestIds: ids });
    void customer.where?.(rows);
    tables.push(await readTable(ctx.db, table, rows, customer.without));
  }
  return { subject: row.mailbox, tables };
}

async function readTable(
  db: Knex,
  table: PersonalTable,
  query: Knex.QueryBuilder,
  without: readonly string[] = [],
): Promise<ExportedTable> {
  const secret = redactedIn(table);
  const declared = Object.keys(table.columns).filter((name) => !secret.includes(name));
  const redacted = Object.fromEntries(secret.map((name) => [name, '[redacted]']));
  const shown = declared.filter((column) => !without.includes(column));
  const { columns } = table;
  let stored = (await query
    .select(table.table === requests.table || table.table === events.table ? declared : shown)
    .orderBy(declared.slice(0, 1))
    .limit(MAX_EXPORT_ROWS + 1)) as Row[];
  if (table.table === requests.table) stored = await unfoldRows(db, stored as RequestRow[]);
  for (const row of stored) {
    for (const column of Object.keys(row))
      if (columns[column]?.traits.kind === 'json') row[column] = parsed(row[column]);
  }
  if (table.table === events.table) stored = await spelledOut(db, stored as (Row & RequestEvent)[]);
  const rows = stored.map((row) => ({
    ...Object.fromEntries(shown.map((name) => [name, readable(columns[name], row[name])])),
    ...redacted,
  }));
  return {
    ...nameOf(table),
    kind: table.kind,
    description: table.holds,
    rows: rows.slice(0, MAX_EXPORT_ROWS),
    truncated: rows.length > MAX_EXPORT_ROWS,
  };
}

/** Every step of each folded run. Rather than be cut short, it leaves their admissions folded, or else all. */
async function spelledOut(db: Knex, stored: (Row & RequestEvent)[]): Promise<Row[]> {
  const unfolded = await unfoldEvents(db, stored).catch((error: unknown) => {
    if (error instanceof DamagedValue) return stored.map((row) => [row]);
    throw error;
  });
  const brief = stored.flatMap((row, index) => [
    ...(unfolded[index] ?? []).slice(0, -1).filter(({ kind }) => kind !== 'http_admitted'),
    row,
  ]);
  return [unfolded.flat(), brief].find(({ length }) => length <= MAX_EXPORT_ROWS) ?? stored;
}

/** As it was stored, and even if it is damaged: the subject is owed what we hold. */
function parsed(value: unknown): unknown {
  try {
    return JSON.parse(String(value));
  } catch {
    return value;
  }
}

function readable(column: Column | undefined, value: unknown): unknown {
  if (column?.traits.kind !== 'instant' || typeof value !== 'number') return value;
  return value === 0 ? null : new Date(value).toJSON();
}
