import { parentPort, workerData } from 'node:worker_threads';
import { parseWorkbook } from './parse';
import type { Workbook } from './sheets';

void parseWorkbook(workerData as Uint8Array)
  .catch((): Workbook => ({ fault: 'damaged' }))
  .then((workbook) => parentPort?.postMessage(workbook));
