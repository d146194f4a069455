import { pacedFind } from '../../../runtime/paced';
import { countByColumn, type Row } from '../../../runtime/rows';
import { holdsSite, looksLikeAddress, WEBSITE_WORD } from '../../../runtime/site-cells';
import { parseEmail } from '../intake/contact';
import { ActionRefusal } from '../../platform/refusal';
import { parseFrequency } from './terms';
import { type Phrased, phrased } from '../../platform/language/phrased';
import { type Say, sayList } from '../../platform/language/wording';

const MAX_HEADING_LENGTH = 60;

/** The first that fits names a heading, so "Website contact email" is an address. */
const HEADINGS = {
  language: /\b(language|lang|locale|sprache|langue|idioma)\b/,
  email: /\b(e ?mails?|mail|courriel|correo)(\b|adres)/,
  frequency: /\b(frequency|how often|interval|schedule|repeat)\b/,
  months: /\b(months|length|duration|term)\b/,
  first: /\b(first ?name|given name|forename|vorname)\b/,
  last: /\b(last ?name|family name|surname|nachname)\b/,
  website: new RegExp(`${WEBSITE_WORD.source}|webseite|sitio`),
  name: /^((full|contact|client|customer|owner) )?(name|nom|nombre)$|^(primary )?contact( person)?$|^owner$/,
  company: /^(client|customer|company|organi[sz]ation|business|account|kunde|firma)( name)?$/,
} as const;
type Role = keyof typeof HEADINGS;

const TOTAL =
  /^((grand |sub ?)?totals?|sum|count|(gesamt|zwischen)?summe|gesamt|(gesamt)?ergebnis|anzahl|somme|suma|total g[eé]n[eé]ral)( \d+( \p{L}+)?)?$/u;
const UNIT = /^(\([^()]*\)|\[[^\]]*\]|[-–—]+)$/;

export interface Layout {
  header: Row | undefined;
  website: number;
  email: number;
  /** Their cells are joined. */
  name: number[];
  frequency: number | undefined;
  months: number | undefined;
  language: number | undefined;
}

const isEmail = (cell: string): boolean => cell.includes('@') && parseEmail(cell).ok;
export const isData = (cell: string): boolean => looksLikeAddress(cell) || cell.includes('@');

function plain(cell: string): string {
  return cell
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, ' ')
    .trim();
}

function roleOf(cell: string): Role | undefined {
  if (cell === '' || cell.length > MAX_HEADING_LENGTH) return undefined;
  const words = plain(cell);
  return (Object.keys(HEADINGS) as Role[]).find((role) => HEADINGS[role].test(words));
}

function isHeader({ cells }: Row): boolean {
  return !cells.some(isData) && new Set(cells.map(roleOf).filter(Boolean)).size >= 2;
}

/** Exports that were pasted together repeat their header. Under another, a column may hold somebody else's address. */
export function repeatsHeader(row: Row, { header }: Layout): boolean {
  if (!header || !isHeader(row)) return false;
  const words = ({ cells }: Row): string => cells.map(plain).join().replace(/,+$/, '');
  if (words(row) === words(header)) return true;
  if (!row.cells.some((cell) => roleOf(cell) === 'email')) return false;
  throw refuse(phrased('list.line_other_headings', { line: row.line, other_line: header.line }));
}

/**
 * A sum, or what the columns hold, as in "(URL)". A row with only a name is neither: it is a client
 * whose details are missing.
 */
export function isTotalsOrUnits({ cells, links = {} }: Row): boolean {
  const filled = cells.filter(Boolean);
  // A sum such as 1250.50 looks like an address too.
  const hasAddress = filled.some((cell) => isData(cell) && /\p{L}/u.test(cell));
  if (hasAddress || Object.keys(links).length > 0) return false;
  return (
    filled.some((cell) => cell.length <= MAX_HEADING_LENGTH && TOTAL.test(plain(cell))) ||
    filled.every((cell) => UNIT.test(cell))
  );
}

/** Whether any row has both a website and an email address, in its text or behind its links. */
export async function listsClients(rows: Row[]): Promise<boolean> {
  const isClient = ({ cells, links = {} }: Row): boolean => {
    const all = [...cells, ...Object.values(links).map(linkedText)];
    return all.some(isEmail) && all.some(holdsSite);
  };
  return (await pacedFind(rows, isClient)) !== undefined;
}

