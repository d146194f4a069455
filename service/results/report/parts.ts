import type { Severity } from '../../../core/assessment';
import { type Block, fact, heading, paragraph } from '../../platform/language/blocks';
import type { CareDocument, Chart, Topic } from '../../platform/tables/care-document';
import type {
  Fact,
  Link,
  Picture,
  ReportDocument,
  ReportFinding,
  Summary,
} from '../../platform/tables/report-document';

/** What a report says and in which order. The page, the PDF and the text only decide its looks. */
export type Part =
  | Block
  | { kind: 'verdict'; tone: Summary['tone']; text: string }
  | { kind: 'list'; items: string[] }
  | { kind: 'small'; text: string; links: Link[] }
  | { kind: 'figures'; figures: CareDocument['figures'] }
  | { kind: 'entries'; entries: Topic['entries'] }
  | ({ kind: 'chart' } & Chart)
  | Card
  | Table;

export interface Card {
  kind: 'card';
  severity: Severity;
  badge: string;
  title: string;
  body: Block[];
  pictures?: (Picture & { label: string })[];
  /** Its own name within the page, or that of the card with more about it. */
  anchor?: string;
  leadsTo?: string;
}

export interface Table {
  kind: 'table';
  /** Each `share` is a fraction of the width. */
  columns: { label: string; share: number }[];
  rows: string[][];
}

/** The severity, and what is new about the findings that the card stands for. */
export function badgeOf(
  { severities, labels }: ReportDocument['words'],
  severity: Severity,
  findings: (ReportFinding | undefined)[],
): string {
  const [mark, other] = new Set(findings.flatMap((finding) => finding?.mark ?? []));
  if (mark === undefined) return severities[severity];
  return `${severities[severity]} · ${labels[other ? 'partly_new' : mark]}`;
}

export const anchorOf = (index: number): string => `finding-${index + 1}`;

export function under(title: string, parts: Part[]): Part[] {
  return parts.length > 0 ? [heading(title), ...parts] : [];
}

export function paragraphIf(text: string | null | undefined): Block[] {
  return text ? [paragraph(text)] : [];
}

export function factBlocks(facts: Fact[]): Block[] {
  return facts.flatMap(({ label, text }) => (text ? [fact(label, text)] : []));
}

export function list(items: string[]): Part[] {
  return items.length > 0 ? [{ kind: 'list', items }] : [];
}

export function table(columns: Table['columns'], rows: Table['rows']): Part[] {
  return rows.length > 0 ? [{ kind: 'table', columns, rows }] : [];
}
