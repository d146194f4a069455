import { cpSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';

/** Copies the built package with one bundle rewritten, and gives the copy's binary. */
export function alteredPackage(
  parent: string,
  bundle: 'program.js' | 'scanner.js',
  alter: (source: string) => string,
): string {
  const root = mkdtempSync(`${parent}/package-`);
  for (const path of ['package.json', 'assets', 'dist']) {
    cpSync(path, `${root}/${path}`, { recursive: true });
  }
  rmSync(`${root}/dist/compiled`, { recursive: true });
  symlinkSync(resolve('node_modules'), `${root}/node_modules`);
  writeFileSync(`${root}/dist/${bundle}`, alter(readFileSync(`dist/${bundle}`, 'utf8')));
  return `${root}/dist/cli.js`;
}
