import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { packageFile } from '../../../runtime/package-files';
import { MINUTE, SECOND } from '../../../runtime/time';
import type { Sheet } from './sheet';

const PRINT_WITHIN_MS = 2 * MINUTE;
/** Opening the fonts takes longer than a usual report, so the thread waits a little for the next. */
const IDLE_MS = 5 * SECOND;
/** Without a limit V8 lets garbage pile up, as if the thread had the machine to itself. */
const HEAP = { maxOldGenerationSizeMb: 256, maxYoungGenerationSizeMb: 8 };

let printer: Worker | undefined;
let idle: NodeJS.Timeout | undefined;

/** Sets a report in a thread of its own. It takes one at a time: ask `sheetFile`, which queues them. */
export async function printApart(sheet: Sheet): Promise<Buffer> {
  clearTimeout(idle);
  const thread = (printer ??= new Worker(packageFile('dist/printer.js'), { resourceLimits: HEAP }));
  try {
    thread.ref();
    thread.postMessage(sheet);
    const signal = AbortSignal.timeout(PRINT_WITHIN_MS);
    const [pdf] = (await once(thread, 'message', { signal })) as [Uint8Array];
    thread.unref();
    idle = setTimeout(endPrinter, IDLE_MS).unref();
    return Buffer.from(pdf.buffer, pdf.byteOffset, pdf.length);
  } catch (error) {
    endPrinter();
    throw error;
  }
}

function endPrinter(): void {
  void printer?.terminate();
  printer = undefined;
}
