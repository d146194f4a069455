import { type Command, InvalidArgumentError, Option } from 'commander';
import { examples, lazy, task } from './declare';

export function addAdvisories(program: Command): void {
  const action = lazy(() => import('../../service/entry/commands/advisories'));
  const advisories = program
    .command('advisories')
    .description('the data on vulnerable and outdated versions');

  task(
    advisories,
    'update',
    'fetch it from its sources, and look up the plugins and themes of your sites',
  )
    .option('--file <paths...>', 'read saved copies of their documents, and fetch nothing')
    .addOption(new Option('--as-of <date>', 'the day those files were downloaded').argParser(day))
    .option('--force', 'take a document even if it has shrunk or is older than the one in use')
    .hook('preAction', (command) => {
      const { asOf, file } = command.opts();
      if (asOf && !file) command.error('error: --as-of goes with --file');
    })
    .addHelpText(
      ...examples(
        'ct-scan advisories update',
        'ct-scan advisories update --file php.json --as-of 2027-01-31',
      ),
    )
    .action(action('update'));
  task(advisories, 'status', 'show what is in use and how old it is')
    .addHelpText(...examples('ct-scan advisories status'))
    .action(action('status'));
  task(advisories, 'affected', 'list the sites that were seen with an affected version')
    .argument('[advisory]', 'a CVE, an advisory’s id or address, a slug, php or wordpress')
    .addHelpText(
      ...examples('ct-scan advisories affected', 'ct-scan advisories affected contact-form-7'),
    )
    .action(lazy(() => import('../../service/entry/commands/sites'))('affected'));
}

function day(text: string): string {
  if (new Date(text).toJSON() === `${text}T00:00:00.000Z`) return text;
  throw new InvalidArgumentError('Expected a date like 2027-01-31.');
}
