import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { Decrypter } from 'age-encryption';
import { loadConfig } from '../../../../runtime/config';
import { DAY } from '../../../../runtime/time';
import { showOnce } from '../../../../service/entry/commands/recovery-key';
import { parseRecoveryKey } from '../../../../service/ops/backup/recovery-key';
import { backUp } from '../../../../service/ops/backup/run';
import { overview } from '../../../../service/ops/monitoring/overview';
import { checkBackup } from '../../../../cli/doctor/installation';
import { ctScan } from '../../../support/cli';
import { earlierFile, earlierHome } from '../../../support/earlier-home';
import { givenSigned } from '../../../support/given';
import { makeHome } from '../../../support/home';
import { TestService } from '../../../support/service';

const KEY = /AGE-SECRET-KEY-1\w{58}/;
const backupsOf = (home) =>
  fs.existsSync(join(home, 'backups'))
    ? fs.readdirSync(join(home, 'backups')).map((name) => join(home, 'backups', name))
    : [];
const member = (path, name) => execFileSync('tar', ['xOf', path, name]);

async function aDayLater(s) {
  s.advance(DAY);
  await s.service.tasks.run('backup');
  return backupsOf(s.home);
}

test('by default a backup is made daily, and only the recovery key opens it', async () => {
  const s = await TestService.start();
  const { email } = await givenSigned(s);
  const { key } = await showOnce(s.ctx, { isPrivate: true });
  expect(await showOnce(s.ctx, { isPrivate: true })).toEqual({ key: null, text: '' });
  const [path] = await aDayLater(s);

  const names = execFileSync('tar', ['tf', path]).toString().trim().split('\n');
  expect(names.filter((name) => !name.endsWith('.age'))).toEqual([
    'backup.json',
    'contents.json',
    'digest',
  ]);
  const secret = fs.readFileSync(join(s.home, 'keys/installation.key'));
  expect(fs.readFileSync(path).includes(secret.toString('base64').slice(0, 40))).toBe(false);
  const decrypter = new Decrypter();
  decrypter.addIdentity(key);
  const rows = await decrypter.decrypt(member(path, 'tables/requests/1.jsonl.gz.age'));
  expect(gunzipSync(rows).toString()).toContain(email);

  const home = join(makeHome(), 'new');
  const other = await showOnce((await TestService.start()).ctx, { isPrivate: true });
  const mistyped = key.slice(0, -1) + (key.endsWith('Q') ? 'P' : 'Q');
  const [whole, ...refused] = await Promise.all(
    [
      ['backup', '--verify', path],
      ['restore', path],
      ['restore', path, '--recovery-key', other.key],
      ['restore', path, '--recovery-key', mistyped],
    ].map((args) => ctScan(home, args)),
  );
  expect(whole.stdout).toContain('The backup is whole.');
  expect(refused.map(({ stderr }) => stderr)).toEqual([
    expect.stringContaining('add --recovery-key FILE'),
    expect.stringContaining('the one that you gave'),
    expect.stringContaining('mistyped'),
  ]);
  expect(refused.map(({ stderr }) => stderr).join()).not.toMatch(KEY);
  expect(fs.existsSync(home)).toBe(false);

  const saved = join(
    makeHome({}, { 'key.txt': Buffer.from(`\ufeffKey: ${key}\r\n`, 'utf16le') }),
    'key.txt',
  );
  const restored = await ctScan(home, ['restore', path, '--recovery-key', saved, '--json']);
  expect(restored.json()).toMatchObject({ rows: { requests: 1 }, recovery_key: null });
  expect((await ctScan(home, ['keys', 'recovery', '--json'])).json().key).toBe(key);
});

test('a key is read as people save it', async () => {
  const { key, text } = await showOnce((await TestService.start()).ctx, { isPrivate: true });
  for (const saved of [text, key.toLowerCase(), key.replace(/.{20}/g, '$&\r\n '), `"${key}"`])
    expect((await parseRecoveryKey(saved)).key).toBe(key);
  expect(await parseRecoveryKey(key.slice(0, -1))).toBeNull();
});

