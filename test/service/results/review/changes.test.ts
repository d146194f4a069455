import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as policy from '../../../../migrations/026-policy';
import { steps } from '../../../../migrations/010-dismissals';
import { runSteps } from '../../../../service/platform/db/run-steps';
import { review, reviewFile } from '../../../../plugin/contract/review';
import { DAY } from '../../../../runtime/time';
import { adviseNow } from '../../../../service/results/advisories/current';
import { confirmErasure, previewErasure } from '../../../../service/compliance/privacy/erasure';
import { findingsOf, saveFindings } from '../../../../service/authorization/queue/results';
import { previewReport, releaseReport } from '../../../../service/results/review/release';
import { withRequest } from '../../../../service/authorization/requests/with-request';
import { clearFindings } from '../../../../service/compliance/removal/remove';
import { judgeFor } from '../../../../service/results/review/judge';
import { fillDraft, toFile } from '../../../../service/results/review/from-file';
import { reportHtml } from '../../../../service/results/report/html';
import { signIn } from '../../../support/admin';
import { call, completed, refOf, resultFor } from '../../../support/basic-worker';
import { ctScan } from '../../../support/cli';
import { onEachDatabase } from '../../../support/databases';
import { openForm } from '../../../support/drafts';
import { givenQueued } from '../../../support/given';
import { givenSeries, look, nextRun, STANDING_SETTINGS } from '../../../support/series';
import { givenOwnRatings } from '../../../support/policy';
import { TestService } from '../../../support/service';
import { checkPage, scanPage, sentReport } from '../../../support/site-checks';

const OWNER = { website: 'bakery.example.com', email: 'owner@example.org' };
const NOSNIFF = { 'X-Content-Type-Options': 'nosniff' };
const FRAMING = { 'X-Frame-Options': 'DENY' };
const DISMISS = { action: 'dismiss', reason: 'Only a language choice.' };
const cookies = (...lines) => ({ headers: { 'Set-Cookie': lines } });
const ids = (findings) => findings.map(({ id }) => id);

