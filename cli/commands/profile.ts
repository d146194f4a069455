import { Argument, type Command, Option } from 'commander';
import { PROFILE_IDS } from '../../plugin/contract/profiles';
import { actor, examples, lazy, task } from './declare';

export function addProfile(program: Command): void {
  const run = lazy(() => import('../../service/entry/commands/profile'));
  const profile = program.command('profile').description('what customers sign for');
  task(profile, 'show', 'name the profile and the terms that are on offer')
    .addHelpText(...examples('ct-scan profile show'))
    .action(run('show'));
  task(profile, 'switch', 'offer another profile from now on; what was signed stays as it is')
    .addArgument(new Argument('<profile>').choices(PROFILE_IDS))
    .option('--terms <file>', 'your own terms for it, as plain text')
    .option('--terms-version <name>', 'their version, such as 2027-03-01-r1')
    .option('--terms-language <tag>', 'their language (default: English); "terms add" gives more')
    .addOption(
      new Option('--shipped-terms', 'serve its shipped terms in place of your own').conflicts(
        'terms',
      ),
    )
    .addHelpText(...examples('ct-scan profile switch site-care-v1'))
    .action(run('change'));
  task(profile, 'invite', 'preview who has regular checks under an earlier profile')
    .option('--send', 'mail each one invitation for all their sites')
    .option(
      '--plan <digest>',
      'with --send: only if they are those of the preview with this "plan"',
    )
    .addOption(actor())
    .addHelpText(...examples('ct-scan profile invite', 'ct-scan profile invite --send'))
    .action(lazy(() => import('../../service/entry/commands/invitations'))('inviteToMove'));
}
