import type { Command } from 'commander';
import { examples, lazy, task } from './declare';

export function addPrivacy(program: Command): void {
  const run = lazy(() => import('../../service/entry/commands/privacy'));
  const privacy = program
    .command('privacy')
    .description('export or erase what is held about one email address');
  task(privacy, 'export', 'print all of it, always as JSON')
    .argument('<address>')
    .addHelpText(...examples('ct-scan privacy export ana@example.com > ana.json'))
    .action(run('exportData'));
  task(privacy, 'erase', 'show what an erasure would do, and print the token that confirms it')
    .argument('<address>')
    .addHelpText(...examples('ct-scan privacy erase ana@example.com'))
    .action(run('erase'));
  task(privacy, 'confirm', 'carry out an erasure that was shown in the last 15 minutes')
    .argument('<token>')
    .addHelpText(
      ...examples(
        'ct-scan privacy confirm "$(ct-scan privacy erase ana@example.com --json | jq -r .confirm_token)"',
      ),
    )
    .action(lazy(() => import('../erase'))('confirm'));
  task(privacy, 'pending', 'list the confirmed erasures that are not finished')
    .option('--retry', 'try each of them now')
    .addHelpText(...examples('ct-scan privacy pending --retry'))
    .action(run('list'));
  task(privacy, 'abandon', 'give up the pending erasures of a provider that no longer exists')
    .argument('<provider>')
    .addHelpText(...examples('ct-scan privacy abandon old-crm'))
    .action(run('abandon'));
  task(privacy, 'map', 'print what each table holds, and what erasure does to it')
    .addHelpText(...examples('ct-scan privacy map > data-map.md'))
    .action(run('map'));
}
