import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { open } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { hmac, sha256 } from '../../../../plugin/contract/hashing';
import { loadConfig } from '../../../../runtime/config';
import { setUpHome } from '../../../../runtime/home';
import { createLogger } from '../../../../runtime/log';
import { NO_PROGRESS } from '../../../../runtime/progress';
import { DAY, HOUR } from '../../../../runtime/time';
import { ArchiveWriter, entriesOf } from '../../../../service/ops/backup/archive';
import { nextBackup } from '../../../../service/ops/backup/daily';
import { restoreBackup } from '../../../../service/ops/backup/restore';
import { unseenRecoveryKey } from '../../../../service/ops/backup/recovery-key';
import { backUp } from '../../../../service/ops/backup/run';
import { describeTables } from '../../../../service/ops/backup/tables';
import { verifyBackup } from '../../../../service/ops/backup/verify';
import { connect } from '../../../../service/platform/db/connect';
import { readFacts, writeFact } from '../../../../service/platform/db/installation';
import { SCHEMA_VERSION } from '../../../../service/platform/db/migrate';
import { exportBundle } from '../../../../service/compliance/evidence/bundle';
import { reviewAuthority } from '../../../../service/results/review/authority-review';
import { releaseReport } from '../../../../service/results/review/release';
import { revokeRequest } from '../../../../service/authorization/requests/cancel';
import { withRequest } from '../../../../service/authorization/requests/with-request';
import { describeWith } from '../../../lab/requirements';
import { startS3 } from '../../../lab/s3';
import { signIn } from '../../../support/admin';
import { call } from '../../../support/basic-worker';
import { ctScan } from '../../../support/cli';
import { mariaDb, onEachDatabase } from '../../../support/databases';
import { openForm, picture } from '../../../support/drafts';
import { givenCompleted, givenConfirmed, givenQueued, givenSigned } from '../../../support/given';
import { makeHome } from '../../../support/home';
import { TestService } from '../../../support/service';
import { openContext } from '../../../../service/entry/wiring/open-context';
import { goLive } from '../../../../service/compliance/replay/go-live';
import { migrateTo } from '../../../support/earlier-home';

const configOf = (home) => loadConfig({ CT_SCAN_HOME: home });

async function closing(resource, use) {
  const opened = await resource;
  try {
    return await use(opened);
  } finally {
    await (opened.close?.() ?? (opened.db ?? opened).destroy());
  }
}

const inHome = (home, use) => closing(openContext(configOf(home), createLogger('silent')), use);
const verify = (path) => closing(open(path), verifyBackup);
const restore = (path, home, options = {}) =>
  closing(open(path), (file) => restoreBackup(configOf(home), file, openContext, options));
const backUpHome = (home, progress = NO_PROGRESS) =>
  closing(connect(configOf(home)), (db) => backUp({ config: configOf(home), db, progress }));

/** A request whose authority review has a picture attached. */
async function givenUpload(s) {
  const { id } = await givenConfirmed(s, { name: 'Zoë O’Neil \\ 😀 ?' });
  const form = await openForm(await signIn(s), 'authority', id);
  await form.upload('letter.png', await picture()).expect(200);
  const { admin } = await s.db('drafts').first();
  const review = { evidence: 'The owner’s letter is attached.', reviewer: 'Rita' };
  await withRequest(s.ctx, id, (request) =>
    reviewAuthority(request, { ...review, draft: { key: form.key, admin } }),
  );
  // A request that is under way would gain a `restored` event.
  await revokeRequest(s.ctx, id, 'Rita');
  return { id, ...(await s.db('files').orderBy('id', 'desc').first('disk_name')) };
}

async function bundles(ctx) {
  const digests = [];
  for (const id of await ctx.db('requests').orderBy('id').pluck('id')) {
    const { bytes, gaps } = await exportBundle(ctx, id);
    expect(gaps).toEqual([]);
    digests.push(sha256(bytes));
  }
  return digests;
}

