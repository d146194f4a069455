import { canonicalHash } from '../../../plugin/contract/hashing';
import type { ReportDocument } from '../../platform/tables/report-document';

/**
 * Stands for what a report tells the customer, so that a send can tell whether its preview still holds.
 * Dates, the revision and the age of the advisories are left out: they move by themselves.
 */
export function hashOfReport(document: ReportDocument, notes = document.summary.notes): string {
  const { agency, findings, changes = null, passed, notChecked, summary } = document;
  const told = [
    agency,
    summary.headline,
    summary.ask,
    notes,
    findings,
    changes,
    passed,
    notChecked,
  ];
  // Through JSON, as a sent report has been.
  return canonicalHash(JSON.parse(JSON.stringify(told)));
}

export function reportFileName({ host, checkedAt }: ReportDocument, extension: string): string {
  return `report-${host.slice(0, 100)}-${checkedAt.slice(0, 10)}.${extension}`;
}
