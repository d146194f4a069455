import { setTimeout as sleep } from 'node:timers/promises';
import { inParallel } from '../test/lab/in-parallel';
import { eventTimes, Installation, type InstallationOptions } from '../test/lab/installation';
import type { Lab } from '../test/lab/lab';
import { freePort } from '../test/lab/ports';
import { waitFor } from '../test/lab/wait';
import { type Benchmark, percentile } from './benchmark';

const SAMPLES = 40;
// For the worker to start its next scanner and go back to waiting.
const SETTLE_MS = 400;

/** From the acceptance of a DNS proof to the first byte of HTTP at the site, with an idle worker. */
export const wake: Benchmark = async (lab, databaseServer) => {
  const figure = async (name: string, options: InstallationOptions, nodes = 1) => {
    const ours = percentile(await wakeTimes(lab, options, nodes), 95);
    return { name, ours, peer: null, unit: 'ms (p95)' };
  };
  return [
    await figure('wake', { database: 'MariaDB', databaseServer }),
    await figure('wake-other-node', { database: 'MariaDB', databaseServer }, 2),
    await figure('wake-sqlite', { database: 'SQLite' }),
  ];
};

async function wakeTimes(lab: Lab, options: InstallationOptions, nodes: number): Promise<number[]> {
  const product = await Installation.create(lab, {
    ...options,
    settings: { profile: 'passive-site-v1' },
  });
  await product.serve();
  await product.worker(nodes === 1 ? {} : { site_url: await splitByRoute(lab, product) });
  const sites = await lab.addSites(SAMPLES);
  const owners = await inParallel(sites, 4, ({ host }) => product.customer(host).signAndConfirm());
  await lab.dns.publish(...owners.map((owner) => owner.record()));

  const times: number[] = [];
  for (const [index, owner] of owners.entries()) {
    await sleep(SETTLE_MS);
    await owner.askForCheck('dns_txt');
    // Only the log is watched until then: an operator's command would compete for the cores.
    const first = await waitFor('the scan', () => sites[index].accessLog()[0], { everyMs: 500 });
    const [acceptedAt] = eventTimes(await product.finished(owner), 'control_verified');
    times.push(first.arrivedAt - acceptedAt);
  }
  await product.stop();
  return times;
}

/** A balancer that sends proofs to one service, and everything else of a worker's to another. */
async function splitByRoute(lab: Lab, product: Installation): Promise<string> {
  const port = await freePort();
  await product.serve({ port });
  const { url } = await lab.addSite({
    nginx: `location /wp-json/ { proxy_pass http://127.0.0.1:${port}; }
      location /wp-json/ct-scan/v1/control/ { proxy_pass ${product.url}; }`,
  });
  return url;
}
