import bidiFactory from 'bidi-js';
import { LineBreaker } from 'linebreak';
import { eastAsianFamilies, type Face, Fonts } from './fonts';
import { withCodesApart } from '../../../platform/language/codes';

export interface TextStyle {
  size: number;
  color: string;
  bold?: boolean;
  mono?: boolean;
  /** Where it is not that of the report. */
  direction?: 'ltr' | 'auto';
}

/** Text in one font and one direction. */
interface Run {
  text: string;
  face: Face;
  level: number;
}

/** A letter with its marks. */
interface Cluster extends Run {
  startsWord: boolean;
}

export interface Line {
  /** From left to right. */
  runs: Run[];
  width: number;
}

const bidi = bidiFactory();

// Marks are bounded, so that a pile of them cannot tower over the page or stall the shaper.
const CLUSTER = /([^][\p{M}\u200c\u200d]{0,6})[\p{M}\u200c\u200d]*/gu;
const UNSEEN = /^[\p{Cc}\p{Default_Ignorable_Code_Point}]/u;
/** Longer than any line, so a longer word is cut without being measured whole. */
const LONGEST_WORD = 200;

/** pdfkit sets text in one font, left to right. This adds fallback fonts and both directions. */
export class Typesetter {
  private readonly fonts: Fonts;
  private readonly slices = new Map<string, Face['slice'] | undefined>();

  constructor(
    pdf: PDFKit.PDFDocument,
    private readonly direction: 'ltr' | 'rtl',
  ) {
    this.fonts = new Fonts(pdf);
  }

  wrap(text: string, style: TextStyle, width: number): Line[] {
    const isRightToLeft = (style.direction ?? this.direction) === 'rtl';
    return (isRightToLeft ? withCodesApart(text) : text)
      .normalize('NFC')
      .replaceAll('\t', '    ')
      .split(/[\n\u2028\u2029]/)
      .flatMap((paragraph) => this.fill(this.clustersOf(paragraph, style), style, width))
      .map((clusters) => {
        const runs = inVisualOrder(toRuns(withoutTrailingSpace(clusters)));
        return { runs, width: this.measure(runs, style) };
      });
  }

  draw({ runs }: Line, style: TextStyle, left: number, baseline: number): void {
    let x = left;
    for (const run of runs) {
      this.fonts
        .use(run.face, style.size)
        .fillColor(style.color)
        .text(fromTheLeft(run), x, baseline, { lineBreak: false, baseline: 'alphabetic' });
      x += this.measure([run], style);
    }
  }

  private measure(runs: Run[], { size }: TextStyle): number {
    return runs.reduce(
      (sum, run) => sum + this.fonts.use(run.face, size).widthOfString(run.text),
      0,
    );
  }

  private clustersOf(paragraph: string, style: TextStyle): Cluster[] {
    const { levels } = bidi.getEmbeddingLevels(paragraph, style.direction ?? this.direction);
    const breaks = new Set(Array.from(new LineBreaker(paragraph), ({ position }) => position));
    const eastAsian = eastAsianFamilies(paragraph);
    const mono = style.mono ?? false;
    const sliceFor = (text: string): Face['slice'] | undefined => {
      const key = `${String(mono)}${eastAsian[0]}${text}`;
      if (!this.slices.has(key)) this.slices.set(key, this.fonts.find(text, mono, eastAsian));
      return this.slices.get(key);
    };

    let before: Face['slice'] | undefined;
    return [...paragraph.matchAll(CLUSTER)].flatMap(({ 1: cluster = '', index }) => {
      if (UNSEEN.test(cluster)) return [];
      const level = levels[index] ?? 0;
      const rtl = level % 2 === 1;
      const [base = ''] = cluster;
      const mirrored = rtl ? bidi.getMirroredCharacter(base) : null;
      const text = [mirrored ?? cluster, base].find(sliceFor) ?? '\ufffd';
      // A space stays in the font of its word, so that a line of any script is one run.
      const slice = text === ' ' && before && this.fonts.hasSpace(before) ? before : sliceFor(text);
      before = slice;
      if (slice === undefined) throw new Error('The report’s font is damaged.');
      const face = { slice, rtl, bold: style.bold ?? false };
      return [{ text, face, level, startsWord: breaks.has(index) }];
    });
  }

  /** Puts as many words on each line as fit. A word that fits on no line is cut between letters. */
  private fill(clusters: Cluster[], style: TextStyle, width: number): Cluster[][] {
    const widthOf = (piece: Cluster[]): number => this.measure(toRuns(piece), style);
    const pieces = splitBefore(clusters, ({ startsWord }) => startsWord).flatMap((word) =>
      word.length > LONGEST_WORD || widthOf(withoutTrailingSpace(word)) > width
        ? word.map((cluster) => [cluster])
        : [word],
    );
    let used = 0;
    const lines = splitBefore(pieces, (piece) => {
      const overflows = used + widthOf(withoutTrailingSpace(piece)) > width;
      used = (overflows ? 0 : used) + widthOf(piece);
      return overflows;
    });
    return lines.length > 0 ? lines.map((line) => line.flat()) : [[]];
  }
}

/** pdfkit goes word by word, from the left, and remembers the shape of each. */
function fromTheLeft({ text, face }: Run): string {
  return face.rtl ? text.split(' ').reverse().join(' ') : text;
}

function splitBefore<Item>(items: Item[], starts: (item: Item) => boolean): Item[][] {
  const groups: Item[][] = [];
  for (const item of items) {
    const group = starts(item) ? undefined : groups.at(-1);
    if (group) group.push(item);
    else groups.push([item]);
  }
  return groups;
}

function withoutTrailingSpace(clusters: Cluster[]): Cluster[] {
  return clusters.slice(0, clusters.findLastIndex(({ text }) => text !== ' ') + 1);
}

function toRuns(clusters: Cluster[]): Run[] {
  const runs: Run[] = [];
  for (const { text, face, level } of clusters) {
    const last = runs.at(-1);
    if (last?.face.slice === face.slice && last.level === level) last.text += text;
    else runs.push({ text, face, level });
  }
  return runs;
}

/** Rule L2 of the Unicode bidirectional algorithm. The shaper turns the letters within a word. */
function inVisualOrder(runs: Run[], level = 0): Run[] {
  if (runs.length <= 1) return runs;
  let wasDeeper = false;
  const groups = splitBefore(runs, (run) => {
    const continues = wasDeeper && run.level > level;
    wasDeeper = run.level > level;
    return !continues;
  }).map((group) => inVisualOrder(group, level + 1));
  return (level % 2 === 1 ? groups.reverse() : groups).flat();
}
