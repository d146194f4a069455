import { blocksToHtml } from '../../platform/language/blocks';
import { type Html, html } from '../../platform/language/html';
import { MAIL_STYLES } from '../../platform/outbox/message';
import type { CareDocument } from '../../platform/tables/care-document';
import { inChunks } from '../../../runtime/lists';
import { chartHtml } from '../report/chart-html';
import { COLORS, TONE_COLORS } from '../report/colors';
import type { Table } from '../report/parts';
import { careParts } from './outline';

/** Gmail cuts a mail off at about 100 KB, and a site's bars take 3. The PDF has them all. */
const MOST_CHARTED = 15;

const { muted, line, wash, accent } = COLORS;

/** Every style is inline and every layout a table, as mail programs need. It loads nothing. */
export function careMailHtml(document: CareDocument): Html {
  const { language, direction } = document;
  const parts = careParts(document).map((part) => {
    switch (part.kind) {
      case 'verdict': {
        const colors = TONE_COLORS[part.tone];
        return html`<p style="margin:0 0 14px;padding:14px 18px;border-radius:8px;font-size:18px;line-height:1.3;font-weight:700;color:${colors.ink};background:${colors.wash}">${part.text}</p>\n`;
      }
      case 'figures':
        return figuresHtml(part.figures);
      case 'chart': {
        const isLong = part.rows.length > MOST_CHARTED;
        const texts = part.rows.map(({ label, text }) => ({ kind: 'fact' as const, label, text }));
        return isLong ? blocksToHtml(texts, MAIL_STYLES) : chartHtml(part, direction);
      }
      case 'table':
        return tableHtml(part, direction === 'ltr' ? 'left' : 'right');
      case 'small':
        return html`<p style="margin:0 0 8px;font-size:13px;color:${muted};white-space:pre-line">${part.text}${part.links.map(({ label, url }) => html` <a href="${url}" style="color:${accent}">${label}</a>`)}</p>\n`;
      case 'heading':
      case 'text':
        return blocksToHtml([part], MAIL_STYLES);
      default:
        throw new Error(`A care report has no ${part.kind}.`);
    }
  });
  // Webmail drops the attributes of the page around it.
  return html`<div lang="${language}" dir="${direction}" style="overflow-wrap:anywhere;hyphens:auto">\n${parts}</div>\n`;
}

function figuresHtml(figures: CareDocument['figures']): Html {
  const cell = ({ value, label }: CareDocument['figures'][number]): Html =>
    html`<td valign="top" style="padding:10px 14px;font-size:14px;line-height:1.3;color:${muted}"><strong style="font-size:26px;color:${accent}">${value}</strong><br>${label}</td>`;
  return html`<table role="presentation" width="100%" cellspacing="0" style="table-layout:fixed;margin:0 0 16px;border-radius:8px;background:${wash}">${inChunks(figures, 2).map((pair) => html`<tr>${pair.map(cell)}</tr>`)}</table>\n`;
}

function tableHtml({ columns, rows, asides }: Table, align: string): Html {
  const look = `padding:6px 0;padding-inline-end:8px;border-bottom:1px solid ${line}`;
  const row = (cells: string[], index: number): Html =>
    html`<tr valign="top">${cells.map((cell, column) => html`<td style="${look}">${cell}${column === 0 && asides?.[index] && html`<br><small style="font-size:12px;color:${muted}">${asides[index]}</small>`}</td>`)}</tr>\n`;
  return html`<table width="100%" cellspacing="0" style="table-layout:fixed;margin:0 0 14px;font-size:14px;line-height:1.4">
<tr valign="top">${columns.map(({ label, share }) => html`<th scope="col" align="${align}" width="${Math.round(share * 100)}%" style="${look};color:${muted}">${label}</th>`)}</tr>
${rows.map(row)}</table>\n`;
}
