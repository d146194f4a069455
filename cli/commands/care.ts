import { type Command, Option } from 'commander';
import { actor, examples, lazy, task, wholeNumber } from './declare';

function ofMonthOrReport(command: Command, one: string): Command {
  return command
    .option('--month <YYYY-MM>', 'the month (default: the last that is over)')
    .addOption(new Option('--report <id>', one).argParser(wholeNumber).conflicts('month'));
}

export function addCare(program: Command): void {
  const run = lazy(() => import('../../service/entry/commands/care'));
  const care = program.command('care').description('the monthly care reports');
  ofMonthOrReport(
    task(care, 'preview', 'list a month’s care reports, and draft those that are missing'),
    'print this one as its client gets it',
  )
    .option('--html <file>', 'save that one as a web page')
    .option('--pdf <file>', 'save that one as a PDF')
    .addOption(actor())
    .addHelpText(...examples('ct-scan care preview', 'ct-scan care preview --report 12'))
    .action(run('preview'));
  ofMonthOrReport(
    task(care, 'send', 'release the drafts that the last preview showed as ready'),
    'release only this one, even if it is held back',
  )
    .option('--shown <token>', 'go by the preview whose JSON gave this, and not by the last')
    .option('--again', 'mail that released report again or, without one, all whose mail never left')
    .addOption(actor())
    .addHelpText(...examples('ct-scan care send', 'ct-scan care send --report 12'))
    .action(run('send'));
  ofMonthOrReport(task(care, 'note', 'set your note in a month’s drafts'), 'only in this one')
    .argument('[text]', 'the note; "" takes it away')
    .option('--file <path>', 'the same, from a text file')
    .addHelpText(...examples('ct-scan care note "We are closed from 24 December."'))
    .action(run('note'));
  task(care, 'skip', 'leave a draft unsent')
    .argument('<id>', 'the care report’s number', wholeNumber)
    .option('--undo', 'take it up again')
    .addHelpText(...examples('ct-scan care skip 12'))
    .action(run('skip'));
}
