import { type Command, Option } from 'commander';
import { actor, examples, lazy, task, wholeNumber } from './declare';
import { addSitesImport } from './invitations';

function oneOf(flags: string, description: string, choices: string): Option {
  return new Option(flags, description).choices(choices.split(' '));
}

export function withSiteFilters(command: Command): Command {
  return command
    .option('--search <text>', 'the start of the site’s name, or of its contact’s address')
    .addOption(oneOf('--authorization <state>', 'in this state', 'active paused ended once'))
    .addOption(oneOf('--result <result>', 'of the latest check', 'assessed basic unassessed none'))
    .addOption(
      oneOf(
        '--severity <level>',
        'with an open finding this bad or worse',
        'critical high medium low info',
      ),
    )
    .option('--plugin <slug>', 'with this plugin, theme, script library or content system')
    .option('--plugin-version <range>', 'in these versions: 8.1, "<6.4", ">=7.4 <8.2" or unknown')
    .option('--php <range>', 'with these versions of PHP')
    .option('--wordpress <range>', 'with these versions of WordPress');
}

export function addSites(program: Command): void {
  const run = lazy(() => import('../../service/entry/commands/sites'));
  const sites = program.command('sites').description('the sites in your care, and how they stand');
  withSiteFilters(
    task(sites, 'list', 'list sites with their authorization, versions and open findings'),
  )
    .option('--finding <id>', 'with this finding open')
    .addOption(
      oneOf(
        '--sort <by>',
        'by name unless given',
        'site severity checked certificate ends next_run',
      ),
    )
    .addOption(oneOf('--order <order>', 'by default the most pressing first', 'asc desc'))
    .option(
      '--limit <n>',
      'at most this many (default: 200, or all with --json or --csv)',
      wholeNumber,
    )
    .addOption(new Option('--csv', 'print a spreadsheet').conflicts('json'))
    .addHelpText(
      ...examples(
        'ct-scan sites list --php "<8.2" --sort severity',
        'ct-scan sites list --plugin contact-form-7 --csv > sites.csv',
      ),
    )
    .action(run('list'));
  task(sites, 'show', 'show a site with its findings, software and history')
    .argument('<site>', 'its name, or any address on it')
    .addHelpText(...examples('ct-scan sites show example.com'))
    .action(run('show'));
  task(sites, 'close', 'close a finding that is no longer seen, or could not be assessed')
    .argument('<site>', 'its name, or any address on it')
    .argument('<finding>', 'the slug of its plugin or theme, or its id')
    .option('--undo', 'open it again')
    .addOption(actor())
    .addHelpText(...examples('ct-scan sites close example.com contact-form-7'))
    .action(run('close'));
  task(sites, 'accept', 'accept a changed site as the client’s own')
    .argument('<site>', 'its name, or any address on it')
    .addOption(actor())
    .addHelpText(...examples('ct-scan sites accept example.com'))
    .action(run('accept'));
  const now = lazy(() => import('../../service/entry/commands/urgent'));
  task(sites, 'urgent', 'list the sites that need someone now, each with its next step')
    .option('--limit <n>', 'at most this many of each kind (default: 200)', wholeNumber)
    .addHelpText(...examples('ct-scan sites urgent'))
    .action(now('urgent'));
  task(sites, 'recheck', 'check a site now, within what its owner has signed')
    .argument('<site>', 'its name, or any address on it')
    .option('--wait', 'wait for the outcome')
    .addOption(actor())
    .addHelpText(...examples('ct-scan sites recheck example.com --wait'))
    .action(now('recheck'));
  addSitesImport(sites);
}
