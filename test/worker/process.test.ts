import { type ChildProcess, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, copyFileSync, mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { buildSync } from 'esbuild';
import { INTERRUPTED } from '../../plugin/contract/obstacles';
import { packageFile } from '../../runtime/package-files';
import { inherited } from '../lab/product';
import { waitFor } from '../lab/wait';
import { FakeDns, record } from './rig/fake-dns';
import { livingProcesses } from './rig/processes';
import { Rig } from './rig/rig';

// Inside the package, where its dependencies and its own files are found.
const PROGRAM = packageFile('.cache', `worker-process-${process.pid}.js`);
const TARGET = 'https://example.com/';

let rig: Rig;
let dns: FakeDns;
let answerLookups: () => void;
const workers: ChildProcess[] = [];

beforeAll(() => {
  const entryPoints = [join(__dirname, 'rig', 'worker-process.ts')];
  buildSync({
    entryPoints,
    outfile: PROGRAM,
    bundle: true,
    platform: 'node',
    packages: 'external',
  });
});
afterAll(() => rmSync(PROGRAM));

// The resolver holds a scan for as long as a test likes, and then finds no address to dial.
beforeEach(async () => {
  rig = await Rig.create();
  dns = await new FakeDns().listen();
  const released = new Promise<void>((resolve) => (answerLookups = resolve));
  // One that knew no name at all would count as broken.
  const known = (name) => (name === 'a.root-servers.net' ? [record(name, 'A', '192.0.2.1')] : []);
  dns.respond = (query) => released.then(() => [query.reply(known(query.name))]);
});
afterEach(async () => {
  for (const worker of workers.splice(0)) worker.kill('SIGKILL');
  dns.close();
  await rig.close();
});

function spawnWorker(node = process.execPath): ChildProcess {
  const env = {
    ...inherited(),
    CT_SCAN_HOME: rig.home,
    CT_SCAN_SITE_URL: rig.service.url,
    CT_SCAN_RESOLVER: `127.0.0.1:${dns.port}`,
    CT_SCAN_EGRESS_ENFORCED: 'true',
  };
  const worker = spawn(node, [PROGRAM], { env, detached: true, stdio: 'ignore' });
  workers.push(worker);
  return worker;
}

const exists = (pid: number): boolean => spawnSync('ps', ['-p', `${pid}`]).status === 0;

const scannersOf = (worker: ChildProcess): number[] =>
  livingProcesses().flatMap(({ pid, parent }) => (parent === worker.pid ? pid : []));

test('a killed worker takes its scanners along, and the next reports the job interrupted', async () => {
  const ticket = rig.service.offerJob(TARGET);
  const worker = spawnWorker();
  await waitFor('a lookup', () => dns.queries.length > 0);
  expect(await rig.spool.recover()).toEqual([]);
  const scanners = scannersOf(worker);
  expect(scanners.length).toBeGreaterThan(0);

  worker.kill('SIGKILL');
  await waitFor(
    'the scanners to die',
    () => !livingProcesses().some(({ pid }) => scanners.includes(pid)),
  );
  spawnWorker();
  expect(await ticket.receipt()).toMatchObject({ outcome: 'failed', error: INTERRUPTED });
  expect(ticket.count('start')).toBe(1);
});

test('a worker killed before the acknowledgement has its receipt delivered by the next', async () => {
  answerLookups();
  const ticket = rig.service.offerJob(TARGET, {
    result: (nth) => ({ delayMs: nth === 1 ? 600_000 : 0 }),
  });
  const worker = spawnWorker();
  const receipt = await ticket.receipt();
  worker.kill('SIGKILL');
  spawnWorker();
  await waitFor('a second delivery', () => ticket.count('result') >= 2);
  expect(ticket.calls.at(-1)?.body).toEqual(receipt);
});

test.each<[string, (worker: ChildProcess) => void]>([
  ['Ctrl-C at a terminal', (worker) => process.kill(-worker.pid!, 'SIGINT')],
  [
    'SIGTERM to every process',
    (worker) => [...scannersOf(worker), worker.pid!].forEach((pid) => process.kill(pid, 'SIGTERM')),
  ],
])('%s lets the running scan finish', async (_name, signal) => {
  const ticket = rig.service.offerJob(TARGET);
  const worker = spawnWorker();
  await waitFor('a lookup', () => dns.queries.length > 0);
  signal(worker);
  answerLookups();
  expect(await once(worker, 'exit')).toEqual([0, null]);
  expect((await ticket.receipt()).error).toBe('dns_no_address');
});

test('a spare scanner that was killed is replaced', async () => {
  answerLookups();
  const worker = spawnWorker();
  await waitFor('a claim', () => rig.service.claims.length > 0);
  const spares = scannersOf(worker);
  for (const pid of spares) process.kill(pid, 'SIGKILL');
  // A zombie's other threads may still hold its pipe, so this waits for the worker to reap them.
  await waitFor('the spares to die', () => !spares.some(exists));
  expect((await rig.service.offerJob(TARGET).receipt()).error).toBe('dns_no_address');
});

test('a Node that only its owner may run, in a private folder, still runs scanners', async () => {
  answerLookups();
  const node = join(rig.home, 'bin', 'node');
  mkdirSync(dirname(node));
  copyFileSync(process.execPath, node);
  chmodSync(node, 0o700);
  // Some builds of Node look for their libraries there.
  symlinkSync(join(process.execPath, '../../lib'), join(rig.home, 'lib'));
  const worker = spawnWorker(node);
  expect((await rig.service.offerJob(TARGET).receipt()).error).toBe('dns_no_address');
  expect(worker.exitCode).toBeNull();
});
