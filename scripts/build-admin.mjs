// Builds the admin screens into plugin/build/admin.
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { build } from 'esbuild';
import { loadSource } from './load-source.mjs';
import { ROOT } from './project.mjs';

const OUTPUT = join(ROOT, 'plugin/build/admin');

/** Leaves only the exports of contract-values.ts, as literals, so that zod never reaches the browser. */
function evaluateContract({ onLoad }) {
  onLoad({ filter: /contract-values\.ts$/ }, async () => ({
    contents: Object.entries(await loadSource('admin-ui/api', ['contract-values']))
      .map(([name, value]) => `export const ${name} = ${JSON.stringify(value)};`)
      .join('\n'),
  }));
}

rmSync(OUTPUT, { recursive: true, force: true });
await build({
  absWorkingDir: ROOT,
  entryPoints: { index: 'admin-ui/index.tsx', 'index-rtl': 'admin-ui/styles/index-rtl.css' },
  outdir: OUTPUT,
  bundle: true,
  minify: true,
  target: ['chrome111', 'firefox115', 'safari16.4'],
  plugins: [{ name: 'contract', setup: evaluateContract }],
  logLevel: 'warning',
});

for (const name of ['index.js', 'index.css'])
  writeFileSync(join(OUTPUT, `${name}.gz`), gzipSync(readFileSync(join(OUTPUT, name))));
