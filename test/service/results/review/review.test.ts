import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { review } from '../../../../plugin/contract/review';
import { findingsOf } from '../../../../service/authorization/queue/results';
import { findReport } from '../../../../service/results/report/reports';
import { signIn } from '../../../support/admin';
import { ctScan } from '../../../support/cli';
import { onEachDatabase } from '../../../support/databases';
import { aFinding, blobsOf, openForm, picture } from '../../../support/drafts';
import { givenCompleted } from '../../../support/given';
import { TestService } from '../../../support/service';

onEachDatabase((database) => {
  let s: TestService, admin, id, status;
  beforeEach(async () => {
    s = await TestService.start(await database());
    admin = await signIn(s, 'review');
    ({ id, status } = await givenCompleted(s));
  });
  const saved = async () =>
    review.parse((await admin.get(`/requests/${id}/review`).expect(200)).body);
  const sent = async (revision?) => (await findReport(s.db, id, revision))!.document;
  const titles = ({ findings }) => findings.map(({ title }) => title);

  test('what was previewed is what is sent: findings in order, with dates and images', async () => {
    const form = await openForm(admin, 'review', id);
    const first = await form.add('Old <b>backup</b> is public', { fix_by: '2027-03-01' });
    const second = await form.add('Admin page is open');
    await form.upload('Снимок.PNG', await picture(), first).expect(200);
    const values = { summary: 'Two things.', order: [second, first] };
    const before = await s.snapshot();
    const { html } = (await form.preview(values).expect(200)).body;
    expect(await s.snapshot()).toBe(before);
    expect(html).toMatch(
      /Admin page is open.*Old &lt;b&gt;backup.*1 March 2027.*<img class="picture" src="data:image\/png/s,
    );

    expect((await form.save(0, values, true).expect(200)).body).toMatchObject({
      version: 1,
      frozen: true,
    });
    const page = (await s.http.get(`${status}/report`)).text;
    const added = page.split('\n').filter((line) => !html.includes(line));
    expect(added).toEqual([expect.stringMatching(/<strong>[^<]*(released|reviewed)/i)]);
    const document = await sent();
    expect(titles(document).slice(1)).toEqual([
      'Admin page is open',
      'Old <b>backup</b> is public',
    ]);
    expect(document.findings[2]).toMatchObject({
      fixBy: { date: '2027-03-01' },
      images: [{ width: 60 }],
    });
    const pdf = (await s.mails()).at(-1)!.attachments[0];
    expect(Buffer.from(pdf.content).toString('latin1')).toMatch(/\/Subtype \/Image[^>]*\/Width 60/);
    expect(await s.events(id)).toEqual(
      expect.arrayContaining(['finding_created', 'file_created', 'review_saved']),
    );
  });

  test('what to fix first follows the severity that the reviewer left', async () => {
    const form = await openForm(admin, 'review', id);
    const low = await form.add('A typing error', { severity: 'low' });
    const critical = await form.add('The backup is public', { severity: 'critical' });
    await form.save(0, { order: [low, critical] }, true).expect(200);
    const { actions } = (await sent()).summary;
    expect(actions.slice(1).map(({ title }) => title)).toEqual([
      'The backup is public',
      'A typing error',
    ]);
  });

  test('a decision needs its reason, changes the report, and never the scanner’s result', async () => {
    const result = await findingsOf(s.db, id);
    const [{ key }] = (await saved()).automated;
    const form = await openForm(admin, 'review', id);
    const decide = (decision) => ({ decisions: { [key]: decision } });
    for (const [decision, field] of [
      [{ action: 'dismiss', reason: ' ' }, 'reason'],
      [{ action: 'rerate', reason: 'x' }, 'severity'],
    ]) {
      expect((await form.save(0, decide(decision)).expect(422)).body.field).toBe(
        `decisions.${key}.${field}`,
      );
    }
    const rerated = (
      await form.preview(decide({ action: 'rerate', severity: 'low', reason: 'Behind a VPN' }))
    ).body.html;
    expect(rerated).toContain('class="card low"');
    expect(rerated).not.toMatch(/Action needed|Behind a VPN/);
    await form
      .save(0, decide({ action: 'dismiss', reason: 'The host confirmed a backport.' }), true)
      .expect(200);
    expect(await sent()).toMatchObject({
      findings: [],
      summary: { caveats: expect.arrayContaining([expect.stringContaining('left out')]) },
    });
    expect(await findingsOf(s.db, id)).toEqual(result);
  });

  test('a second reviewer is told, keeps their text, and can then save it', async () => {
    const opening = await openForm(admin, 'review', id);
    const shared = await opening.add('Shared');
    await opening.save(0).expect(200);
    const other = await signIn(s, 'review');
    const [mine, theirs] = [
      await openForm(admin, 'review', id),
      await openForm(other, 'review', id),
    ];
    await mine.call('unbind', { type: 'finding', id: shared });
    await theirs.call('findings', { id: shared, fields: aFinding('Reworded') }).expect(200);
    await theirs.call('values', { values: { summary: 'My text' } });
    await mine.save(1).expect(200);

    expect((await theirs.save(1).expect(409)).body).toMatchObject({
      code: 'stale',
      message: expect.stringContaining('saved this review'),
    });
    await other.post(`/requests/${id}/report`, { review_version: 1 }).expect(409);
    expect(await openForm(other, 'review', id)).toMatchObject({
      values: { summary: 'My text' },
      findings: [{ title: 'Reworded' }],
    });
    expect(titles((await theirs.save(2).expect(200)).body)).toEqual(['Reworded']);
  });

  test('a serious manual finding leads the summary, and a decision on a changed finding stops the send', async () => {
    const [{ key }] = (await saved()).automated;
    const form = await openForm(admin, 'review', id);
    for (const severity of ['critical', 'low']) await form.add('Exposed file', { severity });
    const decision = { action: 'rerate', severity: 'medium', reason: 'Behind a VPN' };
    expect(
      (await form.save(0, { decisions: { 'php-cve:earlier': decision } }, true).expect(409)).body
        .code,
    ).toBe('findings_changed');
    await form.save(0, { decisions: { [key]: decision } }, true).expect(200);
    expect((await sent()).summary.actions.map(({ severity }) => severity)).toEqual([
      'critical',
      'medium',
      'low',
    ]);
  });

  test('an unsaved edit or image survives a remove that is undone, and another reviewer’s delete', async () => {
    const opening = await openForm(admin, 'review', id);
    const [edited, pictured] = [await opening.add('One'), await opening.add('Two')];
    await opening.save(0).expect(200);
    const [mine, theirs] = [
      await openForm(admin, 'review', id),
      await openForm(await signIn(s), 'review', id),
    ];
    await mine.call('findings', { id: edited, fields: aFinding('Edited') });
    for (const route of ['unbind', 'bind']) await mine.call(route, { type: 'finding', id: edited });
    await mine.upload('a.png', await picture(), pictured).expect(200);
    await theirs.call('unbind', { type: 'finding', id: pictured });
    await theirs.save(1).expect(200);
    expect((await mine.save(2)).body.findings).toMatchObject([
      { title: 'Edited' },
      { title: 'Two', images: [{ name: 'a.png' }] },
    ]);
  });

  test('a fault in any part saves none of it', async () => {
    const form = await openForm(admin, 'review', id);
    await form.upload('a.png', await picture(), await form.add('Good'));
    const untitled = await form.add(' ');
    const before = await s.snapshot();
    expect((await form.save(0, {}, true).expect(422)).body.field).toBe(
      `findings.${untitled}.title`,
    );
    expect([await s.snapshot(), blobsOf(s).length]).toEqual([before, 1]);
  });

  test('a sent report is frozen; a correction is a new revision, and the first stays as it was', async () => {
    const form = await openForm(admin, 'review', id);
    const finding = await form.add('Mistaken');
    await form.upload('a.png', await picture(), finding);
    await form.save(0, { summary: 'First' }, true).expect(200);
    const first = await sent();
    await s.mails();

    const again = await openForm(admin, 'review', id);
    expect((await again.save(1, { summary: 'Other' }).expect(409)).body.code).toBe('report_frozen');
    await again.call('unbind', { type: 'finding', id: finding });
    expect((await again.save(1).expect(409)).body.code).toBe('report_frozen');
    expect(blobsOf(s)).toHaveLength(1);

    await admin.post(`/requests/${id}/correction`, { version: 1 }).expect(200);
    await admin.post(`/requests/${id}/report`, { again: true }).expect(409);
    await again.save(1, { summary: 'Second' }).expect(200);
    expect([(await s.row(id)).stage, (await s.http.get(`${status}/report`)).text]).toEqual([
      'review',
      expect.stringContaining('Mistaken'),
    ]);
    await admin.post(`/requests/${id}/report`, { review_version: 2 }).expect(200);
    expect((await s.mails()).at(-1)).toMatchObject({
      subject: expect.stringContaining('corrected'),
      text: expect.stringContaining('revision 2'),
    });
    expect([await sent(1), (await sent()).summary.notes, blobsOf(s)]).toEqual([
      first,
      'Second',
      [],
    ]);
    expect((await saved()).revisions).toHaveLength(2);
  });

  test('the reply date is promised on the status page; an empty or impossible one is refused by name', async () => {
    const assign = (reply_by) =>
      admin.post(`/requests/${id}/assignment`, { assignee: ' night shift ', reply_by });
    expect((await s.row(id)).reply_by).toBe(
      new Date((await s.row(id)).finished_at! + 3 * 86_400_000).toISOString().slice(0, 10),
    );
    for (const date of [
      '',
      null,
      undefined,
      '2027-02-29',
      '0027-03-01',
      '2027-03-01T00:00:00Z',
      '01/02/2027',
    ]) {
      expect((await assign(date).expect(422)).body.field).toBe('reply_by');
    }
    await assign('2048-02-29').expect(200);
    expect((await s.http.get(status)).text).toContain('hear from us by 29 February 2048');
    expect((await admin.get('/requests', { assignee: 'night shift' })).body.items).toMatchObject([
      { id, reply_by: '2048-02-29' },
    ]);
    const form = await openForm(admin, 'review', id);
    expect(
      (await form.call('findings', { fields: aFinding('A', { fix_by: '2027-04-31' }) }).expect(422))
        .body.field,
    ).toBe('fields.fix_by');
  });

  test('a template is replaced by one of the same title', async () => {
    const text = (why) => ({ ...aFinding('Weak password', { why }), fix_by: undefined });
    await admin.post('/templates', text('One')).expect(200);
    const { body } = await admin.post('/templates', text('Two')).expect(200);
    expect((await admin.get('/templates')).body.items).toMatchObject([{ id: body.id, why: 'Two' }]);
    await admin.post(`/templates/${body.id}/delete`).expect(200);
    expect((await admin.get('/templates')).body.items).toEqual([]);
  });

  test('the command line reviews from a file, all or nothing', async () => {
    writeFileSync(join(s.home, 'shot.png'), await picture());
    const run = (file, ...more) => {
      writeFileSync(join(s.home, 'review.json'), JSON.stringify(file));
      return ctScan(s.home, ['review', id, join(s.home, 'review.json'), ...more]);
    };
    const finding = { title: 'From a file', severity: 'high', images: ['shot.png'] };
    const failed = await run({ findings: [finding, { ...finding, images: ['absent.png'] }] });
    expect(failed).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('findings.1.images: absent.png'),
    });
    expect([await s.db('manual_findings'), await s.db('drafts'), blobsOf(s)]).toEqual([[], [], []]);

    expect(
      (
        await run({
          decisions: [{ id: 'php-cve', action: 'confirm', fix_by: '2027-02-01' }],
          findings: [finding],
        })
      ).code,
    ).toBe(0);
    const printed = (await ctScan(s.home, ['review', id])).json();
    expect((await run({ ...printed, summary: 'Edited' }, '--send')).code).toBe(0);
    expect(await sent()).toMatchObject({
      summary: { notes: 'Edited' },
      findings: [
        { fixBy: { date: '2027-02-01' } },
        { title: 'From a file', images: [{ width: 60 }] },
      ],
    });
  });
});
