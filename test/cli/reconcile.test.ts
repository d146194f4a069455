import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { openSpool } from '../../worker/supervisor/spool';
import { call, completed, failed, resultFor, REVISION } from '../support/basic-worker';
import { ctScan } from '../support/cli';
import { onEachDatabase } from '../support/databases';
import { givenAdmitted, givenCompleted } from '../support/given';
import { TestService } from '../support/service';

onEachDatabase((database) => {
  test('reconcile explains each mismatch, changes nothing unasked, and never queues a started scan', async () => {
    const s = await TestService.start(await database());
    const spool = openSpool(s.ctx.config);
    await spool.create();
    const mark = async ({ ref }) => {
      const { marker, release } = await spool.markRunning(
        { ...ref, expires_at: 4e9, lease_until: 4e9 },
        REVISION,
      );
      release();
      return marker;
    };
    const keep = async (job, receipt) =>
      spool.store(await mark(job), { ...receipt, obstacle: null });
    const jobs = [];
    for (let n = 0; n < 7; n += 1) jobs.push(await givenAdmitted(s));
    const [undelivered, recorded, stopped, conflicting, setAside, died, healthy] = jobs;

    await keep(undelivered, completed(undelivered.ref, resultFor(undelivered.target)));
    await call(s, 'result', failed(conflicting.ref)).expect(200);
    await keep(conflicting, failed(conflicting.ref, 'scanner_failed'));
    await keep(recorded, failed(recorded.ref));
    expect((await ctScan(s.home, ['reconcile', '--apply'])).code).toBe(3);
    await keep(recorded, failed(recorded.ref));

    await s.post(stopped.stop);
    await spool.quarantine(await keep(stopped, failed(stopped.ref)), 'job_permanently_rejected');
    await spool.quarantine(await keep(setAside, failed(setAside.ref)), 'retry_expired');
    const { path } = await mark(died);
    const marker = JSON.parse(readFileSync(path, 'utf8'));
    writeFileSync(
      path,
      JSON.stringify({ ...marker, owner: { ...marker.owner, pid: 2 ** 22 + 1 } }),
    );
    await mark(healthy);
    writeFileSync(join(spool.root, 'pending', 'torn.json'), '{');

    const run = (...args) => ctScan(s.home, args);
    const kinds = (answer) => answer.json().map(({ id, kind, applied }) => [id, kind, applied]);
    const state = async () => [
      (await run('requests', 'show', setAside.id, '--json')).stdout,
      readdirSync(spool.root, { recursive: true }),
    ];
    const before = await state();
    const dryRun = await run('reconcile', '--json');
    expect(dryRun.code).toBe(3);
    expect(kinds(dryRun)).toEqual([
      [recorded.id, 'receipt_recorded', false],
      [died.id, 'worker_died', false],
      [stopped.id, 'receipt_unwanted', false],
      [conflicting.id, 'receipt_quarantined', false],
      [setAside.id, 'receipt_undelivered', false],
      [null, 'unreadable', false],
    ]);
    expect(await state()).toEqual(before);

    expect(
      kinds(await run('reconcile', '--apply', '--json')).filter(([, , applied]) => !applied),
    ).toEqual([
      [conflicting.id, 'receipt_quarantined', false],
      [null, 'unreadable', false],
      [died.id, 'outcome_unknown', false],
    ]);
    const states = (await run('requests', 'list', '--json'))
      .json()
      .reverse()
      .map((request) => request.state);
    expect(states).toEqual([
      'completed',
      'failed',
      'cancelled',
      'failed',
      'failed',
      'failed_unknown',
      'running',
    ]);
  });

  test('a lapsed lease is reported, and ended only with --apply', async () => {
    const s = await TestService.start(await database());
    await givenCompleted(s);
    expect(await ctScan(s.home, ['reconcile'])).toMatchObject({
      code: 0,
      stdout: 'The spool and the service agree.\n',
    });
    s.advance(-600_000);
    const { id } = await givenAdmitted(s);
    await s.stop();
    for (let times = 0; times < 2; times += 1) {
      expect((await ctScan(s.home, ['reconcile', '--json'])).json()).toMatchObject([
        { id, kind: 'lease_lapsed' },
      ]);
    }
    expect((await ctScan(s.home, ['reconcile', '--apply'])).stdout).toMatch(
      /lease_lapsed.*\(done\).*outcome_unknown/s,
    );
  });
});
