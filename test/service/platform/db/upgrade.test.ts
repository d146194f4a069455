import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import PostalMime from 'postal-mime';
import { sha256 } from '../../../../plugin/contract/hashing';
import { loadConfig } from '../../../../runtime/config';
import { DAY, HOUR } from '../../../../runtime/time';
import { findSetAside } from '../../../../service/authorization/requests/set-aside';
import { unseal } from '../../../../service/compliance/privacy/sealed';
import { isMysql } from '../../../../service/platform/db/connect';
import { SCHEMA_VERSION } from '../../../../service/platform/db/migrate';
import { TABLES } from '../../../../service/platform/tables/catalogue';
import { digests } from '../../../../service/results/news/rows';
import { openSpool } from '../../../../worker/supervisor/spool';
import { signIn, viaBridge } from '../../../support/admin';
import { callExtended } from '../../../support/basic-worker';
import { ctScan } from '../../../support/cli';
import { onEachDatabase } from '../../../support/databases';
import {
  EARLIER_ROWS,
  earlierFile,
  earlierHome,
  KNOWN,
  migrateTo,
  usingDatabase,
} from '../../../support/earlier-home';
import { makeHome } from '../../../support/home';
import { look, nextRun, series } from '../../../support/series';
import { TestService } from '../../../support/service';
import { scanPage } from '../../../support/site-checks';
import { startSmtp } from '../../../support/smtp';

const { bakery } = KNOWN;
const STOPPED_AT = Date.parse(KNOWN.stoppedAt);
const earlierText = (name: string) => readFileSync(earlierFile(name), 'utf8');
const without = (row, ...names) =>
  Object.fromEntries(Object.entries(row).filter(([name]) => !names.includes(name)));

/**
 * What a migration has done on purpose with the rows of a table: the table that has them now, and what
 * they hold there. Every other table must still have each of its rows, to the byte.
 */
const MOVED: Record<string, (rows) => [table: string, rows: object[]]> = {
  invitation_mail: (rows) => ['outbox', rows.map((row) => without(row, 'id', 'due_at'))],
  digests: (rows) => ['digests', rows.map((row) => without(row, 'state', 'fault'))],
  installation: (rows) => [
    'installation',
    rows.filter(({ name }) => !/^(schema|told_)/.test(name)),
  ],
  knex_migrations: (rows) => ['knex_migrations', rows.map(({ name }) => ({ name }))],
  knex_migrations_lock: () => ['knex_migrations_lock', [{ is_locked: 0 }]],
};

async function migrated(settings: object) {
  const config = await earlierHome(settings);
  const upgrade = await ctScan(config.home, ['migrate', '--json']);
  expect(upgrade).toMatchObject({ code: 0 });
  expect(upgrade.json()).toEqual({ from: 13, to: SCHEMA_VERSION });
  return config;
}

const wordsOf = (html: string) =>
  html
    .replace(/<style>.*?<\/style>|<[^>]*>/gs, ' ')
    .split(/\s+/)
    .join(' ');

async function expectSameReport(s: TestService, status: string) {
  const json = await s.http.get(`${status}/report.json`).buffer().expect(200);
  expect(json.text).toBe(earlierText('report.json'));
  const html = await s.http.get(`${status}/report`).expect(200);
  expect(wordsOf(html.text)).toBe(wordsOf(earlierText('report.html')));
  await s.http.get(`${status}/report.pdf`).expect(200).expect('content-type', 'application/pdf');
}

async function expectSameFile(admin, file) {
  const { body } = await admin.get(`/files/${file.id}`).responseType('blob').expect(200);
  expect(sha256(body)).toBe(file.sha256);
}

