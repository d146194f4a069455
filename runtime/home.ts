import { existsSync, linkSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { randomHex } from '../plugin/contract/hashing';
import { type Config, homePath } from './config';
import { errorCode } from './errors';

export const INSTALLATION_KEY = 'keys/installation.key';

/** Creates whatever a home lacks. It never replaces a file. */
export function setUpHome(config: Config): void {
  mkdirSync(homePath(config, 'keys'), { recursive: true, mode: 0o700 });
  createOnce(homePath(config, 'config.json'), '{}\n');
  for (const key of ['keys/worker.key', 'keys/bridge.key', INSTALLATION_KEY]) {
    createOnce(homePath(config, key), `${randomHex(64)}\n`);
  }
}

/** A link appears whole or not at all, so two processes that start together agree on one key. */
export function createOnce(path: string, text: string): void {
  if (existsSync(path)) return;
  const draft = `${path}.${process.pid}.tmp`;
  try {
    writeFileSync(draft, text, { mode: 0o600, flush: true });
    linkSync(draft, path);
  } catch (error) {
    if (errorCode(error) !== 'EEXIST') throw error;
  } finally {
    rmSync(draft, { force: true });
  }
}
