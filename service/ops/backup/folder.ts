import { mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { type Config, homePath } from '../../../runtime/config';
import { DAY, isoTime } from '../../../runtime/time';
import { listFolder } from '../../platform/blobs/folder-store';
import { demandInstallation, type Source, takeBackup } from './take';
import type { Backup } from './verify';

const NAME =
  /^ct-scan-(\w{8})-(\d{4}-\d\d-\d\d)T(\d\d)(\d\d)(\d\d\.\d{3})Z(\.replaced)?\.tar(\.\w{8}\.part)?$/;

export function backupFolder(config: Config): string {
  return homePath(config, config.backup_folder);
}

/** Files are named by installation and time, so that installations can share a folder. */
export function installationId(secretFingerprint: string | undefined): string {
  return String(secretFingerprint).slice(0, 8);
}

/** `replacedBy` names the installation that is about to take this database, and so ages the file out. */
export async function backUpInto(
  source: Source,
  folder: string,
  replacedBy?: string,
): Promise<{ path: string; backup: Backup; installation: string }> {
  const own = installationId((await demandInstallation(source)).secret_fingerprint);
  const installation = replacedBy ?? own;
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const time = isoTime(Date.now()).replaceAll(':', '');
  const path = join(folder, `ct-scan-${installation}-${time}${replacedBy ? '.replaced' : ''}.tar`);
  return { path, backup: await takeBackup(source, path), installation };
}

/** Deletes one installation's backups that are older than `days`, and what a crash left half-written. */
export async function rotate(
  folder: string,
  installation: string,
  days: number,
  { onlyReplaced = false } = {},
): Promise<string[]> {
  const removed = [];
  for await (const { key } of listFolder(folder)) {
    const [, whose, day, hour, minute, second, isReplaced, isDraft] = NAME.exec(key) ?? [];
    const age = Date.now() - Date.parse(`${day ?? ''}T${[hour, minute, second].join(':')}Z`);
    if (whose !== installation || (onlyReplaced && !isReplaced)) continue;
    if (!(age > (isDraft ? 1 : days) * DAY)) continue;
    await rm(join(folder, key), { force: true });
    removed.push(key);
  }
  return removed.sort();
}
