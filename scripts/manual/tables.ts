// A page of the manual asks for a table with a line such as `<!-- table: checks domain -->`.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createProgram } from '../../cli/program';
import { EVERY_CHECK } from '../../core/checks/registry';
import { FINDING_WORDING, type FindingPhrase } from '../../core/checks/wording';
import { EDITABLE_SETTINGS } from '../../plugin/contract/admin-routes';
import { settingsSchema } from '../../runtime/settings';
import { WEBHOOK_EVENTS } from '../../service/platform/tables/webhooks';

type Rows = string[][];

const code = (text: string): string => `\`${text}\``;

/** The settings under one `// == heading` of runtime/settings.ts, each with its comment. */
function settings(heading: string, root: string): Rows {
  const source = readFileSync(join(root, 'runtime/settings.ts'), 'utf8');
  const group = source.split('  // == ').find((part) => part.startsWith(`${heading}\n`)) ?? '';
  const defaults: Record<string, unknown> = settingsSchema.parse({});
  const editable: readonly string[] = EDITABLE_SETTINGS;
  const rows = [...group.matchAll(/^ {2}\/\*\*(.+?)\*\/\n {2}(\w+):/gms)].map(
    ([, comment = '', key = '']) => {
      const value = defaults[key];
      const isPlain = ['string', 'number', 'boolean'].includes(typeof value);
      return [
        code(key) + (editable.includes(key) ? ' ✎' : ''),
        isPlain ? code(String(value)) : '',
        comment.replace(/\n +\*?/g, '').trim(),
      ];
    },
  );
  return [['Setting', 'Default', 'Meaning'], ...rows];
}

function commands(): Rows {
  const rows = createProgram().commands.map((command) => [
    code(command.name()),
    command.commands.map((each) => code(each.name())).join(', '),
    command.description(),
  ]);
  return [['Command', 'Followed by', 'Purpose'], ...rows];
}

/** The troubles, or the other checks of one section of the report. */
function checks(part: string): Rows {
  const rows = EVERY_CHECK.filter(
    ([, { group, section }]) => (group === 'trouble' ? group : section) === part,
  ).map(([id]) => [code(id), FINDING_WORDING[`finding.${id}.title` as FindingPhrase]]);
  return [['Id', 'Title'], ...rows];
}

function webhooks(): Rows {
  const rows = Object.entries(WEBHOOK_EVENTS).map(([event, when]) => [code(event), when]);
  return [['Event', 'Sent when'], ...rows];
}

const TABLES = { settings, commands, checks, webhooks };

/** The page with each table that it asks for as the code has it now. */
export function withCurrentTables(page: string, root: string): string {
  return page.replace(
    /^(<!-- table: (\w+) ?(.*) -->)\n(\n(\|.*\n)+)?/gm,
    (_old, marker: string, name: keyof typeof TABLES, part: string) => {
      const [head = [], ...rows] = TABLES[name](part, root);
      const lines = [head, head.map(() => '---'), ...rows].map((row) => `| ${row.join(' | ')} |\n`);
      return `${marker}\n\n${lines.join('')}`;
    },
  );
}
