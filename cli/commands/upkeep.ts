import { type Command, Option } from 'commander';
import { actor, examples, lazy, task, wholeNumber } from './declare';

const idOrAll = (text: string): number | 'all' =>
  text.trim().toLowerCase() === 'all' ? 'all' : wholeNumber(text);

export function addUpkeep(program: Command): void {
  const queue = lazy(() => import('../../service/entry/commands/queue'));
  task(
    program,
    'reconcile',
    'list what a restore or a crash left unfinished, and settle it; never scans',
  )
    .option('--apply', 'mend what can be mended')
    .option('--spool <folder>', 'another worker’s spool')
    .option('--resume <id|all>', 'after a restore: let a waiting scan and mail go ahead', idOrAll)
    .addOption(
      new Option('--drop <id|all>', 'withdraw them instead').argParser(idOrAll).conflicts('resume'),
    )
    .option('--accept-losses', 'after a restore: you have noted what was lost, so stop listing it')
    .addOption(actor())
    .addHelpText(
      ...examples(
        'ct-scan reconcile',
        'ct-scan reconcile --apply',
        'ct-scan reconcile --resume 12',
      ),
    )
    .action(lazy(() => import('../reconcile/command'))('reconcile'));
  task(program, 'pause', 'the kill switch: take no requests and admit no traffic')
    .addHelpText(...examples('ct-scan pause'))
    .action(queue('pause'));
  task(program, 'resume', 'undo pause')
    .addHelpText(...examples('ct-scan resume'))
    .action(queue('resume'));
  program
    .command('wording')
    .description('print the phrases, to translate or to change')
    .argument('[language]', 'as a PO file of this language, such as de (default: a wording_file)')
    .addHelpText(...examples('ct-scan wording de > de.po', 'ct-scan wording > wording.json'))
    .action(lazy(() => import('../../service/entry/commands/wording'))('printWording'));
}
