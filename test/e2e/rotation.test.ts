import { copyFileSync, mkdirSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { Installation, isOpen } from '../lab/installation';
import { Lab } from '../lab/lab';
import { freePort } from '../lab/ports';
import { describeWith } from '../lab/requirements';
import { waitFor } from '../lab/wait';

const ARRIVAL_MS = 700;

describeWith(['lab'], 'under steady load on two services with homes of their own', () => {
  let lab: Lab;
  beforeAll(async () => (lab = await Lab.start()));
  afterAll(() => lab?.stop());

  test('every key is rotated and retired, and each site is scanned once', async () => {
    const product = await Installation.create(lab, { database: 'MariaDB' });
    const home = `${product.home}-second`;
    const second = { home, port: await freePort() };
    const urls = [product.url, `http://127.0.0.1:${second.port}`];
    await product.serve();
    mkdirSync(`${home}/keys`, { recursive: true });
    for (const name of ['installation', 'evidence', 'bridge', 'worker'])
      copyFileSync(`${product.home}/keys/${name}.key`, `${home}/keys/${name}.key`);
    const remoteKey = `${home}/remote.key`;
    copyFileSync(`${product.home}/keys/worker.key`, remoteKey);
    await Promise.all([
      product.serve(second),
      product.worker(),
      product.worker({ home, secret_file: remoteKey, site_url: urls[1] }),
    ]);

    const sites = await lab.addSites(60);
    const visits = [];
    let isRotating = true;
    const load = (async () => {
      for (const [n, { host }] of sites.entries()) {
        if (!isRotating) break;
        const owner = product.customer(host, urls[n % 2]);
        visits.push(owner.signAndConfirm().then(() => owner.proveByDns()));
        await sleep(ARRIVAL_MS);
      }
    })();
    await waitFor('a scan', () => sites.some((site) => site.requestLines().length > 0));
    await product.command('keys', 'rotate');
    copyFileSync(`${product.home}/keys/worker.key`, remoteKey);
    for (const role of ['worker', 'bridge'])
      await product.command('keys', 'retire', role, '--force');
    const keys = await product.command('keys', 'list');
    isRotating = false;
    await load;
    await Promise.all(visits);

    const requests = await waitFor('every job', async () => {
      const all = await product.command('requests', 'list');
      for (const { id } of all.filter(({ state }) => state === 'awaiting_control'))
        await product.authorizeIfLookWasLost(id);
      return !all.some(isOpen) && all;
    });
    expect(keys.map(({ state }) => state).join()).toBe(
      'current,retired,current,retired,current,retired',
    );
    expect(requests.map(({ state, error_code }) => error_code || state)).toEqual(
      visits.map(() => 'completed'),
    );
    expect(sites.slice(0, visits.length).map((site) => site.requestLines())).toEqual(
      visits.map(() => ['GET /robots.txt', 'GET /']),
    );
  });
});
