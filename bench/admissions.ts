import { Installation } from '../test/lab/installation';
import type { Benchmark } from './benchmark';
import { admitUntil, after, type Load, workerKeyOf } from './load/callers';
import { seedRunningJobs } from './load/seed';
import { bareWordPress } from './peers/bare-wordpress';

/** A job is admitted once a second at most, so there are more than one second can use. */
const JOBS = 8000;
const WARM_UP_MS = 3000;
const MEASURED_MS = 10_000;

/** Signed admissions over HTTP on MariaDB, beside a bare WordPress route on the same server. */
export const admissions: Benchmark = async (lab, databaseServer) => {
  const product = await Installation.create(lab, {
    database: 'MariaDB',
    databaseServer,
    settings: { profile: 'passive-site-v1' },
  });
  await product.serve();
  const jobs = await seedRunningJobs(product, JOBS);
  const load = { origin: product.url, key: workerKeyOf(product.home), jobs };
  const ours = await measure(load);
  await product.stop();
  const peer = await measure(await bareWordPress(lab, databaseServer, load));
  return [
    { name: 'admissions', ours: ours.perSecond, peer: peer.perSecond, unit: 'admissions/s' },
    { name: 'admissions-p99', ours: ours.p99, peer: peer.p99, unit: 'ms (p99)' },
  ];
};

async function measure(load: Load) {
  await admitUntil(load, after(WARM_UP_MS));
  return admitUntil(load, after(MEASURED_MS));
}
