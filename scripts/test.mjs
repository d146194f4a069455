// `npm test`: installs, builds, lints, and runs every suite that this machine can run.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { labObstacle, runInLab } from './lab-namespace.mjs';
import { ensureBuilt, ROOT } from './project.mjs';
import { installSystemPackages, missingPackages, REQUIREMENTS } from './system-packages.mjs';

/** More than there are labs, so that none is left with all the slow suites. */
const E2E_SHARDS = 8;
const FAILURE_LINES = 16;
const CROWDED = 'test/e2e/(fleet|rotation)';
/** Short-lived objects then die young, which spares a tenth of the processor time. */
const ROOMY_HEAP = '--max-semi-space-size=64';

const jestArguments = process.argv.slice(2);
const skipsFail = /^(true|1)$/i.test(process.env.CI ?? '');
const tally = { passed: 0, failed: 0, skipped: 0 };
const failures = [];
const skippedSuites = new Set();
const unmet = new Set();

try {
  await runEverything();
} catch (error) {
  fail(error.message);
}
// At the end, since suites that run side by side bury each other's output.
if (failures.length > 0) console.log(`\nFailed:\n${failures.join('\n')}\n`);
const { passed, failed, skipped } = tally;
console.log(`${passed} passed, ${failed} failed${skipped > 0 ? `, ${skipped} skipped` : ''}`);
process.exitCode = failed > 0 ? 1 : 0;

async function runEverything() {
  let linted;
  await ensureBuilt({
    development: true,
    whenBuilt() {
      installSystemPackages(REQUIREMENTS);
      linted = runScript('lint', { ...process.env, NODE_OPTIONS: ROOMY_HEAP });
    },
  });
  const obstacle = labObstacle();
  // Outside the lab the end-to-end suites skip themselves, which is how they get named.
  const isWhole = !obstacle && jestArguments.length === 0;
  const unitTested = runJest('unit', runHere);
  await Promise.all([
    unitTested,
    linted,
    isWhole
      ? runLabsSideBySide(unitTested)
      : linted.then(() => runJest('e2e', obstacle ? runHere : runInLab)),
  ]);
  // These take both cores, and beside other suites their scans would miss their deadlines.
  if (isWhole) await runJest('e2e', runInLab, [CROWDED]);
  if (isWhole && missingPackages(['faketime']).length === 0) await runScript('faults');

  if (skippedSuites.size > 0) explainSkips(obstacle);
  else if (tally.passed + tally.failed === 0) fail('No test ran.');
}

/** Scans spend most of their time pausing, so two labs run at once, and a third after `unitTested`. */
async function runLabsSideBySide(unitTested) {
  const shards = Array.from({ length: E2E_SHARDS }, (_, n) => `--shard=${n + 1}/${E2E_SHARDS}`);
  const others = `--testPathIgnorePatterns=${CROWDED}`;
  const work = shards.map((shard) => () => runJest('e2e', runInLab, [shard, others])).values();
  const lane = async () => {
    for (const run of work) await run();
  };
  await Promise.all([lane(), lane(), unitTested.then(lane)]);
}

async function runHere([program, ...args], env = process.env) {
  const [status] = await once(spawn(program, args, { cwd: ROOT, env, stdio: 'inherit' }), 'exit');
  return status;
}

async function runScript(name, env) {
  if ((await runHere(['npm', 'run', '--silent', name], env)) !== 0) fail(`npm run ${name} failed.`);
}

async function runJest(project, run, moreArguments = []) {
  const folder = mkdtempSync(join(tmpdir(), 'ct-scan-results-'));
  const output = join(folder, 'results.json');
  try {
    const failedBefore = tally.failed;
    const status = await run([
      ...[process.execPath, ROOMY_HEAP, 'node_modules/jest/bin/jest.js'],
      ...[...jestArguments, ...moreArguments],
      ...[`--selectProjects=${project}`, '--passWithNoTests', '--json', `--outputFile=${output}`],
    ]);
    if (existsSync(output)) JSON.parse(readFileSync(output, 'utf8')).testResults.forEach(count);
    if (status !== 0 && tally.failed === failedBefore) fail(`jest ended with status ${status}.`);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

function count(file) {
  const tests = file.assertionResults;
  const name = relative(ROOT, file.name);
  // A file that cannot be loaded has no test to blame.
  if (file.status === 'failed' && !tests.some(({ status }) => status === 'failed'))
    fail(name, file.message);

  for (const { status, ancestorTitles, fullName, failureMessages } of tests) {
    if (status === 'passed') tally.passed++;
    if (status === 'failed') fail(`${name}: ${fullName}`, failureMessages[0]);
    if (status === 'passed' || status === 'failed') continue;
    const suite = ancestorTitles.find((title) => /\(needs .+\)$/.test(title));
    // Tests that the caller left out by name were not asked for.
    if (!suite && jestArguments.some((given) => /^(-t|--testNamePattern)/.test(given))) continue;
    tally[skipsFail ? 'failed' : 'skipped']++;
    skippedSuites.add(`${name}: ${suite ?? fullName}`);
    for (const need of suite?.match(/\(needs (.+)\)$/)[1].split(', ') ?? []) unmet.add(need);
  }
}

function explainSkips(obstacle) {
  console.log(skipsFail ? '\nSkipped, which is a failure with CI=true:' : '\nSkipped:');
  for (const suite of skippedSuites) console.log(`  ${suite}`);
  if (unmet.delete('lab')) console.log(obstacle ?? 'Suites that need the lab belong in test/e2e.');
  const packages = missingPackages([...unmet]);
  if (packages.length > 0) console.log(`To run them, install: ${packages.join(' ')}`);
}

function fail(what, details = '') {
  const lines = details.split('\n').filter((line) => /\S/.test(line) && !/^\s+at /.test(line));
  const shown = lines.slice(0, FAILURE_LINES).map((line) => `    ${line.slice(0, 300)}`);
  failures.push(`  ${what}`, ...shown);
  tally.failed++;
}
