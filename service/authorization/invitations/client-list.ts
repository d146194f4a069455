import { parseTarget } from '../../../core/target';
import { type ImportRow, type ImportTerms, INVITATION } from '../../../plugin/contract/invitations';
import { SERIES_LIMITS } from '../../../plugin/contract/series';
import { paced, pacedFind } from '../../../runtime/paced';
import { FORMULA_ERROR, type Row, sitesIn } from '../../../runtime/rows';
import { parseEmail, parseName } from '../intake/contact';
import { foreignText } from '../../platform/language/blocks';
import {
  findLayout,
  isData,
  type Layout,
  linkedText,
  nameOf,
  refuse,
  repeatsHeader,
} from './columns';
import { parseFrequency, parseMonths } from './terms';
import { type ListFile, MOST_ROWS, openListFile } from './list-file';

const ROLES = ['website', 'email', 'name', 'language', 'frequency', 'months'] as const;
const LINES_NAMED = 10;
const MAX_NAMED_ADDRESS = 500;

const WEBSITE_FAULTS = {
  empty: 'The website is missing.',
  too_long: 'The website’s address is too long.',
  several_sites: 'This cell holds something besides websites.',
  scheme_unsupported: 'Only http and https addresses can be checked.',
  email_address: 'This is an email address, not a website.',
  credentials: 'Remove the user name and password from the website’s address.',
  port_unsupported: 'Only the standard ports can be checked. Remove the port number.',
  ip_address: 'Give the website’s name, not an IP address.',
  host_invalid: 'This is not a website’s address, such as example.com.',
  host_incomplete: 'The website’s name is not complete. Give all of it, such as example.com.',
  host_not_public: 'This website is not on the public internet.',
};
const EMAIL_FAULTS = {
  empty: 'The email address is missing.',
  several: 'Give one email address: that of the person who will sign.',
  invalid: 'This is not an email address like name@example.com.',
  not_ascii: 'The part of the email address before the @ must be plain ASCII.',
};

/** Whom to invite for which site, and sentences on how that was read. */
export interface ClientList extends Pick<ListFile, 'notes' | 'sheets'> {
  /** Each is `ready` or `invalid` by itself. One line gives a row for each website on it. Its language is as typed. */
  rows: ImportRow[];
  /** Someone asks for sites that the client has unticked. A file that merely still lists them does not. */
  offersLeftOut?: boolean;
}

export async function readClientList(bytes: Uint8Array, terms: ImportTerms): Promise<ClientList> {
  const {
    rows: table,
    comments,
    oversized,
    notes,
    sheets,
  } = await openListFile(bytes, terms.sheet);
  if (oversized) throw refuse(`${oversized}. Save only the columns and rows with your clients.`);
  if (table.length > MOST_ROWS) throw tooMany('rows that are not empty');
  if (table.length === 0) throw refuse('The file is empty, or has only comments.');

  const layout = await findLayout(table);
  const { header } = layout;
  const first = header ?? (await pacedFind(table, ({ cells }) => cells.some(isData)));
  const start = first ? table.indexOf(first) + Number(first === header) : 0;
  const rows: ImportRow[] = [];
  const body = table.slice(start);
  const linked: Row[] = [];
  for await (const typed of paced(body)) {
    if (repeatsHeader(typed, layout)) continue;
    const row = throughLinks(typed, layout);
    if (row !== typed) linked.push(row);
    for await (const site of paced(sitesIn(row.cells[layout.website] ?? '')))
      rows.push(readRow(row, site, layout, terms));
    if (rows.length > INVITATION.maxRows) throw tooMany('websites');
  }
  if (rows.length === 0) throw refuse('The file has headings, but no clients under them.');
  const titles = table.slice(0, start).filter((row) => row !== header);
  notes.push(
    ...describe(layout),
    ...aboutLines('Taken for a title', titles),
    ...aboutLines('Taken for a comment, because it begins with #', comments),
    ...aboutLines('Read from a cell’s link, because its text is no address', linked),
    ...aboutLines(
      'Hidden in the sheet, and read all the same',
      body.filter(({ isHidden }) => isHidden),
    ),
  );
  return { rows, notes, sheets };
}

/** A cell's text comes first: a link stays as it was when someone types a new address over it. */
function throughLinks(row: Row, { website, email }: Layout): Row {
  const { cells, links = {} } = row;
  const labels = [website, email].filter((column) => links[column] && !isData(cells[column] ?? ''));
  if (labels.length === 0) return row;
  return {
    ...row,
    cells: cells.map((cell, at) => (labels.includes(at) ? linkedText(links[at] ?? '') : cell)),
  };
}

