import { readableHost } from '../../../core/readable-host';
import { blocksToHtml } from '../../platform/language/blocks';
import { Html, html } from '../../platform/language/html';
import type { ReportDocument } from '../../platform/tables/report-document';
import { REPORT_STYLE } from './html-style';
import { outline } from './outline';
import type { Part } from './parts';

/** A whole page that loads nothing and runs nothing, so it can be saved and passed on. */
export function reportHtml(document: ReportDocument): string {
  const { agency, title } = document;
  const host = readableHost(document.host);
  const { logo } = agency;
  return html`<!doctype html>
<html lang="${document.language}" dir="${document.direction}">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<meta name="robots" content="noindex">
<title>${title}: ${host} · ${agency.name}</title>
<link rel="icon" href="data:,">
<style>${new Html(REPORT_STYLE)}</style>
</head>
<body>
<header>
<div class="agency">${logo && html`<img src="data:${logo.type};base64,${logo.base64}" alt="">`}<bdi>${agency.name}</bdi></div>
<p class="muted">${title}</p>
<h1>${host}</h1>
<p class="muted">${document.dateline}</p>
</header>
<main>
${outline(document).map(
  (section) =>
    html`<section>\n<h2>${section.title}</h2>\n${section.parts.map(partHtml)}</section>\n`,
)}</main>
<footer><bdi>${agency.name}</bdi>${agency.contact && html`<br>${agency.contact}`}</footer>
</body>
</html>
`.text;
}

function partHtml(part: Part): Html {
  switch (part.kind) {
    case 'heading':
      return html`<h3>${part.text}</h3>\n`;
    case 'verdict':
      return html`<p class="verdict ${part.tone}">${part.text}</p>\n`;
    case 'list':
      return html`<ul>${part.items.map((item) => html`<li>${item}</li>`)}</ul>\n`;
    case 'card':
      return html`<div class="card ${part.severity}"${part.anchor && html` id="${part.anchor}"`}>
<span class="badge">${part.badge}</span>
<h4>${part.leadsTo ? html`<a href="#${part.leadsTo}">${part.title}</a>` : part.title}</h4>
${blocksToHtml(part.body)}${part.pictures?.map(({ type, base64, width, height, label }) => html`<img class="picture" src="data:${type};base64,${base64}" width="${width}" height="${height}" alt="${label}">`)}</div>\n`;
    case 'table':
      return html`<table>
<thead><tr>${part.columns.map(({ label, share }) => html`<th scope="col" style="width:${Math.round(share * 100)}%">${label}</th>`)}</tr></thead>
<tbody>${part.rows.map((cells) => html`<tr>${cells.map((cell) => html`<td>${cell}</td>`)}</tr>\n`)}</tbody>
</table>\n`;
    default:
      return blocksToHtml([part]);
  }
}
