import { cpSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { DAY } from '../../../../runtime/time';
import { findRestored } from '../../../../cli/reconcile/restored';
import { isEnabled, setPaused } from '../../../../service/authorization/queue/kill-switch';
import { stopOne } from '../../../../service/authorization/requests/stop';
import { withRequest } from '../../../../service/authorization/requests/with-request';
import { evidenceSigningKey } from '../../../../service/compliance/evidence/signing-key';
import { confirmErasure, previewErasure } from '../../../../service/compliance/privacy/erasure';
import { goLive } from '../../../../service/compliance/replay/go-live';
import {
  chooseRecoveryKey,
  currentRecoveryKey,
  recipientOf,
} from '../../../../service/ops/backup/recovery-key';
import { addOperator, removeOperator } from '../../../../service/ops/operators/operators';
import { dropFact, readFacts } from '../../../../service/platform/db/installation';
import { rotateAndShareEvidenceKey } from '../../../../service/ops/keys/evidence';
import { releaseReport } from '../../../../service/results/review/release';
import { describeWith } from '../../../lab/requirements';
import { signIn } from '../../../support/admin';
import { ctScan } from '../../../support/cli';
import { mariaDb } from '../../../support/databases';
import { givenCompleted, givenConfirmed, givenQueued, givenSigned } from '../../../support/given';
import { makeHome } from '../../../support/home';
import { invite, signInvited } from '../../../support/invitations';
import { backUp, backUpToFile, restoreFile } from '../../../support/restore';
import { givenSeries, series, STANDING_SETTINGS } from '../../../support/series';
import { TestService } from '../../../support/service';
import { outsideWorld } from './outside';

const outside = outsideWorld();
const ANNA = { email: 'anna@example.org', website: 'shop.example.com' };
const WEEKLY = { ...ANNA, repeat: 'weekly', months: '12' };
const SERIES = { ...STANDING_SETTINGS, target_daily_limit: 10 };

async function restored(s: TestService, file: string, home = makeHome()) {
  await s.stop();
  await restoreFile(file, home, s.now());
  return TestService.startIn(home, s.now());
}

function withJournalOf(s: TestService, home = makeHome()) {
  cpSync(join(s.home, 'journal'), join(home, 'journal'), { recursive: true });
  return home;
}

const kindsIn = async (s: TestService) => (await findRestored(s.ctx)).map(({ kind }) => kind);
const reportsIn = async (s: TestService) =>
  (await s.mails()).filter(({ attachments }) => attachments[0]?.mimeType === 'application/pdf');

describe('a link that was mailed after the backup', () => {
  test('stops the series, with no journal and though its own request is lost', async () => {
    const s = await TestService.start(SERIES);
    const { id } = await givenSeries(s, ANNA);
    const other = await givenConfirmed(s, { email: ANNA.email });
    const file = await backUpToFile(s);
    await givenConfirmed(s, WEEKLY);
    const [stop, status] = [await s.mailedLink('stop'), await s.mailedLink('status')];
    await givenSigned(s);
    const strangers = await s.mailedLink('stop');
    const copy = await restored(s, file);

    expect((await copy.http.get(status).expect(200)).text).toContain(
      `Stop checking ${ANNA.website}`,
    );
    expect((await copy.post(strangers).expect(200)).text).toContain('There is nothing to stop');
    await copy.post(stop.replace(/.$/, (last) => (last === '0' ? '1' : '0'))).expect(404);
    await copy.post(status).expect(200);
    expect((await series(copy, id)).ended_at).toBeNull();

    expect((await copy.post(stop).expect(200)).text).toContain('We will make no further request');
    expect((await series(copy, id)).end_reason).toBe('customer_stopped');
    expect((await copy.row(other.id)).state).toBe('awaiting_control');
    expect((await copy.post(stop).expect(200)).text).toContain('There is nothing to stop');
    await copy.post(stop, { all: 'yes' }).expect(200);
    expect((await copy.row(other.id)).state).toBe('cancelled');
  });

  test('of an invitation ends all of the client’s sites with one click', async () => {
    const s = await TestService.start(SERIES);
    const { id } = await givenSeries(s, ANNA);
    const file = await backUpToFile(s);
    await invite(s, `blog.example.com,${ANNA.email},Anna`);
    await signInvited(s);
    const leave = await s.mailedLink('leave');
    const copy = await restored(s, file);
    expect((await copy.http.get(leave).expect(200)).text).toContain(ANNA.website);
    await copy.post(leave).expect(200);
    expect((await series(copy, id)).end_reason).toBe('customer_stopped');
  });
});

test('a Stop after the wrong backup was restored also ends what only the right one holds', async () => {
  const s = await TestService.start(SERIES);
  const known = await givenConfirmed(s, ANNA);
  const wrong = await backUpToFile(s);
  const later = [await givenQueued(s, ANNA), await givenQueued(s)];
  const spared = await givenQueued(s, { email: ANNA.email });
  await s.service.tasks.run('mail');
  const right = await backUpToFile(s);
  const first = await restored(s, wrong, s.home);
  for (const { stop } of [known, later[1]]) await first.post(stop).expect(200);
  const second = await restored(first, right, s.home);
  for (const { id } of later) expect((await second.row(id)).error_code).toBe('customer_stopped');
  expect((await second.row(spared.id)).state).toBe('queued');
});

test('a series that a shorter one replaced stays ended, and a rotated evidence key retired', async () => {
  const s = await TestService.start(SERIES);
  const { id } = await givenSeries(s, ANNA);
  const file = await backUpToFile(s);
  await givenQueued(s, { ...ANNA, repeat: 'monthly', months: '3' });
  await rotateAndShareEvidenceKey(s.ctx);
  const copy = await restored(s, file, withJournalOf(s));
  expect((await series(copy, id)).end_reason).toBe('renewed');
  await expect(evidenceSigningKey(copy.ctx)).rejects.toThrow('rotate the evidence key');
  await evidenceSigningKey((await restored(copy, file, s.home)).ctx);
});

test('a new home names the settings that changed after the backup, and "enabled" stays off', async () => {
  const first = await TestService.start();
  const file = await backUpToFile(first);
  await first.stop();
  const s = await first.sibling({ CT_SCAN_ENABLED: 'false', CT_SCAN_RETRY_LIMIT: '0' });
  const copy = await restored(s, file, withJournalOf(s));
  await goLive(copy.ctx);
  expect(await findRestored(copy.ctx)).toMatchObject([
    { kind: 'lost_configured', explanation: expect.stringContaining('enabled, retry_limit.') },
  ]);
  expect(await isEnabled(copy.ctx)).toBe(false);
});

test('an erasure’s address lies beside the journal only until it is done, and its loss is named', async () => {
  outside.reset();
  const s = await TestService.start(outside.settings());
  const file = await backUpToFile(s);
  const orders = () => readdirSync(join(s.home, 'journal/journal.jsonl.erasures'));
  await confirmErasure(s.ctx, (await previewErasure(s.ctx, ANNA.email)).confirm_token);
  const midway = await backUpToFile(s);
  const partial = withJournalOf(s);
  rmSync(join(partial, 'journal/journal.jsonl.erasures'), { recursive: true });
  expect(orders()).toHaveLength(1);
  outside.isProviderUp = true;
  s.advance(DAY);
  await s.service.tasks.run('erasures');
  expect(orders()).toEqual([]);

  const again = await restored(s, midway, s.home);
  expect(await again.db('pending_erasures')).toEqual([]);
  await expect(previewErasure(again.ctx, ANNA.email)).rejects.toThrow('ct-scan go-live');
  expect(await findRestored((await restored(again, file, partial)).ctx)).toContainEqual(
    expect.objectContaining({ kind: 'lost_erasure', explanation: expect.stringContaining('crm') }),
  );
});

test('without the journal, restore and reconcile say so, and a report leaves only on purpose', async () => {
  const s = await TestService.start();
  const { id } = await givenCompleted(s);
  await s.service.tasks.run('mail');
  const file = await backUpToFile(s);
  await s.stop();
  const home = makeHome();
  await restoreFile(file, home);
  // The journal that the first restore began is not taken for the real one.
  const { stdout } = await ctScan(home, ['restore', file, '--replace']);
  expect(stdout).toMatch(/on standby[^]*ct-scan go-live[^]*Lost +.*The journal is missing/);
  expect((await ctScan(home, ['go-live'])).stdout).toContain('now the live one');
  expect((await ctScan(home, ['reconcile', '--accept-losses', '--json'])).json()).toMatchObject([
    { kind: 'lost_journal', applied: true },
  ]);

  const copy = await TestService.startIn(home);
  await releaseReport(copy.ctx, id, { reviewer: 'Rita' });
  expect(await reportsIn(copy)).toHaveLength(0);
  await releaseReport(copy.ctx, id, { reviewer: 'Rita', again: true });
  expect(await reportsIn(copy)).toHaveLength(1);
});

test('a practice restore refuses the live journal’s file, and takes a copy of it', async () => {
  const s = await TestService.start();
  const { stop } = await givenConfirmed(s);
  const file = await backUpToFile(s);
  await s.post(stop).expect(200);
  await s.service.tasks.run('journal');
  const shared = { CT_SCAN_JOURNAL: join(s.home, 'journal/journal.jsonl') };
  expect(await ctScan(makeHome(), ['restore', file], shared)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(`belongs to the home ${s.home}`),
  });
  expect((await restoreFile(file, withJournalOf(s))).replay?.entries).toBeGreaterThan(0);
  await s.service.tasks.run('journal');
  expect(await isEnabled(s.ctx)).toBe(true);
});

