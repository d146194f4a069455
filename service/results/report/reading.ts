import type { AdvisoryData } from '../../../core/advisories/advise';
import type { AdvisedAssessment, Finding } from '../../../core/assessment';
import { foreignText } from '../../platform/language/blocks';
import type { Phrase, Say } from '../../platform/language/wording';
import type { Fact, ReportChanges, ReportDocument } from '../../platform/tables/report-document';

/** What a scan found, in words, whatever its profile. A report is composed from this. */
export interface Reading extends Pick<
  ReportDocument,
  | 'php'
  | 'findings'
  | 'seen'
  | 'software'
  | 'passed'
  | 'notChecked'
  | 'advisories'
  | 'data'
  | 'sections'
  | 'coverage'
> {
  /** The scan's findings as the checks gave them, in the order that `findings` has before a review. */
  unworded: Finding[];
  changes?: Omit<ReportChanges, 'text'>;
  /** The headline if no finding calls for action. */
  quietHeadline: string;
  /** Replaces the general headline for serious findings. */
  urgentHeadline?: string;
  intro: string[];
  caveats: string[];
}

export const NOTHING_READ: Omit<Reading, 'quietHeadline'> = {
  php: { verdict: 'unknown', version: null },
  findings: [],
  unworded: [],
  seen: [],
  software: [],
  passed: [],
  notChecked: [],
  advisories: null,
  data: [],
  intro: [],
  caveats: [],
};

/** Leaves out those without a value. */
export function facts(say: Say, entries: [label: Phrase, text: string | null][]): Fact[] {
  return entries.flatMap(([label, text]) =>
    text ? [{ label: say(label), text: foreignText(text) }] : [],
  );
}

export function onOneLine(evidence: string): string {
  return evidence.replace(/[\s\p{Cc}\p{Cf}]+/gu, ' ').trim();
}

export interface Advisories {
  data: AdvisoryData;
  now: number;
  /** The scan's assessment under them, if the caller has that already. */
  advised?: AdvisedAssessment | undefined;
}
