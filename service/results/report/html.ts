import { blocksToHtml } from '../../platform/language/blocks';
import { Html, html } from '../../platform/language/html';
import type { ReportDocument } from '../../platform/tables/report-document';
import { chartHtml } from './chart-html';
import { BRIEF_STYLE, REPORT_STYLE } from './html-style';
import type { Part } from './parts';
import { type Sheet, sheetOf } from './sheet';
import { textHtml } from '../../platform/language/codes';
import { sayLabel } from '../../../core/language/formats';

export function reportHtml(document: ReportDocument): string {
  return sheetHtml(sheetOf(document));
}

/** A whole page that loads nothing and runs nothing, so it can be saved and passed on. */
export function sheetHtml(sheet: Sheet): string {
  const { agency, title, name } = sheet;
  const { logo } = agency;
  return html`<!doctype html>
<html lang="${sheet.language}" dir="${sheet.direction}">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<meta name="robots" content="noindex">
<title>${sayLabel({ tag: sheet.language }, title, name)} · ${agency.name}</title>
<link rel="icon" href="data:,">
<style>${new Html(sheet.isBrief ? BRIEF_STYLE : REPORT_STYLE)}</style>
</head>
<body>
<header>
<div class="agency">${logo && html`<img src="data:${logo.type};base64,${logo.base64}" alt="">`}<bdi>${agency.name}</bdi></div>
<p class="muted">${title}</p>
<h1>${name}</h1>
<p class="muted">${sheet.dateline}</p>
</header>
<main>
${sheet.sections.map(
  (section) =>
    html`<section>\n${section.title && html`<h2>${section.title}</h2>\n`}${section.parts.map((part) => partHtml(part, sheet, section.title !== ''))}</section>\n`,
)}</main>
<footer><bdi>${agency.name}</bdi>${agency.contact && html`<br>${agency.contact}`}</footer>
</body>
</html>
`.text;
}

function partHtml(part: Part, { language: tag, direction }: Sheet, isUnderTitle: boolean): Html {
  const language = { tag };
  switch (part.kind) {
    case 'heading':
      return isUnderTitle ? html`<h3>${part.text}</h3>\n` : html`<h2>${part.text}</h2>\n`;
    case 'small':
      return html`<p class="small">${part.text}${part.links.map(({ label, url }) => html` <a href="${url}">${label}</a>`)}</p>\n`;
    case 'figures':
      return html`<div class="figures">${part.figures.map(({ value, label }) => html`<p><strong>${value}</strong> ${label}</p>`)}</div>\n`;
    case 'entries':
      return html`<ul class="entries">${part.entries.map(({ text, sites, detail }) => html`<li><span>${text}</span> <span>${detail}</span> <small>${sites}</small></li>\n`)}</ul>\n`;
    case 'chart':
      return chartHtml(part, direction);
    case 'verdict':
      return html`<p class="verdict ${part.tone}">${part.text}</p>\n`;
    case 'list':
      return html`<ul>${part.items.map((item) => html`<li>${textHtml(language, item)}</li>`)}</ul>\n`;
    case 'card':
      return html`<div class="card ${part.severity}"${part.anchor && html` id="${part.anchor}"`}>
<span class="badge">${part.badge}</span>
<h4>${part.leadsTo ? html`<a href="#${part.leadsTo}">${part.title}</a>` : part.title}</h4>
${blocksToHtml(language, part.body)}${part.pictures?.map(({ type, base64, width, height, label }) => html`<img class="picture" src="data:${type};base64,${base64}" width="${width}" height="${height}" alt="${label}">`)}</div>\n`;
    case 'table':
      return html`<table>
<thead><tr>${part.columns.map(({ label, share }) => html`<th scope="col" style="width:${Math.round(share * 100)}%">${label}</th>`)}</tr></thead>
<tbody>${part.rows.map((cells) => html`<tr>${cells.map((cell) => html`<td>${textHtml(language, cell)}</td>`)}</tr>\n`)}</tbody>
</table>\n`;
    default:
      return blocksToHtml(language, [part]);
  }
}
