import type { CareDocument, Chart, DayMark, Topic } from '../../../platform/tables/care-document';
import { COLORS, DAY_BARS, SEVERITY_COLORS, TONE_COLORS } from '../colors';
import type { Picture, ReportDocument } from '../../../platform/tables/report-document';
import type { Card, Part, Table } from '../parts';
import { type Line, type TextStyle, Typesetter } from './typesetter';
import { type InLanguage, sayLabel } from '../../../../core/language/formats';

/** A slice of the page, one line or picture high. Pages break only between strips. */
export interface Strip {
  height: number;
  draw?: (top: number) => void;
  /** Stays on the same page as the next one, if it can. */
  keep?: boolean;
}

/** Measured from the side where reading starts. */
export interface Column {
  start: number;
  width: number;
}

interface Cell extends Column {
  text: string;
  style: TextStyle;
  /** It stands at the side where reading ends. */
  atEnd?: boolean;
}

const BODY: TextStyle = { size: 9.5, color: COLORS.ink };
const LABEL: TextStyle = { ...BODY, color: COLORS.muted };
const SMALL: TextStyle = { ...LABEL, size: 8 };
const CODE: TextStyle = { size: 8, color: COLORS.ink, mono: true, direction: 'ltr' };
const USUAL = { leading: 1.48, heading: 12, padding: 11, space: 1 };
/** For a report that is to fit one page. `space` scales the gaps around headings and paragraphs. */
const TIGHT = { leading: 1.34, heading: 11, padding: 7, space: 0.5 };
/** A card up to this high is never split over two pages. */
const WHOLE_CARD = 200;
const TALLEST_PICTURE = 420;

export const gap = (height: number): Strip => ({ height });
/** Space above something. It does not part a heading from what follows. */
const lead = (height: number): Strip => ({ height, keep: true });
export const kept = (strips: Strip[]): Strip[] => strips.map((strip) => ({ ...strip, keep: true }));
export const heightOf = (strips: Strip[]): number =>
  strips.reduce((sum, { height }) => sum + height, 0);

const inset = ({ start, width }: Column, before: number, after = 0): Column => ({
  start: start + before,
  width: width - before - after,
});

/** Decides how each part of a report looks on paper. */
export class StripMaker {
  private readonly typesetter: Typesetter;
  private readonly look: typeof USUAL;

  constructor(
    private readonly pdf: PDFKit.PDFDocument,
    private readonly language: InLanguage,
    private readonly direction: ReportDocument['direction'],
    isTight: boolean,
  ) {
    this.look = isTight ? TIGHT : USUAL;
    this.typesetter = new Typesetter(pdf, direction);
  }

  part(part: Part, column: Column): Strip[] {
    const { heading, padding, space } = this.look;
    switch (part.kind) {
      case 'heading':
        return [
          lead(12 * space),
          ...kept([
            ...this.text(part.text, { ...BODY, size: heading, bold: true }, column),
            gap(5 * space),
          ]),
        ];
      case 'text':
        return [lead(2), ...this.text(part.text, BODY, column), gap(4 * space)];
      case 'fact': {
        const label = { start: column.start, width: column.width * 0.25 - 8 };
        const value = inset(column, column.width * 0.25);
        return [
          ...this.cells([
            { ...label, text: part.label, style: LABEL },
            { ...value, text: part.text, style: BODY },
          ]),
          gap(3),
        ];
      }
      case 'verbatim': {
        const lines = this.text(part.text, CODE, inset(column, 8, 8));
        return [lead(2), ...this.box(lines, column, COLORS.wash, 6), gap(5)];
      }
      case 'verdict': {
        const { ink, wash } = TONE_COLORS[part.tone];
        const lines = this.text(
          part.text,
          { size: 13, color: ink, bold: true },
          inset(column, 14, 14),
        );
        return [...this.box(lines, column, wash, padding), gap(6 * space)];
      }
      case 'list':
        return part.items.flatMap((text) => [
          ...this.cells([
            { ...inset(column, 2), text: '•', style: LABEL },
            { ...inset(column, 13), text, style: BODY },
          ]),
          gap(2),
        ]);
      case 'button': {
        const style = { size: 10, color: COLORS.paper, bold: true };
        const strips = this.pill(part.label, style, column, COLORS.accent, 7, part.url);
        // On paper a button leads nowhere.
        const address = part.url.replace(/^mailto:([^?]*).*/, '$1');
        return [
          lead(4),
          ...kept([...strips, gap(3)]),
          ...this.text(address, { ...LABEL, size: 8 }, column),
        ];
      }
      case 'link': {
        const text = sayLabel(this.language, part.label, part.url);
        const lines = this.text(text, { size: 8, color: COLORS.accent }, column);
        return this.linked(lines, column, part.url);
      }
      case 'small':
        return [
          lead(3),
          ...this.text(part.text, SMALL, column),
          ...part.links.flatMap((link) => this.part({ kind: 'link', ...link }, column)),
        ];
      case 'figures':
        return this.figures(part.figures, column);
      case 'entries':
        return [...part.entries.flatMap((entry) => this.entry(entry, column)), gap(2)];
      case 'chart':
        return this.chart(part, column);
      case 'card':
        return this.card(part, column);
      case 'table':
        return this.table(part, column);
    }
  }

