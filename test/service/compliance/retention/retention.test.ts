import { mkdirSync, readFileSync, rmSync } from 'node:fs';
import { DAY } from '../../../../runtime/time';
import { placeHold } from '../../../../service/compliance/holds/holds';
import { journalPath } from '../../../../service/platform/journal/file';
import { compare } from '../../../../service/platform/journal/guard';
import { replayJournal } from '../../../../service/compliance/replay/replay';
import { enqueueMail } from '../../../../service/authorization/requests/mail';
import { eraseRequest } from '../../../../service/compliance/removal/erase-request';
import { isEnabled } from '../../../../service/authorization/queue/kill-switch';
import { revokeRequest } from '../../../../service/authorization/requests/cancel';
import { currentDetail } from '../../../../service/entry/views/request';
import { withRequest } from '../../../../service/authorization/requests/with-request';
import { signIn } from '../../../support/admin';
import { call } from '../../../support/basic-worker';
import { ctScan } from '../../../support/cli';
import { onEachDatabase } from '../../../support/databases';
import { blobsOf, openForm, picture } from '../../../support/drafts';
import { givenCompleted, givenQueued, givenRunning, givenSigned } from '../../../support/given';
import { backUp } from '../../../support/restore';
import { TestService } from '../../../support/service';
import { goLive } from '../../../../service/compliance/replay/go-live';
import { isCurrent } from '../../../../service/platform/journal/guard';
import { applyRetention } from '../../../support/retention';

const YEAR = 366 * DAY;
let s: TestService;
const run = (options = {}) => applyRetention(s, options);
const replay = () => replayJournal(s.ctx, { waitSeconds: 10 });
const ids = () => s.db('requests').orderBy('id').pluck('id');
const hold = (id, days) =>
  withRequest(s.ctx, id, (request) =>
    placeHold(request, { purpose: 'Needed for a dispute about scope', days }, 'legal'),
  );

onEachDatabase((database) => {
  beforeEach(async () => {
    s = await TestService.start(await database());
  });

  test('findings go after 366 days, evidence after six years, and the tombstone after 120 days', async () => {
    const { id } = await givenCompleted(s);
    const form = await openForm(await signIn(s), 'review', id);
    const finding = await form.add('Backups are public');
    await form.upload('shot.png', await picture(), finding).expect(200);
    await form.save(0, { order: [finding] }, true).expect(200);
    await s.mails();
    expect(await run()).toMatchObject({ closed: [id], cleared: [] });

    s.advance(365 * DAY);
    expect((await run()).cleared).toEqual([]);
    s.advance(DAY);
    expect((await run({ dryRun: true })).cleared).toEqual([id]);
    expect(blobsOf(s)).toHaveLength(1);
    expect((await run()).cleared).toEqual([id]);
    for (const table of ['results', 'reports', 'reviews', 'manual_findings', 'files', 'drafts'])
      expect(await s.db(table)).toEqual([]);
    expect(blobsOf(s)).toEqual([]);
    expect(await currentDetail(s.ctx, id)).toMatchObject({
      verdict: null,
      trouble: null,
      actions: expect.not.arrayContaining(['previewReport', 'resendReport']),
      retention: { reason: 'evidence', findings_until: null },
    });
    await withRequest(s.ctx, id, (request) => enqueueMail(request, 'status_link'));
    expect((await s.http.get(await s.mailedLink('status'))).text).toContain('have been deleted');

    s.ctx.config.evidence_retention_years = 7;
    s.advance(5 * YEAR);
    expect(await run()).toMatchObject({ extended: [id], deleted: [] });
    s.ctx.config.evidence_retention_years = 6;
    await s.tamper(id, { retention_at: 0 });
    expect((await run()).deleted).toEqual([]);
    s.advance(YEAR);
    expect((await run()).deleted).toEqual([id]);
    s.advance(119 * DAY);
    expect((await run()).tombstones_purged).toBe(0);
    s.advance(DAY);
    expect((await run()).tombstones_purged).toBe(1);
  });

  test('after a restore, what was erased or aged out goes again, and nothing else does', async () => {
    const [erased, kept, held] = [
      await givenCompleted(s),
      await givenCompleted(s),
      await givenSigned(s),
    ];
    const aged = await givenSigned(s);
    await s.mails();
    const restore = await backUp(s.ctx);
    await withRequest(s.ctx, erased.id, eraseRequest);
    await hold(held.id, 100);
    const lost = await givenSigned(s);
    await withRequest(s.ctx, lost.id, eraseRequest);
    await s.mails();
    s.advance(31 * DAY);
    await currentDetail(s.ctx, aged.id);
    await currentDetail(s.ctx, held.id);
    expect((await run()).deleted).toEqual([aged.id]);

    await restore();
    await s.service.tasks.run('journal');
    expect([(await ids()).length, await isCurrent(s.ctx)]).toEqual([3, true]);
    await goLive(s.ctx);
    expect((await givenSigned(s)).id).toBe(lost.id);
    expect((await run()).deleted).toEqual([]);
    expect(await ids()).toEqual([erased.id, kept.id, held.id, lost.id]);
    expect(await s.db('results').pluck('request_id')).toEqual([kept.id]);
    expect((await currentDetail(s.ctx, held.id)).retention.reason).toBe('held');
    expect(readFileSync(journalPath(s.ctx.config), 'utf8')).not.toMatch(/example|legal|dispute/);
  });

  test('a restore stops the next admission, and what was pending waits for reconcile', async () => {
    const running = await givenRunning(s);
    const [stopped, queued] = [await givenQueued(s), await givenQueued(s)];
    const mail = await withRequest(s.ctx, queued.id, async (request) => {
      const id = await enqueueMail(request, 'status_link');
      await request.tx
        .db('outbox')
        .where({ id })
        .update({ due_at: s.now() + DAY });
      return id;
    });
    const restore = await backUp(s.ctx);
    await s.post(stopped.stop);
    await restore();
    // More entries than were lost do not hide that.
    for (const days of [1, 2]) await hold(days === 1 ? running.id : queued.id, days);
    expect((await call(s, 'admit', { ...running.ref, kind: 'http' })).status).not.toBe(200);

    await goLive(s.ctx);
    expect((await s.row(stopped.id)).state).toBe('cancelled');
    expect(await s.row(running.id)).toMatchObject({ state: 'failed_unknown', http_admitted: 0 });
    expect((await call(s, 'claim').expect(200)).body.job).toBeNull();
    const mailState = async () => (await s.db('outbox').where({ id: mail }).first()).state;
    expect(await mailState()).toBe('unknown');

    const lines = (await ctScan(s.home, ['reconcile', '--resume', queued.id, '--json'])).json();
    expect(lines).toMatchObject([
      { id: queued.id, kind: 'restored_scan', applied: true },
      { id: queued.id, kind: 'restored_mail', applied: true },
      { id: running.id, kind: 'outcome_unknown' },
    ]);
    expect((await call(s, 'claim')).body.job.id).toBe(queued.id);
    await s.mails();
    expect(await mailState()).toBe('accepted');
  });
});

