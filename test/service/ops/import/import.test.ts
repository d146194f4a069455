import { requestDetail } from '../../../../plugin/contract/requests';
import { DAY } from '../../../../runtime/time';
import { unpack } from '../../../../service/compliance/evidence/archive';
import { exportBundle } from '../../../../service/compliance/evidence/bundle';
import { importWordPress } from '../../../../service/ops/import/run';
import { evidenceOf, evidenceReadsBack } from '../../../../service/authorization/intake/evidence';
import { exportSubject } from '../../../../service/compliance/privacy/export';
import { previewReport, releaseReport } from '../../../../service/results/review/release';
import { sweepAllTimers } from '../../../../service/authorization/requests/timers';
import { withRequest } from '../../../../service/authorization/requests/with-request';
import { deleteRequests } from '../../../../service/compliance/removal/remove';
import { createDatabase } from '../../../lab/mariadb';
import { describeWith } from '../../../lab/requirements';
import { signIn } from '../../../support/admin';
import { call } from '../../../support/basic-worker';
import { ctScan } from '../../../support/cli';
import { onEachDatabase } from '../../../support/databases';
import { inDays, OriginalSite, resultOf, sqlTime, TERMS } from '../../../support/original-site';
import { TestService } from '../../../support/service';

const ZERO = '0000-00-00 00:00:00';
const UNSCANNED = { result_json: null, started_at: null, finished_at: null, closed_at: null };
const SENT = {
  manual_remainder_status: 'complete',
  manual_remainder_notes: 'Ask your host — today.',
  manual_remainder_completed_at: sqlTime(-6),
  report_notification_status: 'accepted',
  report_notification_at: sqlTime(-5),
};
const HELD = {
  hold_reason: 'A dispute over the invoice is open.',
  hold_set_by: 7,
  hold_set_at: sqlTime(-3),
  hold_until: sqlTime(100),
};

const sites = [];
afterEach(() => sites.splice(0).forEach((site) => site.db.destroy()));

async function givenSite(options = {}, url?: string) {
  sites.push(
    await OriginalSite.create(url ?? (await createDatabase(process.env.TEST_MARIADB_URL)), options),
  );
  return sites.at(-1);
}

const run = (s, { url }, options = {}) => importWordPress(s.ctx, { url, ...options });
const actions = (rows) => rows.map(({ action }) => action).join(' ');
const said = (row) => [...row.warnings, ...row.notes].join('; ');
const iso = (days) => new Date(inDays(days)).toISOString();

