import { blocksToHtml } from '../../platform/language/blocks';
import { type Html, html } from '../../platform/language/html';
import { MAIL_STYLES } from '../../platform/outbox/message';
import type { CareDocument, Topic } from '../../platform/tables/care-document';
import { chartHtml } from '../report/chart-html';
import { COLORS, TONE_COLORS } from '../report/colors';
import { careParts } from './outline';

/** Gmail cuts a mail off at about 100 KB, and a site's bars take 3. The PDF has them all. */
const MOST_CHARTED = 15;

const { muted, line, wash, accent } = COLORS;

/** Every style is inline and every layout a table, as mail programs need. It loads nothing. */
export function careMailHtml(document: CareDocument): Html {
  const { language, direction, agency, title, dateline, name } = document;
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
        return isLong
          ? blocksToHtml({ tag: language }, texts, MAIL_STYLES)
          : chartHtml(part, direction);
      }
      case 'entries':
        return html`<div style="margin:0 0 14px">\n${part.entries.map(entryHtml)}</div>\n`;
      case 'small':
        return html`<p style="margin:0 0 8px;font-size:13px;color:${muted};white-space:pre-line">${part.text}${part.links.map(({ label, url }) => html` <a href="${url}" style="color:${accent}">${label}</a>`)}</p>\n`;
      case 'heading':
      case 'text':
        return blocksToHtml({ tag: language }, [part], MAIL_STYLES);
      default:
        throw new Error(`A care report has no ${part.kind}.`);
    }
  });
  // Webmail drops the attributes of the page around it.
  return html`<div lang="${language}" dir="${direction}" style="overflow-wrap:anywhere">
<p style="margin:0 0 16px;font-size:18px;font-weight:700;color:${accent}"><bdi>${agency.name}</bdi></p>
<p style="margin:0;color:${muted}">${title} · ${dateline}</p>
<h1 style="margin:0 0 16px;font-size:20px;line-height:1.3">${name}</h1>
${parts}</div>\n`;
}

/** A row each: beside another, a long word would not fit a phone. */
function figuresHtml(figures: CareDocument['figures']): Html {
  const row = ({ value, label }: CareDocument['figures'][number]): Html =>
    html`<tr><td width="1%" style="padding:4px 14px;white-space:nowrap;font-size:24px;font-weight:700;color:${accent}">${value}</td><td style="padding:4px 0;font-size:15px;line-height:1.3;color:${muted}">${label}</td></tr>`;
  return html`<table role="presentation" width="100%" cellspacing="0" style="margin:0 0 16px;padding:6px 0;border-radius:8px;background:${wash}">${figures.map(row)}</table>\n`;
}

/** The two halves stand side by side where there is room, and one above the other on a phone. */
function entryHtml({ text, sites, detail }: Topic['entries'][number]): Html {
  const half = 'display:inline-block;vertical-align:top;width:49%;min-width:270px';
  return html`<div style="padding:6px 0;border-bottom:1px solid ${line};font-size:15px;line-height:1.4"><div style="${half}">${text}</div> <div style="${half};color:${muted}">${detail}</div>${sites && html`<div style="font-size:13px;color:${muted}">${sites}</div>`}</div>\n`;
}
