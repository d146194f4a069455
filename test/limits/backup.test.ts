import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { NO_PROGRESS } from '../../runtime/progress';
import { DAY, HOUR, isoTime } from '../../runtime/time';
import { nextBackup } from '../../service/ops/backup/daily';
import { unseenRecoveryKey } from '../../service/ops/backup/recovery-key';
import { backUp } from '../../service/ops/backup/run';
import { signIn } from '../support/admin';
import { openForm } from '../support/drafts';
import { givenCompleted } from '../support/given';
import { TestService } from '../support/service';
import { eitherSide, stopClock } from './clock';

/** A service with so many uploads, and their names on the disk. */
async function withUploads(count: number) {
  const s = await TestService.start();
  const form = await openForm(await signIn(s), 'hold', (await givenCompleted(s)).id);
  for (let n = 0; n < count; n += 1) await form.upload('a.txt', Buffer.from('A.')).expect(200);
  return { s, names: await s.db('files').pluck('disk_name') };
}

test('a backup starts over twice, and the third time names the upload that was deleted', async () => {
  const { s, names } = await withUploads(5);
  async function overtaken(times: number) {
    const deleted = names.splice(0, times);
    let starts = 0;
    const step = (label) => {
      const disk_name = label === 'Copying uploads' && deleted[starts++];
      if (!disk_name) return;
      void s.db('files').where({ disk_name }).delete().then();
      rmSync(join(s.home, 'uploads', disk_name));
    };
    const { backup } = await backUp({ ...s.ctx, progress: { ...NO_PROGRESS, step } });
    return [starts, backup.contents.gaps];
  }
  const last = names.at(-1);
  expect(await overtaken(2)).toEqual([3, []]);
  expect(await overtaken(3)).toEqual([3, [`${last} is missing`]]);
});

test('while an upload is lost, earlier backups are kept for 90 days', async () => {
  const now = stopClock();
  const { s, names } = await withUploads(1);
  rmSync(join(s.home, 'uploads', names[0]));
  const { path } = await backUp(s.ctx);
  const [kept, old] = [90 * DAY, 90 * DAY + 1].map((age) =>
    basename(path).replace(/\d{4}-\d\d-\d\dT.*Z/, isoTime(now - age).replaceAll(':', '')),
  );
  for (const name of [kept, old]) writeFileSync(join(dirname(path), name), '');
  stopClock(now);
  s.ctx.config.backup_days = 1;
  rmSync(path);
  expect((await backUp(s.ctx)).removed).toEqual([old]);
  expect(readdirSync(dirname(path))).toContain(kept);
});

test('a daily backup that failed is tried again after an hour', async () => {
  // A file is where the folder should be.
  const s = await TestService.start({ backup_at: '02:30' }, { backups: '' });
  await unseenRecoveryKey(s.ctx);
  const failures = async () => {
    await s.service.tasks.run('backup');
    return s.logs.filter((line) => /"task":"backup".*a task failed/.test(line)).length;
  };
  const due = stopClock((await nextBackup(s.ctx)).next);
  expect(await failures()).toBe(1);
  expect(await eitherSide(due + HOUR, failures)).toEqual([1, 2]);
});
