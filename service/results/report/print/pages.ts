import { buffer } from 'node:stream/consumers';
import PDFDocument from 'pdfkit';
import { COLORS } from '../colors';
import type { Section } from '../outline';
import type { Sheet } from '../sheet';
import { type Column, gap, heightOf, kept, type Strip, StripMaker } from './strips';
import { sayLabel } from '../../../../core/language/formats';

/** A4, in points. */
const PAGE = { width: 595.28, height: 841.89, margin: 52, footer: 20 };
const TEXT: Column = { start: PAGE.margin, width: PAGE.width - 2 * PAGE.margin };
const ROOM = PAGE.height - 2 * PAGE.margin - PAGE.footer;
const SCALES = [1, 0.95, 0.9, 0.85, 0.8, 0.75];
const LOGO = { width: 150, height: 40 };

export async function printSheet(sheet: Sheet): Promise<Buffer> {
  const pdf = new PDFDocument({
    size: [PAGE.width, PAGE.height],
    margin: 0,
    lang: sheet.language,
    displayTitle: true,
    info: {
      Title: sayLabel({ tag: sheet.language }, sheet.title, sheet.name),
      Author: sheet.agency.name,
      Creator: 'ct-scan',
      CreationDate: new Date(sheet.createdAt),
    },
  });
  const maker = new StripMaker(pdf, { tag: sheet.language }, sheet.direction, sheet.isBrief);
  const head = (sheet.isBrief ? briefMasthead : masthead)(pdf, maker, sheet);
  const set = ({ title, parts }: Section, column = TEXT): Strip[] => [
    ...(title ? sectionTitle(pdf, maker, title, column) : [gap(8)]),
    ...parts.flatMap((part) => maker.part(part, column)),
  ];
  const { sections } = sheet;
  const [summary, ...detail] = sections;
  const fitted =
    summary &&
    sheet.hasFrontPage &&
    fit(pdf, (column) => set(summary, column), ROOM - heightOf(head));
  const pages = fitted
    ? [[...head, fitted], ...paginate(detail.flatMap((section) => set(section)))]
    : paginate([...head, ...sections.flatMap((section) => set(section))]);
  for (const [index, strips] of pages.entries()) {
    if (index > 0) pdf.addPage();
    drawFrom(PAGE.margin, strips);
    drawFrom(PAGE.height - PAGE.margin, footer(maker, sheet, `${index + 1}/${pages.length}`));
  }
  pdf.end();
  return buffer(pdf);
}

/** Sets something a little smaller until it fits. Null if it would be too small to read. */
function fit(
  pdf: PDFKit.PDFDocument,
  set: (column: Column) => Strip[],
  room: number,
): Strip | null {
  for (const scale of SCALES) {
    const width = TEXT.width / scale;
    const strips = set({ start: (PAGE.width - width) / 2, width });
    const height = heightOf(strips) * scale;
    if (height > room) continue;
    const draw = (top: number): void => {
      pdf.save().scale(scale, scale, { origin: [PAGE.width / 2, top] });
      drawFrom(top, strips);
      pdf.restore();
    };
    return { height, draw };
  }
  return null;
}

function masthead(pdf: PDFKit.PDFDocument, maker: StripMaker, sheet: Sheet): Strip[] {
  const { agency, title, name, dateline } = sheet;
  const muted = { size: 10, color: COLORS.muted };
  return [
    ...logo(pdf, maker, sheet, 'start'),
    ...maker.text(
      agency.name,
      { size: 13, color: COLORS.accent, bold: true, direction: 'auto' },
      TEXT,
    ),
    ...(agency.contact ? maker.text(agency.contact, { ...muted, size: 8.5 }, TEXT) : []),
    gap(18),
    ...maker.text(title, muted, TEXT),
    ...maker.text(name, { size: name.length > 40 ? 14 : 22, color: COLORS.ink, bold: true }, TEXT),
    ...maker.text(dateline, muted, TEXT),
  ];
}

/** The logo stands beside the words, and takes no room of its own. */
function briefMasthead(pdf: PDFKit.PDFDocument, maker: StripMaker, sheet: Sheet): Strip[] {
  const { agency, title, name, dateline } = sheet;
  const picture = logo(pdf, maker, sheet, 'end').map((strip) => ({ ...strip, height: 0 }));
  const beside = { ...TEXT, width: TEXT.width - picture.length * (LOGO.width + 12) };
  const muted = { size: 10, color: COLORS.muted };
  const brand = { size: 13, color: COLORS.accent, bold: true, direction: 'auto' } as const;
  return [
    ...picture,
    ...maker.text(agency.name, brand, beside),
    ...maker.text(agency.contact ?? '', { ...muted, size: 8.5 }, beside),
    gap(6),
    ...maker.text(`${title} · ${dateline}`, muted, beside),
    ...maker.text(name, { size: name.length > 40 ? 13 : 18, color: COLORS.ink, bold: true }, TEXT),
  ];
}

function logo(
  pdf: PDFKit.PDFDocument,
  maker: StripMaker,
  sheet: Sheet,
  side: 'start' | 'end',
): Strip[] {
  const { agency, direction } = sheet;
  if (agency.logo === null) return [];
  const bytes = Buffer.from(agency.logo.base64, 'base64');
  // A failed image leaves its PDF unable to end, so it is tried on a scrap of paper first.
  try {
    new PDFDocument().image(bytes);
  } catch {
    return [];
  }
  const start = TEXT.start + (side === 'end' ? TEXT.width - LOGO.width : 0);
  const left = maker.leftOf({ start, width: LOGO.width });
  const options: PDFKit.Mixins.ImageOption = {
    fit: [LOGO.width, LOGO.height],
    valign: 'center',
    ...((direction === 'rtl') === (side === 'start') && { align: 'right' }),
  };
  return [{ height: LOGO.height + 8, draw: (top) => pdf.image(bytes, left, top, options) }];
}

function sectionTitle(
  pdf: PDFKit.PDFDocument,
  maker: StripMaker,
  title: string,
  column: Column,
): Strip[] {
  return [
    gap(20),
    ...kept([
      { height: 0, draw: () => pdf.outline.addItem(title) },
      ...maker.text(title, { size: 15, color: COLORS.ink, bold: true }, column),
      gap(2),
      maker.rule(column, COLORS.ink, 1.2),
      gap(9),
    ]),
  ];
}

function footer(maker: StripMaker, { title, name }: Sheet, page: string): Strip[] {
  const lines = maker.text(`${page} · ${title} · ${name}`, { size: 8, color: COLORS.muted }, TEXT);
  return [maker.rule(TEXT, COLORS.line, 0.5), gap(5), ...lines.slice(0, 1)];
}

function drawFrom(top: number, strips: Strip[]): void {
  let y = top;
  for (const { draw, height } of strips) {
    draw?.(y);
    y += height;
  }
}

function paginate(strips: Strip[]): Strip[][] {
  const pages: Strip[][] = [];
  let page: Strip[] = [];
  for (const strip of strips) {
    if (strip.draw && heightOf(page) + strip.height > ROOM) {
      const afterBreak = page.findLastIndex(({ keep }) => !keep) + 1;
      const carried = heightOf(page.slice(afterBreak)) < ROOM / 2 ? page.splice(afterBreak) : [];
      pages.push(page);
      page = carried.filter(({ draw }, index) => index > 0 || draw);
    }
    page.push(strip);
  }
  return page.length > 0 ? [...pages, page] : pages;
}
