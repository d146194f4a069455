import { MIGRATIONS } from '../../../../migrations';
import { alterTable, changeRows, createTable, dropTable, sql } from '../../../../migrations/steps';
import { requestId } from '../../../../migrations/tables';
import { loadConfig } from '../../../../runtime/config';
import { connect } from '../../../../service/platform/db/connect';
import { migrate } from '../../../../service/platform/db/migrate';
import { runSteps } from '../../../../service/platform/db/run-steps';
import { describeWith } from '../../../lab/requirements';
import { ctScan } from '../../../support/cli';
import { mariaDb } from '../../../support/databases';
import { earlierHome, migrateTo, usingDatabase } from '../../../support/earlier-home';
import { makeHome } from '../../../support/home';

const WRITE = /^\s*(create|alter|drop|rename|insert|update|delete|replace|commit)/i;
const KNEX_COLUMN = { knex_migrations: 'name', knex_migrations_lock: 'is_locked' };
const NAMES = Object.keys(MIGRATIONS);

async function emptyDatabase() {
  return loadConfig({ CT_SCAN_HOME: makeHome(await mariaDb()) });
}

/**
 * Runs `work` again and again. Each time its connections are cut, as by a crash, right after the first
 * write that no earlier run was cut after. Gives those writes.
 */
async function interruptEverywhere(config, work, wanted = /^/) {
  const cutAfter = new Map<string, string>();
  for (;;) {
    const db = await connect(config);
    const driver = Object.getPrototypeOf(db.client);
    const send = driver._query;
    const connections = new Set();
    const sent = new Map<string, number>();
    let [progress, isCut] = ['', false];
    const spy = jest.spyOn(driver, '_query').mockImplementation(async function (connection, query) {
      if (isCut) throw new Error('cut');
      connections.add(connection);
      const answer = await send.call(this, connection, query);
      const { sql, bindings = [] } = typeof query === 'string' ? { sql: query } : query;
      if (bindings[0] === 'migration_progress' && bindings[1]) progress = bindings[1];
      // A change of rows may send one statement many times.
      const statement = `${progress}: ${sql}`;
      sent.set(statement, (sent.get(statement) ?? 0) + 1);
      const place = `${statement} ${sent.get(statement)}`;
      if (!WRITE.test(sql) || !wanted.test(progress) || cutAfter.has(place)) return answer;
      cutAfter.set(place, sql);
      isCut = true;
      for (const each of connections) each.destroy();
      throw new Error('cut');
    });
    try {
      await work(db);
      if (!isCut) return [...cutAfter.values()];
    } catch (error) {
      if (!isCut) throw error;
    } finally {
      spy.mockRestore();
      await db.destroy();
    }
  }
}

/** A transaction that was rolled back has used up ids, so only their order counts. */
function withRankedIds(rows) {
  for (const column of Object.keys(rows[0] ?? {}).filter((name) => /(^|_)id$/.test(name))) {
    const ids = [...new Set(rows.map((row) => row[column]))].filter(Number.isInteger);
    ids.sort((a, b) => a - b);
    for (const row of rows)
      if (Number.isInteger(row[column])) row[column] = ids.indexOf(row[column]);
  }
  return rows;
}

/** Every table's definition and rows. */
function contentsOf(config) {
  return usingDatabase(config, async (db) => {
    const contents = {};
    for (const row of (await db.raw('show tables'))[0]) {
      const [name] = Object.values(row);
      const [[{ 'Create Table': definition }]] = await db.raw('show create table ??', [name]);
      const rows = withRankedIds(await db(name).select(KNEX_COLUMN[name] ?? '*'));
      contents[name] = { definition: definition.replace(/ AUTO_INCREMENT=\d+/, ''), rows };
    }
    return contents;
  });
}

afterEach(() => jest.restoreAllMocks());

describeWith(['mariadb'], 'on MariaDB', () => {
  test('an upgrade of 0.2.0 that is interrupted after every statement ends like any other', async () => {
    // Steps may write the time.
    jest.spyOn(Date, 'now').mockReturnValue(Date.now());
    const [calm, troubled] = [
      await earlierHome(await mariaDb()),
      await earlierHome(await mariaDb()),
    ];
    await usingDatabase(calm, migrate);
    const cuts = await interruptEverywhere(troubled, migrate);
    const later = NAMES.slice(13).flatMap((name) => MIGRATIONS[name].steps);
    expect(cuts.length).toBeGreaterThan(2 * later.length);
    expect(await contentsOf(troubled)).toEqual(await contentsOf(calm));
  });

  test('a set-up that is interrupted at its start, and anywhere in step 13, ends like any other', async () => {
    const [calm, troubled] = [await emptyDatabase(), await emptyDatabase()];
    await usingDatabase(calm, migrate);
    const cuts = await interruptEverywhere(troubled, migrate, /^($|001-requests [12] |013-)/);
    for (const table of ['installation', 'digests', 'digest_entries'])
      expect(cuts).toContainEqual(expect.stringContaining(`create table \`${table}\``));
    expect(await contentsOf(troubled)).toEqual(await contentsOf(calm));
  });

  test('every kind of step survives an interruption, and rows are changed exactly once', async () => {
    const config = await emptyDatabase();
    await usingDatabase(config, (db) => migrateTo(db, 1));
    const steps = [
      createTable('old', (table) => void table.integer('n')),
      changeRows((db) => db('old').insert([{ n: 1 }, { n: 2 }])),
      createTable('draft', (table) => void table.integer('n').primary()),
      alterTable('draft', (table) => {
        table.integer('spare').index();
        requestId(table).nullable();
      }),
      changeRows(async (db) => {
        await db.raw('insert into draft (n) select n from old');
        await db('draft').increment('n', 10);
      }),
      alterTable('draft', (table) => table.dropIndex(['spare'])),
      sql('alter table draft drop column spare'),
      sql('alter table draft rename column n to number'),
      sql('alter table draft rename to kept'),
      dropTable('old'),
    ];
    const cuts = await interruptEverywhere(config, (db) => runSteps(db, '900-trial', steps));
    expect(cuts.filter((each) => /^(create|alter|drop)/.test(each))).toHaveLength(10);
    const { kept, old, draft } = await contentsOf(config);
    expect([old, draft]).toEqual([undefined, undefined]);
    expect(kept.rows).toEqual([11, 12].map((number) => ({ number, request_id: null })));
    expect(kept.definition.match(/FOREIGN KEY/g)).toHaveLength(1);
  });

  test('between the two runs no backup is made, and the command says what to do', async () => {
    const config = await earlierHome(await mariaDb());
    const [name] = NAMES.slice(13);
    const { steps } = MIGRATIONS[name];
    jest.replaceProperty(MIGRATIONS, name, { steps: [...steps, sql('a crash')] });
    await expect(usingDatabase(config, migrate)).rejects.toThrow('a crash');
    expect(await ctScan(config.home, ['backup'])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('Run "ct-scan migrate" again first.'),
    });
    expect(await ctScan(config.home, ['migrate'])).toMatchObject({ code: 0 });
    expect(await ctScan(config.home, ['backup'])).toMatchObject({ code: 0 });
  });

  test('a table that is in the way is not taken for our own, however often the step is run', async () => {
    const config = await emptyDatabase();
    await usingDatabase(config, (db) => migrateTo(db, 1));
    await usingDatabase(config, async (db) => {
      await db.raw('create table holds (theirs integer)');
      for (let run = 0; run < 2; run += 1)
        await expect(migrate(db)).rejects.toThrow(/Table 'holds' already exists/);
    });
  });
});
