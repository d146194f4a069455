import { OperatorError } from '../../runtime/errors';
import { readTable, type Row } from '../../runtime/rows';
import {
  FORMULA_ERROR,
  holdsSite,
  looksLikeAddress,
  sitesIn,
  WEBSITE_WORD,
} from '../../runtime/site-cells';
import { type Mention, quote } from './sites';

const MAX_HEADING_LENGTH = 40;

export interface List {
  mentions: Mention[];
  /** Lines that were taken for titles or comments without surely being any. */
  notes: string[];
}

/** Reads a list of websites: one to a line, or a table with a column of them. */
export async function parseList(text: string, file: string, columnOption?: string): Promise<List> {
  if (text.includes('\0')) {
    throw new OperatorError(
      `${file} holds NUL bytes, so it is not text. Save a spreadsheet as CSV first.`,
    );
  }
  const { comments, oversized, ...table } = await readTable(text, { isComment, remarks: true });
  if (oversized) throw new OperatorError(`${file} cannot be read as a list. ${oversized}.`);
  const placeOf = ({ line }: Row): string => `${file}, line ${line}`;
  const isPlain = columnOption === undefined && isPlainList(table.rows);
  const rows = isPlain ? table.rows.flatMap(oneToARow) : table.rows;

  const { column, header } =
    columnOption === undefined ? findColumn(rows, file) : namedColumn(rows, columnOption, file);
  const cellOf = (row: Row): string => row.cells[column] ?? '';
  const start =
    header === undefined
      ? Math.max(
          0,
          rows.findIndex((row) => looksLikeAddress(cellOf(row))),
        )
      : rows.indexOf(header) + 1;
  const isChosen = header !== undefined || columnOption !== undefined;

  const mentions = rows
    .slice(start)
    // Exports that were pasted together repeat their header.
    .filter((row) => header === undefined || cellOf(row) !== cellOf(header))
    .flatMap((row): Mention[] => {
      const rival = isChosen
        ? undefined
        : row.cells.find((cell, at) => at !== column && holdsSite(cell));
      const place = placeOf(row);
      if (rival === undefined) return sitesIn(cellOf(row)).map((site) => ({ text: site, place }));
      const fault = `${quote(rival)} is a website in another column; choose one with --column`;
      return [{ text: cellOf(row), place, fault }];
    });
  const unsure = header === undefined ? rows.slice(0, start) : [];
  const named = comments.filter(
    ({ cells }) => /^#\S/.test(cells[0] ?? '') && holdsSite(cells[column] ?? ''),
  );
  const notes = [
    ...unsure.map((row) => `${placeOf(row)}: skipped as a heading`),
    ...named.map((row) => `${placeOf(row)}: skipped as a comment, because it begins with #`),
  ];
  return { mentions, notes };
}

/** A row that was commented out must get no traffic, so only a number or a failed formula is data. */
function isComment([first = '', ...others]: string[]): boolean {
  if (!first.startsWith('#') || FORMULA_ERROR.test(first)) return false;
  return !(/^#(\d|$)/.test(first) && !holdsSite(first.slice(1)) && others.length > 0);
}

function oneToARow({ line, cells }: Row): Row[] {
  return cells.filter(Boolean).map((cell) => ({ line, cells: [cell] }));
}

function onlySites({ cells }: Row): boolean {
  return cells.filter(Boolean).every(holdsSite);
}

/** One line, or one website to most lines. A separator in it then parts websites, not columns. */
function isPlainList(rows: Row[]): boolean {
  const parted = rows.filter(({ cells }) => cells.length > 1);
  return parted.every(onlySites) && (rows.length === 1 || parted.length * 2 <= rows.length);
}

interface Layout {
  column: number;
  header: Row | undefined;
}

/** The column of websites that has a fitting heading; failing that, the one with the most. */
function findColumn(rows: Row[], file: string): Layout {
  const columns: (Layout & { sites: number })[] = [];
  for (const row of rows) {
    for (const [column, cell] of row.cells.entries()) {
      const seen = (columns[column] ??= { column, header: undefined, sites: 0 });
      if (holdsSite(cell)) seen.sites += 1;
      else if (seen.sites === 0 && isBetterHeader(row, column, seen.header)) seen.header = row;
    }
  }
  const candidates = columns.filter(({ header, sites }) => header !== undefined && sites > 0);
  // Whatever stands above the lowest heading is a title.
  const lowest = candidates.reduce((line, { header }) => Math.max(line, header?.line ?? 0), 0);
  const headed = candidates.filter(({ header }) => header?.line === lowest);
  if (headed.length > 1) {
    const names = headed.map(({ header, column }) => quote(header?.cells[column] ?? ''));
    throw new OperatorError(
      `${file} has websites under ${names.join(' and ')}. Choose one with --column.`,
    );
  }
  const [fullest] = columns.sort((a, b) => b.sites - a.sites);
  return headed[0] ?? fullest ?? { column: 0, header: undefined };
}

/** A title may mention websites too, so a later line wins if it is as wide and no longer. */
function isBetterHeader(row: Row, column: number, before: Row | undefined): boolean {
  const cell = row.cells[column] ?? '';
  const words = cell.replace(/([a-z])([A-Z])/g, '$1 $2');
  if (cell.length > MAX_HEADING_LENGTH || looksLikeAddress(cell)) return false;
  if (!WEBSITE_WORD.test(words) || row.cells.some(looksLikeAddress)) return false;
  const width = ({ cells }: Row): number => cells.filter(Boolean).length;
  if (before === undefined || width(row) > width(before)) return true;
  return width(row) === width(before) && cell.length <= (before.cells[column] ?? '').length;
}

function namedColumn(rows: Row[], name: string, file: string): Layout {
  if (/^[1-9]\d*$/.test(name)) return { column: Number(name) - 1, header: undefined };
  const isNamed = (cell: string): boolean => cell.toLowerCase() === name.trim().toLowerCase();
  const header = rows.find(({ cells }) => cells.some(isNamed));
  if (header === undefined) throw new OperatorError(`${file} has no column named ${quote(name)}.`);
  return { column: header.cells.findIndex(isNamed), header };
}
