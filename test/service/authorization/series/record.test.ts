import { unzipSync } from 'fflate';
import { DAY } from '../../../../runtime/time';
import { exportBundle } from '../../../../service/compliance/evidence/bundle';
import { placeHold } from '../../../../service/compliance/holds/holds';
import { replayJournal } from '../../../../service/compliance/replay/replay';
import {
  decideSetAside,
  findSetAside,
  setPendingAside,
} from '../../../../service/authorization/requests/set-aside';
import {
  eraseLocally,
  REQUESTS_AT_ONCE,
} from '../../../../service/compliance/privacy/erase-subject';
import { confirmErasure, previewErasure } from '../../../../service/compliance/privacy/erasure';
import { sweepAllTimers } from '../../../../service/authorization/requests/timers';
import { withRequest } from '../../../../service/authorization/requests/with-request';
import { advanceSeries } from '../../../../service/authorization/series/scheduler';
import { onEachDatabase } from '../../../support/databases';
import { givenConfirmed } from '../../../support/given';
import { backUp } from '../../../support/restore';
import {
  givenSeries,
  look,
  nextRun,
  scan,
  series,
  STANDING_SETTINGS,
} from '../../../support/series';
import { TestService } from '../../../support/service';
import { noteJournalLost } from '../../../../service/compliance/replay/gap';
import { applyRetention } from '../../../support/retention';

async function twoRuns(s: TestService) {
  const signed = await givenSeries(s, { repeat: 'monthly' });
  await applyRetention(s);
  const run = await nextRun(s, signed.id);
  await look(s, signed.proof);
  await scan(s);
  await applyRetention(s);
  return { ...signed, run };
}

