import { loadConfig } from '../../../../runtime/config';
import { createLogger } from '../../../../runtime/log';
import { DAY } from '../../../../runtime/time';
import { compare } from '../../../../service/platform/journal/guard';
import { replayJournal } from '../../../../service/compliance/replay/replay';
import { findSetAside } from '../../../../service/authorization/requests/set-aside';
import { enqueueMail } from '../../../../service/authorization/requests/mail';
import { isEnabled } from '../../../../service/authorization/queue/kill-switch';
import { revokeRequest } from '../../../../service/authorization/requests/cancel';
import { withRequest } from '../../../../service/authorization/requests/with-request';
import { ctScan } from '../../../support/cli';
import { onEachDatabase } from '../../../support/databases';
import { givenQueued } from '../../../support/given';
import { backUp } from '../../../support/restore';
import { TestService } from '../../../support/service';
import { openContext } from '../../../../service/entry/wiring/open-context';
import { goLive } from '../../../../service/compliance/replay/go-live';

const opened = [];
afterEach(() => Promise.all(opened.splice(0).map(({ db }) => db.destroy())));

/** Two nodes after a restore that undid a revocation, which only the other's journal holds. */
async function givenRestored(settings) {
  const s = await TestService.start(settings);
  const [revoked, queued] = [(await givenQueued(s)).id, (await givenQueued(s)).id];
  // No maintenance may copy or replay entries between the steps.
  await s.stop();
  const open = (env) =>
    openContext(loadConfig({ CT_SCAN_HOME: s.home, ...env }), createLogger('error'));
  const [node, other] = [await open({}), await open({ CT_SCAN_JOURNAL: 'other/journal' })];
  opened.push(node, other);
  const mail = await withRequest(node, queued, (request) => enqueueMail(request, 'status_link'));
  await node
    .db('outbox')
    .where({ id: mail })
    .update({ due_at: Date.now() + DAY });
  const restore = await backUp(node);
  await revokeRequest(other, revoked, 'tester');
  await restore();
  expect((await compare(other)).standing).toBe('behind');
  const stateOf = async (table, id) => (await node.db(table).where({ id }).first()).state;
  return { home: s.home, node, other, revoked, queued, mail, stateOf };
}

onEachDatabase((database) => {
  test('a node waits until another has replayed what only that one’s journal holds', async () => {
    const { node, other, revoked, queued, stateOf } = await givenRestored(await database());
    expect(await replayJournal(node)).toBeNull();
    expect((await compare(node)).standing).toBe('awaited');
    expect(await isEnabled(node)).toBe(false);

    await replayJournal(other);
    expect(await isEnabled(node)).toBe(false);
    await goLive(node);
    expect(await isEnabled(node)).toBe(true);
    expect(await stateOf('requests', revoked)).toBe('cancelled');
    expect((await findSetAside(node.db)).scans).toEqual([queued]);
  });
});

test('--force gives up on a lost node, and --drop withdraws one request’s scan and mail', async () => {
  const { home, node, revoked, queued, mail, stateOf } = await givenRestored({});
  const drop = () => ctScan(home, ['reconcile', '--drop', queued, '--json']);
  expect((await drop()).stderr).toContain('journal replay --force');

  const forced = await ctScan(home, ['journal', 'replay', '--force', '--json']);
  expect([forced.code, forced.json()]).toMatchObject([
    0,
    { standing: 'current', replay: { entries: 0, scans_waiting: 2 } },
  ]);

  const dropped = await drop();
  expect(dropped.code).toBe(3);
  expect(dropped.json()).toMatchObject([
    { id: queued, kind: 'restored_scan', action: 'drop', applied: true },
    { id: queued, kind: 'restored_mail', action: 'drop', applied: true },
    { kind: 'standby' },
    { id: revoked, kind: 'restored_scan', applied: false },
  ]);
  expect(await stateOf('requests', queued)).toBe('cancelled');
  expect(await stateOf('outbox', mail)).toBe('skipped');
  expect(await findSetAside(node.db)).toEqual({ scans: [revoked], mail: [] });
});
