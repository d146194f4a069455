import { parentPort } from 'node:worker_threads';
import type { Sheet } from '../sheet';
import { printSheet } from './pages';

// Built as dist/printer.js. A fault is left unhandled: it ends this thread, and reaches the caller.

parentPort?.on('message', (sheet: Sheet) => {
  void printSheet(sheet).then((pdf) => parentPort?.postMessage(pdf));
});
