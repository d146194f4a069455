import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

const homes: string[] = [];
afterAll(() => homes.forEach((home) => rmSync(home, { recursive: true, force: true })));

/** A home with these settings and files, removed after the suite. */
export function makeHome(settings: object = {}, files: Record<string, string | Buffer> = {}) {
  const home = mkdtempSync(join(tmpdir(), 'ct-scan-home-'));
  homes.push(home);
  const all = { 'config.json': JSON.stringify(settings), ...files };
  for (const [name, content] of Object.entries(all)) {
    mkdirSync(dirname(join(home, name)), { recursive: true });
    writeFileSync(join(home, name), content);
  }
  return home;
}
