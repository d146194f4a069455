import { Installation } from '../test/lab/installation';
import { waitFor } from '../test/lab/wait';
import { type Benchmark, tenths } from './benchmark';
import { cpuSeconds, ownCpuSeconds } from './load/processes';
import { withService } from './load/seed';
import { requestScans } from './load/sites';

const SCANS = Number(process.env.CT_SCAN_BENCH_SCANS ?? 300);

/** A scan spends two seconds pausing between its requests, so many must run at once. */
export const BUSY_WORKER = { concurrency: 48 };

/** From the first proof's check to the last result: DNS check, claim, sandbox, three requests, receipt. */
export const scans: Benchmark = async (lab, databaseServer) => {
  const product = await Installation.create(lab, {
    database: 'MariaDB',
    databaseServer,
    settings: { profile: 'passive-site-v1' },
  });
  const service = await product.serve();
  await requestScans(lab, product, SCANS);
  const serviceBefore = cpuSeconds(service.pid);
  const worker = await product.worker(BUSY_WORKER);
  const seconds = await withService(product, async ({ db }) => {
    const finished = () => db('events').where({ kind: 'finished' }).pluck('at');
    await waitFor('the scans', async () => (await finished()).length === SCANS, {
      everyMs: 1000,
      timeoutMs: 600_000,
    });
    const others = await db('requests').whereNot({ state: 'completed', http_admitted: 3 });
    if (others.length > 0)
      throw new Error(`${others.length} scans were not whole: ${others[0].error_code}`);
    const [{ first }] = await db('events').where({ kind: 'control_claimed' }).min({ first: 'at' });
    return (Math.max(...(await finished())) - first) / 1000;
  });
  const cpuMs = (used: number) => Math.round((used * 1000) / SCANS);
  console.error(
    `  CPU for each scan: ${cpuMs(cpuSeconds(worker.pid) - ownCpuSeconds(worker.pid))} ms in its sandbox,`,
    `${cpuMs(ownCpuSeconds(worker.pid))} ms in the supervisor,`,
    `${cpuMs(cpuSeconds(service.pid) - serviceBefore)} ms in the service`,
  );
  await product.stop();
  return [{ name: 'scans', ours: tenths(SCANS / seconds), peer: null, unit: 'scans/s' }];
};
