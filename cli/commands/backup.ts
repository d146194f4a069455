import type { Command } from 'commander';
import { examples, lazy, task } from './declare';

export function addBackup(program: Command): void {
  const run = lazy(() => import('../../service/entry/commands/backup'));
  task(program, 'backup', 'save the database, uploads, keys and settings in one encrypted file')
    .argument('[destination]', 'a new file, or a folder (default: backup_folder, which is rotated)')
    .option('--verify <file>', 'make no backup, but check that this one is whole')
    .option('--recovery-key <file>', 'with --verify: also check that this key opens it')
    .addHelpText(
      ...examples(
        'ct-scan backup',
        'ct-scan backup /mnt/safe/before-upgrade.tar',
        'ct-scan backup --verify /mnt/safe/before-upgrade.tar',
      ),
    )
    .action(
      (
        destination: string | undefined,
        options: { verify?: string; recoveryKey?: string },
        command: Command,
      ) => {
        if (options.verify === undefined && options.recoveryKey !== undefined)
          command.error('error: --recovery-key goes with --verify');
        if (options.verify === undefined) return run('create')(destination, options);
        if (destination !== undefined) command.error('error: --verify takes one file');
        return run('verify')(options.verify, options);
      },
    );
  task(program, 'restore', 'fill this home and its database from a backup; stop the service first')
    .argument('<file>')
    .option('--replace', 'the database is not empty: back it up, then replace it')
    .option('--recovery-key <file>', 'the key that opens the backup, if this home lacks it')
    .addHelpText(
      ...examples(
        'ct-scan restore backup.tar',
        'ct-scan restore backup.tar --recovery-key key.txt',
        'CT_SCAN_DATABASE_URL=mysql://ct:secret@127.0.0.1/ct ct-scan restore backup.tar',
      ),
    )
    .action(run('restore'));
  task(
    program,
    'go-live',
    'let a restored or copied installation scan and send: it is the live one',
  )
    .option('--moved', 'for a copy: its original was stopped first, and has not run since')
    .addHelpText(...examples('ct-scan go-live', 'ct-scan go-live --moved'))
    .action(lazy(() => import('../../service/entry/commands/journal'))('declareLive'));
}
