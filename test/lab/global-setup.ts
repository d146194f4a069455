import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync, mkdtempSync, statfsSync } from 'node:fs';
import { startMariaDb } from './mariadb';
import { findProgram } from './programs';

const MEMORY = '/dev/shm';
const ROOM_NEEDED = 8 * 1024 ** 3;

/** Gives every suite TEST_MARIADB_URL, unless it is set already or MariaDB is not installed. */
export default async function setUp(): Promise<void> {
  keepFilesInMemory();
  // A service in the test's own process reads a provider's secret from the real environment.
  process.env.RESTORE_TEST_SECRET = 's'.repeat(40);
  // Suites keep every core busy, so a scanner that gave way to them would miss its deadlines.
  process.env.CT_SCAN_LOW_PRIORITY ??= 'false';
  // Even a service in the test's own process sets its PDFs in the built thread.
  if (!existsSync('dist/printer.js')) execFileSync(process.execPath, ['scripts/build-node.mjs']);
  if (process.env.TEST_MARIADB_URL || !findProgram('mariadbd')) return;
  globalThis.throwawayMariaDb = await startMariaDb();
  process.env.TEST_MARIADB_URL = globalThis.throwawayMariaDb.url;
}

/** Suites create thousands of tables, and would otherwise spend most of their time on flushes. */
function keepFilesInMemory(): void {
  if (!existsSync(MEMORY)) return;
  const { bavail, bsize } = statfsSync(MEMORY);
  if (bavail * bsize < ROOM_NEEDED) return;
  globalThis.scratchFolder = process.env.TMPDIR = mkdtempSync(`${MEMORY}/ct-scan-`);
  // The sandboxed scanner runs as another user.
  chmodSync(globalThis.scratchFolder, 0o755);
}
