import type { Font, GlyphRun } from 'fontkit';

/** All that pdfkit reads of a shaped text. */
type Shaped = Pick<GlyphRun, 'glyphs' | 'positions' | 'advanceWidth'>;

/**
 * Stands in for a font's `layout`, which pdfkit asks for each word with its space and without.
 * No letter joins across a space, so the word is shaped only once, and the space stays on its right.
 * The direction is given because the script would decide it, and turn Arabic digits around.
 */
export function wordByWord(font: Font, direction: 'ltr' | 'rtl'): (text: string) => Shaped {
  const layout = font.layout.bind(font);
  const known = new Map<string, GlyphRun>();
  function shape(word: string): GlyphRun {
    const run = known.get(word) ?? layout(word, [], undefined, undefined, direction);
    known.set(word, run);
    return run;
  }

  return (text) => {
    const words = (text.match(/ |[^ ]+/g) ?? []).map(shape);
    // They are copies, because pdfkit scales them in place.
    const positions = words.flatMap((word) => word.positions.map((each) => ({ ...each })));
    return {
      glyphs: words.flatMap(({ glyphs }) => glyphs),
      positions,
      get advanceWidth() {
        return positions.reduce((sum, { xAdvance }) => sum + xAdvance, 0);
      },
    };
  };
}
