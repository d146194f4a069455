import { type Command, InvalidArgumentError } from 'commander';
import { actor, examples, lazy, requestTask, task } from './declare';

function days(text: string): number {
  if (!/^\d{1,5}$/.test(text.trim()))
    throw new InvalidArgumentError('Expected a whole number, 0 or more.');
  return Number(text);
}

export function addReview(program: Command): void {
  requestTask(program, 'review', 'print a request’s review as JSON, or save one from a file')
    .argument('[file]', 'the review; it replaces the saved one')
    .option('--send', 'also mail the report')
    .option('--correct', 'the report was sent: make a new revision')
    .option('--cancel-correction', 'close an open correction, and send nothing')
    .addOption(actor())
    .addHelpText(
      ...examples('ct-scan review 12 > review.json', 'ct-scan review 12 review.json --send'),
    )
    .action(lazy(() => import('../../service/entry/commands/review'))('review'));

  const run = lazy(() => import('../../service/entry/commands/uploads'));
  task(program, 'deferred:purge', 'delete unsaved forms with their uploads, and stray blobs')
    .option('--days <n>', 'those untouched for this long (default: purge_days, 5)', days)
    .addHelpText(...examples('ct-scan deferred:purge --days 2'))
    .action(run('purge'));
  task(program, 'schedule:list', 'list what the service runs at set times')
    .addHelpText(...examples('ct-scan schedule:list'))
    .action(lazy(() => import('../../service/entry/commands/schedule'))('schedule'));
  task(program, 'uploads:adopt', 'switch to the configured upload store, once every file is in it')
    .addHelpText(...examples('ct-scan uploads:adopt'))
    .action(run('adopt'));
}
