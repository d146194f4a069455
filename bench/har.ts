import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, mkdtempSync, openSync, rmSync, writeSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { COMMAND } from '../test/lab/product';
import type { Benchmark, Figure } from './benchmark';
import { peakMemory } from './load/watch';

const BYTES = 250e6;
const HOME = 'https://example.com/';
const PAGE = '<!doctype html><title>Bakery</title><p>Fresh bread.<script src="/0.js"></script>';

const entry = (url: string, mimeType: string, text: string) =>
  JSON.stringify({
    pageref: 'page_1',
    startedDateTime: '2027-01-01T10:00:00.000Z',
    request: { method: 'GET', url, headers: [] },
    response: { status: 200, headers: [], content: { size: text.length, mimeType, text } },
  });

/** One page and a million small entries, all of kinds that may matter and so cannot be dropped. */
function writeRecording(path: string): void {
  const file = openSync(path, 'w');
  let size = writeSync(file, `{"log":{"entries":[${entry(HOME, 'text/html', PAGE)}`);
  for (let next = 0; size < BYTES;) {
    const batch = Array.from({ length: 500 }, () => [
      entry(`${HOME}${next}.js`, 'text/javascript', 'window.loaded = true;'),
      entry(`${HOME}part/${next++}`, 'text/html', '<p>More bread.</p>'),
    ]);
    size += writeSync(file, `,${batch.flat().join()}`);
  }
  writeSync(file, ']}}');
  closeSync(file);
}

/** `ct-scan check --har` on a recording of 250 MB. */
export const har: Benchmark = async (): Promise<Figure[]> => {
  const folder = mkdtempSync(join(tmpdir(), 'ct-scan-har-'));
  try {
    const path = join(folder, 'site.har');
    writeRecording(path);
    const check = spawn(
      process.execPath,
      [COMMAND, 'check', '--profile', 'site-care-v1', '--har', path],
      {
        env: { CT_SCAN_HOME: folder, CT_SCAN_COMPONENT_LOOKUPS: 'false' },
        stdio: ['ignore', 'ignore', 'inherit'],
      },
    );
    const memory = await peakMemory('har', check.pid, once(check, 'exit'));
    if (check.exitCode !== 0)
      throw new Error(`check ended with ${check.exitCode ?? check.signalCode}`);
    return [memory];
  } finally {
    rmSync(folder, { recursive: true });
  }
};