test('a recovery key that was replaced stays so on a new machine', async () => {
  const s = await TestService.start();
  const leaked = await currentRecoveryKey(s.ctx, true);
  await chooseRecoveryKey(s.ctx, leaked);
  const file = await backUpToFile(s);
  const next = await currentRecoveryKey(s.ctx, true);
  await chooseRecoveryKey(s.ctx, next);
  const home = withJournalOf(s);
  expect((await ctScan(home, ['restore', file, '--recovery-key', leaked.key])).code).toBe(0);
  const copy = await TestService.startIn(home);
  expect(recipientOf(await readFacts(copy.db))).toBe(next.recipient);
});

test('what a rollback to release 0.2.0 passed over is no restore after the next upgrade', async () => {
  const s = await TestService.start();
  await addOperator(s.ctx, 'leaver', 'manage');
  const file = await backUpToFile(s);
  await setPaused(s.ctx, true);
  await removeOperator(s.ctx, 'leaver');
  s.advance(1000);
  const earlier = await restored(s, file);
  await goLive(earlier.ctx);
  await dropFact(earlier.db, 'earlier_stops_finished');
  await earlier.stop();
  withJournalOf(s, earlier.home);
  const upgraded = await earlier.sibling();
  await upgraded.service.tasks.run('journal');
  expect(await isEnabled(upgraded.ctx)).toBe(true);
  expect(await upgraded.db('operators').where({ name: 'leaver' })).toEqual([]);
});

