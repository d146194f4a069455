import { parentPort } from 'node:worker_threads';
import type { ReportDocument } from '../../../platform/tables/report-document';
import { printReport } from './pages';

// Built as dist/printer.js. A fault is left unhandled: it ends this thread, and reaches the caller.

parentPort?.on('message', (document: ReportDocument) => {
  void printReport(document).then((pdf) => parentPort?.postMessage(pdf));
});
