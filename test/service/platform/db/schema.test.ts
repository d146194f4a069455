import { resendLinksTo } from '../../../../service/authorization/intake/resend';
import { needsLookAmong } from '../../../../service/results/sites/needs-look';
import { MIGRATIONS } from '../../../../migrations';
import { changeRows } from '../../../../migrations/steps';
import { loadConfig } from '../../../../runtime/config';
import { createLogger } from '../../../../runtime/log';
import { connect } from '../../../../service/platform/db/connect';
import { readFacts, writeFact } from '../../../../service/platform/db/installation';
import { migrate } from '../../../../service/platform/db/migrate';
import { SCHEMA_VERSION } from '../../../../service/platform/db/schema';
import { issuePass } from '../../../../service/ops/operators/passes';
import { localOperator } from '../../../../service/ops/operators/operators';
import { PAGES_URL, signIn, viaBridge } from '../../../support/admin';
import { call } from '../../../support/basic-worker';
import { ctScan } from '../../../support/cli';
import { onEachDatabase } from '../../../support/databases';
import { givenSigned } from '../../../support/given';
import { makeHome } from '../../../support/home';
import { TestService } from '../../../support/service';
import { openContext } from '../../../../service/entry/wiring/open-context';
import { migrateTo } from '../../../support/earlier-home';

const EARLIER = SCHEMA_VERSION - 1;
const NAMES = Object.keys(MIGRATIONS);

/** A home whose database the release before this one set up. */
async function homeOneStepBehind(settings: object) {
  const config = loadConfig({ CT_SCAN_HOME: makeHome(settings) });
  const db = await connect(config);
  await migrateTo(db, EARLIER);
  await writeFact(db, 'schema', `${EARLIER}`);
  return { config, db };
}

onEachDatabase((database) => {
  test('a running node does nothing on another schema, says so, and goes on when it fits again', async () => {
    const s = await TestService.start(await database());
    const admin = await signIn(s);
    const link = await issuePass(s.ctx, await localOperator(s.ctx), 'link');
    const { id, host } = await givenSigned(s);
    const confirm = await s.mailedLink('confirm', host);
    const mailed = (await s.mails()).length;

    await writeFact(s.db, 'schema', '999');
    await s.db('outbox').update({ state: 'pending', due_at: 0 });
    const before = await s.snapshot();
    for (const [schema, cause] of [
      [`${EARLIER}`, /needs \d+.*ct-scan migrate/],
      [`${EARLIER}>${SCHEMA_VERSION}`, /has not finished/],
      [`${SCHEMA_VERSION}>${SCHEMA_VERSION + 1}`, /Upgrade ct-scan/],
      ['999', /schema 999.*Upgrade ct-scan/],
    ] as const) {
      await writeFact(s.db, 'schema', schema);
      for (const page of [s.http.get('/'), s.post(confirm), s.post(`/admin/sign-in/${link}`)])
        expect((await page.expect(503)).text).toContain('We are updating this service');
      const hello = { pages_url: PAGES_URL, mail_url: null, take_over: false };
      for (const api of [admin.get('/requests'), viaBridge(s, 'POST', '/bridge/hello', hello)]) {
        expect((await api.expect(503)).body).toEqual({
          code: 'schema_mismatch',
          message: expect.stringMatching(cause),
        });
      }
      await call(s, 'claim').expect(503, { error: 'ct_scan_disabled' });
      await expect(s.sibling()).rejects.toThrow(cause);
    }

    s.advance(8 * 86_400_000);
    s.logs.length = 0;
    await writeFact(s.db, 'schema', '1000');
    await s.service.tasks.run('expiry');
    expect(s.logs.join('')).toMatch(/schema 1000.*refuses all work/);
    expect(await s.snapshot()).toBe(before);
    expect(await s.mails()).toHaveLength(mailed);

    await writeFact(s.db, 'schema', `${SCHEMA_VERSION}`);
    await s.http.get('/').expect(200);
    await s.service.tasks.run('expiry');
    expect((await s.row(id)).state).toBe('expired');
  });

  test('only "migrate" upgrades a database', async () => {
    const { config, db } = await homeOneStepBehind(await database());
    try {
      await expect(openContext(config, createLogger('silent'))).rejects.toThrow(/ct-scan migrate/);
      expect((await readFacts(db)).schema).toBe(`${EARLIER}`);

      const upgrade = await ctScan(config.home, ['migrate', '--json']);
      expect(upgrade.json()).toEqual({ from: EARLIER, to: SCHEMA_VERSION });
      await (await openContext(config, createLogger('silent'))).db.destroy();
      expect(await migrate(db)).toBe(SCHEMA_VERSION);

      await writeFact(db, 'schema', '999');
      await expect(migrate(db)).rejects.toThrow(/Upgrade ct-scan/);
    } finally {
      await db.destroy();
    }
  });

  test('upgrades take turns, and older nodes are told before a table changes', async () => {
    const { db } = await homeOneStepBehind(await database());
    const last = MIGRATIONS[NAMES[EARLIER]];
    const seen = [];
    const look = changeRows(async (trx) => seen.push((await readFacts(trx)).schema));
    MIGRATIONS[NAMES[EARLIER]] = { steps: [look, ...last.steps] };
    try {
      await Promise.all([migrate(db), migrate(db), migrate(db)]);
      expect(seen).toEqual([`${EARLIER}>${SCHEMA_VERSION}`]);
      expect((await readFacts(db)).schema).toBe(`${SCHEMA_VERSION}`);
    } finally {
      MIGRATIONS[NAMES[EARLIER]] = last;
      await db.destroy();
    }
  });
});

test('lost links are found by their recipient, and a site’s next run without reading its runs', async () => {
  const s = await TestService.start();
  const plansOf = async (work) => {
    const asked = [];
    const note = (query) => asked.push(query);
    s.db.on('query', note);
    await work();
    s.db.off('query', note);
    const steps = [];
    for (const { sql, bindings } of asked.filter(({ sql }) => /^select .*`requests`/.test(sql)))
      steps.push(...(await s.db.raw(`explain query plan ${sql}`, bindings)));
    return steps.map(({ detail }) => detail);
  };
  const lost = await plansOf(() => resendLinksTo(s.ctx, 'ann@example.com', null));
  const byRecipient = expect.stringContaining('(recipient=?');
  expect(lost.filter((step) => / requests /.test(step))).toEqual([byRecipient, byRecipient]);
  expect(
    await plansOf(() => needsLookAmong(s.db, [{ site: 'example.com', id: 1 }])),
  ).toContainEqual(expect.stringMatching(/later USING COVERING INDEX .*\(site=/));
});
