import { writeFile } from 'node:fs/promises';
import { setImmediate as giveWay } from 'node:timers/promises';
import { sha256 } from '../../../plugin/contract/hashing';
import { errorMessage, OperatorError } from '../../../runtime/errors';
import { oneAtATime } from '../../../runtime/one-at-a-time';
import type { ReportDocument } from '../../platform/tables/report-document';
import { reportFileName } from './document';
import { sheetHtml } from './html';
import { printApart } from './pdf';
import { type Sheet, sheetOf } from './sheet';

/** A frozen document of any kind, with how it is laid out and what its files are called. */
export interface Source {
  document: object;
  sheet: () => Sheet;
  fileName: (extension: string) => string;
}

const FORMATS = {
  html: { type: 'text/html; charset=utf-8', render: ({ sheet }: Source) => sheetHtml(sheet()) },
  pdf: { type: 'application/pdf', render: ({ sheet }: Source) => printApart(sheet()) },
  json: {
    type: 'application/json; charset=utf-8',
    render: ({ document }: Source): string => `${JSON.stringify(document, null, 2)}\n`,
  },
};

/** A report with all the images that it may have is about 11 MB. */
const KEPT_BYTES = 32 * 1024 * 1024;

export type ReportFormat = keyof typeof FORMATS;

export interface ReportFile {
  type: string;
  name: string;
  /** Shared by all who asked for it. */
  body: Buffer;
}

/** By format and by the hash of the document, so that only someone who can still read a report gets its file. */
const kept = new Map<string, ReportFile>();
const waiting = new Map<string, Promise<ReportFile>>();
const inTurn = { html: oneAtATime(), pdf: oneAtATime(), json: oneAtATime() };
const handOver = oneAtATime();

/** Never call this inside a transaction: it waits for its turn. */
export function sheetFile(format: ReportFormat, source: Source): Promise<ReportFile> {
  return inTurn[format](() => fileOf(format, source));
}

function reportFile(format: ReportFormat, document: ReportDocument): Promise<ReportFile> {
  return sheetFile(format, sourceOf(document));
}

export function downloadReport(
  format: ReportFormat,
  address: string,
  read: () => Promise<ReportDocument>,
): Promise<ReportFile> {
  return downloadSheet(format, address, async () => sourceOf(await read()));
}

export async function reportPdf(document: ReportDocument): Promise<Buffer> {
  return (await reportFile('pdf', document)).body;
}

/**
 * For a download, of which many may come at once. The report is read only when its turn has come,
 * and once for all who are then waiting for the same `address`.
 */
export async function downloadSheet(
  format: ReportFormat,
  address: string,
  read: () => Promise<Source>,
): Promise<ReportFile> {
  const key = `${format} ${address}`;
  const file =
    waiting.get(key) ??
    inTurn[format](async () => {
      waiting.delete(key);
      return fileOf(format, await read());
    });
  waiting.set(key, file);
  await file;
  // Each answer copies megabytes into its socket. Sixty in one go would hold up every other request.
  await handOver(giveWay);
  return file;
}

export function forgetReportFiles(): void {
  kept.clear();
}

export async function saveReportFile(
  document: ReportDocument,
  format: ReportFormat,
  path: string,
): Promise<void> {
  await saveFile(await reportFile(format, document), path);
}

export async function saveFile({ body }: ReportFile, path: string): Promise<void> {
  try {
    await writeFile(path, body, { mode: 0o600 });
  } catch (error) {
    throw new OperatorError(`Cannot save the report as ${path}: ${errorMessage(error)}`);
  }
}

function sourceOf(document: ReportDocument): Source {
  return {
    document,
    sheet: () => sheetOf(document),
    fileName: (extension) => reportFileName(document, extension),
  };
}

async function fileOf(format: ReportFormat, source: Source): Promise<ReportFile> {
  // Reading, hashing and handing over a large report each take a moment. Others are answered in between.
  await giveWay();
  const key = `${format} ${sha256(JSON.stringify(source.document))}`;
  const known = kept.get(key);
  if (known) return known;
  await giveWay();
  const { type, render } = FORMATS[format];
  const made = await render(source);
  const body = typeof made === 'string' ? Buffer.from(made) : made;
  const file = { type, name: source.fileName(format), body };
  kept.set(key, file);
  let bytes = 0;
  for (const [newestFirst, each] of [...kept].reverse())
    if ((bytes += each.body.length) > KEPT_BYTES) kept.delete(newestFirst);
  return file;
}