describeWith(['mariadb'], 'moving, on MariaDB', () => {
  test('from SQLite to a new machine and back, every evidence bundle stays the same', async () => {
    const s = await TestService.start({ organization: 'Acme' });
    const { id } = await givenCompleted(s);
    await releaseReport(s.ctx, id, { reviewer: 'Rita', notes: "It's 100% fine; \\n ?" });
    await givenUpload(s);
    const gone = await givenSigned(s);
    await s.service.tasks.run('mail');
    await s.db('requests').where({ id: gone.id }).delete();
    const expected = await bundles(s.ctx);
    expect(expected).toHaveLength(2);

    const server = makeHome(await mariaDb());
    await restore((await backUpHome(s.home)).path, server);
    expect(await inHome(server, bundles)).toEqual(expected);
    const laptop = join(makeHome(), 'new');
    const { home } = await restore((await backUpHome(server)).path, laptop);
    expect(home.settings).not.toContain('database_url');
    await inHome(laptop, async (ctx) => {
      expect(ctx.config.organization).toBe('Acme');
      expect(await bundles(ctx)).toEqual(expected);
      expect((await describeTables(ctx.db)).requests.next_id).toBe(gone.id + 1);
    });
  });

  test('rows that the new database refuses leave it out of service, and are not quoted', async () => {
    const s = await TestService.start();
    const { id, email } = await givenSigned(s);
    const good = await backUpHome(s.home);
    await s.tamper(id, { contact_name: 'n'.repeat(191) });
    const server = makeHome(await mariaDb());

    const refusal = await restore((await backUpHome(s.home)).path, server).catch(String);
    expect(refusal).toMatch(/refused rows of requests.*contact_name/);
    expect(refusal).not.toContain(email);
    await expect(inHome(server, bundles)).rejects.toThrow('was interrupted');
    await restore(good.path, server, { replace: true });
    expect(await inHome(server, bundles)).toHaveLength(1);
  });
});

onEachDatabase((database) => {
  test('a Stop during a backup goes through, and the snapshot has none of it', async () => {
    const s = await TestService.start(await database());
    const { id, stop } = await givenConfirmed(s);
    // Between the events and the request, which a Stop changes together.
    const { add } = ArchiveWriter.prototype;
    const spy = jest
      .spyOn(ArchiveWriter.prototype, 'add')
      .mockImplementation(async function (name, chunks) {
        if (name.startsWith('tables/events/')) await s.post(stop);
        return add.call(this, name, chunks);
      });
    const { path } = await backUpHome(s.home).finally(() => spy.mockRestore());

    expect((await s.row(id)).state).toBe('cancelled');
    const copy = makeHome();
    await restore(path, copy);
    await inHome(copy, async ({ db }) => {
      expect(await db('requests').pluck('state')).toEqual(['awaiting_control']);
      expect(await db('events').where({ kind: 'stopped' })).toEqual([]);
    });
  });

  test('data is replaced only when asked, with the service stopped, and is backed up first', async () => {
    const s = await TestService.start(await database());
    await givenSigned(s);
    const { path } = await backUpHome(s.home);
    await givenSigned(s);

    await expect(restore(path, s.home, { replace: true })).rejects.toThrow('in use');
    await s.stop();
    await expect(restore(path, s.home)).rejects.toThrow('not empty');
    fs.writeFileSync(join(s.home, 'keys/worker.key'), 'r'.repeat(64));
    const { replaced, home } = await restore(path, s.home, { replace: true });
    expect((await verify(replaced)).contents.rows.requests).toBe(2);
    expect(await inHome(s.home, bundles)).toHaveLength(1);
    expect(home.keys).toEqual([]);
    expect(s.workerKey).toBe('r'.repeat(64));
  });

  test('the daily backup runs once when it is due, and waits an hour after a failure', async () => {
    const s = await TestService.start(
      { ...(await database()), backup_at: '02:30' },
      { backups: '' },
    );
    await unseenRecoveryKey(s.ctx);
    const folder = join(s.home, 'backups');
    const madeAfter = async (ms) => {
      s.advance(ms);
      await s.service.tasks.run('backup');
      return s.logs.filter((line) => line.includes('backed up')).length;
    };
    const { next } = await nextBackup(s.ctx);
    expect(await madeAfter(next - s.now() + 1000)).toBe(0);
    expect(s.logs.join()).toMatch(/"task":"backup".*a task failed/);
    fs.rmSync(folder);
    const counts = [];
    for (const ms of [0, HOUR, 2 * HOUR, DAY]) counts.push(await madeAfter(ms));
    expect(counts).toEqual([0, 1, 1, 2]);
    expect(fs.readdirSync(folder)).toHaveLength(2);
  });

  test('a later Stop is replayed, and a queued scan waits, also where there is no journal', async () => {
    const s = await TestService.start(await database());
    const [stopped, queued] = [await givenQueued(s), await givenQueued(s)];
    await s.service.tasks.run('mail');
    const { path } = await backUpHome(s.home);
    await s.post(stopped.stop);
    await s.stop();

    expect((await restore(path, s.home, { replace: true })).journalFault).toBeNull();
    const again = await s.sibling();
    await goLive(again.ctx);
    expect((await again.row(stopped.id)).error_code).toBe('customer_stopped');
    expect((await again.row(queued.id)).state).toBe('queued');
    expect((await call(again, 'claim').expect(200)).body.job).toBeNull();
    expect((await restore(path, makeHome())).replay).toMatchObject({
      entries: 0,
      scans_waiting: 2,
    });
  });

  test('a Stop that never reached the journal’s file outlives the database that is replaced', async () => {
    const s = await TestService.start(await database());
    const { id, stop } = await givenQueued(s);
    const { path } = await backUpHome(s.home);
    const journal = join(s.home, 'journal/journal.jsonl');
    const { size } = fs.statSync(journal);
    await s.post(stop);
    await s.stop();
    fs.truncateSync(journal, size);

    await restore(path, s.home, { replace: true });
    expect((await (await s.sibling()).row(id)).error_code).toBe('customer_stopped');
  });

  test('a backup of an older schema is upgraded as it is restored', async () => {
    const old = makeHome(await database());
    setUpHome(configOf(old));
    await closing(connect(configOf(old)), async (db) => {
      await migrateTo(db, 3);
      const secret = fs.readFileSync(join(old, 'keys/installation.key'), 'utf8').trim();
      await writeFact(db, 'schema', '3');
      await writeFact(db, 'secret_fingerprint', hmac(secret, 'fingerprint'));
      await writeFact(db, 'upload_store', sha256('folder'));
      await db('operators').insert({ name: 'Olga', role: 'view', created_at: 1 });
    });
    const { path, backup } = await backUpHome(old);
    expect(backup.head.migrations).toHaveLength(3);

    const home = makeHome(await database());
    await restore(path, home);
    await inHome(home, async ({ db }) => {
      expect(await readFacts(db)).toMatchObject({ schema: String(SCHEMA_VERSION) });
      expect(await db('operators').pluck('name')).toEqual(['Olga']);
    });
  });
});