/** A link to an address may also set the mail's subject. */
export function linkedText(link: string): string {
  return link.replace(/^mailto:([^?]*).*/is, '$1');
}

export async function findLayout(rows: Row[]): Promise<Layout> {
  const client = await pacedFind(rows, ({ cells }) => cells.some(isEmail) && cells.some(holdsSite));
  const first = client ? rows.indexOf(client) : -1;
  const header = await pacedFind((client ? rows.slice(0, first) : rows).toReversed(), isHeader);
  const body = header ? rows.slice(rows.indexOf(header) + 1) : rows.slice(Math.max(first, 0));
  const headings = header?.cells ?? [];
  const headed = (role: Role): number[] =>
    headings.flatMap((cell, column) => (roleOf(cell) === role ? column : []));
  const single = (role: Role, columns = headed(role)): number | undefined =>
    choose(role, columns, headings);

  const required = async (
    role: 'website' | 'email',
    fits: (cell: string) => boolean,
  ): Promise<number> => {
    const named = headed(role);
    const filled = named.length > 1 ? await holding(body, named, fits) : named;
    const column = single(role, filled.length > 0 ? filled : await columnsOf(body, fits));
    if (column !== undefined) return column;
    throw refuse(phrased('list.file_no_column', { role }));
  };
  const website = await required('website', holdsSite);
  const email = await required('email', isEmail);
  if (header) {
    const parts = [single('first'), single('last')].filter((column) => column !== undefined);
    const whole = single('name') ?? (parts.length > 0 ? undefined : headed('company')[0]);
    const name = whole === undefined ? parts : [whole];
    return {
      header,
      website,
      email,
      name,
      frequency: single('frequency'),
      months: single('months'),
      language: single('language'),
    };
  }

  const frequency = single('frequency', await columnsOf(body, (cell) => !!parseFrequency(cell)));
  const others = (await columnsOf(body, Boolean)).filter(
    (column) => ![website, email, frequency].includes(column),
  );
  const [name, ...unknown] = await holding(body, others, (cell) =>
    /^(\p{L}|#\d+ +\p{L})/u.test(cell),
  );
  if (others.length > (name === undefined ? 0 : 1) || unknown.length > 0) {
    throw refuse(phrased('list.file_no_headings'));
  }
  return {
    header,
    website,
    email,
    name: others,
    frequency,
    months: undefined,
    language: undefined,
  };
}

/** Those of the columns that fit in any row. */
async function holding(
  rows: Row[],
  columns: number[],
  fits: (cell: string) => boolean,
): Promise<number[]> {
  const counts = await countByColumn(rows, fits);
  return columns.filter((column) => counts.has(column));
}

/** Those that fit in at least half as many rows as the best one does. */
async function columnsOf(rows: Row[], fits: (cell: string) => boolean): Promise<number[]> {
  const counts = await countByColumn(rows, fits);
  const most = [...counts.values()].reduce((a, b) => Math.max(a, b), 0);
  return [...counts].filter(([, count]) => count * 2 >= most).map(([column]) => column);
}

/** Mail to the wrong one of two addresses cannot be taken back, so only an exact heading decides. */
function choose(role: Role, columns: number[], headings: string[]): number | undefined {
  const exact = columns.filter((at) => plain(headings[at] ?? '').replace(' ', '') === role);
  if (columns.length <= 1 || exact.length === 1) return exact[0] ?? columns[0];
  const heading = role.replace(/^./, (letter) => letter.toUpperCase());
  throw refuse((say) => {
    const names = columns.slice(0, 5).map((at) => nameOf(say, at, headings));
    return say('list.could_give_right', {
      role: sayRole(say, role),
      names: sayList(say, names, { type: 'disjunction' }),
      heading,
    });
  });
}

export function sayRole(say: Say, role: Role): string {
  return say('list.role', { role });
}

export function nameOf(say: Say, column: number, headings: string[] = []): string {
  const heading = headings[column];
  return heading
    ? `“${heading.slice(0, MAX_HEADING_LENGTH)}”`
    : say('list.column', { number: column + 1 });
}

export function refuse(message: Phrased): ActionRefusal {
  return new ActionRefusal('file_invalid', message, 'file');
}
