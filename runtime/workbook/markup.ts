import { posix } from 'node:path';
import { Parser } from 'htmlparser2';

// read-excel-file gives the cells' values. This reads what it leaves out: what is hidden, merged or
// linked, and the formulas that have no value.

/** No spreadsheet has more rows. */
const LAST_LINE = 2 ** 20;

export type Parts = Record<string, Uint8Array>;
type Attributes = Partial<Record<string, string>>;

/** Rows count from 1, and columns from 0. */
export interface Place {
  line: number;
  column: number;
}
export type Area = [first: Place, last: Place];

export interface Markup {
  /** How many cells lie between A1 and the last filled row and column. */
  extent: number;
  hiddenLines: Set<number>;
  merged: Area[];
  links: { area: Area; target: string; isFormula?: true }[];
  /** With what the spreadsheet shows there, such as #N/A. */
  failed: [Place, string][];
  uncalculated: Place[];
}

export function listSheets(parts: Parts): { name: string; path: string; isHidden: boolean }[] {
  const targets = targetsOf(parts, 'xl/workbook.xml', 'worksheet');
  const sheets: ReturnType<typeof listSheets> = [];
  walk(parts['xl/workbook.xml'], (tag, { name, id, state = 'visible' }) => {
    const target = targets.get(id);
    if (tag !== 'sheet' || !name || target === undefined) return;
    const path = posix.resolve('/xl', target).slice(1);
    sheets.push({ name, path, isHidden: state !== 'visible' });
  });
  return sheets;
}

export function markupOf(parts: Parts, path: string): Markup {
  const targets = targetsOf(parts, path, 'hyperlink');
  const markup: Markup = {
    extent: 0,
    hiddenLines: new Set(),
    merged: [],
    links: [],
    failed: [],
    uncalculated: [],
  };
  let [lines, columns] = [0, 0];
  let cell: Attributes = {};
  let inner: Partial<Record<'f' | 'v' | 'is', string>> = {};

  function open(tag: string, attributes: Attributes): void {
    const { r, ref = '', id, hidden } = attributes;
    const target = targets.get(id);
    if (tag === 'c') [cell, inner] = [attributes, {}];
    else if (tag === 'mergeCell') markup.merged.push(areaOf(ref));
    else if (tag === 'hyperlink' && target) markup.links.push({ area: areaOf(ref), target });
    else if (tag === 'row') {
      if (Number(r) > LAST_LINE) lines = Infinity;
      if (hidden === '1' || hidden === 'true') markup.hiddenLines.add(Number(r));
    }
  }
  function close(tag: string, text: string): void {
    if (tag === 'f' || tag === 'v' || tag === 'is') inner[tag] = text;
    if (tag !== 'c' || Object.keys(inner).length === 0) return;
    const place = placeOf(cell.r ?? '');
    [lines, columns] = [Math.max(lines, place.line), Math.max(columns, place.column + 1)];
    const linked = /^HYPERLINK\(\s*"([^"]+)"\s*[,;)]/i.exec(inner.f ?? '')?.[1];
    const hasValue = cell.t === 'str' ? inner.v !== undefined : Boolean(inner.v);
    if (linked) markup.links.push({ area: [place, place], target: linked, isFormula: true });
    else if (cell.t === 'e') markup.failed.push([place, inner.v ?? '']);
    else if (inner.f !== undefined && !hasValue) markup.uncalculated.push(place);
  }
  walk(parts[path], open, close);
  return { ...markup, extent: lines * Math.max(columns, 1) };
}

/** What a part refers to, by the id that it uses. */
function targetsOf(parts: Parts, path: string, type: string): Map<string | undefined, string> {
  const targets = new Map<string | undefined, string>();
  walk(
    parts[`${posix.dirname(path)}/_rels/${posix.basename(path)}.rels`],
    (_, { Id, Type, Target }) => {
      if (Id && Target && Type?.endsWith(`/${type}`)) targets.set(Id, Target);
    },
  );
  return targets;
}

/** Names lose their namespace prefix, which each program chooses for itself. */
function walk(
  part: Uint8Array | undefined,
  open: (tag: string, attributes: Attributes) => void,
  close?: (tag: string, text: string) => void,
): void {
  const local = (name: string): string => name.slice(name.indexOf(':') + 1);
  let attributes: Attributes = {};
  let text = '';
  const parser = new Parser(
    {
      onopentagname: () => void ([attributes, text] = [{}, '']),
      onattribute: (name, value) => void (attributes[local(name)] = value),
      onopentag: (tag) => open(local(tag), attributes),
      ontext: (piece) => void (text += piece),
      onclosetag: (tag) => close?.(local(tag), text),
    },
    { xmlMode: true },
  );
  parser.end(new TextDecoder().decode(part));
}

function placeOf(address: string): Place {
  const [, letters, digits] = /^([A-Z]+)(\d+)$/.exec(address) ?? [];
  if (letters === undefined) throw new Error('A cell has no address.');
  const column = Array.from(letters).reduce(
    (sum, letter) => sum * 26 + letter.charCodeAt(0) - 64,
    0,
  );
  return { line: Number(digits), column: column - 1 };
}

function areaOf(range: string): Area {
  const [first = '', last = first] = range.split(':');
  return [placeOf(first), placeOf(last)];
}
