import type { FileHandle } from 'node:fs/promises';
import { json } from 'node:stream/consumers';
import type { Config } from '../../../runtime/config';
import { OperatorError } from '../../../runtime/errors';
import { damagedBackup, NOT_OURS } from './archive';
import { type OpenMember, openMembers } from './encryption';
import { HOME, type Home, home } from './format';
import { findRecoveryKey, type RecoveryKey, recoveryKeyId } from './recovery-key';
import type { Backup } from './verify';

export interface OpenBackup extends Backup {
  home: Home;
  /** Null if the backup is not encrypted. */
  recoveryKey: RecoveryKey | null;
  members(): AsyncIterable<OpenMember>;
}

/** Opens a verified backup with the key that is given, or else with one of the home's own. */
export async function openBackup(
  file: FileHandle,
  backup: Backup,
  config: Config,
  given?: RecoveryKey,
): Promise<OpenBackup> {
  const { recipient } = backup.head;
  const recoveryKey = recipient === undefined ? null : await keyFor(recipient, config, given);
  const members = (): AsyncIterable<OpenMember> => openMembers(file, recoveryKey?.key ?? null);
  for await (const member of members()) {
    if (member.name === HOME)
      return { ...backup, home: home.parse(await json(member.read())), recoveryKey, members };
  }
  throw damagedBackup(NOT_OURS);
}

async function keyFor(
  recipient: string,
  config: Config,
  given: RecoveryKey | undefined,
): Promise<RecoveryKey> {
  const found = given ?? (await findRecoveryKey(config, recipient));
  if (found?.recipient === recipient) return found;
  const needed = `This backup is encrypted to the recovery key ${recoveryKeyId(recipient)}`;
  throw new OperatorError(
    found
      ? `${needed}, and the one that you gave is ${recoveryKeyId(found.recipient)}.`
      : `${needed}. Save that key in a file, and add --recovery-key FILE.`,
  );
}
