import { setTimeout as sleep } from 'node:timers/promises';
import { MINUTE, SECOND } from '../runtime/time';
import { Installation } from '../test/lab/installation';
import { type Benchmark, percentile, tenths } from './benchmark';
import { cpuSeconds, residentMib } from './load/processes';
import { withService } from './load/seed';
import { addUsualSites } from './load/sites';

/** Until then V8 is still shrinking the heaps, and each task has its first, cold turn. */
const SETTLE_MS = 70 * SECOND;
const IDLE_MS = 60 * SECOND;
const SOAK_MS = 20 * MINUTE;
const SCAN_EVERY_MS = 2 * SECOND;

/** The processor time of a service and a worker, with its spare scanners, that have nothing to do. */
export const idle: Benchmark = async (lab, databaseServer) => {
  const product = await Installation.create(lab, { database: 'MariaDB', databaseServer });
  const processes = [await product.serve(), await product.worker()];
  const used = () => processes.map(({ pid }) => cpuSeconds(pid));
  await sleep(SETTLE_MS);
  const before = used();
  await sleep(IDLE_MS);
  const [service, worker] = used().map(
    (now, nth) => ((now - before[nth]) * SECOND * 100) / IDLE_MS,
  );
  console.error(`  ${tenths(service)}% in the service, ${tenths(worker)}% in the worker`);
  await product.stop();
  return [{ name: 'idle', ours: tenths(service + worker), peer: null, unit: '% of a core' }];
};

/** Median memory in each quarter of twenty minutes, while one request after another goes from form to result. */
export const soak: Benchmark = async (lab, databaseServer) => {
  const product = await Installation.create(lab, {
    database: 'MariaDB',
    databaseServer,
    settings: { profile: 'passive-site-v1' },
  });
  const processes = { service: await product.serve(), worker: await product.worker() };
  const sites = await addUsualSites(lab, SOAK_MS / SCAN_EVERY_MS);
  const samples = { service: [], worker: [] };
  const startedAt = performance.now();
  for (const [index, { host }] of sites.entries()) {
    await sleep(Math.max(0, startedAt + index * SCAN_EVERY_MS - performance.now()));
    for (const [name, { pid }] of Object.entries(processes)) samples[name].push(residentMib(pid));
    await (await product.customer(host).signAndConfirm()).proveByDns();
  }
  const scanned = await withService(product, ({ db }) => db('results').pluck('request_id'));
  console.error(`  ${scanned.length} of ${sites.length} were scanned`);
  await product.stop();
  const quarter = sites.length / 4;
  return Object.entries(samples).flatMap(([name, all]) =>
    [1, 2, 3, 4].map((nth) => ({
      name: `soak-${name}-${nth}`,
      ours: Math.round(percentile(all.slice((nth - 1) * quarter, nth * quarter), 50)),
      peer: null,
      unit: 'MiB (RSS)',
    })),
  );
};
