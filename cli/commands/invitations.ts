import { type Command, InvalidArgumentError, Option } from 'commander';
import { actor, examples, lazy, task, wholeNumber } from './declare';

const run = lazy(() => import('../../service/entry/commands/invitations'));

function months(text: string): number {
  const count = wholeNumber(text);
  if (count > 12) throw new InvalidArgumentError('An authorization lasts 12 months at most.');
  return count;
}

const ids = (text: string, earlier: number[] = []): number[] => [...earlier, wholeNumber(text)];

export function addSitesImport(sites: Command): void {
  task(sites, 'import', 'preview an .xlsx or CSV file of clients, and with --send invite them')
    .argument(
      '<file>',
      'with Website and Email, and any of Name, Language, Frequency and Months; - is standard input',
    )
    .addOption(
      new Option('--frequency <how>', 'for rows that state none (default: weekly)').choices([
        'daily',
        'weekly',
        'monthly',
      ]),
    )
    .option('--months <n>', 'for rows that state none (default: 12)', months)
    .option('--sheet <name>', 'of a workbook (default: the first that lists clients)')
    .option('--send', 'mail the invitations')
    .option(
      '--plan <digest>',
      'with --send: only if they are those of the preview with this "plan"',
    )
    .addOption(actor())
    .addHelpText(
      ...examples(
        'ct-scan sites import clients.xlsx',
        'ct-scan sites import clients.csv --frequency monthly --send',
      ),
    )
    .action(run('importSites'));
}

export function addInvitations(program: Command): void {
  const invitations = program
    .command('invitations')
    .description('follow up on the invitations of "sites import"');
  task(invitations, 'list', 'list invitations, newest first')
    .addOption(
      new Option('--state <state>', 'only those in this state').choices([
        'open',
        'signed',
        'declined',
        'withdrawn',
        'expired',
      ]),
    )
    .option('--search <text>', 'the start of an email address or a website')
    .option('--limit <n>', 'at most this many (default: 50, or all with --json)', wholeNumber)
    .addHelpText(...examples('ct-scan invitations list --state expired'))
    .action(run('list'));
  task(invitations, 'resend', 'mail an invitation again, or a signed one’s link to its sites')
    .argument('<id...>', 'the invitations’ numbers', ids)
    .addHelpText(...examples('ct-scan invitations resend 7 8'))
    .action(run('resend'));
  task(invitations, 'offer', 'invite a client again for what they unticked when signing')
    .argument('<id>', 'the signed invitation’s number', wholeNumber)
    .argument('[site]', 'only this site')
    .addOption(actor())
    .addHelpText(...examples('ct-scan invitations offer 7 shop.example.com'))
    .action(run('offer'));
  task(invitations, 'withdraw', 'take back an invitation that has not been answered')
    .argument('<id...>', 'the invitations’ numbers', ids)
    .addHelpText(...examples('ct-scan invitations withdraw 7'))
    .action(run('withdraw'));
  task(invitations, 'allow', 'let an import invite someone who declined, and now asks for it')
    .argument('<email>', 'their address')
    .addHelpText(...examples('ct-scan invitations allow anna@example.com'))
    .action(run('allow'));
}
