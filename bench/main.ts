import { Argument, program } from 'commander';
import { Lab } from '../test/lab/lab';
import { startMariaDb } from '../test/lab/mariadb';
import { admin } from './admin';
import { admissions } from './admissions';
import { analyzeSpeed } from './analyze';
import { arabic } from './arabic';
import { backup } from './backup';
import type { Benchmark, Figure } from './benchmark';
import { care } from './care';
import { checkList, longList } from './check-list';
import { clientList } from './client-list';
import { flood } from './flood';
import { har } from './har';
import { pdf } from './pdf';
import { retention } from './retention';
import { features } from './features';
import { scans } from './scans';
import { queuePaint, screens, wordPressScreens } from './screens';
import { siteCare } from './site-care';
import { sites } from './sites';
import { idle, soak } from './soak';
import { stop, stopAll } from './stop';
import { storage, storageCare } from './storage';
import { importing } from './import';
import { troubles } from './troubles';
import { upload } from './upload';
import { wake } from './wake';

/** What must neither exhaust the memory nor block the service. */
const LOADS: Record<string, Benchmark> = { 'client-list': clientList, flood, har, pdf };

const BENCHMARKS: Record<string, Benchmark> = {
  admissions,
  'check-list': checkList,
  'long-list': longList,
  scans,
  'site-care': siteCare,
  storage,
  'storage-care': storageCare,
  wake,
  admin,
  sites,
  care,
  stop,
  'stop-all': stopAll,
  'queue-paint': queuePaint,
  screens,
  'wordpress-screens': wordPressScreens,
  arabic,
  features,
  idle,
  soak,
  retention,
  analyze: analyzeSpeed,
  troubles,
  upload,
  backup,
  import: importing,
  ...LOADS,
};

/** The rows of the manual's table of targets. Another checkout need not have all our screens. */
const TARGETS = [
  ...['stop', 'check-list', 'admissions', 'scans', 'storage', 'storage-care'],
  process.env.CT_SCAN_BENCH_PRODUCT ? 'queue-paint' : 'screens',
  ...['arabic', 'idle'],
];

/** It is to end within 15 minutes, so the others run only by name. */
const USUAL = [...TARGETS, 'wordpress-screens', 'features', 'stop-all', 'analyze'];

/** Names that stand for several benchmarks. */
const SETS: Record<string, string[]> = { targets: TARGETS, loads: Object.keys(LOADS) };

/** A benchmark that fails costs only its own figures, and the exit code. */
async function* measure(names: string[]): AsyncGenerator<Figure> {
  const mariadb = await startMariaDb();
  try {
    for (const name of names) {
      console.error(`Measuring ${name}…`);
      const began = performance.now();
      try {
        yield* inOwnLab(BENCHMARKS[name], mariadb.url);
      } catch (error) {
        console.error(`${name} failed.`, error);
        process.exitCode = 1;
      }
      console.error(`  ${name} took ${Math.round((performance.now() - began) / 1000)} s`);
    }
  } finally {
    await mariadb.stop();
  }
}

/** Nothing that one benchmark leaves running may slow the next. */
async function* inOwnLab(benchmark: Benchmark, mariadbUrl: string): AsyncGenerator<Figure> {
  const lab = await Lab.start();
  try {
    yield* await benchmark(lab, mariadbUrl);
  } finally {
    await lab.stop();
  }
}

function line({ name, ours, peer, unit }: Record<keyof Figure, unknown>): string {
  const cell = (value: unknown) => `${value ?? '-'}`.padStart(8);
  return `${`${name}`.padEnd(36)}${cell(ours)}${cell(peer)}  ${unit}`;
}

program
  .name('npm run bench --')
  .addArgument(
    new Argument('[names...]', 'what to measure').choices(Object.keys({ ...BENCHMARKS, ...SETS })),
  )
  .option('--json', 'print an array of { name, ours, peer, unit }')
  .action(async (names: string[], { json }) => {
    const named = names.flatMap((name) => SETS[name] ?? name);
    const figures: Figure[] = [];
    if (!json) console.log(line({ name: 'name', ours: 'ours', peer: 'peer', unit: 'unit' }));
    for await (const figure of measure(named.length > 0 ? named : USUAL)) {
      figures.push(figure);
      if (!json) console.log(line(figure));
    }
    if (json) console.log(JSON.stringify(figures, null, 2));
  })
  .parseAsync();