onEachDatabase((database) => {
  test('steps 1 to 13 still make the schema of 0.2.0', async () => {
    const config = loadConfig({ CT_SCAN_HOME: makeHome(await database()) });
    await usingDatabase(config, async (db) => {
      await migrateTo(db, 13);
      const definitions = async (db) =>
        isMysql(db)
          ? Promise.all(
              Object.keys(EARLIER_ROWS)
                .filter((table) => !table.startsWith('knex_'))
                .map(async (table) => (await db.raw('show create table ??', [table]))[0]),
            )
          : db('sqlite_master').orderBy('name').pluck('sql');
      const ids = (all) => JSON.stringify(all, null, 1).replace(/ AUTO_INCREMENT=\d+/g, '');
      const earlier = await usingDatabase(await earlierHome(await database()), definitions);
      expect(ids(await definitions(db))).toBe(ids(earlier));
    });
  });

  test('"migrate" loses no row of 0.2.0, and every stored JSON value can be read', async () => {
    await usingDatabase(await migrated(await database()), async (db) => {
      for (const [name, earlier] of Object.entries(EARLIER_ROWS)) {
        const [table, rows] = MOVED[name]?.(earlier) ?? [name, earlier];
        const kept = expect.arrayContaining(rows.map((row) => expect.objectContaining(row)));
        expect({ [name]: await db(table) }).toEqual({ [name]: kept });
      }
      for (const table of TABLES) {
        const json = Object.keys(table.columns).filter((name) => table.columns[name].traits.schema);
        for (const row of await table(db))
          for (const column of json) expect(() => table.read(row, column)).not.toThrow();
      }
    });
  });

  test('after it, what was under way goes on, and what was sent or decided stands', async () => {
    const config = await migrated(await database());
    const s = await TestService.startIn(config.home, STOPPED_AT);
    const admin = await signIn(s);
    await expectSameReport(s, bakery.status);

    // Those who only typed an address are no clients, and nor is one who was erased.
    const { items } = (await admin.get('/clients').expect(200)).body;
    expect(
      items.map(({ name, sites, last_report_at }) => [
        name,
        ...sites.map(({ state }) => state),
        last_report_at !== null,
      ]),
    ).toEqual([
      ['Anna Example', 'awaiting_proof', false],
      ['Bo Example', 'declined', false],
      ['Cy Example', 'invited', false],
      ['Di Example', 'invited', false],
      ['Zoë Ångström', 'checked', true],
      ['Zoë Bakery', 'active', true],
      ['Zoë Dentist', 'stopped', false],
      ['Zoë Florist', 'checked', false],
      ['Zoë Garage', 'checked', false],
      ['Zoë Tailor', 'signed', false],
    ]);

    const [{ receipt }] = (await openSpool(config).pending()).entries;
    await callExtended(s, 'result', receipt).expect(200);
    expect(await s.row(KNOWN.tailor)).toMatchObject({ state: 'completed', stage: 'review' });

    for (const { id } of EARLIER_ROWS.requests) {
      const { body } = await admin.get(`/requests/${id}`).expect(200);
      expect(body.id).toBe(id);
    }
    const imported = EARLIER_ROWS.requests.find(({ imported_at }) => imported_at !== null);
    await admin.get(`/requests/${imported.id}/evidence.zip`).expect(200);
    for (const file of EARLIER_ROWS.files.filter(({ owner }) => owner !== null))
      await expectSameFile(admin, file);
    expect((await admin.get('/holds')).body.items).toMatchObject([
      { id: KNOWN.florist, status: 'active' },
    ]);

    // What 0.2.0 sealed opens: a rotated key, and the erasure that a provider has yet to make.
    await viaBridge(s, 'GET', '/admin/holds', undefined, {
      user: { name: 'admin', capabilities: ['view'] },
    }).expect(200);
    const [{ sealed }] = EARLIER_ROWS.pending_erasures;
    expect(unseal(s.ctx, 'queue', sealed)).toMatchObject({ subject: 'erased@example.org' });

    const dismissed = ['component-vulnerable plugin-1', 'cookie-not-secure'];
    const named = (findings) =>
      findings.map(({ id, subject }) => (id.startsWith('comp') ? `${id} ${subject}` : id)).sort();
    const findingsOfSite = async () =>
      (await admin.get('/site', { site: 'bakery.example.com' }).expect(200)).body.findings;
    const before = await findingsOfSite();
    expect(named(before.filter(({ state }) => state === 'dismissed'))).toEqual(dismissed);
    // Only the advisory copy in the home knows this made-up plugin.
    expect(named(before.filter(({ state }) => state === 'open'))).toContain(
      'component-vulnerable plugin-2',
    );

    const run = await nextRun(s, bakery.id);
    await look(s, bakery.proof);
    expect(await scanPage(s, bakery.page)).toBe(run);
    expect(await series(s, bakery.id)).toMatchObject({
      runs: 4,
      last_scan_id: run,
      ended_at: null,
    });
    const { automated } = (await admin.get(`/requests/${run}/review`).expect(200)).body;
    expect(named(automated.filter((each) => each.dismissed_earlier))).toEqual(dismissed);
    const after = await findingsOfSite();
    expect(named(after.filter(({ state }) => state === 'dismissed'))).toEqual(dismissed);
    const since = (findings) => findings.find(({ id }) => id === 'php-end-of-life').since;
    expect(since(after)).toBe(since(before));
    expect(Date.parse(since(after))).toBeLessThan(STOPPED_AT - 13 * DAY);

    await s.post(bakery.stop);
    expect((await series(s, bakery.id)).ended_at).not.toBeNull();
  });

  test('mail that was waiting is sent once, and mail that may have left is not sent again', async () => {
    const smtp = await startSmtp();
    const mailing = { smtp_url: smtp.url, mail_from: 'checks@example.com' };
    const { home } = await migrated({ ...(await database()), ...mailing });
    const s = await TestService.startIn(home, STOPPED_AT + HOUR / 2);
    for (let round = 0; round < 2; round += 1)
      for (const task of ['warnings', 'digest send', 'mail']) await s.service.tasks.run(task);
    const mails = await Promise.all(smtp.received.map(({ raw }) => PostalMime.parse(raw)));
    expect(mails.map(({ to, subject }) => `${to[0].address}: ${subject}`).sort()).toEqual([
      expect.stringMatching(/^agency@.*can send mail/),
      // In place of digest 4, which pointed to the uncertain one and had no news of its own.
      expect.stringMatching(/^agency@.*(digest|news)/i),
      expect.stringMatching(/^waiting-client@.*May we check/),
      expect.stringMatching(/^waiting@.*Confirm/),
    ]);
    expect(await s.db('outbox').where({ state: 'unknown' }).orderBy('kind').pluck('kind')).toEqual([
      'confirmation',
      'digest',
      'invitation',
    ]);
    // Each uncertain mail still shows where an operator looks for it.
    const { body } = await (await signIn(s)).get('/overview').expect(200);
    expect(body.failed_mail.items).toMatchObject([{ kind: 'confirmation', mail_state: 'unknown' }]);
    expect(body.failed_invitation_mail).toBe(1);
    expect(await digests(s.db).orderBy('id').pluck('state')).toEqual([
      ...EARLIER_ROWS.digests.map(({ state }) => state),
      'accepted',
    ]);
    expect(mails.map(({ text }) => text).join()).toContain('digest show 3”');
    const linkTo = (purpose) =>
      new RegExp(`/${purpose}/\\w{64}`).exec(mails.map(({ text }) => text).join())[0];
    await s.post(linkTo('confirm')).expect(303);
    await s.http.get(linkTo('invite')).expect(200);

    // Nor does another start, long after any retry would have been due.
    await s.stop();
    const later = await TestService.startIn(home, STOPPED_AT + 2 * DAY);
    await later.service.tasks.run('mail');
    const count = (address: string) => smtp.received.filter(({ to }) => to[0] === address).length;
    expect(count('waiting-client@example.org')).toBe(1);
    expect(smtp.received.filter(({ raw }) => /^Subject: .*Confirm /m.test(raw))).toHaveLength(1);
    expect(smtp.received.filter(({ to }) => to[0].startsWith('uncertain'))).toEqual([]);

    // An invitation that was mailed before the upgrade is followed up like any other.
    later.advance(6 * DAY);
    for (const task of ['invitation reminders', 'mail']) await later.service.tasks.run(task);
    expect(count('uncertain-client@example.org')).toBe(1);
  });

  test('mail that was waiting in a backup of schema 13 is set aside by the restore', async () => {
    const file = join(makeHome(), 'backup.tar');
    const earlier = await earlierHome(await database());
    expect(await ctScan(earlier.home, ['backup', file])).toMatchObject({ code: 0 });
    const home = makeHome(await database());
    expect(await ctScan(home, ['restore', file])).toMatchObject({ code: 0 });

    const s = await TestService.startIn(home, STOPPED_AT + HOUR);
    expect(await s.mails()).toEqual([]);
    const setAside = s.db('outbox').where('fault', 'like', '%restored backup%').orderBy('kind');
    expect(await setAside.pluck('kind')).toEqual(['confirmation', 'invitation']);
    expect((await findSetAside(s.db)).mail).toMatchObject([{ kind: 'confirmation' }]);
  });

  test('a backup of 0.2.0 restores, and its journal repeats the Stop that came later', async () => {
    // The backup's own settings name servers that are long gone.
    const home = makeHome({ ...(await database()), webhook_urls: [], privacy_providers: [] });
    cpSync(earlierFile('home/journal'), join(home, 'journal'), { recursive: true });
    expect(await ctScan(home, ['restore', earlierFile('backup.tar')])).toMatchObject({ code: 0 });

    const s = await TestService.startIn(home, STOPPED_AT);
    // "restore" goes by the real calendar, on which that request will one day have expired first.
    const { identity, state, expires_at } = await s.row(KNOWN.dentist);
    expect(state).toBe(Date.now() < expires_at ? 'cancelled' : 'expired');
    expect(await s.db('journal').where({ identity }).pluck('kind')).toContain('stopped');
    expect(await series(s, bakery.id)).toMatchObject({ runs: 2, ended_at: null });
    expect(await s.db('reports')).toMatchObject([EARLIER_ROWS.reports[0]]);
    expect(await s.db('dismissals').orderBy('id')).toMatchObject([
      ...EARLIER_ROWS.dismissals,
      { severity: 'info', reason: 'A static site.' },
    ]);
    await expectSameFile(await signIn(s), EARLIER_ROWS.files[0]);
  });
});

test('an evidence bundle of 0.2.0 verifies', async () => {
  const bundle = [earlierFile('evidence.zip'), '--key', earlierFile('evidence.pem')];
  expect(await ctScan(makeHome(), ['evidence', 'verify', ...bundle])).toMatchObject({ code: 0 });
});
