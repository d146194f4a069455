import { openSync, unlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { randomHex } from '../plugin/contract/hashing';

/** The descriptor of a private file without a name, which is gone however this process ends. */
export function openScratchFile(): number {
  const path = join(tmpdir(), `ct-scan-${randomHex(16)}`);
  const descriptor = openSync(path, 'wx+', 0o600);
  unlinkSync(path);
  return descriptor;
}
