import { buffer } from 'node:stream/consumers';
import { sha256 } from '../../../plugin/contract/hashing';
import { isoTime } from '../../../runtime/time';
import type { Context } from '../../platform/context';
import { blobStore } from '../../platform/context/blob-store';
import type { FileRow } from '../../platform/tables/drafts';
import { demandCurrent } from '../../platform/journal/guard';
import { reportPdf } from '../../results/report/files';
import { underSignature } from '../../authorization/requests/row';
import { withRequest } from '../../authorization/requests/with-request';
import { MissingBlob, readBlob } from '../../platform/blobs/blobs';
import { pack } from './archive';
import { authorityPath, carePath, reportPath, SUMMARY, tryPath } from './paths';
import { readTry, recordJson, type TryRecord } from './record';
import { type BundleFiles, jsonFile, seal } from './seal';
import { evidenceSigningKey } from './signing-key';
import { summaryPage } from './summary';
import { careFile } from '../../results/care/render';

export interface Bundle {
  name: string;
  bytes: Buffer;
  /** What was found damaged or missing. The bundle says so too. */
  gaps: string[];
}

interface Contents {
  files: BundleFiles;
  gaps: string[];
}

/** Writes nothing, so the same record always gives the same bytes. */
export async function exportBundle(ctx: Context, id: number): Promise<Bundle> {
  // A restored database may hold reports that were erased, and lack a Stop.
  await demandCurrent(ctx);
  const key = await evidenceSigningKey(ctx);
  const { row, tries } = await withRequest(
    ctx,
    id,
    async ({ tx, row }) => {
      const tries: TryRecord[] = [];
      for (const each of await underSignature(tx.db, row)) tries.push(await readTry(tx.db, each));
      return { row, tries };
    },
    { timers: false },
  );

  const contents: Contents = { files: new Map(), gaps: [] };
  for (const record of tries) await addTry(ctx, contents, record);
  const { files, gaps } = contents;
  files.set(SUMMARY, Buffer.from(summaryPage(row, tries, gaps, files)));
  const lastAt = tries
    .flatMap(({ events }) => events)
    .reduce((last, { at }) => Math.max(last, at), row.created_at);
  const about = {
    request: id,
    identity: row.identity,
    target: row.target,
    last_event_at: isoTime(lastAt),
    gaps,
  };
  return {
    name: `evidence-${id}-${row.host.slice(0, 100)}.zip`,
    bytes: pack(seal(files, about, key)),
    gaps,
  };
}

async function addTry(ctx: Context, { files, gaps }: Contents, record: TryRecord): Promise<void> {
  const { row, evidence } = record;
  if (!record.intact)
    gaps.push(`What is stored of request ${row.id} no longer matches the digest made at signing.`);
  files.set(tryPath(row, 'record.json'), jsonFile(recordJson(record)));
  const texts = {
    'terms.txt': evidence?.terms,
    'target-summary.txt': evidence?.summary,
    'contract.txt': evidence?.contract,
  };
  for (const [name, text] of Object.entries(texts))
    // Scheduled runs share the texts of the request that was signed.
    if (text && row.run_number === 1) files.set(tryPath(row, name), Buffer.from(text));

  for (const [index, file] of record.files.entries()) {
    const path = authorityPath(row, file, index);
    const bytes = await storedBytes(ctx, file);
    if (bytes && sha256(bytes) === file.sha256) files.set(path, bytes);
    else gaps.push(`${path} is left out: the stored file ${bytes ? 'has changed' : 'is missing'}.`);
  }
  for (const { revision, document } of record.reports) {
    files.set(reportPath(row, revision, 'json'), jsonFile(document));
    files.set(reportPath(row, revision, 'pdf'), await reportPdf(document));
  }
  for (const { month, document } of record.careReports) {
    files.set(carePath(row, month, 'json'), jsonFile(document));
    files.set(carePath(row, month, 'pdf'), (await careFile('pdf', document)).body);
  }
}

async function storedBytes(ctx: Context, file: FileRow): Promise<Buffer | undefined> {
  try {
    return await buffer(await readBlob(blobStore(ctx), file.disk_name, 'original'));
  } catch (error) {
    if (error instanceof MissingBlob) return undefined;
    throw error;
  }
}
