import { type Command, Option } from 'commander';
import { SEVERITIES } from '../../core/assessment';
import { PROFILE_IDS, PROFILES } from '../../plugin/contract/profiles';
import { examples, lazy, task, wholeNumber } from './declare';

const HELP = `
Check only sites that you own or are authorized to check. This command asks for
no signature and no proof: that is for you to have. site-care-v1 makes up to 60
requests and takes about a minute, so get the owner's permission for that much.

Exit status:
  0  every site was assessed, and nothing reached --fail-on
  1  a site could not be assessed, or an entry or file could not be read
  2  the command was not understood
  3  a finding reached --fail-on`;

const another = (file: string, earlier: string[] = []): string[] => [...earlier, file];

export function addCheck(program: Command): void {
  task(program, 'check', 'check your own sites from here, with no service or database')
    .argument('[urls...]', 'websites, such as example.com')
    .addOption(new Option('--csv', 'print CSV, one row to a site').conflicts('json'))
    .addOption(
      new Option('--profile <name>', 'the homepage only, or a sample of the whole site')
        .choices(PROFILE_IDS.filter((id) => PROFILES[id].scan === 'site'))
        .default('passive-site-v1'),
    )
    .option('--list <file>', 'websites in a text or CSV file; may be repeated', another)
    .option('--column <name>', 'the list’s column of websites, by heading or number')
    .addOption(
      new Option('--har <file>', 'a recording (.har or .har.zip), read offline; may be repeated')
        .argParser(another)
        .conflicts(['list', 'dryRun']),
    )
    .addOption(
      new Option('--fail-on <severity>', 'exit with 3 on a finding this bad or worse').choices(
        SEVERITIES,
      ),
    )
    .option(
      '--concurrency <n>',
      'sites at once, up to 500 (default: 200, or 16 with site-care-v1)',
      wholeNumber,
    )
    .option('--language <tag>', 'the language of the findings, such as de')
    .option('--dry-run', 'print the sites that would be checked, and contact none')
    .addHelpText('after', HELP)
    .addHelpText(
      ...examples(
        'ct-scan check example.com',
        'ct-scan check --profile site-care-v1 example.com',
        'ct-scan check --list sites.csv --csv --fail-on high',
      ),
    )
    .hook('preAction', (command) => (command.opts().har ? undefined : keepHeapSmall()))
    .action(lazy(() => import('../check/command'))('check'));
}

/** Relayed bytes are freed only by a collection, which a growing heap puts off. Loading the code would already grow it. */
async function keepHeapSmall(): Promise<void> {
  const { setFlagsFromString } = await import('node:v8');
  setFlagsFromString('--semi-space-growth-factor=1');
  setFlagsFromString('--heap-growing-percent=30');
}