  text(text: string, style: TextStyle, column: Column): Strip[] {
    return this.cells([{ ...column, text, style }]);
  }

  rule(column: Column, color: string, height: number): Strip {
    return {
      height,
      draw: (top) => this.pdf.rect(this.leftOf(column), top, column.width, height).fill(color),
    };
  }

  leftOf({ start, width }: Column): number {
    return this.direction === 'ltr' ? start : this.pdf.page.width - start - width;
  }

  /** Texts side by side. Neither their first nor their last line is left alone on a page. */
  private cells(cells: Cell[]): Strip[] {
    const wrapped = cells.map((cell) => ({
      cell,
      lines: this.typesetter.wrap(cell.text, cell.style, cell.width),
    }));
    const size = Math.max(...cells.map(({ style }) => style.size));
    const length = Math.max(...wrapped.map(({ lines }) => lines.length));
    return Array.from({ length }, (_, index) => ({
      height: size * this.look.leading,
      keep: length > 1 && (index === 0 || index === length - 2),
      draw: (top) => {
        for (const { cell, lines } of wrapped) {
          const line = lines[index];
          if (line) this.drawLine(line, cell, top + size * 1.1);
        }
      },
    }));
  }

  private drawLine(line: Line, cell: Cell, baseline: number): void {
    const start = cell.start + (cell.atEnd ? cell.width - line.width : 0);
    const left = this.leftOf(cell.style.mono ? cell : { start, width: line.width });
    this.typesetter.draw(line, cell.style, left, baseline);
  }

  private card(
    { severity, badge, title, body, anchor, pictures = [] }: Card,
    column: Column,
  ): Strip[] {
    const color = SEVERITY_COLORS[severity];
    const inside = inset(column, 13);
    const badgeStyle = { size: 7.5, color: COLORS.paper, bold: true };
    const titleStyle = { ...BODY, size: 10.5, bold: true };
    const head = [
      ...this.pill(badge, badgeStyle, inside, color, 1),
      gap(3),
      ...this.text(title, titleStyle, inside),
      gap(anchor ? 3 : 0),
    ];
    const strips = [
      ...kept(head),
      ...body.flatMap((block) => this.part(block, inside)),
      ...pictures.flatMap((picture) => this.picture(picture, inside)),
    ];
    const whole = heightOf(strips) <= WHOLE_CARD ? kept(strips) : strips;
    return [...this.shaded(whole, { start: column.start, width: 2.5 }, color), gap(11)];
  }

  private picture({ base64, width, height }: Picture, column: Column): Strip[] {
    // A pixel is three quarters of a point, as in a browser.
    const scale = Math.min(0.75, column.width / width, TALLEST_PICTURE / height);
    const size = { width: width * scale, height: height * scale };
    const left = this.leftOf({ start: column.start, width: size.width });
    const draw = (top: number): void => {
      this.pdf.image(Buffer.from(base64, 'base64'), left, top, size);
      this.pdf.rect(left, top, size.width, size.height).lineWidth(0.5).stroke(COLORS.line);
    };
    return [gap(5), { height: size.height, draw }, gap(2)];
  }

  private entry({ text, sites, detail }: Topic['entries'][number], column: Column): Strip[] {
    const half = column.width / 2;
    const lines = [
      ...this.cells([
        { ...inset(column, 0, half + 18), text, style: { ...BODY, size: 9 } },
        { ...inset(column, half), text: detail, style: { ...LABEL, size: 9 } },
      ]),
      ...(sites ? this.text(sites, SMALL, column) : []),
    ];
    return [...kept([gap(1), ...lines, gap(2)]), this.rule(column, COLORS.line, 0.5)];
  }

