import { closeSync, lstatSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join, posix } from 'node:path';
import { OperatorError } from '../../runtime/errors';
import { openScratchFile } from '../../runtime/scratch-file';
import { Archive, type Attachments, MAX_MEGABYTES } from './har-entries';
import { type Bytes, bytesInPlace, withBytesOf } from './json-items';
import { isZip, Zip, ZipFault } from './zip';

/** Playwright names a body by its hash. So a recording cannot have any other file of this machine read. */
const BODY_NAME = /^([\w-]+\/)?[0-9a-f]{40}\.[\w-]+$/;

/** Opens a HAR file, or the zip in which Playwright keeps one together with its bodies. */
export function withArchive<T>(path: string, use: (archive: Archive) => T): Promise<T> {
  return withBytesOf(path, '--har', async (bytes) => {
    if (!isZip(bytes)) return use(new Archive(bytes, path, filesIn(dirname(path))));
    try {
      return await withZipped(path, bytes, use);
    } catch (error) {
      if (!(error instanceof ZipFault)) throw error;
      throw new OperatorError(`--har: ${path} cannot be unpacked: ${error.message}.`);
    }
  });
}

async function withZipped<T>(path: string, bytes: Bytes, use: (archive: Archive) => T): Promise<T> {
  const zip = new Zip(bytes, statSync(path).size);
  // The Finder adds a twin of each file, under __MACOSX.
  const found = [...zip.files].filter(([name]) => /^(?!__MACOSX\/).*\.har$/i.test(name));
  const [name, har] = found[0] ?? [];
  if (name === undefined || har === undefined || found.length > 1)
    throw new OperatorError(`--har: ${path} must hold one .har file, and holds ${found.length}.`);
  if (har.size > MAX_MEGABYTES * 1e6)
    throw new OperatorError(`--har: ${path} is larger than ${MAX_MEGABYTES} MB when unpacked.`);
  const bodies: Attachments = (body) => {
    const file = zip.files.get(posix.join(posix.dirname(name), body));
    return file && { size: file.size, read: () => zip.read(file) };
  };

  // A recording may hold passwords, so no copy of it may stay behind.
  const copy = openScratchFile();
  try {
    await zip.stream(har, (chunk) => writeFileSync(copy, chunk));
    return use(new Archive(bytesInPlace(copy), path, bodies));
  } finally {
    closeSync(copy);
  }
}

/** For a zip that was unpacked, as Safari does with downloads, or a recording with `content: 'attach'`. */
function filesIn(folder: string): Attachments {
  return (name) => {
    if (!BODY_NAME.test(name)) return undefined;
    const path = join(folder, name);
    const file = lstatSync(path, { throwIfNoEntry: false });
    return file?.isFile() ? { size: file.size, read: () => readFileSync(path) } : undefined;
  };
}
