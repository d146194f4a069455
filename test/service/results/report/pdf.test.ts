import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import PDFDocument from 'pdfkit';
import { reportPdf } from '../../../../service/results/report/files';
import { Typesetter } from '../../../../service/results/report/print/typesetter';
import {
  EVERYTHING,
  siteCareReport,
  FORTY_FINDINGS,
  HOSTILE,
  NAMES,
  pngLogo,
  sampleReport,
} from './samples';
import { describeWith } from '../../../lab/requirements';

const STYLE = { size: 10, color: 'black' };
const runsOf = (text: string, direction: 'ltr' | 'rtl' = 'ltr') =>
  new Typesetter(new PDFDocument(), direction).wrap(text, STYLE, 500).flatMap(({ runs }) => runs);

test('every script has its glyphs, in the font of its own language', () => {
  const printed = runsOf(NAMES.join('\n')).map(({ text }) => text);
  expect(printed.join('')).not.toContain('\ufffd');
  expect(runsOf('🙂')[0].text).toBe('\ufffd');
  expect(['直', '直す', '直한'].map((text) => runsOf(text)[0].face.slice.family)).toEqual([
    'noto-sans-sc',
    'noto-sans-jp',
    'noto-sans-kr',
  ]);
});

test('right-to-left text is reordered and its brackets mirrored, but its numbers are not turned', () => {
  const runs = runsOf('By אור (חיפה) 2027').filter(({ text }) => text.trim());
  expect(runs.map(({ text, face }) => [text.trim(), face.rtl])).toEqual([
    ['By', false],
    ['2027', false],
    ['(', true],
    ['חיפה', true],
    [')', true],
    ['אור', true],
  ]);
});

test('any text can be set and drawn, within its column', () => {
  const pdf = new PDFDocument();
  const typesetter = new Typesetter(pdf, 'ltr');
  // Letters and marks of one block in any order: the shapers' rules meet what no language writes.
  const blocks = [
    0,
    0x300,
    0x580,
    0x600,
    ...Array.from({ length: 11 }, (_, n) => 0x900 + n * 128),
    0x1780,
    0x2000,
  ];
  const text = fc
    .tuple(
      fc.constantFrom(...blocks),
      fc.array(fc.integer({ min: -4, max: 127 }), { maxLength: 40, size: 'max' }),
    )
    .map(([block, points]) =>
      points
        .map((n) => (n < 0 ? ' a\u200c\u200d'.at(n) : String.fromCodePoint(block + n)))
        .join(''),
    );
  fc.assert(
    fc.property(text, (given) => {
      for (const line of typesetter.wrap(given, STYLE, 100)) {
        typesetter.draw(line, STYLE, 0, 20);
        expect(line.width).toBeLessThan(125);
      }
    }),
    { seed: 7, numRuns: 150 },
  );
});

test('a logo that cannot be read is left out, and one report is always one file', async () => {
  const good = await reportPdf(sampleReport());
  expect(good.includes('/Subtype /Image')).toBe(true);
  expect(good.equals(await reportPdf(sampleReport()))).toBe(true);
  for (const logo of [
    pngLogo(Buffer.from('damaged')),
    { type: 'image/jpeg', bytes: Buffer.from('ffd8ff', 'hex') },
  ]) {
    const pdf = await reportPdf(sampleReport({}, { logo }));
    expect([pdf.includes('/Subtype /Image'), pdf.toString('latin1', pdf.length - 6)]).toEqual([
      false,
      '%%EOF\n',
    ]);
  }
});

describeWith(['pdftotext'], 'read back', () => {
  const read = async (report, mode: string) =>
    execFileSync('pdftotext', [mode, '-', '-'], { input: await reportPdf(report) }).toString();

  test('forty findings are all there', async () => {
    const report = sampleReport(FORTY_FINDINGS);
    const text = (await read(report, '-layout')).replace(/\s+/g, ' ');
    for (const { title } of report.findings) expect(text).toContain(title);
    expect(text).toContain('01/01/2027, 09:30:00 https://bakery.example.com/robots.txt 404');
  });

  test('the summary is the first page, however much was found', async () => {
    for (const findings of [[], EVERYTHING]) {
      const [first, second] = (await read(siteCareReport(findings), '-layout')).split('\f');
      expect(first).toMatch(
        /Summary[^]*Pages that we read: 13[^]*does not tell you[^]*not checked for vuln/,
      );
      expect(second).toMatch(/^\s*Is it up, and still yours/);
    }
  });

  test('the words of a right-to-left line are drawn from the right, a space apart', async () => {
    const words = ['אחד', 'שניים', 'שלושה'];
    const report = sampleReport({}, { agency: { organization: words.join(' ') } });
    const boxes = await read(report, '-bbox');
    const [first, second, third] = words.map((word) => {
      const drawn = [...word].reverse().join('');
      const box = new RegExp(`xMin="([\\d.]+)".*xMax="([\\d.]+)".*>${drawn}<`).exec(boxes);
      return { left: Number(box[1]), right: Number(box[2]) };
    });
    expect(first.left - second.right).toBeCloseTo(3.5, 0);
    expect(second.left - third.right).toBeCloseTo(3.5, 0);
  });

  test('hostile text stays inside the margins', async () => {
    const boxes = await read(sampleReport(HOSTILE), '-bbox');
    const edges = Array.from(boxes.matchAll(/xMax="([\d.]+)"/g), ([, x]) => Number(x));
    expect(Math.max(...edges)).toBeGreaterThan(500);
    expect(Math.max(...edges)).toBeLessThan(548);
  });
});
