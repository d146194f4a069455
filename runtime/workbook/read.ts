import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { errorCode } from '../errors';
import { packageFile } from '../package-files';
import { SECOND } from '../time';
import { type Workbook, WORKBOOK_LIMITS } from './sheets';

const ZIP = '504b0304';
/** The container of .xls, and of any Office file that needs a password to open. */
const COMPOUND = 'd0cf11e0';
const HEAP = { maxOldGenerationSizeMb: 384 };

/** Undefined if the bytes are no workbook of any kind. The library blocks, so it has a thread of its own. */
export async function readWorkbook(bytes: Uint8Array): Promise<Workbook | undefined> {
  const file = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const signature = file.toString('hex', 0, 4);
  if (signature === COMPOUND)
    return { fault: file.includes('EncryptedPackage', 0, 'utf16le') ? 'password' : 'xls' };
  if (signature !== ZIP) return undefined;

  const options = { workerData: bytes, resourceLimits: HEAP };
  const thread = new Worker(packageFile('dist/workbook.js'), options);
  const signal = AbortSignal.timeout(WORKBOOK_LIMITS.seconds * SECOND);
  try {
    return ((await once(thread, 'message', { signal })) as [Workbook])[0];
  } catch (error) {
    if (signal.aborted || errorCode(error) === 'ERR_WORKER_OUT_OF_MEMORY')
      return { fault: 'too_large' };
    throw error;
  } finally {
    await thread.terminate();
  }
}
