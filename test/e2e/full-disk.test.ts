import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { randomHex } from '../../plugin/contract/hashing';
import { loadConfig } from '../../runtime/config';
import { createLogger } from '../../runtime/log';
import { checkDisk } from '../../cli/doctor/machine';
import { HealthRecord, readHealth } from '../../worker/supervisor/health';
import { Daemon } from '../lab/daemon';
import { describeWith } from '../lab/requirements';
import { SmallDisk } from '../lab/small-disk';
import { PAGES_URL, signIn, viaBridge } from '../support/admin';
import { call } from '../support/basic-worker';
import { mariaDb, onEachDatabase } from '../support/databases';
import { givenQueued, givenRunning } from '../support/given';
import { TestService } from '../support/service';

describeWith(['lab'], 'with the home’s disk full', () => {
  let disk: SmallDisk;
  beforeEach(() => void (disk = new SmallDisk(32 * 2 ** 20)));
  afterEach(() => disk.remove());

  test('a service whose database is elsewhere starts, even with its reserve spent', async () => {
    const env = { CT_SCAN_HOME: join(disk.folder, 'home'), CT_SCAN_PORT: '0' };
    Object.assign(env, { CT_SCAN_DATABASE_URL: (await mariaDb()).database_url });
    const serve = () => {
      const daemon = new Daemon(process.execPath, ['dist/cli.js', 'serve'], env);
      return daemon.ready(() => daemon.output.includes('ct-scan is running'));
    };
    // The second start spends the room that the first has set aside.
    for (let starts = 0; starts < 2; starts += 1) {
      await (await serve()).stop('SIGKILL');
      disk.fill();
    }
    const again = await serve();
    await again.stop('SIGKILL');
    expect(again.output).toContain('the disk is full');
  });

  onEachDatabase((database) => {
    test('the operator is warned first, nothing is green, and Stop holds across a restart', async () => {
      const home = join(disk.folder, 'home');
      const settings = { port: 0, profile: 'r2-header-v1', operator_email: 'agency@example.com' };
      mkdirSync(home);
      writeFileSync(
        join(home, 'config.json'),
        JSON.stringify({ ...settings, ...(await database()) }),
      );
      const s = await TestService.startIn(home);
      const admin = await signIn(s);
      const [direct, bridged] = [await givenRunning(s), await givenRunning(s)];
      const [late, bystander] = [await givenRunning(s), await givenQueued(s)];
      const health = new HealthRecord(join(home, 'spool'), createLogger('silent'));
      health.note({ kind: 'answered' });
      await health.open();
      const signs = async () => ({
        doctor: (await checkDisk(loadConfig({ CT_SCAN_HOME: home }))).status,
        overview: (await admin.get('/overview')).body.disk.state,
        ready: (await s.http.get('/readyz')).body.obstacle,
        worker: (await readHealth(join(home, 'spool'))).healthy,
      });
      const admits = async (at: TestService, { ref }) =>
        (await call(at, 'admit', { ...ref, kind: 'http' })).status === 200;

      await s.service.tasks.run('warnings');
      expect((await s.mails()).map(({ subject }) => subject)).toContain(
        'ct-scan: a disk is nearly full',
      );
      expect(await signs()).toEqual({
        doctor: 'warning',
        overview: 'low',
        ready: null,
        worker: true,
      });

      // Otherwise SQLite would go on writing over the old pages of its log.
      if (!s.ctx.config.database_url) await s.db.raw('pragma wal_checkpoint(truncate)');
      disk.fill();
      expect(await signs()).toEqual({
        doctor: 'failed',
        overview: 'full',
        ready: 'disk',
        worker: false,
      });
      expect((await s.post(direct.stop).expect(200)).text).toContain('no further request');
      expect((await s.http.get(direct.stop).expect(200)).text).not.toMatch(/<button.*<\/main>/s);
      const visit = { method: 'POST', path: bridged.stop, fields: '', pages_url: PAGES_URL };
      const nonce = randomHex(32);
      expect((await viaBridge(s, 'POST', '/bridge/page', visit, { nonce })).body.status).toBe(200);
      expect((await viaBridge(s, 'POST', '/bridge/page', visit, { nonce })).body.code).toBe(
        'replay',
      );
      const kept = readFileSync(join(home, 'journal/journal.jsonl.stops'), 'latin1').trim();
      expect(kept.split('\n').filter(Boolean)).toHaveLength(s.ctx.config.database_url ? 0 : 2);

      // Room comes back before any task has had its turn.
      disk.makeRoom();
      expect([await admits(s, direct), await admits(s, bridged)]).toEqual([false, false]);
      disk.fill();
      await s.stop();
      disk.fill();

      const restarted = await s.sibling();
      disk.fill();
      await restarted.post(late.stop).expect(200);
      disk.makeRoom();
      for (const each of [direct, bridged, late]) expect(await admits(restarted, each)).toBe(false);
      await restarted.service.tasks.run('journal');
      for (const { id } of [direct, bridged, late]) {
        const { error_code, identity } = await restarted.row(id);
        expect(error_code).toBe('customer_stopped');
        expect(readFileSync(join(home, 'journal/journal.jsonl'), 'utf8')).toMatch(
          new RegExp(`"stopped","identity":"${identity}"|"${identity}","kind":"stopped"`),
        );
      }
      await restarted.http.get('/readyz').expect(200);
      expect((await call(restarted, 'claim')).body.job.id).toBe(bystander.id);
    });
  });
});
