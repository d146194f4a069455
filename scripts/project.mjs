// Brings node_modules, dist/ and plugin/build/ up to date. It runs before any package is installed.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('..', import.meta.url));

export const ADMIN_OUTPUTS = ['plugin/build/admin/index.js', 'plugin/build/admin/index.css'];
const BUILD_OUTPUTS = [
  'dist/cli.js',
  'dist/index.js',
  'dist/printer.js',
  'dist/scanner.js',
  'dist/workbook.js',
  'dist/types/index.d.ts',
  'plugin/build/class-contract.php',
  'plugin/build/block/editor.js',
];

function ensureInstalled({ development }) {
  if (!matchesLockFile(development)) {
    step('Installing packages', 'npm', ['ci', '--include=dev', '--no-audit', '--no-fund']);
  } else if (!sqliteLoads()) {
    step('Compiling SQLite for this version of Node.js', 'npm', ['rebuild', 'better-sqlite3']);
  }
}

export function ensureBuilt({ development }) {
  ensureInstalled({ development: development || isBuildStale() });
  // Asked again, because installing builds too.
  if (isBuildStale()) step('Building', process.execPath, ['scripts/build.mjs']);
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
    'plugin/block',
    'plugin/languages',
    'package.json',
    'package-lock.json',
    ...['build', 'build-node', 'build-admin', 'build-plugin'].map((name) => `scripts/${name}.mjs`),
  );
  // The admin bundle is rebuilt only for its own inputs, so it may well be older than the others.
  return isStale(BUILD_OUTPUTS, inputs) || isStale(ADMIN_OUTPUTS, ['admin-ui']);
}

/** Whether an output is missing, or older than an input file or anything in an input folder. */
export function isStale(outputs, inputs) {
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
function step(title, program, args) {
  console.error(`${title}…`);
  // Where SQLite has to be compiled, node-gyp would otherwise use one core.
  const env = { JOBS: 'max', ...process.env };
  const { status, error } = spawnSync(program, args, { cwd: ROOT, env, stdio: ['ignore', 2, 2] });
  if (status !== 0) throw new Error(`${title} failed. ${error?.message ?? 'The cause is above.'}`);
}
