import type { Manifest } from '../../../plugin/contract/privacy';
import { labelOf, manifest } from './manifest';

const code = (names: string[]): string => names.map((name) => `\`${name}\``).join(', ');

function markdownTable(head: string[], rows: string[][]): string {
  return [head, head.map(() => '---'), ...rows].map((row) => `| ${row.join(' | ')} |`).join('\n');
}

function erasureOf({ action, reason, blanked }: Manifest['tables'][number]): string {
  return [`${action}.`, reason, blanked.length > 0 && `Blanks ${code(blanked)}.`]
    .filter(Boolean)
    .join(' ');
}

/** The manifest as Markdown.  */
export function dataMap(): string {
  const { tables, unreachable, not_personal } = manifest();
  const personal = markdownTable(
    ['Table', 'Holds', 'Reached by', 'Kept', 'Erasure', 'Redacted in exports'],
    tables.map((each) => [
      code([labelOf(each)]),
      each.description,
      each.via === null ? 'the address' : code([each.via]),
      each.kept,
      erasureOf(each),
      code(each.redacted),
    ]),
  );
  const outOfReach = markdownTable(
    ['Table', 'Holds', 'Kept', 'Why no address reaches it'],
    unreachable.map((each) => [code([each.table]), each.description, each.kept, each.reason]),
  );
  const others = markdownTable(
    ['Table', 'Holds'],
    not_personal.map((each) => [code([each.table]), each.description]),
  );
  return `# Data map

\`ct-scan privacy map\` generates this page from the tables' declarations. "You" is a site's owner. Periods
are the defaults. docs/privacy.md describes export and erasure, and what lies outside the database.

## Personal data

${personal}

## Unreachable

${outOfReach}

## Not personal

${others}`;
}
