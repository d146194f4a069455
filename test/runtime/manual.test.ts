import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { createProgram } from '../../cli/program';
import { EVERY_CHECK } from '../../core/checks/registry';
import { settingsSchema } from '../../runtime/settings';
import { withCurrentTables } from '../../scripts/manual/tables';

const read = (path) => readFileSync(path, 'utf8');
const NOT_SOURCE = /^(\.(git|cache|ct-scan)|node_modules|dist|plugin\/build|test\/fixtures)$/;
const filesIn = (folder) =>
  readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (NOT_SOURCE.test(path)) return [];
    return entry.isDirectory() ? filesIn(path) : [path];
  });
const FILES = filesIn('.').filter((path) => /\.(md|[cm]?js|tsx?|php|ya?ml|sh|service)$/.test(path));
const PAGES = FILES.filter((path) => path.endsWith('.md'));
const MANUAL = PAGES.filter((path) => path.startsWith('docs/'));

const prose = (path) => read(path).replace(/```.*?```/gs, '');
const linksIn = (path) =>
  [...prose(path).matchAll(/\]\((?!https?:)([^)]+)\)/g)].map(([, to]) =>
    to.startsWith('#') ? path + to : join(dirname(path), to),
  );

/** Whether the file exists and has the heading, by GitHub's rule for anchors. */
function resolves(link) {
  const [path, anchor] = link.split('#');
  if (!existsSync(path)) return false;
  const anchorOf = ([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-');
  return !anchor || [...prose(path).matchAll(/^#+ (.*)/gm)].map(anchorOf).includes(anchor);
}

const below = (parent) => parent.commands.flatMap((command) => [command, ...below(command)]);
const nameOf = (command) =>
  (command.parent.parent ? `${nameOf(command.parent)} ` : '') + command.name();
const runnable = below(createProgram()).filter(({ commands }) => commands.length === 0);

/** What a command line names that the program lacks. */
function unknownIn(line) {
  const words = line
    .replace(/"[^"]*"| +[#>|&;].*/g, '')
    .split(/[\s[\]]+/)
    .filter(Boolean);
  let command = createProgram();
  while (command.commands.length > 0 && /^[a-z][a-z:-]*$/.test(words[0] ?? '')) {
    const next = command.commands.find((each) => each.name() === words[0]);
    if (next === undefined)
      return command.registeredArguments.length > 0 ? [] : [`${line}: ${words[0]}`];
    [command] = [next, words.shift()];
  }
  const known = ['--help', ...command.options.flatMap(({ long, short }) => [long, short])];
  const options = words.filter((word) => /^--?[a-z]/.test(word)).map((word) => word.split('=')[0]);
  return options.filter((option) => !known.includes(option)).map((option) => `${line}: ${option}`);
}

describe('the reference tables', () => {
  test('are current: "npm run manual" renews them', () => {
    const unpadded = (markdown) => markdown.replace(/([ -])\1+/g, '$1');
    for (const page of MANUAL.map(read))
      expect(unpadded(page)).toBe(unpadded(withCurrentTables(page, '.')));
  });

  test.each([
    ['docs/settings.md', Object.keys(settingsSchema.shape)],
    ['docs/checks.md', EVERY_CHECK.map(([id]) => id)],
  ])('of %s leave nothing out', (path, names) => {
    const page = read(path);
    expect(names.filter((name) => !page.includes(`\n| \`${name}\``))).toEqual([]);
  });
});

describe('links', () => {
  test('between pages lead to a file and a heading', () => {
    const links = PAGES.flatMap((page) => linksIn(page).map((link) => [page, link]));
    expect(links.length).toBeGreaterThan(100);
    expect(links.filter(([, link]) => !resolves(link))).toEqual([]);
  });

  test('from code, tests and deployment files do too', () => {
    const mentions = FILES.flatMap((file) =>
      [...read(file).matchAll(/(?<![\w/])docs\/[\w-]+\.md(#[\w-]+)?/g)].map(([to]) => [file, to]),
    );
    expect(mentions.length).toBeGreaterThan(15);
    expect(mentions.filter(([, link]) => !resolves(link))).toEqual([]);
  });

  test('from the README reach every page of the manual', () => {
    expect(linksIn('README.md')).toEqual(expect.arrayContaining(MANUAL));
  });
});

describe('commands', () => {
  test('every command line in the manual is one that the program takes', () => {
    const lines = PAGES.flatMap((path) => [
      ...read(path).matchAll(/`(?:npx )?ct-scan ([^`\n]+)`|^ct-scan (\S+(?: .*)?)$/gm),
    ]);
    const isInCode = ({ 0: match, index, input }) =>
      match.startsWith('`') || input.slice(0, index).split('```').length % 2 === 0;
    expect(lines.length).toBeGreaterThan(30);
    expect(lines.filter(isInCode).flatMap(([, span, line]) => unknownIn(span ?? line))).toEqual([]);
  });

  test.each(runnable.map((command) => [nameOf(command), command]))(
    '%s has a valid example',
    (name, command) => {
      let help = '';
      command.configureOutput({ writeOut: (text) => (help += text) }).outputHelp();
      const examples = [...(help.split(/^Examples?:/m)[1] ?? '').matchAll(/ct-scan (.*)/g)].map(
        ([, line]) => line,
      );
      expect(examples.filter((line) => line.startsWith(name))).not.toEqual([]);
      expect(examples.flatMap(unknownIn)).toEqual([]);
    },
  );
});
