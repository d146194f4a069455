import { Argument, type Command, Option } from 'commander';
import { examples, lazy, task } from './declare';

export function addInit(program: Command): void {
  const mail = new Option(
    '--mail <way>',
    'who sends the mail (default: smtp if there is an SMTP address, else wordpress)',
  ).choices(['wordpress', 'smtp']);
  task(
    program,
    'init',
    'set this home up for public use; at a terminal it asks for what is missing',
  )
    .option('--url <url>', 'where the service is reached from outside')
    .option('--organization <name>', 'your name, on pages, mail and reports')
    .option('--operator-email <address>', 'who gets the test mail and the alerts')
    .addOption(mail)
    .option('--smtp-url <url>', 'the mail server, as smtps://user:password@host')
    .option('--mail-from <address>', 'the sender, for SMTP')
    .option('--database-url <url>', 'mysql://user:password@host/database (default: SQLite)')
    .option(
      '--trusted-proxies <list>',
      'those in front of the service (default: loopback, if it listens there)',
    )
    .option('--no-test-mail', 'send none')
    .option('-y, --yes', 'ask nothing, even at a terminal')
    .addHelpText(
      ...examples(
        'ct-scan init',
        'ct-scan init --url https://checks.example.com --organization "Example Agency" --operator-email me@example.com',
      ),
    )
    .action(lazy(() => import('../init/command'))('init'));
}

export function addKeys(program: Command): void {
  const run = lazy(() => import('../../service/entry/commands/keys'));
  const keys = program.command('keys').description('replace keys while everything keeps running');
  const roles = new Argument('[roles...]', 'whose key (default: worker, bridge and evidence)');
  task(keys, 'rotate', 'make new keys; earlier worker and bridge keys stay valid until retired')
    .addArgument(roles.choices(['worker', 'bridge', 'evidence', 'installation']))
    .addHelpText(...examples('ct-scan keys rotate', 'ct-scan keys rotate worker'))
    .action(run('rotate'));
  task(keys, 'recovery', 'show the key that opens the backups; it is made if there is none')
    .option('--new', 'replace it, for the backups from now on')
    .addHelpText(...examples('ct-scan keys recovery'))
    .action(lazy(() => import('../../service/entry/commands/recovery-key'))('show'));
  task(keys, 'list', 'list the keys, and when each was last used')
    .addHelpText(...examples('ct-scan keys list'))
    .action(run('list'));
  task(keys, 'retire', 'refuse a key from now on, on every node')
    .argument('<key>', 'its id; or worker or bridge, for all of theirs but the current one')
    .option('--force', 'even if it is still in use')
    .addHelpText(
      ...examples('ct-scan keys retire worker', 'ct-scan keys retire 3f9c0a17d25be648 --force'),
    )
    .action(run('retire'));
}

export function addDoctor(program: Command): void {
  task(program, 'doctor', 'check this installation, and give the fix for each fault')
    .addHelpText(...examples('ct-scan doctor'))
    .action(lazy(() => import('../doctor/command'))('doctor'));
}
