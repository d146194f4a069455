import { CsvError, type Info, parse } from 'csv-parse/sync';
import { parseTarget } from '../core/target';

export const WEBSITE_WORD =
  /(^|[^a-z])(web ?sites?|urls?|domains?|sites?|host(name)?s?|home ?page|targets?|web)([^a-z]|$)/i;
const SEPARATORS = [',', ';', '\t', '|'];
/** Enough rows to tell the separator by. */
const SAMPLE_ROWS = 200;

export interface Row {
  /** Where the row starts, from 1. */
  line: number;
  cells: string[];
}

/**
 * The rows of a table, split by whichever separator lines up the most `wanted` cells.
 * With `remarks`, a cell ends at a # that follows a space.
 */
export function readRows(
  text: string,
  wanted: (cell: string) => boolean,
  { remarks = true } = {},
): Row[] {
  const split = (source: string, separator: string, to?: number, quoted = true): Row[] =>
    records(source, separator, to, quoted)
      .map(({ line, cells }) => ({
        line,
        cells: cells.map((cell) => (remarks ? cell.replace(/\s#.*/, '') : cell).trim()),
      }))
      .filter(({ cells }) => cells.some(Boolean) && !isComment(cells));
  const lines = text.replace(/\r\n?/g, '\n');
  const [best = ','] = SEPARATORS.filter((separator) => lines.includes(separator))
    .map((separator) => {
      const rows = split(lines, separator, SAMPLE_ROWS);
      const parted = rows.filter(({ cells }) => cells.length > 1).length;
      return { separator, aligned: mostInOneColumn(rows, wanted), parted };
    })
    .sort((a, b) => b.aligned - a.aligned || b.parted - a.parted)
    .map(({ separator }) => separator);
  const quoted = split(lines, best);
  // A stray quotation mark swallows the rows up to the next one, and their websites with them.
  const isRow = (line: string): boolean => line.includes(best) && line.split(best).some(wanted);
  const holdsRows = (cell: string): boolean => cell.split('\n').slice(1).some(isRow);
  const swallowed = quoted.some(({ cells }) => cells.some(holdsRows));
  const rows = swallowed ? split(lines, best, undefined, false) : quoted;

  // With one thing to a line, a separator before it is only indentation.
  const filled = rows.map(({ line, cells }) => ({ line, cells: cells.filter(Boolean) }));
  return filled.every(({ cells }) => cells.length === 1) ? filled : rows;
}

function records(text: string, delimiter: string, to: number | undefined, quoted: boolean): Row[] {
  try {
    const parsed = parse(text, {
      delimiter,
      record_delimiter: '\n',
      quote: quoted ? '"' : null,
      relax_quotes: true,
      relax_column_count: true,
      skip_empty_lines: true,
      ltrim: true,
      info: true,
      to,
    }) as unknown as { record: string[]; info: Info }[];
    return parsed.map(({ record, info }) => ({
      line: info.lines - (record.join('').split('\n').length - 1),
      cells: record,
    }));
  } catch (error) {
    if (!(error instanceof CsvError) || !quoted) throw error;
    return records(text, delimiter, to, false);
  }
}

/** Or a Markdown fence. `#` and `#12` in the first of several cells number a table's rows. */
function isComment([first = '', ...others]: string[]): boolean {
  if (first.startsWith('```')) return true;
  return first.startsWith('#') && !(/^#\d*$/.test(first) && others.length > 0);
}

function mostInOneColumn(rows: Row[], wanted: (cell: string) => boolean): number {
  const counts = new Map<number, number>();
  let most = 0;
  for (const { cells } of rows) {
    for (const [column, cell] of cells.entries()) {
      if (!wanted(cell)) continue;
      const count = (counts.get(column) ?? 0) + 1;
      counts.set(column, count);
      most = Math.max(most, count);
    }
  }
  return most;
}

export function isSite(cell: string): boolean {
  return /[.。．]/.test(cell) && parseTarget(cell).ok;
}

/** Whether someone meant it as an address, usable or not. */
export function looksLikeAddress(cell: string): boolean {
  return /^(\S+\.\S|[a-z]+:\/|localhost\b)/i.test(cell) || isSite(cell);
}
