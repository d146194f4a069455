import { Readable } from 'node:stream';
import { CsvError, type Info, parse } from 'csv-parse';
import { paced, pacedFind } from './paced';
import { CELL_LENGTH, holdsSite } from './site-cells';

const SEPARATORS = [',', ';', '\t', '|'];
/** Enough rows to tell the separator by. */
const SAMPLE_ROWS = 200;
/** Small, because the parser is slow on each row that is not as wide as the first. */
const PIECE_LENGTH = 2048;
const MAX_COLUMNS = 1000;
const MAX_ROW_LENGTH = 200_000;
const EMPTY_COLUMNS = /,{1000,}|;{1000,}|\t{1000,}|\|{1000,}/g;
const MAX_COMMENTS = 20_000;

export interface Row {
  /** Where the row starts, from 1. */
  line: number;
  cells: string[];
  /** These three are known only in a workbook. By column: where a cell's link leads. */
  links?: Record<number, string>;
  /** The columns with a formula that was saved without its value. */
  uncalculated?: number[];
  isHidden?: boolean;
}

export interface Reading {
  isComment: (cells: string[]) => boolean;
  /** Whether a cell ends at a # that follows a space. */
  remarks: boolean;
  /** Reading ends at the first row past this many, which is given too. */
  maxRows?: number;
}

export interface Table {
  rows: Row[];
  comments: Row[];
  /** Which limit was passed, and where. Reading ended there. */
  oversized?: string;
}

/** A table of websites, split by whichever separator lines up the most of them. It never blocks for long. */
export async function readTable(text: string, reading: Reading): Promise<Table> {
  const pieces = await withoutEmptyCells(text);
  if (typeof pieces === 'string') return { rows: [], comments: [], oversized: pieces };
  const samples = [];
  for (const separator of SEPARATORS) {
    if (!text.includes(separator)) continue;
    const { rows } = await split(pieces, separator, { ...reading, maxRows: SAMPLE_ROWS });
    const parted = rows.filter(({ cells }) => cells.length > 1).length;
    samples.push({ separator, aligned: await mostInOneColumn(rows), parted });
  }
  const [best] = samples.sort((a, b) => b.aligned - a.aligned || b.parted - a.parted);
  const table = await split(pieces, best?.separator ?? ',', reading);

  // With one thing to a line, a separator before it is only indentation.
  if (await pacedFind(table.rows, ({ cells }) => cells.filter(Boolean).length > 1)) return table;
  const rows = table.rows.map(({ line, cells }) => ({ line, cells: [cells.find(Boolean) ?? ''] }));
  return { ...table, rows };
}

/**
 * The text in pieces, or why it is too much. A spreadsheet may save a million empty rows, which become
 * empty lines, and thousands of empty columns, of which no more are kept than can be read.
 */
async function withoutEmptyCells(text: string): Promise<Buffer[] | string> {
  const pieces = [];
  let before = 0;
  for await (const some of paced(wholeLines(text))) {
    const lines = some.replace(EMPTY_COLUMNS, (run) => run.slice(0, MAX_COLUMNS)).split(/\r\n?|\n/);
    const long = lines.findIndex(({ length }) => length > MAX_ROW_LENGTH);
    if (long >= 0) return `Line ${before + long + 1} has more than 200,000 characters`;
    before += lines.length - 1;
    const bytes = Buffer.from(lines.map((line) => (isEmptyRow(line) ? '' : line)).join('\n'));
    for (let at = 0; at < bytes.length; at += PIECE_LENGTH)
      pieces.push(bytes.subarray(at, at + PIECE_LENGTH));
  }
  return pieces;
}

function isEmptyRow(line: string): boolean {
  return /^[,;\t| ]*$/.test(line.includes('"') ? line.replaceAll('""', '') : line);
}

function* wholeLines(text: string): Generator<string> {
  const lineEnd = /\r\n?|\n/g;
  for (let start = 0; start < text.length;) {
    lineEnd.lastIndex = start + PIECE_LENGTH;
    const end = lineEnd.test(text) ? lineEnd.lastIndex : text.length;
    yield text.slice(start, end);
    start = end;
  }
}

/** Where quotation marks make no sense as such, they are read as any other character. */
async function split(pieces: Buffer[], separator: string, reading: Reading): Promise<Table> {
  try {
    return await tableOf(records(pieces, separator, true), reading);
  } catch (error) {
    if (!(error instanceof CsvError || error instanceof StrayQuote)) throw error;
    return tableOf(records(pieces, separator, false), reading);
  }
}

class StrayQuote extends Error {}

async function* records(pieces: Buffer[], delimiter: string, quoted: boolean): AsyncGenerator<Row> {
  const source = Readable.from(paced(pieces));
  const parser = parse({
    delimiter,
    record_delimiter: '\n',
    quote: quoted ? '"' : null,
    relax_quotes: true,
    relax_column_count: true,
    skip_empty_lines: true,
    ltrim: true,
    // Only a quotation mark that is never closed leads this far, in letters of up to four bytes.
    max_record_size: quoted ? 4 * MAX_ROW_LENGTH : 0,
    info: true,
  });
  const isRow = (line: string): boolean =>
    line.includes(delimiter) && line.split(delimiter).some(holdsSite);
  try {
    const parsed = source.pipe(parser) as AsyncIterable<{ record: string[]; info: Info }>;
    for await (const { record, info } of parsed) {
      const further = record.filter((cell) => cell.includes('\n')).flatMap(furtherLines);
      // A stray quotation mark swallows the rows up to the next one, and their websites with them.
      if (await pacedFind(further.filter(Boolean), isRow)) throw new StrayQuote();
      yield { line: info.lines - further.length, cells: record };
    }
  } finally {
    source.destroy();
  }
}

function furtherLines(cell: string): string[] {
  return cell.split('\n').slice(1);
}

/** Trims the cells, leaves out empty rows and sets comments apart. */
export async function tableOf(all: AsyncIterable<Row>, reading: Reading): Promise<Table> {
  const { isComment, remarks, maxRows = Infinity } = reading;
  const table: Table = { rows: [], comments: [] };
  const tidy = (cell: string): string =>
    (remarks ? cell.replace(/\s#.*/, '') : cell).trim().slice(0, CELL_LENGTH);
  for await (const row of all) {
    const { line, cells: typed } = row;
    if (typed.findLastIndex(Boolean) >= MAX_COLUMNS)
      return { ...table, oversized: `Line ${line} has more than 1,000 columns` };
    const cells = typed.slice(0, MAX_COLUMNS).map(tidy);
    // Or it is a Markdown fence.
    if (!cells.some(Boolean) || cells[0]?.startsWith('```')) continue;
    (isComment(cells) ? table.comments : table.rows).push({ ...row, cells });
    if (table.rows.length > maxRows) break;
    if (table.comments.length > MAX_COMMENTS)
      return { ...table, oversized: `There are over 20,000 comments by line ${line}` };
  }
  return table;
}

async function mostInOneColumn(rows: Row[]): Promise<number> {
  return Math.max(0, ...(await countByColumn(rows, holdsSite)).values());
}

/** For each column, in how many rows its cell is filled and fits. */
export async function countByColumn(
  rows: Row[],
  fits: (cell: string) => boolean,
): Promise<Map<number, number>> {
  const counts = new Map<number, number>();
  for await (const { cells } of paced(rows)) {
    cells.forEach((cell, column) => {
      if (cell !== '' && fits(cell)) counts.set(column, (counts.get(column) ?? 0) + 1);
    });
  }
  return counts;
}
