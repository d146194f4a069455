import escape from 'escape-html';
import { strToU8, zipSync } from 'fflate';

interface RichCell {
  text?: string;
  number?: number;
  error?: string;
  link?: string;
  formula?: string;
}

export interface GivenSheet {
  name: string;
  rows: (string | number | RichCell)[][];
  hidden?: boolean;
  hiddenLines?: number[];
  /** Ranges such as `B5:B6`. */
  merged?: string[];
}

const OFFICE = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';
const PACKAGE = 'http://schemas.openxmlformats.org/package/2006';
const SPACES = `xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main" xmlns:r="${OFFICE}"`;

const letters = (column: number): string =>
  (column >= 26 ? letters(Math.floor(column / 26) - 1) : '') +
  String.fromCharCode(65 + (column % 26));

const relations = (all: [type: string, target: string][]) =>
  `<Relationships xmlns="${PACKAGE}/relationships">${all
    .map(
      ([type, target], at) =>
        `<Relationship Id="rId${at}" Type="${OFFICE}/${type}" Target="${escape(target)}"${type === 'hyperlink' ? ' TargetMode="External"' : ''}/>`,
    )
    .join('')}</Relationships>`;

/** An .xlsx file with shared strings, as Excel lays one out. */
export function workbook(...sheets: GivenSheet[]): Buffer {
  const strings = new Map<string, number>();
  const parts: Record<string, string> = {};
  function cellXml(address: string, { text, number, error, formula }: RichCell): string {
    const f = formula ? `<f>${escape(formula)}</f>` : '';
    if (error) return `<c r="${address}" t="e">${f}<v>${error}</v></c>`;
    if (text === undefined) return `<c r="${address}">${f}<v>${number ?? ''}</v></c>`;
    if (formula) return `<c r="${address}" t="str">${f}<v>${escape(text)}</v></c>`;
    if (!strings.has(text)) strings.set(text, strings.size);
    return `<c r="${address}" t="s"><v>${strings.get(text)}</v></c>`;
  }
  sheets.forEach(({ rows, merged = [], hiddenLines = [] }, sheet) => {
    const links: [address: string, target: string][] = [];
    const data = rows.map((cells, at) => {
      const xml = cells.map((given, column) => {
        if (given === '') return '';
        const cell =
          typeof given === 'string'
            ? { text: given }
            : typeof given === 'number'
              ? { number: given }
              : given;
        const address = `${letters(column)}${at + 1}`;
        if (cell.link) links.push([address, cell.link]);
        return cellXml(address, cell);
      });
      return `<row r="${at + 1}"${hiddenLines.includes(at + 1) ? ' hidden="1"' : ''}>${xml.join('')}</row>`;
    });
    const list = (tag: string, all: string[]) =>
      all.length > 0 ? `<${tag}>${all.join('')}</${tag}>` : '';
    parts[`xl/worksheets/sheet${sheet}.xml`] = [
      `<worksheet ${SPACES}><sheetData>${data.join('')}</sheetData>`,
      list(
        'mergeCells',
        merged.map((range) => `<mergeCell ref="${range}"/>`),
      ),
      list(
        'hyperlinks',
        links.map(([address], at) => `<hyperlink ref="${address}" r:id="rId${at}"/>`),
      ),
      '</worksheet>',
    ].join('');
    parts[`xl/worksheets/_rels/sheet${sheet}.xml.rels`] = relations(
      links.map(([, target]) => ['hyperlink', target]),
    );
  });
  parts['_rels/.rels'] = relations([['officeDocument', 'xl/workbook.xml']]);
  parts['xl/workbook.xml'] = `<workbook ${SPACES}><sheets>${sheets
    .map(
      ({ name, hidden }, at) =>
        `<sheet name="${escape(name)}" sheetId="${at + 1}"${hidden ? ' state="hidden"' : ''} r:id="rId${at}"/>`,
    )
    .join('')}</sheets></workbook>`;
  parts['xl/_rels/workbook.xml.rels'] = relations([
    ...sheets.map((_, at): [string, string] => ['worksheet', `worksheets/sheet${at}.xml`]),
    ['sharedStrings', 'sharedStrings.xml'],
  ]);
  parts['xl/sharedStrings.xml'] =
    `<sst ${SPACES}>${[...strings.keys()].map((text) => `<si><t xml:space="preserve">${escape(text)}</t></si>`).join('')}</sst>`;
  return Buffer.from(
    zipSync(Object.fromEntries(Object.entries(parts).map(([name, xml]) => [name, strToU8(xml)]))),
  );
}
