import { strToU8, unzipSync, zipSync } from 'fflate';
import readXlsxFile from 'read-excel-file/universal';
import type { Row } from '../rows';
import { type Area, listSheets, type Markup, markupOf, type Parts } from './markup';
import { type Sheet, type Workbook, WORKBOOK_LIMITS } from './sheets';

/** Throws if the file is damaged. */
export async function parseWorkbook(bytes: Uint8Array): Promise<Workbook> {
  let size = 0;
  // No part is unpacked beyond the size that it states.
  const parts: Parts = unzipSync(bytes, {
    filter({ name, size: packed, originalSize }) {
      if (!/^xl\/.*\.(xml|rels)$/.test(name) || /^xl\/(pivotCache\/|calcChain)/.test(name))
        return false;
      size += Math.max(packed, originalSize);
      return size <= WORKBOOK_LIMITS.unpackedBytes;
    },
  });
  if (size > WORKBOOK_LIMITS.unpackedBytes) return { fault: 'too_large' };
  if (parts['xl/workbook.xml'] === undefined) return { fault: 'other_format' };

  // The library fills every cell up to a sheet's last, so it is given only the sheets that fit.
  let cells = 0;
  const listed = listSheets(parts).map((sheet) => {
    const markup = markupOf(parts, sheet.path);
    const fits = cells + markup.extent <= WORKBOOK_LIMITS.cells;
    if (fits) cells += markup.extent;
    else parts[sheet.path] = strToU8('<worksheet><sheetData/></worksheet>');
    return { ...sheet, markup, fits };
  });
  const read = await readXlsxFile(zipSync(parts, { level: 0 }));
  // A sheet that holds only a chart comes without data.
  const values = read.map(({ data }) => data as unknown[][] | undefined).filter(Boolean);

  let characters = 0;
  const sheets = listed.map((sheet, at): Sheet => {
    const { name, isHidden, markup } = sheet;
    const rows = sheet.fits ? rowsOf(values[at] ?? [], markup) : [];
    const length = rows
      .flatMap((row) => [...row.cells, ...Object.values(row.links ?? {})])
      .reduce((sum, text) => sum + text.length, 0);
    const isOversized = !sheet.fits || characters + length > WORKBOOK_LIMITS.characters;
    if (!isOversized) characters += length;
    return { name, isHidden, isOversized, rows: isOversized ? [] : rows };
  });
  return { sheets };
}

function rowsOf(data: unknown[][], markup: Markup): Row[] {
  const rows = new Map<number, Row>();
  function rowAt(line: number): Row {
    const row = rows.get(line) ?? { line, cells: [] };
    rows.set(line, row);
    return row;
  }
  data.forEach((values, at) => {
    if (values.some((value) => value !== null)) rowAt(at + 1).cells = values.map(textOf);
  });
  for (const [{ line, column }, shown] of markup.failed) rowAt(line).cells[column] = shown;
  for (const { line, column } of markup.uncalculated)
    (rowAt(line).uncalculated ??= []).push(column);

  /** The filled rows that an area reaches. */
  function* rowsIn([first, last]: Area): Generator<Row> {
    for (let line = first.line; line <= Math.min(last.line, data.length); line += 1) {
      const row = rows.get(line);
      if (row) yield row;
    }
  }
  for (const { area, target, isFormula } of markup.links) {
    const [{ column }] = area;
    // Deleting a cell's text can leave its link behind.
    for (const row of rowsIn(area))
      if (isFormula || row.cells[column]) (row.links ??= {})[column] = target;
  }
  // A cell that is merged downwards counts for each row, as one address beside a client's sites does.
  for (const area of markup.merged) {
    const [{ line, column }] = area;
    const top = rows.get(line);
    const [text, link] = [top?.cells[column], top?.links?.[column]];
    for (const row of text ? rowsIn(area) : []) {
      row.cells[column] = text ?? '';
      if (link) (row.links ??= {})[column] = link;
    }
  }

  const all = [...rows.values()].sort((a, b) => a.line - b.line);
  const width = all.reduce((most, { cells }) => Math.max(most, cells.length), 0);
  return all.map((row) => ({
    ...row,
    cells: Array.from({ length: width }, (_, column) => row.cells[column] ?? ''),
    isHidden: markup.hiddenLines.has(row.line),
  }));
}

function textOf(value: unknown): string {
  if (value instanceof Date) return (value.toJSON() as string | null)?.slice(0, 10) ?? '';
  const isPlain =
    typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean';
  return isPlain ? String(value) : '';
}
