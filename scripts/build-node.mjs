// Builds dist/: the binary, the library, the threads that set PDFs and read workbooks, and the self-contained scanner.
import { chmodSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

const common = {
  bundle: true,
  platform: 'node',
  target: 'node20.19',
  format: 'cjs',
  outdir: 'dist',
  logLevel: 'warning',
};

await Promise.all([
  build({
    ...common,
    entryPoints: {
      cli: 'cli/main.ts',
      index: 'core/index.ts',
      workbook: 'runtime/workbook/thread.ts',
      printer: 'service/results/report/print/thread.ts',
    },
    packages: 'external',
  }),
  // The sandbox cannot read node_modules, so the scanner carries its libraries.
  build({
    ...common,
    entryPoints: { scanner: 'worker/scanner/main.ts' },
    minify: true,
  }),
]);
chmodSync('dist/cli.js', 0o755);