describeWith(['mariadb'], 'importing', () => {
  onEachDatabase((database) => {
    test('evidence, result, notes, report, hold and dates arrive, and show everywhere', async () => {
      const s = await TestService.start(await database());
      const site = await givenSite({ v8: true, prefix: 'agency_2_' });
      const { job, meta } = await site.add(1, {
        job: { ...SENT, ...HELD, report_delivered_at: sqlTime(-4) },
      });

      const before = await s.snapshot();
      const [foreseen] = await run(s, site, { dryRun: true });
      expect(await s.snapshot()).toBe(before);
      const [done] = await run(s, site);
      expect(done).toEqual({ ...foreseen, request: done.request, action: 'import', warnings: [] });

      const id = done.request;
      const row = await s.row(id);
      expect(row).toMatchObject({
        identity: job.identity,
        closed_at: inDays(-7),
        retain_until: inDays(3000),
      });
      expect(await s.db('clients')).toMatchObject([
        { mailbox: row.mailbox, contact_name: 'Zoë Ångström', last_report_at: inDays(-5) },
      ]);
      const { body } = await (await signIn(s)).get(`/requests/${id}`).expect(200);
      expect(requestDetail.parse(body)).toMatchObject({
        stage: 'reported',
        verdict: 'potentially_affected',
        result: resultOf(job.target_origin),
        acceptance: { signature: 'Zoë Ångström', accepted_at: iso(-10) },
        control: { method: 'dns_txt', verified_at: iso(-8) },
        report: { notes: SENT.manual_remainder_notes, delivered_at: iso(-4) },
        hold: { purpose: HELD.hold_reason, expires_at: iso(100), protected_until: iso(103) },
        retention: { evidence_until: iso(3000) },
      });
      expect(JSON.stringify(await previewReport(s.ctx, id))).toContain('but counted them: 2');
      await expect(releaseReport(s.ctx, id, { reviewer: 'Rita' })).rejects.toThrow('already sent');

      const exported = JSON.stringify(await exportSubject(s.ctx, 'owner-1@example.org'));
      for (const part of [SENT.manual_remainder_notes, '"_ct_terms_signer_role":["Director"]'])
        expect(exported).toContain(part);

      const { bytes, gaps } = await exportBundle(s.ctx, id);
      const text = (name) => Buffer.from(unpack(bytes).files.get(name)).toString();
      expect(gaps).toEqual([]);
      expect(text(`request-${id}/terms.txt`)).toBe(TERMS);
      expect(text(`request-${id}/target-summary.txt`)).toBe(meta._ct_summary_text);
      expect(text(`request-${id}/contract.txt`)).toBe(meta._ct_terms_contract);
      expect(text(`request-${id}/record.json`)).toContain('_ct_terms_signer_role');
      expect(text('summary.html')).toContain('times are not on record: 2.');

      await s
        .db('acceptances')
        .update({ origin: s.db.raw("replace(origin, 'Director', 'Intern')") });
      expect(await evidenceReadsBack(s.db, row)).toBe(false);
    });

    test('no open job is scanned or mailed, and a repeat brings in what came of it', async () => {
      const s = await TestService.start(await database());
      const site = await givenSite();
      const open = 'awaiting_confirmation awaiting_control queued leased running blocked'.split(
        ' ',
      );
      for (const [index, status] of open.entries())
        await site.add(index + 1, { job: { ...UNSCANNED, status, retain_until: null } });

      const rows = await run(s, site);
      expect(rows.map(({ state }) => state).join(' ')).toBe(
        'cancelled cancelled cancelled cancelled failed_unknown cancelled',
      );
      s.advance(DAY);
      await sweepAllTimers(s.ctx);
      expect((await call(s, 'claim')).body.job).toBeNull();
      expect((await call(s, 'control/claim')).body.task).toBeNull();
      expect(await s.mails()).toEqual([]);

      const before = await s.snapshot();
      await site.changeJob(1, { retention_checked_at: sqlTime(0) });
      expect(actions(await run(s, site))).toMatch(/^(unchanged ?){6}$/);
      expect(await s.snapshot()).toBe(before);

      const result_json = JSON.stringify(resultOf('https://shop-3.example.com/'));
      await site.changeJob(3, { status: 'completed', result_json, finished_at: sqlTime(0) });
      const { action, request } = (await run(s, site))[2];
      expect([action, (await s.row(request)).stage]).toEqual(['update', 'review']);
      await releaseReport(s.ctx, request, { reviewer: 'Rita', notes: 'Ours.' });
      expect(await s.mails()).toHaveLength(1);

      await site.changeJob(3, { ...SENT, ...HELD, retain_until: sqlTime(4000) });
      expect(said((await run(s, site))[2])).toContain('worked on here');
      expect(await s.db('reviews').pluck('summary')).toEqual(['Ours.']);
      expect(await s.db('holds').pluck('expires_at')).toEqual([inDays(100)]);
      expect((await s.row(request)).retain_until).toBe(inDays(4000));
    });

    test('what was deleted, there or here, stays deleted unless it is held', async () => {
      const s = await TestService.start(await database());
      const site = await givenSite();
      const due = { retain_until: sqlTime(-2) };
      await site.add(1);
      await site.add(2, { job: due });
      await site.add(3, { job: { ...due, identity: null }, meta: null });
      await site.add(4, { job: { ...due, ...HELD } });
      await site.add(5, { job: null });
      for (const id of [2, 3, 4, 5]) await site.bury(id, id === 3 ? { identity: null } : {});

      const rows = await run(s, site);
      expect(actions(rows)).toBe('import skip skip import skip import import skip import');
      expect(await s.db('tombstones').orderBy('id').pluck('former_id')).toEqual([2, 3, 5]);

      await withRequest(s.ctx, rows[0].request, (request) =>
        deleteRequests(request.tx, [request], 'erasure'),
      );
      const stone = await s.db('tombstones').whereNull('imported_at').first();
      expect(stone.post_due_at).not.toBeNull();
      await s.db('tombstones').delete();
      const again = await run(s, site);
      expect(said(again[0])).toBe('it has been deleted here');
      expect(actions(again)).not.toContain('import');
    });
  });

  test.each([
    ['latin1', 'latin1', true],
    ['utf8mb4', 'latin1', true],
    ['utf8mb4', 'utf8mb4', false],
  ])(
    'tables in %s, written over a %s connection, give the signed bytes',
    async (charset, talks, recoded) => {
      const s = await TestService.start();
      const site = await givenSite({ charset, talks });
      // The name only looks as if it needed repair.
      const { meta } = await site.add(1, { name: 'CafÃ© Ã¼' });

      const [done] = await run(s, site);
      const row = await s.row(done.request);
      expect([done.warnings, said(done).includes('latin1')]).toEqual([[], recoded]);
      expect(row.contact_name).toBe('CafÃ© Ã¼');
      expect(await evidenceOf(s.db, row)).toMatchObject({
        terms: TERMS,
        summary: meta._ct_summary_text,
      });
    },
  );

  test('debris is kept, explained, and never becomes a report or a clean verdict', async () => {
    const s = await TestService.start();
    const site = await givenSite();
    const safe = { php2shell_status: 'fixed_version_reported' };
    const unqueued = { _ct_scan_job_id: null, _ct_scan_identity: null };
    const stranger = { _ct_scan_email: 'x@example.net', _ct_scan_identity: 'f'.repeat(32) };
    const cases = [
      [{ meta: null }, 'its post is missing'],
      [{ meta: { _ct_terms_snapshot: 'Edited.' } }, 'do not fit their digest'],
      [{ meta: { _ct_terms_binding: ['1', '1'] } }, 'has 2 rows'],
      [{ meta: stranger }, 'now another request’s'],
      [{ job: { created_at: ZERO, retain_until: ZERO, revoked_at: ZERO } }, 'will keep it'],
      [{ job: { ...HELD, hold_until: ZERO } }, 'held until 2200'],
      [{ job: { result_json: '{"input_url' } }, 'verdict is unknown'],
      [
        { job: { result_json: JSON.stringify(resultOf('https://shop-8.example.com/', safe)) } },
        'give potentially_affected',
      ],
      [{ job: { ...SENT, result_json: null, manual_remainder_notes: null } }, 'had been cleared'],
      [{ job: { status: '' } }, 'not one that the original writes'],
      [{ job: { target_origin: 'shop' } }, 'not in the form'],
      [{ job: { contact_email: `${'a'.repeat(243)}@example.org` } }, 'more than 254'],
      [{ job: null, meta: unqueued }, 'never became a job'],
      [{ job: null }, 'its job is missing'],
      [{ job: null, meta: { ...unqueued, _ct_terms_contract: null } }, 'no signed contract'],
      [{ job: null, meta: { ...unqueued, _ctscan_waiting: '{}' } }, 'about to hand it over'],
    ];
    for (const [index, [changes]] of cases.entries()) await site.add(index + 1, changes);

    const rows = await run(s, site);
    expect(rows.map(said)).toEqual(cases.map(([, words]) => expect.stringContaining(words)));
    const admin = await signIn(s);
    const shown = [];
    for (const { request } of rows.filter(({ request }) => request !== null))
      shown.push(requestDetail.parse((await admin.get(`/requests/${request}`).expect(200)).body));
    for (const { id } of shown.slice(0, 4))
      await expect(previewReport(s.ctx, id)).rejects.toThrow('no longer reads back');
    expect((await evidenceOf(s.db, await s.row(shown[1].id))).origin).toContain('Edited.');
    expect(shown[3].acceptance.summary).toBeNull();
    expect(shown[4]).toMatchObject({ stage: 'review', retention: { reason: 'doubtful_dates' } });
    expect(shown.slice(6, 9).map(({ verdict }) => verdict)).toEqual([
      'unknown',
      'potentially_affected',
      null,
    ]);

    await site.add(1, { job: null });
    expect((await run(s, site))[0]).toMatchObject({ action: 'update', warnings: [] });
    expect(await evidenceReadsBack(s.db, await s.row(shown[0].id))).toBe(true);
  });

  test('the command asks which site is meant, and explains each row of a dry run', async () => {
    const s = await TestService.start();
    const site = await givenSite();
    await (await givenSite({ prefix: 'wp_2_' }, site.url)).add(1, { meta: null });
    await expect(run(s, site)).rejects.toThrow(/--prefix, from: .*wp_2_/);

    const args = ['import', 'wordpress', '--prefix', 'wp_2', '--dry-run'];
    const { code, stdout } = await ctScan(s.home, args, { WORDPRESS_DATABASE_URL: site.url });
    expect(stdout).toMatch(/job 1 +import .*WARNING: its post is missing/);
    expect(code).toBe(3);
  });
});
