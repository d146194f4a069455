import { asReadable } from '../../../../service/compliance/privacy/readable';
import { personalTables } from '../../../../service/platform/tables/catalogue';
import { DAY } from '../../../../runtime/time';
import { openSpool } from '../../../../worker/supervisor/spool';
import { signIn } from '../../../support/admin';
import { callExtended, REVISION } from '../../../support/basic-worker';
import { ctScan } from '../../../support/cli';
import { onEachDatabase } from '../../../support/databases';
import { openForm, picture } from '../../../support/drafts';
import { givenSigned } from '../../../support/given';
import { TestService } from '../../../support/service';
import { givenScanned, privacyApi } from './given';
import { loadLanguages } from '../../../../service/platform/language/languages';

const email = 'ana@example.net';

onEachDatabase((database) => {
  let s: TestService, api, admin, scanned;
  beforeEach(async () => {
    s = await TestService.start(await database());
    [api, admin] = [await privacyApi(s), await signIn(s)];
    scanned = await givenScanned(s, { email });
  });
  const token = async () => (await api.preview(email).expect(200)).body.confirm_token;
  const hold = () =>
    admin.post(`/requests/${scanned.id}/hold`, {
      purpose: 'A dispute about the invoice.',
      days: 1,
    });

  test('a hold that has ended is noticed, though another was placed meanwhile', async () => {
    const other = await givenScanned(s, { email });
    await hold().expect(200);
    s.advance(4 * DAY - 60_000);
    const held = await token();
    s.advance(120_000);
    scanned = other;
    await hold().expect(200);
    expect((await api.confirm(held).expect(409)).body.message).toContain('a hold has ended');
  });

  test('an erasure never does more than its preview, nor when it is repeated', async () => {
    const early = await token();
    await givenSigned(s, { email });
    expect((await api.confirm(early).expect(409)).body.code).toBe('preview_outdated');
    expect(await s.db('results')).toHaveLength(1);

    await hold().expect(200);
    s.advance(4 * DAY - 60_000);
    const held = await token();
    s.advance(120_000);
    expect((await api.confirm(held).expect(409)).body.message).toContain('a hold has ended');

    const last = await token();
    await api.confirm(last).expect(200);
    await api.confirm(last).expect(200);
    const { id } = await givenSigned(s, { email });
    await api.confirm(last).expect(409);
    expect((await s.row(id)).erased_at).toBeNull();
  });

  test('neither a worker’s quarantine nor an open tab keeps what was erased', async () => {
    const other = await givenScanned(s, {});
    const spool = openSpool(s.ctx.config);
    await spool.create();
    for (const { ref } of [scanned, other]) {
      const running = await spool.markRunning(
        { ...ref, expires_at: 4e9, lease_until: 4e9 },
        REVISION,
      );
      running.release();
      await spool.quarantine(running.marker, 'receipt_conflict');
    }
    const unconfirmed = await givenSigned(s, { email });
    const form = await openForm(admin, 'review', scanned.id);

    expect((await ctScan(s.home, ['privacy', 'confirm', await token()])).code).toBe(0);
    expect((await spool.list()).quarantined.map(({ receipt }) => receipt.id)).toEqual([other.id]);
    const ids = [scanned.id, other.id, unconfirmed.id, 999];
    expect((await callExtended(s, 'erased', { ids })).body.ids).toEqual([
      scanned.id,
      unconfirmed.id,
    ]);

    await form.call('values', { values: { summary: 'About Ana' } }).expect(404);
    for (const name of ['review', 'authority'])
      await admin.post('/drafts/open', { form: name, request_id: scanned.id }).expect(409);
    expect(await s.db('drafts')).toEqual([]);
  });

  test('the person’s own copy is plain text, without images or the names of staff', async () => {
    const { name } = (await admin.get('/session')).body;
    const { reply_by } = await s.row(scanned.id);
    await admin
      .post(`/requests/${scanned.id}/assignment`, { assignee: name, reply_by })
      .expect(200);
    const form = await openForm(admin, 'review', scanned.id);
    await form
      .upload('shot.png', await picture(), await form.add('C:\\backups is public'))
      .expect(200);
    await form.save(0, {}, true).expect(200);
    await hold().expect(200);
    await (await openForm(admin, 'review', scanned.id)).add('Unsaved');
    expect(JSON.stringify((await api.export(email)).body)).toMatch(new RegExp(`${name}.*iVBOR`));

    const { groups } = (
      await admin.post('/privacy/export/readable', { subject: email }).expect(200)
    ).body;
    const lines = groups.flatMap(({ items }) =>
      items.flat().map((each) => `${each.name}: ${each.value}`),
    );
    expect(lines.join('\n')).not.toMatch(new RegExp(`${name}|iVBOR|[{}]|redacted`));
    expect(lines).toContain(`Your email address: ${email}`);
    expect(lines).toContainEqual(expect.stringMatching(/^Confirmed: \d+ \w+ \d{4} at .* UTC$/));
    expect(lines).toContainEqual(expect.stringMatching(/^: C:\\backups is public/));
  });
});

test('no field of the readable export goes by its column’s name', () => {
  const tables = personalTables().map(({ table, columns }) => ({
    table,
    title: table,
    rows: [Object.fromEntries(Object.keys(columns).map((column) => [column, 1]))],
  }));
  const { groups } = asReadable(loadLanguages({ home: '/nonexistent' }).english, {
    subject: 'pat@example.net',
    tables,
    providers: [],
  });
  const names = groups.flatMap(({ items }) => items.flat().map(({ name }) => name));
  expect(names).toContain('Your typed signature');
  expect(names.filter((name) => !/^[A-Z][^_]+$/.test(name))).toEqual([]);
});
