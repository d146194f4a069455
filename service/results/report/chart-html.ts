import { type Html, html } from '../../platform/language/html';
import type { Chart, DayMark } from '../../platform/tables/care-document';
import { COLORS, DAY_BARS } from './colors';

// Mail programs drop pictures, SVG and style sheets, and printers drop backgrounds. All keep a
// table cell's border, so that is what a bar is.

const TABLE = html`role="presentation" width="100%" cellpadding="0"`;
const SMALL = `font-size:0.8em;color:${COLORS.muted}`;
const TALLEST = DAY_BARS.trouble.height;

export function chartHtml({ first, last, rows, legend }: Chart, direction: 'ltr' | 'rtl'): Html {
  const [start, end] = direction === 'ltr' ? ['left', 'right'] : ['right', 'left'];
  const ends = (one: Html | string, look: string, other: string): Html =>
    html`<table ${TABLE} cellspacing="0"><tr><td style="text-align:${start};${look}">${one}</td><td style="text-align:${end};white-space:nowrap;${SMALL}">${other}</td></tr></table>`;
  const bars = ({ days, description }: Chart['rows'][number]): Html =>
    html`<div role="img" aria-label="${description}" style="margin:-3px -2px 0.3em"><table ${TABLE} cellspacing="2" style="table-layout:fixed;border-collapse:separate;font-size:0;line-height:0"><tr>${days.map(bar)}</tr></table></div>`;
  return html`<div class="chart" style="margin:0 0 0.9em">
${rows.map((row) => html`<div>${ends(html`<bdi>${row.label}</bdi>`, 'font-size:0.85em', row.text)}${bars(row)}</div>\n`)}${ends(first, SMALL, last)}
<div style="${SMALL}">${legend.map(({ mark, label }) => html`<span style="display:inline-block"><span style="display:inline-block;height:${DAY_BARS[mark].height * 0.6}px;border-left:8px solid ${DAY_BARS[mark].color}"></span>&nbsp;${label}&emsp;</span> `)}</div>
</div>\n`;
}

function bar(mark: DayMark): Html {
  const { height, color } = DAY_BARS[mark];
  return html`<td style="padding:${TALLEST - height}px 0 0;border-bottom:${height}px solid ${color}"></td>`;
}