onEachDatabase((database) => {
  let s: TestService;
  beforeEach(async () => {
    s = await TestService.start({ ...(await database()), ...STANDING_SETTINGS });
  });
  async function leftAfter(days: number) {
    s.advance(days * DAY);
    await advanceSeries(s.ctx);
    await applyRetention(s);
    return [(await s.db('results')).length, (await s.db('requests')).length];
  }

  test('findings age out run by run, and the evidence goes together, counted from the end', async () => {
    const { stop } = await twoRuns(s);
    s.advance(200 * DAY);
    await s.db('series').update({ next_run_at: null });
    await s.post(stop).expect(200);
    expect(await leftAfter(145)).toEqual([1, 2]);
    expect(await leftAfter(30)).toEqual([0, 2]);
    expect(await leftAfter(6 * 365 - 180)).toEqual([0, 2]);
    expect(await leftAfter(10)).toEqual([0, 0]);
    expect(await s.db('series')).toEqual([]);
  });

  test.each([
    ['before a restore waits for reconcile', 40, true],
    ['after a restore goes ahead', 0, false],
  ])('a run that fell due %s', async (_name, daysLost, waits) => {
    const { id } = await givenSeries(s, { repeat: 'monthly' });
    s.advance(daysLost * DAY);
    await setPendingAside(s.ctx);
    s.advance((40 - daysLost) * DAY);
    await advanceSeries(s.ctx);

    const { latest_id, runs } = await s.db('series').where({ request_id: id }).first();
    expect(runs).toBe(2);
    expect((await findSetAside(s.db)).scans).toEqual(waits ? [latest_id] : []);
  });

  test('without the journal a series waits, run after run, until one is resumed', async () => {
    const { id } = await givenSeries(s, { repeat: 'monthly' });
    await noteJournalLost(s.ctx);
    await setPendingAside(s.ctx);
    const makeRun = async () => {
      s.advance(61 * DAY);
      await sweepAllTimers(s.ctx);
      s.advance(31 * DAY);
      await advanceSeries(s.ctx);
      const { latest_id, runs } = await series(s, id);
      return { latest_id, seen: [runs, (await s.row(latest_id)).restored_at !== null] };
    };
    expect((await makeRun()).seen).toEqual([2, true]);
    const third = await makeRun();
    expect(third.seen).toEqual([3, true]);
    await withRequest(s.ctx, third.latest_id, (run) => decideSetAside(run, 'resume', 'tester'));
    expect((await makeRun()).seen).toEqual([4, false]);
  });

  test('erasure ends a series, and a hold on one run keeps the findings of all', async () => {
    const { id, run, email } = await twoRuns(s);
    await withRequest(s.ctx, run, (request) =>
      placeHold(request, { purpose: 'A dispute about this run', days: 5 }, 'tester'),
    );
    await confirmErasure(s.ctx, (await previewErasure(s.ctx, email)).confirm_token);
    expect(await series(s, id)).toMatchObject({ end_reason: 'customer_stopped', due_at: null });
    expect(await leftAfter(0)).toEqual([2, 2]);
    expect(await leftAfter(9)).toEqual([0, 2]);
  });

  test('an erasure that takes several steps ends every series in the first', async () => {
    const first = await twoRuns(s);
    const run = await s.row(first.run);
    for (let n = 0; n < REQUESTS_AT_ONCE; n += 1) {
      const unique = `${n}`.padStart(32, '0');
      const copy = { id: null, identity: unique, intake_key: unique, run_number: n + 3 };
      await s.db('requests').insert({ ...run, ...copy });
    }
    const later = await givenSeries(s, { email: first.email });
    const order = { subject: first.email, request_id: 'erase_1', plannedAt: 0, expiresAt: 0 };
    await eraseLocally(s.ctx, order, { stopped: AbortSignal.abort() });
    expect((await series(s, later.id)).end_reason).toBe('customer_stopped');
  });

  test('the bundle of any run holds the whole series, and the signed texts once', async () => {
    const { id, run } = await twoRuns(s);
    const { bytes, gaps } = await exportBundle(s.ctx, run);
    const names = Object.keys(unzipSync(bytes)).filter((name) => name.startsWith('request-'));
    expect([gaps, names.sort()]).toEqual([
      [],
      [
        `request-${id}/record.json`,
        `request-${id}/target-summary.txt`,
        `request-${id}/terms.txt`,
        `request-${run}/record.json`,
      ],
    ]);
  });

  test.each(['old', 'renewal'] as const)(
    'a restore does not revive a renewed series, after a Stop by the link of the %s',
    async (which) => {
      // Both are confirmed before either is proven, so each has a code of its own.
      const old = await givenConfirmed(s, { repeat: 'weekly', months: '12' });
      const { website, email } = old;
      const renewal = await givenConfirmed(s, { website, email, repeat: 'weekly', months: '6' });
      const prove = async ({ status, challenge }) => {
        await s.post(status, { method: 'dns_txt' }).expect(303);
        await look(s, [`ct-scan-verify=${challenge}`]);
        await scan(s);
      };
      await prove(old);
      await s.mails();
      const restore = await backUp(s.ctx);
      s.advance(DAY);
      await prove(renewal);
      await s.post({ old, renewal }[which].stop).expect(200);
      const { challenge } = await givenConfirmed(s, { website, email });
      expect([old.challenge, renewal.challenge]).not.toContain(challenge);
      await restore();
      await replayJournal(s.ctx, { waitSeconds: 5 });
      expect(await s.db('series').pluck('end_reason')).toEqual(Array(2).fill('customer_stopped'));
    },
  );

  test('a restore does not revive a series that was stopped after the backup', async () => {
    const { id, stop } = await givenSeries(s);
    await s.mails();
    const tables = ['installation', 'journal', 'written_last', 'requests', 'acceptances', 'series'];
    const backup = await Promise.all(tables.map((table) => s.db(table)));
    await nextRun(s, id);
    await s.post(stop).expect(200);
    await s.db.transaction(async (db) => {
      for (const table of tables) await db(table).delete();
      for (const [index, table] of tables.entries())
        for (const row of backup[index]) await db(table).insert(row);
    });
    await replayJournal(s.ctx, { waitSeconds: 5 });
    expect(await series(s, id)).toMatchObject({ runs: 1, end_reason: 'customer_stopped' });
  });
});
