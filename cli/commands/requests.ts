import type { Command } from 'commander';
import { actor, examples, lazy, requestTask, task, wholeNumber } from './declare';

export function addRequests(program: Command): void {
  const run = lazy(() => import('../../service/entry/commands/requests'));
  const requests = program.command('requests').description('look at requests and decide on them');
  task(requests, 'list', 'list requests, newest first')
    .option('--state <state>', 'only those in this state')
    .option('--needs-person', 'only those to review, and regular checks with news')
    .option('--limit <n>', 'at most this many (default: 50, or all with --json)', wholeNumber)
    .addHelpText(...examples('ct-scan requests list --state completed --limit 10'))
    .action(run('list'));
  requestTask(requests, 'show', 'show a request with its evidence, result, mail and history')
    .addHelpText(...examples('ct-scan requests show 12'))
    .action(run('show'));
  requestTask(
    requests,
    'authorize',
    'vouch for the customer’s authority in place of a DNS record, file or tag',
  )
    .requiredOption('--evidence <text>', 'what you looked at, in 20 to 1000 characters')
    .addOption(actor())
    .addHelpText(
      ...examples(
        'ct-scan requests authorize 12 --evidence "The registrar confirmed the owner by letter."',
      ),
    )
    .action(run('authorize'));
  requestTask(requests, 'revoke', 'end the authorization: no more traffic, no report')
    .addOption(actor())
    .addHelpText(...examples('ct-scan requests revoke 12'))
    .action(run('revoke'));
}
