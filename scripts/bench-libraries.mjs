// `npm run bench:libraries -- FOLDER LIST`: library versions on saved pages, beside retire.js's.
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const [folder, list] = process.argv.slice(2);
if (list === undefined) {
  console.error('Usage: npm run bench:libraries -- FOLDER_OF_PAGES jsrepository-v5.json');
  process.exit(2);
}
const inProject = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));
const outfile = inProject('.cache/bench-libraries.cjs');
await build({
  entryPoints: [inProject('bench/libraries.ts')],
  outfile,
  bundle: true,
  platform: 'node',
});
createRequire(import.meta.url)(outfile).compareLibraries(folder, list);
