import { type Command, InvalidArgumentError, Option } from 'commander';
import { actor, examples, lazy, task } from './declare';

function filtered(command: Command): Command {
  return command
    .option('--search <text>', 'any part of the site’s name, or of its signer’s address')
    .addOption(
      new Option('--source <source>', 'only those who signed there').choices([
        'invitation',
        'form',
      ]),
    );
}

function seconds(typed: string): number {
  if (!/^\d{1,5}$/.test(typed)) throw new InvalidArgumentError('Give a number of seconds, or 0.');
  return Number(typed);
}

function also(): Option {
  return new Option(
    '--also <id>',
    'take this signer from the public form too; repeat it for each',
  ).argParser((typed, earlier: number[] | undefined) => {
    if (!/^#?\d{1,9}$/.test(typed))
      throw new InvalidArgumentError('Give an ID from "proofs list".');
    return [...(earlier ?? []), Number(typed.replace('#', ''))];
  });
}

export function addProofs(program: Command): void {
  const run = lazy(() => import('../../service/entry/commands/proofs'));
  const proofs = program.command('proofs').description('prove control of many sites at once');
  filtered(task(proofs, 'list', 'list the proofs that are pending, and why each was missed'))
    .addHelpText(...examples('ct-scan proofs list --source invitation'))
    .action(run('list'));
  filtered(task(proofs, 'export', 'give the proofs of invited signers, ready to be published'))
    .addOption(also())
    .addOption(
      new Option(
        '--format <format>',
        'zone lines, a spreadsheet, or a zip with a folder for each host',
      )
        .choices(['zone', 'csv', 'files'])
        .default('zone'),
    )
    .option('-o, --out <file>', 'save it there (default: print it, or proofs.zip for files)')
    .option('--force', 'replace a file of that name')
    .addHelpText(
      ...examples(
        'ct-scan proofs export --search example.com >> example.com.zone',
        'ct-scan proofs export --format files --out proofs.zip',
      ),
    )
    .action(run('save'));
  filtered(task(proofs, 'look', 'have every pending proof looked for, and say what came of it'))
    .option('--files', 'look for the files of invited signers, and not the DNS records')
    .addOption(also())
    .option('--wait <seconds>', 'stop waiting once no look has ended for this long', seconds, 60)
    .addOption(actor())
    .addHelpText(...examples('ct-scan proofs look'))
    .action(run('look'));
  filtered(task(proofs, 'review', 'record one authority review for several sites'))
    .argument('[sites...]', 'IDs from "proofs list", or the names of invited sites')
    .option('--invited', 'every site whose signer you invited, unless its review is suspended')
    .requiredOption('--evidence <text>', 'what you checked, in 20 to 1000 characters')
    .addOption(actor())
    .addHelpText(
      ...examples(
        'ct-scan proofs review example.com 14 --evidence "We host both under contract 7."',
      ),
    )
    .action(run('review'));
}
