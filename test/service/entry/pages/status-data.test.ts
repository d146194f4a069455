import { DAY } from '../../../../runtime/time';
import { previewReport, releaseReport } from '../../../../service/results/review/release';
import { signIn } from '../../../support/admin';
import { givenCompleted, givenConfirmed } from '../../../support/given';
import { TestService } from '../../../support/service';

test('a customer downloads one request’s data, with the report only while their link may open it', async () => {
  const s = await TestService.start();
  const { id, status, email, host } = await givenCompleted(s);
  const other = await givenConfirmed(s, { email });
  const admin = await signIn(s);
  await admin
    .post(`/requests/${id}/hold`, { purpose: 'A dispute about the scan', days: 30 })
    .expect(200);
  const download = async () => (await s.http.get(`${status}/data.json`).expect(200)).text;

  expect((await s.http.get(status)).text).toContain(`${status}/data.json`);
  const before = await s.snapshot();
  const unreviewed = await download();
  expect(await s.snapshot()).toBe(before);
  for (const own of [host, email, 'Site Owner']) expect(unreviewed).toContain(own);
  for (const hidden of [other.host, 'dispute', 'hold_placed', 'php2shell', 'verdict'])
    expect(unreviewed).not.toContain(hidden);

  await releaseReport(s.ctx, id, { reviewer: 'rita', notes: 'Call us about this.' });
  expect(await download()).toContain('Call us about this.');
  s.advance(8 * DAY);
  expect(await download()).not.toContain('Call us about this.');
  await s.http.get(`/status/${'0'.repeat(64)}/data.json`).expect(404);
});

test('the report says when it will be deleted, and gives no hold away', async () => {
  const s = await TestService.start({ job_retention_days: 400 });
  const { id } = await givenCompleted(s);
  const admin = await signIn(s);
  await admin
    .post(`/requests/${id}/hold`, { purpose: 'A dispute about the scan', days: 700 })
    .expect(200);
  const { scope } = await previewReport(s.ctx, id);
  const due = new Date((await s.row(id)).finished_at + 400 * DAY);
  const date = due.toLocaleDateString(s.ctx.languages.english.tag, {
    dateStyle: 'long',
    timeZone: 'UTC',
  });
  expect(scope.at(-1)).toEqual({ label: 'Our copy', text: expect.stringContaining(date) });
});
