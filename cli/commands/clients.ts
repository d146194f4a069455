import { type Command, Option } from 'commander';
import { CLIENT_FILTERS } from '../../plugin/contract/client-states';
import { examples, lazy, task, wholeNumber } from './declare';

const run = lazy(() => import('../../service/entry/commands/clients'));

export function addClients(program: Command): void {
  const clients = program
    .command('clients')
    .description('see your clients and how their sites stand');
  task(clients, 'list', 'list clients by name, with the state of each site')
    .addOption(
      new Option('--state <state>', 'only those with a site in this state').choices(CLIENT_FILTERS),
    )
    .option('--search <text>', 'any part of a name, an email address or a website')
    .option('--limit <n>', 'at most this many (default: 50, or all with --json)', wholeNumber)
    .addHelpText(
      ...examples(
        'ct-scan clients list --state awaiting_proof',
        'ct-scan clients list --search muller --json',
      ),
    )
    .action(run('list'));
  task(clients, 'language', 'set the language of a client’s pages, mail and reports')
    .argument('<email>')
    .argument('<language>', 'such as de')
    .addHelpText(...examples('ct-scan clients language anna@example.com de'))
    .action(run('setLanguage'));
}
