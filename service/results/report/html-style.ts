import { COLORS, SEVERITY_COLORS, TONE_COLORS } from './colors';

const { ink, muted, line, wash, accent, paper } = COLORS;

export const REPORT_STYLE = `
* { box-sizing: border-box; }
body { max-width: 52rem; margin: 0 auto; padding: clamp(1rem, 5vw, 3rem); color: ${ink}; background: ${paper};
  font: 1rem/1.55 system-ui, -apple-system, 'Segoe UI', sans-serif; overflow-wrap: anywhere;
  -webkit-print-color-adjust: exact; print-color-adjust: exact; }
a { color: ${accent}; }
p, ul, pre, table { margin: 0 0 0.75rem; }
h1, h2, h3, h4 { line-height: 1.25; break-after: avoid; }
h1 { margin: 0.15rem 0 0.35rem; font-size: clamp(1.5rem, 6vw, 2.3rem); }
h2 { margin: 3rem 0 1rem; padding-bottom: 0.4rem; border-bottom: 2px solid ${ink}; font-size: 1.4rem; }
section:first-of-type h2 { margin-top: 1.75rem; }
h3 { margin: 1.75rem 0 0.75rem; font-size: 1.15rem; }
h4 { margin: 0.4rem 0 0.5rem; font-size: 1.05rem; }
h4 a { color: inherit; text-decoration-color: ${line}; text-underline-offset: 0.2em; }
ul { padding-inline-start: 1.25rem; }
li { margin: 0.3rem 0; }
.agency { display: flex; flex-wrap: wrap; align-items: center; gap: 0.5rem 1rem; margin-bottom: 2rem; color: ${accent}; font-size: 1.15rem; font-weight: 700; }
.agency img { max-width: min(14rem, 100%); max-height: 3.5rem; }
.muted { margin: 0; color: ${muted}; }
.text, .fact { white-space: pre-line; }
/* Piled-up accents in a site's text must not paint over ours. */
.fact, .card, td { overflow: clip; }
.fact { margin-bottom: 0.4rem; }
.fact strong { color: ${muted}; font-weight: 600; }
.fact + .text { margin-top: 0.9rem; }
.verbatim { padding: 0.7rem 0.9rem; border-radius: 6px; background: ${wash}; font: 0.85rem/1.5 ui-monospace, Menlo, Consolas, monospace; white-space: pre-wrap; direction: ltr; }
.button { display: inline-block; margin-top: 0.25rem; padding: 0.65rem 1.25rem; border-radius: 6px; color: ${paper}; background: ${accent}; font-weight: 600; text-decoration: none; }
.verdict { padding: 1rem 1.25rem; border-radius: 8px; font-size: 1.25rem; font-weight: 700; line-height: 1.3; }
.card { margin: 0 0 1rem; padding: 0.9rem 1.1rem; border: 1px solid ${line}; border-inline-start: 4px solid var(--severity); border-radius: 6px; break-inside: avoid; }
.card > :last-child { margin-bottom: 0; }
.card:target { outline: 2px solid var(--severity); }
.picture { display: block; max-width: 100%; height: auto; margin: 0.75rem 0; border: 1px solid ${line}; break-inside: avoid; }
.badge { padding: 0.15rem 0.55rem; border-radius: 4px; color: ${paper}; background: var(--severity); font-size: 0.8rem; font-weight: 700; }
table { width: 100%; border-collapse: collapse; table-layout: fixed; font-size: 0.9rem; }
th, td { padding: 0.4rem 0; padding-inline-end: 0.5rem; border-bottom: 1px solid ${line}; text-align: start; vertical-align: top; }
th { color: ${muted}; }
tr { break-inside: avoid; }
footer { margin-top: 3rem; padding-top: 1rem; border-top: 1px solid ${line}; color: ${muted}; font-size: 0.9rem; }
${Object.entries(SEVERITY_COLORS)
  .map(([severity, color]) => `.${severity} { --severity: ${color}; }`)
  .join('\n')}
${Object.entries(TONE_COLORS)
  .map(([tone, colors]) => `.${tone} { color: ${colors.ink}; background: ${colors.wash}; }`)
  .join('\n')}
@media (min-width: 40rem) {
  .fact { display: grid; grid-template-columns: 9.5rem 1fr; gap: 1rem; }
  section > .fact { grid-template-columns: 13rem 1fr; }
}
@media (max-width: 30rem) { table { font-size: 0.78rem; } }
@page { margin: 18mm; }
@media print {
  html { font-size: 10pt; }
  body { max-width: none; padding: 0; }
  .button::after, .link::after { content: ' (' attr(href) ')'; font-weight: 400; }
}
`;

export const BRIEF_STYLE = `${REPORT_STYLE}
.agency { margin-bottom: 1.25rem; }
section { margin-top: 1.25rem; }
section:first-of-type h2 { margin: 1.6rem 0 0.25rem; padding: 0; border: 0; font-size: 1.15rem; }
.figures { display: flex; flex-wrap: wrap; gap: 0.5rem; margin: 1rem 0; overflow-wrap: normal; }
.figures p { flex: 1 1 40%; margin: 0; padding: 0.6rem 0.8rem; border-radius: 8px; color: ${muted}; background: ${wash}; font-size: 0.85rem; line-height: 1.3; }
.figures strong { display: block; color: ${accent}; font-size: 1.7rem; line-height: 1.2; }
.chart > div { break-inside: avoid; }
.chart table { margin: 0; font-size: inherit; table-layout: auto; }
.chart td { padding: 0; border: 0; vertical-align: bottom; }
.entries { padding: 0; list-style: none; font-size: 0.95rem; line-height: 1.4; }
.entries li { display: grid; column-gap: 1rem; margin: 0; padding: 0.4rem 0; border-bottom: 1px solid ${line}; break-inside: avoid; }
.entries span + span, .entries small { color: ${muted}; }
.entries small { grid-column: 1 / -1; }
.small { margin: 0.4rem 0 0; color: ${muted}; font-size: 0.8rem; white-space: pre-line; }
:not(.small) + .small { margin-top: 1.5rem; }
footer { margin-top: 1.5rem; }
@media (min-width: 36rem) {
  .figures p { flex-basis: 20%; }
  .entries li { grid-template-columns: 1fr 1fr; }
}
@media (max-width: 30rem) { h1 { font-size: 1.25rem; } }
@page { margin: 12mm 16mm; }
@media print {
  html { font-size: 8pt; }
  body { line-height: 1.3; }
  .agency { margin-bottom: 0.5rem; }
  section, :not(.small) + .small, footer { margin-top: 0.6rem; }
  section:first-of-type h2 { margin: 0.8rem 0 0; }
  p, ul { margin-bottom: 0.4rem; }
  .verdict { padding: 0.6rem 1rem; }
  .figures { margin: 0.5rem 0; }
  .entries li { padding-block: 0.15rem; }
  .agency img { max-height: 2.5rem; }
  h1 { font-size: 1.7rem; }
  footer { padding-top: 0.4rem; }
}
`;