  private figures(figures: CareDocument['figures'], column: Column): Strip[] {
    const step = (column.width - 14) / figures.length;
    const line = (part: 'value' | 'label', style: TextStyle): Strip[] =>
      this.cells(
        figures.map((figure, index) => {
          const start = column.start + 14 + index * step;
          return { start, width: step - 10, text: figure[part], style };
        }),
      );
    const values = line('value', { size: 18, color: COLORS.accent, bold: true });
    const labels = line('label', { ...LABEL, size: 8.5 });
    return [lead(4), ...this.box([...kept(values), ...labels], column, COLORS.wash, 5), gap(6)];
  }

  private chart({ first, last, rows, legend }: Chart, column: Column): Strip[] {
    const half = column.width / 2;
    const ends = (one: string, style: TextStyle, other: string): Strip[] =>
      this.cells([
        { ...inset(column, 0, half), text: one, style },
        { ...inset(column, half), text: other, style: SMALL, atEnd: true },
      ]);
    const step = column.width / 4;
    const keys = legend.map(({ mark, label }, index) => ({
      mark,
      key: { start: column.start + index * step, width: 6 },
      cell: {
        start: column.start + index * step + 10,
        width: step - 14,
        text: label,
        style: SMALL,
      },
    }));
    const labels = this.cells(keys.map(({ cell }) => cell));
    const drawKeys = (top: number): void => {
      for (const { mark, key } of keys) this.drawBar(mark, key, top + 9, 0.45);
    };
    return [
      ...rows.flatMap(({ label, text, days }, index) => [
        ...kept([gap(index > 0 ? 4 : 0), ...ends(label, { ...BODY, size: 8.5 }, text)]),
        this.bars(days, column),
      ]),
      ...kept([...ends(first, SMALL, last), gap(2), { height: 0, draw: drawKeys }]),
      ...labels,
      gap(4),
    ];
  }

  private bars(days: DayMark[], column: Column): Strip {
    const [scale, space] = [0.7, 2];
    const height = DAY_BARS.trouble.height * scale;
    const step = (column.width + space) / days.length;
    const draw = (top: number): void => {
      for (const [index, mark] of days.entries()) {
        const day = { start: column.start + index * step, width: step - space };
        this.drawBar(mark, day, top + height, scale);
      }
    };
    return { height: height + 1, draw };
  }

  private drawBar(mark: DayMark, column: Column, bottom: number, scale: number): void {
    const height = DAY_BARS[mark].height * scale;
    this.rule(column, DAY_BARS[mark].color, height).draw?.(bottom - height);
  }

  private table({ columns, rows }: Table, column: Column): Strip[] {
    const row = (texts: string[], style: TextStyle): Strip[] => {
      let { start } = column;
      const cells = columns.map(({ share }, index) => {
        const cell = { start, width: column.width * share - 8, text: texts[index] ?? '', style };
        start += column.width * share;
        return cell;
      });
      return [...kept([gap(3), ...this.cells(cells), gap(3)]), this.rule(column, COLORS.line, 0.5)];
    };
    const labels = columns.map(({ label }) => label);
    return [
      ...kept(row(labels, { ...LABEL, size: 8.5, bold: true })),
      ...rows.flatMap((texts) => row(texts, { ...BODY, size: 8.5 })),
      gap(6),
    ];
  }

  /** A box that is only as wide as its text. */
  private pill(
    text: string,
    style: TextStyle,
    column: Column,
    color: string,
    padding: number,
    url?: string,
  ): Strip[] {
    const side = padding + 5;
    const inside = inset(column, side, side);
    const widths = this.typesetter.wrap(text, style, inside.width).map(({ width }) => width);
    const outside = { start: column.start, width: Math.max(...widths) + 2 * side };
    const strips = this.box(this.text(text, style, inside), outside, color, padding);
    return url === undefined ? strips : this.linked(strips, outside, url);
  }

  private box(strips: Strip[], column: Column, color: string, padding: number): Strip[] {
    const padded = [
      ...kept([gap(padding)]),
      ...strips.slice(0, -1),
      ...kept(strips.slice(-1)),
      gap(padding),
    ];
    return this.shaded(padded, column, color);
  }

  private shaded(strips: Strip[], column: Column, color: string): Strip[] {
    // The overlap keeps viewers from showing hairlines between the strips.
    return behind(strips, (top, height) =>
      this.pdf.rect(this.leftOf(column), top, column.width, height + 0.75).fill(color),
    );
  }

  private linked(strips: Strip[], column: Column, url: string): Strip[] {
    return behind(strips, (top, height) =>
      this.pdf.link(this.leftOf(column), top, column.width, height, url),
    );
  }
}

function behind(strips: Strip[], draw: (top: number, height: number) => unknown): Strip[] {
  return strips.map((strip) => ({
    ...strip,
    draw(top) {
      draw(top, strip.height);
      strip.draw?.(top);
    },
  }));
}
