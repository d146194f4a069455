import { existsSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { OperatorError } from '../../../runtime/errors';
import { MAX_BACKUP_DAYS } from '../../../runtime/settings';
import { writeFact } from '../../platform/db/installation';
import { isHalfMigrated } from '../../platform/db/run-steps';
import { backupFolder, backUpInto, rotate } from './folder';
import { demandInstallation, type Source, takeBackup } from './take';
import type { Backup } from './verify';

export interface Taken {
  path: string;
  backup: Backup;
  removed: string[];
}

/** Backs up to a file or folder, or else to `backup_folder`, which is then rotated. */
export async function backUp(source: Source, destination?: string): Promise<Taken> {
  await demandInstallation(source);
  if (await isHalfMigrated(source.db)) {
    throw new OperatorError(
      'An upgrade of the database has not finished, so a backup could not be restored. Run "ct-scan migrate" again first.',
    );
  }
  return destination === undefined
    ? inRotation(source)
    : { ...(await backUpTo(source, destination)), removed: [] };
}

export function recordBackup(db: Source['db'], { head }: Backup): Promise<void> {
  return writeFact(db, 'backed_up_at', String(Date.parse(head.taken_at)));
}

async function inRotation(source: Source): Promise<Taken> {
  const folder = backupFolder(source.config);
  const { path, backup, installation } = await backUpInto(source, folder);
  // An older backup may have the only copy of an upload that the store has lost.
  const days = backup.contents.gaps.length > 0 ? MAX_BACKUP_DAYS : source.config.backup_days;
  return { path, backup, removed: await rotate(folder, installation, days) };
}

async function backUpTo(source: Source, destination: string): Promise<Omit<Taken, 'removed'>> {
  const path = resolve(destination);
  const found = statSync(path, { throwIfNoEntry: false });
  if (found ? found.isDirectory() : destination.endsWith('/')) return backUpInto(source, path);
  if (found) throw new OperatorError(`${path} exists. A backup never replaces a file.`);
  if (!existsSync(dirname(path))) throw new OperatorError(`There is no folder ${dirname(path)}.`);
  return { path, backup: await takeBackup(source, path) };
}
