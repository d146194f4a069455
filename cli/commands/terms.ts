import { type Command, InvalidArgumentError } from 'commander';
import { examples, lazy, task } from './declare';

function translation(text: string, earlier: [string, string][] = []): [string, string][] {
  const [, language, file] = /^([^=]+)=(.+)$/s.exec(text) ?? [];
  if (!language || !file)
    throw new InvalidArgumentError('Expected LANGUAGE=FILE, as in de=agb.txt.');
  return [...earlier, [language, file]];
}

export function addTerms(program: Command): void {
  const run = lazy(() => import('../../service/entry/commands/terms'));
  const terms = program
    .command('terms')
    .description('the terms, and the languages that they are in');
  task(terms, 'show', 'list the languages, and say in which of them customers can sign')
    .addHelpText(...examples('ct-scan terms show'))
    .action(run('show'));
  task(terms, 'publish', 'publish a new version of your own terms, and serve it')
    .argument('<version>', 'a short name, such as 2027-03-01-r1')
    .argument('<file>', 'the terms, as plain text')
    .option('--language <tag>', 'the language of that file (default: English)')
    .option(
      '--translation <tag=file>',
      'the same terms in another language; repeatable',
      translation,
    )
    .option('--in-step', 'confirm that a text which has not changed still says the same')
    .addHelpText(
      ...examples('ct-scan terms publish 2027-03-01-r1 terms.txt --translation de=agb.txt'),
    )
    .action(run('publish'));
  task(terms, 'add', 'offer your own terms that are in use in one more language')
    .argument('<language>', 'such as fr')
    .argument('<file>', 'the terms in it, as plain text')
    .addHelpText(...examples('ct-scan terms add fr conditions.txt'))
    .action(run('add'));
  task(terms, 'template', 'write the Target Summary and the shipped terms out for a translator')
    .argument('<language>', 'such as nl')
    .addHelpText(...examples('ct-scan terms template nl'))
    .action(run('template'));
}
