import { type Command, InvalidArgumentError, Option } from 'commander';
import { actor, examples, lazy, task } from './declare';
import { withSiteFilters } from './sites';

const revision = (): Option =>
  new Option('--revision <n>', 'refuse if one of the checks was changed after this one').argParser(
    (text) => {
      if (/^\d{1,9}$/.test(text)) return Number(text);
      throw new InvalidArgumentError('Expected the number that "policy list" prints.');
    },
  );

export function addPolicy(program: Command): void {
  const run = lazy(() => import('../../service/entry/commands/policy'));
  const policy = program
    .command('policy')
    .description('turn checks off or rate them anew, for every site');
  task(policy, 'list', 'list the checks that the policy changes, with the reasons')
    .option('--all', 'list every check')
    .addHelpText(...examples('ct-scan policy list --all'))
    .action(run('list'));
  task(policy, 'set', 'turn checks off, or give their findings another severity')
    .argument('<check...>', 'their ids')
    .addOption(
      new Option('--rating <rating>', 'what they become')
        .choices(['off', 'critical', 'high', 'medium', 'low', 'info'])
        .makeOptionMandatory(),
    )
    .requiredOption('--reason <text>', 'a sentence for your clients: reports quote it')
    .addOption(revision())
    .addOption(actor())
    .addHelpText(
      ...examples(
        'ct-scan policy set answer-slow --rating off --reason "We measure speed with another tool."',
      ),
    )
    .action(run('set'));
  task(policy, 'reset', 'put checks back to the policy that ct-scan ships')
    .argument('[check...]', 'their ids')
    .option('--all', 'every check')
    .option('--own', 'put them back to each check’s own severity instead')
    .addOption(revision())
    .addOption(actor())
    .addHelpText(
      ...examples('ct-scan policy reset answer-slow', 'ct-scan policy reset --all --own'),
    )
    .action(run('reset'));
  task(policy, 'history', 'list who changed the policy, and when')
    .addHelpText(...examples('ct-scan policy history'))
    .action(run('history'));
}

export function addFindings(program: Command): void {
  const run = lazy(() => import('../../service/entry/commands/findings'));
  const findings = program.command('findings').description('one finding on many sites');
  withSiteFilters(task(findings, 'list', 'list the sites where a finding is open'))
    .argument('[finding]', 'its id; without it, count the sites of every open finding')
    .addHelpText(...examples('ct-scan findings list search-blocked --search staging.'))
    .action(run('list'));
  withSiteFilters(task(findings, 'dismiss', 'dismiss a finding wherever "findings list" showed it'))
    .argument('<finding>', 'its id')
    .requiredOption('--listed <code>', 'the code that "findings list" printed, with these filters')
    .requiredOption('--reason <text>', 'for your staff: reports do not quote it')
    .addOption(actor())
    .addHelpText(
      ...examples(
        'ct-scan findings dismiss search-blocked --search staging. --listed 3f1c9a0b7d24 --reason "Test copies."',
      ),
    )
    .action(run('dismiss'));
  task(findings, 'dismissed', 'list what was dismissed on many sites at once')
    .addHelpText(...examples('ct-scan findings dismissed'))
    .action(run('dismissed'));
  task(findings, 'undo', 'undo such a dismissal')
    .argument('<batch>', 'as "findings dismissed" lists it')
    .addHelpText(...examples('ct-scan findings undo 9b2e41c07a55'))
    .action(run('undo'));
}
