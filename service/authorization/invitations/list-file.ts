import { stripVTControlCharacters } from 'node:util';
import { INVITATION } from '../../../plugin/contract/invitations';
import { paced } from '../../../runtime/paced';
import { readUpTo } from '../../../runtime/read-up-to';
import { readTable, type Table, tableOf } from '../../../runtime/rows';
import { FORMULA_ERROR, holdsSite } from '../../../runtime/site-cells';
import { decodeText } from '../../../runtime/text-file';
import { readWorkbook } from '../../../runtime/workbook/read';
import { type Sheet, WORKBOOK_LIMITS, type WorkbookFault } from '../../../runtime/workbook/sheets';
import { foreignText } from '../../platform/language/blocks';
import { listsClients, refuse } from './columns';
import { type Phrased, phrased } from '../../platform/language/phrased';
import type { Say } from '../../platform/language/wording';

/** Beside the clients there may be titles and repeated headings. */
export const MOST_ROWS = INVITATION.maxRows + 1000;
const READING = { isComment, remarks: false, maxRows: MOST_ROWS };
const SHEETS_NAMED = 20;

const COPY = phrased('list.copy_rows_columns');
const FAULTS: Record<WorkbookFault, Phrased> = {
  password: phrased('list.workbook_protected_by'),
  xls: phrased('list.old_office_file'),
  other_format: phrased('list.no_xlsx_workbook'),
  damaged: phrased('list.workbook_damaged_or'),
  too_large: phrased('list.workbook_unpacks_more', {
    most: WORKBOOK_LIMITS.unpackedBytes / 2 ** 20,
    copy: COPY,
  }),
};

export interface ListFile extends Table {
  notes: string[];
  /** Of a workbook: the sheet that was read, and all that list clients. */
  sheets?: { read: string; choices: string[] };
}

/** Stops reading as soon as there is too much. */
export async function receiveClientList(source: AsyncIterable<Buffer>): Promise<Buffer> {
  const file = await readUpTo(source, INVITATION.maxFileBytes);
  if (file !== null) return file;
  throw refuse(phrased('list.file_over_mib', { most: INVITATION.maxFileBytes / 2 ** 20 }));
}

/** The rows of a text file, or of one sheet of a workbook. */
export async function openListFile(
  say: Say,
  bytes: Uint8Array,
  sheet: string | undefined,
): Promise<ListFile> {
  const workbook = await readWorkbook(bytes);
  if (workbook && 'fault' in workbook) throw refuse(FAULTS[workbook.fault]);
  if (workbook) return openSheet(say, workbook.sheets, sheet);
  const text = stripVTControlCharacters(decodeText(bytes));
  if (text.includes('\0')) throw refuse(phrased('list.file_not_text'));
  if (sheet !== undefined) throw refuse(phrased('list.only_workbook_sheets'));
  return { ...(await readTable(text, READING)), notes: [] };
}

/** One sheet at a time: the next may be the former clients, and mail cannot be taken back. */
async function openSheet(say: Say, all: Sheet[], wanted: string | undefined): Promise<ListFile> {
  const visible = all.filter(({ isHidden }) => !isHidden);
  const listing: Sheet[] = [];
  for (const each of visible) if (await listsClients(each.rows)) listing.push(each);
  const plain = (name: string): string => name.trim().toLowerCase();
  const sheet =
    wanted === undefined
      ? (listing[0] ??
        visible.find(({ isOversized }) => isOversized) ??
        visible.find(({ rows }) => rows.length > 0))
      : all.find(({ name }) => plain(name) === plain(wanted));
  if (sheet === undefined)
    throw refuse(
      wanted === undefined
        ? phrased('list.workbook_empty_or')
        : phrased('list.workbook_no_sheet', { typed: foreignText(wanted), sheets: namesOf(all) }),
    );
  if (sheet.isOversized)
    throw refuse(phrased('list.sheet_too_large', { sheets: namesOf([sheet]), copy: COPY }));

  const alsoListing = listing.filter((each) => each !== sheet);
  const others = all.filter(
    (each) =>
      each !== sheet && !listing.includes(each) && (each.isOversized || each.rows.length > 0),
  );
  return {
    ...(await tableOf(paced(sheet.rows), READING)),
    notes: [
      all.length > 1 && say('list.read_sheet', { sheets: namesOf([sheet]) }),
      alsoListing.length > 0 && say('list.also_listing_clients', { sheets: namesOf(alsoListing) }),
      others.length > 0 && say('list.other_sheets_not', { sheets: namesOf(others) }),
    ].filter((note) => note !== false),
    sheets: { read: sheet.name, choices: listing.map(({ name }) => name) },
  };
}

function namesOf(sheets: Sheet[]): string {
  const names = sheets.slice(0, SHEETS_NAMED).map(({ name }) => `“${foreignText(name)}”`);
  return names.join(', ') + (sheets.length > SHEETS_NAMED ? ', …' : '');
}

/** A name may begin with # too, as in “#1 Plumbing”. Whatever is passed over, the preview names. */
function isComment([first = '', ...others]: string[]): boolean {
  if (!first.startsWith('#') || FORMULA_ERROR.test(first)) return false;
  return !others.some(Boolean) || /^#+\s+\D/.test(first) || holdsSite(first.slice(1));
}
