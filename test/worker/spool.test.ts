import {
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { INTERRUPTED } from '../../plugin/contract/obstacles';
import type { Job } from '../../plugin/contract/worker-routes';
import { type Owner, thisProcess } from '../../worker/supervisor/owner';
import type { Marker } from '../../worker/supervisor/spool';
import { waitFor } from '../lab/wait';
import { answer } from './rig/fake-internet';
import { refusal, type Script, type Twist } from './rig/fake-service';
import { type Rig, withRig } from './rig/rig';

const HOUR_S = 3600;
const ELSEWHERE: Owner = { pid: 1, realm: 'another container', startTicks: '5' };

const offer = (rig: Rig, script: Script) =>
  rig.service.offerJob(rig.internet.site({ '/robots.txt': answer(403) }).target, script);

/** Leaves what a worker does that has begun a job. */
async function leaveMarker(rig: Rig, changes: Partial<Job> = {}, owner = thisProcess()) {
  const ticket = rig.service.offerJob('https://example.com/', {}, changes);
  rig.service.queues.claim.pop();
  await rig.spool.create();
  const { marker, release } = await rig.spool.markRunning(ticket.work as Job, 'a'.repeat(40));
  release();
  amend(marker.path, { owner });
  return { ticket, marker };
}

function amend(path: string, changes: object): void {
  writeFileSync(path, JSON.stringify({ ...JSON.parse(readFileSync(path, 'utf8')), ...changes }));
}

function age({ path }: Pick<Marker, 'path'>, seconds: number): void {
  const then = Date.now() / 1000 - seconds;
  utimesSync(path, then, then);
}

test.concurrent(
  'a marker precedes the start, and a private receipt precedes the result',
  withRig(async (rig) => {
    const modesIn = (folder: string) =>
      readdirSync(join(rig.spool.root, folder)).map(
        (name) => statSync(join(rig.spool.root, folder, name)).mode & 0o777,
      );
    const seen: number[][][] = [];
    const look = () => void seen.push([modesIn('running'), modesIn('pending')]);
    const worker = await rig.startWorker();
    await offer(rig, { start: look, result: look }).receipt();
    await worker.stop();
    look();
    expect(seen).toEqual([
      [[0o600], []],
      [[], [0o600]],
      [[], []],
    ]);
  }),
);

test.concurrent(
  'the same receipt is sent until it is acknowledged, and the scan is not repeated',
  withRig(async (rig) => {
    await rig.startWorker();
    const twists: Twist[] = [
      { fault: 'dropped' },
      { fault: 'unsigned' },
      { ...refusal('job_permanently_rejected'), fault: 'wrong_key' },
      refusal('ct_scan_disabled'),
      refusal('ct_scan_replay'),
    ];
    for (const ticket of twists.map((twist) =>
      offer(rig, { result: (nth) => (nth === 1 ? twist : undefined) }),
    )) {
      await waitFor('a second delivery', () => ticket.count('result') >= 2);
      expect(ticket.calls.at(-1)?.body).toEqual(await ticket.receipt());
      expect(ticket.count('http')).toBe(1);
    }
    await waitFor(
      'an empty spool',
      async () => Object.values(await rig.spool.list()).flat().length === 0,
    );
  }),
);

test.concurrent(
  'a quarantined receipt goes once the service has erased its request',
  withRig(async (rig) => {
    const [erased, kept] = [await leaveMarker(rig), await leaveMarker(rig)];
    for (const { marker } of [erased, kept]) await rig.spool.quarantine(marker, 'result_invalid');
    rig.service.erased = [erased.ticket.work.id];
    await rig.startWorker();
    await waitFor('the removal', async () => (await rig.spool.countQuarantined()) < 2);
    const { quarantined } = await rig.spool.list();
    expect(quarantined.map(({ receipt }) => receipt.id)).toEqual([kept.ticket.work.id]);
  }),
);

test.concurrent(
  'a receipt that is refused for good is quarantined with the reason',
  withRig(async (rig) => {
    const worker = await rig.startWorker();
    const reasons = [
      'result_invalid',
      'receipt_conflict',
      'job_not_found',
      'result_too_large',
    ] as const;
    const twists = reasons.map((reason) => refusal(reason));
    twists.push({ status: 413, fault: 'unsigned' });
    const tickets = twists.map((twist) => offer(rig, { result: () => twist }));
    await Promise.all(tickets.map((ticket) => ticket.receipt()));
    await worker.stop();
    const { pending, quarantined } = await rig.spool.list();
    expect(quarantined.map(({ reason }) => reason).sort()).toEqual(
      [...reasons, 'ct_scan_body_too_large'].sort(),
    );
    expect([pending, tickets.map((ticket) => ticket.count('result'))]).toEqual([
      [],
      [1, 1, 1, 1, 1],
    ]);
  }),
);

test.concurrent(
  'a stopping worker tries once more, and the next one delivers what is left',
  withRig(async (rig) => {
    let isDown = true;
    const ticket = offer(rig, { result: () => (isDown ? { fault: 'dropped' } : undefined) });
    const first = await rig.startWorker();
    await ticket.receipt();
    await first.stop();
    // A slow machine leaves time for an ordinary retry as well.
    const tries = ticket.count('result');
    expect(tries).toBeGreaterThanOrEqual(2);
    isDown = false;
    await (await rig.startWorker()).stop();
    expect([ticket.count('result'), (await rig.spool.list()).pending]).toEqual([tries + 1, []]);
  }),
);

test.concurrent(
  'a receipt waits for a spool that can take it, and is not sent before',
  withRig(async (rig) => {
    await rig.startWorker();
    rmSync(join(rig.spool.root, 'pending'), { recursive: true });
    const ticket = offer(rig, {});
    await waitFor('a complaint', () => rig.logged.includes('cannot be written'));
    expect(ticket.count('result')).toBe(0);
    await rig.spool.create();
    expect((await ticket.receipt()).outcome).toBe('completed');
  }),
);

test.concurrent(
  'a job whose marker cannot be written is not started',
  withRig(async (rig) => {
    await rig.startWorker();
    rmSync(join(rig.spool.root, 'running'), { recursive: true });
    const ticket = offer(rig, {});
    await waitFor('a complaint', () => rig.logged.includes('could not be run'));
    expect(ticket.calls).toEqual([]);
  }),
);

test.concurrent(
  'retries end with the authorization, or an hour after the lease',
  withRig(async (rig) => {
    const now = Math.floor(Date.now() / 1000);
    const ends = [
      { expires_at: now },
      { lease_until: now - HOUR_S },
      { lease_until: now - HOUR_S + 300 },
    ];
    const tickets = [];
    for (const end of ends) {
      const { ticket, marker } = await leaveMarker(rig, end);
      await rig.spool.store(marker, marker.receipt);
      tickets.push(ticket);
    }
    await (await rig.startWorker()).stop();
    expect(tickets.map((ticket) => ticket.count('result'))).toEqual([0, 0, 1]);
    expect((await rig.spool.list()).quarantined).toMatchObject([
      { reason: 'retry_window_ended' },
      { reason: 'retry_window_ended' },
    ]);
  }),
);

test.concurrent(
  "only dead workers' markers are recovered",
  withRig(async (rig) => {
    const own = await leaveMarker(rig);
    const beating = await leaveMarker(rig, {}, ELSEWHERE);
    const silent = await leaveMarker(rig, {}, ELSEWHERE);
    const reusedPid = await leaveMarker(rig, {}, { ...thisProcess(), startTicks: '0' });
    age(silent.marker, 31);
    if (process.platform === 'linux') age(own.marker, 31);
    else age(reusedPid.marker, 31);

    expect((await rig.spool.recover()).map(({ receipt }) => [receipt.id, receipt.error])).toEqual([
      [silent.ticket.work.id, INTERRUPTED],
      [reusedPid.ticket.work.id, INTERRUPTED],
    ]);
    expect((await rig.spool.list()).markers).toMatchObject([
      { path: own.marker.path, ownerAlive: true },
      { path: beating.marker.path, ownerAlive: true },
    ]);
  }),
);

test.concurrent(
  'a marker never overwrites the receipt that its worker wrote before dying',
  withRig(async (rig) => {
    const { marker } = await leaveMarker(rig, {}, ELSEWHERE);
    const text = readFileSync(marker.path);
    await rig.spool.store(marker, { ...marker.receipt, error: 'the_real_one' });
    writeFileSync(marker.path, text);
    age(marker, 31);
    await rig.spool.recover();
    expect(await rig.spool.list()).toMatchObject({
      markers: [],
      pending: [{ receipt: { error: 'the_real_one' } }],
    });
  }),
);

test.concurrent(
  'the quarantine keeps the newest hundred, for a year',
  withRig(async (rig) => {
    const { marker } = await leaveMarker(rig);
    const daysAgo = (days: number) => new Date(Date.now() - days * 86_400_000).toISOString();
    const leave = (days: number) =>
      writeFileSync(
        join(rig.spool.root, 'quarantine', `${days}.json`),
        JSON.stringify({ ...marker, reason: `${days}`, quarantinedAt: daysAgo(days) }),
      );
    const reasons = async () => (await rig.spool.list()).quarantined.map(({ reason }) => reason);

    [364, 366].forEach(leave);
    await rig.spool.prune();
    expect(await reasons()).toEqual(['364']);

    for (let days = 1; days < 100; days += 1) leave(days);
    await rig.spool.quarantine(marker, 'newest');
    expect(await reasons()).toHaveLength(100);
    expect(await reasons()).toContain('newest');
    expect(await reasons()).not.toContain('364');
  }),
);

test.concurrent(
  'listing changes nothing, and a damaged file is listed and left',
  withRig(async (rig) => {
    expect(Object.values(await rig.spool.list()).flat()).toEqual([]);
    expect(existsSync(rig.spool.root)).toBe(false);

    await rig.spool.create();
    const path = join(rig.spool.root, 'pending', '1.json');
    for (const file of [path, `${path}.old.tmp`, `${path}.new.tmp`]) writeFileSync(file, '{"rec');
    age({ path: `${path}.old.tmp` }, HOUR_S + 1);
    await (await rig.startWorker()).stop();
    expect((await rig.spool.list()).unreadable).toEqual([{ path }]);
    expect(readdirSync(join(rig.spool.root, 'pending')).sort()).toEqual([
      '1.json',
      '1.json.new.tmp',
    ]);
  }),
);