test('a change to any entry, or a missing end, is found before anything is written', async () => {
  const s = await TestService.start();
  await givenUpload(s);
  const { path } = await backUpHome(s.home);
  const whole = fs.readFileSync(path);
  const starts = await closing(open(path), async (file) => {
    const found = [];
    for await (const { start } of entriesOf(file)) found.push(start);
    return found;
  });
  expect(execFileSync('tar', ['tf', path]).toString().trim().split('\n')).toHaveLength(
    starts.length,
  );

  const copy = `${path}.copy`;
  for (const at of starts.flatMap((start) => [start - 512, start])) {
    const changed = Buffer.from(whole);
    changed[at] ^= 1;
    for (const bytes of [changed, whole.subarray(0, at)]) {
      fs.writeFileSync(copy, bytes);
      await expect(verify(copy)).rejects.toThrow('cannot be used');
    }
  }
  const home = join(makeHome(), 'new');
  await expect(restore(copy, home)).rejects.toThrow('cut short');
  expect(fs.existsSync(home)).toBe(false);
});

test('an upload that is deleted meanwhile starts the backup over; a lost one is named', async () => {
  const s = await TestService.start();
  const [deleted, lost] = [await givenUpload(s), await givenUpload(s)];
  await s.service.tasks.run('mail');
  fs.rmSync(join(s.home, 'uploads', `${lost.disk_name}.report`));
  fs.appendFileSync(join(s.home, 'uploads', lost.disk_name), 'x');
  let deletion;
  const step = (label) => {
    if (label !== 'Copying uploads' || deletion) return;
    deletion = s.db('files').where({ disk_name: deleted.disk_name }).delete().then();
    fs.rmSync(join(s.home, 'uploads', deleted.disk_name));
  };

  const { backup } = await backUpHome(s.home, { ...NO_PROGRESS, step });
  expect(backup.contents).toMatchObject({
    rows: { files: 1 },
    gaps: [`${lost.disk_name} has changed`, `${lost.disk_name}.report is missing`],
  });
  expect(fs.readdirSync(join(s.home, 'backups'))).toHaveLength(1);
});

