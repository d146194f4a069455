import { statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onEachDatabase } from '../../../support/databases';
import { givenSigned } from '../../../support/given';
import { TestService } from '../../../support/service';
import { DAY } from '../../../../runtime/time';

onEachDatabase((database) => {
  let s: TestService;
  beforeEach(async () => {
    s = await TestService.start(await database());
  });

  test('a node with another installation secret refuses to start', async () => {
    writeFileSync(join(s.home, 'keys/installation.key'), 'k'.repeat(64));
    await expect(s.sibling()).rejects.toThrow(/installation\.key is not the installation secret/);
  });

  test('a port in use is named', async () => {
    await expect(s.sibling({ CT_SCAN_PORT: new URL(s.ctx.url).port })).rejects.toThrow(
      /^port: .*EADDRINUSE/,
    );
  });

  test('requests expire with no worker and no visitor', async () => {
    const { id } = await givenSigned(s);
    await s.mails();
    s.advance(8 * DAY);
    expect((await s.row(id)).state).toBe('awaiting_confirmation');
    await s.service.tasks.run('expiry');
    expect((await s.row(id)).state).toBe('expired');
    expect((await s.events(id)).at(-1)).toBe('expired');
  });
});

test('an empty home is set up privately, with durable commits', async () => {
  const s = await TestService.start();
  for (const file of [
    'keys/worker.key',
    'keys/bridge.key',
    'keys/installation.key',
    'ct-scan.sqlite',
    'ct-scan.sqlite-wal',
  ]) {
    expect([file, statSync(join(s.home, file)).mode & 0o777]).toEqual([file, 0o600]);
  }
  expect(await s.db.raw('pragma synchronous')).toEqual([{ synchronous: 2 }]);
});
