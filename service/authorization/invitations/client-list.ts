import { parseTarget } from '../../../core/target';
import { type ImportRow, type ImportTerms, INVITATION } from '../../../plugin/contract/invitations';
import { SERIES_LIMITS } from '../../../plugin/contract/series';
import { paced, pacedFind } from '../../../runtime/paced';
import type { Row } from '../../../runtime/rows';
import { FORMULA_ERROR, sitesIn } from '../../../runtime/site-cells';
import { parseEmail, parseName } from '../intake/contact';
import { foreignText } from '../../platform/language/blocks';
import {
  findLayout,
  isData,
  isTotalsOrUnits,
  type Layout,
  linkedText,
  nameOf,
  refuse,
  repeatsHeader,
  sayRole,
} from './columns';
import { parseFrequency, parseMonths } from './terms';
import { type ListFile, MOST_ROWS, openListFile } from './list-file';
import { type Phrased, phrased } from '../../platform/language/phrased';
import { type Phrase, type Say, sayEnglish, sayList } from '../../platform/language/wording';

const ROLES = ['website', 'email', 'name', 'language', 'frequency', 'months'] as const;
const LINES_NAMED = 10;
const MAX_NAMED_ADDRESS = 500;

const WEBSITE_FAULTS = {
  empty: phrased('list.website_missing'),
  too_long: phrased('list.website_address_too'),
  several_sites: phrased('list.cell_holds_something'),
  scheme_unsupported: phrased('list.only_http_https'),
  email_address: phrased('list.email_address_not'),
  credentials: phrased('list.remove_user_name'),
  port_unsupported: phrased('list.only_standard_ports'),
  ip_address: phrased('list.give_website_name'),
  host_invalid: phrased('list.not_website_address'),
  host_incomplete: phrased('list.website_name_not'),
  host_not_public: phrased('list.website_not_on'),
};
const EMAIL_FAULTS = {
  empty: phrased('list.email_address_missing'),
  several: phrased('list.give_one_email'),
  invalid: phrased('list.not_email_address'),
  not_ascii: phrased('list.part_email_address'),
};

/** Whom to invite for which site, and sentences on how that was read. */
export interface ClientList extends Pick<ListFile, 'notes' | 'sheets'> {
  /** Each is `ready` or `invalid` by itself. One line gives a row for each website on it. Its language is as typed. */
  rows: ImportRow[];
  /** Someone asks for sites that the client has unticked. A file that merely still lists them does not. */
  offersLeftOut?: boolean;
}

export async function readClientList(
  bytes: Uint8Array,
  terms: ImportTerms,
  say: Say = sayEnglish,
): Promise<ClientList> {
  const {
    rows: table,
    comments,
    oversized,
    notes,
    sheets,
  } = await openListFile(say, bytes, terms.sheet);
  if (oversized) throw refuse(phrased('list.save_only_columns', { oversized }));
  if (table.length > MOST_ROWS) throw tooMany('rows');
  if (table.length === 0) throw refuse(phrased('list.file_empty_or'));

  const layout = await findLayout(table);
  const { header } = layout;
  const first = header ?? (await pacedFind(table, ({ cells }) => cells.some(isData)));
  const start = first ? table.indexOf(first) + Number(first === header) : 0;
  const rows: ImportRow[] = [];
  const body = table.slice(start);
  const linked: Row[] = [];
  const totals: Row[] = [];
  for await (const typed of paced(body)) {
    if (repeatsHeader(typed, layout)) continue;
    if (isTotalsOrUnits(typed)) {
      totals.push(typed);
      continue;
    }
    const row = throughLinks(typed, layout);
    if (row !== typed) linked.push(row);
    for await (const site of paced(sitesIn(row.cells[layout.website] ?? '')))
      rows.push(readRow(say, row, site, layout, terms));
    if (rows.length > INVITATION.maxRows) throw tooMany('websites');
  }
  if (rows.length === 0) throw refuse(phrased('list.file_headings_but'));
  const titles = table.slice(0, start).filter((row) => row !== header);
  notes.push(
    ...describe(say, layout),
    ...aboutLines(say, 'list.titles', titles),
    ...aboutLines(say, 'list.totals', totals),
    ...aboutLines(say, 'list.comments', comments),
    ...aboutLines(say, 'list.links', linked),
    ...aboutLines(
      say,
      'list.hidden',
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

function tooMany(what: 'rows' | 'websites'): Error {
  const most = INVITATION.maxRows;
  return refuse(phrased('list.file_lists_more', { most, what }));
}

function aboutLines(say: Say, what: Phrase, rows: Row[]): string[] {
  if (rows.length === 0) return [];
  const items = rows
    .slice(0, LINES_NAMED)
    .map(({ line }) => line)
    .join(', ');
  const more = rows.length - LINES_NAMED;
  return [say(what, { lines: more > 0 ? say('evidence.more', { items, more }) : items })];
}

function describe(say: Say, layout: Layout): string[] {
  const headings = layout.header?.cells;
  const from = (columns: (number | undefined)[]): string =>
    sayList(
      say,
      columns.flatMap((column) => (column === undefined ? [] : nameOf(say, column, headings))),
    );
  const read = ROLES.map((role) => ({ role, columns: [layout[role]].flat() })).filter(
    ({ columns }) => from(columns) !== '',
  );
  const used = read.flatMap(({ columns }) => columns);
  const unread = headings?.flatMap((cell, column) =>
    cell && !used.includes(column) ? column : [],
  );
  return [
    say('list.read', {
      read: read
        .map(({ role, columns }) =>
          say('list.read_from', { role: sayRole(say, role), columns: from(columns) }),
        )
        .join(', '),
    }),
    ...(unread?.length
      ? [
          say('list.not_used', {
            unread: unread
              .slice(0, 20)
              .map((at) => nameOf(say, at, headings))
              .join(', '),
          }),
        ]
      : []),
  ];
}

function readRow(
  say: Say,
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
  const invalid = (reason: ImportRow['reason'], message: Phrased): ImportRow => ({
    ...row,
    verdict: 'invalid',
    reason,
    message: message(say),
  });

  if (layout.header && cells.slice(layout.header.cells.length).some(Boolean))
    return invalid('cells', phrased('list.row_more_cells'));
  if ([site, typedEmail, typedName].some((typed) => typed.includes('\ufffd')))
    return invalid('cells', phrased('list.some_letters_cannot'));
  if (ROLES.flatMap((role) => layout[role] ?? []).some((column) => uncalculated.includes(column)))
    return invalid('cells', phrased('list.formula_row_saved'));
  const failed = [site, typedEmail].find((typed) => FORMULA_ERROR.test(typed));
  if (failed !== undefined)
    return invalid(
      failed === site ? 'website' : 'email',
      phrased('list.formula_spreadsheet_failed', { failed }),
    );
  if (!website.ok) return invalid('website', WEBSITE_FAULTS[website.reason]);
  if (!email.ok) return invalid('email', EMAIL_FAULTS[email.reason]);
  if (!name.ok && name.reason === 'too_long')
    return invalid('name', phrased('list.name_over_characters'));
  if (frequency === undefined)
    return invalid(
      'frequency',
      phrased('list.frequency_write_daily', { typed: foreignText(often) }),
    );
  if (months === undefined)
    return invalid(
      'months',
      phrased('list.length_write_number', {
        typed: foreignText(length),
        maxMonths: SERIES_LIMITS.maxMonths,
      }),
    );
  return row;
}