describe('faults', () => {
  beforeEach(async () => {
    s = await TestService.start();
  });
  async function givenDue() {
    const { id } = await givenSigned(s);
    await s.mails();
    await revokeRequest(s.ctx, id, 'tester');
    return id;
  }

  test('a stuck request hides no other, a future date halts all, and a failed query is thrown', async () => {
    const [stuck, due, doubtful] = [await givenDue(), await givenDue(), await givenDue()];
    await s.db.raw(
      `create trigger stuck before delete on requests when old.id = ${stuck} begin select raise(abort, 'no'); end`,
    );
    s.advance(31 * DAY);
    await s.tamper(doubtful, { created_at: s.now() + DAY });
    expect(await run()).toMatchObject({ halted: expect.stringContaining('future'), closed: [] });
    await s.tamper(doubtful, { created_at: 0 });
    expect(await run()).toMatchObject({
      deleted: [due],
      doubtful: [doubtful],
      failed: [{ id: stuck }],
    });
    await s.db.schema.dropTable('tombstones');
    // SQLite's errors belong to the first suite of the process, so jest may not know them as errors.
    await expect(run()).rejects.toMatchObject({ message: expect.stringContaining('tombstones') });
  });

  test('a full run in which nothing can be written does not ask for another', async () => {
    const [first, second] = [await givenDue(), await givenDue()];
    const refuse = (what: string) =>
      s.db.raw(
        `create trigger no_${what} before ${what} on requests begin select raise(abort, 'no'); end`,
      );
    await refuse('delete');
    s.advance(31 * DAY);
    expect(await run({ limit: 1 })).toMatchObject({ more: true, failed: [{ id: first }] });
    await refuse('update');
    expect(await run({ limit: 1 })).toMatchObject({ more: false, failed: [{ id: second }] });
  });

  test('a Stop is recorded although the file is out of reach, and copied there later', async () => {
    const { id, stop } = await givenQueued(s);
    const path = journalPath(s.ctx.config);
    rmSync(path, { force: true });
    mkdirSync(path);
    await s.post(stop);
    expect((await s.row(id)).state).toBe('cancelled');
    expect((await run()).halted).toContain('journal’s file');
    rmSync(path, { recursive: true });
    await compare(s.ctx);
    expect(readFileSync(path, 'utf8')).toContain('"stopped"');
  });

  test('a command’s revocation counts at once, and a restore that is half done is waited for', async () => {
    const { id } = await givenQueued(s);
    const restore = await backUp(s.ctx);
    const mark = await s.db('installation').where({ name: 'journal_mark' }).first();
    await ctScan(s.home, ['requests', 'revoke', id]);
    await s.db('installation').where({ name: 'journal_mark' }).update(mark);
    expect(await isEnabled(s.ctx)).toBe(false);
    expect(await replay()).toBeNull();
    await restore();
    expect((await ctScan(s.home, ['retention', 'run', '--json'])).json()).toMatchObject({
      halted: null,
    });
    expect((await s.row(id)).state).toBe('cancelled');
  });
});
