import { once } from 'node:events';
import fs from 'node:fs/promises';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { DAY } from '../../../../runtime/time';
import { revokeRequest } from '../../../../service/authorization/requests/cancel';
import { eraseLocally } from '../../../../service/compliance/privacy/erase-subject';
import { taskTable } from '../../../../service/entry/wiring/tasks';
import { writeFact } from '../../../../service/platform/db/installation';
import { SCHEMA_VERSION } from '../../../../service/platform/db/schema';
import { compare } from '../../../../service/platform/journal/guard';
import { TaskRunner } from '../../../../service/platform/tasks/runner';
import type { Task } from '../../../../service/platform/tasks/task';
import { mariaDb, onEachDatabase } from '../../../support/databases';
import { givenCompleted, givenQueued, givenSigned } from '../../../support/given';
import { backUp } from '../../../support/restore';
import { unseenRecoveryKey } from '../../../../service/ops/backup/recovery-key';
import { TestService } from '../../../support/service';
import { transact } from '../../../../service/platform/context/transaction';
import { queueWebhook } from '../../../../service/platform/webhooks/calls';
import { goLive } from '../../../../service/compliance/replay/go-live';

const NEXT_SCHEMA = `${SCHEMA_VERSION}>${SCHEMA_VERSION + 1}`;

let hookCalls = 0;
const hook = createServer((_req, res) => {
  hookCalls += 1;
  res.writeHead(204).end();
});
beforeAll(() => once(hook.listen(0, '127.0.0.1'), 'listening'));
afterAll(() => hook.close());
afterEach(() => jest.restoreAllMocks());

/** A node whose tasks have work waiting. */
async function givenWorkDue(settings: object) {
  const s = await TestService.start({
    ...settings,
    webhook_urls: [`http://127.0.0.1:${hook.address().port}/`],
    operator_email: 'agency@example.com',
    advisory_updates: false,
  });
  const [erased, queued, unconfirmed] = [
    await givenCompleted(s),
    await givenQueued(s),
    await givenSigned(s),
  ];
  await unseenRecoveryKey(s.ctx);
  await s.holdMail();
  // Cut short after its first step, so that the service has to finish it.
  const order = { subject: erased.email, request_id: 'erase_1', plannedAt: 0, expiresAt: 0 };
  await eraseLocally(s.ctx, order, { stopped: AbortSignal.abort() });
  await s.db('outbox').where({ request_id: queued.id }).update({ state: 'pending', due_at: 0 });
  await transact(s.ctx, ({ db }) => queueWebhook(db, queued.id, 'request.confirmed', s.now()));
  s.advance(8 * DAY);
  return { s, queued: queued.id, unconfirmed: unconfirmed.id };
}

/** Gives each task one turn. For each that ran, says which tables it wrote to. */
async function walk(s: TestService, tasks: Task[] = taskTable(s.ctx)) {
  const written: Record<string, string[]> = {};
  let running: string | undefined;
  const noting = (task: Task): Task => ({
    ...task,
    // Or a slow walk would give the first tasks a second turn.
    every: DAY,
    whileBusy: DAY,
    async run(stopped) {
      written[(running = task.name)] = [];
      await task.run(stopped).finally(() => (running = undefined));
    },
  });
  const note = ({ sql }) => {
    const table = /^(?:insert(?: ignore)? into|update|delete from) `(\w+)`/.exec(sql)?.[1];
    if (running && table && !written[running].includes(table)) written[running].push(table);
  };
  const runner = new TaskRunner(s.ctx, tasks.map(noting));
  s.db.on('query', note);
  for (const { name } of tasks) await runner.run(name);
  runner.stop();
  s.db.off('query', note);
  return written;
}

const only = (s: TestService, name: string) =>
  taskTable(s.ctx).filter((task) => task.name === name);
const namesOf = (tasks: Task[]) => tasks.map(({ name }) => name);

