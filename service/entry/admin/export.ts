import { MAX_CSV_ROWS, type RequestFilter } from '../../../plugin/contract/admin-routes';
import { csvHead, csvRows } from '../../../runtime/csv';
import type { Context } from '../../platform/context';
import { ActionRefusal } from '../../platform/refusal';
import { SUMMARY_COLUMNS } from '../../authorization/requests/summary';
import { countMatches, pageOf } from '../../authorization/requests/list';
import { withWorstFindings, WORST_COLUMNS, worstCells } from '../../results/sites/worst';
import { phrased } from '../../platform/language/phrased';

const ROWS_AT_A_TIME = 2000;

export async function exportRequests(ctx: Context, filter: RequestFilter): Promise<string> {
  const { db } = ctx;
  if ((await countMatches(db, filter, MAX_CSV_ROWS + 1)) > MAX_CSV_ROWS) {
    throw new ActionRefusal('too_many_rows', phrased('refusal.export_holds_requests'));
  }
  const columns = [...SUMMARY_COLUMNS, ...WORST_COLUMNS];
  let csv = csvHead(columns);
  let page = await pageOf(db, filter, ROWS_AT_A_TIME);
  for (;;) {
    const items = await withWorstFindings(ctx, page.items);
    csv += csvRows(
      columns,
      items.map((item) => ({ ...item, ...worstCells(item) })),
    );
    if (page.next === undefined) return csv;
    page = await pageOf(db, filter, ROWS_AT_A_TIME, page.next);
  }
}