onEachDatabase((database) => {
  let s: TestService, admin;
  beforeEach(async () => {
    s = await TestService.start({ ...(await database()), ...STANDING_SETTINGS });
    await givenOwnRatings(s);
    admin = await signIn(s, 'review');
  });
  const shown = async (id) =>
    review.parse((await admin.get(`/requests/${id}/review`).expect(200)).body);
  const cookieFinding = async (id) =>
    (await shown(id)).automated.find((finding) => finding.id === 'cookie-not-secure')!;
  /** Saves as the screen does: with every decision that it shows, and `changes` by id. */
  async function save(id, changes = {}, { send = true, manual = [] } = {}) {
    const { version, automated } = await shown(id);
    const decisions = automated
      .map((finding) => [finding.key, changes[finding.id] ?? finding.decision])
      .filter(([, decision]) => decision);
    const form = await openForm(admin, 'review', id);
    for (const title of manual) await form.add(title);
    await form.save(version, { decisions: Object.fromEntries(decisions) }, send).expect(200);
    return send ? sentReport(s, id) : undefined;
  }
  async function check(page = {}, who = OWNER) {
    s.advance(DAY);
    admin = await signIn(s, 'review');
    return checkPage(s, who, page);
  }
  async function dismissedIn(id) {
    const { assessment } = (await findingsOf(s.db, id))!.result;
    const { findings } = await adviseNow(s.ctx, assessment, s.now());
    const judge = await judgeFor(s.ctx, [await s.row(id)]);
    return ids(findings.filter((finding) => judge.of(id, finding).state === 'dismissed'));
  }
  const ageOut = (id) => withRequest(s.ctx, id, (request) => clearFindings(request, 'retention'));

  test('a report is compared with the last that was sent, and forgets nothing that it could not see', async () => {
    const page = { headers: { 'Set-Cookie': 'lang=en', Server: 'nginx/1.18.0' } };
    const id = await check(page);
    const manual = ['A public backup', 'An open admin page'];
    const first = await save(id, { 'cookie-not-secure': DISMISS }, { manual });
    expect([first.changes, first.findings.filter(({ mark }) => mark)]).toEqual([undefined, []]);

    const down = await save(await check({ status: 503 }), {}, { manual: ['A public backup'] });
    expect(down.changes!.fixed).toEqual([]);
    expect(down.changes!.notAssessed.map(({ title }) => title).sort()).toEqual(
      first.findings.flatMap(({ title }) => (title === 'A public backup' ? [] : title)).sort(),
    );
    expect(down.findings.find((finding) => finding.id === 'manual')!.mark).toBe('still_present');
    expect(JSON.stringify(down)).not.toContain('nginx/1.18.0');

    // Never released, so the client knows nothing of it.
    await check({ headers: { 'X-Robots-Tag': 'noindex' } });
    const last = await check({ headers: { ...NOSNIFF, 'Referrer-Policy': 'unsafe-url' } });
    const onScreen = await shown(last);
    const { changes, findings } = await save(last, { 'framing-allowed': DISMISS });
    expect(changes!.since).toBe(down.checkedAt);
    expect(ids(changes!.fixed).sort()).toEqual([
      'nosniff-missing',
      'site-down',
      'version-disclosed',
    ]);
    expect(changes!.notAssessed).toMatchObject([{ title: 'A public backup' }]);
    expect(ids(findings.filter(({ mark }) => mark !== 'still_present'))).toEqual([
      'referrer-unsafe',
    ]);
    expect(onScreen.changes!.fixed.map(({ title }) => title)).toEqual(
      changes!.fixed.map(({ title }) => title),
    );
    const { text } = (await s.mails()).at(-1)!;
    expect(text).toMatch(/1 new, 3 still present, 3 fixed,\s+1 not assessed/);
    expect(text).toMatch(/Partly new[^]*assessed this time[^]*A public backup[^]*Fixed since/);

    const stranger = await check({}, { ...OWNER, email: 'other@example.org' });
    expect(await shown(stranger)).toMatchObject({ changes: null });
    expect(await dismissedIn(stranger)).toEqual([]);
  });

  test('a serious finding that is merely hidden makes the headline, until a reviewer closes it', async () => {
    await save(await check({ headers: { 'X-Powered-By': 'PHP/7.4.3' } }));
    const hidden = await check();
    expect((await previewReport(s.ctx, hidden)).summary.headline).toMatch(/serious problem/);
    const open = (await shown(hidden)).changes!.not_assessed;
    const decisions = Object.fromEntries(open.map(({ key }) => [key, { action: 'dismiss' }]));
    await (await openForm(admin, 'review', hidden)).save(0, { decisions }, true).expect(200);
    const file = toFile(await shown(hidden));
    expect(file.changes!.not_assessed).toEqual(open.map((each) => ({ ...each, dismissed: true })));
    expect(await previewReport(s.ctx, await check())).toMatchObject({
      summary: { headline: 'We found room for improvement' },
      changes: { fixed: [], notAssessed: [] },
    });
  });

  test('an upgrade fixes a finding, though the bundled lists can pass no version', async () => {
    await save(await check({ headers: { 'X-Powered-By': 'PHP/8.2.34' } }));
    await save(await check());
    const { changes, passed } = await save(
      await check({ headers: { 'X-Powered-By': 'PHP/8.4.29' } }),
    );
    expect([ids(changes!.fixed), changes!.notAssessed]).toEqual([
      ['php-cve', 'php-end-of-life'],
      [],
    ]);
    expect(ids(passed)).not.toContain('php-cve');
  });

  test('a report of release 0.2.0, which carried findings on without their version, is compared with', async () => {
    await save(await check({ headers: { 'X-Powered-By': 'PHP/7.4.3' } }));
    const hidden = await check();
    const { changes, ...document } = await save(hidden);
    const notAssessed = changes.notAssessed.map(({ id, title, severity, seenAt }) => ({
      id,
      title,
      severity,
      seenAt,
    }));
    const earlier = {
      ...document,
      changes: { since: changes.since, text: '', fixed: [], notAssessed },
    };
    await s
      .db('reports')
      .where({ request_id: hidden })
      .update({ body: JSON.stringify(earlier) });
    expect(reportHtml(await previewReport(s.ctx, hidden))).toContain(
      'Could not be assessed this time',
    );
    const updated = await previewReport(
      s.ctx,
      await check({ headers: { 'X-Powered-By': 'PHP/8.4.29' } }),
    );
    expect([ids(updated.changes.fixed), updated.changes.withdrawn]).toEqual([
      ['php-cve', 'php-end-of-life'],
      [],
    ]);
  });

  test('a printed review shows an earlier dismissal, and saves as it is or undoes it', async () => {
    await save(await check(cookies('lang=en')), { 'cookie-not-secure': DISMISS });
    const id = await check(cookies('lang=de'));
    const printed = toFile(await shown(id));
    const entry = printed.decisions.find((each) => each.id === 'cookie-not-secure')!;
    expect(entry).toMatchObject({ ...DISMISS, dismissed_earlier: { reason: DISMISS.reason } });
    async function saveFile() {
      const form = await openForm(admin, 'review', id);
      const [ref, saved] = [await s.db('drafts').where({ key: form.key }).first(), await shown(id)];
      const values = await fillDraft(s.ctx, ref, saved, reviewFile.parse(printed), '');
      await form.save(saved.version, values).expect(200);
      return [await dismissedIn(id), (await s.db('dismissals')).length];
    }
    expect(await saveFile()).toEqual([['cookie-not-secure'], 1]);
    entry.action = 'confirm';
    expect(await saveFile()).toEqual([[], 2]);
  });

  test('what has aged out is neither compared with nor carried on', async () => {
    const first = await check();
    await save(first);
    const down = await check({ status: 403 });
    await save(down);
    const last = await check({ headers: FRAMING });
    expect(ids((await previewReport(s.ctx, last)).changes!.fixed)).toEqual(['framing-allowed']);
    await ageOut(first);
    expect((await previewReport(s.ctx, last)).changes).toMatchObject({
      fixed: [],
      notAssessed: [],
    });
    await ageOut(down);
    expect((await previewReport(s.ctx, last)).changes).toBeUndefined();
  });

  test('a dismissal lasts through a series until the evidence changes, it is undone, or erased', async () => {
    const { id, proof, email } = await givenSeries(s);
    async function run(page) {
      await nextRun(s, id);
      await look(s, proof);
      admin = await signIn(s, 'review');
      return scanPage(s, page);
    }
    const made = await run(cookies('lang=en', 'view=1'));
    await save(made, { 'cookie-not-secure': DISMISS }, { send: false });
    const { saved_by: by, saved_at: at } = await shown(made);
    const same = await run(cookies('view=2', 'lang=de'));
    const grown = await run(cookies('view=2', 'lang=de', 'cart=1'));
    await ageOut(made);
    expect(ids((await save(same)).findings)).not.toContain('cookie-not-secure');
    expect(await cookieFinding(same)).toMatchObject({
      decision: DISMISS,
      dismissed_earlier: { by, at, reason: DISMISS.reason, request_id: made },
    });
    expect(await cookieFinding(grown)).toMatchObject({ decision: null, dismissed_earlier: null });

    const undone = await run(cookies('lang=en', 'view=1'));
    const after = await run(cookies('lang=en', 'view=1'));
    expect(await dismissedIn(after)).toEqual(['cookie-not-secure']);
    const { findings } = await save(undone, { 'cookie-not-secure': { action: 'confirm' } });
    expect(findings).toContainEqual(
      expect.objectContaining({ id: 'cookie-not-secure', mark: 'new' }),
    );
    expect(await Promise.all([same, grown, undone, after].map(dismissedIn))).toEqual([
      ['cookie-not-secure'],
      [],
      [],
      [],
    ]);

    expect(await s.db('dismissals')).toHaveLength(2);
    await confirmErasure(s.ctx, (await previewErasure(s.ctx, email)).confirm_token);
    expect(await s.db('dismissals')).toEqual([]);
  });

  test('dismissals from before the table are taken over, and go with the last findings', async () => {
    const first = await check(cookies('lang=en'));
    await save(first, {
      'cookie-not-secure': DISMISS,
      'csp-missing': { action: 'confirm' },
      'hsts-missing': { action: 'rerate', severity: 'low', reason: 'No sign-in.' },
    });
    await s.db.schema.dropTable('dismissals');
    await runSteps(s.db, '010-dismissals', steps);
    await runSteps(s.db, 'policy', policy.dismissalSteps);
    const second = await check(cookies('lang=de'));
    await ageOut(first);
    expect(await dismissedIn(second)).toEqual(['cookie-not-secure']);
    expect((await shown(second)).automated.find(({ id }) => id === 'hsts-missing')).toMatchObject({
      rated_earlier: { severity: 'low', reason: 'No sign-in.' },
    });
    await ageOut(second);
    expect(await s.db('dismissals')).toEqual([]);
  });

  test('a finding that appears after the preview stops the send, by every way of sending', async () => {
    const id = await check();
    const form = await openForm(admin, 'review', id);
    const { previewed } = (await form.preview().expect(200)).body;
    const file = join(s.home, 'review.json');
    writeFileSync(file, (await ctScan(s.home, ['review', id])).stdout);

    // The advisories are applied as the report is made, so this is as if they had learnt of a flaw.
    const scan = (await findingsOf(s.db, id))!;
    scan.result.assessment.php.version = '7.4.3';
    await saveFindings(s.db, id, scan);
    const send = (seen) =>
      admin.post(`/requests/${id}/review`, {
        draft: form.key,
        version: 0,
        values: { summary: '', decisions: {}, order: [] },
        send: true,
        previewed: seen,
      });
    expect((await send(previewed).expect(409)).body.code).toBe('findings_changed');
    await admin.post(`/requests/${id}/report`, { previewed }).expect(409);
    expect(await ctScan(s.home, ['review', id, file, '--send'])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('findings have changed'),
    });
    expect(await shown(id)).toMatchObject({ version: 0, frozen: false });
    await send((await form.preview()).body.previewed).expect(200);
  });

  test('a cancelled correction leaves the customer their report, and can be started again', async () => {
    const id = await check();
    const first = await save(id);
    const mails = (await s.mails()).length;
    const cancel = (version) => admin.post(`/requests/${id}/correction/cancel`, { version });
    await cancel(1).expect(409);
    await admin.post(`/requests/${id}/correction`, { version: 1 }).expect(200);
    await save(id, {}, { send: false, manual: ['An afterthought'] });
    await cancel(1).expect(409);
    expect((await cancel(2).expect(200)).body.frozen).toBe(true);
    expect([(await s.row(id)).stage, await previewReport(s.ctx, id)]).toEqual(['reported', first]);
    expect(await s.mails()).toHaveLength(mails);
    expect(await s.events(id)).toContain('correction_cancelled');
    await admin.post(`/requests/${id}/correction`, { version: 2 }).expect(200);
    expect((await save(id)).revision).toBe(2);
  });
});

test.each([
  ['fixed', { php_version: '8.2.99' }],
  ['notAssessed', { php_version: '8.2.99', http_status: 503 }],
])('the basic profile’s one finding can be %s', async (fate, { php_version, ...changes }) => {
  const s = await TestService.start();
  async function check(result) {
    const { id, target } = await givenQueued(s, OWNER);
    const ref = refOf((await call(s, 'claim')).body.job);
    await call(s, 'start', ref).expect(200);
    await call(s, 'admit', { ...ref, kind: 'http' }).expect(200);
    await call(s, 'result', completed(ref, resultFor(target, result))).expect(200);
    await releaseReport(s.ctx, id, { reviewer: 'tester' });
    s.advance(DAY);
    return sentReport(s, id);
  }
  await check({});
  const { changes: found } = await check({
    php_version,
    php_version_candidates: [php_version],
    powered_by: `PHP/${php_version}`,
    php2shell_status: 'fixed_version_reported',
    php2shell_version_status: 'at_or_above_upstream_fix',
    ...changes,
  });
  expect(found).toMatchObject({ fixed: [], notAssessed: [], [fate]: [{ id: 'php-cve' }] });
});
