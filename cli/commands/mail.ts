import type { Command } from 'commander';
import { examples, lazy, task } from './declare';

export function addMail(program: Command): void {
  const run = lazy(() => import('../../service/entry/commands/mail'));
  const mail = program.command('mail').description('the way that mail takes to your customers');
  task(mail, 'test', 'send a test mail to operator_email, and say what the mail server answered')
    .addHelpText(...examples('ct-scan mail test'))
    .action(run('test'));
}
