// Builds dist/: the binary, the library, the threads that set PDFs and read workbooks, and the self-contained scanner.
import { chmodSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { loadSource } from './load-source.mjs';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

const common = {
  bundle: true,
  platform: 'node',
  target: 'node20.19',
  format: 'cjs',
  outdir: 'dist',
  logLevel: 'warning',
};

/** Most commands need these, and finding their hundreds of files would take longer than the command. */
const CARRIED = [
  ...['@exodus/bytes', 'commander', 'entities', 'express', 'html-encoding-sniffer', 'htmlparser2'],
  ...['knex', 'meriyah', 'mysql2', 'nodemailer', 'pino', 'tldts', 'undici', 'zod'],
];
const KNEX_DRIVERS = 'better-sqlite3 mariadb mysql oracledb pg pg-query-stream sqlite3 tedious';

/** By who asks, not by name alone: a carried library may need another version of one of ours. */
function leaveOtherLibraries({ onResolve }) {
  onResolve({ filter: /^[^./]/ }, ({ path, importer }) => {
    const isCarried = CARRIED.some((library) => `${path}/`.startsWith(`${library}/`));
    return isCarried || /node_modules/.test(relative('.', importer)) ? null : { external: true };
  });
}

/** V8 reads JSON quicker than the same data as code, and keeps no second copy of it. */
function parseJson({ onLoad }) {
  onLoad({ filter: /\.json$/, namespace: 'file' }, ({ path }) => {
    if (!path.includes('node_modules')) return null;
    const text = JSON.stringify(JSON.parse(readFileSync(path, 'utf8')));
    return { contents: `module.exports = JSON.parse(${JSON.stringify(text)});`, loader: 'js' };
  });
}

/**
 * One character beyond Latin-1 makes V8 hold a whole script at two bytes a character. esbuild leaves
 * such characters in comments, patterns and tagged templates, where an escape means the same.
 */
function narrow(file) {
  const escape = (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
  writeFileSync(file, readFileSync(file, 'utf8').replace(/[\u0100-\uffff]/g, escape));
}

rmSync('dist/compiled', { recursive: true, force: true });
await Promise.all([
  // One function, which cli/bundle.ts compiles and calls.
  build({
    ...common,
    entryPoints: { program: './cli/entry.ts' },
    external: KNEX_DRIVERS.split(' '),
    plugins: [{ name: 'libraries', setup: leaveOtherLibraries }],
    supported: { 'dynamic-import': false },
    banner: { js: '(function (require, module) {' },
    footer: { js: '})' },
  }),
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
    plugins: [{ name: 'json', setup: parseJson }],
    minify: true,
  }),
]);
narrow('dist/program.js');
narrow('dist/scanner.js');
chmodSync('dist/cli.js', 0o755);

const { COMPILED, loadBundle } = await loadSource('cli', ['bundle']);
const { script, exports } = loadBundle();
await exports.loadCommonParts();
mkdirSync('dist/compiled');
writeFileSync(COMPILED, script.createCachedData());
