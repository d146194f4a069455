import { readFileSync } from 'node:fs';
import { create, type Font } from 'fontkit';
import { wordByWord } from './shaper';

/** Fontsource cuts each family into slices by range, so a name in Chinese loads a few small files. */
interface Slice {
  family: string;
  name: string;
  ranges: [first: number, last: number][];
}

export interface Face {
  slice: Slice;
  bold: boolean;
  rtl: boolean;
}

const SANS = 'noto-sans';
const MONO = 'noto-sans-mono';
const CHINESE = ['noto-sans-sc', 'noto-sans-tc'];
const JAPANESE = 'noto-sans-jp';
const KOREAN = 'noto-sans-kr';

/** Noto Sans itself has Latin, Greek, Cyrillic and Devanagari. */
const OTHER_SCRIPTS = [
  'Arabic',
  'Armenian',
  'Bengali',
  'Ethiopic',
  'Georgian',
  'Gujarati',
  'Gurmukhi',
  'Hebrew',
  'Kannada',
  'Khmer',
  'Malayalam',
  'Oriya',
  'Sinhala',
  'Tamil',
  'Telugu',
  'Thai',
].map((script) => ({
  pattern: new RegExp(`^\\p{Script_Extensions=${script}}`, 'u'),
  family: `noto-sans-${script.toLowerCase()}`,
}));

/** Bounds memory. Real text needs a few dozen; random characters would need 400. */
const MOST_FILES = 80;

const slicesByFamily = new Map<string, Slice[]>();
/** Every report needs these. Other fonts are dropped with the report that needed them. */
const commonFiles = new Map<Slice, Font>();

/** One character is drawn differently in China, Japan and Korea. The text around it says which. */
export function eastAsianFamilies(text: string): string[] {
  if (/[\p{Script=Hiragana}\p{Script=Katakana}]/u.test(text)) return [JAPANESE, ...CHINESE, KOREAN];
  if (/\p{Script=Hangul}/u.test(text)) return [KOREAN, JAPANESE, ...CHINESE];
  return [...CHINESE, JAPANESE, KOREAN];
}

/** The fonts of one PDF. */
export class Fonts {
  private readonly files = new Map<Slice, Font>();
  private readonly registered = new Set<string>();

  constructor(private readonly pdf: PDFKit.PDFDocument) {}

  /** The slice that has a letter with all its marks, or undefined if none does. */
  find(cluster: string, mono: boolean, eastAsian: string[]): Slice | undefined {
    const points = Array.from(cluster.replace(/\p{Default_Ignorable_Code_Point}/gu, ''), (char) =>
      Number(char.codePointAt(0)),
    );
    const ofScript = OTHER_SCRIPTS.filter(({ pattern }) => pattern.test(cluster));
    const families = [
      mono ? MONO : SANS,
      SANS,
      ...ofScript.map(({ family }) => family),
      ...eastAsian,
    ];
    const [first = 0] = points;
    for (const family of families) {
      const found = slicesOf(family).find(
        (slice) =>
          slice.ranges.some(([from, to]) => from <= first && first <= to) &&
          (isCommon(slice) || this.files.has(slice) || this.files.size < MOST_FILES) &&
          points.every((point) => this.open(slice).hasGlyphForCodePoint(point)),
      );
      if (found) return found;
    }
    return undefined;
  }

  hasSpace(slice: Slice): boolean {
    return this.open(slice).hasGlyphForCodePoint(0x20);
  }

  use({ slice, bold, rtl }: Face, size: number): PDFKit.PDFDocument {
    const name = [slice.family, slice.name, bold ? 'bold' : 'regular', rtl ? 'rtl' : 'ltr'].join(
      '-',
    );
    if (!this.registered.has(name)) {
      const font = this.open(slice).getVariation({ wght: bold ? 650 : 400 });
      // pdfkit takes fonts of one name to be the same.
      Object.defineProperties(font, {
        postscriptName: { value: name },
        layout: { value: wordByWord(font, rtl ? 'rtl' : 'ltr') },
      });
      this.pdf.registerFont(name, font as unknown as Buffer);
      this.registered.add(name);
    }
    return this.pdf.font(name, size);
  }

  private open(slice: Slice): Font {
    const { family, name } = slice;
    const files = isCommon(slice) ? commonFiles : this.files;
    const font =
      files.get(slice) ??
      (create(readFamilyFile(family, `files/${family}-${name}-wght-normal.woff2`)) as Font);
    files.set(slice, font);
    return font;
  }
}

function isCommon({ family }: Slice): boolean {
  return family === SANS || family === MONO;
}

function slicesOf(family: string): Slice[] {
  let slices = slicesByFamily.get(family);
  if (slices === undefined) {
    const listed = JSON.parse(readFamilyFile(family, 'unicode.json').toString()) as Record<
      string,
      string
    >;
    // As in a style sheet, the last slice that claims a character wins.
    slices = Object.entries(listed)
      .map(([name, ranges]) => ({
        family,
        name: name.replace(/[[\]]/g, ''),
        ranges: ranges.split(',').map(parseRange),
      }))
      .reverse();
    slicesByFamily.set(family, slices);
  }
  return slices;
}

function parseRange(range: string): [number, number] {
  const [first = '', last = first] = range.trim().slice('U+'.length).split('-');
  return [parseInt(first, 16), parseInt(last, 16)];
}

function readFamilyFile(family: string, path: string): Buffer {
  return readFileSync(require.resolve(`@fontsource-variable/${family}/${path}`));
}
