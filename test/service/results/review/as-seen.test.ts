import { DAY } from '../../../../runtime/time';
import { findingsOf, saveFindings } from '../../../../service/authorization/queue/results';
import { signIn } from '../../../support/admin';
import { ctScan } from '../../../support/cli';
import { onEachDatabase } from '../../../support/databases';
import { aFinding, openForm } from '../../../support/drafts';
import { TestService } from '../../../support/service';
import { checkPage } from '../../../support/site-checks';

onEachDatabase((database) => {
  let s: TestService, rita, omar, id: number;
  beforeEach(async () => {
    s = await TestService.start({ ...(await database()), profile: 'passive-site-v1' });
    [rita, omar] = [await signIn(s), await signIn(s)];
    id = await checkPage(s, {});
  });
  const send = async (admin, body = {}) => {
    const answer = await admin.post(`/requests/${id}/report`, body);
    return answer.body.code ?? answer.status;
  };
  const preview = (admin, body = {}) => admin.post(`/requests/${id}/report/preview`, body);
  const saved = async () => (await rita.get(`/requests/${id}/review`)).body;

  test('a send is refused past its sender’s own draft, a colleague’s save, and as a correction of nothing', async () => {
    const form = await openForm(rita, 'review', id);
    await form.call('values', { values: { summary: 'Half done' } }).expect(200);
    expect((await preview(rita, { to_send: true })).body.code).toBe('draft_unsaved');
    expect(await send(rita)).toBe('draft_unsaved');
    await form.call('discard').expect(200);

    const { previewed } = (await preview(rita).expect(200)).body;
    await (await openForm(omar, 'review', id)).save(0, { summary: 'Unseen.' }).expect(200);
    expect([await send(rita), await send(rita, { previewed })]).toEqual(
      Array(2).fill('findings_changed'),
    );
    await preview(rita).expect(200);
    expect(await send(rita)).toBe(200);

    const sent = (await preview(omar)).body.previewed;
    expect(await send(omar, { again: true, previewed: sent })).toBe(200);

    s.advance(DAY);
    await rita.post(`/requests/${id}/correction`, { version: 1 }).expect(200);
    expect(await send(rita)).toBe('correction_unchanged');
    expect(await send(rita, { notes: 'Corrected.' })).toBe(200);
    expect(await send(omar, { again: true, previewed: sent })).toBe('findings_changed');
  });

  test('report send refuses findings that came after report preview', async () => {
    const run = (...args) => ctScan(s.home, ['report', ...args, id]);
    await run('preview');
    // The advisories are applied as the report is made, so this is as if they had learnt of a flaw.
    const scan = (await findingsOf(s.db, id))!;
    scan.result.assessment.php.version = '7.4.3';
    await saveFindings(s.db, id, scan);
    expect(await run('send', '--yes', '--as', 'rita')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('Preview it again'),
    });
    expect(await s.db('reports')).toEqual([]);
    await preview(rita).expect(200);
    expect(await send(rita)).toBe(200);
  });

  test('two tabs and a colleague each keep their change to one finding', async () => {
    const first = await openForm(rita, 'review', id);
    const finding = await first.add('Backups');
    await first.save(0).expect(200);
    const seen = aFinding('Backups');
    const edit = (form, changes) =>
      form.call('findings', { id: finding, seen, fields: { ...seen, ...changes } });

    const [mine, theirs] = [await openForm(rita, 'review', id), await openForm(omar, 'review', id)];
    await edit(mine, { title: 'Public backups', fix: 'Mend it. Today.' }).expect(200);
    await edit(mine, { fix: 'Mend it. Then call us.' }).expect(200);
    expect((await edit(mine, { title: 'x'.repeat(200) }).expect(422)).body.field).toBe(
      'fields.title',
    );
    await edit(theirs, { severity: 'high', why: 'It leaks.' }).expect(200);
    await theirs.save(1).expect(200);
    await mine.save(2).expect(200);
    expect((await saved()).findings).toMatchObject([
      {
        title: 'Public backups',
        fix: 'Mend it. Today. Then call us.',
        severity: 'high',
        why: 'It leaks.',
      },
    ]);
  });

  test('a reply date cannot be moved into the past, but an overdue one may stay', async () => {
    const assign = (reply_by) =>
      rita.post(`/requests/${id}/assignment`, { assignee: 'a', reply_by });
    expect((await assign('2020-03-01').expect(422)).body.field).toBe('reply_by');
    s.advance(30 * DAY);
    await assign((await s.row(id)).reply_by).expect(200);
  });
});