describe('a copy', () => {
  test('of a home is on standby until it is called live; its original, renamed or not, never is', async () => {
    const s = await TestService.start();
    const { id } = await givenQueued(s);
    await s.stop();
    const [copied, moved, renamed] = [makeHome(), makeHome(), makeHome()];
    for (const home of [copied, moved])
      cpSync(s.home, home, { recursive: true, preserveTimestamps: true });
    renameSync(s.home, join(renamed, 'home'));
    expect(await isEnabled((await TestService.startIn(join(renamed, 'home'))).ctx)).toBe(true);

    const copy = await TestService.startIn(copied);
    const admin = await signIn(copy);
    expect(await isEnabled(copy.ctx)).toBe(false);
    expect((await admin.get('/overview')).body.standby).toBe('copied');
    await copy.http.get('/readyz').expect(200);
    await goLive(copy.ctx);
    expect((await admin.get('/overview')).body.standby).toBeNull();
    expect(await findRestored(copy.ctx)).toMatchObject([
      { kind: 'lost_journal' },
      { kind: 'restored_scan', id },
    ]);
    await copy.stop();
    expect(await isEnabled((await copy.sibling()).ctx)).toBe(true);

    await ctScan(moved, ['go-live', '--moved']);
    expect(await kindsIn(await TestService.startIn(moved))).toEqual([]);
  });

  describeWith(['mariadb'], 'on MariaDB', () => {
    test('of a database is on standby; a second node, with a copied home, is not', async () => {
      const s = await TestService.start(await mariaDb());
      const secondHome = makeHome();
      cpSync(s.home, secondHome, { recursive: true });
      const second = await TestService.startIn(secondHome);
      expect([await isEnabled(s.ctx), await isEnabled(second.ctx)]).toEqual([true, true]);
      await second.stop();

      const { database_url } = await mariaDb();
      const load = await backUp(s.ctx);
      await load(database_url);
      const copy = await s.sibling({ CT_SCAN_DATABASE_URL: database_url! });
      expect([await isEnabled(s.ctx), await isEnabled(copy.ctx)]).toEqual([true, false]);
      await s.stop();

      // As if the tables' files had been touched: only a home that knows the address vouches for them.
      const touch = async ({ db }) => {
        const { value } = await db('installation').where({ name: 'place' }).first();
        const place = JSON.stringify({ ...JSON.parse(value), made: '1' });
        await db('installation').where({ name: 'place' }).update({ value: place });
      };
      const known = await s.sibling();
      await touch(known);
      expect(await isEnabled(known.ctx)).toBe(true);
      await touch(known);
      const elsewhere = makeHome();
      cpSync(s.home, elsewhere, { recursive: true });
      expect(await isEnabled((await TestService.startIn(elsewhere)).ctx)).toBe(false);
    });

    test('a new node is not on standby after the tables were dated anew under a running one', async () => {
      const s = await TestService.start(await mariaDb());
      // Their time is in whole seconds.
      await setTimeout(1100);
      await s.db.raw('alter table installation force');
      await s.service.tasks.run('journal');
      const fresh = makeHome();
      cpSync(s.home, fresh, { recursive: true });
      expect(await isEnabled((await TestService.startIn(fresh)).ctx)).toBe(true);
    });
  });
});