test('a log gets no key, and the operator is asked for it until they have seen it', async () => {
  const s = await TestService.start();
  const logged = await showOnce(s.ctx, { isPrivate: false });
  expect(logged.text).toContain('ct-scan keys recovery');
  expect(JSON.stringify(logged)).not.toMatch(KEY);
  expect(await aDayLater(s)).toHaveLength(1);
  expect(await checkBackup(s.ctx)).toMatchObject({ status: 'warning' });
  expect((await overview(s.ctx)).recovery_step).toBe('save');

  expect((await ctScan(s.home, ['keys', 'recovery'])).stdout).toMatch(KEY);
  expect(await checkBackup(s.ctx)).toMatchObject({ status: 'ok' });
  expect((await overview(s.ctx)).recovery_step).toBeNull();
});

test('an upgraded home asks for its key, and until then writes no backup by itself', async () => {
  const { home } = await earlierHome({ port: 0, backup_at: '02:30' });
  // Release 0.2.0 must be able to read the backup that precedes the upgrade.
  const before = join(makeHome(), 'before.tar');
  expect((await ctScan(home, ['backup', before])).stdout).toContain('It is not encrypted');
  expect(JSON.parse(member(before, 'backup.json').toString()).format).toBe(1);
  expect((await ctScan(home, ['migrate'])).stdout).toContain('ct-scan keys recovery');

  const s = await TestService.startIn(home);
  expect((await showOnce(s.ctx, { isPrivate: true })).key).toBeNull();
  expect(await aDayLater(s)).toEqual([]);
  expect((await checkBackup(s.ctx)).fix).toContain('ct-scan keys recovery');
  expect((await overview(s.ctx)).recovery_step).toBe('make');

  const { recipient } = (await ctScan(home, ['keys', 'recovery', '--json'])).json();
  const [path] = await aDayLater(s);
  expect(JSON.parse(member(path, 'backup.json').toString())).toMatchObject({ recipient });
});

test('a home that is made by init, or from a backup in clear, shows its key', async () => {
  const made = await Promise.all([
    ctScan(join(makeHome(), 'new'), ['restore', earlierFile('backup.tar')]),
    ctScan(join(makeHome(), 'new'), [
      'init',
      '--yes',
      '--organization',
      'Acme',
      '--url',
      'http://127.0.0.1:8787',
      '--mail',
      'wordpress',
      '--operator-email',
      'agency@example.com',
    ]),
  ]);
  for (const { stdout, stderr } of made) expect(stdout + stderr).toMatch(KEY);
});

test('a key that was replaced stays so after a restore, which the home does unasked', async () => {
  const s = await TestService.start();
  await showOnce(s.ctx, { isPrivate: true });
  const [path] = await aDayLater(s);
  const { id } = (await ctScan(s.home, ['keys', 'recovery', '--new', '--json'])).json();
  await s.stop();

  expect((await ctScan(s.home, ['restore', path, '--replace'])).code).toBe(0);
  expect((await ctScan(s.home, ['backup', '--json'])).json().recovery_key_id).toBe(id);
});

test('what --replace keeps of another installation is encrypted, and ages out unaided', async () => {
  const [ours, tried] = [await TestService.start({ backup_at: 'off' }), await TestService.start()];
  const { path } = await backUp(ours.ctx, join(makeHome(), 'ours.tar'));
  await tried.stop();
  const { replaced } = (await ctScan(tried.home, ['restore', path, '--replace', '--json'])).json();
  expect(JSON.parse(member(replaced, 'backup.json').toString()).format).toBe(2);

  const s = await TestService.startIn(tried.home);
  const days = loadConfig({ CT_SCAN_HOME: s.home }).backup_days;
  const leftAfter = async (age) => {
    const now = jest.spyOn(Date, 'now').mockReturnValue(Date.now() + age * DAY);
    await s.service.tasks.run('replaced copies').finally(() => now.mockRestore());
    return backupsOf(s.home);
  };
  expect(await leftAfter(days - 1)).toEqual([replaced]);
  expect(await leftAfter(days)).toEqual([]);
});
