import { readableHost } from '../../../core/readable-host';
import type { ReportDocument } from '../../platform/tables/report-document';
import { outline, type Section } from './outline';

/** A report of any kind, as the web page and the PDF take it. */
export interface Sheet extends Pick<
  ReportDocument,
  'language' | 'direction' | 'agency' | 'title' | 'dateline'
> {
  /** What it is about. */
  name: string;
  /** Not the time of printing, so that one report is always the same file. */
  createdAt: string;
  sections: Section[];
  /** On paper its first section has the first page to itself, and is set smaller to fit it. */
  hasFrontPage: boolean;
  /** It is all meant for one page, so its web page is printed tightly too. */
  isBrief: boolean;
}

export function sheetOf(document: ReportDocument): Sheet {
  const { language, direction, agency, title, dateline } = document;
  return {
    language,
    direction,
    agency,
    title,
    dateline,
    name: readableHost(document.host),
    createdAt: document.releasedAt ?? document.checkedAt,
    sections: outline(document),
    hasFrontPage: document.sections !== undefined,
    isBrief: false,
  };
}
