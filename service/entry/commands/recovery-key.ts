import type { Config } from '../../../runtime/config';
import { OperatorError } from '../../../runtime/errors';
import { output, type OutputOptions } from '../../../runtime/terminal';
import { readTextFile } from '../../../runtime/text-file';
import {
  chooseRecoveryKey,
  currentRecoveryKey,
  parseRecoveryKey,
  type RecoveryKey,
  recoveryKeyId,
  unseenRecoveryKey,
  useRecoveryKey,
} from '../../ops/backup/recovery-key';
import type { Context } from '../../platform/context';
import { withContext } from './context';

interface ShownKey {
  /** Null if there is none to show. */
  key: string | null;
  /** Empty if there is nothing to say. */
  text: string;
}

export const SAVE_THE_KEY =
  'Run "ct-scan keys recovery", and keep the recovery key that it shows away from this machine.';

/** `ct-scan keys recovery` */
export function show(options: OutputOptions & { new?: boolean }): Promise<void> {
  return withContext(async (ctx) => {
    const found = await currentRecoveryKey(ctx, options.new === true);
    await chooseRecoveryKey(ctx, found);
    const earlier = options.new ? '\nEarlier backups still need the earlier key.' : '';
    output(
      options,
      { id: recoveryKeyId(found.recipient), ...found },
      () => described(found) + earlier,
    );
  });
}

/** For whatever may have just made a home. Output that goes to a log gets no key, but the way to it. */
export async function showOnce(
  home: { config: Config; db: Context['db'] },
  { isPrivate }: { isPrivate: boolean },
): Promise<ShownKey> {
  const unseen = await unseenRecoveryKey(home);
  if (unseen === null) return { key: null, text: '' };
  if (!isPrivate) return { key: null, text: `\nBackups are encrypted. ${SAVE_THE_KEY}\n` };
  await useRecoveryKey(home.db, unseen.recipient, true);
  return { key: unseen.key, text: `\n${described(unseen)}\n` };
}

/** What `--recovery-key` gave: a file, or the key itself. An error never repeats a key. */
export async function givenRecoveryKey(
  given: string | undefined,
): Promise<RecoveryKey | undefined> {
  if (given === undefined) return undefined;
  const text = /^\s*AGE-SECRET/i.test(given) ? given : readTextFile(given, '--recovery-key');
  const parsed = await parseRecoveryKey(text);
  if (parsed) return parsed;
  throw new OperatorError(
    '--recovery-key: that is no recovery key, or it is mistyped. One is AGE-SECRET-KEY-1 and 58 letters and digits.',
  );
}

function described({ key, recipient }: RecoveryKey): string {
  return [
    `Your recovery key (${recoveryKeyId(recipient)}):`,
    '',
    `  ${key}`,
    '',
    'Keep it away from this machine, such as in a password manager. Backups are encrypted, and',
    'without it none can be restored on another machine. "ct-scan keys recovery" shows it again.',
  ].join('\n');
}
