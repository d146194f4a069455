import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { sha256 } from '../../plugin/contract/hashing';
import { MAX_WAIT_S } from '../../plugin/contract/worker-routes';
import { waitFor } from '../lab/wait';
import { answer } from './rig/fake-internet';
import { refusal } from './rig/fake-service';
import { type Rig, withRig } from './rig/rig';

const quickSite = (rig: Rig) => rig.internet.site({ '/robots.txt': answer(403) });
const jobClaims = (rig: Rig) => rig.service.claims.filter(({ route }) => route === 'claim');

test.concurrent(
  'an idle worker holds one claim of each kind open',
  withRig(async (rig) => {
    await rig.startWorker();
    await waitFor('two claims', () => rig.service.claims.length === 2);
    expect(rig.service.claims.map(({ route, prefer }) => [route, prefer]).sort()).toEqual([
      ['claim', `wait=${MAX_WAIT_S}`],
      ['control/claim', `wait=${MAX_WAIT_S}`],
    ]);
  }),
);

test.concurrent(
  'a service that does not hold claims is polled',
  withRig(async (rig) => {
    rig.service.honoursWait = false;
    await rig.startWorker({ config: { ...rig.config, poll_seconds: 2 } });
    const second = await waitFor('a second claim', () => jobClaims(rig)[1]);
    expect(second.at - jobClaims(rig)[0]!.at).toBeGreaterThan(1000);
  }),
);

test.concurrent(
  'no more is claimed than can run, and checks do not wait for scans',
  withRig(async (rig) => {
    const releases: (() => void)[] = [];
    const tickets = [1, 2, 3].map(() => {
      const site = rig.internet.site();
      site.routes['/robots.txt'] = (response) => releases.push(() => response.writeHead(403).end());
      return rig.service.offerJob(site.target);
    });
    await rig.startWorker({ config: { ...rig.config, concurrency: 2 } });
    await waitFor('two requests', () => releases.length === 2);
    await rig.service.offerCheck(quickSite(rig).target, 'dns_txt').controlResult();
    expect(jobClaims(rig)).toHaveLength(2);

    releases[0]!();
    await tickets[2]!.first('start');
    expect(jobClaims(rig)).toHaveLength(3);
  }),
);

test.concurrent(
  'a worker outlasts a service that is down, and then one that is disabled',
  withRig(async (rig) => {
    rig.service.close();
    await rig.startWorker();
    await waitFor('a complaint', () => rig.logged.includes('ECONNREFUSED'));
    rig.service.claimTwist = refusal('ct_scan_disabled');
    await rig.service.listen(Number(new URL(rig.service.url).port));
    await waitFor('a refused claim', () => jobClaims(rig).length > 0);
    rig.service.claimTwist = undefined;
    expect((await rig.service.offerJob(quickSite(rig).target).receipt()).outcome).toBe('completed');
  }),
);

test.concurrent(
  'a wrong key is named in the log',
  withRig(async (rig) => {
    writeFileSync(join(rig.home, 'other.key'), 'k'.repeat(40));
    await rig.startWorker({ config: { ...rig.config, secret_file: 'other.key' } });
    await waitFor('a complaint', () => rig.logged.includes('cannot claim work'));
    expect(rig.logged).toContain('check the worker key');
    expect(rig.logged).not.toContain('kkkk');
  }),
);

test.concurrent(
  'a job is not started if its claim is unsigned, or its target is not the authorized one',
  withRig(async (rig) => {
    const { target } = quickSite(rig);
    rig.service.claimTwist = { fault: 'unsigned' };
    const tickets = [rig.service.offerJob(target)];
    await rig.startWorker({ config: { ...rig.config, poll_seconds: 1 } });
    await waitFor('the claim', () => rig.service.queues.claim.length === 0);
    rig.service.claimTwist = undefined;
    tickets.push(
      rig.service.offerJob(target, {}, { scope_hash: sha256('https://example.net/') }),
      rig.service.offerJob(`${target}admin`),
    );
    await rig.service.offerJob(target).receipt();
    expect(tickets.flatMap(({ calls }) => calls)).toEqual([]);
  }),
);

test.concurrent.each([
  ['a scan', (service, target, more) => service.offerJob(target, {}, more)],
  ['a look', (service, target, more) => service.offerCheck(target, 'https_file', {}, more)],
])('%s that follows another worker’s traffic begins with the pause', (_name, offer) =>
  withRig(async (rig) => {
    const site = quickSite(rig);
    await rig.startWorker();
    await waitFor('two claims', () => rig.service.claims.length === 2);
    expect(rig.service.claims.map(({ body }) => body.pauses)).toEqual([true, true]);
    const offeredAt = performance.now();
    offer(rig.service, site.target, { traffic_tail_ms: 3000 });
    const { startedAt } = await waitFor('a request', () => site.hits[0]);
    expect(startedAt - offeredAt).toBeGreaterThanOrEqual(4000);
  })(),
);

test.concurrent(
  'a refused start leaves no receipt and no marker',
  withRig(async (rig) => {
    const ticket = rig.service.offerJob(quickSite(rig).target, {
      start: () => refusal('lease_invalid_or_expired'),
    });
    const worker = await rig.startWorker();
    await ticket.first('start');
    await worker.stop();
    expect(ticket.calls).toHaveLength(1);
    expect(Object.values(await rig.spool.list()).flat()).toEqual([]);
  }),
);

test.concurrent(
  'stopping finishes the running scan and claims no other',
  withRig(async (rig) => {
    const revision = 'a'.repeat(40);
    const running = rig.service.offerJob(rig.internet.site().target);
    const worker = await rig.startWorker({ config: { ...rig.config, revision, concurrency: 1 } });
    await running.first('http');
    const waiting = rig.service.offerJob(quickSite(rig).target);
    await worker.stop();
    expect(running.calls.at(-1)?.body).toMatchObject({
      obstacle: null,
      checker_revision: revision,
    });
    expect(rig.service.queues.claim).toEqual([waiting]);
  }),
);
