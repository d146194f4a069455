// Brings node_modules, dist/ and plugin/build/ up to date. It runs before any package is installed.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('..', import.meta.url));

const BUILD_OUTPUTS = [
  'dist/cli.js',
  'dist/index.js',
  'dist/printer.js',
  'dist/program.js',
  'dist/scanner.js',
  'dist/workbook.js',
  'dist/types/index.d.ts',
  'plugin/build/admin/index.js',
  'plugin/build/class-contract.php',
  'plugin/build/block/editor.js',
];

/** `whenBuilt` is called before SQLite is ready, since compiling that leaves a core free. */
export async function ensureBuilt({ development, whenBuilt }) {
  if (!matchesLockFile(development || isBuildStale())) {
    const flags = '--include=dev --ignore-scripts --no-audit --no-fund --loglevel=error';
    await step('Installing packages', `npm ci ${flags}`);
  }
  await Promise.all([
    sqliteLoads() || step('Setting up SQLite', 'npm rebuild better-sqlite3 --loglevel=error'),
    build().then(whenBuilt),
  ]);
}

async function build() {
  if (isBuildStale()) await step('Building', 'node scripts/build.mjs');
}

function matchesLockFile(development) {
  if (!existsSync(join(ROOT, 'node_modules/.package-lock.json'))) return false;
  const installed = readJson('node_modules/.package-lock.json').packages;
  return Object.entries(readJson('package-lock.json').packages)
    .filter(([path, { optional }]) => path !== '' && !optional)
    .filter(([, { dev, devOptional }]) => development || !(dev || devOptional))
    .every(([path, { version }]) => installed[path]?.version === version);
}

function sqliteLoads() {
  const probe = "require('better-sqlite3')(':memory:')";
  return spawnSync(process.execPath, ['-e', probe], { cwd: ROOT }).status === 0;
}

function isBuildStale() {
  const inputs = readJson('tsconfig.json').include.concat(
    'admin-ui',
    'plugin/block',
    'plugin/languages',
    'package.json',
    'package-lock.json',
    ...['build', 'build-node', 'build-admin', 'build-plugin'].map((name) => `scripts/${name}.mjs`),
  );
  return isStale(BUILD_OUTPUTS, inputs);
}

/** Whether an output is missing, or older than an input file or anything in an input folder. */
function isStale(outputs, inputs) {
  const builtAt = Math.min(...outputs.map(changedAt));
  return inputs.flatMap(withContents).some((path) => changedAt(path) > builtAt);
}

/** Folders count too: deleting a file changes only its folder. */
function withContents(path) {
  if (!statSync(join(ROOT, path), { throwIfNoEntry: false })?.isDirectory()) return [path];
  const names = readdirSync(join(ROOT, path), { recursive: true });
  return [path, ...names.map((name) => join(path, name))];
}

function changedAt(path) {
  return statSync(join(ROOT, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;
}

function readJson(path) {
  return JSON.parse(readFileSync(join(ROOT, path), 'utf8'));
}

/** Prints only to stderr, so that the caller's stdout stays fit for a pipe. */
async function step(title, command) {
  console.error(`${title}…`);
  // Where SQLite has to be compiled, node-gyp would otherwise use one core.
  const env = { JOBS: 'max', ...process.env };
  // On Windows npm is a batch file, which only a shell can start.
  const child = spawn(command, { cwd: ROOT, env, shell: true, stdio: ['ignore', 2, 2] });
  const [status] = await once(child, 'exit');
  if (status !== 0) throw new Error(`${title} failed. The cause is above.`);
}
