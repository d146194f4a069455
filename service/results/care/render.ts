import { blocksToText, paragraph } from '../../platform/language/blocks';
import type { Letter } from '../../platform/outbox/message';
import type { CareDocument } from '../../platform/tables/care-document';
import {
  downloadSheet,
  type ReportFile,
  type ReportFormat,
  sheetFile,
  type Source,
} from '../report/files';
import { sheetHtml } from '../report/html';
import type { Sheet } from '../report/sheet';
import { toBlocks } from '../report/text';
import { careMailHtml } from './mail';
import { careParts } from './outline';

/** A whole page that loads nothing and runs nothing. */
export function careHtml(document: CareDocument): string {
  return sheetHtml(sheetOf(document));
}

export function careText(document: CareDocument): string {
  const { title, dateline, name } = document;
  const heading = paragraph(`${title} · ${dateline}\n${name}`);
  const language = { tag: document.language };
  const blocks = careParts(document).flatMap((part) => toBlocks(language, part));
  return blocksToText(language, [heading, ...blocks]);
}

/** The whole report, with its PDF attached. Links go into its `blocks`, which follow the report. */
export function careLetter(document: CareDocument): Letter {
  return {
    subject: document.subject,
    body: { html: careMailHtml(document), text: careText(document) },
    blocks: [],
    attachments: [
      {
        filename: sourceOf(document).fileName('pdf'),
        contentType: 'application/pdf',
        content: async () => (await careFile('pdf', document)).body,
      },
    ],
  };
}

/** Never call this inside a transaction: it waits for its turn. */
export function careFile(format: ReportFormat, document: CareDocument): Promise<ReportFile> {
  return sheetFile(format, sourceOf(document));
}

/** For a download, of which many may come at once: all who wait for one `address` share one reading. */
export function downloadCare(
  format: ReportFormat,
  address: string,
  read: () => Promise<CareDocument>,
): Promise<ReportFile> {
  return downloadSheet(format, `care ${address}`, async () => sourceOf(await read()));
}

function sourceOf(document: CareDocument): Source {
  const { sites, month } = document;
  const about = sites.length === 1 ? sites.map(({ site }) => site.slice(0, 100)) : [];
  return {
    document,
    sheet: () => sheetOf(document),
    fileName: (extension) => `${['care', ...about, month].join('-')}.${extension}`,
  };
}

function sheetOf(document: CareDocument): Sheet {
  const { language, direction, agency, title, name, dateline } = document;
  return {
    language,
    direction,
    agency,
    title,
    name,
    dateline,
    createdAt: document.until,
    sections: [{ title: '', parts: careParts(document) }],
    hasFrontPage: true,
    isBrief: true,
  };
}
