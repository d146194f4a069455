// The service inside the benchmark's own process, where its days can pass at once.
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { build } from 'esbuild';
import { PRODUCT } from '../../test/lab/product';

export const IS_FIRST_LAYOUT = existsSync(`${PRODUCT}/service/index.ts`);

/** Where each part is today, and where release 0.2.0 has it. */
const PARTS = {
  loadConfig: ['runtime/config'],
  createLogger: ['runtime/log'],
  buildSiteResult: ['worker/scanner/site/result'],
  startService: ['service/entry/wiring/start', 'service/index'],
  advanceSeries: ['service/authorization/series/scheduler', 'service/series/scheduler'],
  catchUp: ['service/results/sites/catch-up', 'service/sites/catch-up'],
  retentionKeeper: ['service/compliance/retention/keep', 'service/retention/keep'],
  journalKeeper: ['service/compliance/replay/keep', 'service/journal/keep'],
};

/** Compiles them from the source of the product that is measured. */
export async function loadParts() {
  const contents = Object.entries(PARTS)
    .map(([name, files]) => `export { ${name} } from './${files.at(IS_FIRST_LAYOUT ? -1 : 0)}';`)
    .join('\n');
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: PRODUCT },
    bundle: true,
    platform: 'node',
    packages: 'external',
    supported: { 'dynamic-import': false },
    write: false,
  });
  const module = { exports: {} as Record<keyof typeof PARTS, (...args: unknown[]) => never> };
  const file = `${PRODUCT}/dist/cli.js`;
  const run = new Function('module', 'require', '__filename', '__dirname', outputFiles[0].text);
  run(module, createRequire(file), file, `${PRODUCT}/dist`);
  return module.exports;
}