test('a new machine does not inherit an open port or the claim of a firewall', async () => {
  const old = makeHome({
    organization: 'Acme',
    listen: '0.0.0.0',
    resolver: '127.0.0.9',
    egress_enforced: true,
    site_url: 'http://127.0.0.1:9',
  });
  await inHome(old, bundles);
  const home = join(makeHome(), 'new');
  await restore((await backUpHome(old)).path, home);

  const config = configOf(home);
  expect(config).toMatchObject({
    organization: 'Acme',
    listen: '127.0.0.1',
    egress_enforced: false,
  });
  expect(config.fixed).not.toContain('resolver');
  expect(config.fixed).not.toContain('site_url');
});

test('rotation takes only this installation’s old backups', async () => {
  const s = await TestService.start({ backup_days: 7 });
  const { path } = await backUpHome(s.home);
  const aged = (days, whose = basename(path).slice(8, 16)) =>
    `ct-scan-${whose}-${new Date(Date.now() - days * DAY).toISOString().replaceAll(':', '')}.tar`;
  const going = [aged(7.01), `${aged(2)}.0123abcd.part`];
  const staying = [aged(6.99), aged(30, '00000000'), `${aged(30)}.gpg`, 'before-upgrade.tar'];
  for (const name of [...going, ...staying]) fs.writeFileSync(join(s.home, 'backups', name), '');

  expect((await backUpHome(s.home)).removed).toEqual(going);
  expect(fs.readdirSync(join(s.home, 'backups'))).toEqual(expect.arrayContaining(staying));
});

const POLISH = 'msgid "Copy"\nmsgstr "Kopiuj"\n';

test('the commands move a whole installation into a home that had been tried out', async () => {
  const s = await TestService.start(
    { wording_file: 'words.json' },
    { 'words.json': '{}', 'languages/pl.po': POLISH, 'languages/pl/notes.txt': 'ż' },
  );
  await givenSigned(s);
  const file = join(makeHome(), 'my backup.tar');
  const made = (await ctScan(s.home, ['backup', file, '--json'])).json();
  expect(made).toMatchObject({ file, rows: { requests: 1 }, gaps: [] });
  expect(fs.statSync(file).mode & 0o777).toBe(0o600);
  expect((await readFacts(s.db)).backed_up_at).toBe(String(Date.parse(made.taken_at)));
  await expect(backUp({ config: s.ctx.config, db: s.db }, file)).rejects.toThrow('never replaces');

  const home = makeHome({ profile: 'passive-site-v1' });
  await inHome(home, bundles);
  const { key } = (await ctScan(s.home, ['keys', 'recovery', '--json'])).json();
  const restoring = ['restore', file, '--recovery-key', key];
  expect((await ctScan(home, restoring)).stderr).toContain('keys of another installation');
  const { code, stdout } = await ctScan(home, [...restoring, '--replace']);
  expect([code, stdout]).toEqual([0, expect.stringContaining('Earlier keys')]);
  expect(configOf(home)).toMatchObject({ profile: 'passive-site-v1', port: 0 });
  const restored = (name: string) => fs.readFileSync(join(home, 'languages', name), 'utf8');
  expect([restored('pl.po'), restored('pl/notes.txt')]).toEqual([POLISH, 'ż']);
  expect(await inHome(home, bundles)).toEqual(await bundles(s.ctx));
});

describeWith(['s3'], 'with S3', () => {
  test('uploads move into a bucket and out again', async () => {
    const s3 = await startS3();
    try {
      const s = await TestService.start();
      await givenUpload(s);
      const [cloud, laptop] = [makeHome({ uploads_url: s3.url('moved') }), makeHome()];
      await s.service.tasks.run('mail');
      await restore((await backUpHome(s.home)).path, cloud);
      await restore((await backUpHome(cloud)).path, laptop);
      expect(fs.readdirSync(join(cloud, 'uploads'))).toEqual(['incoming']);
      expect(await inHome(laptop, bundles)).toEqual(await bundles(s.ctx));
    } finally {
      await s3.stop();
    }
  });
});
