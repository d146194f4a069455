import { writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { runCheck } from '../test/lab/check-command';
import { Installation } from '../test/lab/installation';
import { QUERIES } from './admin';
import { type Benchmark, percentile } from './benchmark';
import { admitUntil, workerKeyOf } from './load/callers';
import { seedRunningJobs, withService } from './load/seed';
import { addUsualSites, requestScans } from './load/sites';
import { BUSY_WORKER } from './scans';
import { clientList, signedForm } from '../test/support/invitations';

const STOPS = 300;
const PAUSE_MS = 25;
const WARM_UP_MS = 4000;

/** From a customer's Stop to its answer, while admissions, scans, a list check and admin queries all run flat out. */
export const stop: Benchmark = async (lab, databaseServer) => {
  const product = await Installation.create(lab, {
    database: 'MariaDB',
    databaseServer,
    settings: { profile: 'passive-site-v1' },
  });
  await product.serve();
  const { token } = await product.command('operators', 'add', 'bench');
  await requestScans(lab, product, 200);
  const jobs = await seedRunningJobs(product, 4000 + STOPS);
  const listed = await addUsualSites(lab, 1000);
  writeFileSync(`${lab.folder}/list.txt`, listed.map(({ host }) => host).join('\n'));
  const toStop = jobs.splice(0, STOPS);

  let isOver = false;
  const browse = async () => {
    const headers = { authorization: `Bearer ${token}` };
    for (let turn = 0; !isOver; turn += 1) {
      const path = QUERIES[turn % QUERIES.length];
      await (await fetch(`${product.url}/ct-scan/v1/admin${path}`, { headers })).text();
    }
  };
  await product.worker(BUSY_WORKER);
  const check = runCheck(lab, '--list', 'list.txt', '--json');
  let hasChecked = false;
  void check.then(() => (hasChecked = true));
  const load = Promise.all([
    admitUntil({ origin: product.url, key: workerKeyOf(product.home), jobs }, () => isOver),
    check,
    browse(),
  ]);
  await sleep(WARM_UP_MS);

  const times: number[] = [];
  for (const { stopPath } of toStop) {
    const askedAt = performance.now();
    await (await fetch(product.url + stopPath, { method: 'POST' })).text();
    times.push(performance.now() - askedAt);
    await sleep(PAUSE_MS);
  }
  isOver = true;
  if (!hasChecked) process.kill(check.pid, 'SIGINT');
  const [{ perSecond }] = await load;
  const stopped = await withService(product, ({ db }) => db('events').where({ kind: 'stopped' }));
  if (stopped.length !== STOPS) throw new Error(`Only ${stopped.length} Stops were recorded.`);
  console.error(`  median ${Math.round(percentile(times, 50))} ms, at ${perSecond} admissions/s`);
  await product.stop();
  return [{ name: 'stop', ours: Math.round(percentile(times, 99)), peer: null, unit: 'ms (p99)' }];
};

/** "Stop all checks" for one client with 150 weekly series. */
export const stopAll: Benchmark = async (lab, databaseServer) => {
  const product = await Installation.create(lab, {
    database: 'MariaDB',
    databaseServer,
    settings: { profile: 'passive-site-v1', offer_standing: 'true', contact_daily_limit: 1000 },
  });
  await product.serve();
  await product.worker().then((worker) => worker.stop());
  const email = 'client@example.org';
  let leave = '';
  // An invitation holds 100 sites at most.
  for (const half of ['first', 'second']) {
    const rows = Array.from({ length: 75 }, (_, n) => `${half}-${n}.example.com,${email},Anna`);
    writeFileSync(`${lab.folder}/clients.csv`, clientList(...rows));
    await product.command('sites', 'import', `${lab.folder}/clients.csv`, '--send');
    const { text } = await lab.mail.waitForMail(email, (mail) => mail.text.includes(`${half}-0.`));
    const invite = /http\S+\/invite\/\w+/.exec(text)![0];
    leave = /http\S+\/leave\/\w+/.exec(text)![0];
    const body = new URLSearchParams(signedForm(await (await fetch(invite)).text()));
    await fetch(invite, { method: 'POST', body, redirect: 'manual' });
  }
  const askedAt = performance.now();
  await (await fetch(leave, { method: 'POST' })).text();
  const ours = Math.round(performance.now() - askedAt);
  const ended = await withService(product, ({ db }) => db('series').whereNotNull('ended_at'));
  if (ended.length !== 150) throw new Error(`Only ${ended.length} series were ended.`);
  await product.stop();
  return [{ name: 'stop-all', ours, peer: null, unit: 'ms' }];
};