function tooMany(what: string): Error {
  const most = INVITATION.maxRows.toLocaleString('en');
  return refuse(`The file lists more than ${most} ${what}. Import it in parts.`);
}

function aboutLines(what: string, rows: Row[]): string[] {
  const lines = rows.slice(0, LINES_NAMED).map(({ line }) => line);
  const more = rows.length > lines.length ? ` and ${rows.length - lines.length} more` : '';
  return lines.length > 0 ? [`${what}: line ${lines.join(', ')}${more}.`] : [];
}

function describe(layout: Layout): string[] {
  const headings = layout.header?.cells;
  const from = (columns: (number | undefined)[]): string =>
    columns
      .flatMap((column) => (column === undefined ? [] : nameOf(column, headings)))
      .join(' and ');
  const read = ROLES.map((role) => ({ role, columns: [layout[role]].flat() })).filter(
    ({ columns }) => from(columns) !== '',
  );
  const used = read.flatMap(({ columns }) => columns);
  const unread = headings?.flatMap((cell, column) =>
    cell && !used.includes(column) ? column : [],
  );
  return [
    `Read ${read.map(({ role, columns }) => `${role} from ${from(columns)}`).join(', ')}.`,
    ...(unread?.length
      ? [
          `Not used: ${unread
            .slice(0, 20)
            .map((at) => nameOf(at, headings))
            .join(', ')}.`,
        ]
      : []),
  ];
}

function readRow(
  { line, cells, uncalculated = [] }: Row,
  site: string,
  layout: Layout,
  terms: ImportTerms,
): ImportRow {
  const cell = (column: number | undefined): string => cells[column ?? -1] ?? '';
  const typedEmail = cell(layout.email);
  // Mail programs export "Name <address>".
  const beside = /^"?([^<@"]*)"?\s*</.exec(typedEmail.slice(0, MAX_NAMED_ADDRESS))?.[1] ?? '';
  const nameParts = layout.name.map(cell).filter((part) => !FORMULA_ERROR.test(part));
  const typedName = nameParts.join(' ').trim() || beside;
  const [website, email, name] = [parseTarget(site), parseEmail(typedEmail), parseName(typedName)];
  const [often, length] = [cell(layout.frequency), cell(layout.months)];
  const frequency = often
    ? parseFrequency(often)
    : (terms.frequency ?? INVITATION.defaultFrequency);
  const months = length ? parseMonths(length) : (terms.months ?? INVITATION.defaultMonths);
  const row: ImportRow = {
    line,
    verdict: 'ready',
    reason: null,
    message: null,
    website: website.ok ? website.target : foreignText(site),
    email: email.ok ? email.value : foreignText(typedEmail),
    name: name.ok ? name.value : name.reason === 'empty' ? '' : foreignText(typedName),
    frequency: frequency ?? null,
    months: months ?? null,
    language: foreignText(cell(layout.language)) || null,
  };
  const invalid = (reason: ImportRow['reason'], message: string): ImportRow => ({
    ...row,
    verdict: 'invalid',
    reason,
    message,
  });

  if (layout.header && cells.slice(layout.header.cells.length).some(Boolean))
    return invalid(
      'cells',
      'The row has more cells than there are headings. Put quotation marks around a cell that holds the separator.',
    );
  if ([site, typedEmail, typedName].some((typed) => typed.includes('\ufffd')))
    return invalid(
      'cells',
      'Some letters cannot be read. In Excel, use Save As and choose “CSV UTF-8”.',
    );
  if (ROLES.flatMap((role) => layout[role] ?? []).some((column) => uncalculated.includes(column)))
    return invalid(
      'cells',
      'A formula in this row was saved without its result. Open the workbook in your spreadsheet program and save it again.',
    );
  const failed = [site, typedEmail].find((typed) => FORMULA_ERROR.test(typed));
  if (failed !== undefined)
    return invalid(
      failed === site ? 'website' : 'email',
      `A formula in the spreadsheet has failed, and left ${failed} in this cell.`,
    );
  if (!website.ok) return invalid('website', WEBSITE_FAULTS[website.reason]);
  if (!email.ok) return invalid('email', EMAIL_FAULTS[email.reason]);
  if (!name.ok && name.reason === 'too_long')
    return invalid('name', 'The name is over 190 characters long.');
  if (frequency === undefined)
    return invalid(
      'frequency',
      `The frequency is “${foreignText(often)}”. Write daily, weekly or monthly.`,
    );
  if (months === undefined)
    return invalid(
      'months',
      `The length is “${foreignText(length)}”. Write a number of months from 1 to ${SERIES_LIMITS.maxMonths}.`,
    );
  return row;
}
