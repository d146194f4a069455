import { stripVTControlCharacters } from 'node:util';
import { INVITATION } from '../../../plugin/contract/invitations';
import { paced } from '../../../runtime/paced';
import { FORMULA_ERROR, holdsSite, readTable, type Table, tableOf } from '../../../runtime/rows';
import { decodeText } from '../../../runtime/text-file';
import { readWorkbook } from '../../../runtime/workbook/read';
import { type Sheet, WORKBOOK_LIMITS, type WorkbookFault } from '../../../runtime/workbook/sheets';
import { foreignText } from '../../platform/language/blocks';
import { listsClients, refuse } from './columns';

/** Beside the clients there may be titles and repeated headings. */
export const MOST_ROWS = INVITATION.maxRows + 1000;
const READING = { isComment, remarks: false, maxRows: MOST_ROWS };
const SHEETS_NAMED = 20;

const COPY = 'Copy the rows and columns with your clients into a new workbook.';
const FAULTS: Record<WorkbookFault, string> = {
  password: 'The workbook is protected by a password. Save a copy without one.',
  xls: 'This is an old Office file, such as .xls. Save it as an Excel workbook (.xlsx) or as “CSV UTF-8”.',
  other_format:
    'This is no .xlsx workbook: it may be .ods, .numbers, .xlsb or a zip archive. Save it as an Excel workbook (.xlsx) or as “CSV UTF-8”.',
  damaged:
    'The workbook is damaged or incomplete. Open it in your spreadsheet program and save it again.',
  too_large: `The workbook unpacks to more than ${WORKBOOK_LIMITS.unpackedBytes / 2 ** 20} MiB, or takes too long to read. ${COPY}`,
};

export interface ListFile extends Table {
  notes: string[];
  /** Of a workbook: the sheet that was read, and all that list clients. */
  sheets?: { read: string; choices: string[] };
}

/** Stops reading as soon as there is too much. */
export async function receiveClientList(source: AsyncIterable<Buffer>): Promise<Buffer> {
  const chunks = [];
  let size = 0;
  for await (const chunk of source) {
    size += chunk.length;
    if (size > INVITATION.maxFileBytes)
      throw refuse(
        `The file is over ${INVITATION.maxFileBytes / 2 ** 20} MiB. Import it in parts.`,
      );
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** The rows of a text file, or of one sheet of a workbook. */
export async function openListFile(
  bytes: Uint8Array,
  sheet: string | undefined,
): Promise<ListFile> {
  const workbook = await readWorkbook(bytes);
  if (workbook && 'fault' in workbook) throw refuse(FAULTS[workbook.fault]);
  if (workbook) return openSheet(workbook.sheets, sheet);
  const text = stripVTControlCharacters(decodeText(bytes));
  if (text.includes('\0'))
    throw refuse('The file is not text. Save it as an Excel workbook (.xlsx) or as “CSV UTF-8”.');
  if (sheet !== undefined) throw refuse('Only a workbook has sheets, and this file is text.');
  return { ...(await readTable(text, READING)), notes: [] };
}

/** One sheet at a time: the next may be the former clients, and mail cannot be taken back. */
async function openSheet(all: Sheet[], wanted: string | undefined): Promise<ListFile> {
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
        ? 'The workbook is empty, or its only filled sheets are hidden.'
        : `The workbook has no sheet “${foreignText(wanted)}”. It has ${namesOf(all)}.`,
    );
  if (sheet.isOversized) throw refuse(`The sheet ${namesOf([sheet])} is too large. ${COPY}`);

  const alsoListing = listing.filter((each) => each !== sheet);
  const others = all.filter(
    (each) =>
      each !== sheet && !listing.includes(each) && (each.isOversized || each.rows.length > 0),
  );
  return {
    ...(await tableOf(paced(sheet.rows), READING)),
    notes: [
      all.length > 1 && `Read the sheet ${namesOf([sheet])}.`,
      alsoListing.length > 0 &&
        `Also listing clients, and not read: ${namesOf(alsoListing)}. Import one sheet at a time.`,
      others.length > 0 && `Other sheets, not read: ${namesOf(others)}.`,
    ].filter((note) => note !== false),
    sheets: { read: sheet.name, choices: listing.map(({ name }) => name) },
  };
}

function namesOf(sheets: Sheet[]): string {
  const names = sheets.slice(0, SHEETS_NAMED).map(({ name }) => `“${foreignText(name)}”`);
  return names.join(', ') + (sheets.length > SHEETS_NAMED ? ' and more' : '');
}

/** A name may begin with # too, as in “#1 Plumbing”. Whatever is passed over, the preview names. */
function isComment([first = '', ...others]: string[]): boolean {
  if (!first.startsWith('#') || FORMULA_ERROR.test(first)) return false;
  return !others.some(Boolean) || /^#+\s+\D/.test(first) || holdsSite(first.slice(1));
}
