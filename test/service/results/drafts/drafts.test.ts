import { readdirSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { DAY, HOUR } from '../../../../runtime/time';
import { writeFact } from '../../../../service/platform/db/installation';
import { rehearse, transact } from '../../../../service/platform/context/transaction';
import { commitDraft } from '../../../../service/results/drafts/commit';
import { lockDraft } from '../../../../service/results/drafts/drafts';
import { purgeBatch, purgeDeferred } from '../../../../service/results/drafts/purge';
import { listSchedule } from '../../../../service/entry/wiring/tasks';
import { receiveUpload } from '../../../../service/platform/blobs/receive';
import { signIn, SITE_ADMIN, viaBridge } from '../../../support/admin';
import { ctScan } from '../../../support/cli';
import { onEachDatabase } from '../../../support/databases';
import { aFinding, blobsOf, openForm, picture } from '../../../support/drafts';
import { givenCompleted, givenConfirmed } from '../../../support/given';
import { TestService } from '../../../support/service';

const LETTER = Buffer.from('%PDF-1.4\n% The owner agrees.\n');

onEachDatabase((database) => {
  let s: TestService, admin, id;
  beforeEach(async () => {
    s = await TestService.start(await database());
    admin = await signIn(s);
    ({ id } = await givenCompleted(s));
  });
  const leftovers = async () => [
    ...(
      await Promise.all(
        ['drafts', 'deferred_bindings', 'manual_findings', 'files'].map((table) => s.db(table)),
      )
    ).map((rows) => rows.length),
    blobsOf(s).length,
  ];

  async function filledForm(who = admin) {
    const form = await openForm(who, 'review', id);
    const finding = await form.add('Seen');
    const { body } = await form.upload('a.png', await picture(), finding).expect(200);
    return { ...form, finding, file: body.findings.at(-1).images[0].id };
  }

  test('bind and unbind cancel out, and a repeat adds nothing', async () => {
    const made = await filledForm();
    await made.call('unbind', { type: 'finding', id: made.finding }).expect(200);
    await made.call('unbind', { type: 'finding', id: made.finding }).expect(200);
    expect(await leftovers()).toEqual([1, 0, 0, 0, 0]);

    const { finding, file, save } = await filledForm();
    await save(0).expect(200);
    const form = await openForm(admin, 'review', id);
    for (const slave of [
      { type: 'file', id: file },
      { type: 'finding', id: finding },
    ]) {
      for (const route of ['unbind', 'unbind']) await form.call(route, slave).expect(200);
      expect(await leftovers()).toEqual([1, 1, 1, 1, 1]);
      await form.call('bind', slave).expect(200);
      expect((await form.call('bind', slave)).body).toMatchObject({
        dirty: false,
        findings: [{ images: [{ id: file }] }],
      });
    }
  });

  test('one admin can neither see nor commit another’s, nor reach another request’s', async () => {
    const mine = await filledForm();
    const other = await signIn(s);
    const theirs = await openForm(other, 'review', id);
    expect(theirs).toMatchObject({ findings: [], dirty: false });
    const before = await s.db('deferred_bindings');
    for (const attempt of [
      () => other.get(`/files/${mine.file}`),
      () => other.get(`/files/${mine.file}/thumbnail`),
      () => other.post('/drafts/discard', { draft: mine.key }),
      () =>
        other.post(`/requests/${id}/review`, {
          draft: mine.key,
          version: 0,
          values: { summary: '', decisions: {}, order: [] },
        }),
      () => theirs.call('bind', { type: 'file', id: mine.file }),
      () => theirs.call('findings', { id: mine.finding, fields: aFinding('Taken') }),
      () =>
        admin.post(`/requests/${id}/hold`, { draft: mine.key, purpose: 'x'.repeat(20), days: 1 }),
    ]) {
      await attempt().expect(404);
    }
    await theirs.call('unbind', { type: 'file', id: mine.file });
    expect([await s.db('deferred_bindings'), await s.db('holds')]).toEqual([before, []]);
    await admin
      .get(`/files/${mine.file}/thumbnail`)
      .expect(200)
      .expect('content-type', 'image/png');

    await mine.save(0).expect(200);
    await (await signIn(s, 'view')).get(`/files/${mine.file}`).expect(200);
    const elsewhere = await openForm(admin, 'review', (await givenCompleted(s)).id);
    await elsewhere.call('findings', { id: mine.finding, fields: aFinding('Taken') }).expect(404);
    await (await signIn(s, 'review')).post('/drafts/open', { form: 'logo' }).expect(403);
  });

  test('a letter is saved with its authority review or hold, and is only ever a download', async () => {
    const { id: waiting } = await givenConfirmed(s);
    const letter = await openForm(admin, 'authority', waiting);
    await letter.upload('Vollmacht – Müller.PDF', LETTER).expect(200);
    const authorize = (evidence) =>
      admin.post(`/requests/${waiting}/authorize`, { evidence, draft: letter.key });
    await authorize('short').expect(422);
    const [file] = (await authorize('The owner’s signed letter.').expect(200)).body.control.files;
    const { headers, body } = await admin.get(`/files/${file.id}`).expect(200);
    expect([body, headers['content-type'], headers['x-content-type-options']]).toEqual([
      LETTER,
      'application/octet-stream',
      'nosniff',
    ]);
    expect(headers['content-disposition']).toMatch(
      /^attachment;.*filename\*=UTF-8''Vollmacht%20%E2%80%93%20M%C3%BCller\.PDF/,
    );

    const notice = await openForm(admin, 'hold', id);
    await notice.upload('notice.pdf', LETTER).expect(200);
    const hold = (expires_at) =>
      admin.post(`/requests/${id}/hold`, {
        purpose: 'x'.repeat(20),
        expires_at,
        draft: notice.key,
      });
    for (const bad of [undefined, '', '2020-01-01T00:00:00Z', '2199-01-01T00:00:00Z']) {
      expect((await hold(bad).expect(422)).body.field).toBe('expires_at');
    }
    const day = new Date(s.now() + 9 * DAY).toISOString().slice(0, 10);
    expect((await hold(`${day}T15:30:00+05:30`)).body).toMatchObject({
      expires_at: `${day}T10:00:00.000Z`,
      files: [{ name: 'notice.pdf' }],
    });
  });

  test('a refused upload names its cause and leaves nothing, and the bridge’s digest is binding', async () => {
    const form = await openForm(admin, 'review', id);
    const finding = await form.add('Seen');
    for (const [name, bytes] of [
      ['a.svg', '<svg/>'],
      ['a.png', '<html><script>'],
      ['../a.png', await picture()],
      ['a.pdf', LETTER],
    ]) {
      expect((await form.upload(name, Buffer.from(bytes), finding).expect(422)).body.field).toBe(
        'file',
      );
    }
    const bridged = (route, value, options) =>
      viaBridge(s, 'POST', `/admin/drafts/${route}`, value, { user: SITE_ADMIN, ...options });
    const { key } = (await bridged('open', { form: 'hold', request_id: id })).body;
    const digest = 'a'.repeat(64);
    await bridged(`files?draft=${key}&name=a.txt`, 'Swapped on the way', {
      signed: { bodyDigest: digest },
    })
      .set('x-ct-body-sha256', digest)
      .expect(422);
    expect([await s.db('files'), blobsOf(s)]).toEqual([[], []]);
  });

  test('hooks run around each write, and an error in one rolls back rows and keeps bytes', async () => {
    const saved = await filledForm();
    await saved.save(0).expect(200);
    const form = await openForm(admin, 'review', id);
    await form.call('findings', { id: saved.finding, fields: aFinding('Edited') });
    await form.add('New');
    await form.call('unbind', { type: 'file', id: saved.file });
    const before = await s.snapshot();
    const calls = [];
    const note =
      (when) =>
      ({ action, type }) => {
        calls.push(`${when} ${action} ${type}`);
        if (when === 'after' && action === 'delete') throw new Error('No.');
      };
    const ref = await s.db('drafts').first('key', 'admin');
    const commit = transact(s.ctx, async (tx) =>
      commitDraft(await lockDraft(tx, ref), null, { before: note('before'), after: note('after') }),
    );
    await expect(commit).rejects.toThrow('No.');
    expect(calls).toEqual(
      ['update finding', 'create finding', 'delete file'].flatMap((call) => [
        `before ${call}`,
        `after ${call}`,
      ]),
    );
    expect([await s.snapshot(), blobsOf(s).length]).toEqual([before, 1]);
  });

  test('cancelling and purging take what was made in a form, and nothing saved', async () => {
    const saved = await filledForm();
    await saved.save(0).expect(200);
    await (await filledForm()).call('discard').expect(200);
    expect(await leftovers()).toEqual([0, 0, 1, 1, 1]);

    const left = await filledForm();
    await left.call('unbind', { type: 'finding', id: saved.finding });
    s.advance(4 * DAY);
    expect(await purgeDeferred(s.ctx, 5)).toMatchObject({ drafts: 0 });
    s.advance(DAY);
    expect(await rehearse(s.ctx, (tx) => purgeBatch(tx, s.now()))).toMatchObject({ files: 1 });
    expect(await leftovers()).toEqual([1, 3, 2, 2, 2]);
    expect(await purgeDeferred(s.ctx, 5)).toEqual({
      drafts: 1,
      bindings: 3,
      files: 1,
      children: 1,
      orphans: 0,
    });
    expect(await leftovers()).toEqual([0, 0, 1, 1, 1]);
    await left.save(1).expect(404);
  });

  test('a purge racing a save never deletes a saved file', async () => {
    const outcomes = [];
    for (let round = 0; round < 8; round += 1) {
      const form = await filledForm();
      const { version } = (await admin.get(`/requests/${id}/review`)).body;
      const purge = new Promise((resolve) => setTimeout(resolve, round * round * 2)).then(() =>
        purgeDeferred(s.ctx, 0),
      );
      const [{ status }] = await Promise.all([form.save(version), purge]);
      outcomes.push([status, (await admin.get(`/files/${form.file}`)).status]);
    }
    expect(outcomes.filter(([save, file]) => save !== file || ![200, 404].includes(save))).toEqual(
      [],
    );
    expect(blobsOf(s).sort()).toEqual((await s.db('files').pluck('disk_name')).sort());
  });

  test('a purge goes on past 500 forms, and removes a crash’s blob but not an earlier database’s', async () => {
    const many = Array.from({ length: 501 }, (_, n) => ({
      key: String(n),
      admin: String(n),
      form: 'logo',
      parent_id: 0,
      touched_at: 1,
    }));
    await s.db.batchInsert('drafts', many, 100);
    await (await filledForm()).save(0).expect(200);
    const strand = async () =>
      (
        await receiveUpload(
          s.ctx.uploads,
          { name: 'a.pdf', body: Readable.from([LETTER]) },
          { imagesOnly: false, maxBytes: 99 },
        )
      ).disk_name;
    const [crashed, foreign, recent] = [await strand(), await strand(), await strand()];
    const folder = join(s.home, 'uploads');
    for (const path of readdirSync(folder, { recursive: true })
      .map(String)
      .filter((each) => !each.includes(recent))) {
      const time = new Date(Date.now() - (path.includes(foreign) ? 2 * DAY : 2 * HOUR));
      utimesSync(join(folder, path), time, time);
    }
    await writeFact(s.db, 'created_at', String(Date.now() - DAY));
    expect(await purgeDeferred(s.ctx, 5)).toMatchObject({ drafts: 501, orphans: 1 });
    expect(blobsOf(s)).toHaveLength(3);
    expect(blobsOf(s)).not.toContain(crashed);
  });
});

test('the daily purge runs once at its time, and can be moved or turned off', async () => {
  const s = await TestService.start({ purge_days: 0 });
  const admin = await signIn(s);
  const [entry] = (await ctScan(s.home, ['schedule:list', '--json'])).json();
  expect(entry).toMatchObject({
    command: 'deferred:purge',
    at: '03:00',
    next_run_at: expect.stringContaining('T03:00:00'),
  });
  const purgedAt = async (time) => {
    s.advance(time - s.now());
    await openForm(admin, 'logo');
    await s.service.tasks.run('deferred:purge');
    return (await s.db('drafts')).length === 0;
  };
  const due = Date.parse(entry.next_run_at);
  expect([
    await purgedAt(due - 60_000),
    await purgedAt(due + 1000),
    await purgedAt(due + HOUR),
  ]).toEqual([false, true, false]);

  const set = (revision, purge_at) => admin.post('/settings', { revision, values: { purge_at } });
  expect((await set(0, '24:00').expect(422)).body.field).toBe('purge_at');
  await set(0, '02:30').expect(200);
  expect(Date.parse((await listSchedule(s.ctx))[0].next_run_at)).toBe(due + DAY - HOUR / 2);
  await set(1, 'off').expect(200);
  expect([await listSchedule(s.ctx), await purgedAt(due + 3 * DAY)]).toEqual([[], false]);
  expect(await ctScan(s.home, ['deferred:purge', '--days', '-1'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('--days'),
  });
});

test('a node with another upload store refuses to start', async () => {
  const s = await TestService.start();
  await expect(
    s.sibling({ CT_SCAN_UPLOADS_URL: 'http://key:secret@127.0.0.1:9/bucket' }),
  ).rejects.toThrow(/^uploads_url: .*uploads:adopt/);
});
