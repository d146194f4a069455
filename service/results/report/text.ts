import { attributionFor, recordsOf } from '../../../core/advisories/attribution';
import { type Block, blocksToText, fact, heading, paragraph } from '../../platform/language/blocks';
import type { ReportDocument } from '../../platform/tables/report-document';
import { outline } from './outline';
import type { Part } from './parts';
import { summaryParts } from './summary-parts';
import type { InLanguage } from '../../../core/language/formats';

/** The owner's summary, for the mail and the status page. It stands alone there, so it credits the feed itself. */
export function summaryBlocks(document: ReportDocument): Block[] {
  const { summary, findings, advisories } = document;
  const named = summary.actions.flatMap((action) =>
    action.findings.flatMap((index) => findings[index] ?? []),
  );
  const notice = attributionFor(named, advisories?.components);
  const credit: Block[] = [
    heading(document.words.labels.data),
    ...recordsOf(named).map((link) => ({ kind: 'link' as const, ...link })),
  ];
  return [
    ...summaryParts(document, 'mail').flatMap((part) => toBlocks({ tag: document.language }, part)),
    ...(notice === null ? [] : [...credit, paragraph(notice)]),
  ];
}

/** The whole report. It opens with its headline. */
export function reportText(document: ReportDocument): string {
  const language = { tag: document.language };
  return blocksToText(
    language,
    outline(document).flatMap(({ title, parts }, index) => [
      ...(index > 0 ? [paragraph(`== ${title} ==`)] : []),
      ...parts.flatMap((part) => toBlocks(language, part)),
    ]),
  );
}

export function toBlocks(language: InLanguage, part: Part): Block[] {
  switch (part.kind) {
    case 'verdict':
      return [heading(part.text)];
    case 'card': {
      // One paragraph, so that a card still holds together without its frame.
      const lines = part.body.map((block) => blocksToText(language, [block]).trimEnd());
      return [fact(part.title, part.badge), paragraph(lines.join('\n'))];
    }
    case 'list':
      return [paragraph(part.items.map((item) => `• ${item}`).join('\n'))];
    case 'small':
      return [paragraph(part.text), ...part.links.map(({ label, url }) => fact(label, url))];
    case 'figures':
      return part.figures.map(({ label, value }) => fact(label, value));
    case 'chart':
      return part.rows.map(({ label, text, description }) =>
        fact(label, [text, description].filter(Boolean).join('\n')),
      );
    case 'entries': {
      const items = part.entries.map(
        ({ text, sites, detail }) => `${sites ? `${text} (${sites})` : text} – ${detail}`,
      );
      return toBlocks(language, { kind: 'list', items });
    }
    case 'table': {
      const rows = [part.columns.map(({ label }) => label), ...part.rows];
      return [paragraph(rows.map((cells) => cells.join(' | ')).join('\n'))];
    }
    default:
      return [part];
  }
}
