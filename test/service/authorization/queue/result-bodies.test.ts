import { DAY } from '../../../../runtime/time';
import { findingsOf } from '../../../../service/authorization/queue/results';
import { withRequest } from '../../../../service/authorization/requests/with-request';
import { eventsOf } from '../../../../service/authorization/requests/events';
import { readTry } from '../../../../service/compliance/evidence/record';
import { exportRequest, subjectTables } from '../../../../service/compliance/privacy/export';
import { eraseRequest } from '../../../../service/compliance/removal/erase-request';
import { clearFindings, deleteRequests } from '../../../../service/compliance/removal/remove';
import { callExtended, failed, refOf, REVISION } from '../../../support/basic-worker';
import { onEachDatabase } from '../../../support/databases';
import {
  admit,
  givenSeries,
  look,
  nextRun,
  STANDING_SETTINGS,
  startScan,
} from '../../../support/series';
import { TestService } from '../../../support/service';
import { scanPage } from '../../../support/site-checks';
import { scanSeeing } from '../../results/sites/given';

onEachDatabase((database) => {
  let s: TestService;
  let run: (page?: object) => Promise<number>;
  let signed: number;
  let due: () => Promise<void>;
  beforeEach(async () => {
    s = await TestService.start({ ...(await database()), ...STANDING_SETTINGS });
    const { id, proof } = await givenSeries(s);
    signed = id;
    due = async () => {
      await nextRun(s, id);
      await look(s, proof);
    };
    run = async (page) => {
      await due();
      return scanPage(s, page);
    };
  });
  const resultOf = async (id) => (await findingsOf(s.db, id))?.result;
  const clear = (id) => withRequest(s.ctx, id, (request) => clearFindings(request, 'retention'));

  test('runs that see the same store it once, and each keeps its own time', async () => {
    const [first, changed, again] = [
      await run(),
      await run({ headers: { Server: 'x' } }),
      await run(),
    ];
    expect(await s.db('result_bodies').orderBy('id').pluck('request_id')).toEqual([first, changed]);
    const [one, other] = [await resultOf(first), await resultOf(again)];
    expect(other).toEqual({ ...one, checked_at: other.checked_at });
    expect(Date.parse(other.checked_at) - Date.parse(one.checked_at)).toBeGreaterThan(13 * DAY);
    expect(await resultOf(changed)).toMatchObject({ server: 'x' });
  });

  test('what runs share goes with the last of them, in whatever order they are cleared', async () => {
    const ids = [await run(), await run(), await run(), await run(), await run()];
    const kept = await resultOf(ids[1]);
    await clear(ids[0]);
    await Promise.all([clear(ids[4]), clear(ids[3]), clear(ids[2])]);
    expect(await resultOf(ids[1])).toEqual(kept);
    await clear(ids[1]);
    expect(await s.db('result_bodies')).toEqual([]);
  });

  test('a run that is left keeps and exports what it shared with an erased one, until it is erased too', async () => {
    const [first, second] = [await run(), await run()];
    const kept = await resultOf(second);
    await withRequest(s.ctx, first, eraseRequest);
    expect([await resultOf(first), await resultOf(second)]).toEqual([undefined, kept]);
    const tables = await subjectTables(s.ctx, (await s.row(second)).mailbox);
    expect(tables.find(({ table }) => table === 'result_bodies').rows).toMatchObject([
      { request_id: second, body: { input_url: kept.input_url } },
    ]);
    await withRequest(s.ctx, second, eraseRequest);
    expect(await s.db('result_bodies')).toEqual([]);
  });

  test('each run keeps the addresses that it saw, and they go with it', async () => {
    const [here, there] = ['93.184.215.14', '93.184.215.15'];
    const ids = [];
    for (const address of [here, here, there, undefined])
      ids.push(await due().then(() => scanSeeing(s, { address })));
    const seenBy = async (id) => {
      const { sighting, checker_revision } = await findingsOf(s.db, id);
      expect(checker_revision).toBe(REVISION);
      return sighting && Object.values(sighting.addresses).join();
    };
    expect(await Promise.all(ids.map(seenBy))).toEqual([here, here, there, null]);
    await clear(ids[0]);
    expect(await seenBy(ids[1])).toBe(here);
    await clear(ids[1]);
    expect([await seenBy(ids[2]), await seenBy(ids[3])]).toEqual([there, null]);
    expect(JSON.stringify(await s.db('result_bodies'))).not.toContain(here);
  });

  test('a folded run reads as it did, in its evidence and in exports, even after the signed request', async () => {
    const earlier = await run();
    await due();
    const job = await startScan(s);
    await admit(s, job).expect(200);
    const before = { row: await s.row(job.id), events: await eventsOf(s.db, job.id) };
    const receipt = {
      ...failed(refOf(job), 'timeout'),
      obstacle: { reason: 'timeout', detail: '' },
    };
    await callExtended(s, 'result', receipt).expect(200);
    await callExtended(s, 'result', receipt).expect(200);
    const last = await run();
    expect(await s.db('events').where('request_id', '>', signed)).toHaveLength(3);
    expect(await s.db('run_patterns')).toHaveLength(2);

    const row = await s.row(job.id);
    const { events, intact, proof } = await readTry(s.db, row);
    const changed = Object.keys(row).filter((name) => row[name] !== before.row[name]);
    expect(
      changed
        .filter((name) => !/lease|result_hash/.test(name))
        .sort()
        .join(' '),
    ).toBe(
      'deadline_at error_code finished_at pattern_id receipt_hash retention_at stage state verdict',
    );
    expect(intact).toBe(true);
    expect(events).toEqual([
      ...before.events,
      {
        kind: 'finished',
        at: row.finished_at,
        detail: { state: 'failed', reason: 'timeout', checker_revision: REVISION },
      },
    ]);
    const own = await subjectTables(s.ctx, row.mailbox);
    for (const tables of [own, (await exportRequest(s.ctx, row)).tables]) {
      const rowsOf = (name) => tables.find(({ table }) => table === name).rows;
      const steps = rowsOf('events').filter(({ request_id }) => request_id === job.id);
      expect(steps.map(({ at }) => Date.parse(at))).toEqual(events.map(({ at }) => at));
      expect(rowsOf('requests').find(({ id }) => id === job.id).terms_hash).toBe(row.terms_hash);
    }

    const remove = (id) =>
      withRequest(s.ctx, id, (each) => deleteRequests(each.tx, [each], 'retention'));
    for (const id of [signed, last, earlier]) await remove(id);
    expect(await readTry(s.db, await s.row(job.id))).toMatchObject({ events, proof });
    await remove(job.id);
    expect(await s.db('run_patterns')).toEqual([]);
  });

  test('a regular run journals its start alone, until the service stops', async () => {
    const journaled = async () => {
      await s.service.tasks.run('mail');
      await s.service.tasks.run('journal');
      return (await s.db('journal').orderBy('id')).map(({ kind }) => kind);
    };
    const { length } = await journaled();
    await due();
    await journaled();
    await scanPage(s);
    expect((await journaled()).slice(length)).toEqual(['happened']);
    await s.stop();
    s = await TestService.startIn(s.home, s.now());
    expect((await journaled()).slice(length)).toEqual(['happened', 'noted']);
  });
});