onEachDatabase((database) => {
  test('no task acts on another schema, and each has its turn once the schema fits again', async () => {
    const { s, unconfirmed } = await givenWorkDue(await database());
    await writeFact(s.db, 'schema', NEXT_SCHEMA);
    const before = [await s.snapshot(), await s.db('pending_erasures'), hookCalls];
    for (const schema of [NEXT_SCHEMA, `${SCHEMA_VERSION + 1}`, `${SCHEMA_VERSION - 1}`]) {
      await writeFact(s.db, 'schema', schema);
      expect(await walk(s)).toEqual({});
    }
    expect([await s.snapshot(), await s.db('pending_erasures'), hookCalls]).toEqual(before);

    await writeFact(s.db, 'schema', `${SCHEMA_VERSION}`);
    const written = await walk(s);
    expect(Object.keys(written)).toEqual(namesOf(taskTable(s.ctx)));
    expect(written).toMatchObject({
      mail: expect.arrayContaining(['outbox']),
      retention: expect.arrayContaining(['requests']),
    });
    expect((await s.row(unconfirmed)).state).toBe('expired');
    expect(await s.db('pending_erasures')).toEqual([]);
    expect(hookCalls).toBeGreaterThan(before[2]);
    expect(s.logs.join('')).not.toContain('a task failed');
  });

  test('behind the journal, only the keys are kept and the journal is replayed', async () => {
    const { s, queued } = await givenWorkDue(await database());
    const restore = await backUp(s.ctx);
    await revokeRequest(s.ctx, queued, 'tester');
    await restore();
    // As if the key had been retired since the backup.
    const { id } = await s.db('signing_keys').where({ role: 'bridge' }).first();
    await fs.appendFile(join(s.home, 'retired-keys.txt'), id);
    expect((await compare(s.ctx)).standing).toBe('behind');

    // The replay last, or the others would find nothing amiss.
    const tasks = taskTable(s.ctx).toSorted(
      (a, b) => +(a.name === 'journal') - +(b.name === 'journal'),
    );
    const written = await walk(s, tasks);
    expect(written).toEqual({
      keys: ['signing_keys'],
      journal: expect.any(Array),
      'replaced copies': [],
    });
    expect((await s.row(queued)).state).toBe('cancelled');
    expect(Object.keys(await walk(s))).toEqual(['journal', 'keys', 'replaced copies']);
    await goLive(s.ctx);
    expect(Object.keys(await walk(s))).toEqual(namesOf(taskTable(s.ctx)));
  });

  test('while another node’s journal is awaited, no task writes, unless its entry says that it may', async () => {
    const { s } = await givenWorkDue(await database());
    await writeFact(s.db, 'journal_awaits', 'f'.repeat(32));
    expect(await walk(s)).toEqual({ journal: [], keys: [], 'replaced copies': [] });

    const excused = taskTable(s.ctx).map((task) =>
      task.name === 'expiry' ? { ...task, behindJournal: 'By mistake.' } : task,
    );
    expect((await walk(s, excused)).expiry).toContain('requests');
  });

  test('an erasure whose last rows went under the earlier schema is left for an upgraded node', async () => {
    const { s } = await givenWorkDue(await database());
    const leftovers = jest.spyOn(fs, 'readdir').mockImplementationOnce(async () => {
      await writeFact(s.db, 'schema', NEXT_SCHEMA);
      return [];
    });
    await walk(s, only(s, 'erasures'));
    expect(leftovers).toHaveBeenCalled();
    expect(await s.db('pending_erasures')).toHaveLength(1);
  });

  test('retention deletes nothing once an upgrade has begun during its turn', async () => {
    const { s, unconfirmed } = await givenWorkDue(await database());
    await walk(s, [...only(s, 'expiry'), ...only(s, 'retention')]);
    s.advance(40 * DAY);
    const before = await s.db('requests');
    // Just before the batch's transaction, and so after every check that retention makes itself.
    const transaction = (work) =>
      writeFact(s.db, 'schema', NEXT_SCHEMA).then(() => s.db.transaction(work));
    const db = Object.assign((table) => s.db(table), {
      client: s.db.client,
      raw: s.db.raw.bind(s.db),
      transaction,
    });
    await walk(
      s,
      taskTable({ ...s.ctx, db }).filter(({ name }) => name === 'retention'),
    );
    expect(s.logs.join('')).toContain('this node refuses all work');
    expect(await s.db('requests')).toEqual(before);

    await writeFact(s.db, 'schema', `${SCHEMA_VERSION}`);
    await walk(s, only(s, 'retention'));
    expect(await s.row(unconfirmed)).toBeUndefined();
  });
});

test('on MariaDB, a node skips its turn while another holds the lock', async () => {
  const s = await TestService.start(await mariaDb());
  const turns = [];
  const node = (run) => new TaskRunner(s.ctx, [{ name: 'a', every: DAY, lock: 'a', run }]);
  const other = node(async () => turns.push('other'));
  const first = node(async () => {
    await other.run('a');
    turns.push('first');
  });
  await first.run('a');
  await other.run('a');
  await Promise.all([first.close(), other.close()]);
  expect(turns).toEqual(['first', 'other']);
});