describe('a Stop under release 0.2.0, which ended one request alone,', () => {
  async function givenSignatures() {
    const s = await TestService.start(SERIES);
    const running = await givenSeries(s, ANNA);
    const kept = [
      await givenQueued(s, { email: ANNA.email }),
      await givenQueued(s, { website: ANNA.website }),
    ];
    const renewal = await givenSigned(s, WEEKLY);
    const states = async (at: TestService) => [
      (await series(at, running.id)).end_reason,
      ...(await Promise.all(kept.map(async ({ id }) => (await at.row(id)).state))),
    ];
    return { s, kept, renewal, states };
  }

  test('is finished by the upgrade, for what was signed before it', async () => {
    const { s, kept, renewal, states } = await givenSignatures();
    await withRequest(s.ctx, renewal.id, (request) => stopOne(request));
    s.advance(1000);
    kept.push(await givenQueued(s, ANNA));
    await s.db('installation').where({ name: 'earlier_stops_finished' }).delete();
    const file = await backUpToFile(s);
    await s.stop();
    const expected = ['customer_stopped', 'queued', 'queued', 'queued'];
    const upgraded = await s.sibling();
    expect(await states(upgraded)).toEqual(expected);
    expect(await states(await restored(upgraded, file, s.home))).toEqual(expected);
  });

  test.each([
    ['is finished when its journal is replayed', 'customer_stopped'],
    ['is told apart from a corrected address', undefined],
  ])('%s', async (_title, cause) => {
    const { s, renewal, states } = await givenSignatures();
    const { identity } = await s.row(renewal.id);
    const file = await backUpToFile(s);
    const journal = join(withJournalOf(s), 'journal/journal.jsonl');
    const entry = {
      token: 'a'.repeat(32),
      kind: 'stopped',
      identity,
      at: s.now(),
      detail: { cause },
    };
    writeFileSync(journal, `${readFileSync(journal)}\n${JSON.stringify(entry)}\n`);
    const copy = await restored(s, file, join(journal, '../..'));
    expect(await states(copy)).toEqual([cause ?? null, 'queued', 'queued']);
  });
});
