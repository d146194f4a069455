import type { Command } from 'commander';
import { examples, lazy, task } from './declare';

export function addProcesses(program: Command): void {
  const run = (withWorker: boolean) => async () => (await import('../run')).run({ withWorker });
  program
    .command('start')
    .description('run the service and a worker')
    .addHelpText(...examples('ct-scan start'))
    .action(run(true));
  program
    .command('serve')
    .description('run the service alone')
    .addHelpText(...examples('ct-scan serve'))
    .action(run(false));
  const workerAction = lazy(() => import('../../worker/commands'));
  const worker = program
    .command('worker')
    .description('run a worker alone')
    .addHelpText(...examples('CT_SCAN_SITE_URL=https://checks.example.com ct-scan worker'))
    .action(workerAction('runWorker'));
  task(worker, 'health', 'exit with 0 if the service has answered this worker within ten minutes')
    .addHelpText(...examples('ct-scan worker health'))
    .action(workerAction('workerHealth'));
  task(program, 'migrate', 'upgrade the database to this release; make a backup first')
    .addHelpText(...examples('ct-scan migrate'))
    .action(lazy(() => import('../../service/entry/commands/db'))('upgrade'));
  task(program, 'demo', 'show ct-scan at work for a few sample clients, offline')
    .option('--out <folder>', 'where to leave the reports (default: a new temporary folder)')
    .option(
      '--stay',
      'keep the screens open until Ctrl-C (default: at a terminal, without --out or --json)',
    )
    .option('--no-stay', 'end as soon as the reports are saved')
    .addHelpText(...examples('ct-scan demo', 'ct-scan demo --out sample-report'))
    .action(lazy(() => import('../demo/command'))('demo'));
}
